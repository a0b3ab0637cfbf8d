"""The last key's turns, played again with a trace, and told as the rows of the workbench's panel."""

import re
from itertools import groupby, islice
from typing import NamedTuple

from puzzlewright.debugger.why_not import WhyNot, why_not
from puzzlewright.engine import Board, Move, Play, Turn
from puzzlewright.engine.trace import Blocked, Fired, Moved, RolledBack, TraceEvent
from puzzlewright.errors import InputError
from puzzlewright.web.channel import Fields
from puzzlewright.web.edition import Edition
from puzzlewright.web.position import AGAIN, PagePosition

MAX_STEPS = 20_000
"""That are replayed for one request."""
MAX_TURNS = 200
"""That are kept of one chain."""
MAX_ROWS = 400
MAX_CELLS = 2000
MAX_TEXT = 300

_RETURN = "<"
"""The step back from the level that a link led to."""
_STEP = re.compile(r"\(.*?\)|\[.*?\]|.")


class TracedMove:
    """A key, a tick or a level's start, with its `again` chain so far."""

    def __init__(self, play: Play, name: str) -> None:
        self.name = name
        self.before: Board = play.board
        self.restart: Board = play.checkpoint or play.start
        self.turns: list[Turn] = []
        self.length = 0

    def add(self, turn: Turn) -> None:
        self.length += 1
        if self.length <= MAX_TURNS:
            self.turns.append(turn)

    @property
    def fired_lines(self) -> set[int]:
        return {event.line for turn in self.turns for event in turn.trace if isinstance(event, Fired)}


class Tracker:
    """Follows the page's position. While that only grows, each step is played once."""

    def __init__(self, edition: Edition, position: PagePosition) -> None:
        self.edition = edition
        self._start = position.model_copy(update={"steps": ""})
        self._steps = ""
        self._play = self._start.begin(edition, explain=True)
        self.key = TracedMove(self._play, "start")
        self.key.before = self.key.restart
        if edition.definition.prelude.run_rules_on_level_start and not position.checkpoint:
            self.key.add(self._play.opening[0])
        self.tick: TracedMove | None = None
        """The latest tick since the key in which a rule fired."""
        self._latest = self.key

    def can_reach(self, edition: Edition, position: PagePosition) -> bool:
        is_same_start = position.model_copy(update={"steps": ""}) == self._start
        return edition is self.edition and is_same_start and position.steps.startswith(self._steps)

    def go_to(self, position: PagePosition) -> None:
        """Steps from an earlier version of the game are pressed as moves, since chains may have changed."""
        steps = _STEP.findall(position.steps[len(self._steps) :])
        if len(steps) > MAX_STEPS:
            raise InputError(f"more than {MAX_STEPS:,} turns cannot be traced; open the level again")
        is_exact = position.revision in {None, self.edition.revision}
        for step in ["", *steps]:
            if step and (is_exact or step != AGAIN):
                self._step(step)
            while not is_exact and self._play.again and self._latest.length < 5 * MAX_TURNS:
                self._step(AGAIN)
            self._steps += step

    def _step(self, step: str) -> None:
        play = self._play
        if step == AGAIN:
            if play.again:
                self._latest.add(play.advance())
        elif step == _RETURN:
            if play.exit and play.exit.by == "link":
                play.return_from_link()
        else:
            move = TracedMove(play, step)
            if turn := play.begin(step):
                move.add(turn)
                self._latest = move
                if step != Move.TICK:
                    self.key, self.tick = move, None
        if self._latest.name == Move.TICK and self._latest is not self.tick and self._latest.fired_lines:
            self.tick = self._latest

    def view(self) -> Fields:
        return {"key": self._move_view(self.key), "tick": self.tick and self._move_view(self.tick)}

    def why_not(self, line: int) -> WhyNot:
        # In a game that only the clock has moved, there is no key to ask about.
        move = self.key if self.key.turns or not self.tick else self.tick
        return why_not(line, move.turns, move.before, move.restart)

    def _move_view(self, move: TracedMove) -> Fields:
        """The first turns are the ones that are kept, and what is left out is counted."""
        turns, room = [], MAX_ROWS
        for turn in move.turns:
            if room > 0:
                turns.append(_rows(turn, self.edition, room))
                room -= len(turns[-1]) + 1
        return {
            "step": move.name,
            "turns": turns,
            "turns_left_out": move.length - len(turns),
            "fired": sorted(move.fired_lines),
        }


class _Caption(NamedTuple):
    kind: str
    text: str
    line: int | None = None


def _rows(turn: Turn, edition: Edition, most: int) -> list[Fields]:
    """Events that follow each other and read the same share a row."""
    rows: list[Fields] = []
    runs = groupby(turn.trace, key=lambda event: _caption(event, edition))
    for caption, run in islice(runs, most):
        events = list(run)
        cells = dict.fromkeys(cell for event in events for cell in _cells(event))
        rows.append({**caption._asdict(), "times": len(events), "cells": list(islice(cells, MAX_CELLS))})
    if left_out := sum(1 for _ in runs):
        remark = _Caption("note", f"and {left_out:,} more; `puzzlewright replay --explain` lists them all")
        rows.append({**remark._asdict(), "times": 1, "cells": []})
    return rows


def rule_text(edition: Edition, line: int) -> str:
    return edition.lines[line - 1].strip()[:MAX_TEXT]


def _caption(event: TraceEvent, edition: Edition) -> _Caption:
    match event:
        case Fired():
            return _Caption("fired", rule_text(edition, event.line), event.line)
        case Moved() | Blocked():
            kind = "moved" if isinstance(event, Moved) else "blocked"
            deed = f"{kind} {event.direction.name.lower()}".replace("moved action", "acted")
            return _Caption(kind, f"{', '.join(event.objects)} {deed}")
        case RolledBack():
            return _Caption(
                "note", "a rigid movement failed, so the turn starts again without it", event.line
            )
        case _:
            return _Caption("note", event.text)


def _cells(event: TraceEvent) -> tuple[tuple[int, int], ...]:
    if isinstance(event, Fired):
        return event.cells
    return ((event.x, event.y),) if isinstance(event, Moved | Blocked) else ()
