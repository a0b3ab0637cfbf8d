"""Finds the lanes whose boards are proved dead. `analysis/deadlocks.py` has the argument."""

from puzzlewright.engine.kernels.slots import occupied_word, read
from puzzlewright.engine.state import State
from puzzlewright.native.kernel import highest_bit, inlined, kernel, lowest_bit, no_lanes
from puzzlewright.native.layout import Lanes
from puzzlewright.search.pruning.memory import Deadlocks, LossRow, ZoneRow


@inlined
def _is_in(deadlocks: Deadlocks, cells: int, cell: int) -> bool:
    return bool(deadlocks.bitboards[cells + (cell >> 6)] >> (cell & 63) & 1)


@inlined
def _token_cells(deadlocks: Deadlocks, planes: int, planes_end: int, state: State, word: int) -> int:
    """The cells of a word that hold a token in some lane."""
    cells = 0
    for index in range(planes, planes_end):
        cells |= occupied_word(state, deadlocks.lists[index], word)
    return cells


@inlined
def _holding(deadlocks: Deadlocks, planes: int, planes_end: int, state: State, cell: int) -> Lanes:
    lanes = no_lanes()
    for index in range(planes, planes_end):
        lanes |= read(state, deadlocks.lists[index] * state.tables.span + cell)
    return lanes


@inlined
def _begin_count(deadlocks: Deadlocks, goal: int, lanes: Lanes) -> int:
    """Sets a counter for each lane, sliced into vectors, that overflows at the goal. Returns its bits."""
    bits = highest_bit(goal) + 1 if goal else 0
    for bit in range(bits):
        deadlocks.counter[bit] = lanes if -goal >> bit & 1 else no_lanes()
    return bits


@inlined
def _count(deadlocks: Deadlocks, bits: int, lanes: Lanes) -> Lanes:
    """Adds one in these lanes, and returns those that overflow."""
    for bit in range(bits):
        digit = deadlocks.counter[bit]
        deadlocks.counter[bit] = digit ^ lanes
        lanes &= digit
    return lanes


@inlined
def _thaw(deadlocks: Deadlocks, test: LossRow, state: State, suspects: int) -> int:
    """Takes out of `frozen` each token with a way out that no frozen token shuts, until there is none.

    Returns how many of the `suspects` are left: the cells that are frozen in some lane.
    """
    has_thawed = True
    while has_thawed:
        has_thawed, kept = False, 0
        for index in range(suspects):
            cell = deadlocks.suspects[index]
            before = deadlocks.frozen[cell]
            # To thaw a token claims nothing, so that is how to stop.
            frozen = no_lanes() if state.stop[0] else before
            for row in range(test.exits, test.exits_end):
                if not frozen:
                    break
                exit = deadlocks.exits[row]
                if _is_in(deadlocks, exit.sources, cell):
                    shut = no_lanes()
                    for blocker in range(exit.blockers, exit.blockers_end):
                        shut |= deadlocks.frozen[cell + deadlocks.lists[blocker]]
                    frozen &= shut
            deadlocks.frozen[cell] = frozen
            has_thawed |= bool(frozen ^ before)
            deadlocks.suspects[kept] = cell
            kept += 1 if frozen else 0
        suspects = kept
    return suspects


@inlined
def _with_enough(deadlocks: Deadlocks, test: LossRow, state: State, lanes: Lanes) -> Lanes:
    bits, enough = _begin_count(deadlocks, test.needed, lanes), no_lanes()
    for word in range(state.tables.words):
        cells = _token_cells(deadlocks, test.planes, test.planes_end, state, word)
        cells &= ~deadlocks.bitboards[test.dead + word]
        while cells:
            cell = 64 * word + lowest_bit(cells)
            cells &= cells - 1
            held = lanes & _holding(deadlocks, test.planes, test.planes_end, state, cell)
            if not _is_in(deadlocks, test.goals, cell):
                held &= ~deadlocks.frozen[cell]
            enough |= _count(deadlocks, bits, held)
    return enough


@inlined
def _not_lost(deadlocks: Deadlocks, test: LossRow, state: State, lanes: Lanes) -> Lanes:
    suspects = 0
    for word in range(state.tables.words):
        freezing = deadlocks.bitboards[test.freezing + word]
        fatal = deadlocks.bitboards[test.dead + word] if test.spares_none else 0
        cells = (freezing | fatal) & _token_cells(deadlocks, test.planes, test.planes_end, state, word)
        while cells:
            bit = lowest_bit(cells)
            cells &= cells - 1
            held = lanes & _holding(deadlocks, test.planes, test.planes_end, state, 64 * word + bit)
            if fatal >> bit & 1:
                lanes &= ~held
            else:
                deadlocks.frozen[64 * word + bit] = held
                deadlocks.suspects[suspects] = 64 * word + bit
                suspects += 1
    suspects = _thaw(deadlocks, test, state, suspects)
    if test.needed:
        lanes = _with_enough(deadlocks, test, state, lanes)
    for index in range(suspects):
        cell = deadlocks.suspects[index]
        if test.spares_none and not _is_in(deadlocks, test.goals, cell):
            lanes &= ~deadlocks.frozen[cell]
        deadlocks.frozen[cell] = no_lanes()
    return lanes


@inlined
def _not_crowded(deadlocks: Deadlocks, zone: ZoneRow, state: State, lanes: Lanes) -> Lanes:
    bits = _begin_count(deadlocks, zone.most + 1, lanes)
    for word in range(state.tables.words):
        cells = _token_cells(deadlocks, zone.planes, zone.planes_end, state, word)
        cells &= deadlocks.bitboards[zone.cells + word]
        while cells:
            cell = 64 * word + lowest_bit(cells)
            cells &= cells - 1
            held = lanes & _holding(deadlocks, zone.planes, zone.planes_end, state, cell)
            lanes &= ~_count(deadlocks, bits, held)
    return lanes


@kernel
def not_deadlocked(deadlocks: Deadlocks, state: State, lanes: Lanes) -> Lanes:
    losses = len(deadlocks.losses)
    for index in range(deadlocks.test_count):
        if not lanes:
            break
        if index < losses:
            lanes = _not_lost(deadlocks, deadlocks.losses[index], state, lanes)
        else:
            lanes = _not_crowded(deadlocks, deadlocks.zones[index - losses], state, lanes)
    return lanes
