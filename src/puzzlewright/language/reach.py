"""What could ever happen in each level, worked out without playing it.

A *fact* is an object or a movement on a layer. A level starts with the objects drawn in it, and
its player can be pushed any way. A variant could fire once each fact that it asks for is possible,
and then makes possible each fact that it writes. Positions, order and removals are ignored, so the
answer errs only one way: what is not reached here cannot happen in play.

All levels are worked out at once, as one bit each.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import cache, reduce
from operator import and_, or_
from typing import NamedTuple, TypeAlias

from puzzlewright.language.definition import Definition, Selector
from puzzlewright.language.rules import Movement, Variant, any_movement_on, members

LevelSet: TypeAlias = int
"""Bit `n` stands for the levels that start like `Reach.starts[n]`."""

FactSet: TypeAlias = int
"""An `ObjectSet`, with a `MovementSet` shifted above it."""


class Start(NamedTuple):
    objects: int
    width: int
    height: int


class _Step(NamedTuple):
    """A variant, reduced to facts."""

    needs_all: FactSet
    needs_any: frozenset[FactSet]
    gives: FactSet
    width: int = 1
    height: int = 1


def variants_of(game: Definition) -> Iterator[Variant]:
    return (
        variant
        for phase in (game.rules, game.late_rules)
        for group in phase.groups
        for variant in group.variants
    )


class Reach:
    def __init__(self, game: Definition) -> None:
        self._object_count = len(game.objects)
        self.starts: dict[Start, list[int]] = defaultdict(list)
        """The indexes of the levels with each start."""
        for index, level in enumerate(game.levels):
            self.starts[Start(reduce(or_, set(level.cells)), level.width, level.height)].append(index)
        self._with_room = cache(self._find_room)
        self._possible: dict[int, LevelSet] = defaultdict(int)
        for bit, start in enumerate(self.starts):
            for fact in members(start.objects):
                self._possible[fact] |= 1 << bit

        steps = {(variant.line, self._step(variant)) for variant in variants_of(game)}
        inputs = [
            _Step(1 << player, frozenset(), any_movement_on(game.objects[player].layer) << self._object_count)
            for player in members(game.player.objects)
        ]
        self._spread({*inputs, *(step for _, step in steps)})
        self.live_lines = {line for line, step in steps if self._could_fire(step)}
        """The source lines with a variant that could fire in some level."""

    def could_hold(self, selector: Selector) -> LevelSet:
        levels = [self._possible[fact] for fact in members(selector.objects)]
        return reduce(and_ if selector.needs_all else or_, levels) if levels else 0

    def _step(self, variant: Variant) -> _Step:
        needs = gives = 0
        choices = set()
        for pattern, write in (cell for bracket in variant.brackets for run in bracket for cell in run):
            needs |= pattern.present | pattern.moving << self._object_count
            choices |= {objects & ~pattern.absent for objects in pattern.any_of}
            if write:
                drawn = sum(any_movement_on(layer) for layer in members(write.random_directions))
                gives |= write.place | write.random_objects | (write.move | drawn) << self._object_count
        length = max(sum(map(len, bracket)) for bracket in variant.brackets)
        size = (1, length) if variant.direction in (Movement.UP, Movement.DOWN) else (length, 1)
        return _Step(needs, frozenset(choices), gives & ~needs, *size)

    def _find_room(self, width: int, height: int) -> LevelSet:
        fits = (
            "1" if start.width >= width and start.height >= height else "0" for start in reversed(self.starts)
        )
        return int("0" + "".join(fits), 2)

    def _could_fire(self, step: _Step) -> LevelSet:
        levels = self._with_room(step.width, step.height)
        for fact in members(step.needs_all):
            levels &= self._possible[fact]
        for choice in step.needs_any:
            levels = levels and levels & self.could_hold(Selector(choice))
        return levels

    def _spread(self, steps: Iterable[_Step]) -> None:
        queue = deque(step for step in steps if step.gives)
        queued = set(queue)
        waiting: dict[int, list[_Step]] = defaultdict(list)
        for step in queue:
            for fact in members(reduce(or_, step.needs_any, step.needs_all)):
                waiting[fact].append(step)
        while queue:
            step = queue.popleft()
            queued.remove(step)
            levels = self._could_fire(step)
            for fact in members(step.gives):
                if levels & ~self._possible[fact]:
                    self._possible[fact] |= levels
                    woken = [other for other in waiting[fact] if other not in queued]
                    queued.update(woken)
                    queue.extend(woken)
