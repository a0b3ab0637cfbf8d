"""A file as people have it becomes the text of a game."""

import json
import logging
import os
import re
import sys
from pathlib import Path

from puzzlewright.errors import InputError
from puzzlewright.language import limits
from puzzlewright.language.diagnostics import NotAGameError, sole_error

_LARGEST_FILE = 4 * limits.SOURCE.most
"""Room for the largest source in UTF-16, or escaped inside an exported page."""
_PAGE = re.compile(r"\s*<(!doctype|!--|html|head|meta|body|script)", re.IGNORECASE)
_EXPORTED_SOURCE = re.compile(r'\bsourceCode\s*=\s*(?=")')
_UNPADDED_LINE = re.compile(r"\S\n")

# The decoder logs a line for an empty or binary file, which gets a better message here.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def read_source(path: str | os.PathLike[str]) -> str:
    """The game in a text file or an exported page, or on standard input if `path` is `-`.

    Raises `InputError` if it cannot be read, and its subclass `CompileError` if it is no game.
    """
    from bs4.dammit import UnicodeDammit  # Slow to import, and a game given as text needs no decoding.

    try:
        if os.fspath(path) == "-":
            data = sys.stdin.buffer.read(_LARGEST_FILE + 1)
        else:
            with Path(path).open("rb") as file:
                data = file.read(_LARGEST_FILE + 1)
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"Cannot read {os.fspath(path)!r}: {reason}.") from error
    if len(data) > _LARGEST_FILE:
        limits.SOURCE.check(len(data))
    return clean_source(UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or "")


def clean_source(text: str) -> str:
    """The text as the official editor would hold it. Cleaning it again changes nothing."""
    text = text.lstrip("\ufeff")
    if _PAGE.match(text):
        text = _exported_source(text).lstrip("\ufeff")
    limits.SOURCE.check(len(text))
    encoded = text.encode(errors="replace")  # Half of a surrogate pair could never be printed or saved.
    limits.SOURCE.check(len(encoded))
    text = encoded.decode()
    if "\0" in text:
        message = "This is a binary file, not the text of a game. If it is text, save it as UTF-8."
        raise NotAGameError(sole_error(message))
    if not text.strip():
        raise NotAGameError(sole_error("The file is empty. A game starts with an OBJECTS section."))
    text = text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
    if not _UNPADDED_LINE.search(text):
        # A blank after a comment ends a level, but not when some tool has padded every line.
        text = "\n".join(line.rstrip() for line in text.split("\n"))
    return text


def _exported_source(page: str) -> str:
    # The game comes after the engine and the page's title, either of which may hold the same words.
    starts = [found.end() for found in _EXPORTED_SOURCE.finditer(page)]
    try:
        source: str = json.JSONDecoder(strict=False).raw_decode(page, starts[-1])[0]
    except (IndexError, json.JSONDecodeError):
        message = "This web page holds no game. Use the page that the editor exports, or the game's text."
        raise NotAGameError(sole_error(message)) from None
    return source
