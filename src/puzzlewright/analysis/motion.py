"""Every way in which a level's rules can move, make or remove the objects of one layer.

A turn changes a layer only by writing one match of a rule at a time, and by stepping objects that carry a
movement into empty cells. This reads both off the rules and ignores their order, so it holds however
groups loop and whatever is drawn. `cancel` and a rigid group's rollback only take changes back. It errs one
way: what it does not list cannot happen.
"""

from collections.abc import Collection, Container, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from puzzlewright.analysis.constructs import BASICS, SCHEDULING, Constructs
from puzzlewright.analysis.facts import DIRECTIONS, CellFacts, Facts
from puzzlewright.analysis.layer_effects import LayerEffect, LayerEffects, layers_of
from puzzlewright.analysis.reach import FactSet
from puzzlewright.interruption import allow_interruption
from puzzlewright.language.rules import Movement, ObjectSet, Variant

COVERS = BASICS | SCHEDULING | {"win"}
"""And keys and ticks, but not undo or restart."""


class Site(NamedTuple):
    """One cell of a rule, among the cells beside it."""

    part: int
    """Which run of the rule."""
    run: tuple[CellFacts, ...]
    effects: tuple[LayerEffect, ...]
    """Of each cell of the run."""
    at: int
    direction: Movement

    @property
    def effect(self) -> LayerEffect:
        return self.effects[self.at]


class Way(NamedTuple):
    """How an object may leave a cell for one that lies `distance` away in a direction."""

    site: Site | None
    """Where in a rule it has to stand, or None for the player's input."""
    direction: Movement
    distance: int
    needs_room: bool
    """It steps, and is not rewritten."""


class Motion(NamedTuple):
    """Of a set of objects. Turning one of them into another counts as nothing."""

    ways: list[Way]
    jumps: list[Site]
    """Where one may vanish while another appears who knows where."""
    removals: list[Site]
    can_multiply: bool


class LevelRules:
    """The variants that can fire in a level where only the `live` facts can hold.

    The player presses no direction but the `keys`, and makes no move that keeps a change by a rule on one of
    the lines `never`.
    """

    def __init__(
        self,
        facts: Facts,
        live: FactSet,
        variants: Sequence[Variant],
        keys: Collection[Movement] = DIRECTIONS,
        never: Container[int] = (),
    ) -> None:
        self.facts, self.live, self.keys = facts, live, keys
        self._variants = [variant for variant in variants if variant.line not in never]
        self._constructs = facts.constructs_with(variants)
        self._layers: dict[int, LayerRules] = {}
        self._layers_of: dict[ObjectSet, list[LayerRules]] = {}

    def is_within(self, covered: Constructs) -> bool:
        return self.facts.is_exclusive and self._constructs <= covered

    def layers_of(self, things: ObjectSet) -> list["LayerRules"]:
        """Those on which one of these can be."""
        if things not in self._layers_of:
            numbers = layers_of(self.facts, things & self.live)
            self._layers |= {at: LayerRules(self, at) for at in numbers if at not in self._layers}
            self._layers_of[things] = [self._layers[at] for at in numbers]
        return self._layers_of[things]

    def writing(self, some: FactSet) -> list[Variant]:
        """The variants that may set or clear one of these."""
        return [variant for variant, facts in zip(self._variants, self._written, strict=True) if facts & some]

    @cached_property
    def _written(self) -> list[FactSet]:
        return list(map(self.facts.written_by, self._variants))


class LayerRules:
    def __init__(self, rules: LevelRules, layer: int) -> None:
        facts = self._facts = rules.facts
        self._keys, self._is_covered = rules.keys, rules.is_within(COVERS)
        self._layer_effects = LayerEffects(facts, rules.live, layer)
        self.objects = self._layer_effects.objects
        self.directions = {direction: facts.movement(layer, direction) for direction in DIRECTIONS}
        self._steps = sum(self.directions.values())
        self._whole = self.objects | self._layer_effects.movements
        self._writes = [list(self._sites(variant)) for variant in rules.writing(self._whole)]
        self._motions: dict[ObjectSet, Motion] = {}
        self._lasting: dict[ObjectSet, ObjectSet] = {}

    @cached_property
    def is_understood(self) -> bool:
        """Nothing else here holds unless this does.

        A movement left in an empty cell would carry off whatever came by.
        """
        for effect in self._effects:
            loose = effect.surviving if effect.changes_objects else effect.started
            if loose & self._steps and not effect.left:
                return False
        return self._is_covered

    @cached_property
    def placed(self) -> ObjectSet:
        """The objects that a rule can put where they were not."""
        things = 0
        for effect in self._effects:
            things |= effect.placed
        return things

    @cached_property
    def stepping(self) -> ObjectSet:
        """The objects that can carry a direction."""
        things = self._facts.definition.player.objects & self.objects
        while True:
            allow_interruption()
            before = things
            for effect in self._effects:
                if effect.started & self._steps:
                    things |= effect.left
                elif effect.surviving & self._steps and effect.found & things:
                    things |= effect.placed
            if things == before:
                return things

    def lasting(self, things: ObjectSet) -> ObjectSet:
        """The most of these such that a cell which holds one of them always will."""
        if things not in self._lasting:
            self._lasting[things] = self._find_lasting(things & self.objects & ~self.stepping)
        return self._lasting[things]

    def motion(self, things: ObjectSet) -> Motion:
        if things not in self._motions:
            self._motions[things] = self._find_motion(things)
        return self._motions[things]

    @cached_property
    def _effects(self) -> set[LayerEffect]:
        return {site.effect for sites in self._writes for site in sites}

    def _sites(self, variant: Variant) -> Iterator[Site]:
        """Those that write on this layer."""
        allow_interruption()
        for part, (run, effects) in enumerate(self._layer_effects.of(variant)):
            for at, cell in enumerate(run):
                if (cell.may_set | cell.clears) & self._whole:
                    yield Site(part, run, effects, at, variant.direction)

    def _find_lasting(self, things: ObjectSet) -> ObjectSet:
        while True:
            allow_interruption()
            before = things
            for effect in self._effects:
                if not effect.left or effect.left & ~things:
                    things &= ~effect.removed
            if things == before:
                return things

    def _find_motion(self, things: ObjectSet) -> Motion:
        is_player = things & self._facts.definition.player.objects
        ways = [Way(None, direction, 1, True) for direction in self._keys if is_player]
        jumps, removals, can_multiply = [], [], False
        for sites in self._writes:
            allow_interruption()
            losing, gaining, surely_lost = [], [], 0
            for site in sites:
                effect = site.effect
                was_other = effect.may_be_empty or effect.found & ~things
                if effect.removed & things and (not effect.left or effect.left & ~things):
                    losing.append(site)
                    is_drawn = effect.placed and not effect.left
                    surely_lost += not was_other and effect.removed == effect.found and not is_drawn
                given = effect.started if effect.left & things else 0
                if effect.placed & things and was_other:
                    gaining.append(site)
                    # It takes over the movement of what it replaces.
                    given |= effect.surviving if effect.found & ~things & self.stepping else 0
                ways += [Way(site, way, 1, True) for way, fact in self.directions.items() if given & fact]
            can_multiply |= len(gaining) > surely_lost
            if len(losing) == len(gaining) == 1 and self._is_transfer(losing[0], gaining[0], things):
                ways.append(Way(losing[0], losing[0].direction, gaining[0].at - losing[0].at, False))
            elif gaining:
                jumps += losing
            else:
                removals += losing
        return Motion(ways, jumps, removals, can_multiply)

    def _is_transfer(self, source: Site, target: Site, things: ObjectSet) -> bool:
        """One surely appears, in the same run, where there was none."""
        is_same_run = source.part == target.part
        return is_same_run and bool(target.effect.left) and not target.effect.found & things
