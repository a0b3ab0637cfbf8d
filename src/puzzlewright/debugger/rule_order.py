"""At which moments of a turn one rule was tried, worked out from the rules that fired.

Between two changes of the board the rule was tried if its place lies between those of the two rules that
made them, in the order of groups and loops. Where that order leaves it open, the moment is left out.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from puzzlewright.engine.trace import Fired, Moved, TraceEvent
from puzzlewright.language.definition import Definition
from puzzlewright.language.rules import Phase


def groups_by_line(phase: Phase) -> dict[int, int]:
    return {variant.line: index for index, group in enumerate(phase.groups) for variant in group.variants}


class RuleOrder:
    """Where one line stands among the rules of its phase."""

    def __init__(self, definition: Definition, line: int) -> None:
        self.line = line
        self._late_lines = groups_by_line(definition.late_rules)
        self._phase = definition.late_rules if line in self._late_lines else definition.rules
        self._groups = groups_by_line(self._phase)
        self._variants = {own.line: own for group in self._phase.groups for own in group.variants}
        self.group = self._phase.groups[self._groups[line]]
        self.variants = [variant for variant in self.group.variants if variant.line == line]
        self._block = self._block_of(self._groups[line])
        self._is_in_subroutine = self._block != self._block_of(0)

    def shares_group(self, line: int | None) -> bool:
        return line is not None and self._groups.get(line) == self._groups[self.line]

    def is_reached(self, events: Sequence[TraceEvent]) -> bool:
        """False if it is in a subroutine that no rule called."""
        lines = {event.line for event in events if isinstance(event, Fired)} & self._groups.keys()
        return not self._is_in_subroutine or self._block in map(self._callee, lines)

    def moments(self, events: Sequence[TraceEvent]) -> Iterator[int]:
        """For each moment at which the line is sure to have been tried, how many events came before it."""
        earlier: int | None = None
        is_running, is_calling, caller = not self._is_in_subroutine, False, None
        end = len(events)
        for at, event in enumerate(events):
            is_late = isinstance(event, Moved) or (
                isinstance(event, Fired) and event.line in self._late_lines
            )
            if is_late and self.line not in self._late_lines:
                end = at
                break
            if not isinstance(event, Fired) or event.line not in self._groups:
                continue
            group, callee = self._groups[event.line], self._callee(event.line)
            if not event.changes and callee is None:
                continue
            if self._block_of(group) == self._block:
                if is_running and self._is_tried_between(earlier, event.line):
                    yield at
                is_calling = callee is not None or (is_calling and group == caller)
                earlier, is_running, caller = event.line, True, group
            elif not is_calling and not (earlier is None and group == caller):
                # Another block is at work, so ours has returned. A call starts only when its group has ended.
                if is_running and self._is_tried_between(earlier, None):
                    yield at
                earlier, is_running, caller = None, callee == self._block, group
            elif not is_calling and callee is not None:
                is_running = callee == self._block
        if is_running and self._is_tried_between(earlier, None):
            yield end

    def _block_of(self, group: int) -> int:
        """Subroutines cut the groups into blocks."""
        return bisect_right(self._phase.subroutines, group)

    def _callee(self, line: int) -> int | None:
        """The block that a line calls."""
        variant = self._variants[line]
        if "gosub" not in variant.commands or not isinstance(variant.argument, int):
            return None
        return self._block_of(self._phase.subroutines[variant.argument])

    def _is_tried_between(self, earlier: int | None, later: int | None) -> bool:
        """Between changes by two lines of its own block. None is an end of the block."""
        groups, line, own = self._phase.groups, self.line, self._groups[self.line]
        first = -1 if earlier is None else self._groups[earlier]
        last = len(groups) if later is None else self._groups[later]
        if earlier and later and first == last and not groups[first].is_random:
            wraps = later < earlier and (line > earlier or line < later)
            return own == first and (wraps or earlier < line < later)
        if own == last and later and (self.group.is_random or line < later):
            return True
        # A change makes its group and its loop go round again, unless its rule says `once`.
        repeats = earlier is not None and not self._variants[earlier].is_once
        if earlier and own == first:
            return not self.group.is_random and (repeats or line > earlier)
        for loop in self._phase.loops if repeats else ():
            if loop.first <= first <= loop.last and loop.first <= own <= loop.last:
                return last > loop.last or first < own < last or (last <= first and not last <= own <= first)
        return first < own < last
