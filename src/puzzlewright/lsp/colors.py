"""The colours of the text, and swatches for the colours in it."""

import re
from collections.abc import Iterator

from lsprotocol import types

from puzzlewright.language.colors import to_hex
from puzzlewright.language.compiler import Reading
from puzzlewright.language.lexer import code_lines
from puzzlewright.language.syntax import NameKind, Token
from puzzlewright.lsp.document import Document
from puzzlewright.lsp.words import Word, WordKind

_TYPES: dict[WordKind | NameKind, str] = {
    WordKind.HEADER: "namespace",
    WordKind.SETTING: "property",
    WordKind.KEYWORD: "keyword",
    WordKind.MODIFIER: "keyword",
    WordKind.COMMAND: "function",
    WordKind.SIGN: "operator",
    WordKind.TEXT: "string",
    WordKind.NUMBER: "number",
    WordKind.COLOR: "enumMember",
    WordKind.NAME: "variable",
    WordKind.SOUND: "function",
    WordKind.SUBROUTINE: "function",
    WordKind.SECTION: "string",
    NameKind.OBJECT: "variable",
    NameKind.PROPERTY: "enum",
    NameKind.AGGREGATE: "struct",
}
TOKEN_TYPES = [*dict.fromkeys(_TYPES.values()), "comment"]
_STRETCH = re.compile(r"[^\0\s](?:[^\0]*[^\0\s])?")


def semantic_tokens(document: Document, reading: Reading) -> types.SemanticTokens:
    def type_of(word: Word) -> str:
        symbol = reading.names.symbols.get(word.token.text) if word.kind is WordKind.NAME else None
        return _TYPES[symbol.kind if symbol else word.kind]

    found = [(word.token, type_of(word)) for word in document.words.every()]
    found += [(token, "comment") for token in comments(document, reading)]
    data: list[int] = []
    last, last_end = types.Position(0, 0), 0
    for token, name in sorted(found, key=lambda pair: pair[0][1:]):
        where = document.range(token)
        start, length = where.start, where.end.character - where.start.character
        is_beside = start.line == last.line
        if length > 0 and not (is_beside and start.character < last_end):
            offset = start.character - last.character * is_beside
            data += [start.line - last.line, offset, length, TOKEN_TYPES.index(name), 0]
            last, last_end = start, where.end.character
    return types.SemanticTokens(data)


def comments(document: Document, reading: Reading) -> Iterator[Token]:
    """A piece for each line. They are what the lexer blanks out."""
    lines = {line.number: line for line in code_lines(reading.source, reading.grammar)}
    for number, raw in enumerate(document.lines, 1):
        line = lines.get(number)
        if line is None or line.is_blank:
            text = document.folded(number, raw)
        elif line.code != line.text:
            text = "".join(
                sign if kept == " " else "\0" for sign, kept in zip(line.text, line.code, strict=False)
            )
        else:
            continue
        yield from (Token(found[0], number, found.start() + 1) for found in _STRETCH.finditer(text))


def swatches(document: Document, reading: Reading) -> list[types.ColorInformation]:
    return [
        types.ColorInformation(
            document.range(token), types.Color(*channels(to_hex(token.text, reading.palette)))
        )
        for number, (section, _) in document.words.lines.items()
        if section in ("prelude", "objects")
        for token, kind in document.words.on_line(number)
        if kind is WordKind.COLOR
    ]


def color_spellings(reading: Reading, color: types.Color) -> list[types.ColorPresentation]:
    """The palette's names for it, and its digits. Only Next has colours that are half transparent."""
    parts = (color.red, color.green, color.blue, color.alpha)
    digits = "#" + "".join(f"{round(255 * part):02x}" for part in parts)
    if digits.endswith("00"):
        return [types.ColorPresentation("transparent")]
    digits = digits[:-2] if digits.endswith("ff") or not reading.grammar.is_next else digits
    names = [name for name, value in reading.palette.items() if value == digits]
    return [types.ColorPresentation(label) for label in (*names, digits)]


def channels(color: str | None) -> tuple[float, ...]:
    """Red, green, blue and alpha, from 0 to 1."""
    return tuple(byte / 255 for byte in bytes.fromhex(f"{color[1:]}ff"[:8] if color else "00000000"))
