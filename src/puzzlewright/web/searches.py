"""The threads on which searches run, so that only a few run at once and none holds up a request."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from puzzlewright.resources import default_memory_limit, default_threads
from puzzlewright.search import Limits

ASKED_AT_ONCE = 2

Found = TypeVar("Found")


class Searches:
    """Two searches that were asked for can run at once, and one in the background. Others wait."""

    def __init__(self) -> None:
        self._asked = ThreadPoolExecutor(ASKED_AT_ONCE, "search")
        self._background = ThreadPoolExecutor(1, "survey")
        self._threads = max(1, default_threads() // (ASKED_AT_ONCE + 1))
        self._memory_limit = max(1, default_memory_limit() // (ASKED_AT_ONCE + 1))

    async def run(self, search: Callable[[Limits], Found], *, in_background: bool = False) -> Found:
        """Runs a search when its turn comes. Cancelling the wait stops the search."""
        stop = threading.Event()
        limits = Limits(memory_limit=self._memory_limit, threads=self._threads, stop=stop)
        pool = self._background if in_background else self._asked
        try:
            return await asyncio.wrap_future(pool.submit(search, limits))
        finally:
            stop.set()

    async def stream(
        self, search: Callable[[Limits, Callable[[Found], None]], None]
    ) -> AsyncGenerator[Found, None]:
        """What a search reports while it runs. Closing the iterator stops the search."""
        loop = asyncio.get_running_loop()
        reports: asyncio.Queue[Found | None] = asyncio.Queue()

        def report(found: Found) -> None:
            with suppress(RuntimeError):  # The server has stopped.
                loop.call_soon_threadsafe(reports.put_nowait, found)

        running = asyncio.create_task(self.run(lambda limits: search(limits, report)))
        running.add_done_callback(lambda _: reports.put_nowait(None))
        try:
            while (found := await reports.get()) is not None:
                yield found
            await running
        finally:
            running.cancel()
