"""Measures a level's whole state space."""

from dataclasses import replace
from itertools import pairwise
from typing import Unpack

import numpy as np
from numpy.typing import NDArray

from puzzlewright.engine import Board, Game, Play, count_moves
from puzzlewright.errors import LimitError
from puzzlewright.interruption import interruptible
from puzzlewright.native.layout import Bytes, Int64s
from puzzlewright.search import inputs
from puzzlewright.search.breadth_first import BreadthFirst
from puzzlewright.search.budget import Budget, LimitReached
from puzzlewright.search.counting import ShortestSolutions
from puzzlewright.search.graph import Graph
from puzzlewright.search.library import KERNELS, prepare
from puzzlewright.search.limits import Limits
from puzzlewright.search.memory import Marks
from puzzlewright.search.nodes import ROOT, Nodes
from puzzlewright.search.options import SearchOptions, read_options
from puzzlewright.search.problem import Problem
from puzzlewright.search.results import CUT, Exploration
from puzzlewright.search.solver import confirm, settled
from puzzlewright.search.supervision import Publish, supervise

_SLICE = 1 << 21


def explore(
    game: Game | Play, level: int | Board | Play = 1, *, seed: str = "1", **options: Unpack[SearchOptions]
) -> Exploration:
    """Visits every state that can be reached without winning, from a level, a board or a play's position."""
    if isinstance(game, Play):
        level, game = game, game.game
    query, limits = read_options(game, options, SearchOptions)
    prepare()
    budget = Budget(limits)

    def begin(publish: Publish) -> Exploration:
        with interruptible(budget.check):
            play = settled(level) if isinstance(level, Play) else game.play(level, seed)
            problem = Problem.from_play(play, query)
        if play.won:
            return Exploration(True, dead_states=0, shortest=0, shortest_count=1, moves="")
        if play.again or play.exit or not problem.keys:
            stuck = Exploration(True, states=1, dead_states=1, shortest_count=0, states_per_depth=(1,))
            return _qualified(replace(stuck, endless="" if play.again else None), play)
        return _qualified(_explore(play, BreadthFirst(problem, budget, keeps_edges=True), publish), play)

    try:
        return supervise(begin, budget, options.get("progress"))
    except (LimitError, LimitReached) as limit:
        return Exploration(False, str(limit))


def fatal_placements(game: Game, level: int | Board, limits: Limits, seed: str = "1") -> Board | None:
    """Each object in each cell where some reachable state has it, and no state that can be won does.

    None if a limit came first, or a player has other moves than a search. Nothing is placed if the level
    cannot be won at all.
    """
    prepare()
    budget = Budget(limits)

    def begin(publish: Publish) -> Board | None:
        with interruptible(budget.check):
            play = game.play(level, seed)
            problem = Problem.from_play(play)
        if not inputs.is_plain(game, problem.program, play.origin):
            return None
        fatal = np.zeros_like(problem.origin)
        if not play.won and not play.again and problem.keys:
            search = BreadthFirst(problem, budget, keeps_edges=True)
            while not search.is_exhausted:
                search.step()
            if search.graph.has_cut:
                return None
            nodes, can_win = search.graph.nodes, _winnable(search.graph).view(np.bool_)
            if can_win[ROOT]:
                fatal = _differing(nodes, ~can_win) & ~_differing(nodes, can_win) & ~problem.origin
        return problem.program.planes.to_board(fatal)

    try:
        return supervise(begin, budget)
    except (LimitError, LimitReached):
        return None


def _differing(nodes: Nodes, chosen: NDArray[np.bool_]) -> Int64s:
    """As bitboards like the origin's, the slots in which any of the chosen nodes differs from it."""
    store = nodes.store
    records = store.records[: len(nodes) * store.record_words].reshape(len(nodes), -1)
    states = records[:, store.state_start + store.prefix_words :]
    seen = np.bitwise_or.reduce(states, axis=0, where=chosen[:, None], initial=0)
    bits = np.flatnonzero(np.unpackbits(seen.view(np.uint8), bitorder="little"))
    slots = np.zeros(64 * len(store.codebook.origin), np.uint8)
    slots[store.codebook.slot_of_bit[bits]] = 1
    return np.packbits(slots, bitorder="little").view(np.int64)


def _qualified(found: Exploration, play: Play) -> Exploration:
    """Keeps the figures that hold for a player, whose moves may not be just those that were tried."""
    if inputs.has_gestures(play.game):
        return Exploration(False, found.reason or inputs.GESTURES, found.states, moves=found.moves)
    if inputs.may_lack_moves(play.game, play.origin):
        moves = found.moves if found.moves and inputs.is_at_hand(play, found.moves) else None
        shortest = found.shortest if moves else None
        return Exploration(
            False, found.reason or inputs.NOT_ALWAYS, found.states, None, shortest, moves=moves
        )
    if play.program.has_exits:
        reason = found.reason or inputs.STAYS_INSIDE
        count = found.shortest_count or None
        return replace(
            found, complete=False, reason=reason, dead_states=None, shortest_count=count, earliest_fatal=None
        )
    return found


def _explore(play: Play, search: BreadthFirst, publish: Publish) -> Exploration:
    graph, found = search.graph, Exploration(False, CUT)
    try:
        while not search.is_exhausted:
            publish(finding := search.step())
            if finding.solution and found.moves is None:
                confirm(play, finding.solution)
                is_shortest = finding.at_least == count_moves(finding.solution)
                found = replace(
                    found, moves=finding.solution, shortest=finding.at_least if is_shortest else None
                )
            if finding.is_final and found.shortest_count is None and not graph.has_cut:
                found = replace(found, shortest_count=ShortestSolutions(search).count if found.moves else 0)
        if not graph.has_cut:
            can_win = _winnable(graph)
            dead = len(can_win) - int(np.count_nonzero(can_win))
            mistakes = [graph.nodes.path(int(can_win.argmin())) if dead else None, graph.endless]
            fatal = min(filter(None, mistakes), key=count_moves, default=None) if can_win[ROOT] else None
            found = replace(found, complete=True, reason=None, dead_states=dead, earliest_fatal=fatal)
    except (LimitError, LimitReached) as limit:
        found = replace(found, reason=str(limit))
    per_depth = tuple(filter(None, (end - first for first, end in pairwise([*search.layers, len(graph)]))))
    return replace(found, states=len(graph), states_per_depth=per_depth, endless=graph.endless)


def _winnable(graph: Graph) -> Bytes:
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
    return marks.can_win
