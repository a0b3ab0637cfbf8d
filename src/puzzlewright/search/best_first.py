"""Best-first search, which finds some solution long before breadth-first search would."""

import numpy as np

from puzzlewright.language.rules import members
from puzzlewright.native.layout import LaneArray, Table
from puzzlewright.search.budget import Budget
from puzzlewright.search.frontier_memory import (
    BANDS,
    COUNTER_BITS,
    PAIR_BITS,
    PRIORITIES,
    SIGNATURE_BITS,
    Frontier,
    Ranking,
)
from puzzlewright.search.graph import Graph
from puzzlewright.search.graph_memory import MAX_NODES
from puzzlewright.search.heuristic import heuristic_bytes, new_heuristic
from puzzlewright.search.heuristic.look_alikes import guess_relevance
from puzzlewright.search.problem import Problem
from puzzlewright.search.results import Finding

RANKINGS = (
    Ranking(share=2, census=10, pairs=20, unmet=8, distance=2, changes=1),
    Ranking(is_stack=True, pairs=6, unmet=6, distance=2, approach=1, scatter=1),
    Ranking(depth=1, unmet=6, distance=3, approach=1, pairs=12),
    Ranking(is_stack=True, census_visits=30, unmet=4, distance=1),
    Ranking(is_cyclic=True, pairs=10, distance=2, approach=1, scatter=2),
)


def _new_frontier(problem: Problem) -> Frontier:
    program, tables, heuristic = (
        problem.program,
        problem.program.tables,
        new_heuristic(problem.program, problem.board),
    )
    watch_of_plane = np.full(tables.plane_count, -1, np.int32)
    watch_of_plane[heuristic.watched] = range(len(heuristic.watched))
    player = program.definition.player.objects
    classes = sorted(guess_relevance(program).look_alikes, key=lambda alike: not alike & player)
    # Planes that are not objects, such as a checkpoint's, are each a class.
    class_of_plane = np.arange(tables.plane_count, dtype=np.int32)
    class_of_plane[: tables.object_planes] = -1
    for number, alike in enumerate(classes):
        class_of_plane[[program.planes.of_fact[thing] for thing in members(alike)]] = number
    slots, queues = tables.lasting_slots, len(RANKINGS)
    matters, is_of_others, last_state = np.zeros((3, slots // 64), np.int64)
    return Frontier(
        heuristic=heuristic,
        rankings=Table(RANKINGS),
        heads=np.zeros(queues * PRIORITIES, np.int32),
        tails=np.empty(queues * PRIORITIES, np.int32),
        lowest=np.full(queues * BANDS, PRIORITIES, np.int32),
        highest=np.zeros(queues * BANDS, np.int32),
        last_band=np.zeros(queues, np.int32),
        watch_of_plane=watch_of_plane,
        class_of_plane=class_of_plane,
        player_classes=sum(bool(alike & player) for alike in classes),
        has_look_alikes=bool(tables.uses_chance) or len(classes) < tables.object_planes - 1,
        board_bit=np.empty(slots, np.int32),
        terms=np.empty(slots, np.int64),
        matters=matters,
        is_of_others=is_of_others,
        last_state=last_state,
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
        self.frontier = _new_frontier(problem)
        self.graph = Graph(problem, budget, columns=len(RANKINGS) + 1, most_threads=1)

    def step(self, nodes: int = MAX_NODES) -> Finding:
        graph, frontier = self.graph, self.frontier
        tables = frontier.counts.nbytes + frontier.pair_counts.memory.nbytes + frontier.signatures.nbytes
        graph.budget.claim(graph, tables + heuristic_bytes(frontier.heuristic))
        return graph.finding(0, graph.run("best_first", frontier, nodes=nodes))
