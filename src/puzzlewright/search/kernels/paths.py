"""Walks the edges that a search has kept."""

from puzzlewright.native.kernel import kernel
from puzzlewright.native.layout import Bytes, Int32s, StopFlag, Struct
from puzzlewright.search.graph_memory import Edge, NodeStore
from puzzlewright.search.kernels.records import column


class Marks(Struct):
    can_win: Bytes
    """For each node."""


class Traversal(Struct):
    """Room for breadth-first search along stored edges, with an element per node."""

    keys: Int32s
    """One more than the key that reached it from its node in `parents`, or 0."""
    parents: Int32s
    queue: Int32s
    stop: StopFlag


@kernel
def spread_wins(store: NodeStore, marks: Marks, first: int, end: int, step: int) -> int:
    """Marks the nodes with an edge to a win or to a marked node. Returns how many are newly marked."""
    count = 0
    node = first
    while node != end:
        for key in range(0 if marks.can_win[node] else store.key_count):
            target = store.columns[column(store, node, key)]
            if target == Edge.WIN.value or (target >= 0 and marks.can_win[target]):
                marks.can_win[node] = 1
                count += 1
                break
        node += step
    return count


@kernel
def find_nearest_win(store: NodeStore, traversal: Traversal) -> int:
    """Breadth first from the root. Returns the node with an edge to a win, or -1."""
    traversal.queue[0], traversal.keys[0] = 0, 1
    head, tail = 0, 1
    while head < tail and not traversal.stop[0]:
        node: int = traversal.queue[head]
        head += 1
        for key in range(store.key_count):
            target = store.columns[column(store, node, key)]
            if target == Edge.WIN.value:
                return node
            if target >= 0 and not traversal.keys[target]:
                traversal.keys[target], traversal.parents[target], traversal.queue[tail] = (
                    key + 1,
                    node,
                    target,
                )
                tail += 1
    return -1
