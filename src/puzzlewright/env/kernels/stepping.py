"""Steps a squad, and keeps its observations up to date.

An observation has a byte for every object at every cell, and a move changes only a few. So observations
are written in full only when an episode starts. After that, the engine's journal says which slots a move
touched, and only those bytes are flipped.
"""

from puzzlewright.engine.kernels.slots import occupied_word, read, roll_back
from puzzlewright.engine.state import GENERATOR_BYTES, State
from puzzlewright.env.memory import Fate, Order, Squad, Stage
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
def _flip_observed(squad: Squad, offset: int, lanes: Lanes) -> None:
    for word in range((len(squad.orders) + 63) >> 6):
        copies = word_of(lanes, word)
        while copies:
            squad.observations[(64 * word + lowest_bit(copies)) * squad.observation_size + offset] ^= 1
            copies &= copies - 1


@kernel
def _observe_move(squad: Squad, stage: Stage, lanes: Lanes) -> None:
    state = stage.state
    journal = state.move
    for entry in range(journal.count):
        slot = journal.slots[entry]
        if slot < len(stage.offsets):
            changed = (read(state, slot) ^ journal.before[entry]) & lanes
            if changed:
                _flip_observed(squad, stage.offsets[slot], changed)


@kernel
def _observe_afresh(squad: Squad, stage: Stage, lanes: Lanes) -> None:
    """The observations must be blank."""
    for word in range(len(stage.offsets) >> 6):
        cells = occupied_word(stage.state, 0, word)
        while cells:
            slot = 64 * word + lowest_bit(cells)
            cells &= cells - 1
            holding = read(stage.state, slot) & lanes
            if holding:
                _flip_observed(squad, stage.offsets[slot], holding)


@kernel
def _set_fates(squad: Squad, lanes: Lanes, fate: int) -> None:
    while lanes:
        copy = first_lane(lanes)
        lanes ^= one_lane(copy)
        squad.fates[copy] = fate


@kernel
def _load(squad: Squad, stage: Stage, lanes: Lanes, is_blank: bool) -> None:
    for word in range(len(stage.start)):
        stage.state.incoming[word] = 0 if is_blank else stage.start[word]
    _run(squad.load_board, stage.state, lanes)


@inlined
def _release_keys(state: State) -> None:
    for movement in range(len(state.pressed)):
        state.pressed[movement] = no_lanes()


@inlined
def _save_generators(stage: Stage) -> None:
    for at in range(len(stage.generators_before)):
        stage.generators_before[at] = stage.state.generators[at]


@inlined
def _restore_generator(stage: Stage, copy: int) -> None:
    if len(stage.generators_before):
        for at in range(copy * GENERATOR_BYTES, (copy + 1) * GENERATOR_BYTES):
            stage.state.generators[at] = stage.generators_before[at]


@kernel
def _move(squad: Squad, stage: Stage, lanes: Lanes) -> Lanes:
    """Returns the lanes that ran out of work, with their boards as they were."""
    state = stage.state
    _run(squad.play_move, state, lanes)
    stuck = state.pending | state.cut
    _observe_move(squad, stage, lanes & ~stuck)
    _set_fates(squad, state.won, Fate.WON.value)
    _set_fates(squad, stuck, Fate.STUCK.value)
    if stuck:
        roll_back(state, state.move, stuck)
    return state.cut if state.work > state.budget else no_lanes()


@kernel
def _open(squad: Squad, stage: Stage, lanes: Lanes) -> Lanes:
    """Returns the lanes that ran out of work. Those, and all that are stuck, hold the level as written."""
    state = stage.state
    state.work = 0
    _run(squad.play_opening, state, lanes)
    cut = state.cut
    if state.pending:
        _run(squad.play_move, state, state.pending)
        cut |= state.cut
    stuck = state.pending | cut
    _set_fates(squad, state.won, Fate.WON.value)
    _set_fates(squad, stuck, Fate.STUCK.value)
    if stuck:
        _load(squad, stage, stuck, False)
    return cut if state.work > state.budget else no_lanes()


@kernel
def _play(squad: Squad, stage: Stage, lanes: Lanes, is_opening: bool) -> None:
    """The lanes share one bound on work, so those that it stops get another try, each alone."""
    _save_generators(stage)
    cut = _open(squad, stage, lanes) if is_opening else _move(squad, stage, lanes)
    while cut:
        copy = first_lane(cut)
        alone = one_lane(copy)
        cut ^= alone
        if lanes ^ alone:
            _restore_generator(stage, copy)
            squad.fates[copy] = Fate.PLAYING.value
            if is_opening:
                _open(squad, stage, alone)
            else:
                _move(squad, stage, alone)


@kernel
def _start_episodes(squad: Squad, stage: Stage) -> None:
    _load(squad, stage, stage.entering, False)
    stage.members |= stage.entering
    _set_fates(squad, stage.entering, stage.fate_at_start)
    if stage.runs_opening:
        _release_keys(stage.state)
        _play(squad, stage, stage.entering, True)
    _observe_afresh(squad, stage, stage.entering)


@kernel
def _deal_orders(squad: Squad) -> Lanes:
    """Gives each stage its keys and its newcomers. Returns the copies that reset."""
    resetting = no_lanes()
    for copy in range(len(squad.orders)):
        stage, lane = struct_at(Stage, squad.stages[squad.stage_of[copy]]), one_lane(copy)
        if squad.orders[copy] == Order.RESET.value:
            resetting |= lane
            stage.entering |= lane
            size = squad.observation_size
            for at in range(copy * size, (copy + 1) * size):
                squad.observations[at] = 0
        elif squad.orders[copy] == Order.STEP.value and squad.fates[copy] == Fate.PLAYING.value:
            stage.stepping |= lane
            movement = squad.movements[squad.actions[copy]]
            if movement >= 0:
                stage.state.pressed[movement] |= lane
    return resetting


@kernel
def _report(squad: Squad) -> None:
    for copy in range(len(squad.orders)):
        if squad.orders[copy] != Order.KEEP.value:
            has_stepped = squad.orders[copy] == Order.STEP.value
            steps = squad.steps[copy] + 1 if has_stepped else 0
            fate = squad.fates[copy] if has_stepped else Fate.PLAYING.value
            squad.steps[copy] = steps
            squad.won[copy] = fate == Fate.WON.value
            squad.terminated[copy] = fate != Fate.PLAYING.value
            squad.truncated[copy] = steps >= squad.step_limit


@kernel
def advance(squad: Squad) -> None:
    """Carries out every copy's order."""
    resetting = _deal_orders(squad)
    for index in range(len(squad.stages)):
        stage = struct_at(Stage, squad.stages[index])
        if stage.stepping:
            _play(squad, stage, stage.stepping, False)
            _release_keys(stage.state)
        # A board left behind would give the rules more cells to try.
        leaving = stage.members & resetting & ~stage.entering
        if leaving:
            _load(squad, stage, leaving, True)
            stage.members ^= leaving
        if stage.entering:
            _start_episodes(squad, stage)
        stage.stepping = stage.entering = no_lanes()
    _report(squad)
