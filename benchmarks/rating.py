"""How well `rate` agrees with people: `python benchmarks/rating.py [players | games] [COUNT]`.

players: Spearman's correlation with the share of plays that fail, on Sokoban levels that people played.
games:   the same with each level's place in its game, on published games. Authors mostly put harder later.

Both use one thread, and need `../shared`.
"""

import json
import sys
import time
from itertools import product
from pathlib import Path
from unittest import mock

import numpy as np

import puzzlewright as pw
from puzzlewright.design.rating import assess, difficulty, rate

SHARED = Path(__file__).parents[2] / "shared"
SECONDS = 5
LEVELS_A_GAME, FEWEST_SOLVED, MOST_STATES = 12, 6, 100_000
MEASURES = ("difficulty", "actions", "moves")


def ranks(values):
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - counts / 2)[inverse]


def spearman(first, second):
    return float(np.corrcoef(ranks(first), ranks(second))[0, 1]) if np.ptp(first) else 0.0


def players(count):
    levels = map(json.loads, (SHARED / "sokoban/players.jsonl").read_text(encoding="utf-8").splitlines())
    figures, failures, seconds, solved = [], [], [], []
    rate(pw.loads("#####\n#@$.#\n#####\n"))  # The once-per-install compile is no part of the figure.
    for level in list(levels)[:count]:
        started = time.perf_counter()
        game = pw.loads("\n".join(level["rows"]) + "\n")
        rating = rate(game, time_limit=SECONDS, threads=1)
        seconds.append(time.perf_counter() - started if rating.moves else np.inf)
        if rating.moves:
            figures.append((rating.difficulty, rating.actions, len(rating.moves)))
            failures.append(1 - level["solved"] / level["played"])
            solved.append((game, rating.moves, level["collection"]))
    in_time = sum(second <= SECONDS for second in seconds)
    print(f"rated in {SECONDS} s  {in_time} of {len(seconds)}")
    print(f"seconds       median {np.median(seconds):.3f}, most {max(seconds):.2f}")
    for name, values in zip(MEASURES, np.transpose(figures), strict=True):
        print(f"{name:13} {spearman(values, failures):.3f}")
    print(f"difficulty, cross-validated by collection {cross_validated(solved, np.array(failures)):.3f}")


def cross_validated(solved, failures):
    """The model's two weights were chosen on this data. Here each collection gets those best for the rest."""
    trials = []
    for progress, nearness in product((0.25, 0.5, 1), (1, 2, 3)):
        with mock.patch.multiple(difficulty, _PROGRESS=progress, _NEARNESS=nearness):
            trials.append(ranks([assess(game, 1, moves).difficulty for game, moves, _ in solved]))
    collections, predicted = np.array([collection for *_, collection in solved]), np.zeros(len(solved))
    for collection in set(collections):
        own = collections == collection
        predicted[own] = max(trials, key=lambda trial: spearman(trial[~own], failures[~own]))[own]
    return spearman(predicted, failures)


def solved_levels(game):
    places = np.unique(np.linspace(1, len(game.levels), LEVELS_A_GAME).round().astype(int)).tolist()
    for level in places:
        result = pw.solve(game, level, threads=1, state_limit=MOST_STATES, time_limit=SECONDS)
        if result.moves:
            yield level, result.moves


def published_games():
    lists = [(SHARED / f"corpus/{name}.jsonl").read_text(encoding="utf-8") for name in ("bench", "hard")]
    lines = [line for text in lists for line in text.splitlines()]
    for name in dict.fromkeys(json.loads(line)["file"] for line in lines):
        game = pw.load(SHARED / "corpus/games" / name)
        if len(game.levels) >= FEWEST_SOLVED and len(solved := list(solved_levels(game))) >= FEWEST_SOLVED:
            yield name, game, solved


def games(count):
    correlations = []
    for name, game, solved in published_games():
        found = [(assess(game, level, moves), moves) for level, moves in solved]
        figures = [(each.difficulty, each.actions, len(moves)) for each, moves in found]
        correlations.append([spearman(values, range(len(solved))) for values in np.transpose(figures)])
        print(
            f"{name:44} {len(solved):3} levels", *(f"{value:6.2f}" for value in correlations[-1]), flush=True
        )
        if len(correlations) == (count or 50):
            break
    print(f"In {len(correlations)} games:")
    for name, values in zip(MEASURES, np.transpose(correlations), strict=True):
        rising = (values > 0).sum()
        print(f"{name:11} mean {values.mean():.2f}, median {np.median(values):.2f}, above 0 in {rising}")


if __name__ == "__main__":
    for mode in sys.argv[1:2] or ["players", "games"]:
        {"players": players, "games": games}[mode](int(sys.argv[2]) if sys.argv[2:] else None)
