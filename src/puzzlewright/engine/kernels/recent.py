"""Spares the rules that cannot do anything new when their group or their loop goes round again.

Say that a rule was tried in its group's last pass, and that no cell of some match has been written since
that pass began. Then the rule has already written that match, to no effect, and queued its commands. If
that is so of all its matches, it would do nothing now. So only the recently written cells are searched, and
the rule is applied, in full and as ever, only if a match touches one of them.

A lane that left the group's passes sooner did so after a pass that changed nothing in it, so the same holds
for it. The argument fails for a rule that draws, spans an ellipsis or calls a subroutine, and after anything
but a rule has changed the board or a group has not settled: `forget_changes` is for those moments.
"""

from puzzlewright.engine.kernels.matching import candidates, matching
from puzzlewright.engine.state import REMEMBERED_CHANGES, State
from puzzlewright.engine.tables import RuleRow, RunRow
from puzzlewright.native.kernel import funnel, inlined, kernel, lowest_bit
from puzzlewright.native.layout import Lanes


@inlined
def note_change(state: State, run: RunRow, cell: int, step: int) -> None:
    if len(state.changes):
        for index in range(run.length):
            state.changes[state.change_count % REMEMBERED_CHANGES] = cell + index * step
            state.change_count += 1


@inlined
def forget_changes(state: State) -> None:
    state.change_count += REMEMBERED_CHANGES


@inlined
def begin_pass(state: State, group: int) -> int:
    """Returns the count of changes at which the group's last pass began."""
    if not len(state.changes):
        return -REMEMBERED_CHANGES
    since: int = state.passes_began[group]
    state.passes_began[group] = state.change_count
    for word in range(state.first_recent >> 6, (state.last_recent >> 6) + 1):
        state.recent[1 + word] = 0
    state.recent_count, state.first_recent, state.last_recent = since, state.tables.span, -1
    return since


@inlined
def _matches_recent(state: State, run: RunRow, step: int, lanes: Lanes) -> bool:
    reach = (run.length - 1) * step
    first, last = state.first_recent - max(reach, 0), state.last_recent - min(reach, 0)
    for word in range(max(first, 0) >> 6, min((last >> 6) + 1, state.tables.words)):
        touching = 0
        for index in range(run.length if state.tables.fits[run.fits + word] else 0):
            at = 64 * word + index * step
            touching |= funnel(state.recent[1 + (at >> 6)], state.recent[2 + (at >> 6)], at)
        cells = candidates(state, run, word, touching)
        while cells:
            if matching(state, run, 64 * word + lowest_bit(cells), lanes):
                return True
            cells &= cells - 1
        state.work += 1
    return False


@kernel
def _has_recent_match(state: State, rule: RuleRow, lanes: Lanes) -> bool:
    while state.recent_count < state.change_count:
        cell = state.changes[state.recent_count % REMEMBERED_CHANGES]
        state.recent[1 + (cell >> 6)] |= 1 << (cell & 63)
        state.first_recent, state.last_recent = min(state.first_recent, cell), max(state.last_recent, cell)
        state.recent_count += 1
    tables = state.tables
    for bracket in range(rule.brackets, rule.brackets_end):
        if _matches_recent(state, tables.runs[tables.brackets[bracket].runs], rule.step, lanes):
            return True
    return False


@inlined
def is_settled(state: State, rule: RuleRow, since: int, lanes: Lanes) -> bool:
    """Whether the rule is sure to do nothing, given what `begin_pass` returned."""
    is_known = state.change_count - since < REMEMBERED_CHANGES and rule.can_settle
    return bool(is_known) and not _has_recent_match(state, rule, lanes)
