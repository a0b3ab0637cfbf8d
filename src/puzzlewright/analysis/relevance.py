"""Which differences between two boards can bear on a win: the cone of influence of the win conditions.

Two boards are *alike* if they differ only in facts that are not relevant, or in which member of a class of
look-alikes stands in a cell. At first only the player and what the conditions name is relevant, and each
layer is one class. Then, until nothing changes:

- A variant *matters* if it has a command that steers play, or if its write can turn a board into one that
  is not alike.
- All that such a variant reads is relevant, and each set of objects that it tests splits the classes.
  So does each set that it clears from a layer, as `no X` on its right does.
- If a relevant object can move, its layer's movements are relevant, and so is all that can block it.

So a variant that matters matches alike boards in the same places and leaves them alike, and any other
variant leaves a board alike to itself. `decoration.py` says when that makes whole turns agree.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import starmap
from typing import NamedTuple

from puzzlewright.analysis.facts import CellFacts, Facts, cells_of
from puzzlewright.analysis.layer_effects import LayerEffect, LayerEffects, layers_of
from puzzlewright.analysis.reach import FactSet
from puzzlewright.interruption import allow_interruption
from puzzlewright.language.rules import ObjectSet, Variant, members

STEERING_COMMANDS = frozenset({"win", "cancel", "restart", "checkpoint"})


class Relevance(NamedTuple):
    facts: FactSet
    look_alikes: tuple[ObjectSet, ...]
    """The classes of the relevant objects."""
    variants: frozenset[Variant]
    """Those that matter."""


def tests_of(cell: CellFacts) -> Iterator[FactSet]:
    """The sets of which the cell asks whether any member holds."""
    yield from (1 << fact for fact in members(cell.needs))
    yield from cell.choices
    yield cell.forbids


def find_relevance(
    facts: Facts,
    live: FactSet,
    variants: Sequence[Variant],
    *,
    tests: Callable[[Variant], Iterable[FactSet]] | None = None,
) -> Relevance:
    """For a level with these facts and variants. A guess may give other `tests` than the true ones."""
    cone = _Cone(facts, live)
    definition = facts.definition
    selectors = [definition.player, *(s for c in definition.win_conditions for s in (c.subject, c.on) if s)]
    for selector in selectors:
        parts = (1 << thing for thing in members(selector.objects))
        cone.add(parts if selector.needs_all else [selector.objects])
    waiting = {variant: cone.changes_by(variant) for variant in variants}
    count = -1
    while count != len(waiting):
        count = len(waiting)
        for variant, changes in list(waiting.items())[::-1]:
            allow_interruption()
            if STEERING_COMMANDS.intersection(variant.commands) or any(starmap(cone.can_show, changes)):
                cells = [facts.of(cell) for cell in cells_of(variant)]
                cone.add(tests(variant) if tests else (test for cell in cells for test in tests_of(cell)))
                for cell in cells:
                    cone.split_by_clearing(cell)
                del waiting[variant]
    classes = (alike & cone.relevant for layer in cone.classes for alike in layer)
    return Relevance(cone.relevant, tuple(filter(None, classes)), frozenset(variants).difference(waiting))


class _Cone:
    def __init__(self, facts: Facts, live: FactSet) -> None:
        self._facts, self._live = facts, live
        self.relevant = 0
        self.classes = [[layer & live] for layer in facts.definition.layers]
        """By layer. A class is relevant as a whole, or not at all."""
        self._tested: set[FactSet] = set()
        self._effects = cache(partial(LayerEffects, facts, live))
        self._layers_of = cache(partial(layers_of, facts))

    def add(self, tests: Iterable[FactSet]) -> None:
        for test in {test & self._live for test in tests} - self._tested:
            self._tested.add(test)
            self.relevant |= test
            for layer in self._layers_of(test):
                self._split(layer, test)
                if (effects := self._effects(layer)).movements:
                    self.relevant |= effects.movements | effects.objects

    def split_by_clearing(self, cell: CellFacts) -> None:
        for layer in self._layers_of(cell.clears & self._live):
            # To place an object clears all the others, which tells none of them apart.
            if not cell.sets & self._effects(layer).objects:
                self._split(layer, cell.clears)

    def changes_by(self, variant: Variant) -> set[tuple[int, LayerEffect]]:
        """Each with its layer."""
        allow_interruption()
        return {
            (layer, effect)
            for layer in self._layers_of(self._facts.written_by(variant) & self._live)
            for _, effects in self._effects(layer).of(variant)
            for effect in effects
        }

    def can_show(self, layer: int, effect: LayerEffect) -> bool:
        """Whether it can turn a board into one that is not alike."""
        if (effect.started | effect.stopped) & self.relevant:
            return True
        if not (effect.removed | effect.placed) & self.relevant:
            return False
        either, is_swap = effect.found | effect.left, effect.left and not effect.may_be_empty
        return not is_swap or all(either & ~alike for alike in self.classes[layer])

    def _split(self, layer: int, things: FactSet) -> None:
        parts = (part for alike in self.classes[layer] for part in (alike & things, alike & ~things))
        self.classes[layer] = list(filter(None, parts))
