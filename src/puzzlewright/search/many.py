"""Solves a stream of boards on all cores: small ones together, and the others one by one."""

import heapq
import reprlib
import threading
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from itertools import islice
from typing import Unpack
from weakref import WeakSet

from puzzlewright.engine import Board, Game
from puzzlewright.errors import InputError, LimitError
from puzzlewright.interruption import interruptible
from puzzlewright.search.budget import MEGABYTE, Budget, LimitReached
from puzzlewright.search.library import prepare
from puzzlewright.search.limits import Limits
from puzzlewright.search.memory import MAX_NODES
from puzzlewright.search.options import Options, read_options
from puzzlewright.search.portfolio import HEAD_START
from puzzlewright.search.pruning.pruned import FEW_STATES
from puzzlewright.search.results import Progress, Result, Verdict
from puzzlewright.search.shared_search import SharedSearch
from puzzlewright.search.solver import solve
from puzzlewright.search.supervision import POLL_SECONDS, Publish, supervise

_GROUP = 256
"""Boards in one search."""
_MOST_STATES = FEW_STATES
"""Past this, a board fills enough lanes alone."""
_READ_AT_ONCE = 4 * _GROUP
_MOST_AHEAD = 64 * _GROUP
"""Boards that have been read, and whose results have not been given yet."""
_MOST_CELLS = 1 << 17
"""Of the boards of one group."""
_SMALLEST_SHARE = 64 * MEGABYTE
"""With less memory than this for each thread, fewer searches run at once."""

_STOPS: WeakSet[threading.Event] = WeakSet()


def _stop_all() -> None:
    for stop in list(_STOPS):
        stop.set()


# Python waits for threads before it runs `atexit` or closes a generator, so a script that leaves results
# unread would hang until their searches end. This hook, which thread pools use too, comes before the wait.
threading._register_atexit(_stop_all)  # type: ignore[attr-defined]


def solve_many(
    game: Game, boards: Iterable[Board | int], *, seed: str = "1", **options: Unpack[Options]
) -> Iterator[Result]:
    """A result for each board or level, in order, with the verdict and the length that `solve` gives it.

    The boards are read, and solved, only as the results are asked for. The limits on time and on states are
    for each board; the searches that run at once share the memory and the threads.
    """
    stream = _Stream(game, str(seed), options)
    if isinstance(boards, str) or not isinstance(boards, Iterable):
        raise InputError(f"`boards` must be an iterable of boards, not {reprlib.repr(boards)}.")
    return stream.results(map(game.board, boards))


class _Stream:
    """A *task* is the places in the stream of some boards of one size."""

    def __init__(self, game: Game, seed: str, options: Options) -> None:
        self._game, self._seed, self._options = game, seed, options
        self._query, self._limits = read_options(game, options)
        whole = Budget(self._limits)
        self._threads = whole.threads
        self._width = max(1, min(whole.threads, whole.memory_limit // _SMALLEST_SHARE))
        self._share = Limits(memory_limit=whole.memory_limit / self._width / MEGABYTE, stop=threading.Event())
        self._boards: dict[int, Board] = {}
        self._results: dict[int, Result] = {}
        self._read = self._given = 0
        self._waiting: list[list[int]] = []
        """A heap of tasks, the earliest first."""
        self._running: dict[Future[list[Result | None]], list[int]] = {}
        self._progress: deque[Progress] = deque(maxlen=1)

    def results(self, boards: Iterator[Board]) -> Iterator[Result]:
        prepare()
        stop, failure = self._share.stop, None
        assert stop
        _STOPS.add(stop)
        with ThreadPoolExecutor(self._width, "solve_many") as pool:
            try:
                while True:
                    if self._limits.stop and self._limits.stop.is_set():
                        stop.set()
                    is_idle = not self._waiting and len(self._running) < self._width
                    if is_idle and not failure and self._read - self._given < _MOST_AHEAD:
                        failure = self._read_more(boards)
                    self._start_tasks(pool)
                    if self._given == self._read:
                        break
                    self._collect()
                    while self._given in self._results:
                        self._given += 1
                        yield self._results.pop(self._given - 1)
            finally:
                stop.set()
        if failure:
            raise failure

    def _read_more(self, boards: Iterator[Board]) -> Exception | None:
        """Returns what the boards raised, which must wait for the results before it."""
        sizes: dict[tuple[int, int], list[int]] = defaultdict(list)
        failure = None
        try:
            for board in islice(boards, _READ_AT_ONCE):
                self._boards[self._read] = board
                sizes[board.width, board.height].append(self._read)
                self._read += 1
        except Exception as error:
            failure = error
        for (width, height), places in sizes.items():
            most = 1 if self._query.want == "all" else min(_GROUP, _MOST_CELLS // (width * height) or 1)
            for first in range(0, len(places), most):
                heapq.heappush(self._waiting, places[first : first + most])
        return failure

    def _start_tasks(self, pool: ThreadPoolExecutor) -> None:
        while self._waiting and len(self._running) < self._width:
            places = heapq.heappop(self._waiting)
            boards = [self._boards[place] for place in places]
            if self._share.stop and self._share.stop.is_set():
                # Even to set up a search for each of a thousand large boards would take seconds.
                self._settle(places, [Result(Verdict.UNKNOWN, reason="interrupted")] * len(places))
            else:
                work = self._solve_together if len(places) > 1 else self._solve_alone
                self._running[pool.submit(work, boards)] = places

    def _settle(self, places: list[int], results: list[Result | None]) -> None:
        for place, result in zip(places, results, strict=True):
            if result:
                self._results[place] = result
                del self._boards[place]
            else:
                heapq.heappush(self._waiting, [place])

    def _collect(self) -> None:
        for future in wait(self._running, POLL_SECONDS, FIRST_COMPLETED).done:
            self._settle(self._running.pop(future), future.result())
        if self._progress and (listener := self._options.get("progress")):
            listener(self._progress.pop())

    def _solve_together(self, boards: list[Board]) -> list[Result | None]:
        game, query, limits = self._game, self._query, self._limits
        # The boards that this leaves open still get their full time.
        time_limit = limits.time_limit and limits.time_limit * len(boards) / 2
        budget = Budget(replace(self._share, time_limit=time_limit, threads=1))
        # Past its head start, the proof is not the only search that can decide what `solve` answers.
        state_limit = limits.state_limit or MAX_NODES
        only_proof_decides = query.strategy == "bfs" or (query.want != "any" and state_limit > _MOST_STATES)
        most_states = _MOST_STATES if only_proof_decides else HEAD_START

        def search(_: Publish) -> list[Result | None]:
            with interruptible(budget.check):
                program = game.program(*boards)
            return SharedSearch(game, program, self._seed, query, budget).solve(
                boards, most_states, state_limit
            )

        try:
            return supervise(search, budget)
        except (LimitError, LimitReached):
            return [None] * len(boards)

    def _solve_alone(self, boards: list[Board]) -> list[Result | None]:
        options = self._options | {
            "memory_limit": self._share.memory_limit,
            "stop": self._share.stop,
            "threads": lambda: max(1, self._threads // max(1, len(self._running))),
            "progress": self._progress.append,
        }
        return [solve(self._game, board, seed=self._seed, **options) for board in boards]
