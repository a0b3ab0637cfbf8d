"""How the workbench and the language server, which are separate programs, send each other to a place.

One leaves a request in a folder that only the user can read, and waits a moment. Any other that can help
leaves a reply. So neither needs to know if the other is running, and no port is opened.
"""

import json
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

import platformdirs

from puzzlewright.errors import InputError
from puzzlewright.files import replace_file

POLL_SECONDS = 0.05
PATIENCE_SECONDS = 1.0


def default_folder() -> Path:
    return platformdirs.user_data_path("puzzlewright", appauthor=False) / "handover"


def open_level(path: Path, level: int, folder: Path | None = None) -> str | None:
    """Asks the `play` of a file for a level, and returns None if there is no such `play`.

    Otherwise it returns an address to open, which is empty if a tab that was open has gone to the level.
    """
    return _ask(folder, "level", path, level)


def open_line(path: Path, line: int, column: int = 1, folder: Path | None = None) -> bool:
    """Says whether an editor has shown that place. Both numbers count from 1."""
    return _ask(folder, "line", path, line, column) is not None


def listen(
    show: Callable[[Path, int, int], bool], folder: Path | None = None
) -> AbstractContextManager[None]:
    """Answers `open_line` on a thread of its own. `show` gets a resolved path, and says if it could help."""
    return _answering(folder, "line", lambda path, line, column: "" if show(path, line, column) else None)


def listen_for_levels(
    show: Callable[[Path, int], str | None], folder: Path | None = None
) -> AbstractContextManager[None]:
    """Answers `open_level` in the same way."""
    return _answering(folder, "level", show)


def _ask(folder: Path | None, kind: str, path: Path, *numbers: int) -> str | None:
    request = (folder or default_folder()) / f"{os.urandom(8).hex()}.{kind}"
    reply, deadline = request.with_suffix(".reply"), time.monotonic() + PATIENCE_SECONDS
    try:
        request.parent.mkdir(0o700, parents=True, exist_ok=True)
        replace_file(request, json.dumps([str(path.resolve()), *numbers]).encode())
        while not reply.exists() and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS / 5)
        return reply.read_text(encoding="utf-8")
    except (OSError, InputError):
        return None
    finally:
        for file in (request, reply):
            with suppress(OSError):
                file.unlink()


@contextmanager
def _answering(folder: Path | None, kind: str, answer: Callable[..., str | None]) -> Iterator[None]:
    folder, stop = folder or default_folder(), threading.Event()

    def poll(seen: set[Path]) -> None:
        while not stop.wait(POLL_SECONDS):
            before, seen = seen, set(folder.glob(f"*.{kind}"))
            for request in seen - before:
                with suppress(OSError, ValueError, TypeError):
                    path, *numbers = json.loads(request.read_bytes())
                    if (reply := answer(Path(path), *numbers)) is not None:
                        replace_file(request.with_suffix(".reply"), reply.encode())

    # What is there already was left by a program that crashed, or is meant for another.
    threading.Thread(target=poll, args=(set(folder.glob(f"*.{kind}")),), daemon=True).start()
    try:
        yield
    finally:
        stop.set()
