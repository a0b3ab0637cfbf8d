"""An object's colours and pixels as they are written, and changing just those."""

import string
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field

from puzzlewright.authoring.game_text import FileEdit, GameText, TextLine
from puzzlewright.errors import InputError
from puzzlewright.language.colors import COLOR_NAMES, MOST_COLORS, SPRITE_SIZE
from puzzlewright.language.compiler import Reading, read_game
from puzzlewright.language.definition import Definition
from puzzlewright.language.syntax import ObjectSyntax
from puzzlewright.web.channel import Fields

MAX_SIDE = 128
DIGITS = string.digits + string.ascii_lowercase
_NOT_PIXELS = {"copy": "is a copy of another", "text": "is drawn as text", "canvas": "is drawn on a canvas"}


class Sprite(BaseModel):
    colors: list[Annotated[str, Field(pattern=r"^#?[0-9a-z]{1,20}$")]]
    rows: list[Annotated[str, Field(pattern=r"^[.0-9a-z]+$")]]
    """A digit for a colour and `.` for none. An object of one plain colour has rows of `0`."""


def sprites_view(definition: Definition) -> Fields:
    reading = read_game(definition.source)
    return {
        "palette": {name: reading.palette.get(name) for name in COLOR_NAMES},
        "most_colors": len(DIGITS) if reading.grammar.is_next else MOST_COLORS,
        "sprites": [
            {"name": name, "line": item.name.line, "obstacle": _obstacle(item, reading)}
            | _sprite(item, reading).model_dump()
            for name, item in _objects(reading).items()
        ],
    }


def read_sprite(definition: Definition, name: str) -> Sprite | None:
    reading = read_game(definition.source)
    item = _objects(reading).get(name)
    return _sprite(item, reading) if item else None


def replace_sprite(path: Path, definition: Definition, name: str, sprite: Sprite) -> FileEdit:
    text, reading = GameText(path, definition), read_game(definition.source)
    item = _objects(reading).get(name)
    if item is None or (obstacle := _obstacle(item, reading)):
        raise InputError(obstacle if item else f"there is no object called {name}")
    slots = text.slots()

    def put(line: int, start: int, end: int, new: str) -> None:
        """From the right of a line to its left, so that columns stay true."""
        old = slots[line - 1][0]
        slots[line - 1][0] = old._replace(text=old.text[: start - 1] + new + old.text[end - 1 :])

    is_plain = not item.rows and set("".join(sprite.rows)) == {"0"}
    rows, last = [] if is_plain else sprite.rows, item.rows[-1][0] if item.rows else item.colors[-1]
    for index, (first, *others) in reversed(list(enumerate(item.rows))):
        end = others[-1] if others else first
        put(first.line, first.column, end.column + len(end.text), rows[index] if index < len(rows) else "")
        if not slots[first.line - 1][0].text.strip():
            slots[first.line - 1] = []
    line = text.lines[last.line - 1].text
    indent = line[: len(line) - len(line.lstrip())]
    slots[text.comment_end(last.line - 1)] += [TextLine(indent + row) for row in rows[len(item.rows) :]]
    for index, color in reversed(list(enumerate(item.colors))):
        own = sprite.colors[index : None if index == len(item.colors) - 1 else index + 1]
        if own != [color.text]:
            # A colour that goes takes the blank before it along.
            is_spaced = (
                not own and text.lines[color.line - 1].text[color.column - 2 : color.column - 1] == " "
            )
            put(color.line, color.column - is_spaced, color.column + len(color.text), " ".join(own))

    def sprites(of: Reading) -> dict[str, Sprite]:
        return {name: _sprite(item, of) for name, item in _objects(of).items()}

    meant = sprites(reading) | {name: sprite}
    return text.edit(slots, is_meant=lambda edited: sprites(read_game(edited.source)) == meant)


def _objects(reading: Reading) -> dict[str, ObjectSyntax]:
    return {item.name.text: item for item in reading.written.objects}


def _obstacle(item: ObjectSyntax, reading: Reading) -> str | None:
    kinds = [_NOT_PIXELS[own.keyword.text] for own in item.modifiers if own.keyword.text in _NOT_PIXELS]
    if not item.colors:
        kinds.append("has no colour")
    if max(_size(item, reading)) > MAX_SIDE:
        kinds.append(f"is over {MAX_SIDE} pixels a side")
    return f"This object {kinds[0]}, so change it in your editor." if kinds else None


def _size(item: ObjectSyntax, reading: Reading) -> tuple[int, int]:
    if not reading.grammar.is_next:
        return SPRITE_SIZE, SPRITE_SIZE
    if item.rows:
        return max(len(row[0].text) for row in item.rows), len(item.rows)
    return reading.prelude.sprite_size


def _sprite(item: ObjectSyntax, reading: Reading) -> Sprite:
    if _obstacle(item, reading):
        return Sprite(colors=[], rows=[])
    width, height = _size(item, reading)
    rows = ["".join(run.text for run in row).lower() for row in item.rows] or ["0" * width] * height
    digits = DIGITS[: len(item.colors)]
    rows = ["".join(pixel if pixel in digits else "." for pixel in row) for row in rows + [""] * height]
    return Sprite(
        colors=[color.text for color in item.colors],
        rows=[row[:width].ljust(width, ".") for row in rows[:height]],
    )
