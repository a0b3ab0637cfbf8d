"""The memory of the kernels that order a best-first search."""

from enum import IntEnum
from typing import NamedTuple

from puzzlewright.engine.state import State
from puzzlewright.engine.tables import SelectorRow, Tables
from puzzlewright.native.layout import Bytes, Constant, Int32s, Int64s, Lanes, Struct, Table

MAX_MAPPED_CELLS = 4096
"""In a larger level, distances ignore walls."""
PRIORITIES = 1 << 14
COUNTER_BITS = 19


class GoalRow(NamedTuple):
    quantifier: int
    subject: int
    on: int
    """Both are indexes of `selectors`; `on` may be -1."""
    subject_travels: int
    """Or else it waits for the other."""
    player_travels: int
    terrain: int


class Terrain(NamedTuple):
    """How some objects get about. Its walls are a bitboard in `Heuristic.walls`."""

    needs_pusher: int


class Heuristic(Struct):
    tables: Tables
    watched: Int32s
    """The engine's planes that matter here."""
    planes: Int32s
    """Indexes of `watched`."""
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
    """The bitboards of the watched planes, of the board to assess."""
    unmet: int = 0
    """Cells that stand between it and a win."""
    distance: int = 0
    """That objects have to travel in all."""
    approach: int = 0
    """From the player to the nearest object that has to be dealt with."""

    selected: Int64s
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


class Ranking(NamedTuple):
    """The weights by which one queue orders nodes, lowest first."""

    depth: int = 0
    unmet: int = 0
    distance: int = 0
    approach: int = 0
    staleness: int = 0
    """Novelty: how often a node's rarest difference from the start was seen, with as many cells unmet."""
    crowding: int = 0
    """How many nodes had the same score, with the player in the same place. Both count in doublings."""


class Score(IntEnum):
    """The columns of `Frontier.scores`."""

    UNMET = 0
    DISTANCE = 1
    APPROACH = 2
    PLAYER = 3


class Frontier(Struct):
    """The nodes not yet expanded, in a bucket queue for each ranking."""

    rankings: Table[Ranking]
    heads: Int32s
    """By ranking and priority: the oldest node there plus one, or 0."""
    tails: Int32s
    lowest: Int32s
    """By ranking: no bucket below this holds a node."""
    links: Int32s
    """By node and ranking: the next in its bucket plus one, or 0."""
    is_taken: Bytes
    chosen: Int32s

    first_new: int = 0
    scores: Int32s
    """A row for each node from `first_new` on."""
    origin: Int64s
    """`Heuristic.board` for the root."""
    stop: Int64s
    span: Constant
    watch_of_plane: Int32s
    """An index of `Heuristic.watched`, or -1."""
    board_bit: Int32s
    """For each bit of the codebook, its bit in `Heuristic.board`; or -1."""
    known_bits: int = 0
    sightings: Int32s
    crowds: Int32s
    """The counts behind staleness and crowding. A collision only disturbs the order."""
