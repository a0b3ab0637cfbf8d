"""Why a rule did not fire in a move.

A rule does not see the board at the turn's start, but as the input and the rules before it have left
it. So the turn's trace is applied to the board, change by change. Between two changes the rule was tried
if its place lies between those of the two rules that made them, in the order of groups and loops. Where
that order leaves it open, the moment is left out: every board judged here is one that the rule saw.
`near_match` then finds where on those boards it came closest.
"""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

from puzzlewright.engine import Board, Move, Turn
from puzzlewright.engine.near_match import FailedTerm, MidTurn, NearMatch, nearest_match
from puzzlewright.engine.trace import Fired, Moved, Note, RolledBack, TraceEvent
from puzzlewright.errors import InputError
from puzzlewright.language.definition import Definition
from puzzlewright.language.rules import Phase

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
    return sorted({line for phase in phases for line in _groups_by_line(phase)})


def why_not(line: int, turns: Sequence[Turn], before: Board, restart: Board) -> WhyNot:
    """What became of the rule on `line` in the turns of one move, which was played with `explain`.

    `before` is the board before the move, and `restart` the one that a restart goes back to. Raises
    InputError if the line holds no rule.
    """
    definition = before.definition
    phase = next((p for p in (definition.rules, definition.late_rules) if line in _groups_by_line(p)), None)
    if phase is None:
        return _without_variants(definition, line)
    order = _RuleOrder(phase, line)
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
    if best is None:
        return WhyNot(line, RuleOutcome.NOT_RUN, "The turn never reached it.")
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


def _groups_by_line(phase: Phase) -> dict[int, int]:
    return {variant.line: index for index, group in enumerate(phase.groups) for variant in group.variants}


class _RuleOrder:
    """Where one line stands among the rules of its phase."""

    def __init__(self, phase: Phase, line: int) -> None:
        self.phase = phase
        self.line = line
        self.groups = _groups_by_line(phase)
        self.group = phase.groups[self.groups[line]]
        self.variants = [variant for variant in self.group.variants if variant.line == line]
        self.is_open = bool(phase.subroutines) or any(variant.is_once for variant in self.group.variants)
        """The trace does not tell when the line ran, so every board of its phase is judged."""

    def shares_group(self, line: int | None) -> bool:
        return line is not None and self.groups.get(line) == self.groups[self.line]

    def is_tried_between(self, earlier: int | None, later: int | None) -> bool:
        """Whether the line is sure to run between changes by two lines. None is an end of the phase."""
        if self.is_open:
            return True
        groups, line, own = self.phase.groups, self.line, self.groups[self.line]
        first = -1 if earlier is None else self.groups[earlier]
        last = len(groups) if later is None else self.groups[later]
        if earlier and later and first == last and not groups[first].is_random:
            wraps = later < earlier and (line > earlier or line < later)
            return own == first and (wraps or earlier < line < later)
        if own == last and later and (self.group.is_random or line < later):
            return True
        if own == first:
            # A group ends with a pass that changes nothing.
            return not self.group.is_random
        for loop in self.phase.loops:
            if loop.first <= first <= loop.last and loop.first <= own <= loop.last:
                return last > loop.last or first < own < last or (last <= first and not last <= own <= first)
        return first < own < last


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

    def boards_seen(self, order: _RuleOrder) -> Iterator[MidTurn]:
        """The same board each time, changed in between."""
        definition = self.start.definition
        late = _groups_by_line(definition.late_rules)
        board, earlier = MidTurn(self.start, self.move), None
        for event in self.last_attempt:
            is_own_phase = isinstance(event, Fired) and event.line in order.groups
            if isinstance(event, Fired) and is_own_phase and event.changes:
                if order.is_tried_between(earlier, event.line):
                    yield board
                earlier = event.line
            is_past = isinstance(event, Moved) or (isinstance(event, Fired) and event.line in late)
            if is_past and order.line not in late:
                break
            board.apply(event)
        if order.is_tried_between(earlier, None):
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


def _fired(order: _RuleOrder, passes: Sequence[_RulesPass]) -> WhyNot | None:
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


def _judged(order: _RuleOrder, match: NearMatch, run: _RulesPass) -> WhyNot:
    where = f"at {_places(match.cells)}{_when(run.number)}"
    rivals = (
        event for event in run.last_attempt if isinstance(event, Fired) and order.shares_group(event.line)
    )
    is_local = run.start.definition.prelude.local_radius is not None
    if match.failures:
        outcome, text = RuleOutcome.MISSED, f"It did not match. The nearest miss is {where}."
    elif order.is_open or (is_local and not order.variants[0].is_global):
        why = "it was not tried then" if order.is_open else "that is outside the local radius"
        outcome, text = RuleOutcome.UNKNOWN, f"It fits {where}, but {why}, or it changed nothing."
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
    else:
        outcome, text = RuleOutcome.UNCHANGED, f"It matched {where}, and changed nothing."
    return WhyNot(order.line, outcome, text, run.number, match.cells, match.failures)
