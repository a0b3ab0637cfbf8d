"""Every level's verdict, searched in the background and held against the solutions file."""

import asyncio
import math
from collections.abc import AsyncIterator, Mapping
from functools import partial
from typing import NamedTuple

from puzzlewright.authoring import Record, Status, judge, match, read_solutions, solutions_path
from puzzlewright.errors import InputError
from puzzlewright.search import Result, Verdict, solve
from puzzlewright.web.edition import Edition
from puzzlewright.web.game_file import GameFile
from puzzlewright.web.searches import Budget, Searches

TIME_LIMITS = (0.1, 1.0, 10.0, 60.0)
"""Each round gives the levels that are still open more time, so that a hard one keeps no easy one waiting."""
FIRST_TIME_LIMIT = 0.6
"""For the level that the author is looking at, before the rounds begin."""


class Finding(NamedTuple):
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


def read_records(file: GameFile, edition: Edition) -> Mapping[int, Record] | None:
    """Each level's record, or None without a solutions file. Raises InputError if it is unusable."""
    path = solutions_path(file.path)
    return match(read_solutions(path), edition.definition).by_level if path.exists() else None


async def survey(
    file: GameFile, edition: Edition, records: Mapping[int, Record] | None, first: int, searches: Searches
) -> AsyncIterator[Finding]:
    """Findings as they come, a level's later ones replacing its earlier ones."""
    levels = range(1, len(edition.puzzles) + 1)
    order = sorted(levels, key=lambda level: (level - first) % len(levels))
    plan = [(order[0], FIRST_TIME_LIMIT), *((level, limit) for limit in TIME_LIMITS for level in order)]
    reported = dict.fromkeys(levels, 0.0)
    for level, limit in plan:
        if reported[level] >= limit:
            continue
        puzzle = edition.puzzles[level - 1]
        try:
            if puzzle not in file.results or file.results[puzzle][0] < limit:
                result = await searches.run(partial(_search, edition, level, limit), in_background=True)
                is_proved = result.shortest or result.verdict == Verdict.UNSOLVABLE
                file.results[puzzle] = math.inf if is_proved else limit, result
            reported[level], result = file.results[puzzle]
            is_final = reported[level] >= TIME_LIMITS[-1]
            finding = await asyncio.to_thread(_finding, edition, level, result, records, is_final)
        except InputError as error:
            finding = Finding(level, Verdict.UNKNOWN, is_final=True, reason=str(error))
        if finding.is_final:
            reported[level] = math.inf
        yield finding


def _search(edition: Edition, level: int, time_limit: float, budget: Budget) -> Result:
    return solve(edition.game, level, time_limit=time_limit, **budget._asdict())


def _finding(
    edition: Edition, level: int, result: Result, records: Mapping[int, Record] | None, is_final: bool
) -> Finding:
    record = records.get(level) if records else None
    # The recorded moves count as a solution too, if they still win.
    outcome = judge(edition.game, level, record, result)
    # Until the search is over, a solution that looks longer may yet be beaten.
    is_premature = outcome.status == Status.LONGER and not (outcome.shortest or is_final)
    return Finding(
        level,
        result.verdict if outcome.moves is None else Verdict.SOLVED,
        is_final or outcome.shortest,
        None if outcome.moves is None else len(outcome.moves),
        outcome.shortest,
        outcome.reason,
        None if records is None else Status.UNKNOWN if is_premature else outcome.status,
        len(record.moves) if record and record.moves is not None else None,
    )
