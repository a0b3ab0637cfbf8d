"""A compiled game, as immutable data: all that the engine and the renderers need."""

from dataclasses import dataclass
from typing import NamedTuple

from puzzlewright.language.diagnostics import Diagnostic
from puzzlewright.language.rules import Movement, ObjectSet, Phase
from puzzlewright.language.syntax import Span


@dataclass(frozen=True)
class Prelude:
    """Colours are `#rrggbb`, intervals are seconds and screens are (width, height)."""

    title: str | None = None
    author: str | None = None
    homepage: str | None = None
    background_color: str = "#000000"
    text_color: str = "#ffffff"
    key_repeat_interval: float = 0.15
    again_interval: float = 0.15
    realtime_interval: float | None = None
    """Positive, or None in a turn-based game."""
    flickscreen: tuple[int, int] | None = None
    zoomscreen: tuple[int, int] | None = None
    run_rules_on_level_start: bool = False
    require_player_movement: bool = False
    noaction: bool = False
    noundo: bool = False
    norestart: bool = False
    norepeat_action: bool = False
    throttle_movement: bool = False
    scanline: bool = False


class Object(NamedTuple):
    name: str
    """In lower case."""
    layer: int
    line: int
    sprite: tuple[tuple[str | None, ...], ...]
    """A square of pixels, row by row: `#rrggbb`, or None where it is transparent."""


class Selector(NamedTuple):
    """A name as a test of one cell: any of the objects is there, or for an aggregate all."""

    objects: ObjectSet
    needs_all: bool = False


class WinCondition(NamedTuple):
    quantifier: str
    """`all`, `some` or `no`."""
    subject: Selector
    on: Selector | None
    line: int


class ObjectSound(NamedTuple):
    verb: str
    """`create`, `destroy`, `move`, `cantmove` or `action`."""
    objects: ObjectSet
    movements: frozenset[Movement]
    """The movements that a `move`, `cantmove` or `action` sound answers to."""
    seed: str


class Level(NamedTuple):
    width: int
    height: int
    cells: tuple[ObjectSet, ...]
    """In column order, so (x, y) is at `x * height + y`. The background is filled in."""
    line: int
    row_spans: tuple[Span, ...] = ()
    """Where each row is written, from the top, without the blanks and comments around it."""


class Message(NamedTuple):
    """A screen of text between levels."""

    text: str
    line: int


@dataclass(frozen=True, eq=False)
class Definition:
    source: str
    """The text that line numbers refer to."""
    prelude: Prelude
    objects: tuple[Object, ...]
    """Indexed by id, which is also drawing order. An id that a later listing superseded is left out."""
    layers: tuple[ObjectSet, ...]
    """Bottom first. Each object is in exactly one."""
    player: Selector
    background: ObjectSet
    """The default background. Nothing in a faulty game whose background is in no layer."""
    glyphs: dict[str, ObjectSet]
    """What each character places in a level."""
    rules: Phase
    late_rules: Phase
    win_conditions: tuple[WinCondition, ...]
    event_sounds: dict[str, str]
    """The seed of `sfx0`, `undo`, `startlevel` and the like."""
    object_sounds: tuple[ObjectSound, ...]
    """In declaration order."""
    screens: tuple[Level | Message, ...]
    """The LEVELS section in order."""
    labels: dict[str, frozenset[int]]
    """The lines of rules under each name that a comment gives, in lower case."""
    legend_end: int | None
    """The line after which a legend entry can be added. None in a game with no LEGEND."""
    diagnostics: tuple[Diagnostic, ...]

    @property
    def levels(self) -> tuple[Level, ...]:
        return tuple(screen for screen in self.screens if isinstance(screen, Level))
