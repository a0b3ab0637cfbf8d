"""The running account of one search against its limits."""

import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np

from puzzlewright.resources import default_memory_limit, default_threads
from puzzlewright.search.limits import Limits
from puzzlewright.search.memory import SHARD_BITS

MEGABYTE = 1 << 20
MAX_THREADS = 1 << SHARD_BITS
MEMORY_LIMIT = "memory limit"
STATE_LIMIT = "state limit"


class LimitReached(Exception):
    """The message names the limit."""


class OutOfMemory(LimitReached):
    def __init__(self) -> None:
        super().__init__(MEMORY_LIMIT)


class Budget:
    """The clock starts when it is made."""

    def __init__(self, limits: Limits) -> None:
        self._began = time.perf_counter()
        self._limits = limits
        self._threads = limits.threads or default_threads()
        self.time_limit = limits.time_limit or math.inf
        self.state_limit = limits.state_limit or math.inf
        self.memory_limit = int(min(limits.memory_limit or default_memory_limit(), 1 << 24) * MEGABYTE)
        self.stop_flag = np.zeros(1, np.int64)
        """The kernels watch this."""
        self.expanded = self.states = 0
        self._claims: dict[int, int] = {}
        self._reason = ""

    @property
    def threads(self) -> int:
        return max(1, min(self._threads() if callable(self._threads) else int(self._threads), MAX_THREADS))

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._began

    def claim(self, owner: object, size: int) -> None:
        """Sets how many bytes an owner uses."""
        if size - self._claims.get(id(owner), 0) + sum(self._claims.values()) > self.memory_limit:
            raise OutOfMemory
        self._claims[id(owner)] = size

    def release(self, owner: object) -> None:
        self._claims.pop(id(owner), None)

    def halt(self, reason: str) -> None:
        """From any thread: cuts the kernels short, and makes the next `check` raise."""
        self._reason = self._reason or reason
        self.stop_flag[0] = 1

    def poll(self) -> None:
        """Halts if the time is up, or the caller has asked for it."""
        if self.seconds >= self.time_limit:
            self.halt("time limit")
        elif self._limits.stop and self._limits.stop.is_set():
            self.halt("interrupted")

    def check(self) -> None:
        self.poll()
        if self._reason:
            raise LimitReached(self._reason)

    def check_states(self) -> None:
        if self.expanded >= self.state_limit:
            raise LimitReached(STATE_LIMIT)

    def in_parallel(self, task: Callable[[int], object], threads: int) -> None:
        """Runs `task(0)` to `task(threads - 1)` side by side."""
        if threads == 1:
            task(0)
            return
        others = [self._pool.submit(task, thread) for thread in range(1, threads)]
        try:
            task(0)
        finally:
            for other in others:
                other.result()

    @cached_property
    def _pool(self) -> ThreadPoolExecutor:
        """Its threads end when the budget is collected."""
        return ThreadPoolExecutor(MAX_THREADS, "search")
