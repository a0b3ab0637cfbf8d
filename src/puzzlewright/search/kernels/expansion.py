"""Plays every key on a round's nodes."""

from puzzlewright.engine.kernels.selectors import press_key, release_keys
from puzzlewright.engine.kernels.slots import differing, roll_back
from puzzlewright.native.kernel import call, fetch_add, kernel, no_lanes, one_lane, word_of
from puzzlewright.native.layout import Lanes
from puzzlewright.search.kernels.deadlocks import not_deadlocked
from puzzlewright.search.kernels.packing import (
    batch_and_key,
    block_count,
    not_stepping_back,
    note_grandparents,
    pack,
    unpack,
)
from puzzlewright.search.memory import LOW_HALF, Edge, Round, RoundCounter, Workspace


@kernel
def first_lanes(count: int) -> Lanes:
    lanes = no_lanes()
    for lane in range(count):
        lanes |= one_lane(lane)
    return lanes


@kernel
def _note_edges(round: Round, first: int, count: int, key: int, won: Lanes, cut: Lanes) -> None:
    """The edges that lead to nodes are written over these, once the nodes have numbers."""
    store = round.store
    for lane in range(count):
        edge = Edge.NOWHERE.value
        if word_of(won | cut, lane >> 6) >> (lane & 63) & 1:
            edge = Edge.WIN.value if won & one_lane(lane) else Edge.UNKNOWN.value
        store.edges[2 * (round.nodes[first + lane] * store.record_words + 1) + key] = edge


@kernel
def _expand_batch(round: Round, workspace: Workspace, batch: int, first_key: int, keys_end: int) -> int:
    store, state, first = round.store, workspace.state, batch * round.lanes
    count = min(round.lanes, round.node_count - first)
    lanes = state.lanes if count == round.lanes else first_lanes(count)
    unpack(round, workspace, first, count)
    if not store.keeps_edges:
        note_grandparents(round, workspace, first, count)
    for key in range(first_key, keys_end):
        release_keys(state)
        press_key(state, round.key_codes[key], lanes)
        for lane in range(count if state.tables.uses_chance else 0):
            state.draws[lane] = workspace.prefixes[lane] & LOW_HALF
        state.active = lanes
        if call(round.play_move, state):
            return 1
        workspace.work += state.work
        if state.work > state.budget:
            fetch_add(round.counters, RoundCounter.IS_OVERWORKED.value, 1)
        changed = differing(state, state.move, state.tables.lasting_slots)
        for lane in range(count if state.tables.uses_chance else 0):
            if state.draws[lane] != workspace.prefixes[lane] & LOW_HALF:
                changed |= one_lane(lane)
        # The rules that the state watches are those that the problem forbids.
        allowed = lanes & ~state.fired
        won, kept = (
            allowed & state.won,
            allowed & changed & ~(state.won | state.pending | state.left | state.cut),
        )
        kept = not_deadlocked(workspace.deadlocks, state, kept)
        block = batch * store.key_count + key - round.first_block
        round.kept[block], round.won[block] = kept, won
        round.endless[block], round.cut[block] = allowed & state.pending, state.cut
        if kept:
            pack(round, workspace, block, kept)
            if not store.keeps_edges:
                round.kept[block] = kept & not_stepping_back(round, workspace, block)
        if store.keeps_edges:
            _note_edges(round, first, count, key, won, state.cut)
        if won and round.stops_at_win:
            fetch_add(round.counters, RoundCounter.HAS_WON.value, 1)
        roll_back(state, state.move, lanes)
    return 0


@kernel
def expand(round: Round, workspace: Workspace) -> int:
    """Takes blocks in order until none is left, or a win makes the rest needless. 0 is success."""
    while not workspace.state.stop[0] and not fetch_add(round.counters, RoundCounter.HAS_WON.value, 0):
        block = fetch_add(round.counters, RoundCounter.NEXT_BLOCK.value, round.chunk)
        end = min(block + round.chunk, block_count(round))
        if block >= end:
            break
        while block < end:
            batch, key = batch_and_key(round, block)
            keys_end = min(round.store.key_count, key + end - block)
            if _expand_batch(round, workspace, batch, key, keys_end):
                return 1
            block += keys_end - key
    return 0
