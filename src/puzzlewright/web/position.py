"""Where a player is in a level, as the page (`static/game/position.js`) says it."""

from typing import Annotated

from pydantic import BaseModel, Field, NonNegativeInt, PositiveInt

from puzzlewright.engine import Board, Play
from puzzlewright.language.definition import Definition, Level
from puzzlewright.web.draft import Draft
from puzzlewright.web.edition import Edition

AGAIN = "."
"""The step that stands for one turn of an `again` chain. Every other step is a move."""


class Checkpoint(BaseModel):
    """A board that names its objects, so that it outlasts an edit that renumbers them."""

    stacks: list[list[str]]
    """The distinct contents of its cells."""
    cells: list[NonNegativeInt]
    """For each cell in column order, an index into `stacks`."""
    count: NonNegativeInt
    """The moves that it took to get there."""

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


class PagePosition(BaseModel):
    level: PositiveInt
    seed: Annotated[str, Field(min_length=1, max_length=100)]
    steps: str = ""
    draft: Draft | None = None
    """A board that is not saved, played in place of the level."""
    checkpoint: Checkpoint | None = None
    """Where the steps start, if not at the level's start."""
    layout: str | None = None
    revision: str | None = None
    """With `layout`, the edition in which the steps were taken."""

    def begin(self, edition: Edition, *, explain: bool = False) -> Play:
        """A play at the point where the steps start, with its `again` chain pending."""
        game, level = edition.game, edition.find(self.level, self.layout)
        if self.draft:
            return game.play(self.draft.to_board(game.definition), self.seed, explain=explain, settle=False)
        saved = self.checkpoint.to_board(game.definition, game.levels[level - 1]) if self.checkpoint else None
        return game.play(level, self.seed, explain=explain, settle=False, checkpoint=saved)
