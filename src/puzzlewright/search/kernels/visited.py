"""The table of the states seen.

A lookup is bound by main memory, and only runs at its full speed while the processor can guess every
branch. So the table is made of buckets, each one cache line that one instruction searches, and a lookup
has two passes. The first takes an entry with the right hash on trust, and enters a candidate that has none.
The second compares the states that were trusted. The few that differ are then looked up in the plain way.
Equal candidates all meet the same entry first, so the earliest of them is still the one to be entered.
"""

from puzzlewright.native.kernel import (
    count_bits,
    inlined,
    kernel,
    lowest_bit,
    prefetch,
    shift_down,
    vector_at,
    word_of,
    zero_words,
)
from puzzlewright.native.layout import MAX_LANES, VECTOR_WORDS, Bytes, Int32s, Int64s
from puzzlewright.search.graph_memory import (
    LOW_HALF,
    PREFETCH_DISTANCE,
    PROVISIONAL,
    SHARD_BITS,
    TILE,
    NodeStore,
    Rehashing,
    Round,
    StoreCounter,
    Workspace,
)
from puzzlewright.search.kernels.packing import WORD_STRIDE, first_tile, first_word

_DOUBTED = 0
"""An answer that no entry can be."""


@inlined
def home_of(store: NodeStore, entry: int) -> int:
    return shift_down(entry, 64 - store.table_bits) & -VECTOR_WORDS


@inlined
def beyond(store: NodeStore, place: int, distance: int) -> int:
    """Probing wraps around within a shard."""
    within = (1 << store.table_bits - SHARD_BITS) - 1
    return place & ~within | place + distance & within


@inlined
def _first_likely(store: NodeStore, item: int) -> int:
    """The first place that is empty or has the item's hash, or -1 in a full shard."""
    bucket = home = home_of(store, item)
    while True:
        entries = vector_at(store.table, bucket)
        likely = zero_words(entries) | zero_words((entries ^ item) >> 32)
        if likely:
            return bucket + lowest_bit(likely)
        bucket = beyond(store, bucket, VECTOR_WORDS)
        if bucket == home:
            return -1


@inlined
def _is_same(round: Round, candidate: int, entry: int) -> bool:
    store = round.store
    mine, difference = first_word(store, candidate), 0
    if entry & PROVISIONAL:
        other = first_word(store, entry & PROVISIONAL - 1)
        for word in range(store.state_words):
            at = word * WORD_STRIDE
            difference |= round.tile_words[mine + at] ^ round.tile_words[other + at]
    else:
        other = ((entry & LOW_HALF) - 1) * store.record_words + store.state_start
        for word in range(store.state_words):
            difference |= round.tile_words[mine + word * WORD_STRIDE] ^ store.records[other + word]
    return not difference


@kernel
def _queue_share(round: Round, workspace: Workspace, thread: int, threads: int) -> None:
    store = round.store
    count = 0
    for block in range(round.block_count):
        hashes = (first_tile(store, block) + store.state_words * TILE) * VECTOR_WORDS
        for word in range(VECTOR_WORDS):
            round.fresh[(block * VECTOR_WORDS + word) + thread * len(round.first_node)] = 0
            lanes = word_of(round.kept[block], word)
            while lanes:
                bit = lowest_bit(lanes)
                lanes &= lanes - 1
                digest = round.tile_words[hashes + bit * VECTOR_WORDS + word]
                workspace.queue[count] = digest & ~LOW_HALF | block * MAX_LANES + 64 * word + bit
                count += shift_down(digest, 64 - SHARD_BITS) * threads >> SHARD_BITS == thread
    workspace.queued = count


@inlined
def _answer(round: Round, workspace: Workspace, index: int, place: int, thread: int, entered: int) -> int:
    """Answers a candidate with the entry at a place, entering it there if that is empty. Returns 1 if so."""
    store = round.store
    item, entry = workspace.queue[index], store.table[place]
    is_new, candidate = int(entry == 0), item & LOW_HALF
    entry |= (item | PROVISIONAL) & -is_new
    store.table[place], workspace.answers[index], workspace.places[entered] = entry, entry & LOW_HALF, place
    round.fresh[thread * len(round.first_node) + (candidate >> 6)] |= is_new << (candidate & 63)
    return is_new


@kernel
def _check_trusted(round: Round, workspace: Workspace, trusted: Int32s, count: int) -> int:
    """Returns how many answers it doubts."""
    store = round.store
    doubts = 0
    for position in range(count):
        ahead = trusted[min(position + PREFETCH_DISTANCE, count - 1)]
        prefetch(round.tile_words, first_word(store, workspace.queue[ahead] & LOW_HALF))
        if not workspace.answers[ahead] & PROVISIONAL:
            record = (workspace.answers[ahead] - 1) * store.record_words
            prefetch(store.records, record + store.state_start)
            prefetch(store.records, record + store.record_words - 1)
        index = trusted[position]
        if not _is_same(round, workspace.queue[index] & LOW_HALF, workspace.answers[index]):
            workspace.answers[index] = _DOUBTED
            doubts += 1
    return doubts


@kernel
def _look_up(round: Round, item: int) -> int:
    """The place of a candidate's state, or the empty one where it belongs, or -1 in a full shard."""
    store = round.store
    place = home = home_of(store, item)
    while store.table[place]:
        entry = store.table[place]
        if not (entry ^ item) >> 32 and _is_same(round, item & LOW_HALF, entry):
            break
        place = beyond(store, place, 1)
        if place == home:
            return -1
    return place


@kernel
def deduplicate(round: Round, workspace: Workspace, thread: int) -> None:
    store = round.store
    _queue_share(round, workspace, thread, round.threads)
    count, entered, old, twins = workspace.queued, 0, 0, 0
    for index in range(count):
        prefetch(store.table, home_of(store, workspace.queue[min(index + 2 * PREFETCH_DISTANCE, count - 1)]))
        place = _first_likely(store, workspace.queue[index])
        if place < 0:
            store.counters[StoreCounter.IS_TABLE_FULL.value] = 1
            return
        is_new = _answer(round, workspace, index, place, thread, entered)
        is_in_round = workspace.answers[index] >> 31
        workspace.like_nodes[old] = workspace.like_candidates[twins] = index
        entered, old, twins = entered + is_new, old + 1 - is_in_round, twins + is_in_round - is_new
    doubts = _check_trusted(round, workspace, workspace.like_nodes, old)
    doubts += _check_trusted(round, workspace, workspace.like_candidates, twins)
    for index in range(count if doubts else 0):
        if workspace.answers[index] == _DOUBTED:
            place = _look_up(round, workspace.queue[index])
            if place < 0:
                store.counters[StoreCounter.IS_TABLE_FULL.value] = 1
                return
            entered += _answer(round, workspace, index, place, thread, entered)
    workspace.entered = entered


@kernel
def _move_shard(store: NodeStore, entries: Int64s, start: int, end: int, filled: Bytes) -> None:
    """Both the old shard and the new ones are walked in the order of the hashes."""
    for bucket in range(len(filled)):
        filled[bucket] = 0
    for first in range(start, end, VECTOR_WORDS):
        empty = zero_words(vector_at(entries, first))
        for index in range(first, first + VECTOR_WORDS - count_bits(empty)):
            entry, entries[index] = entries[index], 0
            bucket = home_of(store, entry)
            while filled[bucket >> 3 & len(filled) - 1] == VECTOR_WORDS:
                bucket = beyond(store, bucket, VECTOR_WORDS)
            count = filled[bucket >> 3 & len(filled) - 1]
            store.table[bucket + count] = entry
            filled[bucket >> 3 & len(filled) - 1] = count + 1


@kernel
def rehash(store: NodeStore, room: Rehashing, first: int, end: int) -> None:
    """Moves some shards of a table that has just doubled. Shard `s` goes where `2s` and `2s + 1` were."""
    size = len(store.table) >> SHARD_BITS + 1
    for shard in range(end - 1, max(first, 1) - 1, -1):
        _move_shard(store, store.table, shard * size, (shard + 1) * size, room.filled)
    if not first:
        for index in range(size):
            room.first_shard[index], store.table[index] = store.table[index], 0
        _move_shard(store, room.first_shard, 0, size, room.filled)
