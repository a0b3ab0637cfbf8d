"""The one owner of search's threads and of its clock.

Long work runs on a pool, so that the caller's thread stays free to `watch` it: to stop it on time, to tell
of its progress, and to take Ctrl-C. The threads are daemons, since Python waits for all others before it
runs `atexit`, and a script that left results unread would hang until their searches ended.
"""

import atexit
import os
from collections.abc import Callable, Collection
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeAlias, TypeVar

from puzzlewright.search.budget import Budget
from puzzlewright.search.query import Listener

POLL_SECONDS = 0.05

Answer = TypeVar("Answer")
_Inbox: TypeAlias = SimpleQueue[tuple[Callable[[], Any], Future[Any]]]

_idle: list[_Inbox] = []
_running: dict[Future[Any], Budget] = {}


def _serve(inbox: _Inbox) -> None:
    while True:
        task, future = inbox.get()
        try:
            finish = partial(future.set_result, task())
        except BaseException as error:
            finish = partial(future.set_exception, error)
        del task, _running[future], future
        _idle.append(inbox)
        finish()
        del finish


def start(task: Callable[[], Answer], budget: Budget) -> Future[Answer]:
    """Runs a task that ends soon after the budget is halted."""
    try:
        inbox = _idle.pop()
    except IndexError:
        inbox = SimpleQueue()
        Thread(target=_serve, args=(inbox,), name="search", daemon=True).start()
    future: Future[Answer] = Future()
    _running[future] = budget
    inbox.put((task, future))
    return future


def watch(futures: Collection[Future[Any]], progress: Listener) -> None:
    """Waits a moment, or until one of the tasks ends."""
    budgets = list(filter(None, map(_running.get, futures)))
    timeout = min([POLL_SECONDS, *(budget.time_limit - budget.seconds for budget in budgets)])
    is_quiet = not wait(futures, max(timeout, 0.001), FIRST_COMPLETED).done
    for budget in budgets:
        budget.poll()
    if progress and budgets and is_quiet:
        progress(budgets[0].progress)


def abandon(futures: Collection[Future[Any]]) -> None:
    for budget in filter(None, map(_running.get, futures)):
        budget.halt()
    wait(futures)


def supervise(task: Callable[[], Answer], budget: Budget, progress: Listener = None) -> Answer:
    future = start(task, budget)
    try:
        while not future.done():
            watch([future], progress)
    except BaseException:
        abandon([future])
        raise
    return future.result()


def in_parallel(task: Callable[[int], object], count: int, budget: Budget) -> None:
    """Runs `task(0)` to `task(count - 1)` side by side."""
    others = [start(partial(task, thread), budget) for thread in range(1, count)]
    try:
        task(0)
    finally:
        errors = [other.exception() for other in others]
    for error in filter(None, errors):
        raise error


atexit.register(lambda: abandon(list(_running)))
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)
    os.register_at_fork(after_in_child=_running.clear)
