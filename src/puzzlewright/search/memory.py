"""The memory that the search kernels work in.

A *node* is a state that has been seen. Its record is a row of 64-bit words:

    | depth, key, parent | edges (optional) | draws (with chance) | one bit per slot in the codebook |

A *round* expands a list of nodes, a *batch* of lanes at a time. Each batch and key gives a *block* of
successors, and a *candidate* is `512 * block + lane`.
"""

from enum import IntEnum

from puzzlewright.engine.state import State
from puzzlewright.native.layout import Bytes, Constant, Int32s, Int64s, LaneArray, Struct

KEY_SHIFT, DEPTH_SHIFT = 32, 35
LOW_HALF = (1 << 32) - 1
MAX_NODES = (1 << 31) - 2

SHARD_BITS = 6
"""The table is split by the top bits of the hash, and each shard belongs to one thread."""
PROVISIONAL = 1 << 31
"""Marks a table entry that names a candidate of this round instead of a node."""

LEAD = 16
"""How many candidates ahead memory is fetched."""

TILE = 65
"""Vectors from one word of a block's states to the next: 64, and one to spread them over the cache."""


class Edge(IntEnum):
    """Where a key leads, if not to a node."""

    NOWHERE = -1
    """It changes nothing, or starts a chain that never ends."""
    WIN = -2
    UNKNOWN = -3


class Shared(IntEnum):
    """The counters that threads change together."""

    LOCK = 0
    BITS = 1
    NEXT_BATCH = 2
    HAS_WON = 3
    IS_TABLE_FULL = 4


class Codebook(Struct):
    """Gives a bit to each slot that has been seen to differ from the origin.

    Most slots never do, so learning this as the search goes packs states tighter than analysis could.
    A state that was stored earlier has zeros in the later bits, which is right for it.
    """

    origin: Int64s
    bit_of_slot: Int32s
    """One more than the bit, or 0."""
    slot_of_bit: Int32s


class Store(Struct):
    """The nodes of a search, and the round in progress."""

    codebook: Codebook
    shared: Int64s
    play_move: Constant
    """The address of the engine's entry point."""
    lanes: Constant
    movements: Int32s
    """For each key, its `Movement`; or -1 for a tick."""

    size: int = 0
    records: Int64s
    edges: Int32s
    """The same memory as `records`."""
    keeps_edges: Constant
    state_start: Constant
    """Where in a record the state begins."""
    draw_words: Constant
    state_words: Constant
    record_words: Constant
    table: Int64s
    """Open addressing, from the start of a bucket. An entry is 32 bits of hash over `node + 1`, or 0."""
    table_bits: Constant

    nodes: Int32s
    node_count: Constant = 0
    tiles: LaneArray
    """For each block, a tile per state word and one of hashes."""
    tile_words: Int64s
    """The same memory as `tiles`."""
    kept: LaneArray
    """For each block, the lanes that hold a candidate."""
    won: LaneArray
    cut: LaneArray
    fresh: Int64s
    """For each thread, a bit per candidate: it is the first of its state."""
    first_node: Int32s
    """For each word of `fresh`, the node that its first candidate becomes."""
    first_win: int = -1
    """A candidate, or -1."""
    has_cut: int = 0


class Worker(Struct):
    """What one thread has to itself."""

    state: State
    parents: LaneArray
    parent_words: Int64s
    """The same memory as `parents`."""
    grandparents: LaneArray
    grandparent_words: Int64s
    draws: Int64s
    queue: Int64s
    """Its share of the candidates, each under its hash."""
    queued: int = 0
    answers: Int64s
    """For each: the low half of the table entry of its state."""
    like_nodes: Int32s
    like_candidates: Int32s
    """Indexes of `queue`: those whose hash a node has, and those whose hash an earlier candidate has."""
    places: Int64s
    """In the table, of the candidates that it entered."""
    entered: int = 0


class OldShard(Struct):
    entries: Int64s
    filled: Bytes
    """For each bucket of the new shard, how many entries it has been given."""


class Walk(Struct):
    """Room for a walk along the edges, with an element per node."""

    marks: Bytes
    parents: Int32s
    queue: Int32s
    stop: Int64s
