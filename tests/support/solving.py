"""Games for the `solve` command, and a way to run it as a process that a test can stop."""

import contextlib
import json
import subprocess
import sys
import time

import psutil
from support.crates import crates

EASY = "p*.o"
STUCK = "*p.o"
# No breadth-first search gets to the end of this.
VAST = " ".join(["p" + "." * 19, "." * 20, ".*" * 9 + "..", *["." * 20] * 12, "o." * 9 + ".."])


def write_game(path, *levels, **parts):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(crates(*levels, **parts))
    return path


def stored_rows(path):
    """Those that are whole."""
    return [json.loads(line) for line in path.read_text().split("\n")[:-1]] if path.exists() else []


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.02)
    return value


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextlib.contextmanager
def solving(*arguments):
    command = [sys.executable, "-m", "puzzlewright", "solve", "--strategy", "bfs", *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()
