"""How a user's bytes become text, and how any file is written."""

import codecs
import contextlib
import os
import shutil
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

from puzzlewright.errors import InputError

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1250", "cp1251", "cp1252")
# Windows replaces no file that is open, as it briefly is for a reader, an indexer or a virus scanner.
_TRIES = 40 if os.name == "nt" else 1


class DecodedText(NamedTuple):
    text: str
    """Without a byte-order mark. Line ends are as they were."""
    encoding: str
    is_big_endian: bool = False

    def encode(self, text: str) -> bytes:
        """Other text, stored as this was. Raises UnicodeEncodeError if the encoding lacks a character."""
        return f"\ufeff{text}".encode("utf-16-be") if self.is_big_endian else text.encode(self.encoding)


class EncodingError(InputError):
    def __init__(self, message: str, line: int = 1) -> None:
        super().__init__(message)
        self.line = line


class FileChangedError(InputError):
    def __init__(self, path: str | os.PathLike[str]) -> None:
        super().__init__(f"the file {Path(path).name} has changed meanwhile, so it was left alone")


def decode(data: bytes) -> DecodedText:
    """Reads UTF-8, UTF-16 with a byte-order mark, and Windows 1250 to 1252. Raises `EncodingError`."""
    if data.isascii():  # There is nothing to detect, and starting chardet takes longer than most commands.
        return DecodedText(data.decode(), "utf-8")
    import chardet

    found = chardet.detect(data, max_bytes=len(data), include_encodings=_ENCODINGS, no_match_encoding="utf-8")
    encoding = (found["encoding"] or "utf-8").lower()
    try:
        return DecodedText(data.decode(encoding), encoding, data.startswith(codecs.BOM_UTF16_BE))
    except UnicodeDecodeError as error:
        before = error.object[: error.start].decode(error.encoding, "replace")
        raise EncodingError(
            f"The byte 0x{error.object[error.start]:02X} does not fit the rest of the file, which is "
            f"{error.encoding.upper()}. Type that character again, and save the file as UTF-8.",
            1 + (before.count("\n") or before.count("\r")),
        ) from None


def replace_file(path: str | os.PathLike[str], content: bytes, *, expected: bytes | None = None) -> None:
    """Writes a file in one step: a reader, a crash or a full disk finds the old one or the new one, whole.

    A link is followed, and the file keeps its permissions. Raises InputError, having changed nothing.
    With `expected`, the file is replaced only if at the last moment it still holds those bytes.
    """
    target = Path(os.path.realpath(path))
    draft = target.parent / f".puzzlewright-{os.urandom(8).hex()}.tmp"
    try:
        if target.exists() and not target.is_file():
            target.write_bytes(content)  # Renaming would destroy a pipe or a device.
            return
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"cannot write {path}: it is read-only")
        # No one else may open the draft of a private file before it has that file's permissions.
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if target.exists() else 0o666)) as file:
            with contextlib.suppress(OSError):  # The file may be new, or its file system know no modes.
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        for tries_left in reversed(range(_TRIES)):
            if expected is not None and target.read_bytes() != expected:
                raise FileChangedError(path)
            try:
                draft.replace(target)
                return
            except PermissionError:
                if not tries_left:
                    raise
                time.sleep(0.05)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error
    finally:
        with contextlib.suppress(OSError):
            draft.unlink()
