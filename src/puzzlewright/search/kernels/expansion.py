"""Plays every key on a round's nodes."""

from puzzlewright.engine.kernels.selectors import press_key, release_keys
from puzzlewright.engine.kernels.slots import differing, roll_back
from puzzlewright.engine.state import State
from puzzlewright.native.kernel import (
    call,
    fetch_add,
    inlined,
    kernel,
    no_lanes,
    one_lane,
    word_of,
)
from puzzlewright.native.layout import Lanes
from puzzlewright.search.graph_memory import (
    ENDINGS,
    KEY_SHIFT,
    LOW_HALF,
    THROTTLE_MASK,
    THROTTLE_SHIFT,
    Edge,
    Ending,
    Round,
    RoundCounter,
    Workspace,
)
from puzzlewright.search.kernels.deadlocks import not_deadlocked
from puzzlewright.search.kernels.packing import (
    batch_and_key,
    blocks_per_batch,
    first_lanes,
    not_stepping_back,
    note_grandparents,
    pack,
    unpack,
)
from puzzlewright.search.kernels.records import column
from puzzlewright.search.walk_memory import KEY_BITS


@kernel
def _note_edges(round: Round, first: int, count: int, key: int, won: Lanes, cut: Lanes) -> None:
    """The edges that lead to nodes are written over these, once the nodes have numbers."""
    for lane in range(count):
        edge = Edge.NOWHERE.value
        if word_of(won | cut, lane >> 6) >> (lane & 63) & 1:
            edge = Edge.WIN.value if won & one_lane(lane) else Edge.UNKNOWN.value
        round.store.columns[column(round.store, round.nodes[first + lane], key)] = edge


@inlined
def _begin_prefixes(round: Round, workspace: Workspace, count: int, key: int) -> Lanes:
    """Returns the lanes in which the throttle holds the key back."""
    held = no_lanes()
    for lane in range(count):
        prefix = workspace.new_prefixes[lane] = workspace.prefixes[lane]
        workspace.state.draws[lane] = prefix & LOW_HALF
        if len(round.throttle):
            before = prefix >> THROTTLE_SHIFT & THROTTLE_MASK
            after = round.throttle[before * round.store.key_count + key]
            workspace.new_prefixes[lane] ^= (before ^ after) << THROTTLE_SHIFT
            if after < 0:
                held |= one_lane(lane)
    return held


@inlined
def _end_prefixes(workspace: Workspace, count: int) -> Lanes:
    """Returns the lanes whose prefix has changed."""
    changed = no_lanes()
    for lane in range(count):
        workspace.new_prefixes[lane] = workspace.new_prefixes[lane] & ~LOW_HALF | workspace.state.draws[lane]
        if workspace.new_prefixes[lane] != workspace.prefixes[lane]:
            changed |= one_lane(lane)
    return changed


@inlined
def _key_of(round: Round, step: int) -> int:
    return int(round.steps[step] >> KEY_SHIFT & (1 << KEY_BITS) - 1)


@inlined
def _press_steps(round: Round, state: State, first: int, count: int) -> None:
    """Steps with one key come in runs."""
    start = 0
    while start < count:
        key, end = _key_of(round, first + start), start + 1
        while end < count and _key_of(round, first + end) == key:
            end += 1
        press_key(state, round.key_codes[key], first_lanes(end) & ~first_lanes(start))
        start = end


@kernel
def _expand_batch(round: Round, workspace: Workspace, batch: int, first_key: int, keys_end: int) -> None:
    store, state, first = round.store, workspace.state, batch * round.lanes
    count = min(round.lanes, round.node_count - first)
    filled, prefix_changes = first_lanes(count), state.tables.uses_chance or len(round.throttle)
    looks_back = not store.keeps_edges and not round.has_steps
    unpack(round, workspace, round.nodes, first, count, bool(round.is_in_actions))
    if looks_back:
        note_grandparents(round, workspace, first, count)
    for key in range(first_key, keys_end):
        lanes = filled & ~_begin_prefixes(round, workspace, count, key) if prefix_changes else filled
        release_keys(state)
        if round.has_steps:
            _press_steps(round, state, first, count)
        else:
            press_key(state, round.key_codes[key], lanes)
        state.active = lanes
        if call(round.play_move, state):
            raise IndexError
        workspace.work += state.work
        if state.work > state.budget:
            fetch_add(round.counters, RoundCounter.IS_OVERWORKED.value, 1)
        changed = differing(state, state.move, state.tables.lasting_slots)
        if prefix_changes:
            changed |= _end_prefixes(workspace, count)
        # The rules that the state watches are those that the problem forbids.
        allowed = lanes & ~state.fired
        won, kept = (
            allowed & state.won,
            allowed & changed & ~(state.won | state.pending | state.left | state.cut),
        )
        kept, cut = not_deadlocked(workspace.deadlocks, state, kept), state.cut | allowed & state.detoured
        block = batch * blocks_per_batch(round) + key - round.first_block
        round.ended[block * ENDINGS + Ending.WON.value] = won
        round.ended[block * ENDINGS + Ending.CUT.value] = cut
        round.ended[block * ENDINGS + Ending.ENDLESS.value] = allowed & state.pending
        round.ended[block * ENDINGS + Ending.LEFT.value] = allowed & state.left & ~cut
        if kept:
            pack(round, workspace, block, kept)
            if looks_back:
                kept &= not_stepping_back(round, workspace, block)
        round.kept[block] = kept
        if store.keeps_edges:
            _note_edges(round, first, count, key, won, cut)
        if won and round.stops_at_win:
            fetch_add(round.counters, RoundCounter.HAS_WON.value, 1)
        roll_back(state, state.move, lanes)


@kernel
def expand(round: Round, workspace: Workspace) -> None:
    """Takes blocks in order until none is left, or a win makes the rest needless."""
    while not workspace.state.stop[0] and not fetch_add(round.counters, RoundCounter.HAS_WON.value, 0):
        block = fetch_add(round.counters, RoundCounter.NEXT_BLOCK.value, round.chunk)
        end = min(block + round.chunk, round.block_count)
        if block >= end:
            break
        while block < end:
            batch, key = batch_and_key(round, block)
            keys_end = min(blocks_per_batch(round), key + end - block)
            _expand_batch(round, workspace, batch, key, keys_end)
            block += keys_end - key
