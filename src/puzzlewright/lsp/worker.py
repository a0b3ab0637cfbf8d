"""Solves levels for the language server, in a process that can be killed at any keystroke.

It reads a `SolverJob` as one line of JSON, and writes a `LevelNews` on a line for each thing that it learns.
"""

import json
import os
import sys
import threading
from collections.abc import Iterator

import psutil

from puzzlewright.authoring import match, read_solutions, solutions_path
from puzzlewright.design.rating import rate
from puzzlewright.engine import Game, count_moves, loads
from puzzlewright.engine.replay import replay
from puzzlewright.errors import InputError
from puzzlewright.lsp.findings import LevelNews, SolverFinding, SolverJob
from puzzlewright.search import Limits, Verdict

_FIRST_LOOK = 1.0
"""Seconds that each level gets before any gets more."""
_MOST_MEMORY = 1_000


def work(job: SolverJob) -> Iterator[LevelNews]:
    game = loads(job["source"])
    if job["path"]:
        yield from _records(game, job["path"])
    tried = {int(level): seconds for level, seconds in job["tried"].items()}
    memory = min(_MOST_MEMORY, psutil.virtual_memory().available / 2**21)
    for seconds in sorted({min(_FIRST_LOOK, job["time_limit"]), job["time_limit"]}):
        for level in [level for level in tried if tried[level] < seconds]:
            finding = _finding(game, level, Limits(time_limit=seconds, memory_limit=memory, threads=1))
            tried[level] = finding["seconds"]
            yield {"level": level, "finding": finding}


def _records(game: Game, path: str) -> Iterator[LevelNews]:
    yield {"records_file": str(solutions_path(path))}
    try:
        records = match(read_solutions(solutions_path(path)), game.definition).by_level
    except InputError:
        yield {"level": 1, "record_fault": "the solutions file cannot be read: run puzzlewright test"}
        return
    for level, record in records.items():
        if record.moves is None:
            yield {"level": level, "record_length": None}
        elif (played := replay(game, level, record.moves)).won:
            yield {"level": level, "record_length": len(played.pressed)}
        else:
            yield {"level": level, "record_fault": "record broken: its moves no longer win"}


def _finding(game: Game, level: int, limits: Limits) -> SolverFinding:
    try:
        rating = rate(game, level, limits)
    except InputError as error:
        return {"summary": f"unknown: {error}", "length": None, "essential": {}, "seconds": float("inf")}
    length = None if rating.moves is None else count_moves(rating.moves)
    if length is None:
        parts = [f"unknown: {rating.reason}" if rating.verdict == Verdict.UNKNOWN else str(rating.verdict)]
    else:
        parts = [f"solved in {length} move{'s' * (length != 1)}{', shortest' * rating.shortest}"]
        parts += [] if rating.difficulty is None else [f"difficulty {rating.difficulty:.0f}"]
        parts += [f"essential: {', '.join(rating.essential)}"] if rating.essential else []
        parts += [f"not decided: {', '.join(rating.undecided)}"] if rating.undecided else []
    if rating.seed is not None and not rating.every_seed:
        parts.append(f"for seed {rating.seed}")
    is_settled = (rating.shortest and not rating.undecided) or rating.verdict == Verdict.UNSOLVABLE
    return {
        "summary": " · ".join(parts),
        "length": length,
        "essential": {name: list(lines) for name, lines in rating.essential.items()},
        "seconds": float("inf") if is_settled else limits.time_limit or 0,
    }


def _end_with_server() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


def main() -> None:
    if not (line := sys.stdin.buffer.readline()):
        return
    threading.Thread(target=_end_with_server, daemon=True).start()
    for news in work(json.loads(line)):
        print(json.dumps(news), flush=True)


if __name__ == "__main__":
    main()
