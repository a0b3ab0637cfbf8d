"""Counts and lists the shortest solutions in a breadth-first graph that kept its edges."""

import sys
from collections.abc import Iterator

import numpy as np

from puzzlewright.engine import count_moves
from puzzlewright.search.breadth_first import BreadthFirst
from puzzlewright.search.graph_memory import Edge
from puzzlewright.search.nodes import ROOT

_SLICE = 1 << 20
_COPIES = 3
"""Of a solution, by the time that the caller has printed it."""


class ShortestSolutions:
    """A shortest solution goes one layer deeper with each move, so they are counted layer by layer."""

    def __init__(self, search: BreadthFirst, solution: str) -> None:
        self._edges = edges = search.graph.nodes.edges
        self._budget = search.graph.budget
        self._keys = search.graph.problem.keys
        self._layers = layers = search.layers
        self._length = count_moves(solution)
        self._is_on_the_way = np.zeros(layers[self._length], np.bool_)
        # Python's integers, since counts pass 64 bits; only the nodes on the way get one.
        nodes, ways = np.array([Edge.WIN], np.int32), np.ones(1, object)
        for depth in reversed(range(self._length)):
            found, counts = [], []
            for first in range(layers[depth], layers[depth + 1], _SLICE):
                self._budget.check()
                targets = edges[first : min(first + _SLICE, layers[depth + 1])]
                is_useful = np.isin(targets, nodes, kind="table")
                rows = np.flatnonzero(is_useful.any(axis=1))
                onward = np.zeros((len(rows), len(self._keys)), object)
                onward[is_useful[rows]] = ways[np.searchsorted(nodes, targets[rows][is_useful[rows]])]
                found.append(first + rows)
                counts.append(onward.sum(axis=1))
            nodes, ways = np.concatenate(found), np.concatenate(counts)
            self._is_on_the_way[nodes] = True
        self.count = int(ways[0])

    def __iter__(self) -> Iterator[str]:
        """In the order of the keys. They count against the budget's memory, and it raises at any limit."""
        waiting, size = [(ROOT, 0, "")], 0
        while waiting:
            node, depth, moves = waiting.pop()
            depth += 1
            if depth > self._length:
                size += _COPIES * (sys.getsizeof(moves) + 8)
                self._budget.claim(self, size)
                self._budget.check()
                yield moves
                continue
            for key, target in reversed(list(zip(self._keys, self._edges[node].tolist(), strict=True))):
                is_deeper = depth < self._length and target >= self._layers[depth]
                if target == Edge.WIN or (is_deeper and self._is_on_the_way[target]):
                    waiting.append((target, depth, moves + key))
