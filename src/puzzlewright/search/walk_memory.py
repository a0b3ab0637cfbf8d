"""The tables by which a kernel finds a board's walks. `analysis/walks.py` has the argument and the words."""

from enum import IntEnum
from typing import NamedTuple

from puzzlewright.engine.tables import Range
from puzzlewright.native.layout import Int32s, Int64s, LaneArray, Struct, Table

MAX_CELLS = (1 << 12) - 1
"""So that the cell in which a walk ends fits in a header."""
KEY_BITS = 3
"""In a header, the key of an action lies under one more than the cell in which it is pressed."""
REGION_BITS = 18


class TriggerList(IntEnum):
    ARRIVING = 0
    LEAVING = 1
    ANYWHERE = 2
    PRESSING = 3
    """And one more for each later key."""


class TestRow(NamedTuple):
    slots: int
    """Of `Walks.lists`: where its objects are, for an anchor in cell 0."""
    slots_end: int
    is_wanted: int


class RunTestRow(NamedTuple):
    cells: int
    """Of `Walks.bitboards`: the anchors for which it lies inside the level."""
    tests: int
    tests_end: int


class TriggerRow(NamedTuple):
    run: int
    """Or -1."""
    players: int
    """A bit for each of `Walks.players`."""
    elsewhere: int
    """Of `Walks.lists`: runs."""
    elsewhere_end: int


class Walks(Struct):
    players: Int32s
    """Their planes. With none, a step is one move."""
    tests: Table[TestRow]
    """The first asks that a cell has room for the player."""
    runs: Table[RunTestRow]
    triggers: Table[TriggerRow]
    trigger_lists: Table[Range]
    """For each `TriggerList`."""
    lists: Int32s
    bitboards: Int64s

    regions: Int32s
    """For a guess, by hash: the boards that have been seen, whatever the player's place in its region."""
    others: Int64s
    """A mask of a state: what makes two boards differ for that."""
    player_kinds: Int32s
    """For each of `players`, a number that look-alikes share."""

    nodes: int = 0
    places: int = 0
    steps: int = 0
    """So far: the nodes flooded, the places that their players reached, and the steps listed."""

    # Scratch space.
    worn: LaneArray
    """For each of `players`, the lanes whose player it is."""
    matches: LaneArray
    """For each of the first `runs`, which are those without an anchor: the lanes that have it somewhere."""
    starts: Int32s
    """For each lane, the bit of a state that is its player."""
    kinds: Int32s
    """For each lane, one of `player_kinds`."""
    firsts: Int32s
    """For each lane, the first cell of its region."""
    visited: Int32s
    visited_count: int = 0
    is_visited: Int32s
    waves: Int32s
    seen: LaneArray
    fronts: LaneArray
    """By cell. `waves` and `fronts` have two halves, for this distance and the next."""
    busy: LaneArray
    onward: LaneArray
    next_cells: Int32s
    """By cell and key: the engine must play it; it walks on; and to where, or else the cell itself."""
    lengths: LaneArray
    """By cell and word of a set of lanes: for each binary digit of a walk's length, the lanes with a 1."""
