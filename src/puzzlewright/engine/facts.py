"""What rules read and write, and which of them can fire in a level.

A *fact* is an object, or a movement on a layer. A set of facts is an int: objects in the low bits, by
id, and movements above them.
"""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from puzzlewright.language.definition import Definition
from puzzlewright.language.rules import Cell, Movement, ObjectSet, Variant, any_movement_on, members

FactSet: TypeAlias = int

DIRECTIONS = (Movement.UP, Movement.DOWN, Movement.LEFT, Movement.RIGHT)


class CellFacts(NamedTuple):
    needs: FactSet
    forbids: FactSet
    choices: tuple[FactSet, ...]
    clears: FactSet = 0
    sets: FactSet = 0
    dice: tuple[FactSet, ...] = ()
    """One fact is drawn from each, in this order."""
    rigid_layers: int = 0

    @property
    def may_set(self) -> FactSet:
        facts = self.sets
        for die in self.dice:
            facts |= die
        return facts

    @property
    def wants(self) -> FactSet:
        """The facts whose presence can help it match."""
        facts = self.needs
        for choice in self.choices:
            facts |= choice
        return facts


def cells_of(variant: Variant) -> Iterator[Cell]:
    return (cell for bracket in variant.brackets for run in bracket for cell in run)


class Facts:
    """One game's rules in terms of facts."""

    def __init__(self, definition: Definition) -> None:
        self.definition = definition
        self.object_count = len(definition.objects)
        self._cells: dict[Cell, CellFacts] = {}
        self.variants = [
            variant
            for phase in (definition.rules, definition.late_rules)
            for group in phase.groups
            for variant in group.variants
        ]
        self._summaries = [self._summarise(variant) for variant in self.variants]
        self.leaves_movements = any(
            cell.write and (cell.write.random_directions or cell.write.move)
            for group in definition.late_rules.groups
            for variant in group.variants
            for cell in cells_of(variant)
        )
        """Movements made by late rules are still there when the next turn starts."""
        self.is_exclusive = not self.leaves_movements and all(
            map(self._keeps_exclusive, self._cells.values())
        )
        """No layer of a cell can ever hold two objects, or two movements."""

    def of(self, cell: Cell) -> CellFacts:
        if cell not in self._cells:
            self._cells[cell] = self._translate(cell)
        return self._cells[cell]

    def movement(self, layer: int, movement: Movement) -> FactSet:
        return movement.on(layer) << self.object_count

    def movements_on(self, layer: int) -> FactSet:
        return any_movement_on(layer) << self.object_count

    def layer_of(self, fact: int) -> int:
        if fact < self.object_count:
            return self.definition.objects[fact].layer
        return (fact - self.object_count) // len(Movement)

    def rivals(self, fact: int) -> FactSet:
        """The objects, or the movements, of a fact's layer, itself included."""
        layer = self.layer_of(fact)
        return self.definition.layers[layer] if fact < self.object_count else self.movements_on(layer)

    def reachable(self, objects: ObjectSet) -> tuple[FactSet, list[bool]]:
        """The facts that can ever hold in a level with these objects, and which `variants` can fire."""
        live, fires = objects, [False] * len(self.variants)
        waiting = list(enumerate(self._summaries))
        while True:
            before = live
            for player in members(live & self.definition.player.objects):
                live |= self.movements_on(self.layer_of(player))
            for index, (needs, choices, gives) in waiting:
                if not needs & ~live and all(choice & live for choice in choices):
                    fires[index] = True
                    live |= gives
            if live == before:
                return live, fires
            waiting = [entry for entry in waiting if not fires[entry[0]]]

    def _summarise(self, variant: Variant) -> tuple[FactSet, tuple[FactSet, ...], FactSet]:
        needs = gives = 0
        choices: tuple[FactSet, ...] = ()
        for cell in map(self.of, cells_of(variant)):
            needs |= cell.needs
            choices += cell.choices
            gives |= cell.may_set
        return needs, choices, gives

    def _translate(self, cell: Cell) -> CellFacts:
        pattern, write, shift = cell.pattern, cell.write, self.object_count
        needs, forbids = (
            pattern.present | pattern.moving << shift,
            pattern.absent | pattern.not_moving << shift,
        )
        if write is None:
            return CellFacts(needs, forbids, pattern.any_of)
        dice = [write.random_objects] if write.random_objects else []
        for layer in members(write.random_directions):
            dice.append(sum(self.movement(layer, direction) for direction in DIRECTIONS))
        sets = write.place | write.move << shift
        clears = (write.clear | write.stop << shift) & ~sets
        return CellFacts(needs, forbids, pattern.any_of, clears, sets, tuple(dice), write.rigid_layers)

    def _keeps_exclusive(self, cell: CellFacts) -> bool:
        drawn = cell.may_set & ~cell.sets if len(cell.dice) else 0
        for fact in members(cell.sets):
            others = self.rivals(fact) & ~(1 << fact)
            if others & ~cell.clears or others & drawn:
                return False
        return True
