"""One pass over some games, with its rows in order."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Protocol

from puzzlewright.batch.rows import INTERRUPTED, Row
from puzzlewright.batch.sources import Source
from puzzlewright.batch.tasks import Outcome, Settings, Task
from puzzlewright.search import Progress

if TYPE_CHECKING:
    from puzzlewright.batch.results import ResultFile

PULSE = 0.02
GRACE = 0.25
"""Seconds that interrupted searches get to say how far they came."""


class Pool(Protocol):
    """Does tasks, in about the order in which they come."""

    @property
    def width(self) -> int:
        """How many tasks it can do at once."""

    def __len__(self) -> int:
        """The tasks whose outcomes are still to be collected."""

    def submit(self, task: Task) -> None: ...

    def collect(self, timeout: float) -> tuple[Task, Outcome] | None:
        """The next outcome, if one comes soon enough."""

    def activity(self) -> list[tuple[Task, Progress | None]]:
        """The tasks that are known to be running."""

    def interrupt(self) -> None:
        """Drops the tasks that wait, and tells the others to stop."""

    def close(self) -> None: ...


class Run:
    """Solves `levels`, or else all levels, of each game. What `results` holds is not solved again."""

    def __init__(
        self,
        sources: Sequence[Source],
        levels: Sequence[int],
        settings: Settings,
        pool: Pool,
        results: "ResultFile | None" = None,
    ) -> None:
        self.sources = sources
        self.pool = pool
        self._chosen = sorted(set(levels))
        self._settings = settings
        self._results = results
        self._unopened = iter(sources)
        self._rows: dict[Source, dict[int | None, Row | None]] = {}
        """For each game whose levels are known, a place for each row."""
        self.finished = 0
        """Rows."""
        self.share_done = 0.0
        """From 0 to 1, with all games weighing the same."""

    def rows(self, stop: threading.Event, pulse: Callable[[], None]) -> Iterator[Row]:
        """Yields rows in the order of games and levels, calling `pulse` often while it waits.

        Once `stop` is set, it yields the rows that exist by then, and ends.
        """
        deadline = None

        def wait() -> bool:
            nonlocal deadline
            if deadline is None and stop.is_set():
                deadline = time.monotonic() + GRACE
                self.pool.interrupt()
            if deadline is None:
                self._open_games()
            elif not len(self.pool) or time.monotonic() > deadline:
                return False
            if len(self.pool) and (done := self.pool.collect(PULSE)):
                self._take(*done, may_submit=deadline is None)
            pulse()
            return True

        for source in self.sources:
            while source not in self._rows and wait():
                pass
            places = self._rows.get(source, {})
            for level in places:
                while places[level] is None and wait():
                    pass
                if row := places[level]:
                    yield row
            self._rows.pop(source, None)

    def _open_games(self) -> None:
        while len(self.pool) < 2 * self.pool.width and (source := next(self._unopened, None)):
            if self._results is not None and (count := self._results.level_count(source)):
                self._plan(source, count)
            else:
                self.pool.submit(Task(source, None, self._settings))

    def _take(self, task: Task, outcome: Outcome, *, may_submit: bool) -> None:
        if isinstance(outcome, int):
            if may_submit:
                self._plan(task.source, outcome)
            return
        if self._results is not None and outcome.reason != INTERRUPTED:
            self._results.add(task.source, outcome)
        self._rows.setdefault(task.source, {})[task.level] = outcome
        self._count(task.source)

    def _plan(self, source: Source, count: int) -> None:
        kept = self._results.open_game(source, count) if self._results is not None else {}
        self._rows[source] = {level: kept.get(level) for level in self._chosen or range(1, count + 1)}
        for level, row in self._rows[source].items():
            if row:
                self._count(source)
            else:
                self.pool.submit(Task(source, level, self._settings))

    def _count(self, source: Source) -> None:
        self.finished += 1
        self.share_done += 1 / len(self._rows[source]) / len(self.sources)
