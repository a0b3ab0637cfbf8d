"""A board drawn with the game's own sprites."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING

from PIL import Image

from puzzlewright.errors import InputError, LimitError
from puzzlewright.language.definition import Definition
from puzzlewright.language.rules import ObjectSet, members
from puzzlewright.media.camera import View, follow

if TYPE_CHECKING:
    from puzzlewright.engine import Board

SPRITE_SIZE = 5
MAX_SIDE = 8192


def fitting_scale(view: View, side: int = 480) -> int:
    """The largest scale, from 2 to 12, at which the view fits a square; 1 for a vast view."""
    longest = SPRITE_SIZE * max(view.width, view.height)
    # Scanlines need two rows a pixel, so 1 is the last resort.
    return 1 if longest > 4 * side else max(2, min(12, side // longest))


class Painter:
    """Draws the boards of one game at one scale, composing each distinct cell once."""

    def __init__(self, definition: Definition, scale: int) -> None:
        if scale < 1:
            raise InputError(f"the scale must be at least 1, not {scale}")
        self._definition = definition
        self._cell_size = SPRITE_SIZE * scale
        self._tiles: dict[ObjectSet, Image.Image] = {}

    def size(self, view: View) -> tuple[int, int]:
        width, height = view.width * self._cell_size, view.height * self._cell_size
        if max(width, height) > MAX_SIDE:
            raise LimitError(f"the picture would be {width}x{height} pixels; the limit is {MAX_SIDE} a side")
        return width, height

    def paint(self, board: Board, view: View) -> Image.Image:
        image = Image.new("RGB", self.size(view), self._definition.prelude.background_color)
        cells = board.cells
        for x in range(view.x, min(view.x + view.width, board.width)):
            for y in range(view.y, min(view.y + view.height, board.height)):
                corner = ((x - view.x) * self._cell_size, (y - view.y) * self._cell_size)
                image.paste(self._tile(cells[x * board.height + y]), corner)
        return image

    def _tile(self, cell: ObjectSet) -> Image.Image:
        if cell not in self._tiles:
            tile = Image.new("RGB", (self._cell_size,) * 2, self._definition.prelude.background_color)
            for object_id in members(cell):
                self._stamp(tile, self._definition.objects[object_id].sprite)
            self._tiles[cell] = tile
        return self._tiles[cell]

    def _stamp(self, tile: Image.Image, sprite: tuple[tuple[str | None, ...], ...]) -> None:
        pixel = max(1, self._cell_size // max(1, len(sprite)))
        lit = (pixel + 1) // 2 if self._definition.prelude.scanline else pixel
        for y, row in enumerate(sprite):
            for x, colour in enumerate(row):
                if colour is not None:
                    tile.paste(colour, (x * pixel, y * pixel, (x + 1) * pixel, y * pixel + lit))


def picture(board: Board, *, view: View | None = None, scale: int | None = None) -> Image.Image:
    """The board as an RGB image.

    `view` defaults to the game's camera. `scale` is the side of a sprite's pixel, so a cell is
    `5 * scale` pixels wide; by default the picture comes out about 480 pixels across.
    """
    view = view or follow(board)
    return Painter(board.definition, fitting_scale(view) if scale is None else scale).paint(board, view)


def png(board: Board, *, view: View | None = None, scale: int | None = None) -> bytes:
    """`picture` as the bytes of a PNG file."""
    file = io.BytesIO()
    picture(board, view=view, scale=scale).save(file, "PNG")
    return file.getvalue()
