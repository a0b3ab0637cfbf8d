"""How new a node is to best-first search. The tables are by hash, and a collision only disturbs the order."""

from puzzlewright.native.kernel import (
    count_bits,
    highest_bit,
    inlined,
    lowest_bit,
    no_lanes,
    repeated,
    shift_in,
    zero_words,
)
from puzzlewright.native.layout import VECTOR_WORDS
from puzzlewright.search.frontier_memory import COUNTER_BITS, PAIR_BITS, SIGNATURE_BITS, Frontier
from puzzlewright.search.graph_memory import NodeStore
from puzzlewright.search.kernels.descriptors import HASH_MASK, short_hash, word_count
from puzzlewright.search.kernels.records import board_start

_MOST_NEW_BITS = 6
"""Of one move, for which pairs are counted."""


@inlined
def count_kind(frontier: Frontier, table: int, kind: int) -> int:
    """Counts one more of a kind, and returns how often its count has doubled."""
    index = table << COUNTER_BITS | short_hash(kind) & (1 << COUNTER_BITS) - 1
    frontier.counts[index] += 1
    return highest_bit(frontier.counts[index])


@inlined
def count_pairs(
    store: NodeStore, frontier: Frontier, node: int, parent: int, estimate: int
) -> tuple[int, int]:
    """Counts the last move's pairs among the nodes of one estimate.

    Returns the doublings of the rarest, and of the rarest that does not involve the player.

    These are Morris counters: one that has doubled k times does so again with a chance of 2^-k. A vector
    holds those of one new bit with a whole word of a state, and its word k says which have passed k.
    """
    count, words, first = 0, word_count(store, frontier), board_start(store, node)
    for word in range(words):
        frontier.busy_words[count] = word
        count += bool(store.records[first + word] & frontier.matters[word])
    may_rise, short, others_short, left = no_lanes(), no_lanes(), no_lanes(), _MOST_NEW_BITS
    for _ in range(1 + lowest_bit(short_hash(node) | 1 << VECTOR_WORDS)):
        may_rise = shift_in(may_rise, -1)
    for word in range(words):
        bits = store.records[first + word] & frontier.matters[word]
        bits &= ~store.records[board_start(store, parent) + word]
        while bits and left:
            row = short_hash(estimate << 32 | 64 * word + lowest_bit(bits))
            is_other = -(frontier.is_of_others[word] >> lowest_bit(bits) & 1)
            bits &= bits - 1
            left -= 1
            for index in range(count):
                other = frontier.busy_words[index]
                partners = repeated(store.records[first + other] & frontier.matters[other])
                place = row + other & (1 << PAIR_BITS) - 1
                passed = frontier.pair_counts[place]
                short |= partners & ~passed
                others_short |= partners & ~passed & (frontier.is_of_others[other] & is_other)
                frontier.pair_counts[place] = passed | partners & shift_in(passed, -1) & may_rise
    return count_bits(zero_words(short)), count_bits(zero_words(others_short))


@inlined
def is_repeat(frontier: Frontier) -> bool:
    """Whether a recent node seems to have differed from the one described only in looks and draws."""
    signature = frontier.hashes >> 32 & HASH_MASK
    place = signature & (1 << SIGNATURE_BITS) - 1
    was_seen = bool(frontier.signatures[place] == ~signature)
    frontier.signatures[place] = ~signature
    return was_seen
