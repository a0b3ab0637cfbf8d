"""A game's rules, for boards of one size, as the flat tables that the kernels interpret.

A *plane* is one fact that a cell can hold: an object, a movement on a layer, or one bit of a rigid
mark. Cells are numbered in column order, and a *slot* is a plane at a cell: `plane * span + cell`.
Tables name slots by *offset*, the slot that a match starting at cell 0 would touch.

Rows hold half-open ranges into other tables as `x` and `x_end`.
"""

from enum import IntEnum
from typing import NamedTuple

from puzzlewright.native.layout import Constant, Int32s, Int64s, Struct, Table


class Command(IntEnum):
    """The bits of `RuleRow.commands`."""

    CANCEL = 1
    RESTART = 2
    WIN = 4
    AGAIN = 8
    CHECKPOINT = 16
    OUTPUT = 32
    GOSUB = 64
    GOTO = 128
    QUIT = 256
    NOSAVE = 512
    UNDO = 1024
    LINK = 2048


class Quantifier(IntEnum):
    ALL = 0
    SOME = 1
    NO = 2


class Range(NamedTuple):
    start: int
    end: int


class RunRow(NamedTuple):
    """Cells side by side. The first four ranges are of `offsets`."""

    length: int
    fits: int
    """Where in `Tables.fits` the bitboard begins of the cells from which the rest of the bracket fits."""
    needs: int
    forbids: int
    clears: int
    sets: int
    sets_end: int
    choices: int
    """Of `ranges`: each lists offsets, of which one must hold."""
    choices_end: int
    marks: int
    """Of `ranges`: each lists, for one cell, the offset of the mark of each of its rigid layers."""
    marks_end: int
    random_writes: int
    random_writes_end: int


class Bracket(NamedTuple):
    runs: int
    runs_end: int
    is_witness: int
    """It changes nothing and nothing changes it, so only the number of its matches matters."""


class RuleRow(NamedTuple):
    method: int
    required: int
    """Of `planes`: the rule cannot match while one of these is empty."""
    required_end: int
    brackets: int
    brackets_end: int
    is_vertical: int
    step: int
    """From one cell of a run to the next."""
    in_row_order: int
    commands: int
    outputs: int
    outputs_end: int
    rigid_number: int
    is_once: int
    can_settle: int
    """To write a match a second time does nothing, and each bracket is one run."""
    call: int
    """For `gosub`, an index of `subroutines`."""


class Output(NamedTuple):
    """A command that plays or shows something."""

    command: int
    """The same for all that have one name."""
    cue: int
    exit: int
    """For a `Command` that ends the turn early, and shows only if it does, that command; else 0."""
    setting: int
    """The one of `State.settings` that it changes, or -1."""


CANCEL_CUE, RESTART_CUE, FIRST_OBJECT_CUE = 0, 1, 2


class Heard(IntEnum):
    """What can happen to an object and make a sound. The first two are followed by the other movements."""

    BLOCKED = 0
    MOVED = 5
    CREATED = 10
    DESTROYED = 11
    CLICKED = 12
    """Followed by the right button."""


HEARD_PER_PLANE = 14


class SoundRow(NamedTuple):
    planes: int
    planes_end: int
    kinds: int
    """A bit for each `Heard` that plays it."""
    rank: int
    same_as: int
    """Of the sounds that agree in this, a turn plays only one."""


class GroupRow(NamedTuple):
    rules: int
    rules_end: int
    is_random: int
    rigid_number: int
    stops_early: int
    """It can stop in mid-pass, as in PuzzleScript Next, and that can show."""
    loop_start: int
    """In a phase with subroutines, the first group of the loop that this one ends; else -1."""


class Block(NamedTuple):
    """A loop, or the groups between loops."""

    groups: int
    groups_end: int
    is_loop: int


class RandomWrite(NamedTuple):
    """The write of a cell that draws random numbers.

    Each draw sorts the lanes into *bins* by the alternative that they got, and each `BinnedWrite` then
    says which bins lose and gain a slot.
    """

    draws: int
    """Of `Tables.draws`: each lists one draw's `alternatives`."""
    draws_end: int
    binned_writes: int
    binned_writes_end: int
    bins: int


NO_BIN, FULL_BIN = 0, 1


class Alternative(NamedTuple):
    bin: int
    layer_bin: int


class BinnedWrite(NamedTuple):
    offset: int
    cleared_by: int
    set_by: int


class Layer(NamedTuple):
    """A collision layer that can hold a movement or a mark. Its objects are consecutive planes."""

    objects: int
    objects_end: int
    movements: int
    """The first of five planes, in the order of `Movement`; or -1."""
    marks: int
    """The first of `mark_bits` planes; or -1."""
    clicks: int
    """The plane of `lclick`, which that of `rclick` follows; or -1."""


class ButtonRow(NamedTuple):
    """A `MouseButton`, with the plane of each object or -1."""

    down: int
    drag: int
    up: int
    clicks: int


class Player(NamedTuple):
    plane: int
    movements: int


class SelectorRow(NamedTuple):
    planes: int
    planes_end: int
    needs_all: int


class Condition(NamedTuple):
    quantifier: int
    subject: int
    on: int
    """Both are indexes of `selectors`."""


class Tables(Struct):
    width: Constant
    height: Constant
    words: Constant
    """In the bitboard of one plane."""
    span: Constant
    """Slots per plane: `64 * words`."""
    object_planes: Constant
    """Planes come in this order: objects, restart planes, movements, marks."""
    first_movement_plane: Constant
    first_mark_plane: Constant
    plane_count: Constant
    lasting_slots: Constant
    """Only slots below this can outlive a turn."""
    mark_bits: Constant
    has_restart_planes: Constant
    """Some rule says `checkpoint` or `restart`, so each lane keeps the board that it restarts to."""
    uses_chance: Constant
    says_link: Constant
    has_links: Constant
    """Some level of this size has a cell from which `link` leads on."""
    runs_on_start: Constant
    requires_movement: Constant
    first_late_block: Constant
    player: Constant
    """An index of `selectors`."""
    local_radius: Constant
    local_plane: Constant
    """Holds the cells within that radius of the player during a phase; -1 if there is no radius."""

    plane_of_word: Int32s
    row_position: Int32s
    """Each cell's place in row order."""
    cell_at_row_position: Int32s
    fits: Int64s
    """Bitboards. The first five hold the cells from which each `Movement` stays inside the level."""
    offsets: Int32s
    planes: Int32s
    ranges: Table[Range]
    runs: Table[RunRow]
    brackets: Table[Bracket]
    rules: Table[RuleRow]
    groups: Table[GroupRow]
    blocks: Table[Block]
    subroutines: Table[Range]
    """Of `groups`. For each phase its main block, then each subroutine; empty in a game without them."""
    buttons: Table[ButtonRow]
    random_writes: Table[RandomWrite]
    draws: Table[Range]
    alternatives: Table[Alternative]
    binned_writes: Table[BinnedWrite]
    layers: Table[Layer]
    players: Table[Player]
    selectors: Table[SelectorRow]
    conditions: Table[Condition]
    outputs: Table[Output]
    sounds: Table[SoundRow]
