"""Shares this machine's cores and memory among tasks.

Memory is cut into equal shares, one for each task that can run at once. While tasks are plenty each gets
one share and one thread. As they run out, those that start get more shares, and those still running get
the idle cores. A level that fills its shares starts again with more of them.
"""

import math
import queue
import threading
from collections import deque
from dataclasses import dataclass, replace

from puzzlewright.batch.rows import LevelRow
from puzzlewright.batch.tasks import Task, TaskOutcome, current_threads, perform
from puzzlewright.batch.worker import WorkerProcess
from puzzlewright.resources import default_memory_limit
from puzzlewright.search import Limits, Progress, Reason, Result, prepare

SMALLEST_SHARE = 128
"""In megabytes. With less memory than this for each core, fewer levels run at once."""
GROWTH = 4


@dataclass(eq=False)
class _Job:
    task: Task
    shares: int = 1
    threads: int = 1
    """The search asks for this as it goes."""
    spent: float = 0.0
    """Seconds, on attempts that ran out of memory."""
    earlier: LevelRow | None = None
    """What the last of those found."""
    worker: WorkerProcess | None = None
    progress: Progress | None = None


class LocalPool:
    """With `isolated`, tasks run in worker processes, and otherwise on threads of this one."""

    def __init__(self, limits: Limits, *, isolated: bool) -> None:
        prepare()
        self._threads = current_threads(limits)
        self._memory = int(limits.memory_limit or default_memory_limit())
        self._time_limit = limits.time_limit or math.inf
        self.width = max(1, min(self._threads, self._memory // SMALLEST_SHARE))
        self._workers = [WorkerProcess() for _ in range(self.width if isolated else 0)]
        self._idle = [*self._workers]
        self._backlog: deque[_Job] = deque()
        self._running: list[_Job] = []
        self._done: queue.SimpleQueue[tuple[_Job, TaskOutcome]] = queue.SimpleQueue()
        self._stop = threading.Event()

    def __len__(self) -> int:
        return len(self._backlog) + len(self._running)

    def submit(self, task: Task) -> None:
        self._backlog.append(_Job(task))

    def collect(self, timeout: float) -> tuple[Task, TaskOutcome] | None:
        self._dispatch()
        try:
            job, outcome = self._done.get(timeout=timeout)
        except queue.Empty:
            return None
        self._running.remove(job)
        if job.worker:
            self._idle.append(job.worker)
        if isinstance(outcome, LevelRow):
            seconds = round(job.spent + outcome.result.seconds, 6)
            kept = _better(outcome, job.earlier)
            outcome = replace(
                kept, result=replace(kept.result, reason=outcome.result.reason, seconds=seconds)
            )
            if self._deserves_more_memory(job, outcome.result):
                shares = min(self.width, GROWTH * job.shares)
                self._backlog.appendleft(_Job(job.task, shares, spent=seconds, earlier=outcome))
                return None
        return job.task, outcome

    def activity(self) -> list[tuple[Task, Progress | None]]:
        return [(job.task, job.progress) for job in self._running]

    def interrupt(self) -> None:
        self._stop.set()
        self._backlog.clear()

    def close(self) -> None:
        self.interrupt()
        for worker in self._workers:
            worker.close()

    def _deserves_more_memory(self, job: _Job, result: Result) -> bool:
        # The next attempt needs as long as this one just to get as far.
        has_time = self._time_limit - result.seconds > result.seconds - job.spent
        return (
            result.reason == Reason.MEMORY_LIMIT
            and job.shares < self.width
            and has_time
            and not self._stop.is_set()
        )

    def _dispatch(self) -> None:
        free = self.width - sum(job.shares for job in self._running)
        starting = []
        while self._backlog and self._backlog[0].shares <= free:
            job = self._backlog[0]
            if job.task.level is not None:
                job.shares = max(job.shares, free // len(self._backlog))
            free -= job.shares
            job.worker = self._idle.pop() if self._idle else None
            starting.append(self._backlog.popleft())
        self._running += starting
        for position, job in enumerate(self._running):
            each, spare = divmod(self._threads, len(self._running))
            job.threads = each + (position < spare)
        for job in starting:
            threading.Thread(target=self._work, args=(job,), daemon=True).start()

    def _work(self, job: _Job) -> None:
        def listen(progress: Progress) -> None:
            job.progress = progress

        memory = self._memory * job.shares // self.width
        limits = Limits(self._time_limit - job.spent, memory, lambda: job.threads, self._stop)
        self._done.put((job, (job.worker.perform if job.worker else perform)(job.task, limits, listen)))


def _better(row: LevelRow, earlier: LevelRow | None) -> LevelRow:
    """A second attempt that is cut short must not lose the first one's solutions."""
    return min([row, earlier], key=_shortfall) if earlier and row.result.reason else row


def _shortfall(row: LevelRow) -> tuple[float, int]:
    result = row.result
    return math.inf if result.length is None else result.length, -len(result.solutions)
