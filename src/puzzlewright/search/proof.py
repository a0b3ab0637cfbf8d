"""The search that proves: breadth-first search, and A* for as long as it is ahead.

A* may be a thousand times faster or twenty times slower, and nothing in a level tells which. So the two race.
Each proves ever higher bounds on the length of a solution, and their efforts to reach the same bound are
compared. A*'s lead comes from its estimate of the moves left, and tends to shrink, so once lost it is not
waited for. Until then breadth-first search has a share of the effort, which is smaller the more moves only
walk, since A* pays little for those.

Effort is counted in the steps of breadth-first search and not timed, so every run finds the same solution.
"""

from bisect import bisect_left

from puzzlewright.search.a_star import AStar
from puzzlewright.search.breadth_first import Begun, BreadthFirst
from puzzlewright.search.budget import Budget
from puzzlewright.search.graph import Graph
from puzzlewright.search.graph_memory import Tree
from puzzlewright.search.problem import Problem
from puzzlewright.search.results import Finding

_SHORTEST_TURN, _SHORTEST_WORK = 1 << 11, 1 << 17
"""In nodes for breadth-first search, and in `Graph.work` for A*, whose nodes differ more."""
_LEAD = 1.5
"""A* has to be this much faster, since only breadth-first search can use more threads."""
_LEAST_SHARE, _MOST_SHARE = 1 / 16, 1 / 2


class Proof:
    """Breadth-first search goes on from `begun`, whose tree this is."""

    def __init__(
        self,
        problem: Problem,
        budget: Budget,
        begun: Begun,
        tree: Tree | None,
        a_star: AStar | None,
        keeps_edges: bool,
    ) -> None:
        self._problem, self._budget, self._tree, self._keeps_edges = problem, budget, tree, keeps_edges
        self._a_star, self._most_share = a_star, _MOST_SHARE
        self.breadth_first: BreadthFirst | None = None
        """It is set up at its first turn, which a short race never comes to."""
        self._at_least, self._steps = begun.found.at_least, begun.expanded * len(problem.keys)
        """Of breadth-first search."""
        self._bounds, self._efforts = [0], [0]
        """Of A*, after each of its turns."""

    @property
    def effort(self) -> float:
        """In nodes of breadth-first search."""
        return (self._steps + self._efforts[-1]) / len(self._problem.keys)

    @property
    def _has_caught_up(self) -> bool:
        """A* had spent more before it proved what breadth-first search has."""
        return _LEAD * self._efforts[max(0, bisect_left(self._bounds, self._at_least) - 1)] > self._steps

    @property
    def _share(self) -> float:
        """Of breadth-first search, for each unit of A*'s effort."""
        assert self._a_star
        walks = self._a_star.graph.round.walks
        return min(max(_LEAST_SHARE, walks.steps / max(1, 3 * walks.places)), self._most_share)

    def step(self) -> Finding:
        """After `OutOfMemory` it can go on, once some memory has been freed."""
        if self._a_star and (self._has_caught_up or self._a_star.is_past_reach):
            self._drop_a_star()
        keys = len(self._problem.keys)
        if self._a_star and self._steps + _SHORTEST_TURN * keys > self._share * self._efforts[-1]:
            found = self._a_star.step(max(_SHORTEST_WORK, self._a_star.graph.work // 8))
            self._bounds.append(max(found.at_least, self._bounds[-1]))
            self._efforts.append(self._a_star.effort)
            return found
        if not (search := self.breadth_first):
            graph = Graph(self._problem, self._budget, self._tree, keeps_edges=self._keeps_edges)
            search = self.breadth_first = BreadthFirst(graph, self._tree)
        before = search.graph.expanded
        found = search.step(max(_SHORTEST_TURN, before // 8))
        self._at_least, self._steps = found.at_least, self._steps + (search.graph.expanded - before) * keys
        return found

    def make_room(self) -> bool:
        """Ends the race, for the sake of the one that is ahead. Returns whether that freed any memory."""
        if not (self._a_star and self.breadth_first):
            return False
        self.breadth_first.graph.close()
        self.breadth_first, self._most_share = None, 0.0
        return True

    def _drop_a_star(self) -> None:
        if self._a_star:
            self._a_star.close()
        self._a_star = None

    def close(self) -> None:
        self._drop_a_star()
        if self.breadth_first:
            self.breadth_first.graph.close()
