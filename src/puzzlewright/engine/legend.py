"""Boards as rows of a game's own glyphs, and back."""

import reprlib
from collections.abc import Iterable

from puzzlewright.engine.board import Board
from puzzlewright.errors import InputError
from puzzlewright.language.definition import Definition
from puzzlewright.language.limits import LEVEL_CELLS
from puzzlewright.language.rules import ObjectSet, members
from puzzlewright.language.sokoban.boards import as_glyphs


class Legend:
    def __init__(self, definition: Definition) -> None:
        self._definition = definition
        self.background_layer = next(
            (layer for layer in definition.layers if layer & definition.background), 0
        )
        self.glyphs: dict[ObjectSet, str] = {}
        """The first glyph that places exactly these objects."""
        for glyph, objects in definition.glyphs.items():
            if glyph.isprintable():
                self.glyphs.setdefault(objects, glyph)

    def glyph(self, cell: ObjectSet) -> str | None:
        """One that leaves the background out will do, since a level fills that in."""
        return self.glyphs.get(cell) or self.glyphs.get(cell & ~self.background_layer)

    def rows(self, board: Board) -> tuple[str, ...]:
        """With `?` for a cell that has no glyph."""
        glyphs = {cell: self.glyph(cell) or "?" for cell in set(board.cells)}
        text = "".join(map(glyphs.__getitem__, board.cells))
        return tuple(text[y :: board.height] for y in range(board.height))

    def format(self, board: Board) -> str:
        rows = self.rows(board)
        is_written = all(map(self.glyph, set(board.cells)))
        # Glyphs that leave the background out all get the same one, which may not be every cell's.
        parsed = self.parse(rows).cells if is_written else board.cells
        for index, cell in enumerate(board.cells if parsed != board.cells or not is_written else ()):
            if cell != parsed[index] or not self.glyph(cell):
                x, y = divmod(index, board.height)
                names = " and ".join(self._definition.objects[thing].name for thing in members(cell))
                raise InputError(
                    f"Row {y + 1}, column {x + 1} holds {names or 'nothing'}, and no glyph places just that. "
                    "Add one to LEGEND."
                )
        return "\n".join(rows)

    def parse(self, given: str | Iterable[str]) -> Board:
        try:
            text = given if isinstance(given, str) else "\n".join(given)
        except TypeError:
            raise InputError(f"`rows` must be text, or a list of rows, not {reprlib.repr(given)}.") from None
        text = text.lstrip("\ufeff")
        if self._definition.translated_from is not None:
            text = as_glyphs(text)
        rows = [row.strip() for row in text.strip().splitlines()]
        if not rows:
            raise InputError("A board needs at least one row.")
        width, height = len(rows[0]), len(rows)
        LEVEL_CELLS.check(width * height)
        for y, row in enumerate(rows):
            if len(row) != width:
                raise InputError(
                    f"Row {y + 1}, column {min(len(row), width) + 1}: "
                    f"this row is {len(row)} wide, and the first is {width}."
                )
        in_row_order = "".join(rows)
        in_column_order = "".join([in_row_order[x::width] for x in range(width)])
        known, places = self._definition.glyphs, {}
        for glyph in dict.fromkeys(in_column_order):
            places[glyph] = known.get(glyph if self._definition.prelude.case_sensitive else glyph.lower(), 0)
            if not places[glyph]:
                y, x = divmod(in_row_order.index(glyph), width)
                raise InputError(f"Row {y + 1}, column {x + 1}: the glyph {glyph!r} is not in the legend.")
        layer = self.background_layer
        fill = next((cell & layer for cell in places.values() if cell & layer), self._definition.background)
        cells = {glyph: cell if cell & layer else cell | fill for glyph, cell in places.items()}
        return Board.from_cells(self._definition, width, height, [*map(cells.__getitem__, in_column_order)])
