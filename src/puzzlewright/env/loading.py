"""Turns an environment's `game` and `level` arguments into one game and a list of its levels."""

import json
import operator
import os
import reprlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import SupportsIndex, TypeAlias

from puzzlewright.engine import Board, Game, load
from puzzlewright.errors import InputError
from puzzlewright.files import decode
from puzzlewright.folders import games_named, is_folder

FileName: TypeAlias = str | os.PathLike[str]
GameArgument: TypeAlias = Game | FileName
LevelArgument: TypeAlias = SupportsIndex | Board | FileName | Iterable[SupportsIndex | Board | FileName]

_DATA_SET_SUFFIXES = (".jsonl", ".ndjson", ".json")


def load_levels(given: GameArgument, level: LevelArgument) -> tuple[Game, list[int | Board]]:
    """A folder of collections is one game, whose levels are numbered through its files."""
    if isinstance(given, str | os.PathLike) and is_folder(os.fspath(given)):
        names = games_named(os.fspath(given))
        game = _collection(names[0])
        boards = [board for name in names for board in _boards_of(game, _collection(name))]
        entries = _entries(game, level, len(boards))
        if any(isinstance(entry, int) and not 1 <= entry <= len(boards) for entry in entries):
            raise InputError(f"the levels of {os.fspath(given)!r} are 1 to {len(boards)}")
        return game, [boards[entry - 1] if isinstance(entry, int) else entry for entry in entries]
    game = given if isinstance(given, Game) else load(given)
    return game, _entries(game, level, len(game.levels))


def _collection(name: str) -> Game:
    game = load(name)
    if not game.definition.translated_from:
        raise InputError(f"{name} is no Sokoban collection, so its folder is not one game")
    return game


def _entries(game: Game, level: LevelArgument, count: int) -> list[int | Board]:
    if isinstance(level, str) and level == "all":
        level = range(1, count + 1)
    entries: list[int | Board] = []
    for entry in level if isinstance(level, Iterable) and not isinstance(level, str) else [level]:
        if isinstance(entry, os.PathLike) or (isinstance(entry, str) and _is_path(entry)):
            entries += _read_boards(game, os.fspath(entry))
        elif isinstance(entry, Board):
            entries.append(entry)
        else:
            try:
                entries.append(operator.index(entry))  # type: ignore[arg-type]
            except TypeError:
                entries = []
                break
    if not entries:
        raise InputError(
            f"level must be a number, a board, a file or a folder of levels, a list of those or 'all', "
            f"not {reprlib.repr(level)}"
        )
    return entries


def _is_path(text: str) -> bool:
    return os.path.lexists(text) or bool(Path(text).suffix)


def _read_boards(game: Game, name: str) -> list[Board]:
    if Path(name).suffix.lower() in _DATA_SET_SUFFIXES:
        boards = list(_read_data_set(game, name))
    else:
        boards = [board for each in games_named(name) for board in _boards_of(game, load(each))]
    if not boards:
        raise InputError(f"{name} holds no level")
    return boards


def _boards_of(game: Game, other: Game) -> list[Board]:
    try:
        return [game.board(other.board(number)) for number in range(1, len(other.levels) + 1)]
    except InputError as error:
        raise InputError(f"{other.name}: {error}") from None


def _read_data_set(game: Game, name: str) -> Iterator[Board]:
    try:
        lines = decode(Path(name).read_bytes()).text.split("\n")
    except OSError as error:
        raise InputError(f"cannot read {name}: {error.strerror}") from error
    for number, line in enumerate(lines, 1):
        try:
            if line.strip() and "error" not in (row := json.loads(line)):
                yield game.parse_board(row["rows"])
        except InputError as error:
            raise InputError(f"line {number} of {name}: {error}") from None
        except (ValueError, TypeError, KeyError, RecursionError) as error:
            # A run that was killed, or is still writing, may have left half a line at the end.
            is_torn = isinstance(error, ValueError) and 1 < number == len(lines)
            if not is_torn:
                raise InputError(f"line {number} of {name} is not a level with `rows`") from None
