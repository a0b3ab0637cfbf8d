"""Plays a string of moves on each of many boards, from its opening on."""

from puzzlewright.engine.kernels.selectors import press_key, release_keys
from puzzlewright.engine.kernels.slots import flip_unrecorded, occupied_word, read
from puzzlewright.engine.state import State
from puzzlewright.native.kernel import (
    call,
    first_lane,
    inlined,
    kernel,
    lowest_bit,
    no_lanes,
    one_lane,
    word_of,
)
from puzzlewright.native.layout import VECTOR_WORDS, Lanes
from puzzlewright.search.memory import Playback


@inlined
def _run(entry_point: int, state: State, lanes: Lanes) -> None:
    state.active = lanes
    if call(entry_point, state):
        raise IndexError


@kernel
def _load(playback: Playback) -> Lanes:
    words, lanes = playback.state.tables.lasting_slots >> 6, no_lanes()
    for lane in range(len(playback.lengths)):
        lanes |= one_lane(lane)
        for word in range(words):
            cells = playback.boards[lane * words + word]
            while cells:
                flip_unrecorded(playback.state, 64 * word + lowest_bit(cells), one_lane(lane))
                cells &= cells - 1
    return lanes


@kernel
def read_boards(playback: Playback) -> None:
    """Makes `boards` what the lanes hold now."""
    state, words = playback.state, playback.state.tables.lasting_slots >> 6
    for index in range(len(playback.boards)):
        playback.boards[index] = 0
    for word in range(words):
        cells = occupied_word(state, 0, word)
        while cells:
            holding = read(state, 64 * word + lowest_bit(cells)) & state.lanes
            for part in range(VECTOR_WORDS):
                lanes = word_of(holding, part)
                while lanes:
                    playback.boards[(64 * part + lowest_bit(lanes)) * words + word] |= cells & -cells
                    lanes &= lanes - 1
            cells &= cells - 1


@kernel
def _go_on(playback: Playback, lanes: Lanes, played: int) -> Lanes:
    """Notes how the last call ended, and returns those of the lanes that have another move to play."""
    state, going = playback.state, no_lanes()
    playback.failed |= lanes & (state.cut | state.pending)
    lanes &= ~playback.failed
    while lanes:
        lane = first_lane(lanes)
        lanes ^= one_lane(lane)
        if state.won & one_lane(lane):
            playback.won_after[lane] = played
        elif played < playback.lengths[lane]:
            going |= one_lane(lane)
            press_key(state, playback.key_codes[played * len(playback.lengths) + lane], one_lane(lane))
    return going


@kernel
def play_back(playback: Playback) -> None:
    """The state must be new."""
    state, lanes = playback.state, _load(playback)
    if state.tables.runs_on_start:
        _run(playback.play_opening, state, lanes)
        playback.failed = state.cut
        if state.pending:
            _run(playback.play_move, state, state.pending)
    played = 0
    while lanes:
        release_keys(state)
        lanes = _go_on(playback, lanes, played)
        played += 1
        if lanes:
            _run(playback.play_move, state, lanes)
