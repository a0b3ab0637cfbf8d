"""Picks nodes for A*: the lowest sum of the moves so far and a proved bound on those that are left."""

from enum import IntEnum

from puzzlewright.native.kernel import inlined, kernel, lowest_bit
from puzzlewright.native.layout import Constant, Int32s, Int64s, Struct
from puzzlewright.search.graph_memory import (
    COST_SHIFT,
    MAX_COST,
    Edge,
    Ending,
    NodeStore,
    Pause,
    Round,
    Workspace,
)
from puzzlewright.search.kernels.bounds import moves_left
from puzzlewright.search.kernels.dominance import (
    Dominance,
    choose_model,
    drop_dominated,
    learn_players,
    propose_models,
)
from puzzlewright.search.kernels.records import board_start, column, cost_of
from puzzlewright.search.kernels.rounds import is_spent, is_turn_over, list_steps, pick, play_round
from puzzlewright.search.pruning.memory import DEAD, Bound

_FEWEST_PICKED = 256
"""A round also takes nodes whose turn has not come, so as to fill its lanes. Some may be expanded again."""
_MOST_ADMITTED = 64
"""At once: their memory is fetched side by side."""
_UNSET = Edge.UNKNOWN.value
_HEAD = _UNSET - 1


class OpenColumn(IntEnum):
    BOUND = 0
    NEXT = 1
    """In its list: a node, or -1."""
    PREVIOUS = 2
    """A node; or for the first of a list, `_HEAD` less the list's number."""
    MODEL = 3
    """For `Dominance`."""


class OpenList(Struct):
    """A doubly linked list for each sum, so that a node can move when a cheaper way to it is found."""

    bound: Bound
    bound_reads_player: Constant
    dominance: Dominance
    heads: Int32s
    """A node, or -1."""
    lowest: int = 0
    """No list before this one holds a node."""
    at_least: int = 0
    """No solution that has not been found is shorter."""
    admitted: int = 0
    """The nodes before this one have been put in a list."""
    board: Int64s
    last_state: Int64s
    """Of the node that the board shows."""


@inlined
def _bound_of(queue: OpenList, store: NodeStore, node: int) -> int:
    record = board_start(store, node)
    for word in range(min(len(queue.last_state), store.state_words - store.prefix_words)):
        bits, queue.last_state[word] = (
            store.records[record + word] ^ queue.last_state[word],
            store.records[record + word],
        )
        while bits:
            slot = store.codebook.slot_of_bit[64 * word + lowest_bit(bits)]
            bits &= bits - 1
            queue.board[slot >> 6] ^= 1 << (slot & 63)
    return max(1, moves_left(queue.bound, queue.board))


@inlined
def _unlink(queue: OpenList, store: NodeStore, node: int) -> None:
    before = store.columns[column(store, node, OpenColumn.PREVIOUS.value)]
    after = store.columns[column(store, node, OpenColumn.NEXT.value)]
    if before == _UNSET:
        return
    store.columns[column(store, node, OpenColumn.PREVIOUS.value)] = _UNSET
    if before >= 0:
        store.columns[column(store, before, OpenColumn.NEXT.value)] = after
    else:
        queue.heads[_HEAD - before] = after
    if after >= 0:
        store.columns[column(store, after, OpenColumn.PREVIOUS.value)] = before


@inlined
def _link(queue: OpenList, store: NodeStore, node: int) -> None:
    bound = store.columns[column(store, node, OpenColumn.BOUND.value)]
    if bound >= DEAD:
        return
    total = min(cost_of(store, node) + bound, MAX_COST)
    after, queue.heads[total], queue.lowest = queue.heads[total], node, min(queue.lowest, total)
    store.columns[column(store, node, OpenColumn.NEXT.value)] = after
    store.columns[column(store, node, OpenColumn.PREVIOUS.value)] = _HEAD - total
    if after >= 0:
        store.columns[column(store, after, OpenColumn.PREVIOUS.value)] = node


@kernel
def _pick_lowest(queue: OpenList, round: Round) -> None:
    """Of those that could lead to a shorter solution than the best so far."""
    end = round.endings[Ending.WON.value] >> COST_SHIFT or MAX_COST
    wanted, count = min(max(_FEWEST_PICKED, round.expanded // 16), len(round.picked)), 0
    at_least = end
    while count < wanted and queue.lowest < end:
        if (node := queue.heads[queue.lowest]) < 0:
            queue.lowest += 1
        else:
            _unlink(queue, round.store, node)
            round.picked[count], count, at_least = node, count + 1, min(at_least, queue.lowest)
    # Of a level with no solution any bound is true, and the last one says how far the search went.
    if at_least < MAX_COST or queue.heads[MAX_COST] >= 0:
        queue.at_least = at_least
    pick(round, count)


@inlined
def _admit(queue: OpenList, store: NodeStore, node: int) -> None:
    alike = choose_model(queue.dominance, store, node)
    if alike < 0 or queue.bound_reads_player:
        bound = _bound_of(queue, store, node)
    else:
        bound = store.columns[column(store, alike, OpenColumn.BOUND.value)]
    store.columns[column(store, node, OpenColumn.BOUND.value)] = bound
    _link(queue, store, node)


@kernel
def a_star(queue: OpenList, round: Round, workspace: Workspace) -> int:
    store = round.store
    while not (pause := play_round(round, workspace)):
        while round.cheaper_count:
            round.cheaper_count -= 1
            if (node := round.targets[round.cheaper_count]) < queue.admitted:
                _unlink(queue, store, node)
                _link(queue, store, node)
        learn_players(queue.dominance, store, round.walks, workspace.state.tables.span)
        while queue.admitted < store.size:
            if workspace.state.stop[0]:
                return Pause.TURN_OVER.value
            end = min(queue.admitted + _MOST_ADMITTED, store.size)
            propose_models(queue.dominance, store, queue.admitted, end)
            for node in range(queue.admitted, end):
                _admit(queue, store, node)
            queue.admitted = end
        if is_spent(round):
            if is_turn_over(round, workspace):
                return Pause.TURN_OVER.value
            _pick_lowest(queue, round)
            if is_spent(round):
                return Pause.FINISHED.value
        if not round.listing:
            list_steps(round, workspace)
            drop_dominated(queue.dominance, round)
    return pause
