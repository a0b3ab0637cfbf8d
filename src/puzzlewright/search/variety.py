"""Gives turns to best-first searches that are set up differently.

No one order suits every game, and a search that has not succeeded soon gains little from more time. Another
often succeeds at once. Turns are counted in work and not in time, and of two solutions in one round of turns
the earlier search's stands. So the answer is the same on any machine, and on any number of threads.
"""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import count
from typing import NamedTuple, TypeGuard

import numpy as np

from puzzlewright.engine import Play, parse_moves
from puzzlewright.errors import LimitError
from puzzlewright.search.actions import walking_lines
from puzzlewright.search.best_first import BestFirst, SetUp
from puzzlewright.search.budget import Budget, LimitReached, OutOfMemory
from puzzlewright.search.graph import NO_END
from puzzlewright.search.problem import Problem
from puzzlewright.search.results import Finding
from puzzlewright.search.set_ups import ACTIONS, CONTENTS, ESTIMATES, MILLISECOND, drawn, weighted
from puzzlewright.search.threads import in_parallel
from puzzlewright.search.walk_memory import Walks
from puzzlewright.search.walking import find_walks

_SHORTEST_TURN = MILLISECOND // 4
_TURNS = 24
"""A turn is this part of the work so far."""
_WEIGHT_GAIN = 8
"""What a cell gains from one run if it was unmet in all of the nearest misses."""
_TRIAL_NODES, _FEWEST_PLACES = 200, 3
"""A search in actions gives up after so many nodes, unless each has reached this many places."""
_MOST_SHARE = 4
_FIRST_SHARE, _FIRST_UNTIL = 4, 300 * MILLISECOND
"""The first search solves the most, so for about two seconds its turns are so many times as long."""


class Entrant(NamedTuple):
    joins_at: int
    """In milliseconds of the work that each has done."""
    set_ups: Iterable[SetUp]
    is_in_actions: bool = False


def schedule() -> Iterator[Entrant]:
    yield Entrant(0, [ESTIMATES])
    yield Entrant(2, [ACTIONS], is_in_actions=True)
    yield Entrant(10, [CONTENTS])
    yield Entrant(10, drawn(0, is_in_actions=True), is_in_actions=True)
    yield Entrant(15, weighted())
    yield Entrant(200, drawn(1, is_in_actions=True), is_in_actions=True)
    # Short runs take little memory, so there are ever more of them, for more cores to share.
    for seed in range(2, 16):
        yield Entrant(500 * (seed - 1) ** 2, drawn(seed, is_in_actions=bool(seed % 2)), bool(seed % 2))


class _Runs:
    """One search after another, each with what the earlier ones have learnt."""

    def __init__(
        self, problem: Problem, budget: Budget, set_ups: Iterable[SetUp], walks: Walks | None
    ) -> None:
        self._problem, self._budget, self._set_ups, self.walks = problem, budget, enumerate(set_ups), walks
        self._weights = np.zeros(problem.program.tables.span, np.int32)
        self._search: BestFirst | None = None
        self._work = 0

    def step(self, work: int) -> Finding:
        if self._search and self._search.graph.work >= self._work:
            frontier = self._search.frontier
            if frontier.near_misses:
                self._weights += _WEIGHT_GAIN * frontier.times_unmet.astype(np.int64) // frontier.near_misses
            self.close()
        if not self._search:
            run, set_up = next(self._set_ups)
            self._search, self._work = (
                BestFirst(self._problem, self._budget, set_up, self.walks, run),
                set_up.work,
            )
            self._search.frontier.weights[:] = self._weights[: len(self._search.frontier.weights)]
        if not (walks := self.walks):
            return self._search.step(work=work)
        # The more moves an action stands for, the less the searches in moves can add.
        share = min(max(1, walks.places // max(1, walks.steps)), _MOST_SHARE)
        found = self._search.step(work=min(work * share, self._work - self._search.graph.work))
        is_idle = walks.nodes > _TRIAL_NODES and walks.places < _FEWEST_PLACES * walks.nodes
        return found._replace(is_final=found.is_final or is_idle)

    @property
    def restarts(self) -> bool:
        return 0 < self._work < NO_END

    def close(self) -> None:
        search, self._search = self._search, None
        if search:
            search.graph.close()


class Variety:
    """The play stands at the problem's origin."""

    def __init__(self, problem: Problem, play: Play, budget: Budget) -> None:
        self._problem, self._play, self._budget = problem, play, budget
        self._waiting, self._work = list(schedule()), 0
        self._searches: list[_Runs] = []
        self._add(self._waiting.pop(0))
        self._first = next(iter(self._searches), None)

    def step(self) -> Finding:
        """A turn for each search. Raises `LimitReached`."""
        budget, searches = self._budget, self._searches
        while self._waiting and (self._waiting[0].joins_at * MILLISECOND <= self._work or not searches):
            self._add(self._waiting.pop(0))
        work, numbers = max(_SHORTEST_TURN, self._work // _TURNS), count()
        outcomes: dict[int, Finding | LimitReached] = {}

        def take_turns(_: int) -> None:
            while not any(map(_is_answer, [*outcomes.values()])) and (number := next(numbers)) < len(
                searches
            ):
                share = _FIRST_SHARE if searches[number] is self._first and self._work < _FIRST_UNTIL else 1
                outcomes[number] = self._turn(searches[number], work * share)

        # Under a limit on states, turns side by side would reach it at a different point each time.
        in_parallel(
            take_turns, 1 if budget.state_limit < math.inf else min(budget.threads, len(searches)), budget
        )
        self._work += work
        for search, (_, outcome) in zip([*searches], sorted(outcomes.items()), strict=False):
            if _is_answer(outcome):
                return outcome
            if isinstance(outcome, OutOfMemory) or (isinstance(outcome, Finding) and outcome.is_final):
                search.close()
                searches.remove(search)
                if isinstance(outcome, Finding):
                    # It has seen every state, or its walks are of no use. Another would fare no better.
                    self._waiting = [
                        other for other in self._waiting if search.walks and not other.is_in_actions
                    ]
        budget.check()
        budget.check_states()
        is_short = any(isinstance(outcome, OutOfMemory) for outcome in outcomes.values())
        if is_short and budget.time_limit == math.inf and all(search.restarts for search in searches):
            raise OutOfMemory  # Short runs would fit for ever, and no other limit would end them.
        return Finding(is_final=not searches and not self._waiting)

    def close(self) -> None:
        for search in self._searches:
            search.close()

    @cached_property
    def _walking(self) -> frozenset[int] | None:
        """A replay would not show that a guessed walk fires a rule that is not allowed."""
        return None if self._problem.never else walking_lines(self._play)

    def _add(self, entrant: Entrant) -> None:
        walks = find_walks(self._problem, self._walking) if entrant.is_in_actions else None
        if walks or not entrant.is_in_actions:
            self._searches.append(_Runs(self._problem, self._budget, entrant.set_ups, walks))

    def _turn(self, search: _Runs, work: int) -> Finding | LimitReached:
        try:
            found = search.step(work)
        except LimitReached as limit:
            return limit
        except MemoryError:
            return OutOfMemory()
        if found.solution and search.walks:
            with suppress(LimitError):
                if self._play.is_won_by(parse_moves(found.solution)):
                    return found
            return Finding(is_final=True)
        return found


def _is_answer(outcome: Finding | LimitReached) -> TypeGuard[Finding]:
    return isinstance(outcome, Finding) and (outcome.solution is not None or outcome.is_exhausted)
