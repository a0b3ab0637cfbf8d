"""All of Add Man beside a C solver written for that game alone; threads; start-up; the first compile.

python benchmarks/add_man.py [--limit-script ../shared/tools/add_man_limit.py] [--rounds 5]

Every figure is the median of the rounds, in which the contenders take turns. Needs Linux or macOS.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

LIMIT_SCRIPT = Path(__file__).resolve().parents[2] / "shared" / "tools" / "add_man_limit.py"
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    wall: float
    searching: float
    megabytes: float


def cost(*arguments, **environment):
    began = time.perf_counter()
    command = [sys.executable, "-m", "puzzlewright", *arguments]
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "env": os.environ | environment}
    with subprocess.Popen(command, text=True, **options) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - began
    rows = [json.loads(line) for line in output.splitlines()] if "--json" in arguments else []
    if status or not all(row["shortest"] for row in rows):
        sys.exit(f"{' '.join(arguments)} failed")
    return Cost(wall, sum(row["seconds"] for row in rows), usage.ru_maxrss * MAXRSS_UNIT / 1e6)


def solving(threads, *arguments):
    return cost("solve", "add-man", "--json", "--threads", str(threads), *arguments)


def in_c(script):
    seconds = float(subprocess.check_output([sys.executable, script], text=True).split()[-1])
    return Cost(seconds, seconds, 0)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--limit-script", type=Path, default=LIMIT_SCRIPT)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as cache:
        first = cost("solve", "add-man", "--level", "1", PUZZLEWRIGHT_CACHE_DIR=cache)
    print(f"first run, with the compile: {first.wall:.1f} s")
    solving(1, "--level", "1")
    contenders = {
        "C, all levels": lambda: in_c(options.limit_script),
        "all levels, 1 thread": lambda: solving(1),
        "level 10, 1 thread": lambda: solving(1, "--level", "10"),
        "level 10, 2 threads": lambda: solving(2, "--level", "10"),
        "level 1": lambda: solving(1, "--level", "1"),
        "check": lambda: cost("check", "add-man"),
        "--help": lambda: cost("--help"),
    }
    rounds = [[measure() for measure in contenders.values()] for _ in range(options.rounds)]
    medians = [Cost(*map(statistics.median, zip(*runs, strict=True))) for runs in zip(*rounds, strict=True)]
    print(f"{'':24}{'process':>10}{'searching':>12}{'peak':>10}")
    for name, (wall, searching, megabytes) in zip(contenders, medians, strict=True):
        print(f"{name:24}{wall:8.2f} s{searching:10.2f} s{megabytes:7.0f} MB")
    c, ours, one, two = medians[:4]
    print(f"against C: {ours.searching / c.searching:.2f}x searching, {ours.wall / c.wall:.2f}x as a process")
    print(f"two threads: {one.searching / two.searching:.2f}x as fast")


if __name__ == "__main__":
    main()
