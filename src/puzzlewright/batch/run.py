"""One pass over some games, with its rows in order."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Protocol

from puzzlewright.batch.rows import LevelRow
from puzzlewright.batch.sources import Source
from puzzlewright.batch.tasks import Task, TaskOutcome
from puzzlewright.search import Progress, Query, Reason

if TYPE_CHECKING:
    from puzzlewright.batch.results import ResultFile

PULSE = 0.02
GRACE = 1.0
"""Seconds that interrupted searches get to say how far they came, and what they have listed."""


class Pool(Protocol):
    """Does tasks, in about the order in which they come."""

    @property
    def width(self) -> int:
        """How many tasks it can do at once."""

    def __len__(self) -> int:
        """The tasks whose outcomes are still to be collected."""

    def submit(self, task: Task) -> None: ...

    def collect(self, timeout: float) -> tuple[Task, TaskOutcome] | None:
        """The next outcome, if one comes soon enough."""

    def activity(self) -> list[tuple[Task, Progress | None]]:
        """The tasks that are known to be running."""

    def interrupt(self) -> None:
        """Drops the tasks that wait, and tells the others to stop."""

    def close(self) -> None: ...


class BatchRun:
    """Solves `levels`, or else all levels, of each game. What `results` holds is not solved again."""

    def __init__(
        self,
        sources: Sequence[Source],
        levels: Sequence[int],
        query: Query,
        after: str,
        pool: Pool,
        results: "ResultFile | None" = None,
    ) -> None:
        self.sources = sources
        self.pool = pool
        self._chosen = sorted(set(levels))
        self._question = query, after
        self._results = results
        self._unopened = iter(sources)
        self._planned: dict[Source, Sequence[int | None]] = {}
        """For each game that has been opened, the levels that get a row."""
        self._rows: dict[tuple[Source, int | None], LevelRow] = {}
        """Those that wait for their turn."""
        self.finished = 0
        """Rows."""
        self.share_done = 0.0
        """From 0 to 1, with all games weighing the same."""

    def rows(self, stop: threading.Event, pulse: Callable[[], None]) -> Iterator[LevelRow]:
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
            while source not in self._planned and wait():
                pass
            for level in self._planned.get(source, ()):
                while (source, level) not in self._rows and wait():
                    pass
                if row := self._rows.pop((source, level), None):
                    yield row

    def _open_games(self) -> None:
        while len(self.pool) < 2 * self.pool.width and (source := next(self._unopened, None)):
            if self._results is not None and (count := self._results.level_count(source)):
                self._plan(source, count)
            else:
                self.pool.submit(Task(source, None, *self._question))

    def _take(self, task: Task, outcome: TaskOutcome, *, may_submit: bool) -> None:
        if isinstance(outcome, int):
            if may_submit:
                self._plan(task.source, outcome)
            return
        if self._results is not None and outcome.result.reason is not Reason.INTERRUPTED:
            self._results.add(task.source, outcome.to_json())
        self._planned.setdefault(task.source, [None])
        self._finish(task.source, outcome)

    def _plan(self, source: Source, count: int) -> None:
        if self._results is not None:
            self._results.open_game(source, count)
        self._planned[source] = levels = self._chosen or range(1, count + 1)
        for level in levels:
            if self._results is not None and (kept := self._results.row(source, level)):
                self._finish(source, LevelRow.from_json(kept))
            else:
                outdated = self._results is not None and self._results.outdated_row(source, level)
                self.pool.submit(
                    Task(source, level, *self._question, outdated["moves"] if outdated else None)
                )

    def _finish(self, source: Source, row: LevelRow) -> None:
        self._rows[source, row.level] = row
        self.finished += 1
        self.share_done += 1 / len(self._planned[source]) / len(self.sources)
