"""Trains Stable-Baselines3's PPO on one level, until its greedy policy wins.

pip install ".[env]" stable-baselines3
python examples/train_ppo.py [--game add-man] [--level 1]
"""

import argparse
import time

import gymnasium
import torch
from gymnasium.wrappers import FlattenObservation
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

import puzzlewright as pw
import puzzlewright.env

ROUND = 4096
EPISODE_STEPS = 40


def greedy_moves(model: PPO, env: gymnasium.Env) -> str | None:
    """The moves of one episode without exploration, if it wins."""
    observation, _ = env.reset(seed=0)
    terminated = truncated = False
    while not (terminated or truncated):
        action, _ = model.predict(observation, deterministic=True)
        observation, _, terminated, truncated, info = env.step(action)
    return env.unwrapped.play.moves if info["won"] else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--game", default="add-man")
    parser.add_argument("--level", type=int, default=1)
    parser.add_argument("--steps", type=int, default=200_000, help="give up after this many")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    game = pw.load(options.game)

    def make() -> gymnasium.Env:
        env = gymnasium.make(
            puzzlewright.env.ID, game=game, level=options.level, max_episode_steps=EPISODE_STEPS
        )
        return FlattenObservation(env)

    torch.set_num_threads(1)  # The network is too small for more.
    # Stable-Baselines3 has a vector interface of its own, which wraps single environments.
    model = PPO(
        "MlpPolicy", make_vec_env(make, 16), n_steps=64, batch_size=256, ent_coef=0.01, seed=options.seed
    )
    began = time.perf_counter()
    while model.num_timesteps < options.steps:
        model.learn(ROUND, reset_num_timesteps=False)
        wins = sum(episode["r"] for episode in model.ep_info_buffer) / len(model.ep_info_buffer)
        seconds = time.perf_counter() - began
        print(f"{model.num_timesteps:>7,} steps, {seconds:3.0f} s: wins {wins:.0%} of its episodes")
        if moves := greedy_moves(model, make()):
            print(f"The greedy policy wins in {len(moves)} moves: {moves}")
            print(f"The solver's solution has {len(pw.solve(game, options.level).moves or '')}.")
            return
    raise SystemExit("The greedy policy did not win.")


if __name__ == "__main__":
    main()
