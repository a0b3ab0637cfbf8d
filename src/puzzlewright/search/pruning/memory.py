"""The tables from which kernels read what `analysis` proves of a level."""

from typing import NamedTuple

import numpy as np

from puzzlewright.native.layout import Constant, Int32s, Int64s, LaneArray, Struct, Table, zeros

COUNT_BITS = 12
MAX_CELLS = (1 << COUNT_BITS) - 1
"""A larger level gets no tables, which keeps them all within a few megabytes."""

DEAD = 1 << 30
"""The bound on a board that cannot be won, and the distance of a target that cannot be reached."""


class LossRow(NamedTuple):
    """A `LossTest`. Sets of cells are places in `Deadlocks.bitboards`."""

    planes: int
    planes_end: int
    goals: int
    dead: int
    freezing: int
    exits: int
    exits_end: int
    needed: int
    spares_none: int


class ExitRow(NamedTuple):
    sources: int
    blockers: int
    blockers_end: int


class ZoneRow(NamedTuple):
    planes: int
    planes_end: int
    cells: int
    most: int


class Deadlocks(Struct):
    test_count: Constant
    """A page sets this to 0 for a board that the proof does not cover."""
    losses: Table[LossRow]
    exits: Table[ExitRow]
    zones: Table[ZoneRow]
    bitboards: Int64s
    lists: Int32s
    """Of planes, and of blockers."""

    # Scratch space, so each thread needs a struct of its own.
    frozen: LaneArray
    """By cell, and empty between calls."""
    suspects: Int32s
    counter: LaneArray

    def copy(self) -> "Deadlocks":
        return new_deadlocks(
            self.losses, self.exits, self.zones, self.bitboards, self.lists, len(self.suspects)
        )


def new_deadlocks(
    losses: Table[LossRow],
    exits: Table[ExitRow],
    zones: Table[ZoneRow],
    bitboards: Int64s,
    lists: Int32s,
    cells: int,
) -> Deadlocks:
    return Deadlocks(
        test_count=len(losses) + len(zones),
        losses=losses,
        exits=exits,
        zones=zones,
        bitboards=bitboards,
        lists=lists,
        frozen=zeros(cells),
        suspects=zeros(cells),
        counter=zeros(COUNT_BITS),
    )


NO_DEADLOCKS = new_deadlocks(Table([]), Table([]), Table([]), np.zeros(0, np.int64), np.zeros(0, np.int32), 0)


class AssignmentRow(NamedTuple):
    planes: int
    """Of `Bound.planes`."""
    planes_end: int
    pairing: int
    targets: int
    """How many."""
    distances: int
    """Of `Bound.distances`: for each cell in turn, its distance from each target."""
    pace: int


class Bound(Struct):
    words: Constant
    """Of one bitboard."""
    assignments: Table[AssignmentRow]
    planes: Int32s
    """All that it reads of a board."""
    distances: Int32s

    work: int = 0
    """How many distances it has read."""

    # Scratch space, so each thread needs a struct of its own.
    tokens: Int32s
    """For each token, where its distances begin."""
    row_prices: Int64s
    column_prices: Int64s
    priced_columns: int = 0
    """How many of those the last matching has left for the next."""
    slack: Int64s
    row_of: Int32s
    column_of: Int32s
    came_from: Int32s
    unseen: Int32s

    def copy(self) -> "Bound":
        return new_bound(self.words, self.assignments, self.planes, self.distances)


def new_bound(words: int, assignments: Table[AssignmentRow], planes: Int32s, distances: Int32s) -> Bound:
    room = zeros(64 * words)
    return Bound(
        words=words,
        assignments=assignments,
        planes=planes,
        distances=distances,
        tokens=room,
        row_prices=room,
        column_prices=room,
        slack=room,
        row_of=room,
        column_of=room,
        came_from=room,
        unseen=room,
    )
