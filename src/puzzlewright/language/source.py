"""A file as people have it becomes the text of a game."""

import codecs
import json
import os
import re
import sys
from pathlib import Path

from puzzlewright.errors import InputError
from puzzlewright.files import EncodingError, decode
from puzzlewright.language import limits
from puzzlewright.language.diagnostics import NotAGameError, sole_error

_LARGEST_FILE = 4 * limits.SOURCE.most
"""Room for the largest source in UTF-16, or escaped inside an exported page."""
_PAGE = re.compile(r"\s*<(!doctype|!--|html|head|meta|body|script)", re.IGNORECASE)
_EXPORTED_SOURCE = re.compile(r'\bsourceCode\s*=\s*(?=")')
_UNPADDED_LINE = re.compile(r"\S\n")
_BINARY = "This is a binary file, not the text of a game. If it is text, save it as UTF-8."


def read_source(path: str | os.PathLike[str]) -> str:
    """The game in a text file or an exported page, or on standard input if `path` is `-`.

    Raises `InputError` if it cannot be read, and its subclass `CompileError` if it is no game.
    """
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
    if b"\0" in data and not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise NotAGameError(sole_error(_BINARY))
    try:
        return clean_source(decode(data).text)
    except EncodingError as error:
        raise NotAGameError(sole_error(str(error), error.line)) from None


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
        raise NotAGameError(sole_error(_BINARY))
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
        if "loadableGameDat" in page:
            message = (
                "This page was exported before April 2014, so it holds the compiled game and not its source. "
                "Use the game's text, which its author may have."
            )
        raise NotAGameError(sole_error(message)) from None
    return source
