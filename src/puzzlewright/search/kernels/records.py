"""Numbers a round's new states, and writes their records."""

from puzzlewright.native.kernel import (
    count_bits,
    first_lane,
    inlined,
    kernel,
    lowest_bit,
    prefetch,
    shift_down,
)
from puzzlewright.native.layout import MAX_LANES, VECTOR_WORDS
from puzzlewright.search.kernels.packing import WORD_STRIDE, block_count, first_word
from puzzlewright.search.memory import (
    DEPTH_SHIFT,
    KEY_SHIFT,
    LEAD,
    LOW_HALF,
    PROVISIONAL,
    Edge,
    Store,
    Worker,
)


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
    for word in range(block_count(store) * VECTOR_WORDS):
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
            source = first_word(store, block * MAX_LANES + lane)
            for at in range(store.state_words):
                store.records[record + store.state_start + at] = store.tile_words[source + at * WORD_STRIDE]
            record += store.record_words


@kernel
def _write_edges(store: Store, worker: Worker) -> None:
    keys = len(store.movements)
    for index in range(worker.queued):
        candidate, answer = worker.queue[index] & LOW_HALF, worker.answers[index]
        node = _node_of(store, answer ^ PROVISIONAL) if answer & PROVISIONAL else answer - 1
        block = candidate >> 9
        parent = store.nodes[block // keys * store.lanes + (candidate & 511)]
        store.edges[2 * (parent * store.record_words + 1) + block % keys] = node


@kernel
def file(store: Store, worker: Worker, thread: int, threads: int) -> None:
    blocks = block_count(store)
    for block in range(blocks * thread // threads, blocks * (thread + 1) // threads):
        _write_records(store, block)
    for index in range(worker.entered):
        prefetch(store.table, worker.places[min(index + LEAD, worker.entered - 1)])
        entry = store.table[worker.places[index]]
        store.table[worker.places[index]] = entry & ~LOW_HALF | _node_of(store, entry & PROVISIONAL - 1) + 1
    if store.keeps_edges:
        _write_edges(store, worker)


@kernel
def widen(store: Store, old_words: int, first: int, end: int) -> None:
    """Spreads records out to their new width, in place, from the last one down."""
    for node in range(end - 1, first - 1, -1):
        for word in range(store.record_words - 1, -1, -1):
            value = store.records[node * old_words + word] if word < old_words else 0
            store.records[node * store.record_words + word] = value
