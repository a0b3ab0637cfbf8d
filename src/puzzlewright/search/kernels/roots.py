"""Breadth-first search from many roots in one graph: which nodes are still worth expanding."""

from puzzlewright.native.kernel import inlined, kernel
from puzzlewright.search.memory import Layers, NodeStore, RootEnd


@inlined
def root_of(store: NodeStore, node: int) -> int:
    return int(store.records[node * store.record_words + store.state_start] >> 32)


@kernel
def open_layer(store: NodeStore, layers: Layers, first: int, end: int) -> None:
    """Counts a layer's nodes for their roots, and gives up on the roots that then have too many."""
    for node in range(first, end):
        root = root_of(store, node)
        if layers.root_ends[root] == RootEnd.OPEN.value:
            layers.sizes[root] += 1
            layers.depths[root] = layers.depth
            if layers.sizes[root] > layers.most_nodes:
                layers.root_ends[root] = RootEnd.GIVEN_UP.value


@kernel
def choose_open_nodes(store: NodeStore, layers: Layers, first: int, end: int) -> int:
    """Fills `chosen` with those of the nodes whose roots are open, and returns how many they are."""
    count = 0
    for node in range(first, end):
        layers.chosen[count] = node
        count += layers.root_ends[root_of(store, node)] == RootEnd.OPEN.value
    return count
