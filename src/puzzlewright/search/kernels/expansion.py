"""Plays every key on a round's nodes."""

from puzzlewright.engine.kernels.slots import differing, roll_back
from puzzlewright.native.kernel import call, fetch_add, kernel, no_lanes, one_lane, word_of
from puzzlewright.native.layout import Lanes
from puzzlewright.search.kernels.packing import going_on, note_grandparents, pack, unpack
from puzzlewright.search.memory import Edge, Shared, Store, Worker


@kernel
def _first_lanes(count: int) -> Lanes:
    lanes = no_lanes()
    for lane in range(count):
        lanes |= one_lane(lane)
    return lanes


@kernel
def _note_edges(store: Store, first: int, count: int, key: int, won: Lanes, cut: Lanes) -> None:
    """The edges that lead to nodes are written over these, once the nodes have numbers."""
    for lane in range(count):
        edge = Edge.NOWHERE.value
        if word_of(won | cut, lane >> 6) >> (lane & 63) & 1:
            edge = Edge.WIN.value if won & one_lane(lane) else Edge.UNKNOWN.value
        store.edges[2 * (store.nodes[first + lane] * store.record_words + 1) + key] = edge


@kernel
def _expand_batch(store: Store, worker: Worker, batch: int) -> int:
    state, keys = worker.state, len(store.movements)
    first = batch * store.lanes
    count = min(store.lanes, store.node_count - first)
    lanes = state.lanes if count == store.lanes else _first_lanes(count)
    unpack(store, worker, first, count)
    if not store.keeps_edges:
        note_grandparents(store, worker, first, count)
    for key in range(keys):
        for movement in range(len(state.pressed)):
            state.pressed[movement] = lanes if movement == store.movements[key] else no_lanes()
        for lane in range(count if store.draw_words else 0):
            state.draws[lane] = worker.draws[lane]
        state.active = lanes
        if call(store.play_move, state):
            return 1
        changed = differing(state, state.move, state.tables.lasting_slots)
        for lane in range(count if store.draw_words else 0):
            if state.draws[lane] != worker.draws[lane]:
                changed |= one_lane(lane)
        kept = lanes & changed & ~(state.won | state.pending | state.cut)
        block = batch * keys + key
        store.kept[block], store.won[block], store.cut[block] = kept, state.won, state.cut
        if kept:
            pack(store, state, block, kept)
            if not store.keeps_edges:
                store.kept[block] = kept & going_on(store, worker, block)
        if store.keeps_edges:
            _note_edges(store, first, count, key, state.won, state.cut)
        elif state.won:
            fetch_add(store.shared, Shared.HAS_WON.value, 1)
        roll_back(state, state.move, lanes)
    return 0


@kernel
def expand(store: Store, worker: Worker) -> int:
    """Takes batches in order until none is left, or a win makes the rest needless. 0 is success."""
    while not worker.state.stop[0] and not fetch_add(store.shared, Shared.HAS_WON.value, 0):
        batch = fetch_add(store.shared, Shared.NEXT_BATCH.value, 1)
        if batch * store.lanes >= store.node_count:
            break
        if _expand_batch(store, worker, batch):
            return 1
    return 0
