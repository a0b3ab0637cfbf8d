"""Plays each root's board from its opening on, in a lane of its own."""

from puzzlewright.engine.kernels.selectors import press_key, release_keys
from puzzlewright.engine.kernels.slots import flip_unrecorded, occupied_word, read
from puzzlewright.engine.state import State
from puzzlewright.native.kernel import call, first_lane, inlined, kernel, lowest_bit, one_lane
from puzzlewright.native.layout import Constant, Int64s, Lanes, Struct
from puzzlewright.search.graph_memory import ENDINGS, Ending, Path, Round, Workspace
from puzzlewright.search.kernels.packing import first_lanes
from puzzlewright.search.kernels.rounds import trace


class Playback(Struct):
    play_opening: Constant
    """The address of the engine's entry point."""
    boards: Int64s
    """For each root, the bitboards of the lasting planes, as it is written."""
    path: Path
    path_ends: Int64s
    """The roots' solutions, one after another; and from its second element on, where each ends."""
    won_after: Int64s
    """For each root, after how many moves it was won; or -1."""


@inlined
def _run(entry_point: int, state: State, lanes: Lanes) -> None:
    state.active = lanes
    if call(entry_point, state):
        raise IndexError


@inlined
def _load(playback: Playback, state: State, count: int) -> None:
    """The other lanes are emptied."""
    words = state.tables.lasting_slots >> 6
    for word in range(words):
        cells = occupied_word(state, 0, word)
        while cells:
            slot = 64 * word + lowest_bit(cells)
            cells &= cells - 1
            flip_unrecorded(state, slot, read(state, slot) & state.lanes)
    for lane in range(count):
        state.draws[lane], playback.won_after[lane] = 0, -1
        for word in range(words):
            cells = playback.boards[lane * words + word]
            while cells:
                flip_unrecorded(state, 64 * word + lowest_bit(cells), one_lane(lane))
                cells &= cells - 1


@kernel
def _note_wins(playback: Playback, state: State, lanes: Lanes, played: int) -> Lanes:
    """Returns those of the lanes that can play on."""
    lanes &= ~(state.cut | state.pending | state.left)
    won = lanes & state.won
    while won:
        playback.won_after[first_lane(won)] = played
        won ^= one_lane(first_lane(won))
    return lanes & ~state.won


@kernel
def open_boards(playback: Playback, round: Round, workspace: Workspace) -> Lanes:
    """Returns the lanes that can play on."""
    state, lanes = workspace.state, first_lanes(round.store.root_count)
    _load(playback, state, round.store.root_count)
    if not state.tables.runs_on_start:
        return lanes
    state.work = 0
    release_keys(state)
    _run(playback.play_opening, state, lanes)
    lanes &= ~(state.cut | state.left)
    if state.pending:
        _run(round.play_move, state, state.pending)
    return _note_wins(playback, state, lanes, 0)


@kernel
def replay(playback: Playback, round: Round, workspace: Workspace) -> None:
    """Traces and plays the solution of each root that has one, and sets `won_after`."""
    state, path, ends = workspace.state, playback.path, playback.path_ends
    path.length = 0
    for root in range(round.store.root_count):
        if header := round.endings[root * ENDINGS + Ending.WON.value]:
            trace(round, workspace, path, header)
        ends[root + 1] = path.length
    lanes, played = open_boards(playback, round, workspace), 0
    while lanes:
        played += 1
        release_keys(state)
        for root in range(round.store.root_count):
            if ends[root + 1] - played < ends[root]:
                lanes &= ~one_lane(root)
            elif lanes & one_lane(root):
                press_key(state, round.key_codes[path.keys[ends[root + 1] - played]], one_lane(root))
        if lanes:
            _run(round.play_move, state, lanes)
            lanes = _note_wins(playback, state, lanes & ~state.fired, played)
