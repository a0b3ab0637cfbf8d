"""Breadth-first search, which is what proves "shortest" and "unsolvable"."""

import numpy as np

from puzzlewright.engine import count_moves
from puzzlewright.search.budget import Budget
from puzzlewright.search.graph import Graph
from puzzlewright.search.memory import MAX_NODES
from puzzlewright.search.problem import Problem
from puzzlewright.search.results import Finding


class BreadthFirst:
    """Nodes are numbered in the order of their depth, so the graph is its own queue.

    With `keeps_edges` it finishes the layer in which it wins, so that all shortest solutions can be counted.
    """

    def __init__(self, problem: Problem, budget: Budget, *, keeps_edges: bool = False) -> None:
        self.graph = Graph(problem, budget, keeps_edges=keeps_edges)
        self.layers = [0, 1]
        """The first node at each depth, and the end of those being expanded."""
        self.solution: str | None = None
        self._first_cut: int | None = None
        """The length of the shortest sequence of moves whose outcome a bound has hidden."""
        self._keeps_edges = keeps_edges
        self._next = 0

    @property
    def is_exhausted(self) -> bool:
        return self._next == len(self.graph)

    def step(self, enough: int = MAX_NODES) -> Finding:
        """Expands whole batches within one layer, so nodes get the same numbers for any round size."""
        graph, lanes, depth = self.graph, self.graph.problem.lanes, len(self.layers) - 2
        end = min(self._next + min(graph.round_size, -(-enough // lanes) * lanes), self.layers[-1])
        solution = graph.expand(np.arange(self._next, end, dtype=np.int32))
        if graph.has_cut and self._first_cut is None:
            self._first_cut = depth + 1
        self.solution, self._next = self.solution or solution, end
        if end == self.layers[-1]:
            self.layers.append(len(graph))
            depth += 1
        proved = depth + 1 if self.solution is None else count_moves(self.solution)
        has_won = self.solution is not None and (not self._keeps_edges or depth >= proved)
        return Finding(
            self.solution,
            at_least=min(proved, self._first_cut or proved),
            is_final=has_won or self.is_exhausted,
            is_unsolvable=self.is_exhausted and self.solution is None and not graph.has_cut,
        )

    def close(self) -> None:
        self.graph.close()
