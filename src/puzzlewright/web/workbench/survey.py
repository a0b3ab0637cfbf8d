"""Every level's verdict, searched in the background and held against the solutions file; and its rating."""

import math
from collections.abc import AsyncIterator, Mapping
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from puzzlewright.authoring import Record, Status, judge, match, read_solutions, solutions_path
from puzzlewright.design import NeedCheck
from puzzlewright.design.mechanics import find_mechanics
from puzzlewright.design.rating import Rating, rate
from puzzlewright.engine import count_moves
from puzzlewright.errors import InputError
from puzzlewright.files import FileChangedError
from puzzlewright.search import Limits, Result, Verdict, solve
from puzzlewright.web.edition import Edition, digest
from puzzlewright.web.game_file import GameFile
from puzzlewright.web.searches import Searches

TIME_LIMITS = (0.1, 1.0, 10.0, 60.0)
"""Each round gives the levels that are still open more time, so that a hard one keeps no easy one waiting."""
FIRST_TIME_LIMIT = 0.6
"""For the level that the author is looking at, before the rounds begin."""


class LevelFinding(NamedTuple):
    level: int
    verdict: Verdict
    is_final: bool
    """No longer search will follow."""
    length: int | None = None
    shortest: bool = False
    reason: str | None = None
    status: Status | None = None
    """Against the solutions file, if there is one."""
    recorded: int | None = None
    """The length of the solution in that file."""
    record_wins: bool = True
    bypasses: tuple[NeedCheck, ...] = ()
    objection: str | None = None
    """Why the solution would not win on the official engine."""
    stale: tuple[str, ...] = ()
    """The needs and essential mechanics of the record that the game no longer has."""


class LevelRating(NamedTuple):
    level: int
    difficulty: float | None
    essential: tuple[str, ...]
    is_final: bool


def read_records(file: GameFile, edition: Edition) -> Mapping[int, Record] | None:
    """Each level's record, or None without a solutions file. Raises InputError if it is unusable."""
    path = solutions_path(file.path)
    if not path.exists():
        return None
    solutions = read_solutions(path)
    owners = file.lineage.owners(solutions)
    if file.edition is not edition:
        raise FileChangedError(file.path)
    return match(solutions, edition.definition, owners).by_level


def known_ratings(file: GameFile, edition: Edition) -> dict[int, Rating | None]:
    known = (file.ratings.get(key) for key in _rating_keys(edition))
    return {level: own[1] if own else None for level, own in enumerate(known, 1)}


async def survey(
    file: GameFile, edition: Edition, records: Mapping[int, Record] | None, first: int, searches: Searches
) -> AsyncIterator[LevelFinding | LevelRating]:
    """Findings and ratings as they come, a level's later ones replacing its earlier ones."""
    levels = range(1, len(edition.puzzles) + 1)
    order = sorted(levels, key=lambda level: (level - first) % len(levels))
    unsettled, unrated = set(levels), set(levels)
    searched, solutions = dict.fromkeys(levels, 0.0), dict[int, str]()
    for seconds in TIME_LIMITS:
        for level in order:
            limit = max(seconds, FIRST_TIME_LIMIT if level == order[0] else 0)
            if level not in unsettled or searched[level] >= limit:
                continue
            searched[level] = limit
            examine = partial(_examine, file, edition, level, records, limit)
            try:
                finding, moves = await searches.run(examine, in_background=True)
            except InputError as error:
                finding, moves = LevelFinding(level, Verdict.UNKNOWN, is_final=True, reason=str(error)), None
            if finding.is_final:
                unsettled.remove(level)
            if moves is not None:
                solutions[level] = moves
            yield finding
        # Verdicts come first, so no level is rated before each has had its second round.
        for level in order if seconds > TIME_LIMITS[0] else ():
            if level in unrated and level in solutions:
                work = partial(_rate, file, edition, level, solutions[level], seconds)
                try:
                    rating = await searches.run(work, in_background=True)
                except InputError:
                    rating = LevelRating(level, None, (), is_final=True)
                if rating.is_final:
                    unrated.remove(level)
                yield rating


@lru_cache(maxsize=4)
def _rating_keys(edition: Edition) -> list[tuple[str, str]]:
    # A comment can rename a mechanic, or part it in two, and leave every puzzle as it is.
    mechanics = digest({name: sorted(lines) for name, lines in find_mechanics(edition.game).items()})
    return [(puzzle, mechanics) for puzzle in edition.puzzles]


def _rate(
    file: GameFile, edition: Edition, level: int, moves: str, seconds: float, limits: Limits
) -> LevelRating:
    key = _rating_keys(edition)[level - 1]
    if not (known := file.ratings.get(key)) or known[0] < seconds:
        rating = rate(edition.game, level, replace(limits, time_limit=seconds), moves=moves)
        known = math.inf if rating.shortest and not rating.undecided else seconds, rating
        if not (limits.stop and limits.stop.is_set()):
            file.ratings[key] = known
    return LevelRating(level, known[1].difficulty, tuple(known[1].essential), known[0] >= TIME_LIMITS[-1])


def _result(file: GameFile, edition: Edition, level: int, limits: Limits) -> tuple[float, Result]:
    """The longest search of the level so far, once that is at least as long as the limits allow."""
    puzzle, seconds = edition.puzzles[level - 1], limits.time_limit or math.inf
    if (known := file.results.get(puzzle)) and known[0] >= seconds:
        return known
    result = solve(edition.game, level, limits=limits)
    is_proved = result.shortest or result.verdict == Verdict.UNSOLVABLE
    found = math.inf if is_proved else seconds, result
    if is_proved or not (limits.stop and limits.stop.is_set()):
        file.results[puzzle] = found
    return found


def _examine(
    file: GameFile,
    edition: Edition,
    level: int,
    records: Mapping[int, Record] | None,
    seconds: float,
    limits: Limits,
) -> tuple[LevelFinding, str | None]:
    """With the best solution that is known."""
    limits = replace(limits, time_limit=seconds)
    searched, result = _result(file, edition, level, limits)
    record = records.get(level) if records else None
    # The recorded moves count as a solution too, if they still win.
    outcome = judge(edition.game, level, record, result, limits)
    is_settled = searched >= TIME_LIMITS[-1] or outcome.shortest
    # With the length settled, a reason is about a need that more time may prove.
    has_open_need = bool(
        record and (record.needs or record.essential) and outcome.moves is not None and outcome.reason
    )
    # Until the search is over, a solution that looks longer may yet be beaten.
    is_premature = outcome.status == Status.LONGER and not is_settled
    status = Status.UNKNOWN if is_premature else outcome.status
    finding = LevelFinding(
        level,
        result.verdict if outcome.moves is None else Verdict.SOLVED,
        seconds >= TIME_LIMITS[-1] or (is_settled and not has_open_need),
        None if outcome.moves is None else count_moves(outcome.moves),
        outcome.shortest,
        outcome.reason,
        None if records is None else status,
        count_moves(record.moves) if record and record.moves is not None else None,
        record_wins=outcome.astray is None,
        bypasses=outcome.bypasses,
        objection=outcome.objection.message if outcome.objection else None,
        stale=outcome.stale_needs + outcome.stale_essential,
    )
    return finding, outcome.moves
