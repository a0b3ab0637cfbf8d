"""Finds the games that arguments name, and reads them."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from puzzlewright.engine import Game, loads
from puzzlewright.errors import InputError
from puzzlewright.games import bundled, locate
from puzzlewright.language import read_source
from puzzlewright.language.diagnostics import NotAGameError

PAGES = (".html", ".htm")
SUFFIXES = (".txt", ".pz", ".puzzlescript", ".xsb", ".sok", *PAGES)


@dataclass(frozen=True)
class Source:
    """A game as text, so that whoever solves it needs no file."""

    name: str
    text: str = ""
    error: str | None = None
    """Why the file gave no text."""

    @classmethod
    def of(cls, game: Game) -> "Source":
        """For a game that this process has compiled already."""
        source = cls(game.name, game.definition.translated_from or game.definition.source)
        vars(source)["game"] = game
        return source

    @cached_property
    def game(self) -> Game:
        if self.error:
            raise InputError(self.error)
        return loads(self.text, self.name)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.text.encode(errors="surrogatepass")).hexdigest()

    def __reduce__(self) -> tuple[Any, ...]:
        return Source, (self.name, self.text, self.error)


def is_folder(argument: str) -> bool:
    """A bundled game's name stands for that game, even beside a folder of the same name."""
    try:
        return argument not in ("", "-", *bundled()) and Path(argument).is_dir()
    except OSError:
        return False


def gather(arguments: Sequence[str]) -> list[Source]:
    """Each game once, in the order given. An argument that names no game raises `InputError`."""
    sources: dict[Path, Source] = {}
    for argument in arguments:
        if is_folder(argument):
            found = list(_read_folder(Path(argument)))
            if not found:
                raise InputError(f"the folder {argument!r} holds no game ({', '.join(SUFFIXES)})")
        else:
            path = locate(argument)
            found = [(path, _read(argument, path)[0])]
        for path, source in found:
            sources.setdefault(path.absolute(), source)
    return list(sources.values())


def _read_folder(folder: Path) -> Iterator[tuple[Path, Source]]:
    for path in sorted(folder.rglob("*")):
        is_hidden = any(part.startswith(".") for part in path.relative_to(folder).parts)
        if path.suffix.lower() in SUFFIXES and not is_hidden and path.is_file():
            source, may_be_game = _read(str(path), path)
            # Most web pages were never meant as games.
            if may_be_game or path.suffix.lower() not in PAGES:
                yield path, source


def _read(name: str, path: Path) -> tuple[Source, bool]:
    try:
        return Source(name, read_source(path)), True
    except InputError as error:
        return Source(name, error=str(error)), not isinstance(error, NotAGameError)
