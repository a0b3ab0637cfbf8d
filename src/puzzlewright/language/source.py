"""A file as people have it becomes the text of a game."""

import codecs
import io
import json
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from puzzlewright.errors import HOW_TO_SAVE, InputError
from puzzlewright.files import EncodingError, decode
from puzzlewright.language import limits
from puzzlewright.language.diagnostics import NotAGameError, sole_error
from puzzlewright.language.report import quote
from puzzlewright.language.sokoban import is_collection

GAME_SUFFIXES = (".txt", ".pz", ".pzs", ".puzzlescript", ".xsb", ".sok", ".slc")
MIXED_SUFFIXES = (".html", ".htm", ".zip", ".ps")
"""Most files with these were never meant as games."""

_LARGEST_FILE = 4 * limits.SOURCE.most
"""Room for the largest source in UTF-16, or escaped inside an exported page."""
_PAGE = re.compile(r"\s*<(!doctype|!--|html|head|meta|body|script)", re.IGNORECASE)
_EXPORTED_SOURCE = re.compile(r'\b(?:sourceCode\s*=|compile\(\s*(?:-?\d+|\[[^][]{0,40}\])\s*,)\s*(?=")')
_ZIP = (b"PK\3\4", b"PK\5\6")
_HAS_LAYERS = re.compile("collisionlayers", re.IGNORECASE)
_UNPADDED_LINE = re.compile(r"\S\n")
_BINARY = "This is a binary file, not the text of a game. If it is text, save it as UTF-8."


def read_source(path: str | os.PathLike[str]) -> str:
    """The game in a text file, an exported page or a zip, or on standard input if `path` is `-`.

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
    return _zipped_source(data) if data.startswith(_ZIP) else _source(data)


def _source(data: bytes) -> str:
    if data.startswith(b"%!PS"):
        raise NotAGameError(sole_error("This is a PostScript document, not the text of a game."))
    if b"\0" in data and not data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise NotAGameError(sole_error(_BINARY))
    try:
        return clean_source(decode(data).text)
    except EncodingError as error:
        raise NotAGameError(sole_error(str(error), error.line)) from None


def _zipped_source(data: bytes) -> str:
    """The game of `index.html`, as a site would run it, or else the archive's only game."""
    games: dict[str, str] = {}
    for path, content in _unzip(data):
        with suppress(NotAGameError):
            source = _source(content)
            if path.name.lower() == "index.html" and len(path.parts) == 1:
                return source
            if _HAS_LAYERS.search(source) or is_collection(source):
                games.setdefault(source, str(path))
    if len(games) == 1:
        return next(iter(games))
    names = ", ".join(map(quote, list(games.values())[:5]))
    message = f"{len(games)} games ({names}). Unpack it, and name one or the folder" if games else "no game"
    raise NotAGameError(sole_error(f"This zip holds {message}."))


def _unzip(data: bytes) -> Iterator[tuple[PurePosixPath, bytes]]:
    """The files that could be games."""
    import zipfile  # Few runs need these.
    import zlib

    room = _LARGEST_FILE
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for entry in archive.infolist():
                path = PurePosixPath(entry.filename)
                is_hidden = any(part.startswith(".") for part in path.parts)
                if is_hidden or path.suffix.lower() not in GAME_SUFFIXES + MIXED_SUFFIXES:
                    continue
                # The other methods unpack a whole block at once, however large it turns out.
                if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise NotImplementedError
                if (room := room - entry.file_size) < 0:
                    limits.SOURCE.check(_LARGEST_FILE)
                with archive.open(entry) as file:
                    yield path, file.read(entry.file_size)
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        message = (
            "This zip is damaged, locked or packed in an unusual way. Unpack it, and name the game in it."
        )
        raise NotAGameError(sole_error(message)) from error


def is_page(text: str) -> bool:
    return bool(_PAGE.match(text))


def clean_source(text: str) -> str:
    """The text as the official editor would hold it. Cleaning it again changes nothing."""
    text = text.lstrip("\ufeff")
    if is_page(text):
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
        message = f"This web page holds no game. {HOW_TO_SAVE}"
        if "loadableGameDat" in page:
            message = (
                "This page was exported before April 2014, so it holds the compiled game and not its source. "
                "Use the game's text, which its author may have."
            )
        raise NotAGameError(sole_error(message)) from None
    return source
