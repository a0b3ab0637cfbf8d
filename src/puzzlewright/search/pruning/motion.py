"""Every way in which a level's rules can move, make or remove the objects of one layer.

A turn changes a layer only by writing one match of a rule at a time, and by stepping objects that carry a
movement into empty cells. This reads both off the rules and ignores their order, so it holds however
groups loop and whatever is drawn. It errs one way: what it does not list cannot happen.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from puzzlewright.analysis.facts import DIRECTIONS, CellFacts
from puzzlewright.analysis.layer_effects import LayerEffect, LayerEffects
from puzzlewright.engine.program import Program
from puzzlewright.interruption import allow_interruption
from puzzlewright.language.rules import Movement, ObjectSet, Variant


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


class LayerRules:
    def __init__(self, program: Program, layer: int) -> None:
        facts = self._facts = program.facts
        self._live, self._layer = program.live, layer
        self.objects = facts.definition.layers[layer] & program.live
        self._movements = {direction: facts.movement(layer, direction) for direction in DIRECTIONS}
        self._steps = sum(self._movements.values())
        self._layer_effects = LayerEffects(facts, program.live, layer)
        self._writes = [sites for variant in program.variants if (sites := list(self._sites(variant)))]
        self._motions: dict[ObjectSet, Motion] = {}

    @cached_property
    def is_understood(self) -> bool:
        """Nothing else here holds unless this does.

        A movement left in an empty cell would carry off whatever came by.
        """
        for sites in self._writes:
            for effect in (site.effect for site in sites):
                loose = effect.surviving if effect.changes_objects else effect.started
                if loose & self._steps and not effect.left:
                    return False
        return True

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
        things &= self.objects & ~self.stepping
        while True:
            before = things
            for effect in self._effects:
                if not effect.left or effect.left & ~things:
                    things &= ~effect.removed
            if things == before:
                return things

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
        for part, (cells, effects) in enumerate(self._layer_effects.of(variant)):
            run = tuple(map(self._facts.of, cells))
            written = (at for at, cell in enumerate(run) if self._layer_effects.is_written_by(cell))
            yield from (Site(part, run, effects, at, variant.direction) for at in written)

    def _find_motion(self, things: ObjectSet) -> Motion:
        is_player = things & self._facts.definition.player.objects
        ways = [Way(None, direction, 1, True) for direction in DIRECTIONS if is_player]
        jumps, removals, can_multiply = [], [], False
        for sites in self._writes:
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
                ways += [Way(site, way, 1, True) for way, fact in self._movements.items() if given & fact]
            can_multiply |= len(gaining) > surely_lost
            if len(losing) == len(gaining) == 1 and self._is_transfer(losing[0], gaining[0], things):
                ways.append(Way(losing[0], losing[0].direction, gaining[0].at - losing[0].at, False))
            elif gaining:
                jumps += losing
            else:
                removals += losing
        return Motion(
            [*dict.fromkeys(ways)], [*dict.fromkeys(jumps)], [*dict.fromkeys(removals)], can_multiply
        )

    def _is_transfer(self, source: Site, target: Site, things: ObjectSet) -> bool:
        """One surely appears, in the same run, where there was none."""
        is_same_run = source.part == target.part
        return is_same_run and bool(target.effect.left) and not target.effect.found & things
