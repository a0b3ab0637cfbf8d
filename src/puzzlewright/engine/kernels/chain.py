"""A whole move: its turn, and all the `again` turns that follow."""

from puzzlewright.engine.kernels.slots import differing, forget
from puzzlewright.engine.kernels.turn import clear_outcome, take_turn
from puzzlewright.engine.state import MAX_CHAIN_TURNS, State
from puzzlewright.native.kernel import kernel, no_lanes

FIRST_MARK = 8


@kernel
def play_move(state: State) -> None:
    """Plays `pressed` in the `active` lanes; a lane with no key gets a tick.

    Sets `won` and `cut`, and leaves in `pending` the chains that never end. Those are found by Brent's
    method: mark the boards after 8, 16, 32... turns, and see whether a lane comes back to its mark
    without having drawn a random number. All that changed is in the journal `move`.
    """
    clear_outcome(state)
    forget(state.move)
    state.work = 0
    take_turn(state, state.active, True, True)
    endless, turns = no_lanes(), 0
    while state.pending:
        turns += 1
        if turns > MAX_CHAIN_TURNS:
            state.cut |= state.pending
            break
        if turns >= FIRST_MARK and turns & (turns - 1) == 0:
            forget(state.since_mark)
            state.has_mark, state.drew = 1, no_lanes()
        take_turn(state, state.pending, False, True)
        if state.has_mark:
            returned = (
                state.pending & ~state.drew & ~differing(state, state.since_mark, state.tables.lasting_slots)
            )
            endless |= returned
            state.pending ^= returned
    state.has_mark = 0
    state.pending = endless
