"""OBJECTS in PuzzleScript Next, where a sprite has any shape, and modifiers copy and turn it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto

from puzzlewright.language import limits
from puzzlewright.language.colors import COLOR_NAMES, MOST_COLORS, NEXT_COLOR
from puzzlewright.language.grammar import Grammar
from puzzlewright.language.lexer import Line
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.syntax import LegendEntry, NameKind, ObjectSyntax, SpriteModifier, Token
from puzzlewright.language.vocabulary import SPRITE_MODIFIERS

_KEYWORD = rf"(?<![^ ])({'|'.join(SPRITE_MODIFIERS)}):"
_FIRST_MODIFIER = re.compile(_KEYWORD, re.IGNORECASE)
_MODIFIER = re.compile(rf"{_KEYWORD} *((?!{_KEYWORD})[^ |-]*|)|[|-]|[^ ]+", re.IGNORECASE)
_STATEMENT = re.compile(r"(?:(?!\btext:)[^;])*(?:\btext:.*)?", re.IGNORECASE)
_COLOR_OR_JUNK = re.compile(r"#(?:[0-9a-f]{8}|[0-9a-f]{6}|[0-9a-f]{3,4})|[^ ][^ #]*", re.IGNORECASE)
_FLIPS = {"-": "down", "|": "right"}


class _Next(Enum):
    """What the next statement is, unless it starts with a modifier."""

    NAME = auto()
    COLORS = auto()
    ROW_OR_NAME = auto()
    NAME_AFTER_TEXT = auto()
    MODIFIER = auto()


@dataclass
class _Written:
    name: Token
    colors: list[Token] = field(default_factory=list)
    rows: list[tuple[Token, ...]] = field(default_factory=list)
    modifiers: list[SpriteModifier] = field(default_factory=list)

    @property
    def is_canvas(self) -> bool:
        return any(modifier.keyword.text == "canvas" for modifier in self.modifiers)


def parse_next_objects(
    lines: list[Line], grammar: Grammar, report: Reporter
) -> tuple[tuple[ObjectSyntax, ...], tuple[LegendEntry, ...]]:
    """The objects as written, so a name may have tags or come twice; and their aliases as synonyms."""
    parser = _ObjectReader(grammar, report)
    for line in lines:
        for statement in _statements(line) if grammar.slash_comments else (line,):
            parser.read(statement)
    objects = (
        ObjectSyntax(item.name, tuple(item.colors), tuple(item.rows), tuple(item.modifiers))
        for item in parser.objects
    )
    return tuple(objects), tuple(parser.aliases)


def _statements(line: Line) -> Iterator[Line]:
    """`;` acts as a line break."""
    if ";" not in line.code or line.code.lstrip(" ").startswith("{"):
        yield line
        return
    limits.STATEMENTS.check(line.code.count(";"), line.number)
    for found in _STATEMENT.finditer(line.code):
        if found[0].strip(" "):
            yield line._replace(code=" " * found.start() + found[0])


class _ObjectReader:
    def __init__(self, grammar: Grammar, report: Reporter) -> None:
        self.objects: list[_Written] = []
        self.aliases: list[LegendEntry] = []
        self._grammar = grammar
        self._report = report
        self._next = _Next.NAME

    def read(self, line: Line) -> None:
        if line.is_blank:
            self._next = _Next.NAME
            return
        if self._next is _Next.NAME:
            self._name_line(line)
            return
        item, first = self.objects[-1], line.code[line.start]
        if first == "{" and item.is_canvas:
            text = line.original(line.start)
            item.rows.append((Token(text, line.number, line.start + 1),))
        elif self._next is _Next.MODIFIER or _FIRST_MODIFIER.match(line.code, line.start):
            self._modifiers(line, line.start, item)
            # After text, as after a sprite, the next object needs no blank line.
            has_text = item.modifiers and item.modifiers[-1].keyword.text == "text"
            self._next = _Next.NAME_AFTER_TEXT if has_text else _Next.MODIFIER
        elif self._next is _Next.COLORS:
            self._color_line(line, item)
            self._next = _Next.ROW_OR_NAME
        elif self._next is _Next.ROW_OR_NAME and (first in ".0123456789" or len(item.colors) > MOST_COLORS):
            item.rows.append((line.tokens()[0],))
        else:
            self._name_line(line)

    def _name_line(self, line: Line) -> None:
        names = line.tokens(self._grammar.name)
        modifier = _FIRST_MODIFIER.search(line.code, names[0].column)
        end = modifier.start() if modifier else len(line.code)
        item = _Written(names[0])
        self.objects.append(item)
        self.aliases += [
            LegendEntry(alias, NameKind.SYNONYM, (item.name,)) for alias in names[1:] if alias.column <= end
        ]
        self._modifiers(line, end, item)
        self._next = _Next.COLORS

    def _color_line(self, line: Line, item: _Written) -> None:
        for token in line.tokens(_COLOR_OR_JUNK):
            color = token._replace(text=token.text.lower())
            if NEXT_COLOR.fullmatch(color.text):
                item.colors.append(color)
            else:
                advice = self._report.suggest(
                    color, COLOR_NAMES, "Write a colour's name, or `#` and hex digits."
                )
                message = f"{quote(token)} is not a colour for {quote(item.name)}. {advice}"
                self._report.warning("bad-color", token, message)

    def _modifiers(self, line: Line, start: int, item: _Written) -> None:
        for found in _MODIFIER.finditer(line.code, start):
            at = Token((found[1] or found[0]).lower(), line.number, found.start() + 1)
            if at.text == "text" and found[1]:
                item.modifiers.append(SpriteModifier(at, line.original(found.end(1) + 1)))
                return
            if found[1]:
                item.modifiers.append(SpriteModifier(at, found[2]))
            elif at.text in _FLIPS:
                item.modifiers.append(SpriteModifier(at._replace(text="flip"), _FLIPS[at.text]))
            else:
                self._report.error(
                    "bad-modifier",
                    at,
                    f"{quote(at)} is not a modifier such as `rot:` or `copy:`. "
                    "If the next object starts here, put a blank line before it.",
                )
