"""Counting solutions exactly, without listing them."""

import numpy as np

from puzzlewright.calculator.digits import Numbers
from puzzlewright.calculator.graph import NODES_AT_ONCE, START, WON, Nodes, PressGraph

# A table holds one count for each node, as a row of limbs, the lowest first. The spare bits of a
# limb take a whole round of sums before anything is carried.
_LIMB_BITS = 52


def count_solutions(graph: PressGraph, moves: int) -> int:
    """How many token sequences win within `moves`. The graph must be that deep."""
    limbs = _count_paths(graph, moves) if graph.tap is None else _count_with_store(graph, graph.tap, moves)
    return sum(limb << _LIMB_BITS * index for index, limb in enumerate(limbs.tolist()))


def _count_paths(graph: PressGraph, moves: int) -> Numbers:
    """Without Store a solution is a path: a node's count is the sum over its presses, with a move less."""
    ways = _only_won(graph.within(moves))
    for left in range(1, moves + 1):
        graph.check_stop()
        # Only a node this near the start can have `left` moves to spare.
        ways = _sum_over(graph.follow[:, : graph.within(moves - left)], ways)
        ways[WON, 0] = 1
        if (len(graph.follow) + 1) ** left >> _LIMB_BITS:
            (ways,) = _carry(ways)
    return ways[START]  # type: ignore[no-any-return]


# With Store, many paths spell one solution, since holds are not part of it: a number can be held at
# any time it shows, or held and never used. So each sequence is counted by the number that its next
# tap appends, held the last time that it shows. For each node and number of moves left, four tables
# count the winning sequences
#
#     kept    whose next tap appends the number now in Store;
#     again   those of `kept` in which that number shows, now or later, before the tap;
#     fresh   that never tap, or whose next tap appends a number that shows from now on;
#     ways    all of them: fresh + kept - again, as `again` is where the two overlap.
#
# A hold costs `price` moves, so whatever follows one is read from the tables for that many moves less.
def _count_with_store(graph: PressGraph, tap: int, moves: int) -> Numbers:
    price = graph.level.paid_store
    others = np.delete(graph.follow, tap, axis=0)
    ways = fresh = _only_won(graph.within(moves))
    kept = again = last_showing = np.zeros_like(ways)
    for left in range(1, moves + 1):
        graph.check_stop()
        size = graph.within(moves - left)
        presses, held = others[:, :size], graph.held[:size]
        again_before, last_showing_before = again[:size], last_showing[:size]

        kept = _sum_over(presses, kept) + ways[graph.follow[tap, :size]]
        later = _sum_over(presses, again)
        last_showing = kept - later
        shows_now = held == np.arange(size)
        again = np.where(shows_now[:, np.newaxis], kept, later)

        fresh = _sum_over(presses, fresh) + (last_showing_before if price else last_showing)[held]
        fresh[WON, 0] = 1
        ways = fresh + kept - (again_before if price else again)
        ways, fresh, kept, again, last_showing = _carry(ways, fresh, kept, again, last_showing)
    return ways[START]  # type: ignore[no-any-return]


def _only_won(size: int) -> Numbers:
    table = np.zeros((size, 1), np.int64)
    table[WON] = 1
    return table


def _sum_over(presses: Nodes, table: Numbers) -> Numbers:
    total = np.empty((presses.shape[1], table.shape[1]), np.int64)
    for first in range(0, len(total), NODES_AT_ONCE):
        nodes = slice(first, first + NODES_AT_ONCE)
        np.add.reduce(table.take(presses[:, nodes], axis=0), out=total[nodes])
    return total


def _carry(*tables: Numbers) -> tuple[Numbers, ...]:
    """Brings every limb back into range. All tables get one more limb when any needs it."""
    if any(table[:, -1].max() >> _LIMB_BITS for table in tables):
        tables = tuple(np.pad(table, ((0, 0), (0, 1))) for table in tables)
    for table in tables:
        for limb in range(table.shape[1] - 1):
            table[:, limb + 1] += table[:, limb] >> _LIMB_BITS
            table[:, limb] &= (1 << _LIMB_BITS) - 1
    return tables
