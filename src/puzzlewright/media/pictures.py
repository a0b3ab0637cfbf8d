"""A board drawn with the game's own sprites."""

from __future__ import annotations

import io
from collections.abc import Iterable
from itertools import product

from PIL import Image, ImageDraw, ImageFont

from puzzlewright.engine import Board
from puzzlewright.engine.camera import View, follow
from puzzlewright.errors import InputError, LimitError, check_argument
from puzzlewright.language.definition import Definition, LayerGroup, SpriteText
from puzzlewright.language.rules import ObjectSet, members

MAX_SIDE = 8192
_LEAST_STATUS_HEIGHT = 20
_LONGEST_TEXT = 200


def fitting_scale(definition: Definition, view: View, side: int = 480) -> int:
    """The largest scale, up to 12, at which the view fits a square; but 2 at least, unless it is vast."""
    across, down = definition.prelude.sprite_size
    longest = max(across * view.width, down * view.height)
    # Scanlines need two rows a pixel, so 1 is the last resort.
    return 1 if longest > 4 * side else max(2, min(12, side // longest))


class Painter:
    """Draws the boards of one game at one scale, composing each distinct cell or sprite once."""

    def __init__(self, definition: Definition, scale: int) -> None:
        if scale < 1:
            raise InputError(f"the scale must be at least 1, not {scale}")
        self._definition, self._scale = definition, scale
        across, down = definition.prelude.sprite_size
        self._cell = across * scale, down * scale
        self._status_height = max(_LEAST_STATUS_HEIGHT, 3 * scale) * definition.prelude.status_line
        self._tiles: dict[ObjectSet, Image.Image] = {}
        self._sprites: dict[int, tuple[Image.Image, int, int]] = {}

    def size(self, view: View) -> tuple[int, int]:
        return _checked(view.width * self._cell[0], view.height * self._cell[1] + self._status_height)

    def paint(self, board: Board, view: View, status: str = "") -> Image.Image:
        prelude = self._definition.prelude
        image = Image.new("RGB", self.size(view), prelude.background_color)
        columns = range(view.x, min(view.x + view.width, board.width))
        rows = range(view.y, min(view.y + view.height, board.height))
        cells, (across, down) = board.cells, self._cell
        if not self._definition.layer_groups:
            for x, y in product(columns, rows):
                image.paste(
                    self._tile(cells[x * board.height + y]), ((x - view.x) * across, (y - view.y) * down)
                )
        # In PuzzleScript Next a sprite may spill over its neighbours, so the order of the cells shows.
        for group in self._definition.layer_groups:
            for x, y in _in_drawing_order(group, columns, rows):
                for object_id in members(cells[x * board.height + y] & group.objects):
                    sprite, left, top = self._sprite(object_id)
                    image.paste(sprite, ((x - view.x) * across + left, (y - view.y) * down + top), sprite)
        if height := self._status_height:
            line = Image.new("RGB", (image.width, height), prelude.background_color)
            text = status[:_LONGEST_TEXT]
            size = min(0.8 * height, height * 0.95 * image.width / max(1, _font(height).getlength(text)))
            ImageDraw.Draw(line).text(
                (image.width / 2, height / 2), text, prelude.text_color, _font(size), "mm"
            )
            image.paste(line, (0, image.height - height))
        return image

    def _sprite(self, object_id: int) -> tuple[Image.Image, int, int]:
        """With the place of its top left corner, from the cell's."""
        if object_id not in self._sprites:
            thing, scale = self._definition.objects[object_id], self._scale
            size = len(thing.sprite[0]) if thing.sprite else 0, len(thing.sprite)
            pixels = "".join(
                (colour or "#00000000")[1:].ljust(8, "f") for row in thing.sprite for colour in row
            )
            image = Image.frombytes("RGBA", size, bytes.fromhex(pixels))
            if pixels:
                image = image.resize(_checked(size[0] * scale, size[1] * scale), Image.Resampling.NEAREST)
            self._sprites[object_id] = image, thing.offset[0] * scale, thing.offset[1] * scale
            if thing.text:
                self._sprites[object_id] = self._with_text(thing.text, *self._sprites[object_id])
        return self._sprites[object_id]

    def _with_text(
        self, text: SpriteText, sprite: Image.Image, left: int, top: int
    ) -> tuple[Image.Image, int, int]:
        """The text may reach a cell past its own, on each side."""
        across, down = self._cell
        image = Image.new("RGBA", _checked(3 * across, 3 * down), text.color[:7] + "00")
        image.paste(sprite, (across + left, down + top), sprite)
        font = _font(min(3, text.height) * down)
        ImageDraw.Draw(image).text(
            (1.5 * across, 1.5 * down), text.text[:_LONGEST_TEXT], text.color, font, "mm"
        )
        return image, -across, -down

    def _tile(self, cell: ObjectSet) -> Image.Image:
        if cell not in self._tiles:
            tile = Image.new("RGB", self._cell, self._definition.prelude.background_color)
            for object_id in members(cell):
                self._stamp(tile, self._definition.objects[object_id].sprite)
            self._tiles[cell] = tile
        return self._tiles[cell]

    def _stamp(self, tile: Image.Image, sprite: tuple[tuple[str | None, ...], ...]) -> None:
        pixel = max(1, self._cell[0] // max(1, len(sprite)))
        lit = (pixel + 1) // 2 if self._definition.prelude.scanline else pixel
        for y, row in enumerate(sprite):
            for x, colour in enumerate(row):
                if colour is not None:
                    tile.paste(colour, (x * pixel, y * pixel, (x + 1) * pixel, y * pixel + lit))


def _checked(width: int, height: int) -> tuple[int, int]:
    if max(width, height) > MAX_SIDE:
        raise LimitError(f"the picture would be {width}x{height} pixels; the limit is {MAX_SIDE} a side")
    return width, height


def _font(size: float) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(max(1, size))


def _in_drawing_order(group: LayerGroup, columns: range, rows: range) -> Iterable[tuple[int, int]]:
    columns, rows = columns[:: -1 if group.right_to_left else 1], rows[:: -1 if group.bottom_to_top else 1]
    return product(columns, rows) if group.by_columns else ((x, y) for y, x in product(rows, columns))


def picture(
    board: Board, *, view: View | None = None, scale: int | None = None, status: str = ""
) -> Image.Image:
    """The board as an RGB image.

    `view` defaults to the game's camera. `scale` is the side of a sprite's pixel, so a cell of the usual
    size is `5 * scale` pixels wide; by default the picture comes out about 480 pixels across. `status` is
    for a game with a `status_line`.
    """
    check_argument("board", board, Board, "a Board")
    view = view or follow(board)
    scale = fitting_scale(board.definition, view) if scale is None else scale
    return Painter(board.definition, scale).paint(board, view, status)


def png(board: Board, *, view: View | None = None, scale: int | None = None, status: str = "") -> bytes:
    """`picture` as the bytes of a PNG file."""
    file = io.BytesIO()
    picture(board, view=view, scale=scale, status=status).save(file, "PNG")
    return file.getvalue()
