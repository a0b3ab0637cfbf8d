"""Level tests: how each level stands against its record, and the records brought up to date."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from puzzlewright.authoring.matching import layouts, match
from puzzlewright.authoring.solutions import Record, Solutions, change_solutions
from puzzlewright.authoring.trail import Astray, find_astray, trail_of
from puzzlewright.design.needs import NeedCheck, check_needs, describe_need, known_needs
from puzzlewright.engine import Game, Move, count_moves, parse_moves
from puzzlewright.engine.official import Objection, official_objection
from puzzlewright.engine.replay import replay
from puzzlewright.errors import InputError
from puzzlewright.language.sokoban import saved_moves
from puzzlewright.search import Limits, Result, solve

_GOES_BACK = "it presses undo or restart, which the proof leaves out"


class Status(StrEnum):
    OK = "ok"
    NEW = "new"
    SHORTCUT = "shortcut"
    LONGER = "longer"
    BROKEN = "broken"
    BYPASSED = "bypassed"
    DIFFERS = "differs"
    UNKNOWN = "unknown"

    @property
    def is_regression(self) -> bool:
        return self not in (Status.OK, Status.NEW, Status.UNKNOWN)


@dataclass(frozen=True)
class Outcome:
    level: int
    status: Status
    moves: str | None
    """The best solution known now. It is the recorded one while that wins and none is shorter."""
    shortest: bool
    """It is proved that no solution has fewer moves."""
    record: Record | None
    astray: Astray | None = None
    """Set when the recorded moves do not win."""
    reason: str | None = None
    """What kept something from being proved."""
    bypasses: tuple[NeedCheck, ...] = ()
    """The record's needs that the level can be won without, each with such moves."""
    objection: Objection | None = None
    """Why `moves` would not win on the official engine."""

    @property
    def fails(self) -> bool:
        return self.status.is_regression or self.astray is not None

    @property
    def is_acceptable(self) -> bool:
        """Once `moves` is recorded, the level passes."""
        is_replaced = self.status in (Status.SHORTCUT, Status.LONGER) and not self.objection
        return is_replaced or not self.fails


def verify(game: Game, level: int, record: Record | None, limits: Limits | None = None) -> Outcome:
    """Search a level, and hold it to its record. A game of chance runs on the default seed."""
    limits = limits or Limits()
    return judge(game, level, record, solve(game, level, limits=limits), limits)


def judge(
    game: Game, level: int, record: Record | None, result: Result, limits: Limits | None = None
) -> Outcome:
    """How a level stands against its record, given a search from its start for a shortest solution.

    The limits are for the searches that prove the record's needs.
    """
    outcome = _compare(game, level, record, result)
    if outcome.moves is None:
        return outcome
    checks = check_needs(game, level, needs_of(game, record), limits, moves=outcome.moves)
    bypasses = tuple(check for check in checks if check.needed is False)
    objection = official_objection(game, level, outcome.moves)
    status, reason = outcome.status, outcome.reason
    if unproved := next((check for check in checks if check.needed is None), None):
        status = Status.UNKNOWN if status == Status.OK else status
        reason = reason or f"{unproved.reason}, in proving that it needs {describe_need(unproved.need)}"
    if bypasses:
        status = Status.BYPASSED
    elif objection and not status.is_regression:
        status = Status.DIFFERS
    return replace(outcome, status=status, reason=reason, bypasses=bypasses, objection=objection)


def saved_solution(game: Game, level: int) -> str | None:
    """The shortest that a Sokoban collection holds for a level, of those that do win."""
    collection = game.definition.translated_from
    replays = (replay(game, level, moves) for moves in (saved_moves(collection, level) if collection else ()))
    return min((played.moves for played in replays if played.won), key=len, default=None)


def needs_of(game: Game, record: Record | None) -> tuple[str, ...]:
    """Raises InputError if the game has no such label, for a need that is never checked would always pass."""
    try:
        return known_needs(game, record.needs if record else ())
    except InputError as error:
        raise InputError(f"in the needs recorded for level {record and record.level}: {error}") from None


def _compare(game: Game, level: int, record: Record | None, result: Result) -> Outcome:
    recorded = record.moves if record else None
    known = result.moves, None if result.shortest else saved_solution(game, level)
    moves, astray = min((each for each in known if each is not None), key=count_moves, default=None), None
    if record and recorded is not None:
        replayed = replay(game, level, recorded)
        if not replayed.won:
            astray = find_astray(replayed, recorded, record.trail)
        elif moves is None or len(replayed.pressed) <= count_moves(moves):
            moves = replayed.moves
    pressed = parse_moves(moves or "")
    goes_back = Move.UNDO in pressed or Move.RESTART in pressed
    shortest = moves is not None and not goes_back and (result.shortest or len(pressed) <= result.at_least)

    if moves is None and result.verdict != "unsolvable":
        status = Status.UNKNOWN
    elif moves is None:
        status = Status.OK if record and recorded is None else Status.BROKEN
    elif record is None:
        status = Status.NEW
    elif recorded is None or len(pressed) < count_moves(recorded):
        status = Status.SHORTCUT
    elif astray:
        status = Status.LONGER
    else:
        status = Status.OK if shortest else Status.UNKNOWN
    reason = None if shortest else _GOES_BACK if goes_back else result.reason
    return Outcome(level, status, moves, shortest, record, astray, reason)


def updated(solutions: Solutions, game: Game, outcomes: Iterable[Outcome]) -> Solutions:
    """The records in the game's order, each with its outcome's solution.

    Nothing else is lost: a level that is bypassed or has no solution now keeps its old moves, the record of
    a level that has left the game is kept as removed, and a record that has changed since its level was
    tested stands.
    """
    by_level = match(solutions, game.definition).by_level
    changes = {}
    for outcome in outcomes:
        record = by_level.get(outcome.level)
        is_current = _expectation(record) == _expectation(outcome.record)
        if outcome.moves is not None and is_current and not outcome.bypasses:
            changes[outcome.level] = _with_moves(game, outcome.level, record, outcome.moves)
    return _with_records(solutions, game, changes)


def record_solution(
    path: str | os.PathLike[str], game: Game, level: int, moves: str, needs: Iterable[str | int] | None = None
) -> Record:
    """Makes some moves a level's intended solution. Raises InputError unless they win.

    `needs` replaces those of the record.
    """

    def change(solutions: Solutions) -> Solutions:
        record = _with_moves(game, level, match(solutions, game.definition).by_level.get(level), moves)
        record = record if needs is None else replace(record, needs=known_needs(game, needs))
        return _with_records(solutions, game, {level: record})

    return next(record for record in change_solutions(path, change).records if record.level == level)


def _with_moves(game: Game, level: int, record: Record | None, moves: str) -> Record:
    solution = replay(game, level, moves)
    if not solution.won:
        raise InputError(f"those moves do not win level {level}")
    return replace(record or Record(level, None), moves=solution.moves, trail=trail_of(solution))


def _with_records(solutions: Solutions, game: Game, changes: dict[int, Record]) -> Solutions:
    by_level, unmatched = match(solutions, game.definition)
    by_level |= changes
    records = [
        replace(by_level[level], level=level, layout=layout)
        for level, layout in enumerate(layouts(game.definition), 1)
        if level in by_level
    ]
    for record in unmatched:
        is_for_later_level = not record.layout and (record.level or 0) > len(game.levels)
        records.append(record if is_for_later_level else replace(record, level=None))
    return replace(solutions, records=tuple(records))


def _expectation(record: Record | None) -> tuple[bool, str | None]:
    return record is not None, record.moves if record else None
