"""Breadth-first search, which is what proves "shortest" and "unsolvable"."""

import numpy as np

from puzzlewright.search.graph import Graph
from puzzlewright.search.memory import MAX_NODES
from puzzlewright.search.problem import Problem

CUT = "a move needed more work than the engine's bound allows"


class BreadthFirst:
    """Nodes are numbered in the order of their depth, so the graph is its own queue."""

    def __init__(self, problem: Problem, *, keeps_edges: bool = False) -> None:
        self.graph = Graph(problem, keeps_edges=keeps_edges)
        self.layers = [0, 1]
        """The first node at each depth, and the end of those being expanded."""
        self.solution: str | None = None
        self.first_cut: int | None = None
        """The length of the shortest sequence of moves whose outcome a bound has hidden."""
        self._next = 0

    @property
    def depth(self) -> int:
        """Of the nodes being expanded."""
        return len(self.layers) - 2

    @property
    def is_exhausted(self) -> bool:
        return self._next == len(self.graph)

    @property
    def at_least(self) -> int:
        """No solution has fewer moves."""
        proved = self.depth + 1 if self.solution is None else len(self.solution)
        return min(proved, self.first_cut or proved)

    @property
    def has_all_shortest(self) -> bool:
        """Every node from which a shortest solution could end has been expanded."""
        return self.solution is not None and self.depth >= len(self.solution)

    def step(self, enough: int = MAX_NODES) -> None:
        """Expands whole batches within one layer, so nodes get the same numbers for any round size."""
        graph, lanes = self.graph, self.graph.problem.lanes
        end = min(self._next + min(graph.round_size, -(-enough // lanes) * lanes), self.layers[-1])
        solution = graph.expand(np.arange(self._next, end, dtype=np.int32))
        if graph.has_cut and self.first_cut is None:
            self.first_cut = self.depth + 1
        self.solution = self.solution or solution
        self._next = end
        if end == self.layers[-1]:
            self.layers.append(len(self.graph))
        self.graph.problem.effort.at_least = self.at_least
