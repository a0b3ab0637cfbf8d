"""OBJECTS: a name line, a colour line and perhaps a sprite, for each object."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from puzzlewright.language import limits
from puzzlewright.language.colors import COLOR, COLOR_NAMES, MOST_COLORS, SPRITE_SIZE
from puzzlewright.language.lexer import Line, warn_of_trailing_blank
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.syntax import LegendEntry, NameKind, ObjectSyntax, Token

_NAME = re.compile(r" *(\w+)")
_COLOR_OR_JUNK = re.compile(rf"{COLOR.pattern}|\w+|[^ ].*")
_PIXELS_OR_JUNK = re.compile(r"[.0-9]+|[^ ].*")
_PIXELS = frozenset(".0123456789")


class _Expect(Enum):
    NAME = auto()
    COLORS = auto()
    SPRITE_OR_NAME = auto()
    SPRITE = auto()


@dataclass
class _Draft:
    name: Token
    colors: list[Token] = field(default_factory=list)
    rows: list[tuple[Token, ...]] = field(default_factory=list)


def parse_objects(
    lines: list[Line], report: Reporter
) -> tuple[tuple[ObjectSyntax, ...], tuple[LegendEntry, ...]]:
    """The objects, and their aliases as synonyms."""
    parser = _Parser(report)
    for line in lines:
        parser.read(line)
    objects = (
        ObjectSyntax(draft.name, tuple(draft.colors), tuple(draft.rows)) for draft in parser.drafts.values()
    )
    return tuple(objects), tuple(parser.aliases)


class _Parser:
    def __init__(self, report: Reporter) -> None:
        self.drafts: dict[str, _Draft] = {}
        self.aliases: list[LegendEntry] = []
        self._report = report
        self._expect = _Expect.NAME
        self._current: _Draft | None = None

    def read(self, line: Line) -> None:
        draft = self._current
        if line.is_blank:
            if self._expect in (_Expect.COLORS, _Expect.SPRITE):
                warn_of_trailing_blank(line, "object", self._report)
            self._expect = _Expect.NAME
        elif line.follows_stray and self._expect in (_Expect.NAME, _Expect.COLORS):
            self._aliases(line, 0)
        elif draft is None or self._expect is _Expect.NAME:
            self._name_line(line)
        elif self._expect is _Expect.COLORS:
            self._color_line(line, draft)
        elif self._expect is _Expect.SPRITE:
            self._sprite_row(line, draft)
        elif line.code.lstrip(" ")[:1] in _PIXELS:
            draft.rows.clear()
            self._expect = _Expect.SPRITE
            self._sprite_row(line, draft)
        else:
            self._name_line(line)

    def _name_line(self, line: Line) -> None:
        found = _NAME.match(line.code)
        if not found:
            self._report.warning(
                "object-name",
                line.token(0, line.comment),
                "An object's name belongs here, so this is skipped. A name is made of letters, digits "
                f"and `_`; a sprite has {SPRITE_SIZE} rows and no blank line.",
            )
            self._aliases(line, line.comment)
            return
        name = line.token(*found.span(1))
        if self._is_new(name):
            self._current = self.drafts[name.text] = _Draft(name)
            limits.OBJECTS.check(len(self.drafts), name.line)
            self._expect = _Expect.COLORS
        self._aliases(line, found.end())

    def _aliases(self, line: Line, start: int) -> None:
        for alias in line.tokens(start=start):
            if self._is_new(alias) and self._current:
                self.aliases.append(LegendEntry(alias, NameKind.SYNONYM, (self._current.name,)))
                self._expect = _Expect.COLORS

    def _is_new(self, name: Token) -> bool:
        if earlier := self.drafts.get(name.text):
            self._report.error(
                "repeated-name",
                name,
                f"{quote(name)} is already the object on line {earlier.name.line}, so it is skipped here. "
                "Rename or remove one of them.",
            )
        return earlier is None

    def _color_line(self, line: Line, draft: _Draft) -> None:
        self._expect = _Expect.SPRITE_OR_NAME
        for token in line.tokens(_COLOR_OR_JUNK):
            if COLOR.fullmatch(token.text):
                draft.colors.append(token)
                if len(draft.colors) == MOST_COLORS + 1:
                    self._report.error(
                        "too-many-colors",
                        token,
                        f"A sprite can use {MOST_COLORS} colours, 0 to 9. Remove the rest.",
                    )
            else:
                junk = token._replace(text=token.text.rstrip(" "))
                advice = self._report.suggest(
                    junk, COLOR_NAMES, "Write a colour's name, `#rgb` or `#rrggbb`."
                )
                self._report.error(
                    "bad-color", junk, f"{quote(junk)} is not a colour for {quote(draft.name)}. {advice}"
                )

    def _sprite_row(self, line: Line, draft: _Draft) -> None:
        row: list[Token] = []
        room = SPRITE_SIZE
        for run in line.tokens(_PIXELS_OR_JUNK):
            if run.text[0] not in _PIXELS:
                self._report.error(
                    "bad-pixel",
                    run,
                    f"The sprite of {quote(draft.name)} can hold only digits and `.`. "
                    "If the next object starts here, put a blank line before it.",
                )
                break
            row.append(run._replace(text=run.text[:room]) if len(run.text) > room else run)
            if len(run.text) >= room and len(draft.rows) == SPRITE_SIZE - 1:
                # Quirk: the sprite ends at its 25th pixel, and the rest of the line is aliases.
                self._expect = _Expect.NAME
                self._aliases(line, run.column - 1 + room)
                break
            if len(run.text) > room:
                self._report.warning(
                    "sprite-shape", run, f"This row is over {SPRITE_SIZE} pixels wide. Remove the rest."
                )
                break
            room -= len(run.text)
        if row:
            draft.rows.append(tuple(row))
