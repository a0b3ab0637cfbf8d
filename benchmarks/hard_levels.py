"""Counts the levels of a list that the solver settles in a fixed time, on one thread.

python benchmarks/hard_levels.py LIST... [--released PYTHON] [--every N] [--cpu-time] [--output FILE]

hard             the 172 levels of hard.jsonl, any solution in 10 s
bench            the 300 levels of bench.jsonl, any solution in 1 s
boxoban          1,000 levels of Boxoban, each proved shortest
microban         any solution in 5 s
microban-proofs  the shortest solution in 5 s
xsokoban         any solution in 5 s

`--released` is the interpreter of another install, which gets the same levels at the same time. Answers are
checked against the solutions and lengths that are known.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path

import puzzlewright as pw

SHARED = Path(__file__).resolve().parents[2] / "shared"
LISTS = {
    "hard": ("corpus/hard.jsonl", "any", 10),
    "bench": ("corpus/bench.jsonl", "any", 1),
    "boxoban": ("sokoban/boxoban-hard-000.txt", "shortest", 60),
    "microban": ("sokoban/microban.xsb", "any", 5),
    "microban-proofs": ("sokoban/microban.xsb", "shortest", 5),
    "xsokoban": ("sokoban/xsokoban.xsb", "any", 5),
}
MARKS = (0.001, 0.002, 0.005, 0.01, 0.1, 0.5, 2)
"""With `--any` a search does not depend on its limit, so one run tells the counts for shorter ones."""


class CpuLimit:
    """Stands in for a stop event, so that a busy machine gives a search as much work as a quiet one."""

    def __init__(self, seconds):
        self._end = time.process_time() + seconds

    def is_set(self):
        return time.process_time() > self._end


def is_held_out(case):
    """The third of the games that the search was not tuned on."""
    return zlib.crc32(Path(case["file"]).name.encode()) % 3 == 0


def read_cases(path, folder):
    if path.suffix == ".jsonl":
        rows = map(json.loads, path.read_text().splitlines())
        return [
            row | {"file": str(path.parent / "games" / row["file"]), "known": len(row.get("known") or "")}
            for row in rows
        ]
    # As PuzzleScript, which any release reads.
    game, source = pw.load(path), Path(folder, f"{path.stem}.txt")
    source.write_text(game.definition.source, encoding="utf-8")
    lengths = json.loads((path.parent / "shortest.json").read_text())
    known = next((found for name, found in lengths.items() if path.stem in name), [None] * len(game.levels))
    return [{"file": str(source), "level": level, "known": length} for level, length in enumerate(known, 1)]


def solve_cases(cases, want, seconds, cpu_time):
    load, rows = lru_cache(maxsize=1)(pw.load), []
    clock = time.process_time if cpu_time else time.perf_counter
    pw.solve(pw.load("add-man"), 1)
    for case in cases:
        game = load(case["file"])
        # As `solve` does, this leaves out what is done once for a game.
        _ = game.prepare() if hasattr(game, "prepare") else game.uses_chance
        limit = {"time_limit": None, "stop": CpuLimit(seconds)} if cpu_time else {"time_limit": seconds}
        began = clock()
        result = pw.solve(game, case["level"], want=want, threads=1, **limit)
        found = {name: getattr(result, name) for name in ("verdict", "shortest", "at_least", "expanded")}
        rows.append(case | found | {"seconds": clock() - began})
    return rows


def report(name, title, rows):
    solved = [row for row in rows if row["verdict"] == "solved"]
    line = f"{name}, {title}: {len(solved)} of {len(rows)} solved"
    if name == "hard":
        line += f" ({sum(map(is_held_out, solved))} of the {sum(map(is_held_out, rows))} held out)"
    if LISTS[name][1] == "any":
        for limit in (limit for limit in MARKS if limit < LISTS[name][2]):
            line += f", {sum(row['seconds'] <= limit for row in solved)} within {limit} s"
    if LISTS[name][1] == "shortest":
        line += f", {sum(row['shortest'] for row in solved)} proved shortest"
    line += f", {sum(row['verdict'] == 'unsolvable' for row in rows)} proved unsolvable"
    seconds, expanded = (sum(row[field] for row in rows) for field in ("seconds", "expanded"))
    print(f"{line}; {seconds:.1f} s, {expanded / 1e6:,.1f} million states", flush=True)
    for row in rows:
        level = f"  {Path(row['file']).name} level {row['level']}"
        if row["known"] and (row["verdict"] == "unsolvable" or row["at_least"] > row["known"]):
            sys.exit(f"{level}: this contradicts a known solution")
        if row.get("peer", {}).get("solved") and row["verdict"] != "solved":
            print(f"{level}: the peer solves it")
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("lists", nargs="+", choices=LISTS, metavar="LIST")
    parser.add_argument("--released", metavar="PYTHON")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth level")
    parser.add_argument("--cpu-time", action="store_true", help="for a machine that is not quiet")
    parser.add_argument("--output", type=Path, help="add a row for each level to this file")
    arguments = parser.parse_args()
    for name in arguments.lists:
        file, want, seconds = LISTS[name]
        with tempfile.TemporaryDirectory() as folder:
            job = [read_cases(SHARED / file, folder)[:: arguments.every], want, seconds, arguments.cpu_time]
            with ThreadPoolExecutor() as pool:
                command = [arguments.released, "-I", __file__, "--serve"]
                older = arguments.released and pool.submit(
                    subprocess.check_output, command, input=json.dumps(job).encode()
                )
                runs = {"this version": solve_cases(*job)}
            if older:
                runs["released"] = json.loads(older.result())
        taken = [report(name, title, rows) for title, rows in runs.items()]
        if older:
            print(f"{name}: {taken[1] / taken[0]:.1f} times as fast")
        if arguments.output:
            with arguments.output.open("a") as output:
                for title, rows in runs.items():
                    output.writelines(json.dumps(row | {"list": name, "run": title}) + "\n" for row in rows)


if __name__ == "__main__":
    if sys.argv[1:] == ["--serve"]:
        json.dump(solve_cases(*json.load(sys.stdin)), sys.stdout)
    else:
        main()
