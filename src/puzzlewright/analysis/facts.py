"""What rules read and write, and which of them can fire in a level.

A *fact* is an object, or a movement on a layer. A set of facts is an int: objects in the low bits, by
id, and movements above them.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from puzzlewright.analysis.constructs import (
    BASICS,
    SCHEDULING,
    Constructs,
    fields_named,
    game_constructs,
    rule_constructs,
)
from puzzlewright.analysis.reach import FactSet, Reach, Start, Step
from puzzlewright.language.definition import Definition
from puzzlewright.language.rules import (
    KEY_MOVEMENTS,
    Cell,
    Movement,
    ObjectSet,
    Variant,
    any_movement_on,
    members,
)
from puzzlewright.language.vocabulary import TWIDDLES

DIRECTIONS = (Movement.UP, Movement.DOWN, Movement.LEFT, Movement.RIGHT)
_VERTICAL = DIRECTIONS[:2]

COVERS = (
    BASICS
    | SCHEDULING
    | fields_named("Definition", "mouse")
    | {"win", "restart", "undo", "goto", "link", "quit", *TWIDDLES}
)
"""Under these, facts come only from the keys, the mouse, a cell's write, or an earlier board of the level.

In any other game every fact counts as possible, no layer as exclusive, and `shortcuts.py` takes none.
"""


class CellFacts(NamedTuple):
    needs: FactSet
    forbids: FactSet
    choices: tuple[FactSet, ...]
    clears: FactSet = 0
    sets: FactSet = 0
    draws: tuple[FactSet, ...] = ()
    """One fact is drawn from each, in this order."""
    rigid_layers: int = 0

    @property
    def may_set(self) -> FactSet:
        facts = self.sets
        for draw in self.draws:
            facts |= draw
        return facts

    @property
    def wants(self) -> FactSet:
        """The facts whose presence can help it match."""
        facts = self.needs
        for choice in self.choices:
            facts |= choice
        return facts


def variants_of(game: Definition) -> Iterator[Variant]:
    return (
        variant
        for phase in (game.rules, game.late_rules)
        for group in phase.groups
        for variant in group.variants
    )


def cells_of(variant: Variant) -> Iterator[Cell]:
    return (cell for bracket in variant.brackets for run in bracket for cell in run)


class Facts:
    """One game's rules in terms of facts."""

    def __init__(self, definition: Definition) -> None:
        self.definition = definition
        self.object_count = len(definition.objects)
        left, right = definition.mouse
        self.mouse_objects = left.down | left.drag | left.up | right.down | right.drag | right.up
        """The player can add these to any cell, whatever is on their layers there."""
        movements = (self.movements_on(layer) for layer in range(len(definition.layers)))
        self._rivals = [definition.layers[thing.layer] for thing in definition.objects]
        self._rivals += [layer for layer in movements for _ in range(len(Movement))]
        self._cells: dict[Cell, CellFacts] = {}
        self.variants = list(variants_of(definition))
        self.steps = [self._step(variant) for variant in self.variants]
        """One for each of `variants`."""
        self._game_constructs = game_constructs(definition, list(self._cells))
        self.constructs = self.constructs_with(self.variants)
        self.is_covered = self.constructs <= COVERS
        self._distinct_steps = list(dict.fromkeys([*self._input_steps(), *self.steps]))
        self.leaves_movements = any(
            cell.write and (cell.write.random_directions or cell.write.move)
            for group in definition.late_rules.groups
            for variant in group.variants
            for cell in cells_of(variant)
        )
        """Movements made by late rules are still there when the next turn starts."""
        stacks = any(self.rivals(thing) != 1 << thing for thing in members(self.mouse_objects))
        self.is_exclusive = (
            self.is_covered
            and not (self.leaves_movements or stacks)
            and all(map(self._keeps_exclusive, self._cells.values()))
        )
        """No layer of a cell can ever hold two objects, or two movements."""

    def constructs_with(self, variants: Sequence[Variant]) -> Constructs:
        """Those of a level in which only these variants can fire."""
        return self._game_constructs | rule_constructs(self.definition, variants)

    def of(self, cell: Cell) -> CellFacts:
        return self._cells.get(cell) or self._cells.setdefault(cell, self._translate(cell))

    def written_by(self, variant: Variant) -> FactSet:
        """All that it may set or clear."""
        facts = 0
        for cell in map(self.of, cells_of(variant)):
            facts |= cell.may_set | cell.clears
        return facts

    def movement(self, layer: int, movement: Movement) -> FactSet:
        return movement.on(layer) << self.object_count

    def movements_on(self, layer: int) -> FactSet:
        return any_movement_on(layer) << self.object_count

    def key_movements_on(self, layer: int) -> FactSet:
        return self.movement(layer, Movement.UP) * ((1 << KEY_MOVEMENTS) - 1)

    def layer_of(self, fact: int) -> int:
        if fact < self.object_count:
            return self.definition.objects[fact].layer
        return (fact - self.object_count) // len(Movement)

    def rivals(self, fact: int) -> FactSet:
        """The objects, or the movements, of a fact's layer, itself included."""
        return self._rivals[fact]

    def reach(self, starts: Sequence[Start]) -> Reach:
        """What could ever happen in levels that start so."""
        return Reach(self._distinct_steps, starts)

    def reachable(self, objects: ObjectSet) -> tuple[FactSet, list[bool]]:
        """The facts that can ever hold in a level with these objects, and which `variants` can fire."""
        live = self.reach([Start(objects)]).facts
        return live, [
            not needs & ~live and all(map(live.__and__, choices)) for needs, choices, _, _, _ in self.steps
        ]

    def _input_steps(self) -> Iterator[Step]:
        """All that happens to a board from outside the rules."""
        if not self.is_covered:
            count = self.object_count + len(Movement) * len(self.definition.layers)
            yield Step(0, frozenset(), (1 << count) - 1)
        for player in members(self.definition.player.objects):
            yield Step(1 << player, frozenset(), self.key_movements_on(self.layer_of(player)))
        yield Step(0, frozenset(), self.mouse_objects)
        for button, click in zip(self.definition.mouse, (Movement.LCLICK, Movement.RCLICK), strict=True):
            for layer, objects in enumerate(self.definition.layers if button.clicks else ()):
                yield Step(0, frozenset({objects}), self.movement(layer, click))

    def _step(self, variant: Variant) -> Step:
        needs = gives = longest = 0
        choices: set[FactSet] = set()
        for bracket in variant.brackets:
            length = 0
            for run in bracket:
                length += len(run)
                for cell in map(self.of, run):
                    needs |= cell.needs
                    gives |= cell.may_set
                    for choice in cell.choices:
                        choices.add(choice & ~cell.forbids)
            longest = max(longest, length)
        size = (1, longest) if variant.direction in _VERTICAL else (longest, 1)
        return Step(needs, frozenset(choices), gives & ~needs, *size)

    def _translate(self, cell: Cell) -> CellFacts:
        pattern, write, shift = cell.pattern, cell.write, self.object_count
        needs, forbids = (
            pattern.present | pattern.moving << shift,
            pattern.absent | pattern.not_moving << shift,
        )
        if write is None:
            return CellFacts(needs, forbids, pattern.any_of)
        draws = [write.random_objects] if write.random_objects else []
        for layer in members(write.random_directions):
            draws.append(sum(self.movement(layer, direction) for direction in DIRECTIONS))
        sets = write.place | write.move << shift
        clears = (write.clear | write.stop << shift) & ~sets
        return CellFacts(needs, forbids, pattern.any_of, clears, sets, tuple(draws), write.rigid_layers)

    def _keeps_exclusive(self, cell: CellFacts) -> bool:
        drawn = cell.may_set & ~cell.sets if len(cell.draws) else 0
        for fact in members(cell.sets):
            others = self.rivals(fact) & ~(1 << fact)
            if others & ~cell.clears or others & drawn:
                return False
        return True
