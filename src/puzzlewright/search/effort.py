"""The time, memory and threads that one search may use, and what it has found so far."""

import contextlib
import math
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import TypeVar

import numpy as np
import psutil

from puzzlewright.errors import InputError
from puzzlewright.search.memory import SHARD_BITS
from puzzlewright.search.results import Progress

DEFAULT_TIME_LIMIT = 60.0
MEGABYTE = 1 << 20
MAX_THREADS = 1 << SHARD_BITS
MEMORY_LIMIT = "memory limit"
_POLL_SECONDS = 0.05

Answer = TypeVar("Answer")
Threads = int | Callable[[], int] | None
"""A number, or a function that gives the number to use at present."""


class Halted(Exception):
    """A limit has been reached. The message names it."""


class OutOfRoom(Halted):
    def __init__(self) -> None:
        super().__init__(MEMORY_LIMIT)


def default_memory_limit() -> int:
    """Half of the memory that is available to this process, in MB."""
    available = psutil.virtual_memory().available
    # A container sees its host's memory, but is killed at its own limit.
    with contextlib.suppress(OSError, ValueError):
        available = min(available, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    # Searches reserve several times the address space that they may write to.
    if hasattr(psutil, "RLIMIT_AS") and (cap := psutil.Process().rlimit(psutil.RLIMIT_AS)[0]) > 0:
        available = min(available, (cap - psutil.Process().memory_info().vms) // 3)
    return max(1, int(available) // 2 // MEGABYTE)


def default_threads() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Effort:
    def __init__(self, time_limit: float | None, memory_limit: float | None, threads: Threads) -> None:
        number = threads() if callable(threads) else threads
        for name, value in (("time limit", time_limit), ("memory limit", memory_limit), ("threads", number)):
            if value is not None and not value > 0:
                raise InputError(f"The {name} must be more than 0, not {value}.")
        self._began = time.perf_counter()
        self.time_limit = time_limit or math.inf
        self.memory_limit = int(min(memory_limit or default_memory_limit(), 1 << 24) * MEGABYTE)
        self._threads = threads or default_threads()
        self.stop = np.zeros(1, np.int64)
        """The kernels watch this."""
        self.expanded = self.states = self.at_least = 0
        self.best: str | None = None
        self._claims: dict[object, int] = {}
        self._reason = ""
        self._pool = ThreadPoolExecutor(MAX_THREADS, "search")

    @property
    def threads(self) -> int:
        return min(self._threads() if callable(self._threads) else self._threads, MAX_THREADS)

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._began

    @property
    def free_memory(self) -> int:
        return self.memory_limit - sum(self._claims.values())

    def claim(self, owner: object, size: int) -> None:
        """Sets how many bytes an owner uses."""
        if size - self._claims.get(owner, 0) > self.free_memory:
            raise OutOfRoom
        self._claims[owner] = size

    def release(self, owner: object) -> None:
        self._claims.pop(owner, None)

    def check(self) -> None:
        if self.seconds >= self.time_limit:
            self._halt("time limit")
        if self._reason:
            raise Halted(self._reason)

    def share(self, task: Callable[[int], object], threads: int) -> None:
        """Runs `task(0)` to `task(threads - 1)` side by side."""
        others = [self._pool.submit(task, thread) for thread in range(1, threads)]
        try:
            task(0)
        finally:
            for other in others:
                other.result()

    def supervise(
        self,
        search: Callable[[], Answer],
        progress: Callable[[Progress], None] | None,
        stop: threading.Event | None,
    ) -> Answer:
        """Runs a search in another thread, so that this one stays free for the clock and for Ctrl-C."""
        with self._pool:
            if stop and stop.is_set():
                self._halt("interrupted")
            future = self._pool.submit(search)
            try:
                while not wait([future], max(0.001, min(_POLL_SECONDS, self.time_limit - self.seconds))).done:
                    if self.seconds >= self.time_limit:
                        self._halt("time limit")
                    elif stop and stop.is_set():
                        self._halt("interrupted")
                    elif progress:
                        progress(Progress(self.expanded, self.states, self.seconds, self.at_least, self.best))
            finally:
                self._halt("interrupted")
                wait([future])
                # The owners refer back to this, and would hold their memory until a collection.
                self._claims.clear()
        return future.result()

    def _halt(self, reason: str) -> None:
        self._reason = self._reason or reason
        self.stop[0] = 1
