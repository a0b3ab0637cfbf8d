"""Best-first search, which finds some solution long before a proof would."""

from math import isqrt
from typing import NamedTuple

import numpy as np

from puzzlewright.language.rules import members
from puzzlewright.native.layout import MAX_LANES, LaneArray, Table, aligned_zeros
from puzzlewright.search.budget import Budget
from puzzlewright.search.frontier_memory import (
    COUNTER_BITS,
    FAMILIES,
    NICHE_STRIDE,
    NICHES,
    PAIR_BITS,
    PRIORITIES,
    SIGNATURE_BITS,
    VISIT_LEVELS,
    Frontier,
    NicheKey,
    Queues,
    Ranking,
)
from puzzlewright.search.graph import NO_END, Graph
from puzzlewright.search.graph_memory import MAX_NODES
from puzzlewright.search.heuristic import heuristic_bytes, new_heuristic
from puzzlewright.search.heuristic.look_alikes import guess_relevance
from puzzlewright.search.problem import NO_BOUND, Problem
from puzzlewright.search.results import Finding
from puzzlewright.search.walk_memory import REGION_BITS, Walks

_WORK_TO_GROW = 800_000
"""Short rounds follow a good lead soonest, and long ones cost less. So they grow with the search."""


class SetUp(NamedTuple):
    rankings: tuple[Ranking, ...]
    round_size: int = MAX_LANES
    """In nodes, at first."""
    work: int = NO_END
    """After so much, it is time to start again."""
    splits_by_distance: bool = False
    """Pairs are counted apart for each number of unmet cells, and with this for each distance too."""


def _new_queues(rankings: tuple[Ranking, ...]) -> Queues:
    sizes = [PRIORITIES + bool(ranking.niche) * NICHES * NICHE_STRIDE for ranking in rankings]
    lowest, highest, visits, later_niches = np.zeros((4, len(rankings) * NICHES), np.int32)
    first_niches, last_niches = np.zeros((2, len(rankings) * VISIT_LEVELS), np.int32)
    heads, tails = aligned_zeros(8 * sum(sizes)).view(np.int32).reshape(2, -1)
    return Queues(
        rankings=Table(rankings),
        first_lists=np.cumsum([0, *sizes], dtype=np.int32),
        heads=heads,
        tails=tails,
        lowest=lowest,
        highest=highest,
        visits=visits,
        later_niches=later_niches,
        first_niches=first_niches,
        last_niches=last_niches,
    )


def _new_frontier(problem: Problem, set_up: SetUp, seed: int) -> Frontier:
    program, tables, rankings = problem.program, problem.program.tables, set_up.rankings
    player = program.definition.player.objects
    classes = sorted(guess_relevance(program).look_alikes, key=lambda alike: not alike & player)
    # Planes that are not objects, such as a checkpoint's, are each a class.
    class_of_plane = np.arange(tables.plane_count, dtype=np.int32)
    class_of_plane[: tables.object_planes] = -1
    for number, alike in enumerate(classes):
        class_of_plane[[program.planes.of_fact[thing] for thing in members(alike)]] = number
    slots, most = tables.lasting_slots, Ranking(*map(max, Ranking(), *rankings))
    matters, is_of_others, last_state = np.zeros((3, slots // 64), np.int64)
    cell_contents, first_contents = np.zeros((2, tables.span * (most.niche >= NicheKey.CONTENTS)), np.int32)
    weights, times_unmet = np.zeros((2, tables.span * bool(most.burden)), np.int32)
    return Frontier(
        heuristic=new_heuristic(program, problem.board),
        bound=problem.bound() if most.bound else NO_BOUND,
        queues=_new_queues(rankings),
        round_size=set_up.round_size,
        splits_by_distance=set_up.splits_by_distance,
        seed=seed,
        siblings=np.zeros(FAMILIES, np.int32),
        class_of_plane=class_of_plane,
        player_classes=sum(bool(alike & player) for alike in classes),
        has_look_alikes=bool(tables.uses_chance) or len(classes) < tables.object_planes - 1,
        terms=np.empty(slots, np.int64),
        contributions=np.empty(slots, np.int64),
        matters=matters,
        is_of_others=is_of_others,
        last_state=last_state,
        cell_contents=cell_contents,
        first_contents=first_contents,
        is_changed=np.zeros((tables.span + 2 * tables.height) * (most.niche == NicheKey.SHAPES), np.uint8),
        weights=weights,
        times_unmet=times_unmet,
        counts=np.zeros(2 << COUNTER_BITS, np.int32),
        pair_counts=LaneArray(1 << PAIR_BITS),
        signatures=aligned_zeros(4 << SIGNATURE_BITS).view(np.int32),
        busy_words=np.empty(slots // 64 + 1, np.int32),
    )


class BestFirst:
    """Several queues, each with its own idea of "best", take turns over one set of nodes.

    In moves, no node is ever dropped, so running out of them proves that there is no solution. In actions,
    the `walks` are a guess: it proves nothing, and its solution may be false.
    """

    def __init__(
        self, problem: Problem, budget: Budget, set_up: SetUp, walks: Walks | None = None, seed: int = 0
    ) -> None:
        self.frontier = frontier = _new_frontier(problem, set_up, seed)
        if walks:
            walks.regions = aligned_zeros(4 << REGION_BITS).view(np.int32)
            walks.others, walks.player_kinds = frontier.is_of_others, frontier.class_of_plane[walks.players]
        self._round_size = set_up.round_size
        self.graph = Graph(problem, budget, columns=len(set_up.rankings) + 1, walks=walks, most_threads=1)

    def step(self, nodes: int = MAX_NODES, work: int = NO_END) -> Finding:
        graph, frontier = self.graph, self.frontier
        tables = (frontier.counts, frontier.pair_counts.memory, frontier.signatures, frontier.queues.heads)
        graph.budget.claim(graph, sum(table.nbytes for table in tables) + heuristic_bytes(frontier.heuristic))
        frontier.round_size = self._round_size * isqrt(1 + graph.work // _WORK_TO_GROW)
        found = graph.finding(0, graph.run("best_first", frontier, nodes=nodes, work=work))
        return Finding(found.solution, is_final=found.is_final) if graph.round.is_in_actions else found
