"""What `generate` makes, on one thread: `python benchmarks/generate.py [published] [mechanics] [sokoban]`.

published  8 levels in 30 s for each of 20 games of ../shared/corpus. A game passes if they rise in difficulty
           and the last is as hard as the author's median level. The games are taken evenly from those of
           the solver's benchmark that have an even number, five levels or more, and such a median: a level
           that is not rated within the limit counts as harder than all the others. `generate` was tuned on
           the odd ones, which `--odd` takes.
mechanics  quarry.txt has four mechanics and no level. Eleven combinations of them are possible.
sokoban    Levels of 10 by 10 with four boxes, as hard as the median of boxoban-hard-000.txt.

All levels of the first two, and a tenth of the last, are read again from their rows, rated afresh, and
checked by breadth-first search without pruning. `--keep FILE` saves those, to be tried on another engine.
"""

import argparse
import json
import math
import statistics
from collections.abc import Iterator
from itertools import combinations, pairwise
from pathlib import Path

import puzzlewright as pw
from puzzlewright import design
from puzzlewright.design.mechanics import without_lines
from puzzlewright.design.roles import sampled

SHARED = Path(__file__).resolve().parents[2] / "shared"
RATING = pw.Limits(10, threads=1, state_limit=1_000_000)
PLAIN = {"strategy": "bfs", "prune": False, "threads": 1}
checked: list[dict[str, object]] = []


def rating(game: pw.Game, level: int | pw.Board) -> float:
    moves = pw.solve(game, level, limits=RATING).moves
    return math.inf if moves is None else design.rating.assess(game, level, moves).difficulty


def median_rating(game: pw.Game, most: int) -> float:
    return statistics.median(rating(game, level + 1) for level in sampled(range(len(game.levels)), most))


def check(game: pw.Game, level: design.GeneratedLevel) -> None:
    board = game.parse_board(level.rows)
    assert level.shortest
    assert pw.solve(game, board, **PLAIN).length == level.length, level.rows
    for lines in level.essential.values():
        assert pw.solve(without_lines(game, lines), board, **PLAIN).verdict == "unsolvable", level.rows
    checked.append({"game": game.name, **level.as_json()})


def chosen_games(count: int, parity: int) -> Iterator[tuple[pw.Game, float]]:
    cases = (SHARED / "corpus" / "bench.jsonl").read_text(encoding="utf-8").splitlines()
    names = sorted({name for case in cases if int((name := json.loads(case)["file"])[:3]) % 2 == parity})
    taken: set[str] = set()
    for share in range(count):
        first = share * len(names) // count
        for name in (name for name in names[first:] + names[:first] if name not in taken):
            taken.add(name)
            game = pw.load(SHARED / "corpus" / "games" / name)
            if len(game.levels) >= 5 and (median := median_rating(game, 15)) < math.inf:
                yield game, median
                break


def published(options: argparse.Namespace) -> None:
    passed = games = 0
    for game, median in chosen_games(options.games, options.odd):
        levels = design.generate(game, pw.Limits(options.seconds or 30, threads=1), count=8, seed="1")
        for level in levels:
            check(game, level)
        rated = [design.rate(game, game.parse_board(level.rows), threads=1).difficulty for level in levels]
        passes = len(levels) == 8 and all(a <= b for a, b in pairwise(rated)) and rated[-1] >= median
        passed, games = passed + passes, games + 1
        name = Path(game.name).stem[:30]
        print(f"{name:30} {'pass' if passes else 'FAIL'}  median {median:5.1f}  {rated}", flush=True)
    print(f"published: {passed} of {games} games pass")


def mechanics(options: argparse.Namespace) -> None:
    game = pw.load(Path(__file__).with_name("quarry.txt"))
    names = sorted(design.find_mechanics(game))
    every = (frozenset(some) for size in range(1, 5) for some in combinations(names, size))
    possible = {some for some in every if "push" in some or "fill" not in some}
    levels = design.generate(game, pw.Limits(options.seconds or 10, threads=1), seed=options.seed)
    for level in levels:
        check(game, level)
    found = {frozenset(level.essential) for level in levels}
    lacking = [*map(sorted, possible - found)]
    print(f"mechanics: {len(found & possible)} of {len(possible)} combinations; lacking {lacking}")


def sokoban(options: argparse.Namespace) -> None:
    game, seconds = pw.load(SHARED / "sokoban" / "boxoban-hard-000.txt"), options.seconds or 60
    median, limits = median_rating(game, 250), pw.Limits(seconds, threads=1)
    made = design.sample_levels(game, limits, size=(10, 10), seed=options.seed)
    levels = [*{design.level_key(level.rows): level for level in made}.values()]
    for level in levels[::10]:
        check(game, level)
    assert all(sum(map("".join(level.rows).count, "$*")) == 4 for level in levels)
    hard = sum(rating(game, game.parse_board(level.rows)) >= median for level in levels)
    print(f"sokoban: {hard} of {len(levels)} rate {median:.1f} or more: {60 * hard / seconds:.0f} a minute")


def main() -> None:
    parts = {part.__name__: part for part in (published, mechanics, sokoban)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("parts", nargs="*", help="default: all")
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--odd", action="store_true")
    parser.add_argument("--seconds", type=float)
    parser.add_argument("--seed", default="1")
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    design.rate(pw.load("add-man"), 1)  # The first call compiles.
    for name in options.parts or parts:
        parts[name](options)
    print(f"{len(checked)} levels were checked without pruning")
    if options.keep:
        options.keep.write_text("".join(json.dumps(row) + "\n" for row in checked), encoding="utf-8")


if __name__ == "__main__":
    main()
