"""Gives a graph its first nodes: a root for each of some boards, or a tree that another graph has grown."""

from puzzlewright.engine.kernels.slots import flip_unrecorded, forget, note, occupied_word, read
from puzzlewright.native.kernel import inlined, kernel, lowest_bit, no_lanes, one_lane, repeated, word_of
from puzzlewright.search.graph_memory import (
    ENDINGS,
    LOW_HALF,
    ROOT_SHIFT,
    NodeStore,
    Round,
    StoreCounter,
    Tree,
    Workspace,
)
from puzzlewright.search.kernels.hashing import hash_of, mixed
from puzzlewright.search.kernels.layers import Layers
from puzzlewright.search.kernels.packing import (
    WORD_STRIDE,
    bit_for,
    first_lanes,
    first_word,
    is_too_narrow,
    pack,
)
from puzzlewright.search.kernels.playback import Playback, open_boards
from puzzlewright.search.kernels.records import begin_record
from puzzlewright.search.kernels.visited import beyond, home_of


@kernel
def _enter_next(store: NodeStore) -> int:
    """The node with the state of the record after the last, which becomes one if that state is new."""
    state, total = store.size * store.record_words + store.state_start, no_lanes()
    for word in range(store.state_words):
        total += mixed(repeated(store.records[state + word]), word)
    digest = word_of(hash_of(total), 0) & ~LOW_HALF
    place = home_of(store, digest)
    while entry := store.table[place]:
        node, difference = (entry & LOW_HALF) - 1, entry & ~LOW_HALF ^ digest
        for word in range(0 if difference else store.state_words):
            other = store.records[node * store.record_words + store.state_start + word]
            difference |= other ^ store.records[state + word]
        if not difference:
            return int(node)
        place = beyond(store, place, 1)
    store.size += 1
    store.table[place] = digest | store.size
    return store.size - 1


@kernel
def graft(store: NodeStore, tree: Tree) -> None:
    """Into an empty store with room. A slot of -1 is left out, and nodes that are then equal become one."""
    words = len(tree.states) // len(tree.headers)
    for index in range(len(tree.headers)):
        header = tree.headers[index]
        state = begin_record(store, store.size, header & ~LOW_HALF | tree.nodes[header & LOW_HALF])
        for word in range(store.state_words):
            store.records[state + word] = tree.prefixes[index] if word < store.prefix_words else 0
        for word in range(words):
            bits = tree.states[index * words + word]
            while bits:
                slot = tree.slot_of_bit[64 * word + lowest_bit(bits)]
                bits &= bits - 1
                if slot >= 0:
                    bit = bit_for(store, slot)
                    store.records[state + store.prefix_words + (bit >> 6)] ^= 1 << (bit & 63)
        tree.nodes[index] = _enter_next(store)


@inlined
def _empty(round: Round) -> None:
    store = round.store
    for bit in range(store.counters[StoreCounter.BITS.value]):
        store.codebook.bit_of_slot[store.codebook.slot_of_bit[bit]] = 0
    for place in range(len(store.table)):
        store.table[place] = 0
    for place in range(store.root_count * ENDINGS):
        round.endings[place] = 0
    store.size = store.counters[StoreCounter.BITS.value] = round.picked_count = round.expanded = 0


@inlined
def _take_origin(store: NodeStore, workspace: Workspace) -> None:
    """The first lane's board becomes the origin, and the others look as if a move from it had made them."""
    state, origin = workspace.state, store.codebook.origin
    spare = state.lanes & ~first_lanes(store.root_count)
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
def plant_roots(playback: Playback, layers: Layers, round: Round, workspace: Workspace) -> bool:
    """Starts afresh, with each board after its opening. False if the records are too narrow for that."""
    store, playing = round.store, open_boards(playback, round, workspace)
    _empty(round)
    _take_origin(store, workspace)
    for root in range(store.root_count):
        workspace.new_prefixes[root] = root << ROOT_SHIFT | workspace.state.draws[root]
    pack(round, workspace, 0, first_lanes(store.root_count))
    if is_too_narrow(store):
        return False
    for root in range(store.root_count):
        state = begin_record(store, root, root)
        for word in range(store.state_words):
            store.records[state + word] = round.tile_words[first_word(store, root) + word * WORD_STRIDE]
        _enter_next(store)
        layers.sizes[root] = layers.expanded[root] = layers.depths[root] = 0
        layers.set_aside_at[root] = not playing & one_lane(root)
    layers.done, layers.picked, layers.layer_end, layers.depth, workspace.work = 0, 0, 0, -1, 0
    return True
