"""Numbers a round's new states, and writes and reads their records."""

from puzzlewright.native.kernel import count_bits, inlined, kernel, lowest_bit, prefetch, word_of
from puzzlewright.native.layout import MAX_LANES, VECTOR_WORDS
from puzzlewright.search.graph_memory import (
    COST_SHIFT,
    KEY_SHIFT,
    LOW_HALF,
    MAX_COST,
    PREFETCH_DISTANCE,
    PROVISIONAL,
    ROOT_SHIFT,
    Edge,
    NodeStore,
    Round,
    Workspace,
)
from puzzlewright.search.kernels.packing import WORD_STRIDE, batch_and_key, first_word


@inlined
def column(store: NodeStore, node: int, index: int) -> int:
    """Its place in `store.columns`."""
    return 2 * (node * store.record_words + 1) + index


@inlined
def board_start(store: NodeStore, node: int) -> int:
    """Where in `store.records` its bits of the codebook begin."""
    return node * store.record_words + store.state_start + store.prefix_words


@inlined
def cost_of(store: NodeStore, node: int) -> int:
    return int(store.records[node * store.record_words] >> COST_SHIFT)


@inlined
def root_of(store: NodeStore, node: int) -> int:
    if store.root_count == 1:
        return 0
    return int(store.records[node * store.record_words + store.state_start] >> ROOT_SHIFT)


@inlined
def header_of(round: Round, batch: int, key: int, lane: int) -> int:
    """For the successor in a lane."""
    parent: int = round.nodes[batch * round.lanes + lane]
    step: int = (
        round.steps[batch * round.lanes + lane] if round.has_steps else 1 << COST_SHIFT | key << KEY_SHIFT
    )
    cost = min(cost_of(round.store, parent) + (step >> COST_SHIFT), MAX_COST)
    return cost << COST_SHIFT | step & (1 << COST_SHIFT) - 1 | parent


@inlined
def begin_record(store: NodeStore, node: int, header: int) -> int:
    """Returns where its state goes."""
    store.records[node * store.record_words] = header
    for index in range(2 * store.state_start - 2):
        store.columns[column(store, node, index)] = Edge.UNKNOWN.value
    return node * store.record_words + store.state_start


@kernel
def number_nodes(round: Round) -> None:
    """Gathers all threads' `fresh` bits into the first's."""
    store = round.store
    for word in range(round.block_count * VECTOR_WORDS):
        for thread in range(1, round.threads):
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
        lanes, node = round.fresh[block * VECTOR_WORDS + word], round.first_node[block * VECTOR_WORDS + word]
        while lanes:
            lane = 64 * word + lowest_bit(lanes)
            lanes &= lanes - 1
            state = begin_record(store, node, header_of(round, batch, key, lane))
            source = first_word(store, block * MAX_LANES + lane)
            for at in range(store.state_words):
                store.records[state + at] = round.tile_words[source + at * WORD_STRIDE]
            node += 1


@kernel
def _write_edges(round: Round, workspace: Workspace) -> None:
    for index in range(workspace.queued):
        candidate, answer = workspace.queue[index] & LOW_HALF, workspace.answers[index]
        node = _node_of(round, answer ^ PROVISIONAL) if answer & PROVISIONAL else answer - 1
        if round.keeps_cheapest:
            round.targets[candidate] = node
            continue
        batch, key = batch_and_key(round, candidate >> 9)
        round.store.columns[
            column(round.store, round.nodes[batch * round.lanes + (candidate & 511)], key)
        ] = node


@kernel
def write_nodes(round: Round, workspace: Workspace, thread: int) -> None:
    store, blocks = round.store, round.block_count
    for block in range(blocks * thread // round.threads, blocks * (thread + 1) // round.threads):
        _write_records(round, block)
    for index in range(workspace.entered):
        prefetch(store.table, workspace.places[min(index + PREFETCH_DISTANCE, workspace.entered - 1)])
        entry = store.table[workspace.places[index]]
        store.table[workspace.places[index]] = (
            entry & ~LOW_HALF | _node_of(round, entry & PROVISIONAL - 1) + 1
        )
    if store.keeps_edges or round.keeps_cheapest:
        _write_edges(round, workspace)


@kernel
def keep_cheapest(round: Round) -> None:
    """In the order of the candidates, so that ties fall alike on any number of threads."""
    store, count = round.store, 0
    for index in range(round.block_count * VECTOR_WORDS):
        lanes = word_of(round.kept[index >> 3], index & 7) & ~round.fresh[index]
        while lanes:
            candidate = 64 * index + lowest_bit(lanes)
            lanes &= lanes - 1
            node, header = (
                round.targets[candidate],
                header_of(round, round.first_block + (index >> 3), 0, candidate & 511),
            )
            if header >> COST_SHIFT < cost_of(store, node):
                store.records[node * store.record_words], round.targets[count] = header, node
                count += 1
    round.cheaper_count = count


@kernel
def widen(store: NodeStore, old_words: int, first: int, end: int) -> None:
    """Spreads records out to their new width, in place, from the last one down."""
    for node in range(end - 1, first - 1, -1):
        for word in range(store.record_words - 1, -1, -1):
            value = store.records[node * old_words + word] if word < old_words else 0
            store.records[node * store.record_words + word] = value
