"""The memory in which the kernels find a player's options."""

from enum import IntEnum
from typing import NamedTuple

from puzzlewright.engine.state import State
from puzzlewright.native.layout import Bytes, Constant, Int32s, Int64s, Struct, Table

NOWHERE = -1
"""The edge of a move that changes nothing that matters, never ends, or found no room."""


class PlaneRole(IntEnum):
    SUBSTANCE = 0
    COMPANION = 1
    PLAYER = 2


class WatchedPlane(NamedTuple):
    """A plane that is more than decoration. Those of one class of look-alikes are listed together."""

    plane: int
    role: int
    ends_class: int


class OptionStore(Struct):
    """A node is a position. Its edges are the nodes that its keys lead to, once it has been expanded."""

    state: State
    play_move: Constant
    lanes: Constant
    key_codes: Int32s
    key_steps: Int32s
    """How far each key would move a player who walks, as a difference of cell numbers."""
    watched: Table[WatchedPlane]
    words: Constant
    """In the bitboards of one position."""
    idle: Int64s
    """As a position: the pieces that the solution never touches."""
    spare: Int64s
    """Those of them that are of a kind which it does touch, such as a crate too many."""
    work: int
    """What the engine may still do."""
    room: int
    """The most nodes that there may be."""

    # The nodes.
    count: int = 0
    table: Int32s
    """By hash, each node's number plus one."""
    bitboards: Int64s
    identity: Int64s
    """A hash of all but decoration."""
    substance: Int64s
    """A hash of all that no walk changes."""
    players: Int64s
    places: Int64s
    """The number of the player's cells, and the sum of their numbers."""
    draws: Int64s
    remoteness: Int64s
    """How far from a win it looks."""
    won: Bytes
    is_queued: Bytes
    edges: Int32s

    # Scratch space.
    loaded: Int64s
    """For each lane, the bitboards that it holds."""
    played: Int64s
    cells: Int32s
    queue: Int32s
    visits: Int32s
    visit: int = 0
    steps: Int32s

    sources: Int32s

    # What `list_options` found: for each option, the index of its source, its node, and the walk to it.
    owners: Int32s
    targets: Int32s
    walks: Int32s
