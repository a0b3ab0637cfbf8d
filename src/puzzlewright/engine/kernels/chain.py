"""A whole move: its turn, and all the `again` turns that follow.

A chain that draws random numbers can never be shown to be endless, and some games end in such a one. To run
each up to the bound on work would take seconds. So where lanes share a generator, as in a search, it is cut
at `LONG_CHAIN` turns. After that has happened once, when no proof is left to lose, it is cut at twice the
longest chain that has ended. A move that is cut is unknown, so no verdict is the less true for it.
"""

from puzzlewright.engine.kernels.mouse import held_lanes
from puzzlewright.engine.kernels.selectors import press_alone
from puzzlewright.engine.kernels.slots import differing, forget
from puzzlewright.engine.kernels.turn import clear_outcome, play_turn, take_turn
from puzzlewright.engine.state import Keys, State
from puzzlewright.native.kernel import inlined, kernel, no_lanes

FIRST_MARK = 8
SHORT_CHAIN, LONG_CHAIN = 32, 1024
BRIEF_WORK = 1_000_000


@inlined
def _cut_random_chains(state: State) -> None:
    most = max(SHORT_CHAIN, 2 * state.longest_chain) if state.has_cut_chain else LONG_CHAIN
    if state.chain_turns >= most and state.pending & state.drew:
        state.cut |= state.pending & state.drew
        state.pending &= ~state.drew
        state.has_cut_chain = 1


@kernel
def begin_chain(state: State) -> None:
    """For lanes that were loaded, or left, in the middle of a chain: makes the `active` ones `pending`."""
    clear_outcome(state)
    state.pending = state.active


@kernel
def play_again(state: State) -> None:
    """The next turn of the `pending` lanes. Moves to `endless` those whose chain never ends.

    Those are found by Brent's method: mark the boards after 8, 16, 32... turns, and see whether a lane
    comes back to its mark without having drawn a random number.
    """
    turns = state.chain_turns + 1
    state.chain_turns = turns
    if turns > state.max_chain_turns:
        state.cut |= state.pending
        state.pending = no_lanes()
        return
    if len(state.tape):
        _cut_random_chains(state)
    if turns >= FIRST_MARK and turns & (turns - 1) == 0:
        forget(state.since_mark)
        state.has_mark, state.drew = 1, no_lanes()
    running = state.pending
    take_turn(state, running, False, True)
    if running & ~state.pending:
        state.longest_chain = max(state.longest_chain, turns)
    if state.has_mark:
        changed = differing(state, state.since_mark, state.tables.lasting_slots)
        returned = state.pending & ~state.drew & ~changed
        state.endless |= returned
        state.pending ^= returned


@kernel
def _release_buttons(state: State) -> None:
    """The second half of each click, in the lanes where play goes on."""
    held = state.active & held_lanes(state) & ~(state.won | state.left | state.cut | state.endless)
    if held:
        state.chain_turns, state.has_mark, state.is_releasing = 0, 0, 1
        take_turn(state, held, True, True)
        state.is_releasing = 0
        while state.pending:
            play_again(state)


@kernel
def play_move(state: State) -> None:
    """Plays `pressed` in the `active` lanes; a lane with no key gets a tick.

    Sets `won`, `left` and `cut`, and leaves in `pending` the chains that never end. All that changed is in
    the journal `move`.
    """
    state.work = 0
    play_turn(state)
    while state.pending:
        play_again(state)
    if state.mouse_count:
        _release_buttons(state)
    state.pending = state.endless


@kernel
def play_turns(state: State, keys: Keys) -> None:
    """Plays the next keys, a turn each, until play ends, a chain begins, or the clock is due a look."""
    work = 0
    while keys.played < len(keys.codes) and work < BRIEF_WORK:
        press_alone(state, keys.codes[keys.played])
        keys.played += 1
        state.work = state.logged = state.effects_end = state.motions_shown = 0
        play_turn(state)
        work += state.work
        if state.won | state.pending | state.left | state.cut:
            return
