"""Listing the solutions of one length, without ever entering a dead end."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from puzzlewright.calculator.graph import NODES_AT_ONCE, START, WON, PressGraph
from puzzlewright.calculator.play import SolutionStep

NEVER = 200  # more holds than any solution has, with room in a byte to add one
# The tables for the two nodes that stand for no state, with presses left and with none.
_NEITHER_WINS, _ONLY_WON = np.array([[NEVER, NEVER], [NEVER, 0]], np.uint8)


class Lister:
    """Cuts the graph to what can still reach the goal, and walks the rest depth first.

    `_holds[k][node]` is the fewest holds of Store with which exactly k more presses win from `node`,
    or `NEVER`. The walk takes a press only if that table promises a solution beyond it, so the time
    from one solution to the next does not depend on the size of the graph.
    """

    def __init__(self, graph: PressGraph) -> None:
        self._graph = graph
        self._holds: list[NDArray[np.uint8]] = []
        self._step = lru_cache(maxsize=1 << 16)(self._make_step)
        self._onward = lru_cache(maxsize=1 << 16)(self._find_onward)
        self._names = lru_cache(maxsize=1 << 12)(self._make_names)

    def fewest_holds(self, presses: int) -> int:
        """The fewest holds in a solution of exactly `presses` presses, or `NEVER`."""
        graph = self._graph
        if graph.first_win is None or presses < graph.first_win:
            return NEVER
        for left in range(presses + 1):
            graph.check_stop()
            self._extend(left, graph.within(presses - left))
        return int(self._holds[presses][START])

    def solutions(self, presses: int, max_holds: int) -> Iterator[tuple[SolutionStep, ...]]:
        """Each solution of exactly `presses` presses and at most `max_holds` holds, in button order."""
        if self.fewest_holds(presses) > max_holds:
            return iter(())
        return self._walk(START, {}, (), presses, max_holds)

    def _extend(self, left: int, size: int) -> None:
        """Makes the table for `left` presses cover the first `size` nodes."""
        graph = self._graph
        if left == len(self._holds):
            self._holds.append(_NEITHER_WINS if left else _ONLY_WON)
        known = len(self._holds[left])
        if size <= known:
            return
        holds = np.empty(size, np.uint8)
        holds[:known], holds[known:] = self._holds[left], NEVER
        if left:
            new = holds[known:]
            for first in range(known, size, NODES_AT_ONCE):
                nodes = slice(first, min(first + NODES_AT_ONCE, size))
                np.minimum.reduce(self._holds[left - 1].take(graph.follow[:, nodes]), out=holds[nodes])
            if graph.tap is not None:
                np.minimum(new, holds[graph.held[known:size]] + 1, out=new)
        self._holds[left] = holds

    # Holds are not part of a solution, so the walk does not branch on them. It stands on `node`, where
    # Store is as the last tap left it, and carries `options`: where it would stand had it held each
    # number shown since then, with the step before which that hold goes. A tap picks one of these.
    def _walk(
        self, node: int, options: dict[int, int], steps: tuple[SolutionStep, ...], left: int, spare_holds: int
    ) -> Iterator[tuple[SolutionStep, ...]]:
        if not left:
            yield steps
            return
        graph, holds = self._graph, self._holds[left - 1]
        if graph.tap is None:
            for step, target in self._onward(node, left):
                yield from self._walk(target, options, (*steps, step), left - 1, 0)
            return
        options = {**options, graph.held.item(node): len(steps)}
        options.pop(node, None)
        for choice, target in enumerate(graph.follow[:, node].tolist()):
            if choice == graph.tap:
                yield from self._tap(choice, node, options, steps, left, spare_holds)
                continue
            alive = [each for each in options if holds.item(graph.follow.item(choice, each)) < spare_holds]
            if alive or holds.item(target) <= spare_holds:
                # All show the same display, but the graph may have cut `node`'s own press.
                step = self._step(choice, alive[0] if alive else node)
                moved = {graph.follow.item(choice, each): options[each] for each in alive}
                yield from self._walk(target, moved, (*steps, step), left - 1, spare_holds)

    def _tap(
        self,
        tap: int,
        node: int,
        options: dict[int, int],
        steps: tuple[SolutionStep, ...],
        left: int,
        spare: int,
    ) -> Iterator[tuple[SolutionStep, ...]]:
        graph, holds = self._graph, self._holds[left - 1]
        for source in (node, *options):
            target = graph.follow.item(tap, source)
            spare_after = spare - (source != node)
            if holds.item(target) > spare_after:
                continue
            before = steps
            if source != node:
                when = options[source]
                before = (*steps[:when], SolutionStep.holding(graph.state(source)[1]), *steps[when:])
            yield from self._walk(target, {}, (*before, self._step(tap, source)), left - 1, spare_after)

    def _find_onward(self, node: int, left: int) -> list[tuple[SolutionStep, int]]:
        """Without Store: the presses that begin a solution of `left` presses, and where they lead."""
        holds, targets = self._holds[left - 1], enumerate(self._graph.follow[:, node].tolist())
        return [
            (self._make_step(choice, node), target) for choice, target in targets if not holds.item(target)
        ]

    def _make_names(self, choice: int, raised: int, stored: int | None) -> tuple[str, str]:
        button = self._graph.level.choices[choice].showing(raised, stored)
        return button.token, button.label

    def _make_step(self, choice: int, node: int) -> SolutionStep:
        graph = self._graph
        _, stored, raised = graph.state(node)
        names = self._names(choice, raised, stored if choice == graph.tap else None)
        target = graph.follow.item(choice, node)
        return SolutionStep(*names, graph.level.goal if target == WON else graph.state(target)[0])
