"""The positions of a level that are farthest from a win.

Any position from which a level can be won is itself a level, if the legend can draw it. One search of all
the states gives every position's distance from a win, and so tries thousands of placings of the pieces for
the price of one. Taylor and Parberry (2011) make Sokoban levels so, backwards from the goal. Rules cannot
be run backwards in general, so this takes the positions that can be reached.
"""

from collections.abc import Iterator
from random import Random

import numpy as np
from numpy.typing import NDArray

from puzzlewright.engine import Board, Game
from puzzlewright.errors import LimitError
from puzzlewright.search import Limits, Query
from puzzlewright.search.breadth_first import BreadthFirst
from puzzlewright.search.budget import Budget, LimitReached
from puzzlewright.search.graph import Graph
from puzzlewright.search.graph_memory import Edge
from puzzlewright.search.problem import Problem

_FAR = 0.85
"""Of the greatest distance. The very farthest positions differ only in where the player stands."""


def far_boards(game: Game, board: Board, most_states: int, seed: str, rng: Random) -> Iterator[Board]:
    """In random order. Past `most_states` the distances are guesses, which the caller's search puts right."""
    try:
        problem = Problem.from_play(game.play(board, seed), Query(seed=seed))
        search = BreadthFirst(Graph(problem, Budget(Limits(None, threads=1)), keeps_edges=True))
        while not search.is_exhausted and len(search.graph) < most_states:
            search.step()
    except (LimitError, LimitReached):
        return
    nodes = search.graph.nodes
    distances = _distances(nodes.edges[: search.graph.expanded], len(nodes))
    far = np.flatnonzero(distances >= max(1, _FAR * distances.max())).tolist()
    for node in rng.sample(far, len(far)):
        bits = np.unpackbits(nodes.states[node].view(np.uint8), bitorder="little")
        slots = np.zeros(64 * len(problem.origin), np.uint8)
        slots[nodes.slot_of_bit[np.flatnonzero(bits)]] = 1
        yield problem.program.planes.to_board(
            np.packbits(slots, bitorder="little").view(np.int64) ^ problem.origin
        )


def _distances(edges: NDArray[np.int32], count: int) -> NDArray[np.int32]:
    """For each node the fewest moves to a win, or 0 if there is none: breadth first along reversed edges."""
    sources, keys = np.nonzero(edges >= 0)
    targets = edges[sources, keys]
    sources, degrees = sources[np.argsort(targets)], np.bincount(targets, minlength=count)
    ends, distances = np.cumsum(degrees), np.zeros(count, np.int32)
    layer, distance = np.flatnonzero((edges == Edge.WIN).any(axis=1)), 1
    while len(layer):
        distances[layer], sizes = distance, degrees[layer]
        before = sources[np.arange(sizes.sum()) + np.repeat(ends[layer] - np.cumsum(sizes), sizes)]
        layer, distance = np.unique(before[distances[before] == 0]), distance + 1
    return distances
