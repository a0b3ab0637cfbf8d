"""Breadth-first search of small boards of one size, all in one store.

A small level has too few states at each depth to fill the lanes, and takes less time to search than to set
up. So each board is a root, and every state carries its root's number, which keeps the boards apart while
their states share rounds. A root drops out when it wins or has too many states. Openings and the replays of
solutions run side by side too, and Python is needed only when memory has to grow.
"""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np

from puzzlewright.engine import Board, Game
from puzzlewright.engine.chance import seeded_generator
from puzzlewright.engine.machine import KERNELS as ENGINE
from puzzlewright.engine.program import Program
from puzzlewright.native.layout import Int64s
from puzzlewright.search.budget import STATE_LIMIT, Budget, LimitReached, OutOfMemory
from puzzlewright.search.inputs import is_plain
from puzzlewright.search.library import KERNELS
from puzzlewright.search.limits import Limits
from puzzlewright.search.memory import MAX_NODES, RootEnd, Roots, StoreCounter
from puzzlewright.search.nodes import Nodes
from puzzlewright.search.options import Query
from puzzlewright.search.problem import Problem
from puzzlewright.search.pruning.pruned import without_idle_draws
from puzzlewright.search.results import Result, Verdict
from puzzlewright.search.rewinding import can_rewinding_help
from puzzlewright.search.rounds import RoundMemory

_QUICK_STATES, _QUICK_WORK, _QUICK_SLOTS, _QUICK_MEGABYTES = 1000, 150_000, 20_000, 16
"""What `solve_quickly` may take: about a millisecond."""
_MOST_BATCHES = 8


class SharedSearch:
    """For up to `problem.lanes` boards at a time, on one thread. It can be used again and again."""

    def __init__(
        self, game: Game, program: Program, seed: str, query: Query, budget: Budget, most_work: int = 1 << 62
    ) -> None:
        blank = Board(game.definition, program.width, program.height, (0,) * len(game.definition.objects))
        origin = np.zeros(program.tables.lasting_slots // 64, np.int64)
        self.problem = Problem(
            program, blank, origin, seeded_generator(seed), query.keys(game, blank), query.never
        )
        self._seed = seed if game.uses_chance else None
        self._is_plain = is_plain(game, program, blank)
        essential = without_idle_draws(program, query)
        self._every_seed = game.uses_chance and not essential.tables.uses_chance
        # Where `solve` leaves draws out of its states, it gets further within a limit on them.
        self._meets_limits_alike = essential is program
        self._proves_unsolvable = not can_rewinding_help(essential, query)
        self._budget, self._most_work, self._is_ready = budget, most_work, False

    def solve(
        self, boards: Sequence[Board], most_states: int, state_limit: int = MAX_NODES
    ) -> list[Result | None]:
        """None for each board that needs a search of its own. Raises `LimitReached`."""
        began, problem = time.perf_counter(), self.problem
        if not problem.keys or not self._is_plain or len(boards) > problem.lanes:
            return [None] * len(boards)
        if not self._is_ready:
            self._allocate(len(boards))
        roots = self._roots
        roots.count, roots.boards, roots.most_nodes = len(boards), self._as_written(boards), most_states
        roots.state_limit, self._nodes.root_count = state_limit, len(boards)
        while KERNELS.call("plant_roots", roots):
            self._make_room()
        is_complete = self._search()
        KERNELS.call("replay", roots)
        seconds, results = (time.perf_counter() - began) / len(boards), list[Result | None]()
        for end, size, depth, won in self._figures[:, : len(boards)].T.tolist():
            cost = size, size * len(problem.keys), seconds
            if won == (depth + 1 if end >= 0 else 0):
                moves = self._nodes.path_through(end) if won else ""
                results.append(Result(Verdict.SOLVED, moves, True, *cost, None, won, self._seed))
            elif end == RootEnd.OPEN and is_complete and self._proves_unsolvable:
                results.append(Result(Verdict.UNSOLVABLE, None, False, *cost, None, depth + 2, self._seed))
            elif end == RootEnd.AT_STATE_LIMIT and self._meets_limits_alike:
                results.append(
                    Result(Verdict.UNKNOWN, None, False, *cost, STATE_LIMIT, depth + 2, self._seed)
                )
            else:
                results.append(None)
        return (
            [found and replace(found, every_seed=True) for found in results] if self._every_seed else results
        )

    def _search(self) -> bool:
        """Returns whether it went on until no root had a node left."""
        try:
            while KERNELS.call("search_roots", self._roots):
                if self._roots.workspace.work > self._most_work:
                    return False
                self._make_room()
        except OutOfMemory:
            self._is_ready = False
            return False
        return True

    def _allocate(self, boards: int) -> None:
        problem, budget = self.problem, self._budget
        self._nodes = Nodes(problem, budget, keeps_edges=False, has_roots=True)
        self._memory = RoundMemory(problem, budget, self._nodes.store, problem.lanes)
        self._batches = min(_MOST_BATCHES, -(-boards // 16))
        self._memory.make_room(self._batches * len(self.problem.keys), 1)
        self._figures = ends, sizes, depths, won_after = np.zeros((4, problem.lanes), np.int64)
        self._roots = Roots(
            round=self._memory.round,
            workspace=self._memory.workspaces[0],
            play_opening=ENGINE.address("play_opening"),
            boards=problem.origin,
            ends=ends,
            sizes=sizes,
            depths=depths,
            won_after=won_after,
            most_work=self._most_work,
        )
        state = self._roots.workspace.state
        state.budget = min(state.budget, self._most_work)
        state.tape = np.empty(min(len(state.tape), self._most_work), np.int64)
        self._make_room()
        self._is_ready = True

    def _make_room(self) -> None:
        roots, nodes, memory = self._roots, self._nodes, self._memory
        self._budget.check()
        if nodes.store.counters[StoreCounter.IS_TABLE_FULL]:
            raise OutOfMemory
        if nodes.is_too_narrow:
            nodes.widen()
            memory.make_room(self._batches * len(self.problem.keys), 1)
        round, round_size = memory.round, self._batches * memory.lanes
        round.nodes, round.stops_at_win = np.empty(round_size, np.int32), False
        more = max(round_size * len(self.problem.keys), len(nodes) // 4)
        nodes.make_room(more)
        memory.workspaces[0].work = roots.workspace.work
        roots.round, roots.workspace, roots.room = round, memory.workspaces[0], len(nodes) + more

    def _as_written(self, boards: Sequence[Board]) -> Int64s:
        """Each board's lasting planes. It restarts to itself."""
        planes, tables = self.problem.program.planes, self.problem.program.tables
        objects = planes.objects * (2 if tables.has_restart_planes else 1)
        rest = [0] * (tables.lasting_slots // tables.span - len(objects))
        return planes.to_words(
            [plane for board in boards for plane in (*map(board.bitboards.__getitem__, objects), *rest)]
        )


def solve_quickly(game: Game, board: Board, seed: str, query: Query, most_states: float) -> Result | None:
    """Settles a tiny level in memory that is kept for the next, so briefly that it needs no supervisor."""
    program = game.program(board)
    if program.tables.plane_count * program.tables.span > _QUICK_SLOTS:
        return None
    search, in_use = _kept_search(game, program, seed, query)
    if in_use.acquire(blocking=False):
        with suppress(LimitReached):
            (result,) = search.solve([board], int(min(most_states, _QUICK_STATES)))
            # After an exception the memory may be in any state, so it stays locked.
            in_use.release()
            return result
    return None


@lru_cache(maxsize=16)
def _kept_search(
    game: Game, program: Program, seed: str, query: Query
) -> tuple[SharedSearch, threading.Lock]:
    budget = Budget(Limits(None, _QUICK_MEGABYTES, threads=1))
    return SharedSearch(game, program, seed, query, budget, _QUICK_WORK), threading.Lock()
