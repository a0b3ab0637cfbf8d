"""The memory of the kernels that choose which nodes a best-first search expands."""

from typing import NamedTuple

from puzzlewright.native.layout import Constant, Int32s, Int64s, LaneArray, Struct, Table
from puzzlewright.search.heuristic_memory import Heuristic

PRIORITIES = 1 << 15
BANDS = 64
BAND_WIDTH = PRIORITIES // BANDS
COUNTER_BITS = 15
PAIR_BITS = 16
SIGNATURE_BITS = 17


class Ranking(NamedTuple):
    """The weights by which one queue orders nodes, lowest first. Counts are weighed in doublings."""

    share: int = 1
    """Of each round's nodes."""
    is_cyclic: int = 0
    """It has a band of priorities for each number of unmet cells, and takes from the bands in turn."""
    is_stack: int = 0
    """Of equals, the newest comes first."""

    depth: int = 0
    unmet: int = 0
    distance: int = 0
    approach: int = 0
    scatter: int = 0
    changes: int = 0
    """Differences from the root."""
    pairs: int = 0
    """Novelty: how often the rarest pair of a difference and one of this move's was seen at this estimate."""
    census: int = 0
    """How many moves, other than walks, have led to this many of each object."""
    census_visits: int = 0
    """How many nodes had this many of each object, and the player in this cell."""


class Frontier(Struct):
    """The nodes not yet expanded, in a linked list for each ranking and priority.

    A node's columns are its link in each ranking, and then a mark: twice its `Ranking.census`, which a walk
    takes over from its parent, and one more once it has been picked.
    """

    heuristic: Heuristic
    rankings: Table[Ranking]
    heads: Int32s
    tails: Int32s
    """By ranking and priority: one more than a node, or 0. A tail means nothing without a head."""
    lowest: Int32s
    highest: Int32s
    """By ranking and band: no list outside these holds a node."""
    last_band: Int32s
    """By ranking: the band that a cyclic one last took from."""
    admitted: int = 0
    """The nodes before this one are in the lists."""

    watch_of_plane: Int32s
    """An index of `Heuristic.watched`, or -1."""
    class_of_plane: Int32s
    """A number that look-alikes share, or -1 for what seems not to matter. The player's come first."""
    player_classes: Constant
    has_look_alikes: Constant
    """Or decoration, or draws: two nodes can have one signature."""

    # For each bit of the codebook.
    known_bits: int = 0
    board_bit: Int32s
    """Its bit in `Heuristic.board`, or less than 0."""
    terms: Int64s
    """What it adds to `hashes`."""
    matters: Int64s
    is_of_others: Int64s
    """These two are masks of a state: what seems to matter, and of that what is not the player."""

    last_state: Int64s
    """Of the node that the heuristic's board shows."""
    hashes: int = 0
    """Its census in the low half: how many there are of each class. Above, its signature: where they are."""

    # Tables by hash. A collision only disturbs the order.
    counts: Int32s
    pair_counts: LaneArray
    signatures: Int32s
    busy_words: Int32s
    """Scratch space: the words in which one node has bits that matter."""
