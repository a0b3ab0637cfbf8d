"""Best-first search, which finds some solution long before breadth-first search would."""

import numpy as np

from puzzlewright.native.layout import MAX_LANES, Table
from puzzlewright.search.effort import OutOfRoom
from puzzlewright.search.graph import Graph, reserve
from puzzlewright.search.heuristic import heuristic_bytes, new_heuristic
from puzzlewright.search.heuristic_memory import COUNTER_BITS, PRIORITIES, Frontier, Heuristic, Ranking, Score
from puzzlewright.search.library import KERNELS
from puzzlewright.search.problem import Problem

RANKINGS = (
    Ranking(depth=1, unmet=4, distance=4, approach=1),
    Ranking(staleness=14, unmet=4, distance=2, approach=1),
    Ranking(crowding=14, unmet=4, distance=2, approach=1),
)

_BATCHES_TO_GROW = 256
"""Short rounds follow a good lead soonest; long ones suit threads. So they grow with the search."""
_MAX_BATCHES = 64
_NODES_A_THREAD = 2048
"""Fewer new nodes than this are not worth handing to another thread."""


class BestFirst:
    """Several queues, each with its own idea of "best", take turns over one set of nodes.

    No node is ever dropped, so running out of them proves that there is no solution.
    """

    def __init__(self, problem: Problem) -> None:
        self.graph = Graph(problem)
        self.solution: str | None = None
        self.is_exhausted = False
        self._admitted = 0
        self._heuristics: list[Heuristic] = [new_heuristic(problem.program, problem.play.origin)]
        tables, watched = problem.program.tables, self._heuristics[0].watched
        watch_of_plane = np.full(tables.plane_count, -1, np.int32)
        watch_of_plane[watched] = range(len(watched))
        room = problem.effort.memory_limit
        self._frontier = Frontier(
            rankings=Table(RANKINGS),
            heads=np.zeros(len(RANKINGS) * PRIORITIES, np.int32),
            tails=np.zeros(len(RANKINGS) * PRIORITIES, np.int32),
            lowest=np.full(len(RANKINGS), PRIORITIES, np.int32),
            links=reserve(room // 2).view(np.int32),
            is_taken=reserve(room // 16).view(np.uint8),
            chosen=np.empty(_MAX_BATCHES * MAX_LANES, np.int32),
            scores=np.empty(_MAX_BATCHES * MAX_LANES * len(problem.keys) * len(Score), np.int32),
            origin=problem.origin.reshape(-1, tables.words)[watched].reshape(-1),
            stop=problem.effort.stop,
            span=tables.span,
            watch_of_plane=watch_of_plane,
            board_bit=np.empty(tables.lasting_slots, np.int32),
            sightings=np.zeros(1 << COUNTER_BITS, np.int32),
            crowds=np.zeros(1 << COUNTER_BITS, np.int32),
        )

    @property
    def is_finished(self) -> bool:
        return self.is_exhausted or self.solution is not None

    def step(self) -> None:
        self._admit_new_nodes()
        graph, lanes = self.graph, self.graph.problem.lanes
        batches = min(1 + graph.expanded // (_BATCHES_TO_GROW * lanes), _MAX_BATCHES)
        if count := KERNELS.call("choose_nodes", self._frontier, batches * lanes):
            self.solution = graph.expand(self._frontier.chosen[:count])
        else:
            self.is_exhausted = True

    def close(self) -> None:
        self.graph.close()
        self.graph.problem.effort.release(self)

    def _admit_new_nodes(self) -> None:
        graph, frontier, heuristics = self.graph, self._frontier, self._heuristics
        effort, first, end = graph.problem.effort, self._admitted, len(graph)
        threads = max(1, min(effort.threads, (end - first) // _NODES_A_THREAD))
        heuristics += [
            new_heuristic(graph.problem.program, graph.problem.play.origin)
            for _ in range(threads - len(heuristics))
        ]
        if end * len(RANKINGS) > len(frontier.links) or end > len(frontier.is_taken):
            raise OutOfRoom
        counters = frontier.sightings.nbytes + frontier.crowds.nbytes
        effort.claim(self, end * (4 * len(RANKINGS) + 1) + counters + sum(map(heuristic_bytes, heuristics)))
        KERNELS.call("begin_admission", graph.store, frontier, first)

        def score(thread: int) -> None:
            share = (first + (end - first) * part // threads for part in (thread, thread + 1))
            KERNELS.call("score_nodes", graph.store, frontier, heuristics[thread], *share)

        effort.share(score, threads)
        effort.check()
        KERNELS.call("admit", graph.store, frontier, end)
        self._admitted = end
