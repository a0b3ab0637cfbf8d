"""Which differences between two boards can bear on a win: the cone of influence of the win conditions.

Two boards are *alike* if they differ only in facts that are not relevant, or in which member of a class of
look-alikes stands in a cell. At first only the player and what the conditions name is relevant, and each
layer is one class. Then, until nothing changes:

- A variant *matters* if it has a command that steers play, or if its write can turn a board into one that
  is not alike.
- All that such a variant reads is relevant, and each set of objects that it tests splits the classes.
- If a relevant object can move, its layer's movements are relevant, and so is all that can block it.

So a variant that matters matches alike boards in the same places and leaves them alike, and any other
variant leaves a board alike to itself. `decoration.py` says when that makes whole turns agree.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from puzzlewright.analysis.facts import CellFacts, Facts, cells_of
from puzzlewright.analysis.layer_effects import LayerEffect, layer_effect, layers_of
from puzzlewright.analysis.reach import FactSet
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
    given: Iterable[FactSet] = (),
    tests: Callable[[Variant], Iterable[FactSet]] | None = None,
) -> Relevance:
    """For a level with these facts and variants. The `given` sets count as tested from the outset."""
    cone = _Cone(facts, live)
    definition = facts.definition
    selectors = [definition.player, *(s for c in definition.win_conditions for s in (c.subject, c.on) if s)]
    for selector in selectors:
        parts = (1 << thing for thing in members(selector.objects))
        cone.add(parts if selector.needs_all else [selector.objects])
    cone.add(given)
    waiting = {variant: [facts.of(cell) for cell in cells_of(variant)] for variant in variants}
    count = -1
    while count != len(waiting):
        count = len(waiting)
        for variant, cells in list(waiting.items())[::-1]:
            if STEERING_COMMANDS.intersection(variant.commands) or any(map(cone.is_changed_by, cells)):
                cone.add(tests(variant) if tests else (test for cell in cells for test in tests_of(cell)))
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
        self._effects: dict[CellFacts, list[tuple[int, LayerEffect]]] = {}

    def add(self, tests: Iterable[FactSet]) -> None:
        facts = self._facts
        for test in {test & self._live for test in tests} - self._tested:
            self._tested.add(test)
            self.relevant |= test
            for layer in layers_of(facts, test):
                parts = (part for alike in self.classes[layer] for part in (alike & test, alike & ~test))
                self.classes[layer] = list(filter(None, parts))
                if movements := facts.movements_on(layer) & self._live:
                    self.relevant |= movements | facts.definition.layers[layer] & self._live

    def is_changed_by(self, cell: CellFacts) -> bool:
        facts = self._facts
        if cell not in self._effects:
            layers = layers_of(facts, (cell.may_set | cell.clears) & self._live)
            self._effects[cell] = [(layer, layer_effect(facts, self._live, cell, layer)) for layer in layers]
        for layer, effect in self._effects[cell]:
            if (effect.started | effect.stopped) & self.relevant:
                return True
            if (effect.removed | effect.placed) & self.relevant:
                either = effect.found | effect.left
                is_swap = effect.left and not effect.may_be_empty
                if not is_swap or all(either & ~alike for alike in self.classes[layer]):
                    return True
        return False
