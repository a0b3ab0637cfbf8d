"""Walks the edges that a search has kept."""

from puzzlewright.native.kernel import inlined, kernel
from puzzlewright.search.memory import Edge, Marks, NodeStore, Traversal


@inlined
def _edge(store: NodeStore, node: int, key: int) -> int:
    return int(store.edges[2 * (node * store.record_words + 1) + key])


@kernel
def spread_wins(store: NodeStore, marks: Marks, first: int, end: int, step: int) -> int:
    """Marks the nodes with an edge to a win or to a marked node. Returns how many are newly marked."""
    count = 0
    node = first
    while node != end:
        for key in range(0 if marks.can_win[node] else store.key_count):
            target = _edge(store, node, key)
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
            target = _edge(store, node, key)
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
