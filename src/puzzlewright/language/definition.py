"""A compiled game, as immutable data: all that the engine and the renderers need."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from puzzlewright.language.diagnostics import Diagnostic
from puzzlewright.language.rules import Movement, ObjectSet, Phase
from puzzlewright.language.syntax import Span


class Dialect(StrEnum):
    OFFICIAL = "PuzzleScript"
    NEXT = "PuzzleScript Next"
    """It contains PuzzleScript Plus."""


class SmoothScreen(NamedTuple):
    """A camera whose target moves only when the player leaves a box at the centre."""

    size: tuple[int, int]
    box: tuple[int, int]
    speed: float
    """The share of the way to its target that the view covers in a frame."""
    flicks: bool
    """The target moves by a whole box."""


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

    # Only PuzzleScript Next has the rest.
    case_sensitive: bool = False
    local_radius: int | None = None
    nokeyboard: bool = False
    sprite_size: tuple[int, int] = (5, 5)
    """The pixels of a cell."""
    smoothscreen: SmoothScreen | None = None
    status_line: bool = False
    skip_title_screen: bool = False
    message_text_align: str = "center"
    text_controls: str | None = None
    text_message_continue: str | None = None
    allow_undo_level: bool = False
    """An undo with nothing left to take back returns to the level before. A play is of one level alone."""
    tween_length: float = 0
    tween_easing: str = "linear"
    """One of `vocabulary.EASINGS`."""
    tween_snap: int = 5
    """The steps in which a tween crosses a cell."""
    animate_interval: float = 0.25
    custom_font: str | None = None
    """A `data:` address in base 64. Any other is left out."""
    font_size: float = 1
    title_color: str | None = None
    author_color: str | None = None
    keyhint_color: str | None = None
    level_select: bool = False
    level_select_lock: bool = False
    level_select_unlocked_ahead: int | None = None
    level_select_unlocked_rollover: int | None = None
    level_select_solve_symbol: str = "X"
    continue_is_level_select: bool = False
    enable_pause: bool = False
    color_palette: str | None = None
    """Once a rule has changed the palette, its key in `Definition.recolorings`."""


Sprite: TypeAlias = tuple[tuple[str | None, ...], ...]
"""Equally long rows of pixels: `#rrggbb`, `#rrggbbaa`, or None where it is transparent."""


class SpriteText(NamedTuple):
    """Text that is drawn at the centre of a cell."""

    text: str
    color: str
    height: float
    """The size of the font, in cells."""


class Object(NamedTuple):
    name: str
    """In lower case, unless the game is `case_sensitive`."""
    layer: int
    line: int
    sprite: Sprite
    """In the official language a square that fills the cell. In Next it has any size, and is not scaled."""
    offset: tuple[int, int] = (0, 0)
    """From the cell's top left to the sprite's, in pixels. The sprite may spill over other cells."""
    text: SpriteText | None = None


class Recoloring(NamedTuple):
    """The game under a palette that a rule names."""

    objects: tuple[Object, ...]
    background_color: str
    text_color: str


class LayerGroup(NamedTuple):
    """Objects that are drawn together: cell by cell, and in each cell by id."""

    objects: ObjectSet
    by_columns: bool = False
    right_to_left: bool = False
    bottom_to_top: bool = False


class MouseButton(NamedTuple):
    """What a mouse button adds to the cell under it as it goes down, is dragged, and comes up."""

    down: ObjectSet = 0
    drag: ObjectSet = 0
    up: ObjectSet = 0
    clicks: bool = False
    """Going down gives the cell's objects the movement `lclick` or `rclick`."""

    @property
    def is_used(self) -> bool:
        """A click of it runs a turn."""
        return bool(self.down or self.up or self.clicks)

    @property
    def has_gestures(self) -> bool:
        """A player can do more with it than click: drag, or let go on another cell or after some keys."""
        return bool(
            ((self.down or self.clicks) and self.up) or (self.drag and (self.up or self.drag != self.down))
        )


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
    """`create`, `destroy`, `move`, `cantmove`, `action`, `lclick` or `rclick`."""
    objects: ObjectSet
    movements: frozenset[Movement]
    """The movements that a `move`, `cantmove` or `action` sound answers to."""
    seed: str
    """Digits; in Next a colon and a volume may follow. That of an animation is its `afx:` text."""


class Link(NamedTuple):
    """A cell from which the command `link` leads to another screen."""

    cell: int
    target: int
    """An index into `Definition.screens`."""


class Level(NamedTuple):
    width: int
    height: int
    cells: tuple[ObjectSet, ...]
    """In column order, so (x, y) is at `x * height + y`. The background is filled in."""
    line: int
    row_spans: tuple[Span, ...] = ()
    """Where each row is written, from the top, without the blanks and comments around it."""
    title: str | None = None
    links: tuple[Link, ...] = ()
    """In column order."""


class Message(NamedTuple):
    """A screen of text between levels."""

    text: str
    line: int


class Jump(NamedTuple):
    """A `goto` among the levels: play goes on at another screen. Jumps may form a circle."""

    target: int
    """An index into `Definition.screens`."""
    line: int


class Section(NamedTuple):
    """A name for the screens from one index up to the next section's."""

    name: str
    start: int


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
    names: dict[str, ObjectSet]
    """The objects that each name in a rule stands for."""
    rules: Phase
    late_rules: Phase
    win_conditions: tuple[WinCondition, ...]
    event_sounds: dict[str, str]
    """The seed of `sfx0`, `undo`, `startlevel` and the like."""
    object_sounds: tuple[ObjectSound, ...]
    """In declaration order."""
    screens: tuple[Level | Message | Jump, ...]
    """The LEVELS section in order."""
    labels: dict[str, frozenset[int]]
    """The lines of rules under each name that a comment gives, in lower case."""
    legend_end: int | None
    """The line after which a legend entry can be added. None in a game with no LEGEND."""
    diagnostics: tuple[Diagnostic, ...]
    dialect: Dialect = Dialect.OFFICIAL
    sections: tuple[Section, ...] = ()
    layer_groups: tuple[LayerGroup, ...] = ()
    """In drawing order, with every object in one. Empty in the official language."""
    mouse: tuple[MouseButton, MouseButton] = (MouseButton(), MouseButton())
    """The left button and the right one."""
    animations: tuple[ObjectSound, ...] = ()
    """The entries of SOUNDS that have an `afx:` seed."""
    recolorings: dict[str, Recoloring] = field(default_factory=dict)
    translated_from: str | None = None
    """The Sokoban collection from which `source` was made. The lines of `diagnostics` are then its lines."""

    @property
    def levels(self) -> tuple[Level, ...]:
        return tuple(screen for screen in self.screens if isinstance(screen, Level))

    def name_rule(self, line: int) -> str:
        """As its user knows it. The rule of a Sokoban collection is on no line of their file."""
        labels = [label for label, lines in self.labels.items() if line in lines]
        return labels[0] if labels and self.translated_from is not None else f"line {line}"

    def level_from(self, screen: int) -> int | None:
        """The number of the level that play reaches from a screen, past messages and jumps, if any."""
        for _ in self.screens:
            if screen >= len(self.screens):
                break
            if isinstance(found := self.screens[screen], Level):
                return sum(isinstance(other, Level) for other in self.screens[: screen + 1])
            screen = found.target if isinstance(found, Jump) else screen + 1
        return None
