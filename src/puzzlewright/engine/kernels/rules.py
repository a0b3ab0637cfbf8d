"""Applies one rule: its tuples in order, then its commands."""

from puzzlewright.analysis.shortcuts import Method
from puzzlewright.engine.kernels.effects import queue_outputs
from puzzlewright.engine.kernels.log import log
from puzzlewright.engine.kernels.matching import candidates, collect_all, matching
from puzzlewright.engine.kernels.slots import is_exhausted
from puzzlewright.engine.kernels.writing import write
from puzzlewright.engine.state import RUNS_PER_MATCH, Event, State
from puzzlewright.engine.tables import Bracket, Command, RuleRow
from puzzlewright.native.kernel import inlined, kernel, lowest_bit, no_lanes
from puzzlewright.native.layout import Lanes

_WITH_CUES = Command.OUTPUT | Command.GOTO | Command.QUIT | Command.UNDO | Command.LINK


@inlined
def note_firing(state: State, rule_index: int, lanes: Lanes) -> None:
    if len(state.is_watched) and state.is_watched[rule_index]:
        state.firing |= lanes
    if state.logging and lanes:
        state.has_fired[rule_index] = 1


@kernel
def empty_queue(state: State, lanes: Lanes) -> None:
    state.cancel &= ~lanes
    state.restart &= ~lanes
    state.win &= ~lanes
    state.again &= ~lanes
    state.checkpoint &= ~lanes
    state.output &= ~lanes
    state.goto &= ~lanes
    state.quit &= ~lanes
    state.undo &= ~lanes
    state.link &= ~lanes
    state.nosave &= ~lanes
    state.queued = 0


@kernel
def queue_commands(state: State, rule_index: int, lanes: Lanes) -> None:
    commands = state.tables.rules[rule_index].commands
    lanes &= ~state.cancel
    if not commands & Command.CANCEL.value:
        lanes &= ~state.restart
    if not lanes:
        return
    log(state, Event.QUEUED.value, rule_index, 0, 0)
    if commands != Command.OUTPUT.value:
        note_firing(state, rule_index, lanes)
    if commands & (Command.CANCEL.value | Command.RESTART.value):
        empty_queue(state, lanes)
    if commands & Command.CANCEL.value:
        state.cancel |= lanes
    if commands & Command.RESTART.value:
        state.restart |= lanes
    if commands & Command.WIN.value:
        state.win |= lanes
    if commands & Command.AGAIN.value:
        state.again |= lanes
    if commands & Command.CHECKPOINT.value:
        state.checkpoint |= lanes
    if commands & Command.GOTO.value:
        state.goto |= lanes
    if commands & Command.QUIT.value:
        state.quit |= lanes
    if commands & Command.UNDO.value:
        state.undo |= lanes
    if commands & Command.LINK.value:
        state.link |= lanes
    if commands & Command.NOSAVE.value:
        state.nosave |= lanes
    if commands & Command.GOSUB.value:
        for target in range(len(state.calls)):
            state.calls[target] &= ~lanes
        state.calls[state.tables.rules[rule_index].call] |= lanes
        state.calling |= lanes
    if commands & _WITH_CUES:
        state.output |= lanes
        if state.logging:
            state.has_fired[rule_index] = 1
            queue_outputs(state, state.tables.rules[rule_index])


@inlined
def _rechecked(state: State, bracket: Bracket, match: int, lanes: Lanes) -> Lanes:
    """Those of the lanes in which a listed match still holds."""
    cells = RUNS_PER_MATCH * match - bracket.runs
    for run in range(bracket.runs, bracket.runs if bracket.is_witness else bracket.runs_end):
        lanes = matching(state, state.tables.runs[run], state.match_cells[cells + run], lanes)
    return lanes


@kernel
def write_tuple(state: State, rule_index: int, lanes: Lanes) -> Lanes:
    """Re-checks and writes the matches at the `cursors`. Returns the lanes that changed."""
    tables = state.tables
    rule = tables.rules[rule_index]
    for index in range(rule.brackets_end - rule.brackets):
        lanes = _rechecked(state, tables.brackets[rule.brackets + index], state.cursors[index], lanes)
    changed = no_lanes()
    if not lanes:
        return changed
    log(state, Event.FIRED.value, rule_index, 0, 0)
    for index in range(rule.brackets_end - rule.brackets):
        bracket = tables.brackets[rule.brackets + index]
        if not bracket.is_witness:
            cells = RUNS_PER_MATCH * state.cursors[index] - bracket.runs
            for run in range(bracket.runs, bracket.runs_end):
                changed |= write(state, run, state.match_cells[cells + run], rule, lanes)
                state.work += 4
    note_firing(state, rule_index, changed)
    return changed


@kernel
def _drop_spent_lanes(state: State, rule: RuleRow) -> None:
    """A lane in which some bracket has lost all its matches writes no more, so it never gets one back."""
    brackets = rule.brackets_end - rule.brackets
    lanes = state.tuple_lanes[brackets - 1]
    for index in range(brackets):
        bracket, holding = state.tables.brackets[rule.brackets + index], no_lanes()
        for match in range(state.bracket_ends[index], state.bracket_ends[index + 1]):
            holding |= _rechecked(state, bracket, match, lanes & state.match_lanes[match])
        lanes = holding
    for index in range(brackets):
        state.tuple_lanes[index] &= lanes
    state.work += state.bracket_ends[brackets]


@kernel
def _write_tuples(state: State, rule_index: int, lanes: Lanes) -> Lanes:
    """Walks the tuples like an odometer whose first bracket turns fastest.

    A choice of the outer brackets that no lane shares is skipped with all the tuples under it, so the
    work follows the tuples that exist, and none is stored.
    """
    rule = state.tables.rules[rule_index]
    outermost = rule.brackets_end - rule.brackets - 1
    depth = outermost
    state.tuple_lanes[depth] = lanes
    state.cursors[depth] = state.bracket_ends[depth]
    changed, idle = no_lanes(), 0
    while depth <= outermost and not is_exhausted(state):
        outer, match, end = state.tuple_lanes[depth], state.cursors[depth], state.bracket_ends[depth + 1]
        while match < end and not outer & state.match_lanes[match]:
            match += 1
        state.work += 1 + ((match - state.cursors[depth]) >> 2)
        state.cursors[depth] = match
        if match == end:
            depth += 1
            state.cursors[depth] += 1
        elif depth:
            depth -= 1
            state.tuple_lanes[depth] = outer & state.match_lanes[match]
            state.cursors[depth] = state.bracket_ends[depth]
        else:
            written = write_tuple(state, rule_index, outer & state.match_lanes[match])
            changed |= written
            state.cursors[0] += 1
            idle += 0 if written else 1
            # As many idle tuples as there are matches pay for one look at all of those.
            if idle > state.bracket_ends[outermost + 1]:
                _drop_spent_lanes(state, rule)
                idle = 0
    return changed


@inlined
def _sweep(state: State, rule_index: int, rule: RuleRow, lanes: Lanes) -> tuple[Lanes, Lanes]:
    tables = state.tables
    run_index = tables.brackets[rule.brackets].runs
    run = tables.runs[run_index]
    matched, changed, tried = no_lanes(), no_lanes(), tables.words
    for word in range(tables.words):
        cells = candidates(state, run, word)
        while cells:
            cell = 64 * word + lowest_bit(cells)
            cells &= cells - 1
            tried += 2
            found = matching(state, run, cell, lanes)
            if found:
                log(state, Event.FIRED.value, rule_index, 0, 0)
                matched |= found
                changed |= write(state, run_index, cell, rule, found)
    state.work += tried
    note_firing(state, rule_index, changed)
    return matched, changed


@kernel
def apply_rule(state: State, rule_index: int, lanes: Lanes) -> Lanes:
    """Returns the lanes that it changed."""
    rule = state.tables.rules[rule_index]
    if rule.method == Method.SWEEP.value:
        matched, changed = _sweep(state, rule_index, rule, lanes)
    else:
        matched, changed = collect_all(state, rule, lanes), no_lanes()
        if rule.method == Method.TUPLES.value and matched:
            changed = _write_tuples(state, rule_index, matched)
    if rule.commands and matched:
        queue_commands(state, rule_index, matched)
    return changed
