"""Measures a level's whole state space."""

import threading
from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

import numpy as np

from puzzlewright.engine import Game
from puzzlewright.engine.interruption import interruptible
from puzzlewright.errors import LimitError
from puzzlewright.native.layout import Bytes
from puzzlewright.search.breadth_first import CUT, BreadthFirst
from puzzlewright.search.counting import ShortestSolutions
from puzzlewright.search.effort import DEFAULT_TIME_LIMIT, Effort, Halted
from puzzlewright.search.graph import ROOT, Graph
from puzzlewright.search.library import KERNELS
from puzzlewright.search.memory import Walk
from puzzlewright.search.problem import Problem, prepare
from puzzlewright.search.results import Exploration, Progress

_SLICE = 1 << 21


def explore(
    game: Game,
    level: int = 1,
    *,
    time_limit: float | None = DEFAULT_TIME_LIMIT,
    memory_limit: float | None = None,
    threads: int | None = None,
    seed: str = "1",
    progress: Callable[[Progress], None] | None = None,
    stop: threading.Event | None = None,
) -> Exploration:
    """Visits every state that can be reached without winning. The limits are those of `solve`."""
    prepare()
    effort = Effort(time_limit, memory_limit, threads)

    def begin() -> Exploration:
        with interruptible(effort.check):
            play = game.play(level, seed)
        if play.won:
            return Exploration(True, dead_states=0, shortest=0, shortest_count=1, moves="")
        if play.again:
            return Exploration(True, states=1, dead_states=1, shortest_count=0, states_per_depth=(1,))
        return _explore(Problem(play, effort))

    try:
        return effort.supervise(begin, progress, stop)
    except (LimitError, Halted) as limit:
        return Exploration(False, str(limit))


def _explore(problem: Problem) -> Exploration:
    search = BreadthFirst(problem, keeps_edges=True)
    found = Exploration(False, CUT)
    try:
        while not search.is_exhausted:
            search.step()
            if search.solution and found.moves is None:
                problem.confirm(search.solution)
                shortest = len(search.solution) if search.at_least == len(search.solution) else None
                found = replace(found, moves=search.solution, shortest=shortest)
                problem.effort.best = search.solution
            if search.has_all_shortest and found.shortest_count is None and search.first_cut is None:
                found = replace(found, shortest_count=ShortestSolutions(search).count)
        if search.first_cut is None:
            found = replace(found, shortest_count=found.shortest_count or 0)
            is_alive = _winnable(search.graph)
            dead = len(is_alive) - int(np.count_nonzero(is_alive))
            fatal = search.graph.path(int(is_alive.argmin())) if dead and is_alive[ROOT] else None
            found = replace(found, complete=True, reason=None, dead_states=dead, earliest_fatal=fatal)
    except Halted as limit:
        found = replace(found, reason=str(limit))
    per_depth = (end - first for first, end in pairwise([*search.layers, len(search.graph)]))
    return replace(found, states=len(search.graph), states_per_depth=tuple(filter(None, per_depth)))


def _winnable(graph: Graph) -> Bytes:
    """Sweeps down and up the nodes until no more lead to a win. Reversed edges would double the memory."""
    effort, size, nothing = graph.problem.effort, len(graph), np.zeros(0, np.int32)
    walk = Walk(marks=np.zeros(size, np.uint8), parents=nothing, queue=nothing, stop=effort.stop)
    slices = [(first, min(first + _SLICE, size)) for first in range(0, size, _SLICE)]
    sweeps = [(end - 1, first - 1, -1) for first, end in reversed(slices)]
    sweeps += [(first, end, 1) for first, end in slices]
    marked = 1
    while marked:
        marked = 0
        for sweep in sweeps:
            effort.check()
            marked += KERNELS.call("spread_wins", graph.store, walk, *sweep)
    return walk.marks
