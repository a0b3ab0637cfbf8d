"""Steps a batch, and keeps its observations up to date.

An observation has a byte for every object at every cell, and a move changes only a few. So observations
are written in full only when an episode starts. After that, the engine's journal says which slots a move
touched, and only those bytes are flipped.
"""

from puzzlewright.engine.kernels.selectors import press_key, release_keys
from puzzlewright.engine.kernels.slots import occupied_word, read, roll_back
from puzzlewright.engine.state import GENERATOR_BYTES, State
from puzzlewright.env.memory import CopyBatch, EpisodeStatus, LevelGroup, Operation
from puzzlewright.native.kernel import (
    call,
    first_lane,
    inlined,
    kernel,
    lowest_bit,
    no_lanes,
    one_lane,
    struct_at,
    word_of,
)
from puzzlewright.native.layout import Lanes


@inlined
def _run(entry_point: int, state: State, lanes: Lanes) -> None:
    state.active = lanes
    if call(entry_point, state):
        raise IndexError


@inlined
def _flip_observed(batch: CopyBatch, offset: int, lanes: Lanes) -> None:
    for word in range((len(batch.operations) + 63) >> 6):
        copies = word_of(lanes, word)
        while copies:
            batch.observations[(64 * word + lowest_bit(copies)) * batch.observation_size + offset] ^= 1
            copies &= copies - 1


@kernel
def _observe_move(batch: CopyBatch, group: LevelGroup, lanes: Lanes) -> None:
    state = group.state
    journal = state.move
    for entry in range(journal.count):
        slot = journal.slots[entry]
        if slot < len(group.offsets):
            changed = (read(state, slot) ^ journal.before[entry]) & lanes
            if changed:
                _flip_observed(batch, group.offsets[slot], changed)


@kernel
def _observe_afresh(batch: CopyBatch, group: LevelGroup, lanes: Lanes) -> None:
    """The observations must be blank."""
    for word in range(len(group.offsets) >> 6):
        cells = occupied_word(group.state, 0, word)
        while cells:
            slot = 64 * word + lowest_bit(cells)
            cells &= cells - 1
            holding = read(group.state, slot) & lanes
            if holding:
                _flip_observed(batch, group.offsets[slot], holding)


@kernel
def _set_statuses(batch: CopyBatch, lanes: Lanes, status: int) -> None:
    while lanes:
        copy = first_lane(lanes)
        lanes ^= one_lane(copy)
        batch.statuses[copy] = status


@kernel
def _load_starts(batch: CopyBatch, group: LevelGroup, lanes: Lanes) -> None:
    """Copies that start alike are loaded together."""
    state, words = group.state, len(group.state.incoming)
    while lanes:
        first = first_lane(lanes)
        alike = one_lane(first)
        for copy in range(first + 1, len(batch.start_of)):
            if batch.start_of[copy] == batch.start_of[first]:
                alike |= one_lane(copy)
        for word in range(words):
            state.incoming[word] = group.starts[first * words + word]
        _run(batch.load_board, state, alike & lanes)
        lanes &= ~alike


@kernel
def _clear(batch: CopyBatch, group: LevelGroup, lanes: Lanes) -> None:
    for word in range(len(group.state.incoming)):
        group.state.incoming[word] = 0
    _run(batch.load_board, group.state, lanes)


@inlined
def _save_generators(group: LevelGroup) -> None:
    for at in range(len(group.generators_before)):
        group.generators_before[at] = group.state.generators[at]


@inlined
def _restore_generator(group: LevelGroup, copy: int) -> None:
    if len(group.generators_before):
        for at in range(copy * GENERATOR_BYTES, (copy + 1) * GENERATOR_BYTES):
            group.state.generators[at] = group.generators_before[at]


@kernel
def _move(batch: CopyBatch, group: LevelGroup, lanes: Lanes) -> Lanes:
    """Returns the lanes that ran out of work, with their boards as they were."""
    state = group.state
    _run(batch.play_move, state, lanes)
    stuck = state.pending | state.left | state.cut
    _observe_move(batch, group, lanes & ~stuck)
    _set_statuses(batch, state.won, EpisodeStatus.WON.value)
    _set_statuses(batch, stuck, EpisodeStatus.STUCK.value)
    if stuck:
        roll_back(state, state.move, stuck)
    return state.cut if state.work > state.budget else no_lanes()


@kernel
def _open(batch: CopyBatch, group: LevelGroup, lanes: Lanes) -> Lanes:
    """Returns the lanes that ran out of work. Those, and all that are stuck, hold the level as written."""
    state = group.state
    state.work = 0
    _run(batch.play_opening, state, lanes)
    cut, left = state.cut, state.left
    if state.pending:
        _run(batch.play_move, state, state.pending)
        cut |= state.cut
    stuck = state.pending | left | state.left | cut
    _set_statuses(batch, state.won, EpisodeStatus.WON.value)
    _set_statuses(batch, stuck, EpisodeStatus.STUCK.value)
    if stuck:
        _load_starts(batch, group, stuck)
    return cut if state.work > state.budget else no_lanes()


@kernel
def _play(batch: CopyBatch, group: LevelGroup, lanes: Lanes, is_opening: bool) -> None:
    """The lanes share one bound on work, so those that it stops get another try, each alone."""
    _save_generators(group)
    cut = _open(batch, group, lanes) if is_opening else _move(batch, group, lanes)
    while cut:
        copy = first_lane(cut)
        alone = one_lane(copy)
        cut ^= alone
        if lanes ^ alone:
            _restore_generator(group, copy)
            batch.statuses[copy] = EpisodeStatus.PLAYING.value
            if is_opening:
                _open(batch, group, alone)
            else:
                _move(batch, group, alone)


@kernel
def _start_episodes(batch: CopyBatch, group: LevelGroup) -> None:
    _load_starts(batch, group, group.entering)
    group.members |= group.entering
    lanes, opening = group.entering, no_lanes()
    while lanes:
        copy = first_lane(lanes)
        lanes ^= one_lane(copy)
        batch.statuses[copy] = batch.status_at_start[copy]
        if batch.statuses[copy] == EpisodeStatus.OPENING.value:
            batch.statuses[copy] = EpisodeStatus.PLAYING.value
            opening |= one_lane(copy)
    if opening:
        release_keys(group.state)
        _play(batch, group, opening, True)
    _observe_afresh(batch, group, group.entering)


@kernel
def _distribute(batch: CopyBatch) -> Lanes:
    """Gives each group its keys and the copies that start in it. Returns the copies that reset."""
    resetting = no_lanes()
    for copy in range(len(batch.operations)):
        group, lane = struct_at(LevelGroup, batch.groups[batch.group_of[copy]]), one_lane(copy)
        if batch.operations[copy] == Operation.RESET.value:
            resetting |= lane
            group.entering |= lane
            size = batch.observation_size
            for at in range(copy * size, (copy + 1) * size):
                batch.observations[at] = 0
        elif (
            batch.operations[copy] == Operation.STEP.value
            and batch.statuses[copy] == EpisodeStatus.PLAYING.value
            and batch.actions[copy] < len(batch.movements)
        ):
            group.stepping |= lane
            press_key(group.state, batch.movements[batch.actions[copy]], lane)
    return resetting


@kernel
def _report(batch: CopyBatch) -> None:
    for copy in range(len(batch.operations)):
        if batch.operations[copy] != Operation.KEEP.value:
            has_stepped = batch.operations[copy] == Operation.STEP.value
            steps = batch.steps[copy] + 1 if has_stepped else 0
            status = batch.statuses[copy] if has_stepped else EpisodeStatus.PLAYING.value
            batch.steps[copy] = steps
            batch.won[copy] = status == EpisodeStatus.WON.value
            batch.terminated[copy] = status != EpisodeStatus.PLAYING.value
            batch.truncated[copy] = steps >= batch.step_limit


@kernel
def advance(batch: CopyBatch) -> None:
    """Steps, resets or keeps each copy."""
    resetting = _distribute(batch)
    for index in range(len(batch.groups)):
        group = struct_at(LevelGroup, batch.groups[index])
        if group.stepping:
            _play(batch, group, group.stepping, False)
            release_keys(group.state)
        # A board left behind would give the rules more cells to try.
        leaving = group.members & resetting & ~group.entering
        if leaving:
            _clear(batch, group, leaving)
            group.members ^= leaving
        if group.entering:
            _start_episodes(batch, group)
        group.stepping = group.entering = no_lanes()
    _report(batch)
