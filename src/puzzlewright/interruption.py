"""Lets a caller with a clock cut short the engine's long work in Python.

Laying out the largest games, or playing a long chain a turn at a time, can take seconds.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_check: ContextVar[Callable[[], None] | None] = ContextVar("check", default=None)


@contextmanager
def interruptible(check: Callable[[], None]) -> Iterator[None]:
    """In this thread, the engine calls `check` often. What it raises spoils only the play being made."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def allow_interruption() -> None:
    if check := _check.get():
        check()
