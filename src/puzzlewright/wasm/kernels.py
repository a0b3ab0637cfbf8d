"""The solver's kernels as one search that a page can run: on one thread, in memory of a fixed size.

A round is always one full batch, so nothing has to be allocated. Where there are too few nodes, the first
fills the other lanes, which costs little: lanes run side by side, and equal successors become one node.
With many clicks, a batch takes several rounds.
"""

from puzzlewright.engine.kernels.boards import load_board
from puzzlewright.engine.kernels.chain import play_move
from puzzlewright.native.kernel import kernel
from puzzlewright.native.layout import Int64s
from puzzlewright.search.kernels.expansion import expand
from puzzlewright.search.kernels.frontier import (
    admit,
    begin_admission,
    choose_nodes,
    entries_needed,
    score_nodes,
)
from puzzlewright.search.kernels.records import number_nodes, survey, widen, write_nodes
from puzzlewright.search.kernels.visited import deduplicate
from puzzlewright.search.memory import DEPTH_SHIFT, KEY_SHIFT, LOW_HALF, StoreCounter
from puzzlewright.wasm.memory import PageSearch, RoundEnd


@kernel
def _translate(search: PageSearch, played: Int64s, searched: Int64s) -> None:
    words = search.state.tables.words
    for index in range(len(played)):
        if (plane := search.search_planes[index // words]) >= 0:
            # Look-alikes never share a cell. XOR also merges the restart planes, which are differences.
            searched[plane * words + index % words] ^= played[index]


@kernel
def begin_search(search: PageSearch) -> None:
    _translate(search, search.position, search.origin)
    _translate(search, search.start, search.state.start)
    search.state.active = search.state.lanes
    load_board(search.state)
    # The root differs from the origin in nothing, so its state and its hash are all zeros.
    search.store.table[0] = 1
    words, watched = search.state.tables.words, search.heuristic.watched
    for index in range(len(watched) * words):
        search.frontier.origin[index] = search.origin[watched[index // words] * words + index % words]


@kernel
def _choose_in_order(search: PageSearch) -> int:
    """A round keeps to one depth, so its first win is a shortest."""
    if search.next_node == search.layer_end:
        search.layer_end = search.store.size
    count = min(search.round.lanes, search.layer_end - search.next_node)
    for lane in range(count):
        search.round.nodes[lane] = search.next_node + lane
    search.next_node += count
    return count


@kernel
def _admit_new_nodes(search: PageSearch) -> None:
    store, frontier = search.store, search.frontier
    begin_admission(store, frontier, search.next_node)
    score_nodes(store, frontier, search.heuristic, search.next_node, store.size)
    admit(store, frontier, store.size)
    search.next_node = store.size


@kernel
def _trace_path(search: PageSearch, move: int) -> int:
    for length in range(len(search.path)):
        search.path[length] = (move & (1 << DEPTH_SHIFT) - 1) >> KEY_SHIFT
        if not move & LOW_HALF:
            search.path_length = length + 1
            return RoundEnd.SOLVED.value
        move = search.store.records[(move & LOW_HALF) * search.store.record_words]
    return RoundEnd.OUT_OF_MEMORY.value


@kernel
def _has_room(search: PageSearch, record_words: int) -> bool:
    store, frontier = search.store, search.frontier
    most = store.size + search.round.lanes * search.round.most_blocks
    entries = 0 if search.is_breadth_first else entries_needed(frontier, store.size - search.next_node)
    has_queue_room = most <= len(frontier.is_taken) and entries <= len(frontier.buckets.entries)
    return has_queue_room and most * record_words <= len(store.records)


@kernel
def search_round(search: PageSearch) -> int:
    """Returns a `RoundEnd`."""
    store, round, workspace = search.store, search.round, search.workspace
    if store.counters[StoreCounter.IS_TABLE_FULL.value] or not _has_room(search, store.record_words + 1):
        return RoundEnd.OUT_OF_MEMORY.value
    if not search.is_breadth_first:
        _admit_new_nodes(search)
    if not search.has_chosen:
        count = (
            _choose_in_order(search)
            if search.is_breadth_first
            else choose_nodes(search.frontier, round.lanes)
        )
        if not count:
            return RoundEnd.EXHAUSTED.value
        for lane in range(count, round.lanes):
            round.nodes[lane] = round.nodes[0]
        search.has_chosen, round.first_block = 1, 0
    for counter in range(len(round.counters)):
        round.counters[counter] = 0
    expand(round, workspace)
    survey(round)
    search.has_cut |= round.has_cut
    if round.first_win >= 0:
        return _trace_path(search, round.first_win)
    if store.counters[StoreCounter.BITS.value] > 64 * (store.state_words - store.prefix_words):
        can_widen = store.state_words < search.max_state_words
        return RoundEnd.TOO_NARROW.value if can_widen else RoundEnd.OUT_OF_MEMORY.value
    deduplicate(round, workspace, 0, 1)
    if not store.counters[StoreCounter.IS_TABLE_FULL.value]:
        number_nodes(round, 1)
        write_nodes(round, workspace, 0, 1)
    round.first_block += round.most_blocks
    search.has_chosen = int(round.first_block < store.key_count)
    return RoundEnd.SEARCHING.value


ENTRY_POINTS = (begin_search, search_round, widen, play_move)
