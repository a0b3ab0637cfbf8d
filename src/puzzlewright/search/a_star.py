"""A* in actions, with each walk at its true cost. On a board that has no walks, an action is one move."""

import numpy as np

from puzzlewright.engine import Move
from puzzlewright.engine.program import Program
from puzzlewright.native.layout import zeros
from puzzlewright.search.budget import Budget
from puzzlewright.search.graph import NO_END, Graph
from puzzlewright.search.graph_memory import MAX_COST
from puzzlewright.search.kernels.dominance import Dominance
from puzzlewright.search.kernels.open_list import OpenColumn, OpenList
from puzzlewright.search.problem import Problem
from puzzlewright.search.pruning.memory import Bound
from puzzlewright.search.results import Finding
from puzzlewright.search.walk_memory import Walks

_FEWEST_MODELS, _MOST_MODELS, _ACTIONS_A_MODEL = 1 << 13, 1 << 18, 4
"""The sizes of the tables of `Dominance`. Larger ones would not stay in the cache."""
_MOST_KEPT_WORDS = 1 << 19
"""Of records."""

_kept: dict[tuple[Program, tuple[Move, ...]], Graph] = {}
"""The last small graph that has finished. Fresh memory would take a fifth of the time of the next."""


def _new_graph(problem: Problem, budget: Budget, walks: Walks) -> Graph:
    graph = _kept.pop((problem.program, problem.keys), None)
    if graph is None or not budget.memory_limit <= graph.budget.memory_limit < 2 * budget.memory_limit:
        return Graph(problem, budget, columns=len(OpenColumn), walks=walks, most_threads=1)
    graph.round.walks = walks
    graph.start_again(problem, budget)
    return graph


class AStar:
    """Most of its work lies in the flood, the bound and the open list, so it runs on one thread."""

    def __init__(self, problem: Problem, budget: Budget, walks: Walks, bound: Bound) -> None:
        self.graph, self._has_finished = _new_graph(problem, budget, walks), False
        self.graph.round.stops_at_win, self.graph.round.keeps_cheapest = False, True
        dominance = Dominance(
            column=OpenColumn.MODEL,
            others=np.full(len(problem.origin) + 1, -1),
            last_nodes=zeros(0),
            actions=zeros(0),
        )
        self._queue = OpenList(
            bound=bound,
            bound_reads_player=not set(bound.planes.tolist()).isdisjoint(walks.players.tolist()),
            dominance=dominance,
            heads=np.full(MAX_COST + 1, -1, np.int32),
            board=problem.origin.copy(),
            last_state=zeros(len(problem.origin)),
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
        self._has_finished = self.graph.run("a_star", self._queue, work=work)
        return self.graph.finding(self._queue.at_least, self._has_finished and not self.is_past_reach)

    def close(self) -> None:
        """Another search may then take its graph."""
        graph = self.graph
        graph.close()
        if self._has_finished and len(graph) * graph.nodes.store.record_words <= _MOST_KEPT_WORDS:
            _kept.clear()
            _kept[graph.problem.program, graph.problem.keys] = graph

    def _fit_dominance(self) -> None:
        """Its tables grow with the graph. Each half of a new one is the old one, so nothing is forgotten."""
        graph, dominance = self.graph, self._queue.dominance
        size = min(max(_FEWEST_MODELS, 1 << (len(graph) // 2).bit_length()), _MOST_MODELS)
        if size > len(dominance.last_nodes):
            graph.budget.claim(graph, size * (4 + 8 * _ACTIONS_A_MODEL))
            dominance.last_nodes = np.resize(dominance.last_nodes, size)
            dominance.actions = np.resize(dominance.actions, size * _ACTIONS_A_MODEL)
