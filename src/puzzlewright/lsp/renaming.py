"""Renames a name, a subroutine or a section, or refuses.

The language has too many quirks to trust the edits alone: a name may be a keyword in one place, or the
engine may know an object by it. So each way to rename is compiled, and the first that leaves the game as it
was is taken.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import TypeAlias

from lsprotocol import types

from puzzlewright.errors import InputError
from puzzlewright.language import Severity
from puzzlewright.language.report import quote
from puzzlewright.language.syntax import Token
from puzzlewright.lsp.document import Document
from puzzlewright.lsp.words import Word, WordKind

_Edits: TypeAlias = dict[Token, str]


def renamed_part(document: Document, position: types.Position) -> Word | None:
    """The word to rename; of a name such as `crate:up`, the part under the cursor."""
    word = document.word_at(position)
    if word is None or word.kind not in (WordKind.NAME, WordKind.SUBROUTINE, WordKind.SECTION):
        return None
    if word.kind is WordKind.NAME:
        _, index = document.place(position)
        parts = _parts(word.token)
        return Word(next((part for part in parts if index <= document.span(part)[1]), parts[-1]), word.kind)
    return word


def rename(document: Document, word: Word, new: str) -> list[types.TextEdit]:
    """The document must be compiled. Raises InputError."""
    new = new.strip()
    _check_name(document, word, new)
    for edits in _ways(document, word, new):
        if word.token in edits and _gist(_edited(document, edits)) == _gist(document):
            return [types.TextEdit(document.range(token), text) for token, text in edits.items()]
    why = "A glyph that levels use needs one character. " if len(word.token.text) == 1 < len(new) else ""
    change = f"{quote(new)} for {quote(document.text(word.token))}"
    raise InputError(f"With {change} the game would change. {why}Nothing was renamed.")


def _check_name(document: Document, word: Word, new: str) -> None:
    assert document.reading
    grammar = document.reading.grammar
    is_name = word.kind is WordKind.NAME
    if not new or not new.isprintable() or (is_name and len(new) > 1 and not grammar.name.fullmatch(new)):
        raise InputError(f"{quote(new)} cannot be a name. Use letters, digits and `_`.")
    symbol = Word(word.token._replace(text=new if grammar.case_sensitive else new.lower()), word.kind).symbol
    if symbol != word.symbol and (taken := document.words.declared.get(symbol)):
        raise InputError(f"{quote(new)} is already defined on line {taken.line}.")


def _ways(document: Document, word: Word, new: str) -> Iterator[_Edits]:
    uses = {use.token: new for use in document.words.uses(word)}
    if word.symbol in document.words.declared:
        yield uses
    # A tag, or a name that is part of others.
    names = (each.token for each in document.words.every() if each.kind is WordKind.NAME)
    compounds = (parts for parts in map(_parts, names) if len(parts) > 1)
    within = {part: new for parts in compounds for part in parts if part.text == word.token.text}
    if within:
        yield uses | within
        yield within
    # The old name stays as an alias if it is a glyph, or one that the engine looks for, such as `player`.
    if (declared := document.words.declared.get(word.symbol)) in uses:
        renamed = {use: new for use in uses if document.words.lines[use.line][0] != "levels"}
        yield renamed | {declared: f"{new} {document.text(declared)}"}


def _parts(name: Token) -> list[Token]:
    parts, column = [], name.column
    for text in name.text.split(":") if len(name.text) > 1 else [name.text]:
        parts.append(Token(text, name.line, column))
        column += len(text) + 1
    return parts


def _edited(document: Document, edits: _Edits) -> Document:
    lines = list(document.lines)
    for token in sorted(edits, key=lambda token: -token.column):
        start, end = document.span(token)
        lines[token.line - 1] = lines[token.line - 1][:start] + edits[token] + lines[token.line - 1][end:]
    edited = Document(document.uri, "\n".join(lines), None, document.codec)
    edited.compile()
    return edited


def _gist(document: Document) -> object:
    """All that a game is, but for its names."""
    errors = Counter(
        (found.line, found.code) for found in document.diagnostics if found.severity is Severity.ERROR
    )
    game = document.definition
    if game is None:
        return errors
    unnamed = replace(
        game,
        source="",
        objects=tuple(item._replace(name="") for item in game.objects),
        sections=tuple(section._replace(name="") for section in game.sections),
        recolorings={},
        glyphs={},
        names={},
        diagnostics=(),
    )
    return errors, vars(unnamed)
