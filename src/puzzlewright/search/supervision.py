"""Runs a search in another thread, so that the caller's stays free for the clock, progress and Ctrl-C."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeAlias, TypeVar

from puzzlewright.search.budget import Budget
from puzzlewright.search.results import Finding, Progress

POLL_SECONDS = 0.05

Answer = TypeVar("Answer")
Publish: TypeAlias = Callable[[Finding], None]
"""How a search tells what it knows so far."""


def supervise(
    search: Callable[[Publish], Answer], budget: Budget, progress: Callable[[Progress], None] | None = None
) -> Answer:
    latest = Finding()

    def publish(finding: Finding) -> None:
        nonlocal latest
        latest = finding

    with ThreadPoolExecutor(1, "search") as pool:
        future = pool.submit(search, publish)
        try:
            while not wait([future], max(0.001, min(POLL_SECONDS, budget.time_limit - budget.seconds))).done:
                budget.poll()
                if progress:
                    progress(
                        Progress(
                            budget.expanded, budget.states, budget.seconds, latest.at_least, latest.solution
                        )
                    )
        finally:
            budget.halt("interrupted")
    return future.result()
