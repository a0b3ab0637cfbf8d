"""A* in actions: the proof for a level whose walks are proved, with each walk at its true cost."""

import numpy as np

from puzzlewright.search.budget import Budget
from puzzlewright.search.graph import NO_END, Graph
from puzzlewright.search.graph_memory import MAX_COST
from puzzlewright.search.kernels.dominance import Dominance
from puzzlewright.search.kernels.open_list import OpenColumn, OpenList
from puzzlewright.search.problem import Problem
from puzzlewright.search.pruning.memory import Bound
from puzzlewright.search.results import Finding
from puzzlewright.search.walk_memory import Walks

_FEWEST_MODELS, _MOST_MODELS, _ACTIONS_A_MODEL = 1 << 12, 1 << 18, 4
"""The sizes of the tables of `Dominance`. Larger ones would not stay in the cache."""


class AStar:
    """Most of its work lies in the flood, the bound and the open list, so it runs on one thread."""

    def __init__(self, problem: Problem, budget: Budget, walks: Walks, bound: Bound) -> None:
        self.graph = Graph(problem, budget, columns=len(OpenColumn), walks=walks, most_threads=1)
        self.graph.round.stops_at_win, self.graph.round.keeps_cheapest = False, True
        dominance = Dominance(
            column=OpenColumn.MODEL,
            others=np.full(len(problem.origin) + 1, -1),
            models=np.zeros(0, np.int32),
            actions=np.zeros(0, np.int64),
        )
        self._queue = OpenList(
            bound=bound,
            bound_reads_player=not set(bound.planes.tolist()).isdisjoint(walks.players.tolist()),
            dominance=dominance,
            heads=np.full(MAX_COST + 1, -1, np.int32),
            board=problem.origin.copy(),
            last_state=np.zeros_like(problem.origin),
        )

    @property
    def is_past_reach(self) -> bool:
        """Any solution that is left has more moves than a header can count."""
        return self._queue.at_least == MAX_COST and self._queue.heads[MAX_COST] >= 0

    @property
    def effort(self) -> int:
        """Breadth-first search takes about as long for this many steps."""
        queue, listed = self._queue, self.graph.round.walks.steps
        return listed // 3 + queue.dominance.played + 2 * len(self.graph) + queue.bound.work // 16

    def step(self, work: int = NO_END) -> Finding:
        self._fit_dominance()
        has_finished = self.graph.run("a_star", self._queue, work=work)
        return self.graph.finding(self._queue.at_least, has_finished and not self.is_past_reach)

    def _fit_dominance(self) -> None:
        """Its tables grow with the graph. Each half of a new one is the old one, so nothing is forgotten."""
        graph, dominance = self.graph, self._queue.dominance
        size = min(max(_FEWEST_MODELS, 1 << (len(graph) // 2).bit_length()), _MOST_MODELS)
        if size > len(dominance.models):
            graph.budget.claim(graph, size * (4 + 8 * _ACTIONS_A_MODEL))
            dominance.models = np.resize(dominance.models, size)
            dominance.actions = np.resize(dominance.actions, size * _ACTIONS_A_MODEL)
