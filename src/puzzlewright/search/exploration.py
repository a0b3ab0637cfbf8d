"""Measures a level's whole state space."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlewright.engine import Board, Game, Play, count_moves
from puzzlewright.native.layout import Int64s
from puzzlewright.search.breadth_first import BreadthFirst
from puzzlewright.search.budget import Budget
from puzzlewright.search.counting import ShortestSolutions
from puzzlewright.search.graph import Graph
from puzzlewright.search.graph_memory import Ending
from puzzlewright.search.kernels.paths import Marks
from puzzlewright.search.library import KERNELS
from puzzlewright.search.limits import Limits
from puzzlewright.search.nodes import ROOT, Nodes
from puzzlewright.search.problem import Problem
from puzzlewright.search.query import Query, read_options
from puzzlewright.search.results import Exploration, Finding, Reason
from puzzlewright.search.solver import is_playable, settled, start_clock, within
from puzzlewright.search.threads import supervise
from puzzlewright.search.verdicts import Coverage, coverage_of, verdict

_SLICE = 1 << 21


def explore(game: Game | Play, level: int | Board | Play = 1, **options: Any) -> Exploration:
    """Visits every state that can be reached without winning, from a level, a board or a play's position."""
    rules, level = (game.game, game) if isinstance(game, Play) else (game, level)
    query, limits, progress = read_options(rules, options)
    start = partial(settled, level) if isinstance(level, Play) else partial(Play, rules, level, query.seed)
    budget = start_clock(rules, limits)
    return supervise(partial(_Explorer, start, query, budget), budget, progress).figures()


def fatal_placements(game: Game, level: int | Board, limits: Limits, seed: str = "1") -> Board | None:
    """Each object in each cell where some reachable state has it, and no state that can be won does.

    None unless the exploration is complete. Nothing is placed if the level cannot be won at all.
    """
    budget = start_clock(game, limits)
    found = supervise(partial(_Explorer, partial(game.play, level, seed), Query(seed=seed), budget), budget)
    if found.reason:
        return None
    problem, can_win = found.problem, found.can_win
    fatal = np.zeros_like(problem.origin)
    if found.search and can_win[ROOT]:
        nodes = found.search.graph.nodes
        fatal = _differing(nodes, ~can_win) & ~_differing(nodes, can_win) & ~problem.origin
    return problem.program.planes.to_board(fatal)


class _Explorer:
    """Does its work as it is made."""

    def __init__(self, start: Callable[[], Play], query: Query, budget: Budget) -> None:
        self._budget, self._coverage, self._count = budget, Coverage(), None
        self.search: BreadthFirst | None = None
        self.can_win = np.zeros(0, np.bool_)
        self._play: Play | None = None
        with within(budget):
            budget.check()
            play = start()
            self.problem = problem = Problem.from_play(play, query)
            self._coverage = coverage_of(play.game, problem.program, play.origin, replace(query, prune=False))
            self._play = play
            if play.won:
                budget.known, self._count, self._coverage = Finding(""), 1, Coverage()
            elif play.again or play.exit or not problem.keys:
                self.can_win, self._count = np.zeros(1, np.bool_), 0
            else:
                self.search = BreadthFirst(Graph(problem, budget, keeps_edges=True))
                self._visit_all(self.search)

    @property
    def reason(self) -> Reason | None:
        """Why the states seen may not be just those that a player can reach."""
        coverage = self._coverage
        others = {
            Reason.GESTURES: coverage.has_gestures,
            Reason.NOT_ALWAYS: coverage.may_refuse,
            Reason.STAYS_INSIDE: coverage.has_exits,
        }
        return self._budget.known.reason or next(filter(others.get, others), None)

    def figures(self) -> Exploration:
        """Those that hold for a player."""
        found, coverage, play, search = self._budget.known, self._coverage, self._play, self.search
        if play and found.solution and not is_playable(play, found.solution, coverage):
            found = found._replace(solution=None)
        result, can_win, is_complete = (
            verdict(found, coverage, "shortest", 0, 0),
            self.can_win,
            not self.reason,
        )
        states = len(search.graph) if search else len(can_win)
        endless = search.graph.moves_to(Ending.ENDLESS) if search else "" if play and play.again else None
        dead, fatal = states - int(np.count_nonzero(can_win)) if is_complete else None, None
        if search and is_complete and can_win[ROOT]:
            mistakes = [search.graph.path(int(can_win.argmin())) if dead else None, endless]
            fatal = min(filter(None, mistakes), key=count_moves, default=None)
        has_same_moves = not coverage.has_gestures and not coverage.may_refuse
        layers = [*search.layers, states] if search else [0, states]
        return Exploration(
            is_complete,
            self.reason,
            states,
            dead,
            result.length if result.shortest else None,
            self._count if has_same_moves and (self._count or not coverage.has_exits) else None,
            result.moves,
            tuple(filter(None, (end - first for first, end in pairwise(layers)))) if has_same_moves else (),
            fatal,
            endless if has_same_moves else None,
            found.note,
        )

    def _visit_all(self, search: BreadthFirst) -> None:
        budget = self._budget
        while not search.is_exhausted:
            found = budget.known = search.step()
            if found.is_final and self._count is None and not found.reason:
                self._count = ShortestSolutions(search, found.solution).count if found.solution else 0
        if not budget.known.reason:
            self.can_win = _winnable(search.graph)


def _differing(nodes: Nodes, chosen: NDArray[np.bool_]) -> Int64s:
    """As bitboards like the origin's, the slots in which any of the chosen nodes differs from it."""
    seen = np.bitwise_or.reduce(nodes.states, axis=0, where=chosen[:, None], initial=0)
    slots = np.zeros(64 * len(nodes.store.codebook.origin), np.uint8)
    slots[nodes.slot_of_bit[np.flatnonzero(np.unpackbits(seen.view(np.uint8), bitorder="little"))]] = 1
    return np.packbits(slots, bitorder="little").view(np.int64)


def _winnable(graph: Graph) -> NDArray[np.bool_]:
    """Sweeps down and up the nodes until no more lead to a win. Reversed edges would double the memory."""
    size = len(graph)
    marks = Marks(can_win=np.zeros(size, np.uint8))
    slices = [(first, min(first + _SLICE, size)) for first in range(0, size, _SLICE)]
    sweeps = [(end - 1, first - 1, -1) for first, end in reversed(slices)]
    sweeps += [(first, end, 1) for first, end in slices]
    marked = 1
    while marked:
        marked = 0
        for sweep in sweeps:
            graph.budget.check()
            marked += KERNELS.call("spread_wins", graph.nodes.store, marks, *sweep)
    return marks.can_win.view(np.bool_)
