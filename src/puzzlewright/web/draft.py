"""A board as the painter holds it."""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import BaseModel, Field, NonNegativeInt

from puzzlewright.engine import Board
from puzzlewright.errors import InputError
from puzzlewright.language.definition import Definition
from puzzlewright.web.edition import object_names

MAX_SIDE = 250


class Draft(BaseModel):
    """A board that names its objects: it outlasts an edit of the game, and its cells need no glyphs."""

    width: Annotated[int, Field(ge=1, le=MAX_SIDE)]
    height: Annotated[int, Field(ge=1, le=MAX_SIDE)]
    stacks: list[list[str]]
    """The distinct contents of its cells."""
    cells: list[NonNegativeInt]
    """For each cell in column order, an index into `stacks`."""

    @classmethod
    def from_board(cls, board: Board) -> Self:
        if max(board.width, board.height) > MAX_SIDE:
            raise InputError(f"the painter takes levels of up to {MAX_SIDE} cells a side")
        indexes = {cell: index for index, cell in enumerate(dict.fromkeys(board.cells))}
        stacks = [object_names(board.definition, cell) for cell in indexes]
        cells = [indexes[cell] for cell in board.cells]
        return cls(width=board.width, height=board.height, stacks=stacks, cells=cells)

    def renamed(self, names: Mapping[str, str]) -> Self:
        stacks = [[names.get(name, name) for name in stack] for stack in self.stacks]
        return self.model_copy(update={"stacks": stacks})

    def to_board(self, definition: Definition) -> Board:
        """Raises InputError if the game cannot hold this board."""
        if len(self.cells) != self.width * self.height or max(self.cells) >= len(self.stacks):
            raise InputError("these cells do not make a board")
        ids = {thing.name: object_id for object_id, thing in enumerate(definition.objects)}
        for stack in self.stacks:
            if gone := [name for name in stack if name not in ids]:
                raise InputError(f"the game no longer has an object called {gone[0]}")
            if len({definition.objects[ids[name]].layer for name in stack}) != len(stack):
                raise InputError(f"one cell cannot hold {' and '.join(stack)}, as two of them share a layer")
        contents = [sum(1 << ids[name] for name in stack) for stack in self.stacks]
        return Board.from_cells(definition, self.width, self.height, [contents[i] for i in self.cells])
