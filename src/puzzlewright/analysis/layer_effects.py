"""What each cell of a rule finds on a collision layer when it is written, and what it leaves there.

That need not be what it matched. Brackets can lie on one cell, and they are written in turn with no new
check, so a cell may also find whatever an earlier bracket may have left.

This holds for games in which no layer of a cell can hold two objects or two movements
(`Facts.is_exclusive`). Each set errs only by being too large.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from puzzlewright.analysis.facts import CellFacts, Facts
from puzzlewright.analysis.reach import FactSet
from puzzlewright.language.rules import ObjectSet, Variant, members


class LayerEffect(NamedTuple):
    found: ObjectSet
    """The objects that can be there just before the write."""
    may_be_empty: bool
    removed: ObjectSet
    """Those of `found` that the write can take away."""
    placed: ObjectSet
    """What the write can put there that was not there."""
    left: ObjectSet
    """One of these is there for certain after the write. If nothing is certain, 0."""
    started: FactSet
    """The movements that the write can add."""
    stopped: FactSet
    """And those that it can take away."""
    surviving: FactSet
    """The movements that can be there afterwards."""

    @property
    def changes_objects(self) -> bool:
        return bool(self.removed or self.placed)


def layers_of(facts: Facts, some: FactSet) -> list[int]:
    layers = []
    while some:
        layers.append(facts.layer_of(next(members(some))))
        some &= ~(facts.definition.layers[layers[-1]] | facts.movements_on(layers[-1]))
    return layers


class LayerEffects:
    """In a level where only the `live` facts can hold."""

    def __init__(self, facts: Facts, live: FactSet, layer: int) -> None:
        self._facts = facts
        self.objects = facts.definition.layers[layer] & live
        self.movements = facts.movements_on(layer) & live
        self._live = live
        self._of_cell = cache(self._work_out)

    def of(self, variant: Variant) -> Iterator[tuple[tuple[CellFacts, ...], tuple[LayerEffect, ...]]]:
        """Each run, with the effects of its cells."""
        earlier: tuple[LayerEffect, ...] = ()
        for bracket in variant.brackets:
            changes: list[LayerEffect] = []
            for cells in bracket:
                run = tuple(map(self._facts.of, cells))
                effects = tuple([self._of_cell(cell, earlier) for cell in run])
                changes += [one for one in effects if one.removed or one.placed or one.started or one.stopped]
                yield run, effects
            earlier = tuple(dict.fromkeys([*earlier, *changes]))

    def _work_out(self, cell: CellFacts, earlier: tuple[LayerEffect, ...]) -> LayerEffect:
        objects, movements = self.objects, self.movements
        found, may_be_empty = objects & ~cell.forbids, True
        for choice in (cell.needs & objects, *(choice & self._live for choice in cell.choices)):
            if choice and not choice & ~objects:
                found, may_be_empty = found & choice, False
        surely_moving = cell.needs & movements
        moving = surely_moving or movements & ~cell.forbids
        for other in earlier:
            if other.found & found or (other.may_be_empty and may_be_empty):
                found |= other.placed
                may_be_empty |= bool(other.removed and not other.left)
                moving |= other.started
                surely_moving &= ~other.stopped

        placed = cell.may_set & objects
        removed = found & cell.clears
        is_drawn = any(draw & objects for draw in cell.draws)
        if is_drawn:
            # A drawn object clears its layer and its movement, but the draw may fall on another layer.
            removed, left = found, 0
        elif placed:
            left = placed
            placed = 0 if found == placed and not may_be_empty else placed
        else:
            left = 0 if removed or may_be_empty else found
        started = cell.may_set & movements & ~surely_moving
        stopped = moving if is_drawn else moving & cell.clears
        surviving = moving & ~cell.clears | cell.may_set & movements
        return LayerEffect(found, may_be_empty, removed, placed, left, started, stopped, surviving)
