"""Palettes, colours and sprites."""

import functools
import json
import re
from pathlib import Path
from typing import TypeAlias

from puzzlewright.language.definition import Sprite
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.syntax import ObjectSyntax, Token

Palette: TypeAlias = dict[str, str]

SPRITE_SIZE = 5
MOST_COLORS = 10
MISSING_COLOR = "#ff00ff"
COLOR_NAMES = (
    *("black", "white", "orange", "yellow", "purple", "pink", "transparent"),
    *(
        shade + hue
        for hue in ("gray", "grey", "red", "brown", "green", "blue")
        for shade in ("", "dark", "light")
    ),
)
COLOR = re.compile("|".join(COLOR_NAMES) + "|#[0-9a-f]{6}|#[0-9a-f]{3}")
NEXT_COLOR = re.compile(COLOR.pattern + "|#[0-9a-f]{8}|#[0-9a-f]{4}")
"""With an alpha digit or two."""

_TALLEST_SPRITE = 32
"""A faulty sprite of n rows is drawn n by n, so its rows are cut off somewhere."""


@functools.cache
def _palettes() -> dict[str | None, Palette]:
    """By name, by number, and under None the default."""
    data = json.loads(Path(__file__).with_name("palettes.json").read_bytes())
    named = data["palettes"]
    numbered = {number: named[name] for number, name in data["aliases"].items()}
    return {None: named[data["default"]], **named, **numbered}


def palette_names() -> list[str]:
    return [name for name in _palettes() if name and not name.isdigit()]


def choose_palette(name: Token | None, report: Reporter) -> Palette:
    palettes = _palettes()
    if name and name.text.lower() not in palettes:
        known = palette_names()
        advice = report.suggest(name.text.lower(), known, f"Choose from {', '.join(known)}.")
        report.error(
            "unknown-palette", name, f"{quote(name)} is not a palette, so the default is used. {advice}"
        )
        return palettes[None]
    return palettes[name.text.lower() if name else None]


def to_hex(color: str, palette: Palette) -> str | None:
    """Any text that matches `NEXT_COLOR` as `#rrggbb` or `#rrggbbaa`, or None if it is transparent."""
    if not color.startswith("#"):
        return palette.get(color)
    if len(color) < len("#rrggbb"):
        color = "#" + "".join(2 * digit for digit in color[1:])
    solid, alpha = color[: len("#rrggbb")], color[len("#rrggbb") :]
    return {"ff": solid, "00": None}.get(alpha, color)


def draw_sprite(item: ObjectSyntax, palette: Palette, text_color: str, report: Reporter) -> Sprite:
    colors = [to_hex(color.text, palette) for color in item.colors[:MOST_COLORS]]
    if not colors:
        report.error(
            "no-color", item.name, f"{quote(item.name)} has no colour. Write one on the line under its name."
        )
    if not item.rows:
        return ((colors[0] if colors else MISSING_COLOR,) * SPRITE_SIZE,) * SPRITE_SIZE
    _check_digits(item, report)
    rows = ["".join(run.text for run in row) for row in item.rows[:_TALLEST_SPRITE]]
    if len(rows) != SPRITE_SIZE or any(len(row) != SPRITE_SIZE for row in rows):
        size = f"{SPRITE_SIZE} rows of {SPRITE_SIZE} pixels"
        report.warning(
            "sprite-shape", item.name, f"The sprite of {quote(item.name)} is out of shape. Give it {size}."
        )
    inks = {".": None} | {str(digit): color for digit, color in enumerate(colors or [MISSING_COLOR])}
    previous = text_color
    sprite = []
    for row in rows:
        pixels = []
        for pixel in row[: len(rows)].ljust(len(rows), "."):
            # A digit with no colour repeats the colour that was drawn last.
            pixels.append(inks.get(pixel, previous))
            previous = pixels[-1] or previous
        sprite.append(tuple(pixels))
    return tuple(sprite)


def _check_digits(item: ObjectSyntax, report: Reporter) -> None:
    count = len(item.colors)
    if count >= MOST_COLORS:
        return
    for run in (run for row in item.rows for run in row):
        for offset, pixel in enumerate(run.text):
            if pixel >= str(count):
                report.error(
                    "undefined-color",
                    Token(pixel, run.line, run.column + offset),
                    f"{quote(item.name)} has no colour {pixel}: its {count} count from 0. "
                    "Add a colour, or use a lower digit.",
                )
