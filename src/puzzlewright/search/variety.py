"""Gives turns to best-first searches that are set up differently.

No one order suits every game, and a search that has not succeeded soon gains little from more time. Another
often succeeds at once. Turns are counted in work and not in time, and of two solutions in one round of turns
the earlier search's stands. So the answer is the same on any machine, and on any number of threads.
"""

import math
from contextlib import suppress
from functools import cached_property
from itertools import count
from typing import TypeGuard

from puzzlewright.engine import Play, parse_moves
from puzzlewright.errors import LimitError
from puzzlewright.search.actions import walking_lines
from puzzlewright.search.best_first import BestFirst, SetUp
from puzzlewright.search.budget import Budget, LimitReached, OutOfMemory
from puzzlewright.search.frontier_memory import NicheKey, Ranking
from puzzlewright.search.problem import Problem
from puzzlewright.search.results import Finding
from puzzlewright.search.threads import in_parallel
from puzzlewright.search.walking import find_walks

MILLISECOND = 100_000
"""About so much work is done in one."""

ESTIMATES = SetUp(
    (
        Ranking(share=2, census=10, pairs=20, unmet=8, distance=2, changes=1),
        Ranking(is_stack=True, pairs=6, unmet=6, distance=2, approach=1, scatter=1),
        Ranking(depth=1, unmet=6, distance=3, approach=1, pairs=12),
        Ranking(is_stack=True, census_visits=30, unmet=4, distance=1),
        Ranking(niche=NicheKey.UNMET, pairs=10, distance=2, approach=1, scatter=2),
    )
)
ACTIONS = SetUp(
    (
        Ranking(share=2, census=10, pairs=20, unmet=8, distance=2, changes=1),
        Ranking(is_stack=True, pairs=6, unmet=6, distance=2, scatter=1),
        Ranking(unmet=2, distance=1, bound=2, pairs=12),
        Ranking(niche=NicheKey.UNMET, pairs=10, distance=2, scatter=2),
    ),
    is_in_actions=True,
    round_size=64,
)
CONTENTS = SetUp(
    (
        Ranking(pairs=12, unmet=6, distance=2, approach=1),
        Ranking(niche=NicheKey.CONTENTS, share=2, pairs=10, distance=2, approach=1),
        Ranking(niche=NicheKey.PLACES, pairs=10, distance=2, approach=1),
        Ranking(niche=NicheKey.SHAPES, pairs=10, distance=2, approach=1, scatter=1),
    )
)
WEIGHTS = SetUp(
    (
        Ranking(is_stack=True, pairs=4, unmet=4, burden=1, distance=2, approach=1, scatter=1, noise=3),
        Ranking(niche=NicheKey.UNMET, pairs=6, burden=1, distance=1, approach=1, scatter=2),
    ),
    round_size=256,
    first_run=120 * MILLISECOND,
)

SCHEDULE = (
    (0, ESTIMATES),
    (10 * MILLISECOND, ACTIONS),
    (60 * MILLISECOND, CONTENTS),
    (60 * MILLISECOND, WEIGHTS),
)
"""Each joins once the first has worked so much."""

_SHORTEST_TURN = MILLISECOND
_TURNS = 24
"""A turn is this part of the work so far."""


class Variety:
    def __init__(self, problem: Problem, play: Play, budget: Budget) -> None:
        self._problem, self._play, self._budget = problem, play, budget
        self._waiting, self._work = list(SCHEDULE), 0
        self._searches: list[BestFirst] = []

    def step(self) -> Finding:
        """A turn for each search. Raises `LimitReached`."""
        budget, searches = self._budget, self._searches
        while self._waiting and (self._waiting[0][0] <= self._work or not searches):
            with suppress(OutOfMemory):
                self._add(self._waiting.pop(0)[1])
        work, numbers = max(_SHORTEST_TURN, self._work // _TURNS), count()
        outcomes: dict[int, Finding | LimitReached] = {}

        def take_turns(_: int) -> None:
            while (number := next(numbers)) < len(searches) and not any(
                map(_is_answer, [*outcomes.values()])
            ):
                outcomes[number] = self._turn(searches[number], work)

        # Under a limit on states, turns side by side would reach it at a different point each time.
        threads = 1 if budget.state_limit < math.inf else min(budget.threads, len(searches))
        in_parallel(take_turns, threads, budget)
        self._work += work
        for search, (_, outcome) in zip([*searches], sorted(outcomes.items()), strict=False):
            if _is_answer(outcome):
                return outcome
            if isinstance(outcome, OutOfMemory) or (isinstance(outcome, Finding) and outcome.is_final):
                search.graph.close()
                searches.remove(search)
        budget.check()
        budget.check_states()
        return Finding(is_final=not searches and not self._waiting)

    def close(self) -> None:
        for search in self._searches:
            search.graph.close()

    @cached_property
    def _walking(self) -> frozenset[int] | None:
        """A replay would not show that a guessed walk fires a rule that is not allowed."""
        return None if self._problem.never else walking_lines(self._play)

    def _add(self, set_up: SetUp) -> None:
        walks = find_walks(self._problem, self._walking) if set_up.is_in_actions else None
        if walks or not set_up.is_in_actions:
            self._searches.append(BestFirst(self._problem, self._budget, set_up, walks))

    def _turn(self, search: BestFirst, work: int) -> Finding | LimitReached:
        try:
            found = search.step(work=work)
        except LimitReached as limit:
            return limit
        except MemoryError:
            return OutOfMemory()
        if found.solution and search.is_in_actions:
            with suppress(LimitError):
                if self._play.is_won_by(parse_moves(found.solution)):
                    return found
            return Finding(is_final=True)
        return found


def _is_answer(outcome: Finding | LimitReached) -> TypeGuard[Finding]:
    return isinstance(outcome, Finding) and (outcome.solution is not None or outcome.is_exhausted)
