"""Breadth-first search of small boards of one size, all in one graph. Every search from a board begins so.

A small level has too few states at each depth to fill the lanes, and takes less time to search than to set
up. So each board is a root, and every state carries its root's number, which keeps the boards apart while
their states share rounds. Openings and the replays of solutions run side by side too. A root with too many
states is set aside, and its search goes on from there in a graph of its own.
"""

import time
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from puzzlewright.engine import Board, Game, Move
from puzzlewright.engine.chance import seeded_generator
from puzzlewright.engine.machine import KERNELS as ENGINE
from puzzlewright.engine.official import may_object
from puzzlewright.engine.program import Program
from puzzlewright.native.layout import Int64s, zeros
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
_MOST_KEPT, _MOST_KEPT_WORDS = 4, 8
"""Searches; and words in a state, which would slow the levels that need fewer."""

_kept: dict[tuple[Move, ...], "SharedSearch"] = {}
"""By their keys, those that no thread is using."""


class SharedSearch:
    """On one thread. It can be used again and again."""

    def __init__(
        self, game: Game, program: Program, query: Query, budget: Budget, most_work: int = NO_END
    ) -> None:
        self._most_work = most_work
        self._pose(game, program, query)
        lanes = self.problem.lanes
        self._search = BreadthFirst(Graph(self.problem, budget, most_roots=lanes, most_threads=1))
        self._playback = Playback(
            play_opening=ENGINE.address("play_opening"),
            boards=zeros(0),
            path=Path(keys=zeros(0)),
            path_ends=zeros(lanes + 1),
            won_after=zeros(lanes),
        )

    @property
    def state_words(self) -> int:
        return self._search.graph.nodes.store.state_words

    def turn_to(self, game: Game, program: Program, query: Query) -> None:
        """To another level with the same keys and lanes, in the memory that it has."""
        if (program, query) != (self.problem.program, self._query):
            self._pose(game, program, query)
            graph = self._search.graph
            assert (graph.problem.keys, graph.problem.lanes) == (self.problem.keys, self.problem.lanes)
            graph.turn_to(self.problem, graph.budget)

    def _pose(self, game: Game, program: Program, query: Query) -> None:
        blank = Board(game.definition, program.width, program.height, (0,) * len(game.definition.objects))
        origin = np.zeros(program.tables.lasting_slots // 64, np.int64)
        keys, never = query.allowed(game.keys_for(blank)), game.rule_lines(query.never)
        self.problem = Problem(program, blank, origin, seeded_generator(query.seed), keys, never)
        self._coverage, self._query = coverage_of(game, program, blank, query), query

    def search(self, boards: Sequence[Board], most_states: int, state_limit: float) -> list[Result | Begun]:
        """Of at most `problem.lanes` boards. A result for each that needs no play of its own."""
        began, search, playback, count = time.perf_counter(), self._search, self._playback, len(boards)
        graph, has_finished = search.graph, False
        if not self.problem.keys:
            return [Begun()] * count
        playback.boards, graph.nodes.store.root_count = self._as_written(boards), count
        graph.round.stops_at_win = count == 1
        search.set_aside_past(most_states, state_limit)
        self._state = state = graph.memory.workspaces[0].state
        state.has_cut_chain = state.longest_chain = 0
        if self._most_work < state.budget:
            state.budget, graph.retries_alone = self._most_work, False
            state.tape = state.tape[: self._most_work]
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
            answers.append(found and verdict(found, coverage, self._query.want, expanded, seconds))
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
    keys = query.allowed(game.keys_for(board))
    with suppress(OutOfMemory):
        if search := _kept.pop(keys, None):
            search.turn_to(game, program, query)
        else:
            budget = Budget(Limits(None, _QUICK_MEGABYTES, threads=1))
            search = SharedSearch(game, program, query, budget, _QUICK_WORK)
        (answer,) = search.search([board], first_states(search.problem, query, state_limit), state_limit)
        # After an exception the memory may be in any state, and is dropped.
        if len(_kept) >= _MOST_KEPT:
            _kept.clear()
        if search.state_words <= _MOST_KEPT_WORDS:
            _kept[keys] = search
        return answer
    return Begun()
