"""Spares A* the work that nodes share when their boards differ only in where the player stands.

An action walks to a cell and presses a key, so its result does not depend on where the walk began. If it has
been listed for one such node, it need not be played for another, unless that gets there in fewer moves.

Both tables forget an entry when another takes its place, which only means that work is done again. What they
do find is compared whole.
"""

from puzzlewright.native.kernel import inlined, kernel, prefetch, shift_down
from puzzlewright.native.layout import Constant, Int32s, Int64s, Struct
from puzzlewright.search.graph_memory import (
    COST_SHIFT,
    KEY_MASK,
    KEY_SHIFT,
    LOW_HALF,
    MAX_COST,
    NodeStore,
    Round,
    StoreCounter,
)
from puzzlewright.search.kernels.hashing import mixed_word
from puzzlewright.search.kernels.records import column, cost_of
from puzzlewright.search.walk_memory import KEY_BITS, Walks

_CACHED_WORDS = 1 << 15
"""A larger table is worth a pass that fetches its entries."""


class Dominance(Struct):
    column: Constant
    """It holds each node's *model*: a node whose state is the same but for the player, often itself."""
    others: Int64s
    """A mask of a state, without the bits of players."""
    known_bits: int = 0
    """So many of the codebook's are in the mask."""
    last_nodes: Int32s
    """By hash: one more than a node, or 0. The length is a power of two."""
    actions: Int64s
    """By hash: a model, a player in a cell and a key, with the least cost listed in place of the last bits.

    The place of an entry tells what those bits were. So the length, a power of two, exceeds `MAX_COST`.
    """
    played: int = 0
    """The steps that it has let through."""


@kernel
def learn_players(dominance: Dominance, store: NodeStore, walks: Walks, span: int) -> None:
    """Brings the mask up to date with the codebook."""
    for bit in range(dominance.known_bits, store.counters[StoreCounter.BITS.value]):
        for player in range(len(walks.players)):
            if store.codebook.slot_of_bit[bit] // span == walks.players[player]:
                dominance.others[store.prefix_words + (bit >> 6)] &= ~(1 << (bit & 63))
    dominance.known_bits = store.counters[StoreCounter.BITS.value]


@inlined
def _other_word(dominance: Dominance, store: NodeStore, node: int, word: int) -> int:
    return int(store.records[node * store.record_words + store.state_start + word] & dominance.others[word])


@kernel
def propose_models(dominance: Dominance, store: NodeStore, first: int, end: int) -> None:
    """For each of some new nodes, notes the last with its hash, or -1. Memory is fetched a pass ahead."""
    for node in range(first, end):
        digest = 0
        for word in range(min(store.state_words, len(dominance.others))):
            digest += mixed_word(_other_word(dominance, store, node, word), word)
        place = store.columns[column(store, node, dominance.column)] = (
            shift_down(digest, 32) & len(dominance.last_nodes) - 1
        )
        prefetch(dominance.last_nodes, place)
    for node in range(first, end):
        place = store.columns[column(store, node, dominance.column)]
        last, dominance.last_nodes[place] = dominance.last_nodes[place] - 1, node + 1
        store.columns[column(store, node, dominance.column)] = last
        prefetch(store.records, max(last, 0) * store.record_words + store.state_start)


@inlined
def choose_model(dominance: Dominance, store: NodeStore, node: int) -> int:
    """For each node in turn, after `propose_models`. Returns an earlier node of the same model, or -1."""
    last = store.columns[column(store, node, dominance.column)]
    other, difference = max(last, 0), last >> 63
    for word in range(min(store.state_words, len(dominance.others))):
        difference |= _other_word(dominance, store, node, word) ^ _other_word(dominance, store, other, word)
    model = store.columns[column(store, other, dominance.column)]
    store.columns[column(store, node, dominance.column)] = node if difference else model
    return -1 if difference else int(last)


@inlined
def _entry(dominance: Dominance, round: Round, index: int) -> tuple[int, int]:
    """For a step: its place in `actions`, and its entry there without a cost."""
    model = round.store.columns[column(round.store, round.nodes[index], dominance.column)]
    key = round.steps[index] >> KEY_SHIFT & (1 << KEY_BITS) - 1
    action = model << 32 | (round.moved_bits[index] & LOW_HALF) << KEY_BITS | key
    place = shift_down(mixed_word(action & ~MAX_COST, 0), 32) ^ action & MAX_COST
    return place & len(dominance.actions) - 1, action & ~MAX_COST


@kernel
def drop_dominated(dominance: Dominance, round: Round) -> None:
    """From the steps that have just been listed."""
    for index in range(round.node_count if len(dominance.actions) > _CACHED_WORDS else 0):
        place, _ = _entry(dominance, round, index)
        prefetch(dominance.actions, place)
    for index in range(round.node_count):
        node, step = round.nodes[index], round.steps[index]
        # A step without a cell is a plain move, of a board that has no walks.
        if (step >> KEY_SHIFT & KEY_MASK) >> KEY_BITS:
            place, entry = _entry(dominance, round, index)
            cost = min(cost_of(round.store, node) + (step >> COST_SHIFT), MAX_COST)
            listed = dominance.actions[place] - entry
            is_dominated = (listed > 0) & (listed <= cost)
            dominance.actions[place] = entry + (listed if is_dominated else cost)
            round.nodes[index] = -1 if is_dominated else node
    count = 0
    for index in range(round.node_count):
        node, round.steps[count] = round.nodes[index], round.steps[index]
        round.nodes[count], round.moved_bits[count] = node, round.moved_bits[index]
        count += node >= 0
    round.node_count, dominance.played = count, dominance.played + count
