"""The set of states seen, and the records of its nodes."""

from puzzlewright.native.kernel import (
    count_bits,
    first_lane,
    inlined,
    kernel,
    lowest_bit,
    prefetch,
    shift_down,
    word_of,
)
from puzzlewright.native.layout import MAX_LANES, VECTOR_WORDS
from puzzlewright.search.kernels.packing import first_tile, place_in_tile
from puzzlewright.search.memory import (
    DEPTH_SHIFT,
    KEY_SHIFT,
    LOW_HALF,
    PROVISIONAL,
    SHARD_BITS,
    TILE,
    Edge,
    OldShard,
    Shared,
    Store,
    Worker,
)

_WORD_STRIDE = TILE * VECTOR_WORDS
_LEAD = 16
"""How many candidates ahead a record is fetched. Its table entry is fetched twice as far ahead."""


@inlined
def _block_count(store: Store) -> int:
    return (store.node_count + store.lanes - 1) // store.lanes * len(store.movements)


@inlined
def _home(store: Store, entry: int) -> int:
    return shift_down(entry, 64 - store.table_bits)


@inlined
def _after(store: Store, place: int) -> int:
    """Probing wraps around within a shard."""
    within = (1 << store.table_bits - SHARD_BITS) - 1
    return place & ~within | place + 1 & within


@inlined
def _first_word(store: Store, candidate: int) -> int:
    return first_tile(store, candidate >> 9) * VECTOR_WORDS + place_in_tile(candidate & 511)


@inlined
def _is_same(store: Store, candidate: int, entry: int) -> bool:
    mine, difference = _first_word(store, candidate), 0
    if entry & PROVISIONAL:
        other = _first_word(store, entry & PROVISIONAL - 1)
        for word in range(store.state_words):
            at = word * _WORD_STRIDE
            difference |= store.tile_words[mine + at] ^ store.tile_words[other + at]
    else:
        other = ((entry & LOW_HALF) - 1) * store.record_words + store.state_start
        for word in range(store.state_words):
            difference |= store.tile_words[mine + word * _WORD_STRIDE] ^ store.records[other + word]
    return not difference


@kernel
def _queue_share(store: Store, worker: Worker, thread: int, threads: int) -> None:
    count = 0
    for block in range(_block_count(store)):
        hashes = (first_tile(store, block) + store.state_words * TILE) * VECTOR_WORDS
        for word in range(VECTOR_WORDS):
            store.fresh[(block * VECTOR_WORDS + word) + thread * len(store.first_node)] = 0
            lanes = word_of(store.kept[block], word)
            while lanes:
                bit = lowest_bit(lanes)
                lanes &= lanes - 1
                digest = store.tile_words[hashes + bit * VECTOR_WORDS + word]
                worker.queue[count] = digest & ~LOW_HALF | block * MAX_LANES + 64 * word + bit
                count += shift_down(digest, 64 - SHARD_BITS) * threads >> SHARD_BITS == thread
    worker.queued = count


@inlined
def _prefetch_record(store: Store, item: int) -> None:
    place = _home(store, item)
    entry, second = store.table[place], store.table[_after(store, place)]
    entry = second if (entry ^ item) >> 32 else entry
    # Without a branch, which could not be predicted: a miss fetches the first record.
    node = 0 if (entry ^ item) >> 31 != 0 or not entry else (entry & LOW_HALF) - 1
    record = node * store.record_words
    prefetch(store.records, record + store.state_start)
    prefetch(store.records, record + store.record_words - 1)


@kernel
def sift(store: Store, worker: Worker, thread: int, threads: int) -> None:
    _queue_share(store, worker, thread, threads)
    count, fresh = worker.queued, thread * len(store.first_node)
    for index in range(count):
        prefetch(store.table, _home(store, worker.queue[min(index + 2 * _LEAD, count - 1)]))
        _prefetch_record(store, worker.queue[min(index + _LEAD, count - 1)])
        item = worker.queue[index]
        candidate, home = item & LOW_HALF, _home(store, item)
        place = home
        while True:
            entry = store.table[place]
            if not entry:
                store.table[place] = item | PROVISIONAL
                store.fresh[fresh + (candidate >> 6)] |= 1 << (candidate & 63)
                worker.answers[index] = -1 - place
                break
            if not (entry ^ item) >> 32 and _is_same(store, candidate, entry):
                worker.answers[index] = entry & LOW_HALF
                break
            place = _after(store, place)
            if place == home:
                store.shared[Shared.IS_TABLE_FULL.value] = 1
                return


@kernel
def survey(store: Store, batches: int) -> None:
    """Finds the first win in the round's first batches, and whether a bound cut any move."""
    store.first_win, store.has_cut = -1, 0
    for block in range(batches * len(store.movements)):
        if store.cut[block]:
            store.has_cut = 1
        if store.won[block] and store.first_win < 0:
            store.first_win = block * MAX_LANES + first_lane(store.won[block])


@kernel
def tally(store: Store, threads: int) -> None:
    """Gathers all threads' `fresh` bits into the first's."""
    for word in range(_block_count(store) * VECTOR_WORDS):
        for thread in range(1, threads):
            store.fresh[word] |= store.fresh[word + thread * len(store.first_node)]
        store.first_node[word] = store.size
        store.size += count_bits(store.fresh[word])


@inlined
def _node_of(store: Store, candidate: int) -> int:
    earlier = store.fresh[candidate >> 6] & (1 << (candidate & 63)) - 1
    return int(store.first_node[candidate >> 6] + count_bits(earlier))


@kernel
def _write_records(store: Store, block: int) -> None:
    keys = len(store.movements)
    parents, key = block // keys * store.lanes, block % keys
    for word in range(VECTOR_WORDS):
        lanes = store.fresh[block * VECTOR_WORDS + word]
        record = store.first_node[block * VECTOR_WORDS + word] * store.record_words
        while lanes:
            lane = 64 * word + lowest_bit(lanes)
            lanes &= lanes - 1
            parent = store.nodes[parents + lane]
            depth = shift_down(store.records[parent * store.record_words], DEPTH_SHIFT) + 1
            store.records[record] = depth << DEPTH_SHIFT | key << KEY_SHIFT | parent
            for edge in range(2, 2 * store.state_start):
                store.edges[2 * record + edge] = Edge.UNKNOWN.value
            source = _first_word(store, block * MAX_LANES + lane)
            for at in range(store.state_words):
                store.records[record + store.state_start + at] = store.tile_words[source + at * _WORD_STRIDE]
            record += store.record_words


@kernel
def file(store: Store, worker: Worker, thread: int, threads: int) -> None:
    blocks, keys = _block_count(store), len(store.movements)
    for block in range(blocks * thread // threads, blocks * (thread + 1) // threads):
        _write_records(store, block)
    for index in range(worker.queued):
        item, answer = worker.queue[index], worker.answers[index]
        candidate = item & LOW_HALF
        if answer < 0:
            answer = _node_of(store, candidate) + 1
            store.table[-1 - worker.answers[index]] = item & ~LOW_HALF | answer
        if store.keeps_edges:
            node = _node_of(store, answer ^ PROVISIONAL) if answer & PROVISIONAL else answer - 1
            block = candidate >> 9
            parent = store.nodes[block // keys * store.lanes + (candidate & 511)]
            store.edges[2 * (parent * store.record_words + 1) + block % keys] = node


@kernel
def rehash(store: Store, old: OldShard) -> None:
    """Entries lie nearly in the order of their hashes, so both tables are walked in one direction."""
    for index in range(len(old.entries)):
        entry = old.entries[index]
        old.entries[index] = 0
        if entry:
            place = _home(store, entry)
            while store.table[place]:
                place = _after(store, place)
            store.table[place] = entry


@kernel
def widen(store: Store, old_words: int, first: int, end: int) -> None:
    """Spreads records out to their new width, in place, from the last one down."""
    for node in range(end - 1, first - 1, -1):
        for word in range(store.record_words - 1, -1, -1):
            value = store.records[node * old_words + word] if word < old_words else 0
            store.records[node * store.record_words + word] = value
