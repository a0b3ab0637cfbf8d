"""The memory that the search kernels work in.

A *node* is a state that has been seen. Its record is a row of 64-bit words:

    | depth, key, parent | edges (optional) | root, draws (optional) | one bit per slot in the codebook |

The last two parts are its state. The *prefix* word is there in a game of chance, to count the draws so far,
and in a graph with several roots, to keep their states apart.

A *round* expands a list of nodes, a *batch* of lanes at a time. Each batch and key gives a *block* of
successors, and a *candidate* is `512 * block + lane`. A *move* is `key << KEY_SHIFT | node`.

A mouse level has a key for each cell, so its blocks may not fit in memory at once. Then a round plays only a
run of them, and the next goes on from there. That is the same order, so the nodes get the same numbers.
"""

from enum import IntEnum

from puzzlewright.engine.state import State
from puzzlewright.native.layout import Bytes, Constant, Int32s, Int64s, LaneArray, Lanes, Struct
from puzzlewright.search.pruning.memory import Deadlocks

KEY_SHIFT, DEPTH_SHIFT = 32, 51
MAX_DEPTH = (1 << 12) - 1
"""A record's depth stops here. It only orders best-first search."""
LOW_HALF = (1 << 32) - 1
MAX_NODES = (1 << 31) - 2

SHARD_BITS = 6
"""The table is split by the top bits of the hash, and each shard belongs to one thread."""
PROVISIONAL = 1 << 31
"""Marks a table entry that names a candidate of this round instead of a node."""

PREFETCH_DISTANCE = 16
"""How many candidates ahead memory is fetched."""

TILE = 65
"""Vectors from one word of a block's states to the next: 64, and one to spread them over the cache."""


class Edge(IntEnum):
    """Where a key leads, if not to a node."""

    NOWHERE = -1
    """It changes nothing, is not allowed, starts a chain that never ends, or leads to a proved deadlock."""
    WIN = -2
    UNKNOWN = -3


class StoreCounter(IntEnum):
    """What threads change together in a store."""

    LOCK = 0
    BITS = 1
    IS_TABLE_FULL = 2


class RoundCounter(IntEnum):
    """What threads change together in a round."""

    NEXT_BLOCK = 0
    HAS_WON = 1
    IS_OVERWORKED = 2
    """The lanes of some batch ran past the bound on work, which they share."""


class RootEnd(IntEnum):
    """How the search from one of several roots stands, until a move wins."""

    OPEN = -1
    GIVEN_UP = -2
    AT_STATE_LIMIT = -3


class Codebook(Struct):
    """Gives a bit to each slot that has been seen to differ from the origin.

    Most slots never do, so learning this as the search goes packs states tighter than analysis could.
    A state that was stored earlier has zeros in the later bits, which is right for it.
    """

    origin: Int64s
    bit_of_slot: Int32s
    """One more than the bit, or 0."""
    slot_of_bit: Int32s


class NodeStore(Struct):
    """The nodes of a search."""

    codebook: Codebook
    counters: Int64s
    key_count: Constant

    size: int
    records: Int64s
    edges: Int32s
    """The same memory as `records`."""
    keeps_edges: Constant
    state_start: Constant
    """Where in a record the state begins."""
    prefix_words: Constant
    state_words: Constant
    record_words: Constant
    table: Int64s
    """Open addressing, from the start of a bucket. An entry is 32 bits of hash over `node + 1`, or 0."""
    table_bits: Constant


class Round(Struct):
    """The successors of a list of nodes, on their way into a store."""

    store: NodeStore
    counters: Int64s
    play_move: Constant
    """The address of the engine's entry point."""
    lanes: Constant
    key_codes: Int32s
    stops_at_win: Constant

    nodes: Int32s
    node_count: int = 0
    first_block: int = 0
    """How many blocks of these nodes earlier rounds have played."""
    most_blocks: int
    chunk: Constant
    """How many blocks a thread takes at a time."""
    tiles: LaneArray
    """For each block, a tile per state word and one of hashes."""
    tile_words: Int64s
    """The same memory as `tiles`."""
    kept: LaneArray
    """For each block, the lanes that hold a candidate."""
    won: LaneArray
    endless: LaneArray
    cut: LaneArray
    fresh: Int64s
    """For each thread, a bit per candidate: it is the first of its state."""
    first_node: Int32s
    """For each word of `fresh`, the node that its first candidate becomes."""

    first_win: int = -1
    first_endless: int = -1
    """Both are a move, or -1."""
    winning_batch: int = 0
    has_cut: int = 0


class Workspace(Struct):
    """What one thread has to itself in a round."""

    state: State
    deadlocks: Deadlocks
    parents: LaneArray
    parent_words: Int64s
    """The same memory as `parents`."""
    grandparents: LaneArray
    grandparent_words: Int64s
    prefixes: Int64s
    """Of the parent in each lane."""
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
    work: int = 0
    """That the engine has done for it."""


class OldShard(Struct):
    entries: Int64s
    filled: Bytes
    """For each bucket of the new shard, how many entries it has been given."""


class Traversal(Struct):
    """Room for breadth-first search along stored edges, with an element per node."""

    keys: Int32s
    """One more than the key that reached it from its node in `parents`, or 0."""
    parents: Int32s
    queue: Int32s
    stop: Int64s


class Marks(Struct):
    can_win: Bytes
    """For each node."""


class Roots(Struct):
    """Breadth-first search from several boards, each the root of a tree. Arrays have an element per root."""

    round: Round
    workspace: Workspace
    play_opening: Constant
    """The address of the engine's entry point."""
    count: Constant = 0
    boards: Int64s
    """The bitboards of the lasting planes, as the boards are written."""

    ends: Int64s
    """The first winning move, or a `RootEnd`."""
    sizes: Int64s
    depths: Int64s
    """Of the deepest node."""
    most_nodes: Constant = 0
    """A root with more is given up."""
    state_limit: Constant = 0
    """A root with this many begins no other layer."""
    most_work: Constant
    room: Constant = 0
    """The store can take this many nodes."""

    next_node: int = 0
    layer_end: int = 0
    depth: int = 0
    won_after: Int64s
    """In the last replay, after how many moves it was won; or -1."""
    failed: Lanes = 0
    """In the last replay a chain never ended or met a bound, or a move was not allowed."""
