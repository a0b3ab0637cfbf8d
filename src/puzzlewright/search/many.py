"""Solves a stream of boards on all cores: small ones together, and the others one by one."""

import heapq
import math
import reprlib
import sys
from collections import defaultdict, deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, NamedTuple, TypeAlias

from puzzlewright.engine import Board, Game
from puzzlewright.errors import InputError, LimitError
from puzzlewright.interruption import interruptible
from puzzlewright.search.breadth_first import Begun
from puzzlewright.search.budget import MEGABYTE, Budget, LimitReached
from puzzlewright.search.portfolio import first_states
from puzzlewright.search.query import read_options
from puzzlewright.search.results import Reason, Result, Verdict
from puzzlewright.search.shared_search import SharedSearch
from puzzlewright.search.solver import solve_alone, start_clock
from puzzlewright.search.threads import abandon, start, watch

Batch: TypeAlias = tuple[Sequence[Board], int | None]
"""One board or more, and the limit on states for each of them."""

_GROUP = 256
"""Boards in one search."""
_MOST_CELLS = 1 << 17
"""Of the boards of one group."""
_READ_AT_ONCE = 4 * _GROUP
_MOST_AHEAD = 16
"""Batches that have been read, and whose results have not been given yet."""
_SMALLEST_SHARE = 64 * MEGABYTE
"""With less memory than this for each thread, fewer searches run at once."""


def solve_many(game: Game, boards: Iterable[Board | int], **options: Any) -> Iterator[Result]:
    """A result for each board or level, in order, with the verdict and the length that `solve` gives it.

    The boards are read, and solved, only as the results are asked for. The limits on time and on states are
    for each board; the searches that run at once share the memory and the threads.
    """
    stream = _Stream(game, options)
    if isinstance(boards, str) or not isinstance(boards, Iterable):
        raise InputError(f"`boards` must be an iterable of boards, not {reprlib.repr(boards)}.")
    return stream.results(_in_batches(map(game.board, boards), stream.limits.state_limit), deque())


def solve_batches(game: Game, batches: Iterable[Batch], **options: Any) -> Iterator[list[Result]]:
    """For a caller whose next boards depend on the last results: it reads one batch more than it has threads.

    With one thread it reads none ahead, and so uses one core.
    """
    stream, sizes = _Stream(game, options), deque[int]()
    with closing(stream.results(iter(batches), sizes, is_eager=True)) as results:
        for first in results:
            yield [first, *islice(results, sizes[0] - 1)]


def _in_batches(boards: Iterator[Board], state_limit: int | None) -> Iterator[Batch]:
    """What the boards raise comes after the boards before it."""
    while True:
        batch: list[Board] = []
        try:
            batch.extend(islice(boards, _READ_AT_ONCE))
        finally:
            if batch and not isinstance(sys.exception(), KeyboardInterrupt):
                yield batch, state_limit
        if not batch:
            return


class _Task(NamedTuple):
    places: list[int]
    """In the stream."""
    boards: list[Board]
    state_limit: int | None
    begun: Begun | None = None
    """For a board that is searched alone."""


class _Stream:
    def __init__(self, game: Game, options: dict[str, Any]) -> None:
        self._game = game
        self._query, self.limits, self._progress = read_options(game, options)
        whole = Budget(self.limits)
        self._threads = whole.threads
        self._width = max(1, min(whole.threads, whole.memory_limit // _SMALLEST_SHARE))
        self._megabytes = whole.memory_limit / self._width / MEGABYTE
        self._results: dict[int, Result] = {}
        self._waiting: list[_Task] = []
        """A heap, the earliest first."""
        self._waiting_megabytes = 0.0
        self._running: dict[Future[list[Result | Begun]], _Task] = {}

    def results(
        self, batches: Iterator[Batch], sizes: deque[int], *, is_eager: bool = False
    ) -> Generator[Result, None, None]:
        """`sizes` holds those of the batches that are under way."""
        read = given = batch_start = 0
        most_ahead = self._width + (self._width > 1) if is_eager else _MOST_AHEAD
        failure: Exception | None = None
        try:
            while True:
                self._start_tasks()
                is_idle = not self._waiting and len(self._running) < self._width
                if not failure and len(sizes) < most_ahead and (is_eager or is_idle):
                    try:
                        boards, state_limit = next(batches)
                    except Exception as error:
                        failure = error
                    else:
                        self._add_tasks(boards, read, state_limit)
                        read += len(boards)
                        sizes.extend(filter(None, [len(boards)]))
                elif given in self._results:
                    while given in self._results and given < batch_start + sizes[0]:
                        given += 1
                        yield self._results.pop(given - 1)
                    if given == batch_start + sizes[0]:
                        batch_start += sizes.popleft()
                elif given < read:
                    watch(self._running, self._progress)
                else:
                    break
        finally:
            abandon(self._running)
        if failure and not isinstance(failure, StopIteration):
            raise failure

    def _add_tasks(self, boards: Sequence[Board], first: int, state_limit: int | None) -> None:
        by_size: dict[tuple[int, int], list[int]] = defaultdict(list)
        for place, board in enumerate(boards, first):
            by_size[board.width, board.height].append(place)
        for (width, height), places in by_size.items():
            most = 1 if self._query.want == "all" else min(_GROUP, _MOST_CELLS // (width * height) or 1)
            for group in (places[at : at + most] for at in range(0, len(places), most)):
                begun = Begun() if self._query.want == "all" else None
                heapq.heappush(
                    self._waiting, _Task(group, [boards[at - first] for at in group], state_limit, begun)
                )

    def _start_tasks(self) -> None:
        """After taking in those that are done."""
        for future in [future for future in self._running if future.done()]:
            task = self._running.pop(future)
            for place, board, answer in zip(task.places, task.boards, future.result(), strict=True):
                if isinstance(answer, Result):
                    self._results[place] = answer
                else:
                    heapq.heappush(self._waiting, _Task([place], [board], task.state_limit, answer))
                    self._waiting_megabytes += answer.megabytes
        while self._waiting and len(self._running) < self._width:
            task, limits = heapq.heappop(self._waiting), self.limits
            self._waiting_megabytes -= task.begun.megabytes if task.begun else 0
            if limits.stop and limits.stop.is_set():
                # Even to set up a search for each of a thousand large boards would take seconds.
                self._results |= dict.fromkeys(
                    task.places, Result(Verdict.UNKNOWN, reason=Reason.INTERRUPTED)
                )
                continue
            limits = replace(limits, threads=self._share)
            if task.begun:
                megabytes = max(self._megabytes - self._waiting_megabytes / self._width, self._megabytes / 3)
                limits = replace(limits, memory_limit=megabytes, state_limit=task.state_limit)
            else:
                # The boards that this leaves open still get their full time, and their trees need memory.
                time_limit = limits.time_limit and limits.time_limit * len(task.boards) / 2
                limits = replace(
                    limits, time_limit=time_limit, memory_limit=self._megabytes / 2, state_limit=None
                )
            budget = start_clock(self._game, limits)
            self._running[start(partial(self._perform, task, budget), budget)] = task

    def _share(self) -> int:
        return max(1, self._threads // max(1, len(self._running)))

    def _perform(self, task: _Task, budget: Budget) -> list[Result | Begun]:
        game, query, state_limit = self._game, self._query, task.state_limit or math.inf
        if task.begun:
            return [solve_alone(partial(game.play, task.boards[0], query.seed), query, budget, task.begun)]
        with suppress(LimitError, LimitReached), interruptible(budget.check):
            search = SharedSearch(game, game.program(*task.boards), query, budget)
            if len(task.boards) <= search.problem.lanes:
                most_states = first_states(search.problem, query, state_limit, has_company=True)
                return search.search(task.boards, most_states, state_limit)
        return [Begun()] * len(task.boards)
