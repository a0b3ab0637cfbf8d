"""Keeps compiled code between runs, in files named by a digest of all that went into them."""

import contextlib
import hashlib
import logging
import os
from collections.abc import Callable
from pathlib import Path

import platformdirs

from puzzlewright.errors import InputError
from puzzlewright.files import replace_file

_CHECKSUM_BYTES = hashlib.sha256().digest_size

log = logging.getLogger("puzzlewright")


def cache_path(name: str, *inputs: object) -> Path:
    folder = os.environ.get("PUZZLEWRIGHT_CACHE_DIR") or platformdirs.user_cache_dir("puzzlewright")
    return Path(folder, f"{name}-{hashlib.sha256(repr(inputs).encode()).hexdigest()[:24]}.bin")


def read_entry(path: Path) -> bytes | None:
    """The content, unless it is missing or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return content if hashlib.sha256(content).digest() == checksum else None


def write_entry(path: Path, content: bytes) -> None:
    with contextlib.suppress(InputError):
        replace_file(path, hashlib.sha256(content).digest() + content)


def read_or_make(path: Path, make: Callable[[], bytes]) -> bytes:
    """Of the processes that want one entry, one makes it while the others wait."""
    if content := read_entry(path):
        return content
    import filelock

    with contextlib.ExitStack() as stack:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.enter_context(filelock.FileLock(path.with_suffix(".lock")))
        except OSError as error:
            log.warning(f"Cannot cache compiled code ({error}). Set PUZZLEWRIGHT_CACHE_DIR to a folder.")
        if not (content := read_entry(path)):
            write_entry(path, content := make())
        return content
