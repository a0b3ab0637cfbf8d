"""The running account of one search against its limits."""

import math
import time
from functools import cached_property

import numpy as np

from puzzlewright.resources import default_memory_limit, default_threads
from puzzlewright.search.graph_memory import SHARD_BITS
from puzzlewright.search.limits import Limits
from puzzlewright.search.results import Finding, Progress, Reason

MEGABYTE = 1 << 20
MAX_THREADS = 1 << SHARD_BITS


class LimitReached(Exception):
    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason


class OutOfMemory(LimitReached):
    def __init__(self) -> None:
        super().__init__(Reason.MEMORY_LIMIT)


class Budget:
    """The clock starts when it is made."""

    def __init__(self, limits: Limits) -> None:
        self._began = time.perf_counter()
        self._limits = limits
        self._threads = limits.threads or default_threads()
        self.time_limit = limits.time_limit or math.inf
        self.state_limit = limits.state_limit or math.inf
        self.stop_flag = np.zeros(1, np.int64)
        """The kernels watch this."""
        self.expanded = self.states = 0
        self.known = Finding()
        """The best that the searches have found. It stands when a limit stops them."""
        self._claims: dict[int, int] = {}
        self._reason: Reason | None = None

    @cached_property
    def memory_limit(self) -> int:
        return int(min(self._limits.memory_limit or default_memory_limit(), 1 << 24) * MEGABYTE)

    @property
    def threads(self) -> int:
        return max(1, min(self._threads() if callable(self._threads) else int(self._threads), MAX_THREADS))

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self._began

    @property
    def progress(self) -> Progress:
        return Progress(self.expanded, self.states, self.seconds, self.known.at_least, self.known.solution)

    def claim(self, owner: object, size: int) -> None:
        """Sets how many bytes an owner uses."""
        if size - self._claims.get(id(owner), 0) + sum(self._claims.values()) > self.memory_limit:
            raise OutOfMemory
        self._claims[id(owner)] = size

    def release(self, owner: object) -> None:
        self._claims.pop(id(owner), None)

    def halt(self, reason: Reason = Reason.INTERRUPTED) -> None:
        """From any thread: cuts the kernels short, and makes the next `check` raise."""
        self._reason = self._reason or reason
        self.stop_flag[0] = 1

    def poll(self) -> Reason | None:
        """Halts if the time is up, or the caller has asked for it. Returns why it is halted."""
        if self.seconds >= self.time_limit:
            self.halt(Reason.TIME_LIMIT)
        elif self._limits.stop and self._limits.stop.is_set():
            self.halt()
        return self._reason

    def check(self) -> None:
        if reason := self.poll():
            raise LimitReached(reason)

    def check_states(self) -> None:
        if self.expanded >= self.state_limit:
            raise LimitReached(Reason.STATE_LIMIT)
