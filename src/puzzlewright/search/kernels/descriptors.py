"""Describes a node for best-first search: its board, and hashes of what it has in common with other nodes.

Each is a sum over the bits of a state, or nearly, so it is brought from one node to the next by the bits in
which the two differ.
"""

from puzzlewright.native.kernel import count_bits, inlined, kernel, lowest_bit, shift_down
from puzzlewright.search.frontier_memory import Frontier, NicheKey
from puzzlewright.search.graph_memory import NodeStore, StoreCounter
from puzzlewright.search.kernels.hashing import chained
from puzzlewright.search.kernels.records import board_start

HASH_MASK = (1 << 31) - 1
_DISTRICT = 3
"""For a niche, the player's place is one of the squares of this size."""


@inlined
def short_hash(value: int) -> int:
    return shift_down(chained(0, value), 33)


@inlined
def word_count(store: NodeStore, frontier: Frontier) -> int:
    return min(store.state_words - store.prefix_words, (frontier.known_bits + 63) >> 6)


@kernel
def describe_root(store: NodeStore, frontier: Frontier) -> None:
    heuristic = frontier.heuristic
    for word in range(len(heuristic.board)):
        cells = heuristic.board[word] = store.codebook.origin[word]
        kind = frontier.class_of_plane[word // heuristic.tables.words]
        while cells and len(frontier.cell_contents) and kind >= frontier.player_classes:
            cell = word % heuristic.tables.words * 64 + lowest_bit(cells)
            cells &= cells - 1
            frontier.cell_contents[cell] ^= short_hash(-2 - kind)
            frontier.first_contents[cell] = frontier.cell_contents[cell]


@kernel
def learn_bits(store: NodeStore, frontier: Frontier) -> None:
    """Those that have joined the codebook since the last call."""
    span, bits = frontier.heuristic.tables.span, store.counters[StoreCounter.BITS.value]
    for bit in range(frontier.known_bits, bits):
        slot = store.codebook.slot_of_bit[bit]
        plane, cell = divmod(slot, span)
        kind = frontier.class_of_plane[plane]
        is_other = int(kind >= frontier.player_classes)
        # A bit says that an object has come or, where the root has it, gone.
        sign = 1 - 2 * (store.codebook.origin[slot >> 6] >> (slot & 63) & 1)
        frontier.terms[bit] = sign * (short_hash(kind * span + cell) << 32 | short_hash(-2 - kind))
        frontier.contributions[bit] = cell << 32 | is_other * short_hash(-2 - kind)
        frontier.matters[bit >> 6] |= int(kind >= 0) << (bit & 63)
        frontier.is_of_others[bit >> 6] |= is_other << (bit & 63)
    frontier.known_bits = bits


@inlined
def _change_cell(frontier: Frontier, cell: int, kind: int) -> None:
    """An object of a class, by its hash, comes or goes."""
    before = frontier.cell_contents[cell]
    after = frontier.cell_contents[cell] = before ^ kind
    frontier.contents += after - before
    if len(changed := frontier.is_changed):
        # The end of a column counts as beside the start of the next, which saves all tests.
        height, is_changed = frontier.heuristic.tables.height, int(after != frontier.first_contents[cell])
        at = cell + height
        beside = changed[at - height] + changed[at - 1] + changed[at + 1] + changed[at + height]
        frontier.shapes += (is_changed - changed[at]) * beside
        changed[at] = is_changed


@inlined
def describe(store: NodeStore, frontier: Frontier, node: int) -> int:
    """Brings the heuristic's board and the sums to a node. Returns its differences from the root."""
    first, changes, count = board_start(store, node), 0, 0
    for word in range(word_count(store, frontier)):
        state = store.records[first + word] & frontier.matters[word]
        frontier.busy_words[count] = word
        changes, count = changes + count_bits(state), count + (state != frontier.last_state[word])
    hashes = frontier.hashes
    for index in range(count):
        word = frontier.busy_words[index]
        state = store.records[first + word] & frontier.matters[word]
        bits, frontier.last_state[word] = state ^ frontier.last_state[word], state
        while bits:
            bit = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            slot, sign = store.codebook.slot_of_bit[bit], 2 * (state >> (bit & 63) & 1) - 1
            hashes += sign * frontier.terms[bit]
            frontier.heuristic.board[slot >> 6] ^= 1 << (slot & 63)
            if len(frontier.cell_contents):
                contribution = frontier.contributions[bit]
                _change_cell(frontier, contribution >> 32, contribution & HASH_MASK)
    frontier.hashes = hashes
    return changes


@inlined
def niche_key(frontier: Frontier, kind: int) -> int:
    """Of the node that was last described and assessed."""
    heuristic, key = frontier.heuristic, frontier.contents
    if kind <= NicheKey.UNMET.value:
        return heuristic.unmet if kind else 0
    if kind == NicheKey.PLACES.value and heuristic.player_count:
        player = heuristic.players[0]
        key += heuristic.columns[player] // _DISTRICT << 8 | heuristic.rows[player] // _DISTRICT
    return short_hash(key + frontier.shapes if kind == NicheKey.SHAPES.value else key)
