"""Best-first search, which finds some solution long before breadth-first search would."""

import numpy as np

from puzzlewright.native.layout import MAX_LANES, Table
from puzzlewright.native.memory import commit
from puzzlewright.search.budget import Budget, OutOfMemory
from puzzlewright.search.graph import Graph
from puzzlewright.search.heuristic import heuristic_bytes, new_heuristic
from puzzlewright.search.heuristic_memory import COUNTER_BITS, PRIORITIES, Frontier, Heuristic, Ranking, Score
from puzzlewright.search.library import KERNELS
from puzzlewright.search.nodes import reserve_words
from puzzlewright.search.problem import Problem
from puzzlewright.search.results import Finding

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


def new_frontier(problem: Problem, heuristic: Heuristic, budget: Budget, most_chosen: int) -> Frontier:
    tables, watched = problem.program.tables, heuristic.watched
    watch_of_plane = np.full(tables.plane_count, -1, np.int32)
    watch_of_plane[watched] = range(len(watched))
    room = budget.memory_limit
    return Frontier(
        rankings=Table(RANKINGS),
        heads=np.zeros(len(RANKINGS) * PRIORITIES, np.int32),
        tails=np.zeros(len(RANKINGS) * PRIORITIES, np.int32),
        lowest=np.full(len(RANKINGS), PRIORITIES, np.int32),
        links=reserve_words(room // 2).view(np.int32),
        is_taken=reserve_words(room // 16).view(np.uint8),
        chosen=np.empty(most_chosen, np.int32),
        scores=np.empty(most_chosen * len(problem.keys) * len(Score), np.int32),
        origin=problem.origin.reshape(-1, tables.words)[watched].reshape(-1),
        stop=budget.stop_flag,
        span=tables.span,
        watch_of_plane=watch_of_plane,
        board_bit=np.empty(tables.lasting_slots, np.int32),
        sightings=np.zeros(1 << COUNTER_BITS, np.int32),
        crowds=np.zeros(1 << COUNTER_BITS, np.int32),
    )


class BestFirst:
    """Several queues, each with its own idea of "best", take turns over one set of nodes.

    No node is ever dropped, so running out of them proves that there is no solution.
    """

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.graph = Graph(problem, budget)
        self._admitted = 0
        self._heuristics: list[Heuristic] = [new_heuristic(problem.program, problem.start)]
        self._frontier = new_frontier(problem, self._heuristics[0], budget, _MAX_BATCHES * MAX_LANES)

    def step(self) -> Finding:
        self._admit_new_nodes()
        graph, lanes = self.graph, self.graph.problem.lanes
        batches = min(1 + graph.expanded // (_BATCHES_TO_GROW * lanes), _MAX_BATCHES)
        if count := KERNELS.call("choose_nodes", self._frontier, batches * lanes):
            solution = graph.expand(self._frontier.chosen[:count])
            return Finding(solution, is_final=solution is not None)
        return Finding(is_final=True, is_unsolvable=not graph.has_cut)

    def close(self) -> None:
        self.graph.close()
        self.graph.budget.release(self)

    def _admit_new_nodes(self) -> None:
        graph, frontier, heuristics = self.graph, self._frontier, self._heuristics
        budget, first, end = graph.budget, self._admitted, len(graph)
        threads = max(1, min(budget.threads, (end - first) // _NODES_A_THREAD))
        heuristics += [
            new_heuristic(graph.problem.program, graph.problem.start)
            for _ in range(threads - len(heuristics))
        ]
        if end * len(RANKINGS) > len(frontier.links) or end > len(frontier.is_taken):
            raise OutOfMemory
        counters = frontier.sightings.nbytes + frontier.crowds.nbytes
        budget.claim(self, end * (4 * len(RANKINGS) + 1) + counters + sum(map(heuristic_bytes, heuristics)))
        commit(frontier.links, 4 * end * len(RANKINGS))
        commit(frontier.is_taken, end)
        KERNELS.call("begin_admission", graph.nodes.store, frontier, first)

        def score(thread: int) -> None:
            share = (first + (end - first) * part // threads for part in (thread, thread + 1))
            KERNELS.call("score_nodes", graph.nodes.store, frontier, heuristics[thread], *share)

        budget.in_parallel(score, threads)
        budget.check()
        KERNELS.call("admit", graph.nodes.store, frontier, end)
        self._admitted = end
