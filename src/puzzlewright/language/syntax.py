"""The syntax tree: a game as written, with positions, before any name has a meaning."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple, TypeAlias

from puzzlewright.language.tags import Tags
from puzzlewright.language.vocabulary import RELATIVE


class Token(NamedTuple):
    """A piece of source, in lower case unless the game is `case_sensitive`.

    Lines and columns count from 1.
    """

    text: str
    line: int
    column: int


class Span(NamedTuple):
    """A stretch of one line of the source: `source.split("\\n")[line - 1][start:end]`."""

    line: int
    start: int
    end: int


class Setting(NamedTuple):
    """A line of the prelude."""

    key: Token
    value: Token
    """In its original case. Empty for a flag."""


class SpriteModifier(NamedTuple):
    """Such as `rot:up:left`, whose argument is `up:left`."""

    keyword: Token
    argument: str


class ObjectSyntax(NamedTuple):
    name: Token
    colors: tuple[Token, ...]
    rows: tuple[tuple[Token, ...], ...]
    """The sprite, as runs of pixels; or the lines of a canvas."""
    modifiers: tuple[SpriteModifier, ...] = ()


class NameKind(Enum):
    OBJECT = "an object"
    SYNONYM = "a synonym"
    AGGREGATE = "an aggregate"
    PROPERTY = "a property"


class LegendEntry(NamedTuple):
    """A line of the legend, or an alias on an object's name line."""

    name: Token
    kind: NameKind
    operands: tuple[Token, ...]


class SoundSyntax(NamedTuple):
    subject: Token
    """An event, or a name if there is a verb."""
    verb: str | None
    directions: tuple[str, ...]
    seed: str


class LayerSyntax(NamedTuple):
    names: tuple[Token, ...]
    prefixes: tuple[Token, ...] = ()
    group: Token | None = None
    """The arrows after the `--`, if the layer starts a group."""


class Term(NamedTuple):
    modifier: str
    """Empty if there is none."""
    name: Token
    """`...` for an ellipsis."""


CellSyntax: TypeAlias = tuple[Term, ...]


class BracketSyntax(NamedTuple):
    opening: Token
    cells: tuple[CellSyntax, ...]


class RuleSyntax(NamedTuple):
    at: Token
    """The whole rule."""
    joins_group: bool
    directions: tuple[str, ...]
    is_late: bool
    is_rigid: bool
    is_random: bool
    left: tuple[BracketSyntax, ...]
    right: tuple[BracketSyntax, ...]
    """As many as on the left, or none in a rule of commands alone."""
    commands: tuple[Token, ...]
    text: str | None
    """The rest of the line, if the last command takes it."""
    tags: tuple[str, ...] = ()
    """Those among the prefixes."""
    is_once: bool = False
    is_global: bool = False

    def terms(self) -> Iterator[Term]:
        """The left side first."""
        return (term for bracket in self.left + self.right for cell in bracket.cells for term in cell)

    def distinct_directions(self, is_directional: bool = False) -> tuple[str, ...]:
        """Those that give the rule variants of their own."""
        if (
            is_directional
            or any(len(bracket.cells) > 1 for bracket in self.left + self.right)
            or any(term.modifier in RELATIVE for term in self.terms())
        ):
            # Of equal variants only the last survives, so a repeated direction counts in its last position.
            return tuple(dict.fromkeys(reversed(self.directions)))[::-1]
        return self.directions[:1]


class ConditionSyntax(NamedTuple):
    quantifier: Token
    subject: Token
    on: Token | None


class LevelSyntax(NamedTuple):
    rows: tuple[Token, ...]
    ignored: tuple[Token, ...]
    """Glyphs after a comment. They must exist, but are not placed."""
    spans: tuple[Span, ...]


class LevelCommand(NamedTuple):
    """A line among the levels such as `message Hello`."""

    keyword: Token
    text: str


class GameSyntax(NamedTuple):
    settings: tuple[Setting, ...]
    tags: Tags | None
    """None in the official language."""
    objects: tuple[ObjectSyntax, ...]
    legend: tuple[LegendEntry, ...]
    sounds: tuple[SoundSyntax, ...]
    layers: tuple[LayerSyntax, ...]
    rules: tuple[RuleSyntax, ...]
    loop_markers: tuple[Token, ...]
    subroutines: tuple[Token, ...]
    conditions: tuple[ConditionSyntax, ...]
    screens: tuple[LevelSyntax | LevelCommand, ...]
    legend_end: int | None
