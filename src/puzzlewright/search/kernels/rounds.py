"""The one way in which a graph grows, for one root or many, natively and in the page.

A strategy calls `pick`, and then `play_round` until those nodes are spent. A round has three stages that
threads share:

1. `expand`: they take batches of nodes, play each key in all lanes, and pack the boards that result.
2. `deduplicate`: each looks up, in order, the candidates whose hash is in its shards of the table.
3. `write_nodes`: they write the new records, which one thread has numbered in the order of the candidates.

So nodes get the same numbers, and a search gives the same answer, with any number of threads. States
are compared whole; a hash only says where to look. The one lock is a spin lock around the codebook.

A kernel can neither allocate nor start a thread, so for those it returns a `Pause` to its caller.
"""

from puzzlewright.native.kernel import first_lane, inlined, kernel, one_lane
from puzzlewright.search.graph_memory import (
    COST_SHIFT,
    ENDINGS,
    KEY_MASK,
    KEY_SHIFT,
    LOW_HALF,
    Ending,
    Path,
    Pause,
    Round,
    RoundCounter,
    Stage,
    StoreCounter,
    Workspace,
)
from puzzlewright.search.kernels.expansion import expand
from puzzlewright.search.kernels.packing import batch_and_key, blocks_per_batch, is_too_narrow
from puzzlewright.search.kernels.records import header_of, keep_cheapest, number_nodes, root_of, write_nodes
from puzzlewright.search.kernels.visited import deduplicate
from puzzlewright.search.kernels.walks import list_actions, trace_walk
from puzzlewright.search.walk_memory import KEY_BITS


@inlined
def pick(round: Round, count: int) -> None:
    """The first `count` of `round.picked` are the next to expand."""
    round.picked_count, round.listed, round.listing = count, 0, 0


@inlined
def _blocks_left(round: Round) -> int:
    return (round.node_count + round.lanes - 1) // round.lanes * blocks_per_batch(round) - round.first_block


@inlined
def is_spent(round: Round) -> bool:
    return not round.picked_count


@kernel
def most_new_nodes(round: Round) -> int:
    return min(
        round.node_count * blocks_per_batch(round), min(round.node_count, round.lanes) * round.block_count
    )


@inlined
def _list_moves(round: Round) -> None:
    """If they fit, one turn of the engine plays all the keys of all the nodes."""
    count, keys = round.picked_count, round.store.key_count
    round.has_steps = count * keys <= min(len(round.steps), round.most_lanes)
    round.listing, round.node_count = count, count * keys if round.has_steps else count
    for key in range(keys if round.has_steps else 1):
        for index in range(count):
            round.nodes[key * count + index] = round.picked[index]
        for index in range(count if round.has_steps else 0):
            round.steps[key * count + index] = 1 << COST_SHIFT | key << KEY_SHIFT


@kernel
def list_steps(round: Round, workspace: Workspace) -> None:
    """Of the next of the picked nodes. A strategy may do this itself, so as to strike some out."""
    round.first_block, round.lanes = 0, round.most_lanes
    if round.is_in_actions:
        list_actions(round, workspace)
    else:
        _list_moves(round)


@inlined
def is_turn_over(round: Round, workspace: Workspace) -> bool:
    return round.expanded >= round.pause_at or workspace.work >= round.pause_at_work


@inlined
def _begin(round: Round, workspace: Workspace) -> int:
    if is_turn_over(round, workspace):
        return Pause.TURN_OVER.value
    if not round.listing:
        list_steps(round, workspace)
    if is_too_narrow(round.store):
        return Pause.TOO_NARROW.value
    round.block_count = min(_blocks_left(round), round.most_blocks)
    round.threads = min(round.most_threads, max(1, round.block_count // round.chunk // 2))
    is_full = round.store.size + most_new_nodes(round) > round.store.room
    if is_full or round.block_count > len(round.kept) or round.threads > round.workspace_count:
        return Pause.NEEDS_ROOM.value
    for counter in range(len(round.counters)):
        round.counters[counter] = 0
    return Pause.NONE.value


@kernel
def _note_endings(round: Round) -> int:
    """In the blocks that were played. Returns how many nodes that takes up to the first win's batch."""
    through_win = round.node_count
    for index in range(ENDINGS * min(round.block_count, round.counters[RoundCounter.NEXT_BLOCK.value])):
        lanes = round.ended[index]
        while lanes:
            lane = first_lane(lanes)
            lanes ^= one_lane(lane)
            batch, key = batch_and_key(round, index // ENDINGS)
            header = header_of(round, batch, key, lane)
            place = root_of(round.store, header & LOW_HALF) * ENDINGS + index % ENDINGS
            if not round.endings[place] or header >> COST_SHIFT < round.endings[place] >> COST_SHIFT:
                round.endings[place] = header
            if index % ENDINGS == Ending.WON.value:
                through_win = min(through_win, (batch + 1) * round.lanes)
    return through_win


@inlined
def _check_expansion(round: Round, workspace: Workspace) -> int:
    """After a pause the round is played again."""
    if workspace.state.stop[0]:
        return Pause.TURN_OVER.value
    if round.counters[RoundCounter.HAS_WON.value]:
        return Pause.NONE.value
    if round.counters[RoundCounter.IS_OVERWORKED.value] and round.lanes > 1:
        return Pause.OVERWORKED.value
    return Pause.TOO_NARROW.value if is_too_narrow(round.store) else Pause.NONE.value


@inlined
def _end(round: Round) -> None:
    if round.keeps_cheapest:
        keep_cheapest(round)
    round.first_block += round.block_count
    if not _blocks_left(round):
        round.expanded, round.listed, round.listing = (
            round.expanded + round.listing,
            round.listed + round.listing,
            0,
        )
        if round.listed == round.picked_count:
            round.picked_count = 0


@kernel
def take_share(round: Round, workspace: Workspace, thread: int) -> None:
    if round.stage == Stage.EXPAND.value:
        expand(round, workspace)
    elif round.stage == Stage.DEDUPLICATE.value:
        deduplicate(round, workspace, thread)
    else:
        write_nodes(round, workspace, thread)


@kernel
def play_round(round: Round, workspace: Workspace) -> int:
    """Returns a `Pause`, which is none once a round is stored, or if the nodes are spent."""
    while not is_spent(round):
        stage, round.stage = round.stage, Stage.READY.value
        if stage == Stage.READY.value:
            if pause := _begin(round, workspace):
                return pause
        elif stage == Stage.EXPAND.value:
            if pause := _check_expansion(round, workspace):
                return pause
            through_win = _note_endings(round)
            if round.counters[RoundCounter.HAS_WON.value]:
                round.expanded, round.picked_count = round.expanded + min(through_win, round.listing), 0
                return Pause.FINISHED.value
        elif stage == Stage.DEDUPLICATE.value:
            if round.store.counters[StoreCounter.IS_TABLE_FULL.value]:
                return Pause.NEEDS_ROOM.value
            number_nodes(round)
        else:
            _end(round)
            break
        round.stage = stage + 1
        if round.threads > 1:
            return Pause.SHARE.value
        take_share(round, workspace, 0)
    return Pause.NONE.value


@kernel
def play_picked(round: Round, workspace: Workspace) -> int:
    """For a strategy that picks in Python."""
    while not (pause := play_round(round, workspace)):
        if is_spent(round):
            return Pause.FINISHED.value
    return pause


@kernel
def trace(round: Round, workspace: Workspace, path: Path, header: int) -> bool:
    """Adds to a path the keys from a root to a header's step. False if they do not fit."""
    store = round.store
    while path.length < len(path.keys):
        key = header >> KEY_SHIFT & KEY_MASK
        cell = (key >> KEY_BITS) - 1 if round.is_in_actions else -1
        path.keys[path.length] = key if cell < 0 else key & (1 << KEY_BITS) - 1
        path.length += 1
        if cell >= 0:
            trace_walk(round, workspace, path, header & LOW_HALF, cell)
        elif header & LOW_HALF < store.root_count:
            return True
        header = store.records[(header & LOW_HALF) * store.record_words]
    return False
