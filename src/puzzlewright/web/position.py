"""Where a player is in a level, as plain data that the page or a file can hold."""

from typing import Annotated, Self

from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt

from puzzlewright.engine import Board
from puzzlewright.language.definition import Definition, Level
from puzzlewright.web.edition import object_names

MAX_STEPS = 200_000
AGAIN = "."
"""The step that stands for one turn of an `again` chain. Every other step is a move's letter."""


class Checkpoint(BaseModel):
    """A board that names its objects, so that it outlasts an edit that renumbers them."""

    stacks: list[list[str]]
    """The distinct contents of its cells."""
    cells: list[NonNegativeInt]
    """For each cell in column order, an index into `stacks`."""
    count: NonNegativeInt
    """The moves that it took to get there."""

    @classmethod
    def from_board(cls, board: Board, count: int) -> Self:
        indexes = {cell: index for index, cell in enumerate(dict.fromkeys(board.cells))}
        stacks = [object_names(board.definition, cell) for cell in indexes]
        return cls(stacks=stacks, cells=[indexes[cell] for cell in board.cells], count=count)

    def to_board(self, definition: Definition, level: Level) -> Board | None:
        """None if the game can no longer hold this board."""
        ids = {thing.name: object_id for object_id, thing in enumerate(definition.objects)}
        if len(self.cells) != len(level.cells) or max(self.cells) >= len(self.stacks):
            return None
        for stack in self.stacks:
            layers = {definition.objects[ids[name]].layer for name in stack if name in ids}
            if len(layers) != len(stack):
                return None
        contents = [sum(1 << ids[name] for name in stack) for stack in self.stacks]
        return Board.from_cells(definition, level.width, level.height, tuple(contents[i] for i in self.cells))


class Position(BaseModel):
    level: PositiveInt
    seed: Annotated[str, Field(min_length=1, max_length=100)]
    steps: Annotated[str, Field(pattern=r"^[UDLRXTZS.]*$")] = ""
    checkpoint: Checkpoint | None = None
    """Where the steps start, if not at the level's start."""
    layout: str | None = None
    revision: str | None = None
    """With `layout`, the edition in which the steps were taken."""
