"""Breadth-first search of small boards of one size, all in one graph. Every search from a board begins so.

A small level has too few states at each depth to fill the lanes, and takes less time to search than to set
up. So each board is a root, and every state carries its root's number, which keeps the boards apart while
their states share rounds. Openings and the replays of solutions run side by side too. A root with too many
states is set aside, and its search goes on from there in a graph of its own.
"""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np

from puzzlewright.engine import Board, Game
from puzzlewright.engine.chance import seeded_generator
from puzzlewright.engine.machine import KERNELS as ENGINE
from puzzlewright.engine.official import may_object
from puzzlewright.engine.program import Program
from puzzlewright.native.layout import Int64s
from puzzlewright.search.breadth_first import Begun, BreadthFirst
from puzzlewright.search.budget import Budget, OutOfMemory
from puzzlewright.search.graph import NO_END, Graph
from puzzlewright.search.graph_memory import ENDINGS, Ending, Path
from puzzlewright.search.kernels.playback import Playback
from puzzlewright.search.library import KERNELS
from puzzlewright.search.limits import Limits
from puzzlewright.search.portfolio import first_states
from puzzlewright.search.problem import Problem
from puzzlewright.search.query import Query
from puzzlewright.search.results import Finding, Reason, Result
from puzzlewright.search.verdicts import coverage_of, left_out, verdict

_QUICK_WORK, _QUICK_SLOTS, _QUICK_MEGABYTES = 600_000, 20_000, 16
"""What `search_quickly` may take: a few milliseconds."""


class SharedSearch:
    """On one thread. It can be used again and again."""

    def __init__(
        self, game: Game, program: Program, query: Query, budget: Budget, most_work: int = NO_END
    ) -> None:
        blank = Board(game.definition, program.width, program.height, (0,) * len(game.definition.objects))
        origin, keys = (
            np.zeros(program.tables.lasting_slots // 64, np.int64),
            query.allowed(game.keys_for(blank)),
        )
        self.problem = Problem(
            program, blank, origin, seeded_generator(query.seed), keys, game.rule_lines(query.never)
        )
        self._coverage, self._want = coverage_of(game, program, blank, query), query.want
        self._most_work, lanes = most_work, self.problem.lanes
        self._search = BreadthFirst(graph := Graph(self.problem, budget, most_roots=lanes, most_threads=1))
        self._playback = Playback(
            play_opening=ENGINE.address("play_opening"),
            boards=origin,
            path=Path(keys=np.empty(0, np.int32)),
            path_ends=np.zeros(lanes + 1, np.int64),
            won_after=np.zeros(lanes, np.int64),
        )
        self._state = state = graph.memory.workspaces[0].state
        if most_work < state.budget:
            state.budget, state.tape, graph.retries_alone = most_work, state.tape[:most_work], False

    def search(self, boards: Sequence[Board], most_states: int, state_limit: float) -> list[Result | Begun]:
        """Of at most `problem.lanes` boards. A result for each that needs no play of its own."""
        began, search, playback, count = time.perf_counter(), self._search, self._playback, len(boards)
        graph, has_finished = search.graph, False
        if not self.problem.keys:
            return [Begun()] * count
        playback.boards, graph.nodes.store.root_count = self._as_written(boards), count
        graph.round.stops_at_win = count == 1
        search.set_aside_past(most_states, state_limit)
        self._state.has_cut_chain = self._state.longest_chain = 0
        arguments = graph.round, graph.memory.workspaces[0]
        while not KERNELS.call("plant_roots", playback, search.state, *arguments):
            graph.widen()
            graph.nodes.make_room(count)
        with suppress(OutOfMemory):
            has_finished = graph.run("breadth_first", search.state, work=self._most_work)
        if len(playback.path.keys) < len(graph):
            playback.path.keys = np.empty(2 * len(graph), np.int32)
        KERNELS.call("replay", playback, *arguments)
        answers = self._answers(count, has_finished, (time.perf_counter() - began) / count)
        if others := [root for root in range(count) if not answers[root]]:
            for root, begun in zip(others, search.begun(others, has_finished), strict=True):
                answers[root] = begun
        return answers  # type: ignore[return-value]

    def _answers(self, count: int, has_finished: bool, seconds: float) -> list[Result | Begun | None]:
        coverage, playback, keys = self._coverage, self._playback, self.problem.keys
        is_plain = not coverage.may_refuse and not may_object(
            self.problem.program, bool(self._state.has_unsettled)
        )
        state_limit = self._search.state.state_limit
        path, ends = (
            playback.path.keys[: playback.path.length].tolist(),
            playback.path_ends[: count + 1].tolist(),
        )
        endings, answers = (
            self._search.graph.round.endings[: count * ENDINGS].tolist(),
            list[Result | Begun | None](),
        )
        figures = zip(
            self._search.figures[:, :count].T.tolist(), playback.won_after[:count].tolist(), strict=True
        )
        for root, ((size, expanded, depth, is_set_aside), won_after) in enumerate(figures):
            found, ended = None, endings[root * ENDINGS : (root + 1) * ENDINGS]
            if ended[Ending.CUT] or ended[Ending.LEFT]:
                pass
            elif is_plain and won_after == ends[root + 1] - ends[root]:
                found = Finding(
                    "".join([keys[key] for key in reversed(path[ends[root] : ends[root + 1]])]), won_after
                )
            elif ended[Ending.WON] or not size:
                pass
            elif is_set_aside and expanded >= state_limit:
                found = Finding(at_least=depth + 1, reason=Reason.STATE_LIMIT)
            elif has_finished and not is_set_aside and left_out(Finding(), coverage) is not Reason.UNSETTLED:
                found = Finding(at_least=depth + 2, is_exhausted=True)
            answers.append(found and verdict(found, coverage, self._want, expanded, seconds))
        return answers

    def _as_written(self, boards: Sequence[Board]) -> Int64s:
        """Each board's lasting planes. It restarts to itself."""
        planes, tables = self.problem.program.planes, self.problem.program.tables
        objects = planes.objects * (2 if tables.has_restart_planes else 1)
        rest = [0] * (tables.lasting_slots // tables.span - len(objects))
        return planes.to_words(
            [plane for board in boards for plane in (*map(board.bitboards.__getitem__, objects), *rest)]
        )


def search_quickly(game: Game, board: Board, query: Query, state_limit: float) -> Result | Begun:
    """In memory that is kept for the next level, and so briefly that it needs no supervisor."""
    program = game.program(board)
    if query.want == "all" or program.tables.plane_count * program.tables.span > _QUICK_SLOTS:
        return Begun()
    with suppress(OutOfMemory):
        search, in_use = _kept_search(game, program, query)
        if in_use.acquire(blocking=False):
            (answer,) = search.search([board], first_states(search.problem, query, state_limit), state_limit)
            # After an exception the memory may be in any state, so it stays locked.
            in_use.release()
            return answer
    return Begun()


@lru_cache(maxsize=16)
def _kept_search(game: Game, program: Program, query: Query) -> tuple[SharedSearch, threading.Lock]:
    budget = Budget(Limits(None, _QUICK_MEGABYTES, threads=1))
    return SharedSearch(game, program, query, budget, _QUICK_WORK), threading.Lock()
