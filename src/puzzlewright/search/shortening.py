"""Shortens a solution by searching around it."""

import numpy as np

from puzzlewright.search.graph import ROOT, Graph
from puzzlewright.search.library import KERNELS
from puzzlewright.search.memory import Edge, Walk
from puzzlewright.search.problem import Problem

_FIRST_LOOK = 1 << 13
_WALK_BYTES = 9


class Shortening:
    """A wave spreads from all of a solution's states at once, and the edges are kept.

    Each time the graph has doubled, the shortest way through it to a win is taken. If that is better,
    the wave starts again from it.
    """

    def __init__(self, problem: Problem, solution: str) -> None:
        self.solution = solution
        self._problem = problem
        self._look_at = _FIRST_LOOK
        self.graph = Graph(problem, keeps_edges=True)
        self._laid = self._next = 0
        """How many of the solution's moves are in the graph, and how many nodes the wave has expanded."""
        self._tip = ROOT

    @property
    def is_finished(self) -> bool:
        return self._next == len(self.graph)

    def step(self) -> None:
        graph = self.graph
        if self._laid < len(self.solution):
            graph.expand(np.array([self._tip], np.int32))
            self._tip = int(graph.edges[self._tip, self._problem.keys.index(self.solution[self._laid])])
            self._laid += 1
            return
        end = min(self._next + graph.round_size, len(graph), self._look_at)
        graph.expand(np.arange(self._next, end, dtype=np.int32))
        self._next = end
        if end < min(len(graph), self._look_at):
            return
        found = self._nearest_win()
        if len(found) < len(self.solution):
            self.solution = found
            graph.close()
            self.graph = Graph(self._problem, keeps_edges=True)
            self._tip, self._laid, self._next = ROOT, 0, 0
        else:
            self._look_at *= 2

    def close(self) -> None:
        self.graph.close()

    def _nearest_win(self) -> str:
        graph, keys, size = self.graph, self._problem.keys, len(self.graph)
        effort = self._problem.effort
        effort.claim(self, _WALK_BYTES * size)
        walk = Walk(
            marks=np.zeros(size, np.uint8),
            parents=np.empty(size, np.int32),
            queue=np.empty(size, np.int32),
            stop=effort.stop,
        )
        node = KERNELS.call("find_nearest_win", graph.store, walk)
        effort.release(self)
        effort.check()
        moves = [keys[graph.edges[node].tolist().index(Edge.WIN)]]
        while node != ROOT:
            moves.append(keys[walk.marks[node] - 1])
            node = int(walk.parents[node])
        return "".join(reversed(moves))
