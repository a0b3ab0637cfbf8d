"""A child process that does tasks, so that a crash takes nothing else with it.

The two exchange pickles over the child's standard streams:

    child:  a greeting, once, after whatever its start-up printed
    parent: task, limits
    child:  progress    parent: threads, whether to stop      (any number of times)
    child:  outcome

So a child whose parent was killed finds the pipe closed within one round of its search, and exits. It is
a plain subprocess because `multiprocessing` refuses to start one from a cluster's daemonic workers.
"""

import contextlib
import os
import pickle
import signal
import subprocess
import sys
import threading
from dataclasses import replace
from functools import lru_cache
from typing import IO

from puzzlewright.batch.sources import Source
from puzzlewright.batch.tasks import Listener, Outcome, Work, current_threads
from puzzlewright.search import Limits, Progress, Reason

_GREETING = b"\0puzzlewright worker\n"


def _send(stream: IO[bytes], message: object) -> None:
    pickle.dump(message, stream)
    stream.flush()


class WorkerProcess:
    """Starts its process on first use, and again after a crash."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None

    def perform(self, task: Work[Outcome], limits: Limits, listener: Listener) -> Outcome:
        try:
            process = self._running()
        except (OSError, ValueError) as error:
            return task.failed(Reason.CRASH, f"Cannot start a worker process: {error}")
        assert process.stdin and process.stdout
        try:
            _send(process.stdin, (task, replace(limits, threads=current_threads(limits), stop=None)))
            while isinstance(message := pickle.load(process.stdout), Progress):
                listener(message)
                _send(process.stdin, (current_threads(limits), limits.stop and limits.stop.is_set()))
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            self.close()
            status = process.wait()
            cause = signal.strsignal(-status) if status < 0 else f"exit status {status}"
            return task.failed(Reason.CRASH, f"The worker process died ({cause}).")
        outcome: Outcome = message
        return outcome

    def close(self) -> None:
        """Safe to call from another thread, while a task runs."""
        process, self._process = self._process, None
        if process:
            process.kill()
            # Leaving the block closes the pipes and reaps the child.
            with contextlib.suppress(OSError), process:
                pass

    def _running(self) -> "subprocess.Popen[bytes]":
        process = self._process
        if process is None or process.poll() is not None:
            self.close()
            process = self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
                env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                # Ctrl-C is for the parent, which passes it on.
                start_new_session=True,
            )
            for line in process.stdout or ():
                if line.endswith(_GREETING):
                    break
        return process


def serve() -> None:
    """The child's side."""
    # Windows has no sessions, and sends Ctrl-C to every process of the console.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout.flush()
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    replies.write(_GREETING)
    replies.flush()
    with contextlib.suppress(EOFError):
        while True:
            task, limits = pickle.load(sys.stdin.buffer)
            _serve_task(task._replace(source=_remembered(task.source)), limits, replies)


def _serve_task(task: Work[object], limits: Limits, replies: IO[bytes]) -> None:
    threads, stop = current_threads(limits), threading.Event()

    def report(progress: Progress) -> None:
        nonlocal threads
        _send(replies, progress)
        threads, must_stop = pickle.load(sys.stdin.buffer)
        if must_stop:
            stop.set()

    _send(replies, task.perform(replace(limits, threads=lambda: threads, stop=stop), report))


@lru_cache(maxsize=4)
def _remembered(source: Source) -> Source:
    """An equal source that came before holds the compiled game."""
    return source
