"""Plays each key on a list of boards, and asks the proofs about each board, with no search in between."""

from puzzlewright.engine.kernels.selectors import press_key, release_keys
from puzzlewright.engine.kernels.slots import flip_unrecorded, occupied_word, read
from puzzlewright.engine.state import State
from puzzlewright.native.kernel import call, kernel, lowest_bit, no_lanes, one_lane, word_of
from puzzlewright.native.layout import Constant, Int32s, Int64s, Lanes, Struct
from puzzlewright.search.kernels.bounds import moves_left
from puzzlewright.search.kernels.deadlocks import not_deadlocked
from puzzlewright.search.pruning.memory import Bound, Deadlocks

PLAYS_ON, WINS, ENDS, UNKNOWN = range(4)
"""What a move does. It ends a line of play if it is forbidden, leaves the level or never settles."""


class Batch(Struct):
    state: State
    play_move: Constant
    size: Constant
    """The words of one position."""
    boards: Int64s
    first_number: int = 0
    """A board's number decides its draws."""
    keys: Int32s
    after: Int64s
    """By board, then by key."""
    outcomes: Int32s
    draws: Int32s


@kernel
def _first_draw(batch: Batch, board: int) -> int:
    return (batch.first_number + board) & 31


@kernel
def _load(batch: Batch, first: int, count: int) -> Lanes:
    state, lanes = batch.state, no_lanes()
    for word in range(batch.size):
        cells = occupied_word(state, 0, word)
        while cells:
            slot = 64 * word + lowest_bit(cells)
            flip_unrecorded(state, slot, read(state, slot))
            cells &= cells - 1
    for lane in range(count):
        lanes |= one_lane(lane)
        state.draws[lane] = _first_draw(batch, first + lane)
        for word in range(batch.size):
            cells = batch.boards[(first + lane) * batch.size + word]
            while cells:
                flip_unrecorded(state, 64 * word + lowest_bit(cells), one_lane(lane))
                cells &= cells - 1
    return lanes


@kernel
def play_keys(batch: Batch) -> int:
    """At most 64 boards at a time, so that a set of lanes is one word."""
    state, boards, keys = batch.state, len(batch.boards) // batch.size, len(batch.keys)
    for first in range(0, boards, 64):
        for key in range(keys):
            state.active = _load(batch, first, min(64, boards - first))
            release_keys(state)
            press_key(state, batch.keys[key], state.active)
            if call(batch.play_move, state):
                return 1
            for lane in range(min(64, boards - first)):
                outcome = PLAYS_ON
                if state.cut & one_lane(lane):
                    outcome = UNKNOWN
                elif state.won & ~state.fired & one_lane(lane):
                    outcome = WINS
                elif (state.fired | state.left | state.pending) & one_lane(lane):
                    outcome = ENDS
                batch.outcomes[(first + lane) * keys + key] = outcome
                batch.draws[(first + lane) * keys + key] = state.draws[lane] - _first_draw(
                    batch, first + lane
                )
            for word in range(batch.size):
                cells = occupied_word(state, 0, word)
                while cells:
                    lanes = word_of(read(state, 64 * word + lowest_bit(cells)) & state.active, 0)
                    while lanes:
                        move = (first + lowest_bit(lanes)) * keys + key
                        batch.after[move * batch.size + word] |= cells & -cells
                        lanes &= lanes - 1
                    cells &= cells - 1
    return 0


@kernel
def mark_dead(batch: Batch, deadlocks: Deadlocks) -> None:
    boards = len(batch.boards) // batch.size
    for first in range(0, boards, 64):
        alive = not_deadlocked(deadlocks, batch.state, _load(batch, first, min(64, boards - first)))
        for lane in range(min(64, boards - first)):
            batch.outcomes[first + lane] = 0 if alive & one_lane(lane) else 1


class OneBoard(Struct):
    words: Int64s


@kernel
def bound_each(batch: Batch, bound: Bound, board: OneBoard) -> None:
    for index in range(len(batch.boards) // batch.size):
        for word in range(batch.size):
            board.words[word] = batch.boards[index * batch.size + word]
        batch.outcomes[index] = moves_left(bound, board.words)


ENTRY_POINTS = (play_keys, mark_dead, bound_each)
