"""Times loading a game and making its first level ready, and how that grows with the game.

python benchmarks/loading.py [--games ../shared/corpus/games] [--every 1]

Times are processor time, after one load has paid for the imports.
"""

import argparse
import statistics
import subprocess
import sys
import time
import tracemalloc
from pathlib import Path
from typing import NamedTuple

import puzzlewright as pw
from puzzlewright.analysis.facts import variants_of
from puzzlewright.language import compile_game, read_source

GAMES = Path(__file__).resolve().parents[2] / "shared" / "corpus" / "games"
USUAL_RULES, USUAL_CELLS = 54, 96  # The medians of published games.


class Timing(NamedTuple):
    ready: float
    compiling: float
    rules: int
    name: str


def seconds(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def time_game(path):
    try:
        text = read_source(path)
        rules = sum(1 for _ in variants_of(compile_game(text)))
        ready = seconds(lambda: pw.load(path).play(1))
    except pw.InputError:
        return None
    return Timing(ready, seconds(lambda: compile_game(text)), rules, path.stem)


def report_published(folder, every):
    paths = sorted(folder.glob("*.txt"))[::every]
    timings = [timing for path in paths if (timing := time_game(path))]
    print(f"{len(timings)} of {len(paths)} games run{'':14}first level ready   compile alone")
    medians = (statistics.median(column) for column in list(zip(*timings, strict=True))[:3])
    rows = {
        "median": Timing(*medians, ""),
        "most rules": max(timings, key=lambda timing: timing.rules),
        "slowest": max(timings),
    }
    for label, (ready, compiling, rules, name) in rows.items():
        times = f"{ready * 1e3:13,.1f} ms {compiling * 1e3:12,.1f} ms"
        print(f"{label:12}{rules:8,.0f} lowered rules {times}  {name}")


def scaled_game(rules, cells):
    """Distinct rules that can all fire, on a board of 12 columns that holds every kind of crate."""
    crates = [chr(ord("一") + number) for number in range(40)]
    pairs = [(one, other) for one in crates for other in crates if one != other]
    lines = [
        f"right [> player | {one} | {other}] -> [> player | > {other} | > {crates[number // len(pairs)]}]"
        for number in range(rules)
        for one, other in [pairs[number % len(pairs)]]
    ]
    glyphs = "p" + "".join([*crates, "."][number % 41] for number in range(cells - 1))
    sections = {
        "objects": [f"{name}\nred\n" for name in ("background .", "player p", *crates)],
        "legend": [],
        "sounds": [],
        "collisionlayers": ["background", " ".join(["player", *crates])],
        "rules": lines,
        "winconditions": [],
        "levels": [glyphs[start : start + 12] for start in range(0, cells, 12)],
    }
    return "\n".join(line for header, body in sections.items() for line in (header, *body))


def time_and_memory(text):
    def load():
        pw.loads(text).play(1).press("R")

    best = min(seconds(load) for _ in range(3))
    tracemalloc.start()
    load()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return best, peak


def report_scaling():
    print("\nload and one move      rules   cells        time           peak allocation")
    usual = None
    for label, factor in (("usual", 1), ("ten times", 10), ("a hundred times", 100)):
        rules, cells = factor * USUAL_RULES, factor * USUAL_CELLS
        took, peak = time_and_memory(scaled_game(rules, cells))
        usual = usual or (took, peak)
        print(
            f"{label:20}{rules:8,}{cells:8,}{took * 1e3:9,.1f} ms (x{took / usual[0]:5.1f})"
            f"{peak / 2**20:9,.1f} MB (x{peak / usual[1]:5.1f})"
        )


def report_check():
    times = []
    for _ in range(5):
        began = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "puzzlewright", "check", "add-man"], capture_output=True, check=True
        )
        times.append(time.perf_counter() - began)
    print(f"\n`puzzlewright check add-man` from the shell: {statistics.median(times):.2f} s of wall time")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=Path, default=GAMES, help="a folder of games")
    parser.add_argument("--every", type=int, default=1, help="time only every Nth game")
    options = parser.parse_args()
    pw.load("add-man").play(1).press("R")
    if options.games.is_dir():
        report_published(options.games, options.every)
    else:
        print(f"{options.games} is not a folder, so published games are left out.")
    report_scaling()
    report_check()


if __name__ == "__main__":
    main()
