"""Writing an edit of a game's file, with its records kept on their levels."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from puzzlewright.authoring.editing import LevelEditor
from puzzlewright.authoring.game_text import FileEdit
from puzzlewright.authoring.matching import Owners, layouts, pair, respelled
from puzzlewright.authoring.regressions import record_solutions
from puzzlewright.authoring.solutions import Solutions, change_solutions, read_solutions, solutions_path
from puzzlewright.engine import Board, Game, loads
from puzzlewright.engine.replay import replay
from puzzlewright.errors import InputError
from puzzlewright.language.definition import Definition


class NewLevel(NamedTuple):
    board: Board
    moves: str
    essential: Iterable[str] = ()


class Added(NamedTuple):
    game: Game
    """As the file has it now."""
    levels: range
    legend: tuple[str, ...]
    """The lines that LEGEND gained."""


def check_writable(path: str | os.PathLike[str], game: Game) -> None:
    """Raises InputError if levels and their records cannot be added to the file that `game` came from."""
    LevelEditor(path, game.definition)
    records = solutions_path(path)
    pair(read_solutions(records), game.definition)
    for file in (Path(path), records, records.resolve().parent):
        if file.exists() and not os.access(file, os.W_OK):
            raise InputError(f"cannot write {file}: it is read-only")


def add_levels(
    path: str | os.PathLike[str], game: Game, levels: Sequence[NewLevel], after: int | None = None
) -> Added:
    """Adds levels to the file that `game` came from, by default after the last, and records their moves.

    Raises InputError, having changed nothing, if that cannot be done, or the file has changed meanwhile.
    """
    check_writable(path, game)
    after = len(game.levels) if after is None else after
    if not all(replay(game, level.board, level.moves).won for level in levels):
        raise InputError("a level comes with moves that do not win it")
    edit = LevelEditor(path, game.definition).insert(after, *(level.board for level in levels))
    save(edit)
    added = Added(
        loads(edit.definition.source, game.name), range(after + 1, after + 1 + len(levels)), edit.legend
    )
    records = {number: (own.moves, own.essential) for number, own in zip(added.levels, levels, strict=True)}
    record_solutions(solutions_path(path), added.game, records)
    return added


def save(edit: FileEdit, owners: Callable[[Solutions], Owners] = lambda _: {}) -> None:
    """Writes the edit, and then the records' new numbers and rows. That of a deleted level is `removed`.

    `owners` tells what is known of the records before the edit, beyond what their rows say.
    """
    numbers = {origin: number for number, origin in enumerate(edit.origins, 1)}

    def follow(solutions: Solutions) -> Solutions:
        pairs = pair(solutions, edit.earlier, owners(solutions))
        known = dict.fromkeys(range(len(solutions.records)))
        known |= {index: numbers.get(level) for level, index in pairs.items()}
        deleted = [index for level, index in pairs.items() if level not in numbers]
        rows, records = layouts(edit.earlier), list(respelled(solutions.records, layouts(edit.earlier)))
        for level, index in pairs.items():
            records[index] = replace(records[index], layout=rows[level - 1])
        return renumbered(replace(solutions, records=tuple(records)), edit.definition, known, deleted)

    edit.write()
    if (path := solutions_path(edit.path)).exists() and edit.earlier.levels:
        # A solutions file that cannot be used must not keep a level from being saved. `test` reports it.
        with suppress(InputError):
            change_solutions(path, follow)


def renumbered(
    solutions: Solutions, definition: Definition, owners: Owners, deleted: Collection[int] = ()
) -> Solutions:
    """The records, written so that their rows alone say what `owners` says.

    One that has lost its level, and is not among the indexes `deleted`, keeps its number so that `test`
    reports the loss; unless another level would then be taken for its own.
    """
    rows, pairs = layouts(definition), pair(solutions, definition, owners)
    records = respelled(solutions.records, rows)
    placed = [replace(records[pairs[level]], level=level, layout=rows[level - 1]) for level in sorted(pairs)]
    paired = set(pairs.values())
    left = [
        replace(record, level=None)
        if index in deleted or (not record.layout and record.level in pairs)
        else record
        for index, record in enumerate(records)
        if index not in paired
    ]
    while taken := [at for at in pair(Solutions((*placed, *left)), definition).values() if at >= len(placed)]:
        if all(left[at - len(placed)].level is None for at in taken):
            break
        for at in taken:
            left[at - len(placed)] = replace(left[at - len(placed)], level=None)
    return replace(solutions, records=(*placed, *left))
