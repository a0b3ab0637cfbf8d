"""What could ever happen in a level, worked out without playing it.

A level starts with the objects drawn in it. A step (a variant, or the player's input) could fire once
each fact that it asks for is possible, and then makes possible each fact that it writes. Positions, order
and removals are ignored, so the answer errs only one way: what is not reached here cannot happen in play.
`facts.py` makes the steps, and lists the constructs that they cover.

Any number of levels are worked out at once, as one bit each.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import and_, or_
from typing import NamedTuple, TypeAlias

from puzzlewright.language.definition import Selector
from puzzlewright.language.rules import ObjectSet, members

FactSet: TypeAlias = int
"""An `ObjectSet`, with a `MovementSet` shifted above it."""

LevelSet: TypeAlias = int
"""Bit `n` stands for the `n`th of the starts."""

ANY_SIZE = 1 << 62


class Start(NamedTuple):
    objects: ObjectSet
    width: int = ANY_SIZE
    height: int = ANY_SIZE


class Step(NamedTuple):
    needs_all: FactSet
    needs_any: frozenset[FactSet]
    gives: FactSet
    width: int = 1
    height: int = 1


class Reach:
    def __init__(self, steps: Iterable[Step], starts: Sequence[Start]) -> None:
        self._starts = starts
        self._with_room: dict[tuple[int, int], LevelSet] = {}
        self._possible: dict[int, LevelSet] = defaultdict(int)
        self.facts: FactSet = reduce(or_, (start.objects for start in starts), 0)
        """Those that could hold in some level."""
        self._everywhere: FactSet = reduce(and_, (start.objects for start in starts), self.facts)
        for bit, start in enumerate(starts):
            for fact in members(start.objects):
                self._possible[fact] |= 1 << bit
        self._spread(steps)

    def could_hold(self, selector: Selector) -> LevelSet:
        levels = [self._possible[fact] for fact in members(selector.objects)]
        return reduce(and_ if selector.needs_all else or_, levels) if levels else 0

    def could_fire(self, step: Step) -> LevelSet:
        if step.needs_all & ~self.facts:
            return 0
        levels = self._room_for(step.width, step.height)
        for fact in members(step.needs_all & ~self._everywhere):
            levels &= self._possible[fact]
        for choice in step.needs_any:
            if levels and not choice & self._everywhere:
                levels &= self.could_hold(Selector(choice & self.facts))
        return levels

    def _room_for(self, width: int, height: int) -> LevelSet:
        if (width, height) not in self._with_room:
            fits = ("01"[start.width >= width and start.height >= height] for start in reversed(self._starts))
            self._with_room[width, height] = int("0" + "".join(fits), 2)
        return self._with_room[width, height]

    def _spread(self, steps: Iterable[Step]) -> None:
        every_level = (1 << len(self._starts)) - 1
        queue = deque(steps)
        waiting: dict[int, set[Step]] = defaultdict(set)
        while queue:
            step = queue.popleft()
            if not step.gives & ~self._everywhere:
                continue
            levels = self.could_fire(step)
            if levels != every_level:
                for fact in members(reduce(or_, step.needs_any, step.needs_all) & ~self._everywhere):
                    waiting[fact].add(step)
            for fact in members(step.gives & ~self._everywhere if levels else 0):
                if levels & ~self._possible[fact]:
                    self._possible[fact] |= levels
                    self.facts |= 1 << fact
                    self._everywhere |= (self._possible[fact] == every_level) << fact
                    queue.extend(waiting.pop(fact, ()))
