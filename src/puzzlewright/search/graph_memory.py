"""The memory that the kernels of a graph work in.

A *node* is a state that has been seen. Its record is a row of 64-bit words:

    | header | columns (optional) | prefix (optional) | one bit per slot in the codebook |

The *header* is the step that led to it: the cost so far, in moves, then the key and the parent. *Columns*
have 32 bits each, and hold the node's edges or what a strategy knows of it. The last two parts are its state.
The *prefix* holds what the board does not: the node's root, the state of the throttle, and the draws so far.

A *round* expands a list of nodes, a *batch* of lanes at a time. Each batch and key gives a *block* of
successors, and a *candidate* is `512 * block + lane`. Or the list has a node once for each of its *steps*,
and a batch gives one block, in which each lane has a key of its own. That is so where steps are actions, and
where all the moves of a few nodes fit in one batch.

A mouse level has a key for each cell, so its blocks may not fit in memory at once. Then a round plays only a
run of them, and the next goes on from there. That is the same order, so the nodes get the same numbers.
"""

from enum import IntEnum

from puzzlewright.engine.state import State
from puzzlewright.native.layout import Bytes, Constant, Int32s, Int64s, LaneArray, Struct
from puzzlewright.search.pruning.memory import Deadlocks
from puzzlewright.search.walk_memory import Walks

KEY_SHIFT, COST_SHIFT = 32, 51
KEY_MASK = (1 << COST_SHIFT - KEY_SHIFT) - 1
MAX_COST = (1 << 12) - 1
"""A header's cost stops here, and is then a lower bound."""
THROTTLE_SHIFT, ROOT_SHIFT = 32, 48
THROTTLE_MASK = (1 << ROOT_SHIFT - THROTTLE_SHIFT) - 1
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


class Ending(IntEnum):
    """How a step can fail to lead to a node."""

    WON = 0
    CUT = 1
    """Nothing is known of where it leads: a bound of the engine stopped it, or only a play can follow it."""
    ENDLESS = 2
    LEFT = 3


ENDINGS = len(Ending)


class Stage(IntEnum):
    """Of a round. Threads share the last three."""

    READY = 0
    EXPAND = 1
    DEDUPLICATE = 2
    WRITE = 3


class Pause(IntEnum):
    """Why a search's kernel returned. Calling it again goes on from there."""

    NONE = 0
    FINISHED = 1
    TURN_OVER = 2
    SHARE = 3
    """Each thread is to call `take_share`."""
    NEEDS_ROOM = 4
    TOO_NARROW = 5
    """The codebook has outgrown the records."""
    OVERWORKED = 6
    """The lanes of a batch ran past the bound on work, which they share."""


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

    size: int = 0
    room: int = 0
    """The records and the table can take this many nodes."""
    root_count: int = 1
    """The first nodes, which have no parent."""
    records: Int64s
    columns: Int32s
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
    key_codes: Int32s
    throttle: Int32s
    """`Problem.throttle`."""
    stops_at_win: Constant
    """The round that finds a win stores nothing, and so must be the last."""

    # Set between calls.
    most_picked: Constant = 0
    most_blocks: Constant = 0
    most_threads: Constant = 1
    """These three are for one round."""
    workspace_count: Constant = 0
    pause_at: Constant = 0
    pause_at_work: Constant = 0
    """A turn is over at this `expanded`, or at this work of the first thread."""

    picked: Int32s
    picked_count: int = 0
    """The nodes that the strategy wants expanded."""
    listed: int = 0
    listing: int = 0
    """So many of them are done, and so many more are in `nodes`."""
    nodes: Int32s
    node_count: int = 0
    """For each lane in turn."""

    is_in_actions: Constant
    walks: Walks
    has_steps: int = 0
    steps: Int64s
    """If lanes have keys of their own, then for each of `nodes`: its cost and key, as in a header."""
    moved_bits: Int64s
    """With walks, in its halves: the two bits of the state that its walk flips."""
    keeps_cheapest: Constant = 0
    """A node's header is replaced when a cheaper step leads to it."""
    targets: Int32s
    """Then for each candidate, its node. After a round, the first are the nodes that have become cheaper."""
    cheaper_count: int = 0

    most_lanes: Constant
    lanes: int = 0
    """Of a batch: the most, or one while each move needs the bound on work to itself."""
    stage: int = 0
    first_block: int = 0
    """How many blocks of these nodes earlier rounds have played."""
    block_count: int = 0
    threads: int = 1
    chunk: Constant
    """How many blocks a thread takes at a time."""

    tiles: LaneArray
    """For each block, a tile per state word and one of hashes."""
    tile_words: Int64s
    """The same memory as `tiles`."""
    kept: LaneArray
    """For each block, the lanes that hold a candidate."""
    ended: LaneArray
    """For each block and `Ending`, its lanes."""
    fresh: Int64s
    """For each thread, a bit per candidate: it is the first of its state."""
    first_node: Int32s
    """For each word of `fresh`, the node that its first candidate becomes."""

    expanded: int = 0
    endings: Int64s
    """For each root and `Ending`, the header of the cheapest step that ended so; or 0."""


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
    new_prefixes: Int64s
    """Of the parent in each lane, and of its successor."""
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


class Rehashing(Struct):
    first_shard: Int64s
    """A copy, since it moves onto itself."""
    filled: Bytes
    """For each bucket of a new shard, how many entries it has been given."""


class Tree(Struct):
    """One root's nodes, in breadth-first order, on their way to another graph."""

    headers: Int64s
    """Their parents are indexes of this."""
    prefixes: Int64s
    states: Int64s
    """A row for each, of the bits in which it differs from the root."""
    slot_of_bit: Int32s
    expanded: Constant
    """So many come first whose successors are all there."""
    endings: Int64s
    """As in a round."""
    nodes: Int32s
    """Set to the node that each has become."""


class Path(Struct):
    keys: Int32s
    """Indexes of the problem's, last first."""
    length: int = 0
