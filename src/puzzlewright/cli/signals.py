"""Ctrl-C, `kill` and a closed terminal all stop a command in the same way, which keeps finished work."""

import os
import select
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from types import FrameType

import click

_STOPPING = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
_PATIENCE = 1.0
"""Seconds that a command which is told to stop waits for someone to read its output."""

_scopes: list[ExitStack] = []


@contextmanager
def handling_signals(handler: Callable[[int, FrameType | None], object]) -> Iterator[None]:
    """A signal that the caller had us ignore, as `nohup` does, stays ignored."""

    def handle(number: int, frame: FrameType | None) -> None:
        _watch_output(_scopes[0])
        handler(number, frame)

    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            _scopes.append(stack)
            stack.callback(_scopes.pop)
            for number in _STOPPING:
                if signal.getsignal(number) not in (signal.SIG_IGN, None):
                    stack.callback(signal.signal, number, signal.signal(number, handle))
        yield


def _watch_output(command: ExitStack) -> None:
    """A write to a full pipe waits for ever. Until the command ends, a timer interrupts it to check."""
    if sys.platform != "win32" and signal.getsignal(signal.SIGALRM) is not _drop_unread_output:
        command.callback(signal.signal, signal.SIGALRM, signal.signal(signal.SIGALRM, _drop_unread_output))
        command.callback(signal.setitimer, signal.ITIMER_REAL, 0)
        command.callback(_flush_output)
        signal.setitimer(signal.ITIMER_REAL, _PATIENCE / 4, 3 * _PATIENCE / 2)


def _drop_unread_output(number: int, frame: FrameType | None) -> None:
    for descriptor in (1, 2):
        with suppress(OSError):
            if not select.select([], [descriptor], [], _PATIENCE)[1]:
                # Python tries the interrupted write again, and it now succeeds.
                os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


def _flush_output() -> None:
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):
            stream.flush()


@contextmanager
def stop_on_signals() -> Iterator[threading.Event]:
    """Inside, a signal sets this event and raises nothing, so it cannot cut a save short."""
    stop = threading.Event()
    with handling_signals(lambda *_: stop.set()):
        yield stop


def exit_if_stopped(stop: threading.Event, *, can_resume: bool = False) -> None:
    if stop.is_set():
        click.echo("Interrupted." + (" Run the same command to go on." if can_resume else ""), err=True)
        raise SystemExit(1)
