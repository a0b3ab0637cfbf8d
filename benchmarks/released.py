"""This checkout beside a release, on the jobs that must not get slower. The two take turns.

python benchmarks/released.py PYTHON [JOB...] [--rounds 3]

add-man   the README's first command, as a whole process
add-man-1 the same on one thread
loading   every tenth published game, until its first level is ready
vary      the boards judged in two seconds, on five published levels
"""

import argparse
import statistics
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import puzzlewright as pw
from puzzlewright import design

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"


def add_man(*flags):
    began = time.perf_counter()
    subprocess.run(
        [sys.executable, "-I", "-m", "puzzlewright", "solve", "add-man", *flags],
        check=True,
        capture_output=True,
    )
    return time.perf_counter() - began


def loading():
    pw.load("add-man").play(1)
    began = time.perf_counter()
    for path in sorted((CORPUS / "games").iterdir())[::10]:
        with suppress(pw.InputError):
            pw.load(path).play(1)
    return time.perf_counter() - began


def vary():
    """The geometric mean of the seconds for a thousand boards."""
    sys.path.append(str(Path(__file__).parent))
    from vary import chosen_levels

    costs = []
    for _, game, level in chosen_levels(CORPUS, 5):
        told = []
        design.vary(game, level, pw.Limits(2, threads=1), rank="length", progress=told.append)
        costs.append(1000 * told[-1].seconds / told[-1].judged)
    return statistics.geometric_mean(costs)


JOBS = {"add-man": add_man, "add-man-1": lambda: add_man("--threads", "1"), "loading": loading, "vary": vary}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("released", metavar="PYTHON")
    parser.add_argument("jobs", nargs="*", default=[*JOBS], metavar="JOB")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    for job in arguments.jobs:
        commands = [
            [python, "-I", __file__, "--measure", job] for python in (sys.executable, arguments.released)
        ]
        rounds = [
            [float(subprocess.check_output(command)) for command in commands] for _ in range(arguments.rounds)
        ]
        here, there = map(statistics.median, zip(*rounds, strict=True))
        print(f"{job}: {here:.2f} s here, {there:.2f} s released; {here / there:.2f} of the time", flush=True)


if __name__ == "__main__":
    print(JOBS[sys.argv[2]]()) if sys.argv[1:2] == ["--measure"] else main()
