"""Turns records into lanes, and lanes into packed states.

The engine keeps a vector per slot, with a bit per board. A record wants a word per board, with a bit
per slot. One is the transpose of the other, and a *tile* of 64 vectors is eight 64 x 64 transposes done
side by side.
"""

from puzzlewright.engine.kernels.slots import flip_unrecorded, read
from puzzlewright.engine.state import State
from puzzlewright.native.kernel import (
    exchange,
    inlined,
    kernel,
    no_lanes,
    prefetch,
    repeated,
    shift_down,
    shift_in,
)
from puzzlewright.native.layout import VECTOR_WORDS, Int32s, LaneArray, Lanes
from puzzlewright.search.graph_memory import (
    LOW_HALF,
    PREFETCH_DISTANCE,
    TILE,
    NodeStore,
    Round,
    StoreCounter,
    Workspace,
)
from puzzlewright.search.kernels.hashing import hash_of, mixed

WORD_STRIDE = TILE * VECTOR_WORDS
"""In `tile_words`, from one word of a candidate's state to the next."""


@inlined
def _swap_bits(low: Lanes, high: Lanes, distance: int, mask: int) -> tuple[Lanes, Lanes]:
    difference = (low >> distance ^ high) & mask
    return low ^ difference << distance, high ^ difference


@inlined
def _transpose_step(tiles: LaneArray, first: int, distance: int, far_mask: int, near_mask: int) -> None:
    """Two of the six rounds of a transpose, which swap ever smaller squares across the diagonal."""
    for quarter in range(16):
        at = first + quarter % distance + quarter // distance * 4 * distance
        a, c = _swap_bits(tiles[at], tiles[at + 2 * distance], 2 * distance, far_mask)
        b, d = _swap_bits(tiles[at + distance], tiles[at + 3 * distance], 2 * distance, far_mask)
        tiles[at], tiles[at + distance] = _swap_bits(a, b, distance, near_mask)
        tiles[at + 2 * distance], tiles[at + 3 * distance] = _swap_bits(c, d, distance, near_mask)


@kernel
def _transpose(tiles: LaneArray, first: int) -> None:
    _transpose_step(tiles, first, 16, 0x00000000FFFFFFFF, 0x0000FFFF0000FFFF)
    _transpose_step(tiles, first, 4, 0x00FF00FF00FF00FF, 0x0F0F0F0F0F0F0F0F)
    _transpose_step(tiles, first, 1, 0x3333333333333333, 0x5555555555555555)


@kernel
def first_lanes(count: int) -> Lanes:
    lanes = no_lanes()
    for word in range((count + 63) >> 6):
        lanes = shift_in(lanes, -1 if word else shift_down(-1, -count & 63))
    return lanes


@inlined
def place_in_tile(lane: int) -> int:
    """The word of a transposed tile that belongs to a lane."""
    return (lane & 63) * VECTOR_WORDS + (lane >> 6)


@inlined
def first_tile(store: NodeStore, block: int) -> int:
    return block * (store.state_words + 1) * TILE


@inlined
def blocks_per_batch(round: Round) -> int:
    return 1 if round.has_steps else round.store.key_count


@inlined
def batch_and_key(round: Round, block: int) -> tuple[int, int]:
    return divmod(round.first_block + block, blocks_per_batch(round))


@inlined
def first_word(store: NodeStore, candidate: int) -> int:
    return first_tile(store, candidate >> 9) * VECTOR_WORDS + place_in_tile(candidate & 511)


@inlined
def _origin(store: NodeStore, slot: int) -> Lanes:
    return repeated(-(store.codebook.origin[slot >> 6] >> (slot & 63) & 1))


@inlined
def _lock(store: NodeStore) -> None:
    while exchange(store.counters, StoreCounter.LOCK.value, 1):
        pass


@inlined
def _unlock(store: NodeStore) -> int:
    """Returns the number of bits in the codebook."""
    bits: int = store.counters[StoreCounter.BITS.value]
    exchange(store.counters, StoreCounter.LOCK.value, 0)
    return bits


@kernel
def unpack(
    round: Round, workspace: Workspace, nodes: Int32s, first: int, count: int, after_walks: bool
) -> None:
    """Puts `count` of some nodes in the lanes. The other lanes get the origin."""
    store = round.store
    state, words = workspace.state, store.state_words - store.prefix_words
    for index in range(words * TILE if count < 64 * VECTOR_WORDS else 0):
        workspace.parents[index] = no_lanes()
    for lane in range(count):
        prefetch(
            store.records,
            nodes[first + min(lane + 2 * PREFETCH_DISTANCE, count - 1)] * store.record_words,
        )
        record = nodes[first + lane] * store.record_words + store.state_start
        if store.prefix_words:
            workspace.prefixes[lane] = workspace.new_prefixes[lane] = store.records[record]
        record += store.prefix_words
        place = place_in_tile(lane)
        for word in range(words):
            workspace.parent_words[word * WORD_STRIDE + place] = store.records[record + word]
        if after_walks:
            left, reached = round.moved_bits[first + lane] >> 32, round.moved_bits[first + lane] & LOW_HALF
            workspace.parent_words[(left >> 6) * WORD_STRIDE + place] ^= 1 << (left & 63)
            workspace.parent_words[(reached >> 6) * WORD_STRIDE + place] ^= 1 << (reached & 63)
    for word in range(words):
        _transpose(workspace.parents, word * TILE)
    _lock(store)
    for bit in range(min(_unlock(store), 64 * words)):
        slot = store.codebook.slot_of_bit[bit]
        wanted = workspace.parents[bit + (bit >> 6)] ^ _origin(store, slot)
        flip_unrecorded(state, slot, (read(state, slot) ^ wanted) & state.lanes)


@inlined
def _parent_state(round: Round, index: int) -> int:
    store = round.store
    parent: int = store.records[round.nodes[index] * store.record_words] & LOW_HALF
    return parent * store.record_words + store.state_start


@kernel
def note_grandparents(round: Round, workspace: Workspace, first: int, count: int) -> None:
    """Lays out the states that these nodes came from, as `pack` lays out their successors."""
    store = round.store
    for lane in range(count):
        prefetch(store.records, _parent_state(round, first + min(lane + 2 * PREFETCH_DISTANCE, count - 1)))
        record, place = _parent_state(round, first + lane), place_in_tile(lane)
        for word in range(store.state_words):
            workspace.grandparent_words[word * WORD_STRIDE + place] = store.records[record + word]


@kernel
def not_stepping_back(round: Round, workspace: Workspace, block: int) -> Lanes:
    """The lanes of a packed block that did not just step back.

    About a third of all moves do, and this spares each of them two reads from main memory.
    """
    store = round.store
    lanes, tile = no_lanes(), first_tile(store, block)
    for row in range(64):
        difference = no_lanes()
        for word in range(store.state_words):
            difference |= round.tiles[tile + word * TILE + row] ^ workspace.grandparents[word * TILE + row]
        lanes |= (difference | difference * -1) >> 63 << row
    return lanes


@inlined
def bit_for(store: NodeStore, slot: int) -> int:
    """Gives the slot the next bit of the codebook, if it has none."""
    codebook = store.codebook
    if not codebook.bit_of_slot[slot]:
        bit = store.counters[StoreCounter.BITS.value]
        codebook.slot_of_bit[bit] = slot
        codebook.bit_of_slot[slot] = store.counters[StoreCounter.BITS.value] = bit + 1
    return int(codebook.bit_of_slot[slot] - 1)


@inlined
def is_too_narrow(store: NodeStore) -> bool:
    return bool(store.counters[StoreCounter.BITS.value] > 64 * (store.state_words - store.prefix_words))


@kernel
def _learn_slots(store: NodeStore, state: State, lanes: Lanes) -> int:
    """Gives a bit to each slot that these lanes are the first to change. Returns the number of bits."""
    codebook, journal = store.codebook, state.move
    for entry in range(journal.count):
        slot = journal.slots[entry]
        if not codebook.bit_of_slot[slot] and (read(state, slot) ^ journal.before[entry]) & lanes:
            _lock(store)
            bit_for(store, slot)
            _unlock(store)
    _lock(store)
    return _unlock(store)


@kernel
def _hash(round: Round, tile: int) -> None:
    store = round.store
    for row in range(tile, tile + 64):
        total = no_lanes()
        for word in range(store.state_words):
            total += mixed(round.tiles[row + word * TILE], word)
        round.tiles[row + store.state_words * TILE] = hash_of(total)


@kernel
def pack(round: Round, workspace: Workspace, block: int, lanes: Lanes) -> None:
    """Fills a block's tiles. If the codebook outgrows the records, the caller widens them and retries."""
    store, state = round.store, workspace.state
    bits = _learn_slots(store, state, lanes)
    tile = first_tile(store, block)
    for lane in range(round.most_lanes if store.prefix_words else 0):
        round.tile_words[tile * VECTOR_WORDS + place_in_tile(lane)] = workspace.new_prefixes[lane]
    for word in range(store.state_words - store.prefix_words):
        first = tile + (store.prefix_words + word) * TILE
        used = max(0, min(64, bits - 64 * word))
        for row in range(used):
            slot = store.codebook.slot_of_bit[64 * word + row]
            round.tiles[first + row] = read(state, slot) ^ _origin(store, slot)
        for row in range(used, 64):
            round.tiles[first + row] = no_lanes()
        if used:
            _transpose(round.tiles, first)
    _hash(round, tile)
