"""Level tests: how each level stands against its record, and the records brought up to date."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from puzzlewright.authoring.limits import Limits
from puzzlewright.authoring.matching import layouts, match
from puzzlewright.authoring.solutions import Record, Solutions
from puzzlewright.authoring.trail import Astray, walk
from puzzlewright.engine import Game
from puzzlewright.search import Result


class Status(StrEnum):
    OK = "ok"
    NEW = "new"
    SHORTCUT = "shortcut"
    LONGER = "longer"
    BROKEN = "broken"
    UNKNOWN = "unknown"

    @property
    def is_regression(self) -> bool:
        return self in (Status.SHORTCUT, Status.LONGER, Status.BROKEN)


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
    """The limit that stopped the search, if one did."""


def verify(game: Game, level: int, record: Record | None, limits: Limits | None = None) -> Outcome:
    """Search a level, and hold it to its record. A game of chance runs on the default seed."""
    limits = limits or Limits()
    return judge(game, level, record, limits.solve(game, level))


def judge(game: Game, level: int, record: Record | None, result: Result) -> Outcome:
    """How a level stands against its record, given a search from its start for a shortest solution."""
    recorded = record.moves if record else None
    moves, astray = result.moves, None
    if record and recorded is not None:
        replayed = walk(game, level, recorded)
        if not replayed.won:
            astray = replayed.astray(recorded, record.trail)
        elif moves is None or len(replayed.moves) <= len(moves):
            moves = replayed.moves
    is_settled = result.shortest or result.verdict == "unsolvable"
    shortest = moves is not None and (is_settled or len(moves) <= result.at_least)

    if moves is None and result.verdict != "unsolvable":
        status = Status.UNKNOWN
    elif moves is None:
        status = Status.OK if record and recorded is None else Status.BROKEN
    elif record is None:
        status = Status.NEW
    elif recorded is None or len(moves) < len(recorded):
        status = Status.SHORTCUT
    elif astray:
        status = Status.LONGER
    else:
        status = Status.OK if shortest else Status.UNKNOWN
    return Outcome(level, status, moves, shortest, record, astray, None if shortest else result.reason)


def updated(solutions: Solutions, game: Game, outcomes: Iterable[Outcome]) -> Solutions:
    """The records in the game's order, each with its outcome's solution.

    Nothing else is lost: a level with no solution now keeps its old moves, the record of a level that
    has left the game is kept as removed, and a record that has changed since its level was tested stands.
    """
    by_level, unmatched = match(solutions, game.definition)
    tested = {outcome.level: outcome for outcome in outcomes}
    records = []
    for level, layout in enumerate(layouts(game.definition), 1):
        record = by_level.get(level)
        outcome = tested.get(level)
        if outcome and outcome.moves is not None and _expectation(record) == _expectation(outcome.record):
            trail = walk(game, level, outcome.moves).trail()
            record = replace(record or Record(level, None), moves=outcome.moves, trail=trail)
        if record:
            records.append(replace(record, level=level, layout=layout))
    for record in unmatched:
        is_for_later_level = not record.layout and (record.level or 0) > len(game.levels)
        records.append(record if is_for_later_level else replace(record, level=None))
    return replace(solutions, records=tuple(records))


def _expectation(record: Record | None) -> tuple[bool, str | None]:
    return record is not None, record.moves if record else None
