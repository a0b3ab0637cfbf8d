"""Lowered rules: what is left of a rule once its directions, names and properties are expanded."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple, TypeAlias

ObjectSet: TypeAlias = int
"""Bit `id` stands for the object with that id."""

LayerSet: TypeAlias = int
"""Bit `layer` stands for that collision layer, counting from the bottom."""

MovementSet: TypeAlias = int
"""Bit `len(Movement) * layer + movement` stands for that movement on that layer."""


def members(bits: int) -> Iterator[int]:
    """The positions of the set bits, lowest first."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


class Movement(IntEnum):
    """What can lie on a layer of a cell. The first four are also the directions of a rule."""

    UP = 0
    DOWN = 1
    LEFT = 2
    RIGHT = 3
    ACTION = 4
    LCLICK = 5
    RCLICK = 6

    def on(self, layer: int) -> MovementSet:
        return 1 << (len(Movement) * layer + self)


KEY_MOVEMENTS = 5
"""So many come from keys. The clicks are kept apart in the engine, since few games have them."""


def any_movement_on(layer: int) -> MovementSet:
    return ((1 << len(Movement)) - 1) << (len(Movement) * layer)


class Pattern(NamedTuple):
    """What a cell must hold to match."""

    present: ObjectSet = 0
    absent: ObjectSet = 0
    any_of: tuple[ObjectSet, ...] = ()
    """One set per unexpanded property: a member of each is present."""
    moving: MovementSet = 0
    not_moving: MovementSet = 0


class Write(NamedTuple):
    """How a cell is replaced. All clearing happens before all setting."""

    clear: ObjectSet = 0
    place: ObjectSet = 0
    stop: MovementSet = 0
    move: MovementSet = 0
    random_objects: ObjectSet = 0
    """One is drawn and placed; the objects and the movement of its layer join what is cleared."""
    random_directions: LayerSet = 0
    """Each of these layers draws a direction. Its old movement is in `stop`."""
    rigid_layers: LayerSet = 0


class Cell(NamedTuple):
    pattern: Pattern
    write: Write | None
    """None in a rule that has only commands on its right."""


Run: TypeAlias = tuple[Cell, ...]
"""One or more cells side by side."""

Bracket: TypeAlias = tuple[Run, ...]
"""One to three runs, with an ellipsis between each two."""


class Twiddle(NamedTuple):
    """A rule's change to a field of the `Prelude`."""

    setting: str
    value: object


Argument: TypeAlias = int | str | Twiddle | None
"""For `goto` the index of a screen, for `gosub` the number of a subroutine, for `status` its text."""


class Variant(NamedTuple):
    """One expansion of a source line. Variants that can never match are left out."""

    line: int
    direction: Movement
    brackets: tuple[Bracket, ...]
    commands: tuple[str, ...] = ()
    """In written order: `again cancel checkpoint restart win message sfx0` to `sfx10`. Next has more."""
    message: str | None = None
    is_rigid: bool = False
    is_once: bool = False
    """Its changes do not make its group or its loop go round again."""
    is_global: bool = False
    argument: Argument = None
    """That of the last command."""
    is_mirrored: bool = False
    """It was written for up or left, and its cells are in the reverse of their written order."""


class Group(NamedTuple):
    variants: tuple[Variant, ...]
    """Empty if its rules ask for `randomdir`: such a group never fires, but counts in loops."""
    is_random: bool = False
    rigid_number: int = 0
    """Counts the normal groups that hold a rigid rule, from 1. Any other group has 0."""


class Loop(NamedTuple):
    """The indexes of a loop's first and last group."""

    first: int
    last: int


class Phase(NamedTuple):
    """The normal rules, or the late ones."""

    groups: tuple[Group, ...] = ()
    loops: tuple[Loop, ...] = ()
    subroutines: tuple[int, ...] = ()
    """For each, the index of the first group after its line. These cut the groups into blocks."""
