"""Walks the edges that a search has kept."""

from puzzlewright.native.kernel import inlined, kernel
from puzzlewright.search.memory import Edge, Store, Walk


@inlined
def _edge(store: Store, node: int, key: int) -> int:
    return int(store.edges[2 * (node * store.record_words + 1) + key])


@kernel
def spread_wins(store: Store, walk: Walk, first: int, end: int, step: int) -> int:
    """Marks the nodes with an edge to a win or to a marked node. Returns how many are newly marked."""
    count = 0
    node = first
    while node != end:
        for key in range(0 if walk.marks[node] else len(store.movements)):
            target = _edge(store, node, key)
            if target == Edge.WIN.value or (target >= 0 and walk.marks[target]):
                walk.marks[node] = 1
                count += 1
                break
        node += step
    return count


@kernel
def find_nearest_win(store: Store, walk: Walk) -> int:
    """Breadth first from the root. Returns the node with an edge to a win, or -1.

    A node's mark is one more than the key that reached it from its node in `parents`.
    """
    walk.queue[0], walk.marks[0] = 0, 1
    head, tail = 0, 1
    while head < tail and not walk.stop[0]:
        node: int = walk.queue[head]
        head += 1
        for key in range(len(store.movements)):
            target = _edge(store, node, key)
            if target == Edge.WIN.value:
                return node
            if target >= 0 and not walk.marks[target]:
                walk.marks[target], walk.parents[target], walk.queue[tail] = key + 1, node, target
                tail += 1
    return -1
