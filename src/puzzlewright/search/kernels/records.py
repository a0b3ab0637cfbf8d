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
from puzzlewright.search.kernels.packing import WORD_STRIDE, batch_and_key, block_count, first_word
from puzzlewright.search.memory import (
    DEPTH_SHIFT,
    KEY_SHIFT,
    LOW_HALF,
    MAX_DEPTH,
    PREFETCH_DISTANCE,
    PROVISIONAL,
    Edge,
    NodeStore,
    Round,
    RoundCounter,
    Workspace,
)


@inlined
def move_of(round: Round, block: int, lane: int) -> int:
    batch, key = batch_and_key(round, block)
    return int(key << KEY_SHIFT | round.nodes[batch * round.lanes + lane])


@kernel
def survey(round: Round) -> None:
    """Finds, in the blocks that were played, the first move that wins, that never ends, and that was cut."""
    round.first_win, round.first_endless, round.has_cut = -1, -1, 0
    for block in range(min(block_count(round), round.counters[RoundCounter.NEXT_BLOCK.value])):
        if round.cut[block]:
            round.has_cut = 1
        if round.won[block] and round.first_win < 0:
            round.first_win = move_of(round, block, first_lane(round.won[block]))
            round.winning_batch, _ = batch_and_key(round, block)
        if round.endless[block] and round.first_endless < 0:
            round.first_endless = move_of(round, block, first_lane(round.endless[block]))


@kernel
def number_nodes(round: Round, threads: int) -> None:
    """Gathers all threads' `fresh` bits into the first's."""
    store = round.store
    for word in range(block_count(round) * VECTOR_WORDS):
        for thread in range(1, threads):
            round.fresh[word] |= round.fresh[word + thread * len(round.first_node)]
        round.first_node[word] = store.size
        store.size += count_bits(round.fresh[word])


@inlined
def _node_of(round: Round, candidate: int) -> int:
    earlier = round.fresh[candidate >> 6] & (1 << (candidate & 63)) - 1
    return int(round.first_node[candidate >> 6] + count_bits(earlier))


@kernel
def _write_records(round: Round, block: int) -> None:
    store = round.store
    batch, key = batch_and_key(round, block)
    for word in range(VECTOR_WORDS):
        lanes = round.fresh[block * VECTOR_WORDS + word]
        record = round.first_node[block * VECTOR_WORDS + word] * store.record_words
        while lanes:
            lane = 64 * word + lowest_bit(lanes)
            lanes &= lanes - 1
            parent = round.nodes[batch * round.lanes + lane]
            depth = min(shift_down(store.records[parent * store.record_words], DEPTH_SHIFT) + 1, MAX_DEPTH)
            store.records[record] = depth << DEPTH_SHIFT | key << KEY_SHIFT | parent
            for edge in range(2, 2 * store.state_start):
                store.edges[2 * record + edge] = Edge.UNKNOWN.value
            source = first_word(store, block * MAX_LANES + lane)
            for at in range(store.state_words):
                store.records[record + store.state_start + at] = round.tile_words[source + at * WORD_STRIDE]
            record += store.record_words


@kernel
def _write_edges(round: Round, workspace: Workspace) -> None:
    store = round.store
    for index in range(workspace.queued):
        candidate, answer = workspace.queue[index] & LOW_HALF, workspace.answers[index]
        node = _node_of(round, answer ^ PROVISIONAL) if answer & PROVISIONAL else answer - 1
        batch, key = batch_and_key(round, candidate >> 9)
        parent = round.nodes[batch * round.lanes + (candidate & 511)]
        store.edges[2 * (parent * store.record_words + 1) + key] = node


@kernel
def write_nodes(round: Round, workspace: Workspace, thread: int, threads: int) -> None:
    store = round.store
    blocks = block_count(round)
    for block in range(blocks * thread // threads, blocks * (thread + 1) // threads):
        _write_records(round, block)
    for index in range(workspace.entered):
        prefetch(store.table, workspace.places[min(index + PREFETCH_DISTANCE, workspace.entered - 1)])
        entry = store.table[workspace.places[index]]
        store.table[workspace.places[index]] = (
            entry & ~LOW_HALF | _node_of(round, entry & PROVISIONAL - 1) + 1
        )
    if store.keeps_edges:
        _write_edges(round, workspace)


@kernel
def widen(store: NodeStore, old_words: int, first: int, end: int) -> None:
    """Spreads records out to their new width, in place, from the last one down."""
    for node in range(end - 1, first - 1, -1):
        for word in range(store.record_words - 1, -1, -1):
            value = store.records[node * old_words + word] if word < old_words else 0
            store.records[node * store.record_words + word] = value
