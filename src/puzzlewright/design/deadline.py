"""One time limit for many searches."""

import math
import threading
import time
from dataclasses import replace

from puzzlewright.search import Limits, Result


class Deadline(threading.Event):
    """An event that is set once the time of some limits has passed, or their own `stop` is set."""

    def __init__(self, limits: Limits) -> None:
        super().__init__()
        self._limits = limits
        self._began = time.monotonic()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._began

    @property
    def left(self) -> float:
        return (self._limits.time_limit or math.inf) - self.seconds

    def is_set(self) -> bool:
        return super().is_set() or self.left <= 0 or bool(self._limits.stop and self._limits.stop.is_set())

    def __enter__(self) -> None:
        """Leaving the block ends every search that is still under this deadline."""

    def __exit__(self, *failure: object) -> None:
        self.set()

    def reason(self, result: Result) -> str | None:
        """A search takes the end of this time for an interruption."""
        return "time limit" if self.left <= 0 else result.reason

    def limits(self, share: float = 1.0) -> Limits:
        """For searches that end by the deadline, and each within a share of the time that is left."""
        seconds = None if self.left == math.inf else max(0.001, share * self.left)
        return replace(self._limits, time_limit=seconds, stop=self)
