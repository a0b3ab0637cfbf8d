"""Runs a phase that `subroutine` lines cut into blocks.

Lanes can call different subroutines, and leave a loop at different times. So the stack holds *frames*:
some lanes, and the groups that they have yet to run. The top frame runs while those under it wait, which
brings the lanes together again after each call and each loop.
"""

from puzzlewright.engine.kernels.groups import count_jump, reset_jumps, run_group
from puzzlewright.engine.kernels.log import log_unsettled
from puzzlewright.engine.kernels.recent import forget_changes
from puzzlewright.engine.kernels.slots import is_exhausted
from puzzlewright.engine.state import State
from puzzlewright.native.kernel import inlined, kernel, no_lanes
from puzzlewright.native.layout import Lanes


@inlined
def _push(state: State, depth: int, first: int, end: int, lanes: Lanes) -> int:
    if not lanes or first >= end:
        return depth
    if depth == len(state.frame_lanes):
        state.work = state.budget + 1
        return depth
    state.frame_groups[2 * depth], state.frame_groups[2 * depth + 1] = first, end
    state.frame_lanes[depth] = lanes
    return depth + 1


@kernel
def run_with_calls(state: State, main: int, lanes: Lanes) -> None:
    """`main` is the index in `subroutines` of the block that the phase starts with."""
    tables = state.tables
    reset_jumps(state)
    dirty, state.calling = no_lanes(), no_lanes()
    depth = _push(state, 0, tables.subroutines[main].start, tables.subroutines[main].end, lanes)
    while depth and not is_exhausted(state):
        depth -= 1
        index, end = state.frame_groups[2 * depth], state.frame_groups[2 * depth + 1]
        running, jumping = lanes & state.frame_lanes[depth], no_lanes()
        if not running:
            continue
        # Other lanes may have run this group last.
        forget_changes(state)
        dirty |= run_group(state, index, running)
        state.work += 1
        depth = _push(state, depth, index + 1, end, running)
        loop_start = tables.groups[index].loop_start
        if loop_start >= 0:
            jumping = running & dirty
            dirty &= ~jumping
            capped = count_jump(state, jumping)
            if capped:
                log_unsettled(state, index, True)
            lanes &= ~capped
            depth = _push(state, depth, loop_start, index + 1, jumping)
        # A loop jumps first, and the call stays pending.
        calling = running & state.calling & ~jumping
        state.calling ^= calling
        for target in range(len(state.calls) if calling else 0):
            block = tables.subroutines[target]
            depth = _push(state, depth, block.start, block.end, calling & state.calls[target])
