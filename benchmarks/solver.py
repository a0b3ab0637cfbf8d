"""Runs the solver on a list of levels, and compares result files level by level.

python benchmarks/solver.py run any.jsonl [--want any] [--strategy auto] [--time-limit 1] [--threads 1]
python benchmarks/solver.py compare peer.jsonl any.jsonl [--plot solved.png]

A result file is one that `run` wrote, or the output of `../shared/tools/peer.py`. The peer counts as solving
a level in the time of its quickest search, and its rate is that of its breadth-first search.
"""

import argparse
import json
import statistics
import sys
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import puzzlewright as pw

CORPUS = Path(__file__).resolve().parents[2] / "shared" / "corpus"
RATED_SECONDS = 0.2
"""Rates are compared on the levels that take the first file longer than this."""


class Run(NamedTuple):
    length: int | None
    seconds: float
    expanded: int
    rated_seconds: float

    @property
    def rate(self):
        return self.expanded / self.rated_seconds


def read_rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def contradiction(case, result):
    if case["known"] is None:
        return None
    if result.verdict == "unsolvable":
        return "called unsolvable"
    return "bound above a known solution" if result.at_least > len(case["known"]) else None


def run(arguments):
    load = lru_cache(maxsize=1)(pw.load)
    options = {name: getattr(arguments, name) for name in ("want", "strategy", "time_limit", "threads")}
    cases, solved, faults = read_rows(arguments.levels), 0, []
    with arguments.output.open("w") as output:
        for case in cases:
            result = pw.solve(load(arguments.games / case["file"]), case["level"], **options)
            fields = ("verdict", "moves", "shortest", "at_least", "expanded", "seconds")
            row = {"file": case["file"], "level": case["level"]} | {f: getattr(result, f) for f in fields}
            print(json.dumps(row), file=output, flush=True)
            solved += result.moves is not None
            if fault := contradiction(case, result):
                faults.append(f"{case['file']} level {case['level']}: {fault}")
    print(f"solved {solved} of {len(cases)}")
    if faults:
        sys.exit("\n".join(faults))


def as_run(row):
    if "verdict" in row:
        length = None if row["moves"] is None else len(row["moves"])
        return Run(length, row["seconds"], row["expanded"], row["seconds"])
    searches = filter(None, map(row.get, ("bfs", "astar", "gbfs")))
    wins = [(search["seconds"], len(search["moves"])) for search in searches if search["moves"] is not None]
    seconds, length = min(wins, default=(0.0, None))
    breadth_first = row.get("bfs") or {"expanded": 0, "seconds": 0.0}
    return Run(length, seconds, breadth_first["expanded"], breadth_first["seconds"])


def read_runs(path):
    return {(row["file"], row["level"]): as_run(row) for row in read_rows(path)}


def compare(arguments):
    old, new = read_runs(arguments.old), read_runs(arguments.new)
    levels = [level for level in old if level in new]
    ratios = []
    print(f"{'':52}{'moves':>15}{'seconds':>18}{'rate':>10}")
    for level in levels:
        before, after = old[level], new[level]
        ratio = ""
        if before.rated_seconds > RATED_SECONDS and before.expanded:
            ratios.append(after.rate / before.rate)
            ratio = f"{ratios[-1]:,.1f}x"
        lengths = "".join(f"{'-' if run.length is None else run.length:>7}" for run in (before, after))
        print(f"{level[0][:46]:46}{level[1]:6} {lengths}{before.seconds:9.3f}{after.seconds:9.3f}{ratio:>10}")
    solved = [{level for level in levels if runs[level].length is not None} for runs in (old, new)]
    for path, own, other in zip((arguments.old, arguments.new), solved, reversed(solved), strict=True):
        print(f"{path.stem}: solved {len(own)} of {len(levels)}, {len(own - other)} of them alone")
    if ratios:
        print(
            f"states expanded a second, on {len(ratios)} levels: median {statistics.median(ratios):,.1f}x, "
            f"least {min(ratios):,.1f}x"
        )
    if arguments.plot:
        plot(
            {path.stem: read_runs(path) for path in (arguments.old, arguments.new, *arguments.also)},
            arguments.plot,
        )


def plot(files, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for name, runs in files.items():
        times = sorted(run.seconds for run in runs.values() if run.length is not None)
        axes.step(times, range(1, len(times) + 1), where="post", label=f"{name} ({len(times)})")
    axes.set(xscale="log", xlabel="seconds a level", ylabel="levels solved", ylim=(0, len(runs)))
    axes.set_xlim(left=0.001)
    axes.grid(alpha=0.3)
    axes.legend(loc="upper left")
    figure.savefig(path, dpi=110)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    runner = commands.add_parser("run")
    runner.add_argument("output", type=Path)
    runner.add_argument("--levels", type=Path, default=CORPUS / "bench.jsonl")
    runner.add_argument("--games", type=Path, default=CORPUS / "games")
    runner.add_argument("--want", choices=("any", "shortest", "all"), default="any")
    runner.add_argument("--strategy", choices=("auto", "bfs"), default="auto")
    runner.add_argument("--time-limit", type=float, default=1.0)
    runner.add_argument("--threads", type=int, default=1)
    runner.set_defaults(command=run)
    comparer = commands.add_parser("compare")
    comparer.add_argument("old", type=Path)
    comparer.add_argument("new", type=Path)
    comparer.add_argument("--plot", type=Path)
    comparer.add_argument("--also", type=Path, nargs="*", default=[], help="more files for the plot")
    comparer.set_defaults(command=compare)
    arguments = parser.parse_args()
    arguments.command(arguments)


if __name__ == "__main__":
    main()
