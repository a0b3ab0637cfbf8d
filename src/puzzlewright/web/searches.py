"""The threads on which searches run, so that only a few run at once and none holds up play."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

from puzzlewright.resources import default_memory_limit, default_threads

ASKED_AT_ONCE = 2

Outcome = TypeVar("Outcome")


class Budget(NamedTuple):
    """What one search may use, and the signal on which it must end."""

    threads: int
    memory_limit: int
    stop: threading.Event


class Searches:
    """Two searches that a player asked for can run at once, and one in the background. Others wait."""

    def __init__(self) -> None:
        self._asked = ThreadPoolExecutor(ASKED_AT_ONCE, "search")
        self._background = ThreadPoolExecutor(1, "survey")
        self._threads = max(1, default_threads() // (ASKED_AT_ONCE + 1))
        self._memory_limit = max(1, default_memory_limit() // (ASKED_AT_ONCE + 1))

    async def run(self, search: Callable[[Budget], Outcome], *, in_background: bool = False) -> Outcome:
        """Runs a search when its turn comes. Cancelling the wait stops the search."""
        budget = Budget(self._threads, self._memory_limit, threading.Event())
        pool = self._background if in_background else self._asked
        try:
            return await asyncio.wrap_future(pool.submit(search, budget))
        finally:
            budget.stop.set()
