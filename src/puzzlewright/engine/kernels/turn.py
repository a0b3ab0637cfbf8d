"""One turn, from the input to the look-ahead."""

from puzzlewright.engine.kernels.boards import restore_restart_state, save_checkpoint
from puzzlewright.engine.kernels.chance import disband
from puzzlewright.engine.kernels.effects import (
    copy_settings,
    emit,
    emit_fired,
    emit_object_sounds,
    emit_outputs,
    forget_attempt,
)
from puzzlewright.engine.kernels.groups import run_blocks
from puzzlewright.engine.kernels.log import log_stage
from puzzlewright.engine.kernels.mouse import give_mouse_input, missing_lanes
from puzzlewright.engine.kernels.movement import erase_movements, resolve_movements
from puzzlewright.engine.kernels.rules import empty_queue
from puzzlewright.engine.kernels.selectors import (
    find_players,
    give_input,
    keyed_lanes,
    mark_local_cells,
    meeting_conditions,
    note_link_cells,
    unmoved_players,
)
from puzzlewright.engine.kernels.slots import differing, forget, is_exhausted, note, roll_back
from puzzlewright.engine.kernels.subroutines import run_with_calls
from puzzlewright.engine.state import Event, Forecast, Pass, Push, SettingsPart, State, TurnEffect
from puzzlewright.engine.tables import CANCEL_CUE, RESTART_CUE, Command
from puzzlewright.native.kernel import inlined, kernel, no_lanes
from puzzlewright.native.layout import Lanes


@inlined
def _run_phase(state: State, is_late: bool, lanes: Lanes) -> None:
    tables = state.tables
    if tables.local_plane >= 0:
        mark_local_cells(state, lanes)
    if len(tables.subroutines):
        run_with_calls(state, len(tables.subroutines) // 2 if is_late else 0, lanes)
    elif is_late:
        run_blocks(state, tables.first_late_block, len(tables.blocks), lanes)
    else:
        run_blocks(state, 0, tables.first_late_block, lanes)
    if tables.local_plane >= 0:
        mark_local_cells(state, no_lanes())


@kernel
def _run_rules(state: State, lanes: Lanes, has_input: bool, purpose: int) -> None:
    """The rules, the movements and the late rules, with as many attempts as rigid groups need."""
    copy_settings(state, SettingsPart.NOW.value, SettingsPart.BEFORE.value)
    log_stage(state, Event.BEGIN.value, purpose)
    forget_attempt(state, False)
    empty_queue(state, state.lanes)
    state.player_count, state.firing = 0, no_lanes()
    if has_input:
        find_players(state, lanes)
    for number in range(len(state.banned)):
        state.banned[number] = no_lanes()
    attempting = lanes
    while True:
        give_input(state, attempting)
        if has_input and state.mouse_count:
            give_mouse_input(state, attempting)
        _run_phase(state, False, attempting)
        attempting = resolve_movements(state, attempting)
        if not attempting or is_exhausted(state):
            break
        log_stage(state, Event.ROLLBACK.value, 0)
        forget_attempt(state, True)
        roll_back(state, state.turn, attempting)
        empty_queue(state, attempting)
        state.firing &= ~attempting
    note_link_cells(state)
    _run_phase(state, True, lanes)
    if state.drawn:
        disband(state)


@kernel
def _undo_turn(state: State, lanes: Lanes) -> None:
    roll_back(state, state.turn, lanes)
    erase_movements(state, lanes)


@inlined
def _modified(state: State) -> Lanes:
    return differing(state, state.turn, state.tables.object_planes * state.tables.span)


@kernel
def _commit(state: State) -> None:
    """Hands the turn's journal on to those that outlast it."""
    turn = state.turn
    for entry in range(turn.count):
        slot = turn.slots[entry]
        turn.is_noted[slot] = 0
        note(state.move, slot, turn.before[entry])
        if state.has_mark:
            note(state.since_mark, slot, turn.before[entry])
    state.work += turn.count
    turn.count = 0


@inlined
def _checkpoint(state: State, lanes: Lanes) -> None:
    if state.saves_checkpoints and lanes:
        log_stage(state, Event.CHECKPOINT.value, 0)
        emit(state, TurnEffect.CHECKPOINT.value, 0)
        save_checkpoint(state, lanes)


@kernel
def _end_by(state: State, lanes: Lanes, exit: int) -> Lanes:
    """Ends the turn of these lanes as it stands, with no output, win, checkpoint or `again`."""
    if not lanes:
        return lanes
    log_stage(state, Event.LEFT.value, exit)
    emit_fired(state)
    emit_outputs(state, exit)
    state.fired |= lanes & state.firing
    if exit & (Command.GOTO.value | Command.QUIT.value):
        state.left |= lanes
    elif state.logging:
        # The play will change the board behind the journals, so no chain can be called endless.
        state.drew |= lanes
    elif exit == Command.UNDO.value or state.tables.has_links:
        state.left |= lanes
        state.detoured |= lanes
    return lanes


@kernel
def _end_early(state: State, lanes: Lanes) -> Lanes:
    """The commands that come before `cancel`. Returns the lanes that have none."""
    lanes ^= _end_by(state, lanes & state.undo, Command.UNDO.value)
    lanes ^= _end_by(state, lanes & state.goto, Command.GOTO.value)
    return lanes ^ _end_by(state, lanes & state.link, Command.LINK.value)


@kernel
def _look_ahead(state: State, lanes: Lanes) -> Lanes:
    """The lanes in which another turn would do something."""
    _run_rules(state, lanes, False, Pass.LOOK_AHEAD.value)
    # Quirk: the look-ahead really gives the commands that end a turn, and then says that another is due.
    ended = lanes & (state.undo | state.goto | state.link | state.quit & ~(state.cancel | state.restart))
    if ended:
        log_stage(state, Event.FORESEEN.value, Forecast.CHANGE.value)
        _end_by(state, _end_early(state, ended), Command.QUIT.value)
        lanes ^= ended
        ended &= ~state.left
        if not lanes:
            _commit(state)
            return ended
    cancel, restart = state.cancel, state.restart & ~state.cancel
    says_more = state.restart | state.win | state.again | state.checkpoint | state.output | state.nosave
    if cancel or _modified(state):
        copy_settings(state, SettingsPart.BEFORE.value, SettingsPart.NOW.value)
    eventful = lanes & (cancel | restart | state.win | _modified(state))
    forecast = Forecast.CHANGE.value if eventful else Forecast.NOTHING.value
    if cancel:
        forecast = Forecast.CANCEL.value
        emit(state, TurnEffect.CUE.value, CANCEL_CUE)
    elif restart:
        forecast = Forecast.RESTART.value
        emit(state, TurnEffect.PUSH.value, Push.AFTER.value)
    log_stage(state, Event.FORESEEN.value, forecast)
    _undo_turn(state, eventful)
    _checkpoint(state, lanes & ~eventful & state.checkpoint)
    _commit(state)
    return ended | eventful & (~cancel | says_more)


@kernel
def _report_cancel(state: State, is_stalled: bool, purpose: int) -> None:
    log_stage(state, Event.STALLED.value if is_stalled else Event.CANCELLED.value, 0)
    copy_settings(state, SettingsPart.BEFORE.value, SettingsPart.NOW.value)
    if purpose == Pass.TURN.value:
        emit(state, TurnEffect.CANCELLED.value, 0)
    if not is_stalled:
        emit_outputs(state)
        emit(state, TurnEffect.CUE.value, CANCEL_CUE)


@kernel
def _report_restart(state: State, is_restoring: bool) -> None:
    emit(state, TurnEffect.RESTARTED.value, 0)
    emit(state, TurnEffect.PUSH.value, Push.BEFORE.value if is_restoring else Push.RESTART_STATE.value)
    if is_restoring:
        emit(state, TurnEffect.CUE.value, RESTART_CUE)


@kernel
def _report_finish(state: State, has_input: bool, is_modified: bool) -> None:
    if has_input and is_modified and keyed_lanes(state) and not state.nosave:
        emit(state, TurnEffect.PUSH.value, Push.BEFORE.value)
    emit_object_sounds(state)


@kernel
def _run_and_finish(state: State, lanes: Lanes, has_input: bool, can_win: bool, purpose: int) -> Lanes:
    """A turn, but for what follows a `restart` command. Returns the lanes that restarted."""
    _run_rules(state, lanes, has_input, purpose)
    if lanes & (state.undo | state.goto | state.link):
        lanes = _end_early(state, lanes)
    stalled = unmoved_players(state) if state.tables.requires_movement else no_lanes()
    undone = lanes & (stalled | state.cancel)
    if undone:
        _report_cancel(state, bool(stalled), purpose)
        _undo_turn(state, undone)
        lanes ^= undone
    state.fired |= lanes & state.firing
    if lanes:
        emit_fired(state)
    restarted = lanes & state.restart
    if restarted:
        is_restoring = purpose != Pass.AFTER_RESTART.value
        log_stage(state, Event.RESTARTED.value, is_restoring)
        emit_outputs(state)
        _report_restart(state, is_restoring)
        if is_restoring:
            restore_restart_state(state, restarted)
            state.nosave &= ~restarted
            lanes ^= restarted
        else:
            empty_queue(state, restarted)
    if lanes & state.quit:
        lanes ^= _end_by(state, lanes & state.quit, Command.QUIT.value)
    again = no_lanes()
    if lanes:
        modified = _modified(state) if state.logging or state.again else lanes
        log_stage(state, Event.FINISHED.value, bool(modified))
        _report_finish(state, has_input, bool(modified))
        emit_outputs(state)
        if can_win:
            won = lanes & state.win | meeting_conditions(state, lanes)
            state.won |= won
            lanes ^= won
        _checkpoint(state, lanes & state.checkpoint)
        again = lanes & state.again & modified
    _commit(state)
    # With no chance and no one listening, a turn that the look-ahead would refuse does the same as the
    # look-ahead: nothing, or a checkpoint. So the next turn can stand in for it.
    # But after a turn that cannot win the conditions may hold already, and the stand-in would win.
    tables = state.tables
    is_observed = state.logging or len(state.is_watched)
    if again and (not can_win or is_observed or tables.uses_chance or tables.says_link):
        again = _look_ahead(state, again)
    state.pending |= again
    return restarted


@inlined
def _run_after_restart(state: State, lanes: Lanes) -> None:
    if state.tables.runs_on_start:
        _run_and_finish(state, lanes, False, False, Pass.AFTER_RESTART.value)


@kernel
def take_turn(state: State, lanes: Lanes, has_input: bool, can_win: bool) -> None:
    """Adds to `won`, `left` and `cut`, and sets `pending`."""
    state.pending, state.unsettled = no_lanes(), 0
    restarted = _run_and_finish(state, lanes, has_input, can_win, Pass.TURN.value)
    if restarted:
        _run_after_restart(state, restarted)
        log_stage(state, Event.RESUMED.value, 0)
        if state.logging:
            objects_end = state.tables.object_planes * state.tables.span
            _report_finish(state, has_input, bool(differing(state, state.move, objects_end)))
        if can_win:
            state.won |= meeting_conditions(state, restarted & ~state.left)
            state.pending &= ~state.won
    if is_exhausted(state):
        state.cut |= lanes
        state.won &= ~lanes
        state.left &= ~lanes
        state.detoured &= ~lanes
        state.pending = no_lanes()
        erase_movements(state, lanes)
        _commit(state)


@inlined
def clear_outcome(state: State) -> None:
    state.chain_turns = state.has_mark = state.unsettled = 0
    state.won = state.pending = state.endless = state.cut = state.fired = no_lanes()
    state.left = state.detoured = no_lanes()


@kernel
def play_turn(state: State) -> None:
    """One turn with whatever is `pressed`."""
    clear_outcome(state)
    forget(state.move)
    take_turn(state, state.active & ~missing_lanes(state) if state.mouse_count else state.active, True, True)


@kernel
def play_opening(state: State) -> None:
    """The turn of `run_rules_on_level_start` when a level is loaded."""
    clear_outcome(state)
    take_turn(state, state.active, False, False)
    forget(state.move)


@kernel
def play_restart(state: State) -> None:
    """The restart key."""
    clear_outcome(state)
    _report_restart(state, True)
    restore_restart_state(state, state.active)
    _commit(state)
    _run_after_restart(state, state.active)
    if is_exhausted(state):
        state.cut = state.active
    forget(state.move)
