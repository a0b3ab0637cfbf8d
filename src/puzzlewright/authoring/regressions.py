"""Level tests: how each level stands against its record, and the records brought up to date."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from puzzlewright.authoring.intent import anchored, intent_of
from puzzlewright.authoring.matching import layouts, match
from puzzlewright.authoring.solutions import Record, Solutions, change_solutions
from puzzlewright.authoring.trail import Astray, find_astray, trail_of
from puzzlewright.design.mechanics import find_mechanics
from puzzlewright.design.needs import NeedCheck, check_essential, check_needs, describe_need, known_needs
from puzzlewright.engine import Game, Move, count_moves, parse_moves
from puzzlewright.engine.official import Objection, official_objection
from puzzlewright.engine.replay import replay
from puzzlewright.errors import InputError
from puzzlewright.language.sokoban import saved_moves
from puzzlewright.search import Limits, Result, solve

_GOES_BACK = "it presses undo or restart, which the proof leaves out"
_MOST_STATES = 1_000_000
"""For each mechanic that may be essential, unless the level itself took more. Each test repeats the proof."""


class Status(StrEnum):
    OK = "ok"
    NEW = "new"
    SHORTCUT = "shortcut"
    LONGER = "longer"
    BROKEN = "broken"
    BYPASSED = "bypassed"
    DIFFERS = "differs"
    UNKNOWN = "unknown"
    MISSING = "missing"
    """Of a record whose level has left the game."""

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
    """The record's needs and essential mechanics that the level can be won without, each with such moves."""
    objection: Objection | None = None
    """Why `moves` would not win on the official engine."""
    needs: tuple[str, ...] = ()
    """Those of the record that are proved, by the numbers that their lines have now."""
    essential: tuple[str, ...] = ()
    """Those of the record that stand, and any others that were looked for and proved."""
    stale_needs: tuple[str, ...] = ()
    """Those of the record that name no rule of the game, and so were not checked."""
    stale_essential: tuple[str, ...] = ()
    seed: str | None = None
    """In a game of chance, the seed for which this holds."""
    every_seed: bool = False

    @property
    def fails(self) -> bool:
        return bool(self.status.is_regression or self.astray or self.stale_needs or self.stale_essential)

    @property
    def is_acceptable(self) -> bool:
        """Once `moves` is recorded, the level passes."""
        is_replaced = self.status in (Status.SHORTCUT, Status.LONGER) and not self.objection
        is_sound = not self.status.is_regression and not self.astray
        return (is_replaced or is_sound or self.status == Status.MISSING) and not self.stale_needs


def verify(
    game: Game,
    level: int,
    record: Record | None,
    limits: Limits | None = None,
    *,
    find_essential: bool = False,
) -> Outcome:
    """Search a level, and hold it to its record. A game of chance runs on the default seed.

    `find_essential` also looks for essential mechanics that the record lacks, so that `updated` adds them.
    """
    limits = limits or Limits()
    result = solve(game, level, limits=limits)
    outcome = judge(game, level, record, result, limits)
    if not find_essential or outcome.moves is None or outcome.bypasses:
        return outcome
    found = _find_essential(game, level, outcome.moves, limits, outcome.essential, 2 * result.expanded)
    return replace(outcome, essential=found)


def judge(
    game: Game, level: int, record: Record | None, result: Result, limits: Limits | None = None
) -> Outcome:
    """How a level stands against its record, given a search from its start for a shortest solution.

    The limits are for proving the record's needs, and again for its essential mechanics.
    """
    intent = intent_of(game, record)
    outcome = replace(
        _compare(game, level, record, result),
        essential=tuple(intent.essential),
        stale_needs=intent.stale_needs,
        stale_essential=intent.stale_essential,
        seed=result.seed,
    )
    # Whether a rule fires, and what an undo finds, can turn on a draw that has no bearing on the win.
    is_plain = not intent.needs and not _goes_back(outcome.moves or "")
    outcome = replace(outcome, every_seed=result.every_seed and is_plain)
    if outcome.moves is None:
        return outcome
    needs = check_needs(game, level, intent.needs, limits, moves=outcome.moves)
    checks = needs + check_essential(game, level, limits, moves=outcome.moves, mechanics=intent.essential)
    bypasses = tuple({check.need: check for check in checks[::-1] if check.needed is False}.values())[::-1]
    objection = official_objection(game, level, outcome.moves)
    status, reason = outcome.status, outcome.reason
    unproved = next((check for check in checks if check.needed is None), None)
    if unproved:
        reason = reason or f"{unproved.reason}, in proving that it needs {describe_need(unproved.need)}"
    if bypasses:
        status = Status.BYPASSED
    elif objection and not status.is_regression:
        status = Status.DIFFERS
    elif status == Status.OK and (unproved or intent.stale_needs or intent.stale_essential):
        status = Status.UNKNOWN
    proved = tuple(check.need for check in needs if check.needed)
    return replace(
        outcome, status=status, reason=reason, bypasses=bypasses, objection=objection, needs=proved
    )


def missing(unmatched: Iterable[Record]) -> list[Outcome]:
    """For each record that fits no level, and is not yet marked as removed."""
    return [
        Outcome(record.level, Status.MISSING, None, False, record) for record in unmatched if record.level
    ]


def saved_solution(game: Game, level: int) -> str | None:
    """The shortest that a Sokoban collection holds for a level, of those that do win."""
    collection = game.definition.translated_from
    replays = (replay(game, level, moves) for moves in (saved_moves(collection, level) if collection else ()))
    return min((played.moves for played in replays if played.won), key=len, default=None)


def needs_of(game: Game, record: Record | None) -> tuple[str, ...]:
    """Raises InputError if one is stale, for a need that is never checked would always pass."""
    intent = intent_of(game, record)
    if intent.stale_needs:
        raise InputError(f"the record needs {describe_need(intent.stale_needs[0])}, which the game has lost")
    return intent.needs


def _find_essential(
    game: Game, level: int, moves: str, limits: Limits, known: tuple[str, ...] = (), states: int = 0
) -> tuple[str, ...]:
    others = {name: lines for name, lines in find_mechanics(game).items() if name not in known}
    limits = replace(limits, state_limit=limits.state_limit or max(_MOST_STATES, states))
    checks = check_essential(game, level, limits, moves=moves, mechanics=others)
    return (*known, *(check.need for check in checks if check.needed))


def _goes_back(moves: str) -> bool:
    return not {Move.UNDO, Move.RESTART}.isdisjoint(parse_moves(moves))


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
    goes_back = _goes_back(moves or "")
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
            record = _with_moves(game, outcome.level, record, outcome.moves)
            # What was typed while the level was tested stands.
            is_retyped = outcome.record is not None and record.essential != outcome.record.essential
            changes[outcome.level] = record if is_retyped else replace(record, essential=outcome.essential)
    return _with_records(solutions, game, changes, removes=True)


def record_solution(
    path: str | os.PathLike[str],
    game: Game,
    level: int,
    moves: str,
    needs: Iterable[str | int] | None = None,
    *,
    essential: Iterable[str] | None = None,
    limits: Limits | None = None,
) -> Record:
    """Makes some moves a level's intended solution. Raises InputError unless they win.

    `needs` replaces those of the record. So does `essential`, the names of mechanics that are already proved
    so; without it they are worked out, within the limits.
    """
    record = _with_moves(game, level, None, moves)
    if essential is None:
        essential = _find_essential(game, level, moves, limits or Limits())
    record = replace(record, essential=tuple(essential), needs=known_needs(game, needs or ()))
    return _record(path, game, {level: record}, keeps_needs=needs is None)[level]


def record_solutions(
    path: str | os.PathLike[str], game: Game, solutions: Mapping[int, tuple[str, Iterable[str]]]
) -> dict[int, Record]:
    """Records in one write each level's moves, and the mechanics that are proved essential to it."""
    records = {
        level: replace(_with_moves(game, level, None, moves), essential=tuple(essential))
        for level, (moves, essential) in solutions.items()
    }
    return _record(path, game, records, keeps_needs=True)


def _record(
    path: str | os.PathLike[str], game: Game, records: dict[int, Record], *, keeps_needs: bool
) -> dict[int, Record]:
    def change(solutions: Solutions) -> Solutions:
        by_level, changes = match(solutions, game.definition).by_level, {}
        for level, new in records.items():
            old = by_level.get(level, new)
            old = old if keeps_needs else replace(old, needs=new.needs, anchors=())
            changes[level] = replace(old, moves=new.moves, trail=new.trail, essential=new.essential)
        return _with_records(solutions, game, changes, removes=False)

    by_level = match(change_solutions(path, change), game.definition).by_level
    return {level: by_level[level] for level in records}


def _with_moves(game: Game, level: int, record: Record | None, moves: str) -> Record:
    solution = replay(game, level, moves)
    if not solution.won:
        raise InputError(f"those moves do not win level {level}")
    return replace(record or Record(level, None), moves=solution.moves, trail=trail_of(solution))


def _with_records(
    solutions: Solutions, game: Game, changes: dict[int, Record], *, removes: bool
) -> Solutions:
    """With `removes`, it is accepted that the records which fit no level have lost theirs."""
    by_level, unmatched = match(solutions, game.definition)
    by_level |= changes
    records = [
        anchored(game, replace(by_level[level], level=level, layout=layout))
        for level, layout in enumerate(layouts(game.definition), 1)
        if level in by_level
    ]
    records += [replace(record, level=None) if removes else record for record in unmatched]
    return replace(solutions, records=tuple(records))


def _expectation(record: Record | None) -> tuple[bool, str | None]:
    return record is not None, record.moves if record else None
