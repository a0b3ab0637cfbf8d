"""A board as characters: plain text with a legend, or in colour for a terminal."""

from __future__ import annotations

import itertools
import string
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from puzzlewright.engine import Board
from puzzlewright.engine.camera import whole
from puzzlewright.engine.legend import Legend
from puzzlewright.errors import check_argument
from puzzlewright.language.definition import Definition
from puzzlewright.language.rules import ObjectSet, members
from puzzlewright.media.pictures import picture

if TYPE_CHECKING:
    from rich.text import Text


class TextLegend:
    """One character for each distinct cell content, and never the same character for two.

    The game's own glyph serves where it places exactly that content on the default background. Any
    other content gets a character that the game does not use.
    """

    def __init__(self, definition: Definition) -> None:
        self._definition = definition
        self._glyphs: dict[ObjectSet, str] = {}
        self._taken = {glyph.lower() for glyph in definition.glyphs}
        self._spare = _spare_characters()
        own = Legend(definition)
        for objects, glyph in own.glyphs.items():
            if _fills_one_column(glyph):
                cell = objects if objects & own.background_layer else objects | definition.background
                self._glyphs.setdefault(cell, glyph)

    def glyph(self, cell: ObjectSet) -> str:
        if cell not in self._glyphs:
            topmost = self._names(cell)[-1] if cell else ""
            hints = filter(_fills_one_column, topmost[:1])
            glyph = next(c for c in itertools.chain(hints, self._spare) if c.lower() not in self._taken)
            self._taken.add(glyph.lower())
            self._glyphs[cell] = glyph
        return self._glyphs[cell]

    def rows(self, board: Board) -> list[str]:
        cells = board.cells
        return ["".join(map(self.glyph, cells[y :: board.height])) for y in range(board.height)]

    def entries(self, board: Board) -> list[str]:
        """A line such as `@ = background and player` for each content on the board."""
        contents = sorted(set(board.cells))
        return [f"{self.glyph(cell)} = {' and '.join(self._names(cell)) or '(empty)'}" for cell in contents]

    def _names(self, cell: ObjectSet) -> list[str]:
        return [self._definition.objects[object_id].name for object_id in members(cell)]


def _fills_one_column(character: str) -> bool:
    return (
        len(character) == 1
        and unicodedata.category(character)[0] in "LNPS"
        and unicodedata.east_asian_width(character) not in ("W", "F")
        and unicodedata.bidirectional(character) not in ("R", "AL", "AN")
    )


def _spare_characters() -> Iterator[str]:
    yield from string.ascii_lowercase + string.digits + "%&$?+*~^<>/"
    yield from filter(_fills_one_column, map(chr, range(0xE0, sys.maxunicode)))
    yield from filter(str.isalpha, map(chr, range(0xE0, sys.maxunicode)))


def text(board: Board) -> str:
    """The whole board at a character a cell, a blank line, and what each character stands for."""
    check_argument("board", board, Board, "a Board")
    legend = TextLegend(board.definition)
    return "\n".join([*legend.rows(board), "", *legend.entries(board)])


def coloured(board: Board, columns: int = 80) -> Text:
    """The whole board for Rich: its sprites if they fit in `columns`, else `text` in their colours."""
    from rich.text import Text

    drawing = Text(no_wrap=True)
    has_text = any(board.definition.objects[thing].text for thing in members(board.objects))
    if board.width * board.definition.prelude.sprite_size[0] <= columns and not has_text:
        image = picture(board, view=whole(board), scale=1)
        pixels = image.tobytes()
        colours = [f"#{pixels[start : start + 3].hex()}" for start in range(0, len(pixels), 3)]
        rows = [colours[start : start + image.width] for start in range(0, len(colours), image.width)]
        # A character is about twice as tall as wide, so a half block shows two square pixels.
        for upper, lower in itertools.zip_longest(rows[::2], rows[1::2]):
            for x, colour in enumerate(upper):
                drawing.append("▀", f"{colour} on {lower[x]}" if lower else colour)
            drawing.append("\n")
        drawing.rstrip()
        return drawing
    legend = TextLegend(board.definition)
    styles = {cell: _style(board.definition, cell) for cell in set(board.cells)}
    for y, row in enumerate(legend.rows(board)):
        for glyph, cell in zip(row, board.cells[y :: board.height], strict=True):
            drawing.append(glyph, styles[cell])
        drawing.append("\n")
    return drawing.append("\n" + "\n".join(legend.entries(board)))


def _style(definition: Definition, cell: ObjectSet) -> str:
    """Black or white, whichever reads better, on the main colour of the topmost visible object."""
    ground = definition.prelude.background_color
    for object_id in members(cell):
        colours = Counter(filter(None, itertools.chain(*definition.objects[object_id].sprite)))
        ground = max(colours, key=colours.__getitem__, default=ground)
    red, green, blue = bytes.fromhex(ground[1:7])
    is_light = 0.299 * red + 0.587 * green + 0.114 * blue > 128
    return f"{'#000000' if is_light else '#ffffff'} on {ground[:7]}"
