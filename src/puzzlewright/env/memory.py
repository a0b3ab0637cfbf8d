"""The memory that the environments' kernels work in.

A *squad* is up to 512 copies that one thread steps together. It has a *stage* for each level, and copy
`i` is lane `i` of the stage of the level that it is playing.
"""

from enum import IntEnum

from puzzlewright.engine.state import State
from puzzlewright.native.layout import Bytes, Constant, Int32s, Int64s, Lanes, Struct


class Order(IntEnum):
    """What a call does with a copy."""

    STEP = 0
    RESET = 1
    KEEP = 2


class Fate(IntEnum):
    PLAYING = 0
    WON = 1
    STUCK = 2
    """A move, or the opening, never ended."""


class Stage(Struct):
    state: State
    start: Int64s
    """The bitboards that an episode starts from."""
    fate_at_start: Constant
    runs_opening: Constant
    """The opening draws random numbers, so `start` is the level as written."""
    offsets: Int32s
    """For each slot of an object, its place in an observation."""
    generators_before: Bytes
    """As they were before the move. Empty without chance."""

    members: Lanes = 0
    """The lanes that hold a board."""
    stepping: Lanes = 0
    entering: Lanes = 0


class Squad(Struct):
    """Apart from the first fields, each array has one element, or one observation, for each copy."""

    load_board: Constant
    play_move: Constant
    play_opening: Constant
    """The addresses of the engine's entry points."""
    stages: Int64s
    """Their addresses."""
    movements: Int32s
    """For each action, its `Movement`; or -1 for a tick."""
    observation_size: Constant
    step_limit: Constant

    orders: Bytes
    actions: Int64s
    stage_of: Int64s
    """An index of `stages`. The caller sets it before it orders a reset."""

    fates: Bytes
    steps: Int64s
    observations: Bytes
    won: Bytes
    terminated: Bytes
    truncated: Bytes
