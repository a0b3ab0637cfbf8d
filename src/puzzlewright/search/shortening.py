"""Shortens a solution by searching around it."""

import numpy as np

from puzzlewright.engine import count_moves, parse_moves
from puzzlewright.search.budget import Budget
from puzzlewright.search.graph import Graph
from puzzlewright.search.graph_memory import Edge
from puzzlewright.search.kernels.paths import Traversal
from puzzlewright.search.library import KERNELS
from puzzlewright.search.nodes import ROOT
from puzzlewright.search.problem import Problem
from puzzlewright.search.results import Finding

_FIRST_LOOK = 1 << 13
_SHORTEST_TURN = 1 << 11
_TRAVERSAL_BYTES = 12


class Shortening:
    """Breadth-first search from all of a solution's states at once, with the edges kept.

    Each time the graph has doubled, the shortest way through it to a win is taken. If that is better,
    the search starts again from it.
    """

    def __init__(self, problem: Problem, budget: Budget, solution: str) -> None:
        self._problem, self._budget = problem, budget
        self._look_at = _FIRST_LOOK
        self._begin(solution)

    def _begin(self, solution: str) -> None:
        self._solution = solution
        self.graph = Graph(self._problem, self._budget, keeps_edges=True)
        self._unlaid = list(reversed(parse_moves(solution)))
        """The solution's moves that are not in the graph yet, the next one last."""
        self._tip = ROOT
        self._next = 0

    def step(self) -> Finding:
        graph = self.graph
        if self._unlaid:
            graph.expand(np.array([self._tip], np.int32))
            target = int(graph.nodes.edges[self._tip, self._problem.keys.index(self._unlaid.pop())])
            self._tip = self._tip if target == Edge.NOWHERE else target
            return Finding(self._solution)
        end = min(self._next + max(_SHORTEST_TURN, self._next // 16), len(graph), self._look_at)
        graph.expand(np.arange(self._next, end, dtype=np.int32))
        self._next = end
        if end == min(len(graph), self._look_at):
            found = self._nearest_win()
            if count_moves(found) < count_moves(self._solution):
                graph.close()
                self._begin(found)
            else:
                self._look_at *= 2
        return Finding(self._solution, is_final=self._next == len(self.graph))

    def close(self) -> None:
        self.graph.close()

    def _nearest_win(self) -> str:
        nodes, keys, budget = self.graph.nodes, self._problem.keys, self._budget
        budget.claim(self, _TRAVERSAL_BYTES * len(nodes))
        keys_in, parents, queue = np.zeros((3, len(nodes)), np.int32)
        traversal = Traversal(keys=keys_in, parents=parents, queue=queue, stop=budget.stop_flag)
        node = KERNELS.call("find_nearest_win", nodes.store, traversal)
        budget.release(self)
        budget.check()
        moves = [keys[nodes.edges[node].tolist().index(Edge.WIN)]]
        while node != ROOT:
            moves.append(keys[keys_in[node] - 1])
            node = int(parents[node])
        return "".join(reversed(moves))
