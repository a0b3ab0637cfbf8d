"""Ctrl-C, `kill` and a closed terminal all stop a command in the same way, which keeps finished work."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

import click

_STOPPING = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def handling_signals(handler: Callable[[int, FrameType | None], object]) -> Iterator[None]:
    """A signal that the caller had us ignore, as `nohup` does, stays ignored."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for number in _STOPPING:
                if signal.getsignal(number) not in (signal.SIG_IGN, None):
                    stack.callback(signal.signal, number, signal.signal(number, handler))
        yield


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
