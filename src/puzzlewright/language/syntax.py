"""The syntax tree: a game as written, with positions, before any name has a meaning."""

from enum import Enum
from typing import NamedTuple, TypeAlias


class Token(NamedTuple):
    """A piece of source in lower case. Lines and columns count from 1."""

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


class ObjectSyntax(NamedTuple):
    name: Token
    colors: tuple[Token, ...]
    rows: tuple[tuple[Token, ...], ...]
    """The sprite, as runs of pixels."""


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
    message: str | None


class ConditionSyntax(NamedTuple):
    quantifier: Token
    subject: Token
    on: Token | None


class LevelSyntax(NamedTuple):
    rows: tuple[Token, ...]
    ignored: tuple[Token, ...]
    """Glyphs after a comment. They must exist, but are not placed."""
    spans: tuple[Span, ...]


class MessageSyntax(NamedTuple):
    keyword: Token
    text: str


class GameSyntax(NamedTuple):
    settings: tuple[Setting, ...]
    objects: tuple[ObjectSyntax, ...]
    legend: tuple[LegendEntry, ...]
    sounds: tuple[SoundSyntax, ...]
    layers: tuple[tuple[Token, ...], ...]
    rules: tuple[RuleSyntax, ...]
    loop_markers: tuple[Token, ...]
    conditions: tuple[ConditionSyntax, ...]
    screens: tuple[LevelSyntax | MessageSyntax, ...]
    legend_end: int | None
