"""The memory that the environments' kernels work in.

A *batch* is up to 512 copies that one thread steps together. Levels with the same size and objects run on
one program, and make a *group*. Copy `i` is lane `i` in the state of the group of the level that it plays.
"""

from enum import IntEnum

from puzzlewright.engine.state import State
from puzzlewright.native.layout import Bytes, Constant, Int32s, Int64s, Lanes, Struct


class Operation(IntEnum):
    """What a call does with a copy."""

    STEP = 0
    RESET = 1
    KEEP = 2


class EpisodeStatus(IntEnum):
    PLAYING = 0
    WON = 1
    STUCK = 2
    """A move, or the opening, never ended."""
    OPENING = 3
    """The opening draws random numbers, so it has yet to run."""


class LevelGroup(Struct):
    state: State
    starts: Int64s
    """For each copy, the bitboards that its episode starts from."""
    offsets: Int32s
    """For each slot of an object, its place in an observation."""
    generators_before: Bytes
    """As they were before the move. Empty without chance."""

    members: Lanes = 0
    """The lanes that hold a board."""
    stepping: Lanes = 0
    entering: Lanes = 0


class CopyBatch(Struct):
    """Apart from the first fields, each array has one element, or one observation, for each copy."""

    load_board: Constant
    play_move: Constant
    play_opening: Constant
    """The addresses of the engine's entry points."""
    groups: Int64s
    """Their addresses."""
    movements: Int32s
    """For each action, its `Movement`; or -1 for a tick."""
    observation_size: Constant
    step_limit: Constant

    operations: Bytes
    actions: Int64s

    # The caller sets these, and the copy's row of `starts`, before a reset.
    group_of: Int64s
    start_of: Int64s
    """Equal for copies that start alike."""
    status_at_start: Bytes

    statuses: Bytes
    steps: Int64s
    observations: Bytes
    won: Bytes
    terminated: Bytes
    truncated: Bytes
