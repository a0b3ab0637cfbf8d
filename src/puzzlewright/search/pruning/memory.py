"""The tables by which a kernel finds the deadlocks that `deadlocks.py` proves."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from puzzlewright.engine.tables import Range
from puzzlewright.native.layout import Constant, Int32s, LaneArray, Struct, Table

COUNT_BITS = 12


class TokenTest(NamedTuple):
    slots: int
    """Of `Deadlocks.slots`: the tokens' planes, at cell 0."""
    slots_end: int
    cells: int
    freezing_end: int
    """The cells on which a token can freeze come first."""
    cells_end: int
    needed: int
    """The fewest tokens that are not lost, or 0 if they need no counting."""
    spares_none: int = False
    is_too_many: int = False
    """It is having that many which fails the test."""


class TokenCell(NamedTuple):
    cell: int
    is_goal: int = False
    is_dead: int = False
    exits: int = 0
    exits_end: int = 0


class Deadlocks(Struct):
    tests: Table[TokenTest]
    test_count: Constant
    """A page sets this to 0 for a board that the proof does not cover."""
    cells: Table[TokenCell]
    exits: Table[Range]
    """Of `blockers`."""
    blockers: Int32s
    """Indexes of `cells`."""
    slots: Int32s

    # Scratch space, so each thread needs a struct of its own.
    held: LaneArray
    frozen: LaneArray
    counter: LaneArray

    def copy(self) -> "Deadlocks":
        return new_deadlocks(self.tests.rows, self.cells.rows, self.exits.rows, self.blockers, self.slots)


def new_deadlocks(
    tests: Sequence[TokenTest],
    cells: Sequence[TokenCell],
    exits: Sequence[Range],
    blockers: ArrayLike,
    slots: ArrayLike,
) -> Deadlocks:
    return Deadlocks(
        tests=Table(tests),
        test_count=len(tests),
        cells=Table(cells),
        exits=Table(exits),
        blockers=np.asarray(blockers, np.int32),
        slots=np.asarray(slots, np.int32),
        held=LaneArray(len(cells)),
        frozen=LaneArray(len(cells)),
        counter=LaneArray(COUNT_BITS),
    )


NO_DEADLOCKS = new_deadlocks([], [], [], [], [])
