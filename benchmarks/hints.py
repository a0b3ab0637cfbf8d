"""Counts the levels of hard.jsonl that the page's best-first search solves in a fixed time, under Node.

python benchmarks/hints.py [--every N] [--seconds S] [--checkout FOLDER]

To measure another release, install it with its tests' tools, run this with that interpreter, and name its
checkout.
"""

import argparse
import importlib
import json
import sys
import time
from pathlib import Path

import puzzlewright as pw

ROOT = Path(__file__).resolve().parents[1]
CORPUS = ROOT.parent / "shared" / "corpus"
ACTION_SHARE = 1 / 6
"""Of the time, as in the page's adviser.js."""


def is_solved(node, game, level, seconds, has_actions):
    node.load(game, [level], hints=True)
    deadline = time.perf_counter() + seconds
    for is_in_actions in (True, False) if has_actions else (False,):
        limit = seconds * ACTION_SHARE if is_in_actions else deadline - time.perf_counter()
        found = node.call("search", 0, {"isInActions": is_in_actions, "timeLimit": 1000 * limit})
        play = game.play(level)
        for move in pw.parse_moves(found.get("moves", "")):
            play.press(move)
        if play.won:
            return True
    return False


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth level")
    parser.add_argument("--seconds", type=float, default=2)
    parser.add_argument("--checkout", type=Path, default=ROOT)
    arguments = parser.parse_args()
    sys.path.insert(0, str(arguments.checkout / "tests"))
    searcher = arguments.checkout / "src/puzzlewright/web/static/engine/searcher.js"
    has_actions = "isInActions" in searcher.read_text(encoding="utf-8")
    rows = [json.loads(line) for line in (CORPUS / "hard.jsonl").read_text().splitlines()][:: arguments.every]
    with importlib.import_module("support.node").running_node() as node:
        solved = sum(
            is_solved(
                node, pw.load(CORPUS / "games" / row["file"]), row["level"], arguments.seconds, has_actions
            )
            for row in rows
        )
    print(f"{solved} of {len(rows)} solved in {arguments.seconds:g} s")


if __name__ == "__main__":
    main()
