"""Every level's verdict, searched in the background and held against the solutions file."""

import math
from collections.abc import AsyncIterator, Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from puzzlewright.authoring import Record, Status, judge, match, read_solutions, solutions_path
from puzzlewright.design import NeedCheck
from puzzlewright.engine import count_moves
from puzzlewright.errors import InputError
from puzzlewright.files import FileChangedError
from puzzlewright.search import Limits, Result, Verdict, solve
from puzzlewright.web.edition import Edition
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


async def survey(
    file: GameFile, edition: Edition, records: Mapping[int, Record] | None, first: int, searches: Searches
) -> AsyncIterator[LevelFinding]:
    """Findings as they come, a level's later ones replacing its earlier ones."""
    levels = range(1, len(edition.puzzles) + 1)
    order = sorted(levels, key=lambda level: (level - first) % len(levels))
    plan = [(order[0], FIRST_TIME_LIMIT), *((level, limit) for limit in TIME_LIMITS for level in order)]
    open_levels = set(levels)
    searched = dict.fromkeys(levels, 0.0)
    for level, limit in plan:
        if level not in open_levels or searched[level] >= limit:
            continue
        searched[level] = limit
        examine = partial(_examine, file, edition, level, records, limit)
        try:
            finding = await searches.run(examine, in_background=True)
        except InputError as error:
            finding = LevelFinding(level, Verdict.UNKNOWN, is_final=True, reason=str(error))
        if finding.is_final:
            open_levels.remove(level)
        yield finding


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
) -> LevelFinding:
    limits = replace(limits, time_limit=seconds)
    searched, result = _result(file, edition, level, limits)
    record = records.get(level) if records else None
    # The recorded moves count as a solution too, if they still win.
    outcome = judge(edition.game, level, record, result, limits)
    is_settled = searched >= TIME_LIMITS[-1] or outcome.shortest
    # With the length settled, a reason is about a need that more time may prove.
    has_open_need = bool(record and record.needs and outcome.moves is not None and outcome.reason)
    # Until the search is over, a solution that looks longer may yet be beaten.
    is_premature = outcome.status == Status.LONGER and not is_settled
    status = Status.UNKNOWN if is_premature else outcome.status
    return LevelFinding(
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
    )
