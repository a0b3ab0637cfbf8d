"""Times `puzzlewright calc` as a whole process, beside the time that Python takes to start it.

python benchmarks/calculator.py [--levels ../shared/calculator/levels.jsonl] [--runs 5] [--beside PYTHON]

With --beside, it compares the CPU time for the real levels with that of another installation.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

LEVELS = Path(__file__).resolve().parents[2] / "shared" / "calculator" / "levels.jsonl"

# Name, target in seconds, arguments.
CASES = [
    ("10 moves, 5 buttons, all solutions", 0.5, ["1;2027;10;;;5;add_7_;mul_3_;sub_2_;del__;ndg_1_;"]),
    ("30 moves, 5 buttons, count", 10, ["--count", "1;2027;30;;;5;add_7_;mul_3_;sub_2_;del__;ndg_1_;"]),
    ("30 moves, digit buttons, count", 10, ["--count", "1;2027;30;;;5;add_7_;mul_-3_;rev__;shl__;rep_1_23;"]),
    ("30 moves with Store, shortest", None, ["--shortest", "0;987654;30;;;5;add_1;mul_2;sub_3;del;sto"]),
]
TIMED = """
import sys, time
from puzzlewright.cli.calc import command
imported = time.process_time()
try:
    command(["--json"])
finally:
    print(imported, time.process_time(), file=sys.stderr)
"""


def measure(arguments: list[str], runs: int, stdin: str = "") -> tuple[float, int]:
    """The median wall time, and the number of solutions reported."""
    command = [sys.executable, "-m", "puzzlewright", "calc", "--json", *arguments]
    times = []
    for _ in range(runs):
        began = time.perf_counter()
        output = subprocess.run(command, input=stdin, capture_output=True, text=True, check=True).stdout
        times.append(time.perf_counter() - began)
    return statistics.median(times), sum(json.loads(line)["count"] for line in output.splitlines())


def compare(other: str, levels: str, runs: int) -> None:
    def cpu_seconds(python: str) -> tuple[float, float]:
        environment = os.environ if python == sys.executable else os.environ | {"PYTHONPATH": ""}
        child = subprocess.run(
            [python, "-c", TIMED], input=levels, capture_output=True, text=True, env=environment
        )
        imported, ended = map(float, child.stderr.split())
        return ended - imported, ended

    rounds = [(*cpu_seconds(sys.executable), *cpu_seconds(other)) for _ in range(runs)]
    solving, whole, their_solving, their_whole = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"solving and printing: {solving:.3f} s against {their_solving:.3f} s, {solving / their_solving:.2f}x"
    )
    print(f"the whole process:    {whole:.3f} s against {their_whole:.3f} s, {whole / their_whole:.2f}x")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--levels", type=Path, default=LEVELS)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--beside", metavar="PYTHON")
    options = parser.parse_args()

    cases = [(*case, "") for case in CASES]
    if options.levels.exists():
        levels = [json.loads(line)["input"] for line in options.levels.read_text().splitlines()]
        if options.beside:
            compare(options.beside, "\n".join(levels), options.runs)
            return
        cases.insert(0, (f"all {len(levels)} real levels, all solutions", 1.5, [], "\n".join(levels)))
    else:
        print(f"Skipping the real levels: {options.levels} is missing.", file=sys.stderr)

    start_up, _ = measure(["0;0;0;;;0;"], options.runs)
    print(f"{'case':<38}{'seconds':>8}{'x start-up':>12}{'target':>8}  solutions")
    print(f"{'start-up (a level already won)':<38}{start_up:>8.2f}{1:>12.1f}")
    for name, target, arguments, stdin in cases:
        seconds, count = measure(arguments, options.runs, stdin)
        print(f"{name:<38}{seconds:>8.2f}{seconds / start_up:>12.1f}{target or '':>8}  {count:,}")


if __name__ == "__main__":
    main()
