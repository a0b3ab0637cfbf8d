"""Solves a whole folder of games with `solve --any --time-limit 0.25`, and prints the totals.

    python benchmarks/collection.py [--games ../shared/corpus/games] [--every N] [--output FILE.jsonl]

Other options go to `solve`. With `--output` a stopped run goes on, and the time is that of its last part.
"""

import argparse
import json
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

GAMES = Path(__file__).resolve().parents[2] / "shared" / "corpus" / "games"


def outcome(row: dict) -> str:
    if row["level"] is None:
        return f"games that cannot run ({row['reason']})"
    if row["verdict"] == "solved":
        return "solved, proved shortest" if row["shortest"] else "solved"
    return f"{row['verdict']} ({row['reason']})" if row["verdict"] == "unknown" else row["verdict"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--games", type=Path, default=GAMES)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth game")
    options, others = parser.parse_known_args()
    games = sorted(options.games.glob("*.txt"))[:: options.every]
    command = [sys.executable, "-m", "puzzlewright", "solve", "--json", "--any", "--time-limit", "0.25"]
    began = time.perf_counter()
    output = subprocess.run([*command, *others, *games], stdout=subprocess.PIPE, text=True).stdout
    seconds = time.perf_counter() - began
    rows = [json.loads(line) for line in output.splitlines()]
    levels = [row for row in rows if row["level"] is not None]
    if not levels:
        raise SystemExit("No level was run.")
    print(f"{len({row['game'] for row in rows}):,} games, {len(levels):,} levels, {seconds:.0f} s")
    for name, count in Counter(map(outcome, rows)).most_common():
        print(f"{count:>7,}  {name}")
    slowest = max(levels, key=lambda row: row["seconds"])
    print(f"slowest: {Path(slowest['game']).name} level {slowest['level']}, {slowest['seconds']:.2f} s")
    crashes = [row for row in rows if row.get("reason") == "crash"]
    print(f"crashes: {len(crashes)}")
    for row in crashes:
        print(f"  {row['game']} level {row['level']}: {row['error']}")


if __name__ == "__main__":
    main()
