"""Runs groups of rules, and the loops around them."""

from puzzlewright.engine.kernels.chance import choose, disband
from puzzlewright.engine.kernels.log import log_unsettled
from puzzlewright.engine.kernels.matching import can_match, collect_all
from puzzlewright.engine.kernels.recent import begin_pass, forget_changes, is_settled
from puzzlewright.engine.kernels.rules import apply_rule, queue_commands, write_tuple
from puzzlewright.engine.kernels.slots import differing, forget, is_exhausted
from puzzlewright.engine.state import Logging, State
from puzzlewright.engine.tables import GroupRow, RuleRow
from puzzlewright.native.kernel import first_lane, inlined, kernel, lowest_bit, no_lanes, one_lane, word_of
from puzzlewright.native.layout import MAX_LANES, VECTOR_WORDS, Lanes

MAX_PASSES = 200
FIRST_PROBE = 4
"""Even, as `MAX_PASSES` is."""
MAX_JUMPS = 200
MAX_TUPLES = 2.0**53


@kernel
def _count_matches(state: State, rule: RuleRow, lanes: Lanes) -> None:
    """Fills `counts` with the number of matches of each bracket in each lane."""
    for bracket in range(rule.brackets_end - rule.brackets):
        for word in range(VECTOR_WORDS):
            wanted, counts = word_of(lanes, word), bracket * MAX_LANES + 64 * word
            if not wanted:
                continue
            for lane in range(64):
                state.counts[counts + lane] = 0
            for match in range(state.bracket_ends[bracket], state.bracket_ends[bracket + 1]):
                bits = word_of(state.match_lanes[match], word) & wanted
                while bits:
                    state.counts[counts + lowest_bit(bits)] += 1
                    bits &= bits - 1


@kernel
def _tuple_count(state: State, rule: RuleRow, lane: int) -> int:
    product = 1.0
    for bracket in range(rule.brackets_end - rule.brackets):
        product *= state.counts[bracket * MAX_LANES + lane]
    if product + state.picks[lane] > MAX_TUPLES:
        state.work = state.budget + 1
        return 1
    return int(product)


@kernel
def _point_at_tuple(state: State, rule: RuleRow, lane: int, pick: int) -> None:
    alone = one_lane(lane)
    for bracket in range(rule.brackets_end - rule.brackets):
        count = state.counts[bracket * MAX_LANES + lane]
        skip, pick = pick % count, pick // count
        match = state.bracket_ends[bracket]
        while skip or not state.match_lanes[match] & alone:
            skip -= 1 if state.match_lanes[match] & alone else 0
            match += 1
        state.cursors[bracket] = match


@kernel
def _visit_tuples(state: State, group: GroupRow, lanes: Lanes, is_picking: bool) -> Lanes:
    """Adds each lane's tuples to its `picks` and returns the lanes that have any; or, when picking,
    counts `picks` down, writes the tuple at which it runs out, and returns the lanes that changed."""
    result = no_lanes()
    for rule_index in range(group.rules, group.rules_end):
        rule = state.tables.rules[rule_index]
        if not lanes or not can_match(state, rule) or is_exhausted(state):
            continue
        waiting = collect_all(state, rule, lanes)
        if waiting:
            _count_matches(state, rule, waiting)
        while waiting:
            lane = first_lane(waiting)
            alone = one_lane(lane)
            waiting ^= alone
            count = _tuple_count(state, rule, lane)
            if not is_picking:
                state.picks[lane] += count
                result |= alone
            elif state.picks[lane] >= count:
                state.picks[lane] -= count
            else:
                _point_at_tuple(state, rule, lane, state.picks[lane])
                result |= write_tuple(state, rule_index, alone)
                if rule.commands:
                    queue_commands(state, rule_index, alone)
                lanes ^= alone
    return result


@kernel
def _run_random_group(state: State, group: GroupRow, lanes: Lanes) -> Lanes:
    for lane in range(len(state.picks)):
        state.picks[lane] = 0
    lanes = _visit_tuples(state, group, lanes, False)
    state.drew |= lanes
    if lanes & state.drawing:
        disband(state)
    waiting = lanes
    while waiting:
        lane = first_lane(waiting)
        waiting ^= one_lane(lane)
        state.picks[lane] = choose(state, lane, 0, state.picks[lane])
        state.draws[lane] += 1
    return _visit_tuples(state, group, lanes, True)


@kernel
def _run_until_idle(state: State, group_index: int, lanes: Lanes) -> Lanes:
    """A group of PuzzleScript Next ends, even in mid-pass, when each of its rules in a row has done nothing.

    So a lane drops out after the rule that last changed it; or with the pass, if only `once` rules did.
    """
    group = state.tables.groups[group_index]
    count, changed = group.rules_end - group.rules, no_lanes()
    for index in range(count):
        state.changed_by[index] = lanes
    for _ in range(MAX_PASSES):
        # Each entry becomes the lanes that some later rule changed in the last pass.
        later, in_this_pass, repeating = no_lanes(), no_lanes(), no_lanes()
        for index in range(count - 1, -1, -1):
            later, state.changed_by[index] = later | state.changed_by[index], later
        for index in range(count):
            rule, written = state.tables.rules[group.rules + index], no_lanes()
            if lanes and can_match(state, rule) and not is_exhausted(state):
                written = apply_rule(state, group.rules + index, lanes)
            if not rule.is_once:
                repeating |= written
            in_this_pass |= written
            lanes &= in_this_pass | state.changed_by[index]
            state.changed_by[index] = written
        state.work += 1 + count
        if not repeating:
            return changed
        changed |= repeating
        lanes = repeating
    log_unsettled(state, group_index, False)
    return changed


@inlined
def _run_pass(state: State, group_index: int, lanes: Lanes) -> Lanes:
    group, changed, since = state.tables.groups[group_index], no_lanes(), begin_pass(state, group_index)
    for rule_index in range(group.rules, group.rules_end):
        rule = state.tables.rules[rule_index]
        if can_match(state, rule) and not is_exhausted(state) and not is_settled(state, rule, since, lanes):
            changed |= apply_rule(state, rule_index, lanes)
    state.work += 1 + ((group.rules_end - group.rules) >> 1)
    return changed


@kernel
def _repeat(state: State, group_index: int, lanes: Lanes) -> None:
    """The passes after the first, for as long as each changes something.

    Rules that undo each other would use up every pass. So now and then two passes are probed. If they bring
    a lane back to where it was without a draw, so would each later pair, and with the same commands. An
    even number of passes is left then, so the lane already stands as it would at the cap.
    """
    drew = state.drew
    circling, next_probe = no_lanes(), FIRST_PROBE if state.logging <= Logging.EFFECTS.value else MAX_PASSES
    for done in range(1, MAX_PASSES):
        if done == next_probe:
            drew |= state.drew
            state.is_probing, state.drew = 1, no_lanes()
        lanes = _run_pass(state, group_index, lanes)
        if state.is_probing and (done > next_probe or not lanes):
            circling |= lanes & ~state.drew & ~differing(state, state.probe, len(state.probe.is_noted))
            lanes &= ~circling
            forget(state.probe)
            state.is_probing, next_probe = 0, 4 * next_probe
        if not lanes:
            break
    state.drew |= drew
    if lanes | circling:
        forget_changes(state)
        log_unsettled(state, group_index, False)


@inlined
def run_group(state: State, group_index: int, lanes: Lanes) -> Lanes:
    group = state.tables.groups[group_index]
    if group.rigid_number:
        lanes &= ~state.banned[group.rigid_number]
    if group.is_random:
        return _run_random_group(state, group, lanes)
    if group.stops_early:
        return _run_until_idle(state, group_index, lanes)
    changed = _run_pass(state, group_index, lanes)
    if changed:
        _repeat(state, group_index, changed)
    return changed


@inlined
def reset_jumps(state: State) -> None:
    for bit in range(8):
        state.jumps[bit] = state.lanes if (255 - MAX_JUMPS) >> bit & 1 else no_lanes()


@kernel
def count_jump(state: State, lanes: Lanes) -> Lanes:
    """Adds one to a counter per lane, sliced into eight vectors. Returns the lanes that overflow."""
    for bit in range(8):
        before = state.jumps[bit]
        state.jumps[bit] = before ^ lanes
        lanes &= before
    return lanes


@kernel
def run_blocks(state: State, first: int, end: int, lanes: Lanes) -> None:
    """Runs a phase: the normal rules, or the late ones."""
    reset_jumps(state)
    forget_changes(state)
    dirty = no_lanes()
    for index in range(first, end):
        block = state.tables.blocks[index]
        running = lanes
        while running and not is_exhausted(state):
            for group_index in range(block.groups, block.groups_end):
                dirty |= run_group(state, group_index, running)
            if not block.is_loop:
                break
            running &= dirty
            dirty &= ~running
            capped = count_jump(state, running)
            if capped:
                log_unsettled(state, max(block.groups_end - 1, 0), True)
            running &= ~capped
            lanes &= ~capped
