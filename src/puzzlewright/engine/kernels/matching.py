"""Finds where a bracket matches, and in which lanes."""

from puzzlewright.engine.kernels.slots import occupied_from, read
from puzzlewright.engine.state import RUNS_PER_MATCH, State
from puzzlewright.engine.tables import Bracket, RuleRow, RunRow
from puzzlewright.native.kernel import inlined, kernel, lowest_bit, no_lanes
from puzzlewright.native.layout import Lanes


@inlined
def can_match(state: State, rule: RuleRow) -> bool:
    for index in range(rule.required, rule.required_end):
        if not state.population[state.tables.planes[index]]:
            return False
    return True


@inlined
def candidates(state: State, run: RunRow, word: int, among: int = -1) -> int:
    """The cells of a bitboard word at which the run may match in some lane."""
    tables = state.tables
    cells: int = among & tables.fits[run.fits + word]
    for index in range(run.needs, run.forbids):
        if not cells:
            return 0
        cells &= occupied_from(state, tables.offsets[index] + 64 * word)
    for choice in range(run.choices, run.choices_end):
        if not cells:
            return 0
        either = 0
        for index in range(tables.ranges[choice].start, tables.ranges[choice].end):
            either |= occupied_from(state, tables.offsets[index] + 64 * word)
        cells &= either
    return cells


@inlined
def matching(state: State, run: RunRow, cell: int, lanes: Lanes) -> Lanes:
    """Those of the lanes in which the run matches at a cell where it fits."""
    tables = state.tables
    for index in range(run.needs, run.forbids):
        lanes &= read(state, tables.offsets[index] + cell)
    for index in range(run.forbids, run.clears):
        lanes &= ~read(state, tables.offsets[index] + cell)
    for choice in range(run.choices, run.choices_end):
        if not lanes:
            break
        either = no_lanes()
        for index in range(tables.ranges[choice].start, tables.ranges[choice].end):
            either |= read(state, tables.offsets[index] + cell)
        lanes &= either
    return lanes


@inlined
def _record(state: State, end: int, first: int, second: int, third: int, lanes: Lanes) -> int:
    if end == len(state.match_lanes):
        state.work = state.budget + 1
        return end
    at = RUNS_PER_MATCH * end
    state.match_cells[at], state.match_cells[at + 1], state.match_cells[at + 2] = first, second, third
    state.match_lanes[end] = lanes
    return end + 1


@inlined
def _room(state: State, cell: int, step: int, is_vertical: int) -> int:
    """How many cells lie beyond this one."""
    height = state.tables.height
    if is_vertical:
        return height - 1 - cell % height if step > 0 else cell % height
    return state.tables.width - 1 - cell // height if step > 0 else cell // height


@kernel
def _span_ellipses(state: State, rule: RuleRow, bracket: Bracket, first: int, lanes: Lanes, end: int) -> int:
    """Records every way to go on from a match of the first run, shortest gaps first."""
    runs, step = state.tables.runs, rule.step
    has_third = bracket.runs_end - bracket.runs == 3
    head, middle, tail = runs[bracket.runs], runs[bracket.runs + 1], runs[bracket.runs_end - 1]
    slack = _room(state, first, step, rule.is_vertical) + 1 - head.length - middle.length
    if has_third:
        slack -= tail.length
    state.work += slack
    for gap in range(slack + 1):
        second = first + (head.length + gap) * step
        both = matching(state, middle, second, lanes)
        if not both:
            continue
        if not has_third:
            end = _record(state, end, first, second, 0, both)
            continue
        state.work += slack
        for second_gap in range(slack - gap + 1):
            third = second + (middle.length + second_gap) * step
            all_three = matching(state, tail, third, both)
            if all_three:
                end = _record(state, end, first, second, third, all_three)
    return end


@kernel
def _transpose_candidates(state: State, run: RunRow) -> None:
    tables = state.tables
    for word in range(tables.words):
        state.row_major[word] = 0
    for word in range(tables.words):
        cells = candidates(state, run, word)
        while cells:
            cell = 64 * word + lowest_bit(cells)
            cells &= cells - 1
            position = tables.row_position[cell]
            state.row_major[position >> 6] |= 1 << (position & 63)


@kernel
def _merge_witnesses(state: State, start: int, end: int) -> int:
    """Folds matches together while each lane keeps its number of them."""
    last = start
    held = state.match_lanes[start] & state.lanes
    for match in range(start + 1, end):
        lanes = state.match_lanes[match] & state.lanes
        if held & lanes:
            # Entries may overlap in memory, and those after this one are still to be read.
            state.match_lanes[last] ^= (state.match_lanes[last] ^ (held | lanes)) & state.lanes
            last += 1
            held &= lanes
        else:
            held |= lanes
    state.match_lanes[last] = held
    return last + 1


@kernel
def collect(state: State, rule: RuleRow, bracket: Bracket, lanes: Lanes, start: int) -> tuple[int, Lanes]:
    """Lists a bracket's matches from `start` on. Returns their end, and the lanes that have one."""
    tables = state.tables
    run = tables.runs[bracket.runs]
    in_row_order = rule.in_row_order and not bracket.is_witness
    if in_row_order:
        _transpose_candidates(state, run)
    end, tried = start, tables.words
    for word in range(tables.words):
        cells = state.row_major[word] if in_row_order else candidates(state, run, word)
        while cells:
            cell = 64 * word + lowest_bit(cells)
            cells &= cells - 1
            tried += 1
            if in_row_order:
                cell = tables.cell_at_row_position[cell]
            found = matching(state, run, cell, lanes)
            if not found:
                continue
            if bracket.runs_end - bracket.runs == 1:
                end = _record(state, end, cell, 0, 0, found)
            elif state.work <= state.budget:
                end = _span_ellipses(state, rule, bracket, cell, found, end)
    state.work += tried
    if bracket.is_witness and end - start > 1:
        end = _merge_witnesses(state, start, end)
    found = no_lanes()
    for match in range(start, end):
        found |= state.match_lanes[match]
    return end, found & lanes


@kernel
def collect_all(state: State, rule: RuleRow, lanes: Lanes) -> Lanes:
    """Lists each bracket's matches, up to its `bracket_ends`. Returns the lanes that have a tuple."""
    end = 0
    for index in range(rule.brackets_end - rule.brackets):
        end, lanes = collect(state, rule, state.tables.brackets[rule.brackets + index], lanes, end)
        state.bracket_ends[index + 1] = end
        if not lanes:
            break
    return lanes
