"""Does tasks on a Dask cluster.

Each thread of a Dask worker passes its tasks to a `WorkerProcess` of its own. A crash in the Dask worker
itself would count against every task beside it, and compiling games would hold its interpreter lock.
"""

import asyncio
import contextlib
import logging
import queue
import threading
import time
from concurrent.futures import CancelledError
from dataclasses import replace
from typing import Any, Generic, TypeVar

from distributed import Client, Future, Security, get_worker, rpc

from puzzlewright.batch.rows import release
from puzzlewright.batch.tasks import Outcome, Work
from puzzlewright.batch.worker import WorkerProcess
from puzzlewright.errors import InputError
from puzzlewright.resources import default_memory_limit
from puzzlewright.search import Limits, Progress, Reason

CONNECT_SECONDS = 10
CENSUS_SECONDS = 2

Job = TypeVar("Job", bound=Work[Any])

_of_thread = threading.local()

log = logging.getLogger("puzzlewright")


class ClusterPool(Generic[Job, Outcome]):
    """The threads are for each level, and the memory limit is for each Dask worker."""

    def __init__(self, address: str, limits: Limits) -> None:
        self._address = address
        self._limits = replace(limits, threads=limits.threads or 1, stop=None)
        self._tasks: dict[Future[Outcome], Job] = {}
        self._done: queue.SimpleQueue[Future[Outcome]] = queue.SimpleQueue()
        self._width: int | None = None
        self._next_census = 0.0
        # Dask logs its failures with tracebacks. Those that matter here come as exceptions too.
        for name in ("distributed", "distributed.client"):
            logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        try:
            asyncio.run(asyncio.wait_for(_greet(address), CONNECT_SECONDS))
            self._client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except Exception as error:
            cause = str(error) or "no answer"
            raise InputError(f"cannot reach a Dask scheduler at {address!r}: {cause}") from error
        try:
            self._client.run_on_scheduler(release)
            self._client.run(_check_release, release())
        except Exception as error:
            self.close()
            raise InputError(
                f"the scheduler and the workers at {address!r} need puzzlewright {release()} ({error})"
            ) from error

    @property
    def width(self) -> int:
        """Follows the cluster as it grows and shrinks."""
        if time.monotonic() > self._next_census:
            self._check_connection()
            try:
                width: int = sum(self._client.nthreads().values())
            except (OSError, RuntimeError, CancelledError) as error:
                raise self._lost() from error
            if not width and self._width != 0:
                log.warning("The cluster has no workers. Waiting for one.")
            self._width, self._next_census = width, time.monotonic() + CENSUS_SECONDS
        return self._width or 1

    def __len__(self) -> int:
        return len(self._tasks)

    def submit(self, task: Job) -> None:
        self._check_connection()
        future = self._client.submit(run_task, _Sealed(task, self._limits), release(), pure=False)
        self._tasks[future] = task
        future.add_done_callback(self._done.put)

    def collect(self, timeout: float) -> tuple[Job, Outcome] | None:
        self._check_connection()
        try:
            future = self._done.get(timeout=timeout)
        except queue.Empty:
            return None
        if future.status in ("pending", "lost"):
            # Its worker died before the outcome was fetched, so Dask does the task again.
            future.add_done_callback(self._done.put)
            return None
        task = self._tasks.pop(future)
        try:
            return task, future.result()
        except (OSError, CancelledError) as error:
            raise self._lost() from error
        except Exception as error:
            return task, task.failed(Reason.CRASH, f"{type(error).__name__}: {error}")

    def activity(self) -> list[tuple[Job, Progress | None]]:
        return []

    def interrupt(self) -> None:
        self._tasks.clear()

    def close(self) -> None:
        """Dask cancels the tasks of a client that has left."""
        with contextlib.suppress(OSError):
            self._client.close(timeout=1)

    def _check_connection(self) -> None:
        if self._client.status != "running":
            raise self._lost()

    def _lost(self) -> InputError:
        return InputError(f"lost the connection to the Dask scheduler at {self._address!r}")


async def _greet(address: str) -> None:
    """A `Client` that fails to connect can hang when it is collected, so this goes first."""
    async with rpc(address, connection_args=Security().get_connection_args("client")) as peer:
        if (kind := (await peer.identity())["type"]) != "Scheduler":
            raise ValueError(f"that is a {kind}")


class _Sealed:
    """Dask looks inside tuples and dataclasses for other tasks, and rebuilds them."""

    def __init__(self, task: Work[Any], limits: Limits) -> None:
        self.task, self.limits = task, limits


def run_task(sealed: _Sealed, expected: str) -> Any:
    """Runs on a Dask worker. Its name is what the dashboard shows."""
    _check_release(expected)
    host: Any = get_worker()
    key = host.get_current_task()
    allowed = host.memory_manager.memory_limit
    memory = sealed.limits.memory_limit or (allowed // 2 >> 20 if allowed else default_memory_limit())
    stop = threading.Event()
    limits = replace(sealed.limits, memory_limit=max(1, memory // host.state.nthreads), stop=stop)

    def stop_if_cancelled(progress: Progress) -> None:
        if (state := host.state.tasks.get(key)) is None or state.state == "cancelled":
            stop.set()

    if not hasattr(_of_thread, "worker"):
        _of_thread.worker = WorkerProcess()
    worker: WorkerProcess = _of_thread.worker
    return worker.perform(sealed.task, limits, stop_if_cancelled)


def _check_release(expected: str) -> None:
    if release() != expected:
        raise RuntimeError(f"a worker has puzzlewright {release()}, not {expected}")
