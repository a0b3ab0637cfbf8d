"""Whole boards: loading one, saving a checkpoint and going back to it.

A lane's restart planes hold only the difference between the board that it restarts to and the state's
`start`. So they are empty until a checkpoint, and a search packs them like any other plane.
"""

from puzzlewright.engine.kernels.effects import copy_settings
from puzzlewright.engine.kernels.movement import erase_movements
from puzzlewright.engine.kernels.slots import flip, flip_unrecorded, occupied_word, read
from puzzlewright.engine.state import SettingsPart, State
from puzzlewright.native.kernel import inlined, kernel, lowest_bit, repeated
from puzzlewright.native.layout import Lanes


@kernel
def load_board(state: State) -> None:
    """Makes the `active` lanes hold the bitboards in `incoming`."""
    lanes = state.active
    for word in range(len(state.incoming)):
        wanted = state.incoming[word]
        cells = wanted | occupied_word(state, 0, word)
        while cells:
            bit = lowest_bit(cells)
            cells &= cells - 1
            slot = 64 * word + bit
            flip_unrecorded(state, slot, lanes & (read(state, slot) ^ repeated(-(wanted >> bit & 1))))


@inlined
def _copy_restart_state(state: State, lanes: Lanes, is_saving: bool) -> None:
    tables = state.tables
    words = tables.object_planes * tables.words
    state.work += words
    for word in range(words):
        start = state.start[word]
        cells = start | occupied_word(state, 0, word)
        if tables.has_restart_planes:
            cells |= occupied_word(state, tables.object_planes, word)
        while cells:
            bit = lowest_bit(cells)
            cells &= cells - 1
            slot = 64 * word + bit
            difference = read(state, slot) ^ repeated(-(start >> bit & 1))
            if tables.has_restart_planes:
                difference ^= read(state, slot + 64 * words)
            if difference & lanes:
                flip(state, slot + 64 * words if is_saving else slot, difference & lanes)


@kernel
def save_checkpoint(state: State, lanes: Lanes) -> None:
    _copy_restart_state(state, lanes, True)
    copy_settings(state, SettingsPart.NOW.value, SettingsPart.AT_RESTART.value)


@kernel
def restore_restart_state(state: State, lanes: Lanes) -> None:
    _copy_restart_state(state, lanes, False)
    copy_settings(state, SettingsPart.AT_RESTART.value, SettingsPart.NOW.value)
    erase_movements(state, lanes)
