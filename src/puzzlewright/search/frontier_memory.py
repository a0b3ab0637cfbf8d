"""The memory of the kernels that pick the nodes of a best-first search."""

from enum import IntEnum
from typing import NamedTuple

from puzzlewright.native.layout import Bytes, Constant, Int32s, Int64s, LaneArray, Struct, Table
from puzzlewright.search.heuristic_memory import Heuristic
from puzzlewright.search.pruning.memory import Bound

PRIORITIES = 1 << 15
NICHES = 1 << 12
NICHE_STRIDE = 1 << 6
"""From one niche's lists to the next's. They overlap, which only disturbs the order."""
VISIT_LEVELS = 32
FAMILIES = 1 << 12
COUNTER_BITS = 15
PAIR_BITS = 16
SIGNATURE_BITS = 17
CENSUS_SHIFT, PAIRS_SHIFT = 1, 6
"""Of a node's mark."""


class NicheKey(IntEnum):
    """What the nodes of one niche have in common."""

    NOTHING = 0
    UNMET = 1
    CONTENTS = 2
    """How many cells have each content, without the player. So a crate on a switch is not one beside it."""
    PLACES = 3
    """That, and about where the player is."""
    SHAPES = 4
    """That, and how many changed cells lie side by side."""


class Ranking(NamedTuple):
    """The weights by which one queue orders nodes, lowest first. Counts are weighed in doublings."""

    share: int = 1
    """Of each round's nodes."""
    niche: int = NicheKey.NOTHING
    """The queue takes the best node of the niche that it has taken from least."""
    is_stack: int = 0
    """Of equals, the newest comes first."""

    depth: int = 0
    unmet: int = 0
    distance: int = 0
    approach: int = 0
    scatter: int = 0
    bound: int = 0
    """The proved one."""
    burden: int = 0
    """The weights of the unmet cells."""
    changes: int = 0
    """Differences from the root."""
    pairs: int = 0
    """Novelty: how often the rarest pair of a difference and one of this move's was seen at this estimate.

    To that is added the same for the last move that was not a walk, without the player. So the walks that
    follow a new idea are new too.
    """
    census: int = 0
    """How many moves, other than walks, have led to this many of each object."""
    census_visits: int = 0
    """How many nodes had this many of each object, and the player in this cell."""
    noise: int = 0
    """A random number below this is added."""


class Queues(Struct):
    """A linked list of nodes for each ranking, niche and priority. A node has a column for each link.

    Links and the ends of lists are one more than a node, or than a niche; 0 is none.
    """

    rankings: Table[Ranking]
    first_lists: Int32s
    """For each ranking, and one more: where its lists begin."""
    heads: Int32s
    tails: Int32s
    """A tail means nothing without a head."""

    # By ranking and niche.
    lowest: Int32s
    highest: Int32s
    """No list outside these holds a node of its own. `highest` is one too high, so 0 if it is empty."""
    visits: Int32s
    later_niches: Int32s

    # By ranking and the doublings of their visits: a queue of the niches that hold nodes.
    first_niches: Int32s
    last_niches: Int32s


class Frontier(Struct):
    """After its links a node has a *mark*. A walk takes the two counts in it over from its parent.

    | pairs without the player | census | whether it has been picked |
    """

    heuristic: Heuristic
    bound: Bound
    queues: Queues
    round_size: Constant
    splits_by_distance: Constant
    seed: Constant
    admitted: int = 0
    """The nodes before this one are in the queues."""
    siblings: Int32s
    """By the low bits of a parent: a list of its new nodes, linked by their first column."""

    class_of_plane: Int32s
    """A number that look-alikes share, or -1 for what seems not to matter. The player's come first."""
    player_classes: Constant
    has_look_alikes: Constant
    """Or decoration, or draws: two nodes can have one signature."""

    # For each bit of the codebook.
    known_bits: int = 0
    terms: Int64s
    """What it adds to `hashes`."""
    contributions: Int64s
    """Its cell, above what it changes in that cell's contents."""
    matters: Int64s
    is_of_others: Int64s
    """These two are masks of a state: what seems to matter, and of that what is not the player."""

    # Of the node that the heuristic's board shows.
    last_state: Int64s
    hashes: int = 0
    """Its census in the low half: how many there are of each class. Above, its signature: where they are."""
    cell_contents: Int32s
    """For each cell, a hash of what it holds. Empty unless a niche needs it."""
    first_contents: Int32s
    """Those of the root."""
    is_changed: Bytes
    """For each cell, between margins of a column: whether the two differ. Empty unless a niche needs it."""
    contents: int = 0
    shapes: int = 0

    weights: Int32s
    """For each cell. Empty unless a ranking has a `burden`."""
    fewest_unmet: int = 1 << 30
    near_misses: int = 0
    times_unmet: Int32s
    """How many nodes have had that few unmet cells, and for each cell in how many of them it was one."""

    # Of `kernels/novelty.py`.
    counts: Int32s
    pair_counts: LaneArray
    signatures: Int32s
    busy_words: Int32s
    """Scratch space: some of a state's words."""
