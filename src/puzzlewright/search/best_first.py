"""Best-first search, which finds some solution long before breadth-first search would."""

import numpy as np

from puzzlewright.language.rules import members
from puzzlewright.native.layout import MAX_LANES, LaneArray, Table
from puzzlewright.native.memory import commit
from puzzlewright.search.budget import Budget, OutOfMemory
from puzzlewright.search.frontier_memory import (
    BANDS,
    CHUNK,
    COUNTER_BITS,
    PAIR_BITS,
    PRIORITIES,
    SIGNATURE_BITS,
    Buckets,
    Frontier,
    Ranking,
    Score,
)
from puzzlewright.search.graph import Graph
from puzzlewright.search.heuristic import heuristic_bytes, new_heuristic
from puzzlewright.search.heuristic.look_alikes import guess_look_alikes
from puzzlewright.search.heuristic_memory import Heuristic
from puzzlewright.search.library import KERNELS
from puzzlewright.search.nodes import reserve_words
from puzzlewright.search.problem import Problem
from puzzlewright.search.results import Finding

RANKINGS = (
    Ranking(share=2, census=10, pairs=20, unmet=8, distance=2, changes=1),
    Ranking(is_stack=True, pairs=6, unmet=6, distance=2, approach=1, scatter=1),
    Ranking(depth=1, unmet=6, distance=3, approach=1, pairs=12),
    Ranking(is_stack=True, census_visits=30, unmet=4, distance=1),
    Ranking(is_cyclic=True, pairs=10, distance=2, approach=1, scatter=2),
)

_BATCHES_TO_GROW = 1024
"""Short rounds follow a good lead soonest; long ones suit threads. So they grow with the search."""
_MAX_BATCHES = 32
_MOST_ENTRY_BYTES = 4 * ((1 << 31) - CHUNK)
_NODES_A_THREAD = 2048
"""Fewer new nodes than this are not worth handing to another thread."""


def new_frontier(problem: Problem, heuristic: Heuristic, budget: Budget, most_chosen: int) -> Frontier:
    program, tables, watched = problem.program, problem.program.tables, heuristic.watched
    watch_of_plane = np.full(tables.plane_count, -1, np.int32)
    watch_of_plane[watched] = range(len(watched))
    player = program.definition.player.objects
    classes = sorted(guess_look_alikes(program), key=lambda alike: not alike & player)
    # Planes that are not objects, such as a checkpoint's, are each a class.
    class_of_plane = np.arange(tables.plane_count, dtype=np.int32)
    class_of_plane[: tables.object_planes] = -1
    for number, alike in enumerate(classes):
        class_of_plane[[program.planes.of_fact[thing] for thing in members(alike)]] = number
    room, slots, queues = budget.memory_limit, tables.lasting_slots, len(RANKINGS)
    return Frontier(
        rankings=Table(RANKINGS),
        buckets=Buckets(
            entries=reserve_words(min(room, _MOST_ENTRY_BYTES)).view(np.int32),
            heads=np.zeros(queues * PRIORITIES, np.int32),
            tails=np.zeros(queues * PRIORITIES, np.int32),
            lowest=np.full(queues * BANDS, PRIORITIES, np.int32),
            highest=np.zeros(queues * BANDS, np.int32),
        ),
        last_band=np.zeros(queues, np.int32),
        is_taken=reserve_words(room // 32).view(np.uint8),
        census_ranks=reserve_words(room // 32).view(np.uint8),
        chosen=np.empty(most_chosen, np.int32),
        scores=np.empty(most_chosen * len(problem.keys) * len(Score), np.int32),
        origin=problem.origin.reshape(-1, tables.words)[watched].reshape(-1),
        stop=budget.stop_flag,
        span=tables.span,
        watch_of_plane=watch_of_plane,
        class_of_plane=class_of_plane,
        player_classes=sum(bool(alike & player) for alike in classes),
        has_look_alikes=bool(tables.uses_chance) or len(classes) < tables.object_planes - 1,
        board_bit=np.empty(slots, np.int32),
        terms=np.empty(slots, np.int64),
        matters=np.zeros(slots // 64, np.int64),
        is_of_others=np.zeros(slots // 64, np.int64),
        counts=np.zeros(2 << COUNTER_BITS, np.int32),
        pair_counts=LaneArray(1 << PAIR_BITS),
        signatures=np.zeros(1 << SIGNATURE_BITS, np.int32),
        busy_words=np.empty(slots // 64 + 1, np.int32),
    )


class BestFirst:
    """Several queues, each with its own idea of "best", take turns over one set of nodes.

    No node is ever dropped, so running out of them proves that there is no solution.
    """

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.graph = Graph(problem, budget)
        self._admitted = 0
        self._heuristics: list[Heuristic] = [new_heuristic(problem.program, problem.board, for_search=True)]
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
        while len(heuristics) < threads:
            heuristics.append(new_heuristic(graph.problem.program, graph.problem.board, for_search=True))
        entries = KERNELS.call("entries_needed", frontier, end - first)
        if entries > len(frontier.buckets.entries) or end > len(frontier.is_taken):
            raise OutOfMemory
        tables = frontier.counts.nbytes + frontier.pair_counts.memory.nbytes + frontier.signatures.nbytes
        budget.claim(self, 4 * entries + 2 * end + tables + sum(map(heuristic_bytes, heuristics)))
        commit(frontier.buckets.entries, 4 * entries)
        commit(frontier.is_taken, end)
        commit(frontier.census_ranks, end)
        KERNELS.call("begin_admission", graph.nodes.store, frontier, first)

        def score(thread: int) -> None:
            share = (first + (end - first) * part // threads for part in (thread, thread + 1))
            KERNELS.call("score_nodes", graph.nodes.store, frontier, heuristics[thread], *share)

        budget.in_parallel(score, threads)
        budget.check()
        KERNELS.call("admit", graph.nodes.store, frontier, end)
        self._admitted = end
