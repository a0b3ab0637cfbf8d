"""Turns records into lanes, and lanes into packed states.

The engine keeps a vector per slot, with a bit per board. A record wants a word per board, with a bit
per slot. One is the transpose of the other, and a *tile* of 64 vectors is eight 64 x 64 transposes done
side by side.
"""

from puzzlewright.engine.kernels.slots import flip_unrecorded, read
from puzzlewright.engine.state import State
from puzzlewright.native.kernel import exchange, inlined, kernel, no_lanes, prefetch, repeated
from puzzlewright.native.layout import VECTOR_WORDS, LaneArray, Lanes
from puzzlewright.search.memory import LEAD, LOW_HALF, TILE, Shared, Store, Worker

WORD_STRIDE = TILE * VECTOR_WORDS
"""In `tile_words`, from one word of a candidate's state to the next."""

# Odd numbers with well-mixed bits, as signed 64-bit integers.
_SPREAD = 0x9E3779B97F4A7C15 - (1 << 64)
_STIR = 0xD6E8FEB86659FD93 - (1 << 64)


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


@inlined
def place_in_tile(lane: int) -> int:
    """The word of a transposed tile that belongs to a lane."""
    return (lane & 63) * VECTOR_WORDS + (lane >> 6)


@inlined
def first_tile(store: Store, block: int) -> int:
    return block * (store.state_words + 1) * TILE


@inlined
def block_count(store: Store) -> int:
    return (store.node_count + store.lanes - 1) // store.lanes * len(store.movements)


@inlined
def first_word(store: Store, candidate: int) -> int:
    return first_tile(store, candidate >> 9) * VECTOR_WORDS + place_in_tile(candidate & 511)


@inlined
def _origin(store: Store, slot: int) -> Lanes:
    return repeated(-(store.codebook.origin[slot >> 6] >> (slot & 63) & 1))


@inlined
def _lock(store: Store) -> None:
    while exchange(store.shared, Shared.LOCK.value, 1):
        pass


@inlined
def _unlock(store: Store) -> int:
    """Returns the number of bits in the codebook."""
    bits: int = store.shared[Shared.BITS.value]
    exchange(store.shared, Shared.LOCK.value, 0)
    return bits


@kernel
def unpack(store: Store, worker: Worker, first: int, count: int) -> None:
    """Puts `count` of the round's nodes in the lanes. The other lanes get the origin."""
    state, words = worker.state, store.state_words - store.draw_words
    for index in range(words * TILE if count < 64 * VECTOR_WORDS else 0):
        worker.parents[index] = no_lanes()
    for lane in range(count):
        prefetch(store.records, store.nodes[first + min(lane + 2 * LEAD, count - 1)] * store.record_words)
        record = store.nodes[first + lane] * store.record_words + store.state_start
        if store.draw_words:
            worker.draws[lane] = store.records[record]
        record += store.draw_words
        place = place_in_tile(lane)
        for word in range(words):
            worker.parent_words[word * WORD_STRIDE + place] = store.records[record + word]
    for word in range(words):
        _transpose(worker.parents, word * TILE)
    _lock(store)
    for bit in range(min(_unlock(store), 64 * words)):
        slot = store.codebook.slot_of_bit[bit]
        wanted = worker.parents[bit + (bit >> 6)] ^ _origin(store, slot)
        flip_unrecorded(state, slot, (read(state, slot) ^ wanted) & state.lanes)


@inlined
def _parent_state(store: Store, index: int) -> int:
    parent: int = store.records[store.nodes[index] * store.record_words] & LOW_HALF
    return parent * store.record_words + store.state_start


@kernel
def note_grandparents(store: Store, worker: Worker, first: int, count: int) -> None:
    """Lays out the states that these nodes came from, as `pack` lays out their successors."""
    for lane in range(count):
        prefetch(store.records, _parent_state(store, first + min(lane + 2 * LEAD, count - 1)))
        record, place = _parent_state(store, first + lane), place_in_tile(lane)
        for word in range(store.state_words):
            worker.grandparent_words[word * WORD_STRIDE + place] = store.records[record + word]


@kernel
def going_on(store: Store, worker: Worker, block: int) -> Lanes:
    """The lanes of a packed block that did not just step back.

    About a third of all moves do, and this spares each of them two reads from main memory.
    """
    lanes, tile = no_lanes(), first_tile(store, block)
    for row in range(64):
        difference = no_lanes()
        for word in range(store.state_words):
            difference |= store.tiles[tile + word * TILE + row] ^ worker.grandparents[word * TILE + row]
        lanes |= (difference | difference * -1) >> 63 << row
    return lanes


@kernel
def _learn_slots(store: Store, state: State, lanes: Lanes) -> int:
    """Gives a bit to each slot that these lanes are the first to change. Returns the number of bits."""
    codebook, journal = store.codebook, state.move
    for entry in range(journal.count):
        slot = journal.slots[entry]
        if not codebook.bit_of_slot[slot] and (read(state, slot) ^ journal.before[entry]) & lanes:
            _lock(store)
            if not codebook.bit_of_slot[slot]:
                bit = store.shared[Shared.BITS.value]
                codebook.slot_of_bit[bit] = slot
                codebook.bit_of_slot[slot] = bit + 1
                store.shared[Shared.BITS.value] = bit + 1
            _unlock(store)
    _lock(store)
    return _unlock(store)


@kernel
def _hash(store: Store, tile: int) -> None:
    """A word of zeros adds nothing, so a hash stays good when the records grow wider."""
    for row in range(tile, tile + 64):
        total = no_lanes()
        for word in range(store.state_words):
            mixed = store.tiles[row + word * TILE] * (_SPREAD * (2 * word + 1))
            mixed = (mixed ^ mixed >> 32) * _STIR
            total += mixed ^ mixed >> 29
        store.tiles[row + store.state_words * TILE] = (total ^ total >> 32) * _STIR


@kernel
def pack(store: Store, state: State, block: int, lanes: Lanes) -> None:
    """Fills a block's tiles. If the codebook outgrows the records, the caller widens them and retries."""
    bits = _learn_slots(store, state, lanes)
    tile = first_tile(store, block)
    for lane in range(store.lanes if store.draw_words else 0):
        store.tile_words[tile * VECTOR_WORDS + place_in_tile(lane)] = state.draws[lane]
    for word in range(store.state_words - store.draw_words):
        first = tile + (store.draw_words + word) * TILE
        used = max(0, min(64, bits - 64 * word))
        for row in range(used):
            slot = store.codebook.slot_of_bit[64 * word + row]
            store.tiles[first + row] = read(state, slot) ^ _origin(store, slot)
        for row in range(used, 64):
            store.tiles[first + row] = no_lanes()
        if used:
            _transpose(store.tiles, first)
    _hash(store, tile)
