"""What a search may spend, as one value that is handed down."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import TypeAlias

from puzzlewright.errors import InputError

Threads: TypeAlias = int | Callable[[], int] | None


@dataclass(frozen=True)
class Limits:
    time_limit: float | None = 60.0
    """In seconds, or None for no limit."""
    memory_limit: float | None = None
    """In MB: by default half of what is available."""
    threads: Threads = None
    """By default one a core. A function is asked again as the search goes."""
    stop: threading.Event | None = None
    """Setting it ends the search as a limit would."""
    state_limit: int | None = None
    """States to expand. Unlike time, this stops a search at the same point on any machine."""

    def __post_init__(self) -> None:
        kinds = {"time_limit": Real, "memory_limit": Real, "threads": Integral, "state_limit": Integral}
        for name, kind in kinds.items():
            value = self.threads() if name == "threads" and callable(self.threads) else getattr(self, name)
            if value is not None and not (isinstance(value, kind) and float(value) > 0):
                number = "whole number" if kind is Integral else "number"
                raise InputError(f"`{name}` must be a {number} above 0, not {value!r}.")
        if self.stop is not None and not hasattr(self.stop, "is_set"):
            raise InputError(f"`stop` must be a threading.Event, not {self.stop!r}.")
