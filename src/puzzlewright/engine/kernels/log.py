"""Tells what happens to `effects.py`, and logs it for the debugger. Search runs with both off."""

from puzzlewright.engine.kernels.effects import gather
from puzzlewright.engine.state import ENTRY_SIZE, KEYS_PER_SUBJECT, Event, Logging, State
from puzzlewright.native.kernel import inlined, kernel


@kernel
def _append(state: State, event: int, subject: int, cell: int, detail: int) -> None:
    gather(state, event, subject, cell, detail)
    if state.logging == Logging.EFFECTS.value:
        return
    key = subject * KEYS_PER_SUBJECT + 5 * event + detail % 5
    if state.last_logged[key] == state.epoch:
        if state.logging != Logging.EVERYTHING.value:
            return
        # Repeats only explain, so they give way to the entries that say how the turn ended.
        if 2 * state.logged >= len(state.log):
            return
    if state.logged + ENTRY_SIZE > len(state.log):
        state.work = state.budget + 1
        return
    state.last_logged[key] = state.epoch
    at = state.logged
    state.log[at], state.log[at + 1], state.log[at + 2], state.log[at + 3] = event, subject, cell, detail
    state.logged = at + ENTRY_SIZE


@inlined
def log(state: State, event: int, subject: int, cell: int, detail: int) -> None:
    if state.logging:
        _append(state, event, subject, cell, detail)


@inlined
def log_slot(state: State, event: int, slot: int, detail: int) -> None:
    if state.logging:
        _append(state, event, slot // state.tables.span, slot % state.tables.span, detail)


@inlined
def log_unsettled(state: State, group: int, is_loop: bool) -> None:
    state.has_unsettled = 1
    log(state, Event.CAPPED.value, group, 0, is_loop)


@inlined
def log_stage(state: State, event: int, detail: int) -> None:
    """A stage of the turn, after which every event counts as new again."""
    if state.logging:
        state.epoch += 1
        _append(state, event, 0, 0, detail)
