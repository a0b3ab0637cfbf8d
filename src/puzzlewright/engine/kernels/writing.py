"""Replaces the cells of a match."""

from puzzlewright.engine.kernels.chance import choose, form_cohorts
from puzzlewright.engine.kernels.log import log, log_slot
from puzzlewright.engine.kernels.recent import note_change
from puzzlewright.engine.kernels.slots import flip, is_occupied, note, read
from puzzlewright.engine.state import Event, State
from puzzlewright.engine.tables import FULL_BIN, RandomWrite, Range, RuleRow, RunRow
from puzzlewright.native.kernel import inlined, kernel, no_lanes
from puzzlewright.native.layout import Lanes


@kernel
def _random_write(state: State, random_write: RandomWrite, cell: int, lanes: Lanes) -> Lanes:
    tables = state.tables
    for index in range(random_write.bins):
        state.bins[index] = lanes if index == FULL_BIN else no_lanes()
    state.drew |= lanes
    if lanes ^ state.drawing:
        form_cohorts(state, lanes)
    for draw in range(random_write.draws, random_write.draws_end):
        first, end = tables.draws[draw].start, tables.draws[draw].end
        for cohort in range(state.cohort_count):
            chosen = choose(state, state.cohort_leaders[cohort], state.drawn, end - first)
            alternative = tables.alternatives[first + chosen]
            state.bins[alternative.bin] |= state.cohort_lanes[cohort]
            state.bins[alternative.layer_bin] |= state.cohort_lanes[cohort]
        state.drawn += 1
    changed = no_lanes()
    for index in range(random_write.binned_writes, random_write.binned_writes_end):
        binned_write = tables.binned_writes[index]
        slot = binned_write.offset + cell
        before = read(state, slot)
        difference = before ^ (
            before & ~state.bins[binned_write.cleared_by] | state.bins[binned_write.set_by]
        )
        if difference:
            flip(state, slot, difference)
            log_slot(state, Event.CLEARED.value if difference & before else Event.SET.value, slot, 0)
            changed |= difference
    return changed


@inlined
def marked(state: State, slot: int) -> Lanes:
    """The lanes in which the rigid mark that starts at this slot is not zero."""
    lanes = no_lanes()
    for bit in range(state.tables.mark_bits):
        lanes |= read(state, slot + bit * state.tables.span)
    return lanes


@kernel
def _mark(state: State, layers: Range, cell: int, number: int, lanes: Lanes) -> Lanes:
    tables = state.tables
    unmarked = no_lanes()
    for index in range(layers.start, layers.end):
        unmarked |= lanes & ~marked(state, tables.offsets[index] + cell)
    for index in range(layers.start, layers.end):
        for bit in range(tables.mark_bits):
            if number >> bit & 1:
                slot = tables.offsets[index] + cell + bit * tables.span
                flip(state, slot, unmarked & ~read(state, slot))
    return unmarked


@kernel
def _note_writes(state: State, run: RunRow, cell: int) -> None:
    for index in range(run.clears, run.sets_end):
        slot = state.tables.offsets[index] + cell
        note(state.probe, slot, read(state, slot))


@inlined
def write(state: State, run_index: int, cell: int, rule: RuleRow, lanes: Lanes) -> Lanes:
    """Writes a run in the lanes, and returns those in which that changed something."""
    tables = state.tables
    run: RunRow = tables.runs[run_index]
    log(state, Event.MATCHED.value, run_index, cell, 0)
    if state.is_probing:
        _note_writes(state, run, cell)
    changed = no_lanes()
    for index in range(run.clears, run.sets):
        slot = tables.offsets[index] + cell
        if is_occupied(state, slot):
            losing = lanes & read(state, slot)
            if losing:
                flip(state, slot, losing)
                log_slot(state, Event.CLEARED.value, slot, 0)
                changed |= losing
    for index in range(run.sets, run.sets_end):
        slot = tables.offsets[index] + cell
        gaining = lanes & ~read(state, slot)
        if gaining:
            flip(state, slot, gaining)
            log_slot(state, Event.SET.value, slot, 0)
            changed |= gaining
    for index in range(run.random_writes, run.random_writes_end):
        changed |= _random_write(state, tables.random_writes[index], cell, lanes)
    for index in range(run.marks, run.marks_end):
        changed |= _mark(state, tables.ranges[index], cell, rule.rigid_number, lanes)
    if changed:
        note_change(state, run, cell, rule.step)
    return changed
