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

_SHORTEST_TURN = MILLISECOND // 8
_TURNS = 16
"""A turn is this part of the work so far."""
_WEIGHT_GAIN = 8
"""What a cell gains from one run if it was unmet in all of the nearest misses."""
_TRIAL_NODES, _FEWEST_PLACES = 200, 3
"""A search in actions gives up after so many nodes, unless each has reached this many places."""
_MOST_MOVES_AN_ACTION = 3


class Entrant(NamedTuple):
    joins_at: int
    """In milliseconds of the work that each share has had."""
    share: int
    set_ups: Iterable[SetUp]
    is_in_actions: bool = False


def schedule() -> Iterator[Entrant]:
    yield Entrant(0, 4, [ESTIMATES])
    yield Entrant(1, 4, [ACTIONS], is_in_actions=True)
    yield Entrant(6, 3, [CONTENTS])
    # Those that restart add little in the first second or two.
    yield Entrant(100, 4, drawn(0, is_in_actions=True), is_in_actions=True)
    yield Entrant(200, 4, weighted())
    # Short runs take little memory, so there are ever more of them, for more cores to share.
    for seed in range(1, 16):
        yield Entrant(400 * seed**2, 3, drawn(seed, is_in_actions=not seed % 2), not seed % 2)


class _Runs:
    """One search after another, each with what the earlier ones have learnt."""

    def __init__(self, problem: Problem, budget: Budget, entrant: Entrant, walks: Walks | None) -> None:
        self._problem, self._budget, self.walks = problem, budget, walks
        # With seeds that no other entrant has.
        self._set_ups, self._share = enumerate(entrant.set_ups, entrant.joins_at << 16), entrant.share
        self._weights = np.zeros(problem.program.tables.span, np.int32)
        self._search: BestFirst | None = None
        self._work = 0

    def step(self, work: int) -> Finding:
        """With that much for each of its shares."""
        if not self._search or self._search.graph.work >= self._work:
            self._search = self._next_run()
        work, left = work * self._share, self._work - self._search.graph.work
        if not (walks := self.walks):
            return self._search.step(work=min(work, left))
        # The more moves an action stands for, the less the searches in moves can add.
        work *= min(max(1, walks.places // max(1, walks.steps)), _MOST_MOVES_AN_ACTION)
        found = self._search.step(work=min(work, left))
        is_idle = walks.nodes > _TRIAL_NODES and walks.places < _FEWEST_PLACES * walks.nodes
        return found._replace(is_final=found.is_final or is_idle)

    def _next_run(self) -> BestFirst:
        if self._search and (misses := self._search.frontier.near_misses):
            self._weights += _WEIGHT_GAIN * self._search.frontier.times_unmet.astype(np.int64) // misses
        self.close()
        seed, set_up = next(self._set_ups)
        search = BestFirst(self._problem, self._budget, set_up, self.walks, seed)
        search.frontier.weights[:], self._work = self._weights[: len(search.frontier.weights)], set_up.work
        return search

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

    def step(self) -> Finding:
        """A turn for each search. Raises `LimitReached`."""
        budget, searches = self._budget, self._searches
        while self._waiting and (self._waiting[0].joins_at * MILLISECOND <= self._work or not searches):
            self._add(self._waiting.pop(0))
        work, numbers = max(_SHORTEST_TURN, self._work // _TURNS), count()
        outcomes: dict[int, Finding | LimitReached] = {}

        def take_turns(_: int) -> None:
            for number in numbers:
                if number >= len(searches) or any(map(_is_answer, [*outcomes.values()])):
                    return
                outcomes[number] = self._turn(searches[number], work)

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
            self._searches.append(_Runs(self._problem, self._budget, entrant, walks))

    def _turn(self, search: _Runs, work: int) -> Finding | LimitReached:
        try:
            found = search.step(work)
        except LimitReached as limit:
            return limit
        except MemoryError:
            return OutOfMemory()
        if found.solution and search.walks:
            with suppress(LimitError):
                # A replay uses a play's memory, and another thread may have a solution too.
                if self._play.copy().is_won_by(parse_moves(found.solution)):
                    return found
            return Finding(is_final=True)
        return found


def _is_answer(outcome: Finding | LimitReached) -> TypeGuard[Finding]:
    return isinstance(outcome, Finding) and (outcome.solution is not None or outcome.is_exhausted)
