"""How far `vary` gets from published levels, on one thread: `python benchmarks/vary.py [--rank length]`.

The levels come from the solver's benchmark in ../shared/corpus, by a rule. Each game gives its first level
whose shortest solution has 8 to 40 moves and is proved by breadth-first search within a million states;
the games are taken evenly from those that have one. Every level found is solved again from its rows.

With `--cores` it compares the boards judged on two cores and on one. That needs an idle Linux machine.
"""

import argparse
import json
import os
import statistics
import threading
from collections.abc import Iterator
from pathlib import Path

import puzzlewright as pw
from puzzlewright import design

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"
LENGTHS = range(8, 41)
RANKS = ["difficulty", "length", "effort"]
MOST_STATES = 1_000_000


def chosen_levels(corpus: Path, count: int) -> Iterator[tuple[str, pw.Game, int]]:
    by_game: dict[str, list[int]] = {}
    for case in map(json.loads, (corpus / "bench.jsonl").read_text(encoding="utf-8").splitlines()):
        if len(case["known"] or "") in LENGTHS:
            by_game.setdefault(case["file"], []).append(case["level"])
    names = sorted(by_game)
    for share in range(count):
        yield from first_proved(
            corpus, names[share * len(names) // count : (share + 1) * len(names) // count], by_game
        )


def first_proved(
    corpus: Path, names: list[str], by_game: dict[str, list[int]]
) -> Iterator[tuple[str, pw.Game, int]]:
    for name in names:
        game = pw.load(corpus / "games" / name)
        for level in by_game[name]:
            result = pw.solve(game, level, strategy="bfs", prune=False, threads=1, state_limit=MOST_STATES)
            if result.shortest and result.length in LENGTHS:
                yield name, game, level
                return


def judged_on(cores: int, game: pw.Game, level: int, rank: str, seconds: float) -> int:
    everywhere, told = sorted(os.sched_getaffinity(0)), []
    for thread in threading.enumerate():
        os.sched_setaffinity(thread.native_id, everywhere[:cores])
    design.vary(game, level, pw.Limits(seconds, threads=cores), rank=rank, progress=told.append)
    os.sched_setaffinity(0, everywhere)
    return told[-1].judged


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rank", choices=RANKS, action="append", help="default: all")
    parser.add_argument("--levels", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--corpus", type=Path, default=CORPUS)
    parser.add_argument("--cores", action="store_true")
    options = parser.parse_args()
    levels = [*chosen_levels(options.corpus, options.levels)]
    for rank in options.rank or RANKS:
        if options.cores:
            counts = [
                [judged_on(n, game, level, rank, options.seconds) for n in (1, 2)]
                for _, game, level in levels
            ]
            print(f"{rank}: {counts}, median {statistics.median(two / one for one, two in counts):.2f} times")
            continue
        gains, rates = [], []
        for name, game, level in levels:
            told: list[design.VaryProgress] = []
            limits = pw.Limits(options.seconds, threads=1)
            found = design.vary(game, level, limits, rank=rank, seed=options.seed, progress=told.append)
            last = told[-1]
            before = getattr(last.start, rank, None)
            after = getattr(found[0], rank) if found else before
            if found:
                again = pw.solve(game, game.parse_board(found[0].rows), seed=options.seed, threads=1)
                assert (again.shortest, again.length) == (True, found[0].length), name
            gains.append(after / before if before else 1.0)
            rates.append(last.judged / last.seconds)
            print(
                f"{name[:36]:36} {level:3}  {before} -> {after}  x{gains[-1]:.1f}  {rates[-1]:,.0f} judged/s",
                flush=True,
            )
        print(
            f"rank {rank}: better on {sum(gain > 1 for gain in gains)} of {len(gains)} levels, "
            f"median gain {statistics.median(gains):.2f}, "
            f"median {statistics.median(rates):,.0f} judged a second\n"
        )


if __name__ == "__main__":
    main()
