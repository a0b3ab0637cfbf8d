"""Finds the lanes whose boards are proved dead. `pruning/deadlocks.py` has the argument."""

from puzzlewright.engine.kernels.slots import read
from puzzlewright.engine.state import State
from puzzlewright.native.kernel import highest_bit, inlined, kernel, no_lanes
from puzzlewright.native.layout import Lanes
from puzzlewright.search.pruning.memory import Deadlocks, TokenTest


@inlined
def _thaw(deadlocks: Deadlocks, test: TokenTest) -> None:
    """Takes out of `frozen` each token with a way out that no frozen token shuts, until there is none."""
    thawed = True
    while thawed:
        thawed = False
        for row in range(test.cells, test.freezing_end):
            before = deadlocks.frozen[row]
            if not before:
                continue
            frozen = before
            for exit in range(deadlocks.cells[row].exits, deadlocks.cells[row].exits_end):
                shut = no_lanes()
                for blocker in range(deadlocks.exits[exit].start, deadlocks.exits[exit].end):
                    shut |= deadlocks.frozen[deadlocks.blockers[blocker]]
                frozen &= shut
            deadlocks.frozen[row] = frozen
            thawed |= bool(frozen ^ before)


@inlined
def _passing(deadlocks: Deadlocks, test: TokenTest, state: State, lanes: Lanes) -> Lanes:
    for row in range(test.cells, test.cells_end):
        held = no_lanes()
        for index in range(test.slots, test.slots_end):
            held |= read(state, deadlocks.slots[index] + deadlocks.cells[row].cell)
        deadlocks.held[row] = held & lanes
        deadlocks.frozen[row] = held & lanes if row < test.freezing_end else no_lanes()
    _thaw(deadlocks, test)
    # A counter for each lane, sliced into vectors, that overflows at the number needed.
    bits = highest_bit(test.needed) + 1 if test.needed else 0
    for bit in range(bits):
        deadlocks.counter[bit] = lanes if -test.needed >> bit & 1 else no_lanes()
    enough = no_lanes() if test.needed else lanes
    for row in range(test.cells, test.cells_end):
        cell, held = deadlocks.cells[row], deadlocks.held[row]
        lost = held if cell.is_dead else no_lanes() if cell.is_goal else deadlocks.frozen[row]
        if test.spares_none:
            lanes &= ~lost
        carry = held & ~lost
        for bit in range(bits):
            digit = deadlocks.counter[bit]
            deadlocks.counter[bit] = digit ^ carry
            carry &= digit
        enough |= carry
    return lanes & ~enough if test.is_too_many else lanes & enough


@kernel
def not_deadlocked(deadlocks: Deadlocks, state: State, lanes: Lanes) -> Lanes:
    for index in range(deadlocks.test_count):
        if lanes:
            lanes = _passing(deadlocks, deadlocks.tests[index], state, lanes)
    return lanes
