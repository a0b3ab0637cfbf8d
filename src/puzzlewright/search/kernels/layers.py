"""Picks nodes for breadth-first search: in the order of their numbers, which is that of their depth."""

from puzzlewright.native.kernel import inlined, kernel
from puzzlewright.native.layout import Constant, Int64s, Struct
from puzzlewright.search.graph_memory import ENDINGS, MAX_COST, Ending, Pause, Round, Workspace
from puzzlewright.search.kernels.records import root_of
from puzzlewright.search.kernels.rounds import is_spent, pick, play_round


class Layers(Struct):
    """The arrays have an element for each root."""

    done: int = 0
    """The nodes before this one have had their turn."""
    picked: int = 0
    """And those up to here are having it."""
    layer_end: int = 0
    depth: int = -1

    most_nodes: Constant = 0
    """A root with more is set aside, for a search that takes longer to set up. 0 is no limit."""
    state_limit: Constant = 0
    """So is one that has expanded this many."""
    sizes: Int64s
    expanded: Int64s
    depths: Int64s
    """Of its deepest node."""
    set_aside_at: Int64s
    """One more than the value of `done` when it was, or 0."""


@inlined
def _is_open(layers: Layers, round: Round, root: int) -> bool:
    has_won = round.endings[root * ENDINGS + Ending.WON.value] and not round.store.keeps_edges
    return not has_won and not layers.set_aside_at[root]


@kernel
def _begin_layer(layers: Layers, round: Round) -> None:
    store = round.store
    layers.layer_end, layers.depth = store.size, layers.depth + 1
    for node in range(layers.done, store.size if layers.most_nodes else 0):
        root = root_of(store, node)
        if _is_open(layers, round, root):
            layers.sizes[root], layers.depths[root] = layers.sizes[root] + 1, layers.depth
            is_at_limit = layers.expanded[root] >= layers.state_limit
            # Its nodes move with their headers, whose costs must still be exact.
            if is_at_limit or layers.sizes[root] > layers.most_nodes or layers.depth > MAX_COST // 2:
                layers.set_aside_at[root] = layers.done + 1


@kernel
def breadth_first(layers: Layers, round: Round, workspace: Workspace) -> int:
    """A round takes whole batches within one layer, so nodes get the same numbers for any size of round.

    With edges, a turn also ends with each layer.
    """
    store = round.store
    while not (pause := play_round(round, workspace)):
        if not is_spent(round):
            continue
        node = layers.done = layers.picked
        if node == store.size:
            return Pause.FINISHED.value
        is_new_layer = node == layers.layer_end
        if is_new_layer:
            _begin_layer(layers, round)
        batches = max(
            1, (min(round.pause_at - round.expanded, round.most_picked) - 1) // round.most_lanes + 1
        )
        count, most = 0, min(batches * round.most_lanes, len(round.picked))
        while node < layers.layer_end and count < most:
            root = root_of(store, node)
            is_open = _is_open(layers, round, root)
            round.picked[count], layers.expanded[root] = node, layers.expanded[root] + is_open
            node, count = node + 1, count + is_open
        layers.picked = node
        pick(round, count)
        if is_new_layer and store.keeps_edges:
            return Pause.TURN_OVER.value
    return pause
