"""Finds the games that arguments name, and reads them."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from puzzlewright.engine import Game, loads
from puzzlewright.errors import InputError
from puzzlewright.folders import games_named
from puzzlewright.games import locate
from puzzlewright.language import read_source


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


def gather(arguments: Sequence[str]) -> list[Source]:
    """Each game once, in the order given. An argument that names no game raises `InputError`."""
    sources: dict[Path, Source] = {}
    for name in [name for argument in arguments for name in games_named(argument)]:
        path = locate(name)
        try:
            source = Source(name, read_source(path))
        except InputError as error:
            source = Source(name, error=str(error))
        sources.setdefault(path.absolute(), source)
    return list(sources.values())
