"""Many small boards, and one: this checkout beside a release, on one thread.

    python benchmarks/boards.py --released PYTHON

Each of three bundled levels gives 1,000 variations, made by swapping two cells, of up to 1,000 states.
They are parsed and given to `solve_many`.
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import time

import puzzlewright as pw

LEVELS = (("add-man", 2), ("add-man", 12), ("swap-box", 17))
MOST_STATES = 1000


def variations(game, level, count):
    generator, rows, found = random.Random(level), game.format_board(level), {}
    cells = [index for index, glyph in enumerate(rows) if glyph != "\n"]
    while len(found) < count:
        glyphs = list(rows)
        for _ in range(generator.randint(1, 3)):
            first, second = generator.sample(cells, 2)
            glyphs[first], glyphs[second] = glyphs[second], glyphs[first]
        text = "".join(glyphs)
        space = pw.explore(game, game.parse_board(text), state_limit=MOST_STATES, threads=1)
        if space.complete and space.states >= 10:
            found[text] = space.states
    return found


def measure(job):
    """Runs on either side. Returns the seconds, and what was found."""
    game = pw.loads(job["source"])
    pw.solve(game, 1, threads=1)
    if "boards" not in job:
        return statistics.median(timed(lambda: pw.solve(game, 1, threads=1))[0] for _ in range(300)), []
    return timed(lambda: answers(pw.solve_many(game, map(game.parse_board, job["boards"]), threads=1)))


def answers(results):
    return [[result.verdict, result.moves and len(result.moves)] for result in results]


def timed(work):
    began = time.perf_counter()
    outcome = work()
    return time.perf_counter() - began, outcome


def compare(released, job, rounds):
    """The median seconds of the release and of this checkout, which take turns."""
    seconds, found = ([], []), []
    for _ in range(rounds):
        for own, python in zip(seconds, (released, sys.executable), strict=True):
            child = subprocess.run(
                [python, "-I", __file__, "--measure"],
                input=json.dumps(job),
                capture_output=True,
                text=True,
                check=True,
            )
            taken, answer = json.loads(child.stdout)
            own.append(taken)
            found.append(answer)
    assert all(answer == found[0] for answer in found), "the two sides disagree"
    return map(statistics.median, seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--released", metavar="PYTHON", required=True)
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=1)
    arguments = parser.parse_args()
    for name, level in LEVELS:
        game = pw.load(name)
        found = variations(game, level, arguments.count)
        job = {"source": game.definition.source, "boards": list(found)}
        old, new = compare(arguments.released, job, arguments.rounds)
        print(
            f"{name} {level}: mean {statistics.mean(found.values()):.0f} states; "
            f"{len(found) / old:,.0f} a second released, {len(found) / new:,.0f} here; {old / new:.1f} times"
        )
    old, new = compare(arguments.released, {"source": pw.load("add-man").definition.source}, 3)
    print(f"add-man 1 alone: {old * 1000:.2f} ms released, {new * 1000:.2f} ms here; {old / new:.1f} times")


if __name__ == "__main__":
    print(json.dumps(measure(json.load(sys.stdin)))) if "--measure" in sys.argv else main()
