"""The sprites of PuzzleScript Next: any shape, copied, turned and moved by modifiers; or text."""

import math
import re
import string
from typing import NamedTuple, TypeAlias

from puzzlewright.language import limits
from puzzlewright.language.colors import MISSING_COLOR, Palette, to_hex
from puzzlewright.language.definition import Object, Sprite, SpriteText
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.resolve.canvas import draw_canvas
from puzzlewright.language.syntax import ObjectSyntax, SpriteModifier, Token

_CANVAS_PIXELS = 24
_DIGITS = string.digits + string.ascii_lowercase
_STEPS = {"up": (0, -1), "right": (1, 0), "down": (0, 1), "left": (-1, 0)}
"""Clockwise."""
_DIRECTION = f"({'|'.join(_STEPS)})"
_FORMS = {
    "rot": (re.compile(rf"(?:{_DIRECTION}:)?{_DIRECTION}"), "rot:up:left"),
    "flip": (re.compile(_DIRECTION), "flip:left"),
    "shift": (re.compile(rf"{_DIRECTION}(?::([0-9]{{1,4}}))?"), "shift:left:2"),
    "translate": (re.compile(rf"{_DIRECTION}:([0-9]{{1,4}})"), "translate:left:2"),
    "scale": (re.compile(r"[0-9]{1,2}(\.[0-9]*)?|\.[0-9]+"), "scale:0.7"),
    "canvas": (re.compile(r"(?:([0-9]{1,2})(?:,([0-9]{1,2}))?)?"), "canvas:2,1"),
}

_Rows: TypeAlias = list[list[int | str | None]]
"""A pixel is the number of one of its object's colours, or in a canvas the colour itself."""


class _Shape(NamedTuple):
    """What `copy:` takes over."""

    rows: _Rows
    x: int = 0
    y: int = 0
    text: SpriteText | None = None
    """What a canvas writes."""


class SpriteMaker:
    def __init__(
        self, objects: tuple[ObjectSyntax, ...], cell: tuple[int, int], palette: Palette, report: Reporter
    ) -> None:
        self._objects = {item.name.text: item for item in objects}
        has_canvas = any(_modifier(item, "canvas") for item in objects)
        self._zoom = math.ceil(_CANVAS_PIXELS / max(cell)) if has_canvas else 1
        self.cell = (cell[0] * self._zoom, cell[1] * self._zoom)
        """Its pixels. A game with canvas sprites gets finer ones than it asks for."""
        self._palette = palette
        self._report = report
        self._pixels = limits.RunningTotal(limits.PIXELS)
        self._shapes: dict[str, _Shape] = {}
        for item in objects:
            self._add_with_sources(item)

    def make(self, name: str, layer: int, palette: Palette | None = None) -> Object:
        item, (rows, x, y, text) = self._objects[name], self._shapes[name]
        colors = [to_hex(color.text, palette or self._palette) for color in item.colors] or [MISSING_COLOR]
        if written := _modifier(item, "text"):
            scale = self._arguments(_modifier(item, "scale"))
            height = float(scale[0]) if scale else 1 / max(1, len(written.argument))
            rows, text = [], SpriteText(written.argument, colors[0], height) if colors[0] else None
        width = max(map(len, rows), default=0)
        self._pixels.spend(width * len(rows), item.name.line)
        inks: dict[int | str | None, str | None] = dict(enumerate(colors))
        sprite: Sprite = tuple(
            tuple(pixel if isinstance(pixel, str) else inks.get(pixel) for pixel in row)
            + (None,) * (width - len(row))
            for row in rows
        )
        # A sprite stands on the bottom left corner of its cell.
        return Object(name, layer, item.name.line, sprite, (x, y + self.cell[1] - len(rows)), text)

    def _add_with_sources(self, item: ObjectSyntax) -> None:
        chain = {item.name.text: item}
        while copy := _modifier(item, "copy"):
            if copy.argument in self._shapes or copy.argument in chain or copy.argument not in self._objects:
                break
            item = chain[copy.argument] = self._objects[copy.argument]
        for name, link in reversed(chain.items()):
            if name not in self._shapes:
                self._shapes[name] = self._shape(link)

    def _shape(self, item: ObjectSyntax) -> _Shape:
        shape = self._original(item)
        for modifier in item.modifiers:
            self._pixels.spend(len(shape.rows) * max(map(len, shape.rows), default=0), item.name.line)
            if modifier.keyword.text in ("rot", "flip", "shift", "translate") and (
                found := self._arguments(modifier)
            ):
                shape = _transformed(shape, modifier.keyword.text, self._zoom, *found.groups())
        return shape

    def _original(self, item: ObjectSyntax) -> _Shape:
        canvas, copy = _modifier(item, "canvas"), _modifier(item, "copy")
        if not item.colors and not canvas:
            message = f"{quote(item.name)} has no colour. Write one on the line under its name."
            self._report.warning("no-color", item.name, message)
        if copy and copy.argument in self._shapes:
            return self._shapes[copy.argument]
        if copy and copy.argument != item.name.text:
            advice = self._report.suggest(copy.argument, self._objects, "Name an object above this one.")
            self._report.error(
                "bad-modifier", copy.keyword, f"{quote(copy.argument)} cannot be copied. {advice}"
            )
        width, height = self.cell
        if canvas:
            size = self._arguments(canvas)
            across, down = (int(size[1] or 1), int(size[2] or size[1] or 1)) if size else (1, 1)
            self._pixels.spend(width * across * height * down, item.name.line)
            pixels, text = draw_canvas(item, self._objects, (across, down), self.cell, self._pixels)
            return _Shape([list(row) for row in pixels], text=text)
        rows = [self._row(row[0], item) for row in item.rows]
        zoom = self._zoom
        self._pixels.spend(
            len(rows) * max(map(len, rows)) * zoom**2 if rows else width * height, item.name.line
        )
        rows = [[pixel for pixel in row for _ in range(zoom)] for row in rows for _ in range(zoom)]
        return _Shape(rows or [[0] * width for _ in range(height)])

    def _row(self, row: Token, item: ObjectSyntax) -> list[int | str | None]:
        digits = _DIGITS[: max(1, len(item.colors))]
        if bad := next((pixel for pixel in row.text.lower() if pixel not in digits and pixel != "."), None):
            message = f"{quote(item.name)} has no colour {quote(bad)}: its {len(item.colors)} count from 0."
            self._report.error("undefined-color", row, f"{message} Add a colour, or use a lower digit.")
        return [digits.index(pixel) if pixel in digits else None for pixel in row.text.lower()]

    def _arguments(self, modifier: SpriteModifier | None) -> re.Match[str] | None:
        if modifier is None:
            return None
        pattern, example = _FORMS[modifier.keyword.text]
        found = pattern.fullmatch(modifier.argument.lower())
        if not found:
            written = quote(f"{modifier.keyword.text}:{modifier.argument}")
            self._report.error(
                "bad-modifier", modifier.keyword, f"{written} is ignored. Write it like `{example}`."
            )
        return found


def _modifier(item: ObjectSyntax, keyword: str) -> SpriteModifier | None:
    return next((each for each in reversed(item.modifiers) if each.keyword.text == keyword), None)


def _transformed(
    shape: _Shape, keyword: str, zoom: int, first: str | None, second: str | None = None
) -> _Shape:
    rows, direction = shape.rows, first or "up"
    across, down = _STEPS[direction]
    if keyword == "rot":
        order = list(_STEPS)
        for _ in range((order.index(second or "up") - order.index(direction)) % len(order)):
            columns = range(len(rows[0]) if rows else 0)
            rows = [[row[x] if x < len(row) else None for row in reversed(rows)] for x in columns]
        return shape._replace(rows=rows)
    if keyword == "flip":
        return shape._replace(rows=[row[::-1] for row in rows] if across else rows[::-1])
    distance = zoom * int(second or 1)
    if keyword == "translate":
        return shape._replace(x=shape.x + across * distance, y=shape.y + down * distance)
    rolled = [[row[(x - across * distance) % len(row)] for x in range(len(row))] for row in rows]
    return shape._replace(rows=[rolled[(y - down * distance) % len(rows)] for y in range(len(rows))])
