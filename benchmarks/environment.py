"""Steps a second of the vector environment, beside PuzzleJAX's C++ `BatchedEngine`.

    python benchmarks/environment.py [--peer CHECKOUT] [--games ../shared/corpus/games]

Both step 256 copies of level 1 on one thread with the same random actions, reset the copies that win, and
hand back observations, rewards and endings in fresh arrays. Rates are per CPU second. CHECKOUT is
smearle/script-doctor with its extension built in place, and the official engine in its `PuzzleScript`.
"""

import argparse
import importlib
import itertools
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import gymnasium
import numpy as np

from puzzlewright.env import ID

GAMES = Path(__file__).resolve().parents[2] / "shared" / "corpus" / "games"
NAMES = ["642_microban", "633_limerick", "629_kettle", "575_zen_puzzle_garden", "592_atlas_shrank"]
COPIES = 256
ROUNDS = 3

FIRST_STEP = f"""
import sys, gymnasium, puzzlewright.env
envs = gymnasium.make_vec("{ID}", {COPIES}, game=sys.argv[1], threads=1)
envs.reset(seed=0)
envs.step(envs.action_space.sample())
"""
# The peer has no parser. It loads rules as the official compiler lowers them.
LOWER = """
const [script, game] = process.argv.slice(1), peer = require(script), print = console.log;
console.log = console.error = () => {};
peer.compile(["restart"], require("fs").readFileSync(game, "utf8") + "\\n");
print(peer.serializeCompiledStateJSON());
"""
PEER_KEYS = "ULDRX"

Step = Callable[[np.ndarray], object]


def peer_step(checkout: Path, game: Path) -> Step:
    script = checkout.resolve() / "puzzlescript_nodejs" / "puzzlescript" / "engine.js"
    rules = subprocess.run(["node", "-e", LOWER, script, game], capture_output=True, text=True, check=True)
    sys.path.insert(0, str(checkout / "puzzlescript_cpp"))
    engine = importlib.import_module("_puzzlescript_cpp").BatchedEngine(COPIES)
    engine.load_from_json(rules.stdout)
    engine.set_levels([0] * COPIES)
    engine.reset_all()

    def step(actions: np.ndarray) -> object:
        engine.step(actions)
        return engine.get_obs(), engine.get_rewards(), engine.get_dones()

    return step


def rate(step: Step, actions: np.ndarray, seconds: float) -> float:
    began = time.process_time()
    for calls, batch in enumerate(itertools.cycle(actions), start=1):
        step(batch)
        if (spent := time.process_time() - began) >= seconds:
            return calls * COPIES / spent
    raise ValueError("there are no actions")


def seconds_to_first_step(game: Path) -> float:
    """Wall time of a whole process."""
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", FIRST_STEP, game], check=True)
    return time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--peer", type=Path, metavar="CHECKOUT")
    parser.add_argument("--games", type=Path, default=GAMES)
    parser.add_argument("--seconds", type=float, default=1.0, help="for each of three rounds")
    options = parser.parse_args()
    print("| Game | Observation | Steps a second | Peer | Ratio | First step |\n|---|---|--:|--:|--:|--:|")
    for name in NAMES:
        game = options.games / f"{name}.txt"
        envs = gymnasium.make_vec(ID, COPIES, game=game, threads=1)
        envs.reset(seed=0)
        actions = np.random.default_rng(0).integers(len(envs.moves), size=(1000, COPIES), dtype=np.int32)
        contenders = [(envs.step, actions)]
        if options.peer:
            translation = np.array([PEER_KEYS.index(move) for move in envs.moves], np.int32)
            contenders.append((peer_step(options.peer, game), translation[actions]))
        rounds = [[rate(*contender, options.seconds) for contender in contenders] for _ in range(ROUNDS)]
        ours, *theirs = map(statistics.median, zip(*rounds, strict=True))
        peer = f"{theirs[0]:,.0f} | {ours / theirs[0]:.0f}" if theirs else "- | -"
        first = statistics.median(seconds_to_first_step(game) for _ in range(ROUNDS))
        shape = " x ".join(map(str, envs.single_observation_space.shape))
        print(f"| {name} | {shape} | {ours:,.0f} | {peer} | {first:.2f} s |", flush=True)


if __name__ == "__main__":
    main()
