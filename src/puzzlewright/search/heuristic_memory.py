"""The memory of the kernels that estimate how far a board is from a win."""

from typing import NamedTuple

from puzzlewright.engine.state import State
from puzzlewright.engine.tables import SelectorRow, Tables
from puzzlewright.native.layout import Bytes, Constant, Int32s, Int64s, Lanes, Struct, Table

MAX_MAPPED_CELLS = 4096
"""In a larger level, distances ignore walls."""


class GoalRow(NamedTuple):
    quantifier: int
    subject: int
    on: int
    """Both are indexes of `selectors`; `on` may be -1."""
    subject_travels: int
    """Or else it waits for the other."""
    player_travels: int
    terrain: int
    waits: int
    """Its distance counts only once the goals before it are met."""


class Terrain(NamedTuple):
    """How some objects get about. Its walls are a bitboard in `Heuristic.walls`."""

    needs_pusher: int


class Heuristic(Struct):
    tables: Tables
    watched: Int32s
    """The engine's planes that matter here."""
    planes: Int32s
    selectors: Table[SelectorRow]
    goals: Table[GoalRow]
    player: Constant
    player_terrain: Constant
    terrains: Table[Terrain]
    walls: Int64s
    columns: Int32s
    rows: Int32s
    distances: Bytes
    """By terrain, destination and cell. A destination is mapped when it is first asked for."""
    is_mapped: Bytes
    map_count: int = 0

    board: Int64s
    """The bitboards of the board to assess. Only the watched planes are read."""
    unmet: int = 0
    """Cells that stand between it and a win."""
    distance: int = 0
    """That objects have to travel in all."""
    approach: int = 0
    """From the player to the nearest object that has to be dealt with."""

    selected: Int64s
    open_cells: Int64s
    """The bitboard of the cells that have yet to be cleared or filled, between margins of zeros."""
    travellers: Int32s
    places: Int32s
    players: Int32s
    player_count: int = 0
    wave: Int32s


class LaneEstimates(Struct):
    """Measures how far the boards of an engine's state are from a win."""

    heuristic: Heuristic
    state: State
    lanes: Lanes = 0
    distances: Int64s
    """One for each lane."""
