"""Breadth-first search from many roots in one store, on one thread."""

from puzzlewright.engine.kernels.slots import flip_unrecorded, forget, note, occupied_word, read
from puzzlewright.native.kernel import (
    first_lane,
    inlined,
    kernel,
    lowest_bit,
    no_lanes,
    one_lane,
    repeated,
    word_of,
)
from puzzlewright.search.kernels.expansion import expand, first_lanes
from puzzlewright.search.kernels.packing import pack
from puzzlewright.search.kernels.playback import open_boards
from puzzlewright.search.kernels.records import move_of, number_nodes, write_nodes
from puzzlewright.search.kernels.visited import deduplicate
from puzzlewright.search.memory import LOW_HALF, NodeStore, RootEnd, Roots, RoundCounter, StoreCounter


@inlined
def _root_of(store: NodeStore, node: int) -> int:
    return int(store.records[node * store.record_words + store.state_start] >> 32)


@inlined
def _is_too_narrow(store: NodeStore) -> bool:
    return bool(store.counters[StoreCounter.BITS.value] > 64 * (store.state_words - store.prefix_words))


@kernel
def _store_round(roots: Roots) -> None:
    deduplicate(roots.round, roots.workspace, 0, 1)
    number_nodes(roots.round, 1)
    write_nodes(roots.round, roots.workspace, 0, 1)


@kernel
def _empty(store: NodeStore) -> None:
    for bit in range(store.counters[StoreCounter.BITS.value]):
        store.codebook.bit_of_slot[store.codebook.slot_of_bit[bit]] = 0
    for place in range(len(store.table)):
        store.table[place] = 0
    store.size = store.counters[StoreCounter.BITS.value] = 0


@kernel
def _take_origin(roots: Roots) -> None:
    """The first board becomes the origin, and the others look as if a move from it had made them."""
    state, origin = roots.workspace.state, roots.round.store.codebook.origin
    spare = state.lanes & ~first_lanes(roots.count)
    forget(state.move)
    for word in range(len(origin)):
        origin[word], cells = 0, occupied_word(state, 0, word)
        while cells:
            slot = 64 * word + lowest_bit(cells)
            holds = -(word_of(read(state, slot), 0) & 1)
            origin[word] |= cells & -cells & holds
            note(state.move, slot, repeated(holds))
            flip_unrecorded(state, slot, spare & holds)
            cells &= cells - 1


@kernel
def plant_roots(roots: Roots) -> int:
    """Starts the store afresh, with each board after its opening. Returns 1 if records are too narrow."""
    round, workspace, playing = roots.round, roots.workspace, open_boards(roots)
    _empty(round.store)
    _take_origin(roots)
    for root in range(roots.count):
        roots.ends[root] = RootEnd.OPEN.value if playing & one_lane(root) else RootEnd.GIVEN_UP.value
        roots.sizes[root] = round.nodes[root] = 0
        workspace.prefixes[root] = root << 32
    round.node_count = roots.count
    for block in range(round.store.key_count):
        round.kept[block] = no_lanes() if block else first_lanes(roots.count)
    pack(round, workspace, 0, round.kept[0])
    if _is_too_narrow(round.store):
        return 1
    _store_round(roots)
    roots.next_node, roots.layer_end, roots.depth, workspace.work = 0, 0, -1, 0
    return 0


@kernel
def _begin_layer(roots: Roots) -> None:
    """Counts its nodes for their roots, and gives up on the roots that then have too many."""
    store = roots.round.store
    roots.layer_end, roots.depth = store.size, roots.depth + 1
    for node in range(roots.next_node, store.size):
        root = _root_of(store, node)
        if roots.ends[root] != RootEnd.OPEN.value:
            continue
        if roots.depths[root] < roots.depth and roots.sizes[root] >= roots.state_limit:
            roots.ends[root] = RootEnd.AT_STATE_LIMIT.value
        else:
            roots.sizes[root] += 1
            roots.depths[root] = roots.depth
            if roots.sizes[root] > roots.most_nodes:
                roots.ends[root] = RootEnd.GIVEN_UP.value


@kernel
def _note_ends(roots: Roots, block: int) -> None:
    round = roots.round
    lanes = round.won[block] | round.cut[block]
    while lanes:
        lane = first_lane(lanes)
        lanes ^= one_lane(lane)
        move = move_of(round, block, lane)
        root = _root_of(round.store, move & LOW_HALF)
        if roots.ends[root] == RootEnd.OPEN.value:
            roots.ends[root] = move if round.won[block] & one_lane(lane) else RootEnd.GIVEN_UP.value


@kernel
def search_roots(roots: Roots) -> int:
    """Returns 0 when the roots that are still open have no solution, and 1 if it had to pause before that."""
    round, workspace, store = roots.round, roots.workspace, roots.round.store
    while roots.next_node < store.size:
        if roots.next_node == roots.layer_end:
            _begin_layer(roots)
        node, count = roots.next_node, 0
        while node < roots.layer_end and count < len(round.nodes):
            round.nodes[count] = node
            count += roots.ends[_root_of(store, node)] == RootEnd.OPEN.value
            node += 1
        round.node_count, round.counters[RoundCounter.NEXT_BLOCK.value] = count, 0
        if store.size + count * store.key_count > roots.room or workspace.work > roots.most_work:
            return 1
        if expand(round, workspace):
            raise IndexError
        if _is_too_narrow(store) or workspace.state.stop[0]:
            return 1
        for block in range((count + round.lanes - 1) // round.lanes * store.key_count):
            _note_ends(roots, block)
        _store_round(roots)
        if store.counters[StoreCounter.IS_TABLE_FULL.value]:
            return 1
        roots.next_node = node
    return 0
