"""Steps a second of the vector environment on Boxoban: all 1,000 levels, beside one.

    python benchmarks/boxoban_environment.py [--released PYTHON] [--collection FILE]

256 copies take random actions on one thread. Rates are per CPU second, once every copy has played ten
episodes. PYTHON is the interpreter of another install, which gets the same levels as PuzzleScript.
"""

import argparse
import subprocess
import sys
from pathlib import Path

import puzzlewright as pw

COLLECTION = Path(__file__).resolve().parents[2] / "shared" / "sokoban" / "boxoban-hard-000.txt"

MEASURE = """
import itertools, sys, time
import gymnasium, numpy as np, puzzlewright as pw, puzzlewright.env

game, seconds = pw.loads(sys.stdin.read()), float(sys.argv[1])
actions = np.random.default_rng(0).integers(4, size=(2000, 256))
for level in (1, "all"):
    began = time.process_time()
    envs = gymnasium.make_vec(puzzlewright.env.ID, 256, game=game, level=level, threads=1)
    envs.reset(seed=0)
    setup = time.process_time() - began
    for batch in actions:
        envs.step(batch)
    began = time.process_time()
    for calls, batch in enumerate(itertools.cycle(actions), 1):
        envs.step(batch)
        if (spent := time.process_time() - began) > seconds:
            break
    print(256 * calls / spent, setup)
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--released", metavar="PYTHON")
    parser.add_argument("--collection", type=Path, default=COLLECTION)
    parser.add_argument("--seconds", default="3", help="for each rate")
    options = parser.parse_args()
    source = pw.load(options.collection).definition.source
    print("| Install | One level | All levels | Share | Setting up all |\n|---|--:|--:|--:|--:|")
    for name, python in (("This", sys.executable), ("Released", options.released)):
        if python:
            command = [python, "-I", "-c", MEASURE, options.seconds]
            output = subprocess.run(
                command, input=source, stdout=subprocess.PIPE, text=True, check=True
            ).stdout
            one, _, many, setup = map(float, output.split())
            print(f"| {name} | {one:,.0f} | {many:,.0f} | {many / one:.2f} | {setup:.2f} s |", flush=True)


if __name__ == "__main__":
    main()
