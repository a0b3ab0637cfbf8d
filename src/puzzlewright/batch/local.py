"""Shares this machine's cores and memory among tasks.

Memory is cut into equal shares, one for each task that can run at once. While tasks are plenty each gets
one share and one thread. As they run out, those that start get more shares, and those still running get
the idle cores. A level that fills its shares starts again with more of them.
"""

import queue
import threading
from collections import deque
from dataclasses import dataclass, replace

from puzzlewright.batch.rows import Row
from puzzlewright.batch.tasks import Lease, Outcome, Task, perform
from puzzlewright.batch.worker import Worker
from puzzlewright.resources import default_memory_limit, default_threads
from puzzlewright.search import MEMORY_LIMIT, Progress, prepare

SMALLEST_SHARE = 128
"""In megabytes. With less memory than this for each core, fewer levels run at once."""
GROWTH = 4


@dataclass(eq=False)
class _Job:
    task: Task
    shares: int = 1
    spent: float = 0.0
    """Seconds, on attempts that ran out of memory."""
    earlier: Row | None = None
    """What the last of those found."""
    worker: Worker | None = None
    progress: Progress | None = None


class LocalPool:
    """With `isolated`, tasks run in worker processes, and otherwise on threads of this one."""

    def __init__(self, threads: int | None, memory_limit: int | None, *, isolated: bool) -> None:
        prepare()
        self._threads = threads or default_threads()
        self._memory = memory_limit or default_memory_limit()
        self.width = max(1, min(self._threads, self._memory // SMALLEST_SHARE))
        self._workers = [Worker() for _ in range(self.width if isolated else 0)]
        self._idle = [*self._workers]
        self._backlog: deque[_Job] = deque()
        self._running: dict[_Job, Lease] = {}
        self._done: queue.SimpleQueue[tuple[_Job, Outcome]] = queue.SimpleQueue()
        self._is_stopping = False

    def __len__(self) -> int:
        return len(self._backlog) + len(self._running)

    def submit(self, task: Task) -> None:
        self._backlog.append(_Job(task))

    def collect(self, timeout: float) -> tuple[Task, Outcome] | None:
        self._dispatch()
        try:
            job, outcome = self._done.get(timeout=timeout)
        except queue.Empty:
            return None
        del self._running[job]
        if job.worker:
            self._idle.append(job.worker)
        if isinstance(outcome, Row):
            outcome = replace(_better(outcome, job.earlier), seconds=round(job.spent + outcome.seconds, 6))
            if self._deserves_more_memory(job, outcome):
                shares = min(self.width, GROWTH * job.shares)
                self._backlog.appendleft(_Job(job.task, shares, outcome.seconds, outcome))
                return None
        return job.task, outcome

    def activity(self) -> list[tuple[Task, Progress | None]]:
        return [(job.task, job.progress) for job in self._running]

    def interrupt(self) -> None:
        self._is_stopping = True
        self._backlog.clear()
        for lease in self._running.values():
            lease.stop.set()

    def close(self) -> None:
        self.interrupt()
        for worker in self._workers:
            worker.close()

    def _deserves_more_memory(self, job: _Job, row: Row) -> bool:
        # The next attempt needs as long as this one just to get as far.
        has_time = job.task.settings.time_limit - row.seconds > row.seconds - job.spent
        return row.reason == MEMORY_LIMIT and job.shares < self.width and has_time and not self._is_stopping

    def _dispatch(self) -> None:
        free = self.width - sum(job.shares for job in self._running)
        starting = []
        while self._backlog and self._backlog[0].shares <= free:
            job = self._backlog[0]
            if job.task.level is not None:
                job.shares = max(job.shares, free // len(self._backlog))
            free -= job.shares
            job.worker = self._idle.pop() if self._idle else None
            memory = self._memory * job.shares // self.width
            self._running[job] = Lease(memory, job.task.settings.time_limit - job.spent)
            starting.append(self._backlog.popleft())
        for position, lease in enumerate(self._running.values()):
            each, spare = divmod(self._threads, len(self._running))
            lease.threads = each + (position < spare)
        for job in starting:
            threading.Thread(target=self._work, args=(job, self._running[job]), daemon=True).start()

    def _work(self, job: _Job, lease: Lease) -> None:
        def listen(progress: Progress) -> None:
            job.progress = progress

        self._done.put((job, (job.worker.perform if job.worker else perform)(job.task, lease, listen)))


def _better(row: Row, earlier: Row | None) -> Row:
    """A second attempt that is cut short must not lose the first one's solution."""
    if earlier and earlier.moves and (row.moves is None or len(row.moves) > len(earlier.moves)):
        return replace(earlier, reason=row.reason)
    return row
