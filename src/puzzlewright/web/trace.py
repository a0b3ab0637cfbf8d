"""A turn's trace as the rows of the workbench's panel."""

from itertools import groupby, islice
from typing import NamedTuple

from puzzlewright.engine import Turn
from puzzlewright.engine.trace import Blocked, Fired, Moved, RolledBack, TraceEvent
from puzzlewright.web.edition import Edition

MAX_ROWS = 100
MAX_CELLS = 2000
MAX_TEXT = 300


class Row(NamedTuple):
    kind: str
    text: str
    line: int | None = None


def trace_rows(turn: Turn, edition: Edition) -> list[dict[str, object]]:
    """Events that follow each other and read the same share a row."""
    rows: list[dict[str, object]] = []
    runs = groupby(turn.trace, key=lambda event: _row(event, edition))
    for row, run in islice(runs, MAX_ROWS):
        events = list(run)
        cells = dict.fromkeys(cell for event in events for cell in _cells(event))
        rows.append({**row._asdict(), "times": len(events), "cells": list(islice(cells, MAX_CELLS))})
    if left_out := sum(1 for _ in runs):
        remark = Row("note", f"and {left_out:,} more; `puzzlewright replay --explain` lists them all")
        rows.append({**remark._asdict(), "times": 1, "cells": []})
    return rows


def _row(event: TraceEvent, edition: Edition) -> Row:
    match event:
        case Fired():
            return Row("fired", edition.lines[event.line - 1].strip()[:MAX_TEXT], event.line)
        case Moved() | Blocked():
            kind = "moved" if isinstance(event, Moved) else "blocked"
            return Row(kind, f"{', '.join(event.objects)} {kind} {event.direction.name.lower()}")
        case RolledBack():
            return Row("note", "a rigid movement failed, so the turn starts again without it", event.line)
        case _:
            return Row("note", event.text)


def _cells(event: TraceEvent) -> tuple[tuple[int, int], ...]:
    if isinstance(event, Fired):
        return event.cells
    return ((event.x, event.y),) if isinstance(event, Moved | Blocked) else ()
