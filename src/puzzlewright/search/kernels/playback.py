"""Plays each root's board from its opening on, in a lane of its own."""

from puzzlewright.engine.kernels.selectors import press_key, release_keys
from puzzlewright.engine.kernels.slots import flip_unrecorded, occupied_word, read
from puzzlewright.engine.state import State
from puzzlewright.native.kernel import call, first_lane, inlined, kernel, lowest_bit, no_lanes, one_lane
from puzzlewright.native.layout import Lanes
from puzzlewright.search.kernels.expansion import first_lanes
from puzzlewright.search.memory import DEPTH_SHIFT, KEY_SHIFT, LOW_HALF, Roots


@inlined
def _run(entry_point: int, state: State, lanes: Lanes) -> None:
    state.active = lanes
    if call(entry_point, state):
        raise IndexError


@kernel
def _load(roots: Roots) -> None:
    """The other lanes are emptied."""
    state = roots.workspace.state
    words = state.tables.lasting_slots >> 6
    for word in range(words):
        cells = occupied_word(state, 0, word)
        while cells:
            slot = 64 * word + lowest_bit(cells)
            cells &= cells - 1
            flip_unrecorded(state, slot, read(state, slot) & state.lanes)
    for lane in range(roots.count):
        state.draws[lane], roots.won_after[lane] = 0, -1
        for word in range(words):
            cells = roots.boards[lane * words + word]
            while cells:
                flip_unrecorded(state, 64 * word + lowest_bit(cells), one_lane(lane))
                cells &= cells - 1


@kernel
def _note_outcome(roots: Roots, lanes: Lanes, played: int) -> Lanes:
    """Returns those of the lanes that can play on."""
    state = roots.workspace.state
    roots.failed |= lanes & (state.cut | state.pending)
    lanes &= ~roots.failed
    won = lanes & state.won
    while won:
        roots.won_after[first_lane(won)] = played
        won ^= one_lane(first_lane(won))
    return lanes & ~state.won


@kernel
def open_boards(roots: Roots) -> Lanes:
    """Returns the lanes that can play on."""
    state, lanes = roots.workspace.state, first_lanes(roots.count)
    _load(roots)
    roots.failed, state.work = no_lanes(), 0
    if not state.tables.runs_on_start:
        return lanes
    release_keys(state)
    _run(roots.play_opening, state, lanes)
    roots.failed = state.cut
    if state.pending:
        _run(roots.round.play_move, state, state.pending)
    return _note_outcome(roots, lanes, 0)


@inlined
def _key_of(roots: Roots, root: int, from_the_end: int) -> int:
    """In a root's solution. A record begins with the move that made it."""
    store, move = roots.round.store, roots.ends[root]
    for _ in range(from_the_end):
        move = store.records[(move & LOW_HALF) * store.record_words]
    return int((move & (1 << DEPTH_SHIFT) - 1) >> KEY_SHIFT)


@kernel
def replay(roots: Roots) -> None:
    """Plays the solution of each root that has one, and sets `won_after`."""
    state, lanes, played = roots.workspace.state, open_boards(roots), 0
    while lanes:
        release_keys(state)
        for root in range(roots.count):
            if roots.ends[root] < 0 or played > roots.depths[root]:
                lanes &= ~one_lane(root)
            else:
                key = _key_of(roots, root, roots.depths[root] - played)
                press_key(state, roots.round.key_codes[key], lanes & one_lane(root))
        played += 1
        if lanes:
            _run(roots.round.play_move, state, lanes)
            roots.failed |= state.fired
            lanes = _note_outcome(roots, lanes, played)
