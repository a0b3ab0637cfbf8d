"""What one cell of a rule finds on a collision layer, and what it leaves there.

This holds for games in which no layer of a cell can hold two objects or two movements
(`Facts.is_exclusive`). Each set errs only by being too large.
"""

from typing import NamedTuple

from puzzlewright.analysis.facts import CellFacts, Facts
from puzzlewright.analysis.reach import FactSet
from puzzlewright.language.rules import ObjectSet, members


class LayerEffect(NamedTuple):
    found: ObjectSet
    """The objects that can be there when the cell matches."""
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


def layer_effect(facts: Facts, live: FactSet, cell: CellFacts, layer: int) -> LayerEffect:
    """In a level where only the `live` facts can hold."""
    objects, movements = facts.definition.layers[layer] & live, facts.movements_on(layer) & live
    found, may_be_empty = objects & ~cell.forbids, True
    for choice in (cell.needs & objects, *(choice & live for choice in cell.choices)):
        if choice and not choice & ~objects:
            found, may_be_empty = found & choice, False
    moving = cell.needs & movements or movements & ~cell.forbids
    placed = cell.may_set & objects
    removed = found & cell.clears
    is_drawn = bool(placed & ~cell.sets)
    if is_drawn:
        # A drawn object clears its layer, but the draw may fall on another layer.
        removed, left = found, 0
    elif placed:
        left = placed
        placed = 0 if found == placed and not may_be_empty else placed
    else:
        left = 0 if removed or may_be_empty else found
    started = cell.may_set & movements & ~cell.needs
    stopped = moving if is_drawn else moving & cell.clears
    surviving = moving & ~cell.clears | cell.may_set & movements
    return LayerEffect(found, may_be_empty, removed, placed, left, started, stopped, surviving)
