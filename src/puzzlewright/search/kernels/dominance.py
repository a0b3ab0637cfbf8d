"""Spares A* the work that nodes share when their boards differ only in where the player stands.

An action walks to a cell and presses a key, so its result does not depend on where the walk began. If it has
been listed for one such node, it need not be played for another, unless that gets there in fewer moves.

Both tables forget an entry when another takes its place, which only means that work is done again. What they
do find is compared whole.
"""

from puzzlewright.native.kernel import inlined, kernel, shift_down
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


class Dominance(Struct):
    column: Constant
    """It holds each node's *model*: a node whose state is the same but for the player, often itself."""
    others: Int64s
    """A mask of a state, without the bits of players."""
    known_bits: int = 0
    """So many of the codebook's are in the mask."""
    models: Int32s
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
def choose_model(dominance: Dominance, store: NodeStore, node: int) -> int:
    state, words = (
        node * store.record_words + store.state_start,
        min(store.state_words, len(dominance.others)),
    )
    digest = difference = 0
    for word in range(words):
        digest += mixed_word(store.records[state + word] & dominance.others[word], word)
    place = shift_down(digest, 32) & len(dominance.models) - 1
    model = dominance.models[place] - 1
    other = max(model, 0) * store.record_words + store.state_start
    for word in range(words):
        difference |= (store.records[state + word] ^ store.records[other + word]) & dominance.others[word]
    model = node if difference | model >> 63 else model
    dominance.models[place], store.columns[column(store, node, dominance.column)] = model + 1, model
    return int(model)


@kernel
def drop_dominated(dominance: Dominance, round: Round) -> None:
    """From the steps that have just been listed."""
    store, count = round.store, 0
    for index in range(round.node_count):
        node, step = round.nodes[index], round.steps[index]
        # A step without a cell is a plain move, of a board that has no walks.
        if (key := step >> KEY_SHIFT & KEY_MASK) >> KEY_BITS:
            action = (round.moved_bits[index] & LOW_HALF) << KEY_BITS | key & (1 << KEY_BITS) - 1
            action |= store.columns[column(store, node, dominance.column)] << 32
            high, cost = action & ~MAX_COST, min(cost_of(store, node) + (step >> COST_SHIFT), MAX_COST)
            place = (shift_down(mixed_word(high, 0), 32) ^ action & MAX_COST) & len(dominance.actions) - 1
            listed = dominance.actions[place] - high
            is_dominated = (listed > 0) & (listed <= cost)
            dominance.actions[place] = high + (listed if is_dominated else cost)
            round.nodes[index] = -1 if is_dominated else node
    # Apart, so that no lookup waits for the outcome of the one before.
    for index in range(round.node_count):
        node, round.steps[count] = round.nodes[index], round.steps[index]
        round.nodes[count], round.moved_bits[count] = node, round.moved_bits[index]
        count += node >= 0
    round.node_count, dominance.played = count, dominance.played + count
