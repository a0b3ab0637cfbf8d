"""A `canvas:` sprite, drawn plainly: its shapes are sampled at the game's pixels, in flat colours.

The calls are data, and never run. Curves become straight lines between their ends, and calls that
transform, clip or fetch an image are skipped.
"""

import json
import math
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import TypeAlias

from puzzlewright.language import limits
from puzzlewright.language.colors import to_hex
from puzzlewright.language.definition import SpriteText
from puzzlewright.language.syntax import ObjectSyntax

_Point: TypeAlias = tuple[float, float]

_UNKNOWN_COLOR = "#808080"
_ARC_STEPS = 16
_MOST_INCLUDES = 8
_COST_OF_A_CHARACTER = 8
"""In pixels, by which all the work on sprites is bounded."""
_FONT_SIZE = re.compile(r"([0-9]{0,2}\.?[0-9]{1,6})px")
_TO_A_POINT = ("lineTo", "quadraticCurveTo", "bezierCurveTo")


def draw_canvas(
    item: ObjectSyntax,
    objects: Mapping[str, ObjectSyntax],
    cells: tuple[int, int],
    cell: tuple[int, int],
    work: limits.RunningTotal,
) -> tuple[list[list[str | None]], SpriteText | None]:
    """The pixels of a canvas of some cells, and the last text that it writes."""
    canvas = _Canvas(cells, cell)
    for name, value in _calls(item, objects, _MOST_INCLUDES, work):
        work.spend(canvas.cost(name), item.name.line)
        canvas.call(name, value)
    return canvas.pixels, canvas.text


def _calls(
    item: ObjectSyntax, objects: Mapping[str, ObjectSyntax], depth: int, work: limits.RunningTotal
) -> Iterator[tuple[str, object]]:
    decoder = json.JSONDecoder(parse_int=float)
    for row, *_ in item.rows:
        at = 0
        work.spend(_COST_OF_A_CHARACTER * len(row.text), row.line)
        while (at := row.text.find("{", at)) >= 0:
            try:
                calls, at = decoder.raw_decode(row.text, at)
            except (ValueError, RecursionError):
                break
            for name, value in calls.items():
                yield name, value
                if (
                    name == "!include"
                    and depth
                    and (other := objects.get(str(value)) or objects.get(str(value).lower()))
                ):
                    yield from _calls(other, objects, depth - 1, work)


class _Canvas:
    def __init__(self, cells: tuple[int, int], cell: tuple[int, int]) -> None:
        self.pixels: list[list[str | None]] = [
            [None] * (cells[0] * cell[0]) for _ in range(cells[1] * cell[1])
        ]
        self.text: SpriteText | None = None
        self._cell = cell
        self._paths: list[list[_Point]] = []
        self._styles: dict[str, object] = {"fillStyle": "black", "strokeStyle": "black"}

    def cost(self, name: str) -> int:
        """About how many rows of pixels a call looks at."""
        return (
            len(self.pixels) * (sum(map(len, self._paths)) + 4) if name.startswith(("fill", "stroke")) else 0
        )

    def call(self, name: str, value: object) -> None:
        if not isinstance(value, list):
            self._styles[name] = value
            return
        numbers = [each for each in value if isinstance(each, float) and abs(each) < 100]
        if name in ("fillText", "strokeText") and value:
            size = _FONT_SIZE.search(str(self._styles.get("font")))
            color = self._color(name.removesuffix("Text"))
            self.text = (
                SpriteText(str(value[0]), color, min(1, float(size[1])) if size else 0.5) if color else None
            )
        elif name in ("fill", "stroke"):
            self._paint(name, self._paths)
        elif name in ("fillRect", "strokeRect") and len(numbers) >= 4:
            self._paint(name.removesuffix("Rect"), [_rectangle(*numbers[:4])])
        else:
            self._extend_path(name, numbers, is_anticlockwise=True in [each is True for each in value])

    def _extend_path(self, name: str, numbers: list[float], is_anticlockwise: bool) -> None:
        paths, count = self._paths, len(numbers)
        if name == "beginPath":
            paths.clear()
        elif name == "closePath" and paths and paths[-1]:
            paths[-1].append(paths[-1][0])
        elif name in ("rect", "roundRect") and count >= 4:
            paths += [_rectangle(*numbers[:4]), []]
        elif name == "moveTo" or not paths:
            paths.append([])
        if name in ("moveTo", *_TO_A_POINT) and count >= 2:
            paths[-1].append((numbers[-2], numbers[-1]))
        elif name == "arcTo" and count >= 2:
            paths[-1].append((numbers[0], numbers[1]))
        elif name == "arc" and count >= 5:
            x, y, radius, start, end = numbers[:5]
            paths[-1] += _arc((x, y), (radius, radius), start, end, is_anticlockwise)
        elif name == "ellipse" and count >= 7:
            x, y, across, down, _, start, end = numbers[:7]
            paths[-1] += _arc((x, y), (across, down), start, end, is_anticlockwise)

    def _color(self, how: str) -> str | None:
        from PIL import ImageColor  # It knows the colours of CSS, and few games need it.

        color = str(self._styles[f"{how}Style"])
        try:
            return None if color == "transparent" else to_hex(f"#{bytes(ImageColor.getrgb(color)).hex()}", {})
        except ValueError:
            return _UNKNOWN_COLOR

    def _paint(self, how: str, paths: list[list[_Point]]) -> None:
        color = self._color(how)
        if color is None:
            return
        if how == "fill":
            self._fill(paths, color)
            return
        try:
            width = min(1.0, max(float(str(self._styles.get("lineWidth"))), 1 / self._cell[0]))
        except ValueError:
            width = 1 / self._cell[0]
        for path in paths:
            for start, end in pairwise(path):
                self._fill([_thick_line(start, end, width)], color)

    def _fill(self, paths: list[list[_Point]], color: str) -> None:
        """Colours the pixels whose centres the paths enclose, a row at a time."""
        edges = [edge for path in paths for edge in pairwise(path + path[:1])]
        across, down = self._cell
        for row, pixels in enumerate(self.pixels):
            y = (row + 0.5) / down
            crossings = sorted(
                (x0 + (y - y0) * (x1 - x0) / (y1 - y0), 1 if y1 > y0 else -1)
                for (x0, y0), (x1, y1) in edges
                if (y0 <= y) != (y1 <= y)
            )
            winding = 0
            for (left, turn), (right, _) in pairwise(crossings):
                winding += turn
                first, end = (min(len(pixels), max(0, math.ceil(x * across - 0.5))) for x in (left, right))
                if winding:
                    pixels[first:end] = [color] * (end - first)


def _rectangle(x: float, y: float, width: float, height: float) -> list[_Point]:
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height), (x, y)]


def _arc(centre: _Point, radii: _Point, start: float, end: float, is_anticlockwise: bool) -> list[_Point]:
    sign = -1 if is_anticlockwise else 1
    sweep = sign * (math.tau if abs(end - start) >= math.tau else sign * (end - start) % math.tau)
    angles = (start + sweep * step / _ARC_STEPS for step in range(_ARC_STEPS + 1))
    return [
        (centre[0] + radii[0] * math.cos(angle), centre[1] + radii[1] * math.sin(angle)) for angle in angles
    ]


def _thick_line(start: _Point, end: _Point, width: float) -> list[_Point]:
    scale = width / 2 / (math.dist(start, end) or 1)
    x, y = (start[1] - end[1]) * scale, (end[0] - start[0]) * scale
    return [
        (start[0] + x, start[1] + y),
        (end[0] + x, end[1] + y),
        (end[0] - x, end[1] - y),
        (start[0] - x, start[1] - y),
    ]
