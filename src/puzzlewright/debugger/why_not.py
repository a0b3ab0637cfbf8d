"""Why a rule did not fire in a move.

A rule does not see the board at the turn's start, but as the input and the rules before it have left
it. So the turn's trace is applied to the board, change by change. `rule_order` says at which of those
moments the rule was tried, and `near_match` finds where on those boards it came closest.
"""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from puzzlewright.debugger.near_match import FailedTerm, MidTurn, NearMatch, nearest_match
from puzzlewright.debugger.rule_order import RuleOrder, groups_by_line
from puzzlewright.engine import Board, Move, Turn
from puzzlewright.engine.trace import Fired, Note, RolledBack, TraceEvent
from puzzlewright.errors import InputError
from puzzlewright.language.definition import Definition

MAX_WORK = 5_000
"""Variants times boards. Past it, the later boards of a long move are not judged."""
AFTER_RESTART = "the rules run once on the restarted level"
CUT_SHORT = "this move is too long to tell in full, so some steps are left out"


class RuleOutcome(StrEnum):
    FIRED = "fired"
    UNDONE = "undone"
    """It fired, but the turn was cancelled, or began again without its rigid group."""
    UNCHANGED = "unchanged"
    """It matched, and changed nothing."""
    NOT_CHOSEN = "not_chosen"
    """It matched, but its random group drew another rule."""
    MISSED = "missed"
    NOT_RUN = "not_run"
    UNKNOWN = "unknown"


class WhyNot(NamedTuple):
    line: int
    outcome: RuleOutcome
    text: str
    """The answer in a sentence. Each of the `failures` has one more."""
    turn: int = 0
    """The turn of the move that the answer is about: 0 for the first, then its `again` turns."""
    cells: tuple[tuple[int, int], ...] = ()
    failures: tuple[FailedTerm, ...] = ()

    def row(self) -> dict[str, object]:
        return self._asdict() | {"failures": [failure._asdict() for failure in self.failures]}


def rule_lines(definition: Definition) -> list[int]:
    phases = definition.rules, definition.late_rules
    return sorted({line for phase in phases for line in groups_by_line(phase)})


def why_not(line: int, turns: Sequence[Turn], before: Board, restart: Board) -> WhyNot:
    """What became of the rule on `line` in the turns of one move, which was played with `explain`.

    `before` is the board before the move, and `restart` the one that a restart goes back to. Raises
    InputError if the line holds no rule.
    """
    definition = before.definition
    if line not in rule_lines(definition):
        return _without_variants(definition, line)
    order = RuleOrder(definition, line)
    passes = list(_passes(turns, before, restart))
    if not passes:
        return WhyNot(line, RuleOutcome.NOT_RUN, "No rule ran.")
    if answer := _fired(order, passes):
        return answer
    if not all(run.is_whole for run in passes):
        return WhyNot(
            line, RuleOutcome.UNKNOWN, "The trace of this move is incomplete, so there is no telling."
        )

    seen = ((run, board) for run in passes for board in run.boards_seen(order))
    matches = (
        (nearest_match(order.variants, board), run)
        for run, board in islice(seen, max(2, MAX_WORK // len(order.variants)))
    )
    best = min(matches, key=lambda found: found[0].cost, default=None)
    if best is None and not any(order.is_reached(run.last_attempt) for run in passes):
        return WhyNot(line, RuleOutcome.NOT_RUN, "No rule called its subroutine.")
    if best is None:
        return WhyNot(line, RuleOutcome.UNKNOWN, "The trace does not show that the turn reached it.")
    return _judged(order, *best)


def _without_variants(definition: Definition, line: int) -> WhyNot:
    lines = definition.source.split("\n")
    complaint = next((found.message for found in definition.diagnostics if found.line == line), None)
    if complaint and "->" in lines[line - 1]:
        return WhyNot(line, RuleOutcome.NOT_RUN, f"The compiler left it out. {complaint}")
    nearest = min(rule_lines(definition), key=lambda own: abs(own - line), default=None)
    raise InputError(
        f"line {line} holds no rule" + (f"; the nearest is on line {nearest}" if nearest else "")
    )


class _RulesPass(NamedTuple):
    """One run of all the rules: a turn, or what follows its `restart`."""

    number: int
    turn: Turn
    start: Board
    move: Move | None
    events: Sequence[TraceEvent]
    end: Board | None
    """The board that the events must lead to, if it is known."""

    @property
    def last_attempt(self) -> Sequence[TraceEvent]:
        starts = [at + 1 for at, event in enumerate(self.events) if isinstance(event, RolledBack)]
        return self.events[max(starts, default=0) :]

    @property
    def is_whole(self) -> bool:
        if any(isinstance(event, Note) and event.text == CUT_SHORT for event in self.events):
            return False
        board = MidTurn(self.start, self.move)
        for event in self.last_attempt:
            board.apply(event)
        return self.end is None or tuple(board.objects) == self.end.cells

    def boards_seen(self, order: RuleOrder) -> Iterator[MidTurn]:
        """The same board each time, changed in between."""
        board, events, applied = MidTurn(self.start, self.move), self.last_attempt, 0
        for moment in order.moments(events):
            for event in events[applied:moment]:
                board.apply(event)
            applied = moment
            yield board


def _passes(turns: Sequence[Turn], before: Board, restart: Board) -> Iterator[_RulesPass]:
    for number, turn in enumerate(turns):
        events = turn.trace
        split = next((at for at, event in enumerate(events) if event == Note(AFTER_RESTART)), len(events))
        if turn.move not in {Move.UNDO, Move.RESTART}:
            end = None if turn.cancelled or turn.restarted else turn.board
            yield _RulesPass(number, turn, before, turn.move, events[:split], end)
        if split < len(events):
            yield _RulesPass(number, turn, restart, None, events[split:], None)
        before = turn.board or before
        restart = before if turn.checkpoint else restart


def _when(number: int) -> str:
    return f" in again turn {number}" if number else ""


def _places(cells: Sequence[tuple[int, int]]) -> str:
    return " ".join(f"{x},{y}" for x, y in cells)


def _fired(order: RuleOrder, passes: Sequence[_RulesPass]) -> WhyNot | None:
    def own(events: Sequence[TraceEvent]) -> Fired | None:
        return next(
            (event for event in events if isinstance(event, Fired) and event.line == order.line), None
        )

    for run in passes:
        if event := own(run.last_attempt):
            text = f"It fired at {_places(event.cells)}{_when(run.number)}"
            if run.turn.cancelled and "cancel" not in event.commands:
                text += ", but the turn was cancelled."
                return WhyNot(order.line, RuleOutcome.UNDONE, text, run.number, event.cells)
            return WhyNot(order.line, RuleOutcome.FIRED, f"{text}.", run.number, event.cells)
    for run in passes:
        is_banned = any(
            isinstance(event, RolledBack) and order.shares_group(event.line) for event in run.events
        )
        if event := own(run.events):
            text = (
                f"It fired at {_places(event.cells)}{_when(run.number)}, but a rigid movement failed, "
                "so the turn began again, and then it did not."
            )
            return WhyNot(order.line, RuleOutcome.UNDONE, text, run.number, event.cells)
        if is_banned:
            text = f"Its rigid group could not move as one{_when(run.number)}, so it was left out."
            return WhyNot(order.line, RuleOutcome.NOT_RUN, text, run.number)
    return None


def _judged(order: RuleOrder, match: NearMatch, run: _RulesPass) -> WhyNot:
    where = f"at {_places(match.cells)}{_when(run.number)}"
    rivals = (
        event for event in run.last_attempt if isinstance(event, Fired) and order.shares_group(event.line)
    )
    if match.failures:
        outcome, text = RuleOutcome.MISSED, f"It did not match. The nearest miss is {where}."
    elif order.group.is_random and (rival := next(rivals, None)):
        outcome, text = (
            RuleOutcome.NOT_CHOSEN,
            f"It matched {where}, but its random group chose line {rival.line}.",
        )
    elif order.group.is_random and len({variant.line for variant in order.group.variants}) > 1:
        outcome, text = (
            RuleOutcome.NOT_CHOSEN,
            f"It matched {where}, but its group drew a match that changed nothing.",
        )
    elif match.has_effect and not order.group.is_random:
        is_local = run.start.definition.prelude.local_radius is not None
        outcome = RuleOutcome.NOT_RUN if is_local else RuleOutcome.UNKNOWN
        text = f"It matches {where}, but " + (
            "that is outside the local_radius." if is_local else "was not applied."
        )
    else:
        outcome, text = RuleOutcome.UNCHANGED, f"It matched {where}, and changed nothing."
    return WhyNot(order.line, outcome, text, run.number, match.cells, match.failures)
