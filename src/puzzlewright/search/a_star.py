"""A* in actions: the proof for a level whose walks are proved, with each walk at its true cost."""

import numpy as np

from puzzlewright.search.budget import Budget
from puzzlewright.search.graph import Graph
from puzzlewright.search.graph_memory import MAX_COST, MAX_NODES, Tree
from puzzlewright.search.kernels.open_list import OpenColumn, OpenList
from puzzlewright.search.problem import Problem
from puzzlewright.search.results import Finding
from puzzlewright.search.walk_memory import Walks


class AStar:
    """It goes on from a breadth-first tree, whose costs are the least that there are.

    Most of its work lies in the flood, the bound and the open list, so it runs on one thread.
    """

    def __init__(self, problem: Problem, budget: Budget, walks: Walks, tree: Tree) -> None:
        self.graph = Graph(problem, budget, tree, columns=len(OpenColumn), walks=walks, most_threads=1)
        self.graph.round.stops_at_win, self.graph.round.keeps_cheapest = False, True
        self._done = int(tree.nodes[: tree.expanded].max(initial=-1)) + 1
        self._queue: OpenList | None = None

    @property
    def is_past_reach(self) -> bool:
        """Any solution that is left has more moves than a header can count."""
        return (
            self._queue is not None and self._queue.at_least == MAX_COST and self._queue.heads[MAX_COST] >= 0
        )

    def step(self, nodes: int = MAX_NODES) -> Finding:
        queue = self._queue = self._queue or self._new_queue()
        has_finished = self.graph.run("a_star", queue, nodes=nodes)
        return self.graph.finding(queue.at_least, has_finished and not self.is_past_reach)

    def _new_queue(self) -> OpenList:
        problem = self.graph.problem
        return OpenList(
            bound=problem.bound(),
            heads=np.full(MAX_COST + 1, -1, np.int32),
            admitted=self._done,
            board=problem.origin.copy(),
            last_state=np.zeros_like(problem.origin),
        )
