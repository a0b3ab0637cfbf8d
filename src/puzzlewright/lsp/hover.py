"""What a name, a keyword or a rule is."""

import math
import re
from base64 import b64encode
from collections.abc import Iterator, Sequence

from lsprotocol import types

from puzzlewright.language.compiler import Reading
from puzzlewright.language.definition import Object, Sprite
from puzzlewright.language.syntax import NameKind
from puzzlewright.lsp.colors import channels
from puzzlewright.lsp.document import Document
from puzzlewright.lsp.expansions import VariantSpeller
from puzzlewright.lsp.glossary import explain
from puzzlewright.lsp.words import WordKind

_MOST_NAMES = 40
_MOST_VARIANTS = 24
_MOST_PICTURES = 12
_LARGEST_SPRITE = 32
_GREY = 0.15
_SQUARES = {
    **{"🟥": "#dd2e44", "🟧": "#f4900c", "🟨": "#fdd858", "🟩": "#58a139", "🟦": "#3585d8"},
    **{"🟪": "#aa6ed6", "🟫": "#8a5a3a", "⬛": "#202020", "⬜": "#d6d7d8"},
}


def hover(document: Document, reading: Reading, position: types.Position, images: bool) -> types.Hover | None:
    """Without `images`, sprites are drawn in coloured squares, which a terminal can show."""
    word = document.word_at(position)
    if word is None:
        return None
    token, kind = word
    section, _ = document.words.lines.get(token.line, ("", None))
    if kind is WordKind.NAME:
        parts = list(_name(document, reading, token.text, images))
    elif kind is WordKind.COLOR:
        parts = [_code(color)] if (color := reading.palette.get(token.text)) else []
    else:
        meaning = explain(token.text, kind, section) if kind is not WordKind.TEXT else None
        parts = [meaning] if meaning else []
        parts += _expansions(document, token.line) if section == "rules" else []
    content = types.MarkupContent(types.MarkupKind.Markdown, "\n\n".join(parts))
    return types.Hover(content, document.range(token)) if parts else None


def _name(document: Document, reading: Reading, name: str, images: bool) -> Iterator[str]:
    def listed(names: Sequence[str], joiner: str = ", ") -> str:
        shown = joiner.join(_code(document.spelling(name)) for name in names[:_MOST_NAMES])
        return shown + (f", and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else "")

    symbol, tags = reading.names.symbols.get(name), reading.written.tags
    if symbol is None:
        if tags and name in tags.values:
            yield f"{listed([name])} is a tag: {listed(tags.values[name])}."
        return
    slots = reading.layout.slots
    objects = [reading.objects[slots[member].id] for member in symbol.members if member in slots]
    if symbol.kind is NameKind.OBJECT:
        what = "an object" if symbol.members == (name,) else listed(symbol.members)
        yield f"{listed([name])} is {what}, {_layer(objects, reading)}."
        if others := [
            each.name
            for each in reading.objects
            if objects and each.layer == objects[0].layer and each is not objects[0]
        ]:
            yield f"It collides with {listed(others)}."
    else:
        joiner = " or " if symbol.kind is NameKind.PROPERTY else " and "
        yield f"{listed([name])} is {symbol.kind.value}: {listed(symbol.members, joiner)}."
    sprites = [item.sprite for item in objects[:_MOST_PICTURES] if _fits(item.sprite)]
    if sprites and images:
        yield " ".join(map(_picture, sprites))
    elif sprites and symbol.kind is NameKind.OBJECT:
        yield "\n".join(["```", *("".join(map(_square, row)) for row in sprites[0]), "```"])


def _layer(objects: list[Object], reading: Reading) -> str:
    return f"on layer {objects[0].layer + 1} of {len(reading.layout.layers)}" if objects else "in no layer"


def _expansions(document: Document, line: int) -> list[str]:
    if document.definition is None:
        return []
    speller = VariantSpeller(document.definition, document.spelling)
    variants = speller.on_line(line)
    rules = [prefix + speller.spell(variant) for prefix, variant in variants[:_MOST_VARIANTS]]
    more = f", of which these are the first {len(rules)}" if len(variants) > len(rules) else ""
    count = f"{len(variants):,} rule{'s' * (len(variants) > 1)}"
    return (
        [f"This line expands to {count}{more}:", "\n".join(["```puzzlescript", *rules, "```"])]
        if rules
        else []
    )


def _code(text: str) -> str:
    """The author's text, so that none of it is read as Markdown."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"`{text}`" if fence == "`" else f"{fence} {text} {fence}"


def _fits(sprite: Sprite) -> bool:
    return bool(sprite) and max(len(sprite), len(sprite[0])) <= _LARGEST_SPRITE


def _square(color: str | None) -> str:
    if color is None:
        return "  "
    shade = channels(color)[:3]
    squares = "⬛⬜" if max(shade) - min(shade) < _GREY else _SQUARES
    return min(squares, key=lambda square: math.dist(channels(_SQUARES[square])[:3], shade))


def _picture(sprite: Sprite) -> str:
    pixels = "".join(
        f'<path d="M{x} {y}h1v1h-1z" fill="{color}"/>'
        for y, row in enumerate(sprite)
        for x, color in enumerate(row)
        if color
    )
    size = f'viewBox="0 0 {len(sprite[0])} {len(sprite)}" width="60" height="60"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size} shape-rendering="crispEdges">{pixels}</svg>'
    return f"![sprite](data:image/svg+xml;base64,{b64encode(svg.encode()).decode()})"
