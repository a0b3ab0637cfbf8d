"""Proves where a key only moves the player, or does nothing, so that a search need not play it.

Take a board that is not won and has one player. Until some variant has an effect, the rules see that board,
with the key's movement on the player and no other; and the late rules see it with the player one cell on,
if that cell was free. An *effect* is a change, a draw, or a command other than a sound or a message. So if
no variant has an effect on those two boards, the turn only moves the player. It cannot win either, unless
the cell left or the cell reached holds something that a condition on the player names.

A *trigger* is a condition on the board without its player, for one way in which a variant could have an
effect. Either the player is in one of the variant's cells that read or write it, which *anchors* the trigger
there, or the variant acts as it would with no player at all. A trigger may ask for less than the variant
does, which only costs a move played on the engine. Where none holds, the move is a step of a walk.

Nor is it an effect to *push* another object against something: to give it a direction that no variant asks
for on such an object, when the cell ahead holds a third object of its layer, or is off the level. That
movement lets no variant match that did not before, and with only such movements no object can be the first
to step. They are gone before the late rules. But the rule has fired, so where some rules are forbidden, a
push is an effect like any other.

A search may also count a cell as an obstacle if a token there would lose the level (`deadlocks.py`), when
the token is pushed from *in the player's way*. Either some such token steps, and the board is dead, or
nothing moves at all.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from puzzlewright.analysis.constructs import BASICS, SCHEDULING
from puzzlewright.analysis.facts import DIRECTIONS, CellFacts, Facts, cells_of
from puzzlewright.analysis.reach import FactSet
from puzzlewright.interruption import allow_interruption
from puzzlewright.language.rules import Movement, ObjectSet, Variant, members

COVERS = BASICS | SCHEDULING | {"win", "restart"}

_OPPOSITE = {direction: Movement(direction ^ 1) for direction in DIRECTIONS}


class CellTest(NamedTuple):
    place: int
    """In its run. While a trigger is put together, it may lie just outside."""
    objects: ObjectSet
    is_wanted: bool
    """One of them must be there; or else none may be."""
    pushed: ObjectSet = 0
    """The test is for room to push one of these out of the player's way."""


class RunTest(NamedTuple):
    direction: Movement
    length: int
    tests: frozenset[CellTest]


class Trigger(NamedTuple):
    elsewhere: frozenset[RunTest]
    """Each of these matches somewhere."""
    run: RunTest | None = None
    anchor: int = 0
    """The player's place in that run."""
    players: ObjectSet = 0
    """The player is one of these."""


class Triggers(NamedTuple):
    pressing: list[list[Trigger]]
    """For each key, anchored where it is pressed."""
    arriving: list[Trigger]
    """Anchored where the player ends up."""
    leaving: list[Trigger]
    """Anchored where the player was, if it moves."""
    anywhere: list[Trigger]
    """With no anchor: the board has no walks."""


def find_triggers(
    facts: Facts,
    live: FactSet,
    variants: Sequence[Variant],
    keys: Sequence[Movement | None],
    forbids_rules: bool = False,
) -> Triggers | None:
    """For keys that give these movements; None is a tick. None if the argument does not cover the level."""
    is_covered = facts.is_exclusive and facts.constructs_with(variants) <= COVERS
    return TriggerFinder(facts, live, forbids_rules).of(variants, keys) if is_covered else None


class TriggerFinder:
    def __init__(self, facts: Facts, live: FactSet, forbids_rules: bool = False) -> None:
        self._facts, self._forbids_rules, definition = facts, forbids_rules, facts.definition
        self.players = definition.player.objects & live
        self._others = live & ~self.players & (1 << facts.object_count) - 1
        self._layers = {facts.layer_of(player) for player in members(self.players)}
        self._late = {id(variant) for group in definition.late_rules.groups for variant in group.variants}
        self._heeded: dict[FactSet, ObjectSet] = {}
        self._drawn = {
            id(variant)
            for phase in (definition.rules, definition.late_rules)
            for group in phase.groups
            for variant in group.variants * group.is_random
        }

    def of(self, variants: Sequence[Variant], keys: Sequence[Movement | None]) -> Triggers | None:
        """None unless the player is one object at a time, on one layer."""
        definition = self._facts.definition
        if len(self._layers) != 1 or (
            definition.player.needs_all and definition.player.objects.bit_count() > 1
        ):
            return None
        (layer,) = self._layers
        movements = [0 if key is None else self._facts.movement(layer, key) for key in keys]
        found = Triggers([[] for _ in keys], [], [], [])
        self._heeded = self._find_heeded(variants)
        for variant in variants:
            allow_interruption()
            runs = [[self._facts.of(cell) for cell in run] for bracket in variant.brackets for run in bracket]
            found.anywhere.extend(self._triggers(variant, runs))
            is_late = id(variant) in self._late
            for triggers, movement in (
                [(found.arriving, 0)] if is_late else zip(found.pressing, movements, strict=True)
            ):
                for anchor in self._anchors(runs, self._facts.movements_on(layer)):
                    for player in members(self.players):
                        triggers.extend(self._triggers(variant, runs, anchor, 1 << player | movement))
        for condition in definition.win_conditions:
            named = condition.subject.objects | (condition.on.objects if condition.on else 0)
            if named & self.players and named & self._others:
                run = RunTest(Movement.RIGHT, 1, frozenset([CellTest(0, named & self._others, True)]))
                for triggers in (found.arriving, found.leaving):
                    triggers.append(Trigger(frozenset(), run, 0, self.players))
        return Triggers([*map(_merged, found.pressing)], *map(_merged, found[1:]))

    def tests(self, cell: CellFacts, place: int, present: FactSet = 0) -> list[CellTest] | None:
        """For it to match where the player's facts are `present`. None if it cannot."""
        unknown = self._unknown(present)
        if cell.needs & ~(present | unknown) or cell.forbids & present:
            return None
        wanted = [1 << thing for thing in members(cell.needs & unknown)]
        wanted += [choice & unknown for choice in cell.choices if not choice & present]
        tests = [CellTest(place, objects, True) for objects in wanted]
        tests += [CellTest(place, cell.forbids & unknown, False)] if cell.forbids & unknown else []
        return tests if all(wanted) else None

    def _unknown(self, present: FactSet) -> ObjectSet:
        """The other objects that can share a cell with these facts."""
        unknown = self._others
        for thing in members(present & (self.players | self._others)):
            unknown &= ~self._facts.rivals(thing) | 1 << thing
        return unknown

    def _find_heeded(self, variants: Sequence[Variant]) -> dict[FactSet, ObjectSet]:
        """For each movement, the objects on which a variant may ask for it."""
        facts, heeded = self._facts, dict[FactSet, ObjectSet]()
        for cell in {facts.of(cell) for variant in variants for cell in cells_of(variant)}:
            for movement in members(cell.wants >> facts.object_count << facts.object_count):
                layer = facts.definition.layers[facts.layer_of(movement)]
                heeded[1 << movement] = heeded.get(1 << movement, 0) | (self._held(cell, layer) or layer)
        return heeded

    def _held(self, cell: CellFacts, layer: ObjectSet) -> ObjectSet:
        """Some objects of a layer, one of which is there if it matches; or none."""
        live = self._others | self.players
        wanted = (cell.needs & layer, *(choice & live for choice in cell.choices))
        return next((things for things in wanted if things and not things & ~layer), 0)

    def _changes(self, cell: CellFacts, place: int, present: FactSet) -> list[list[CellTest]]:
        """The ways in which its write can change a cell that matches, as further tests; but for `_pushes`."""
        unknown = self._unknown(present | cell.needs & self._others)
        cleared = cell.clears & unknown & ~cell.forbids
        placed = cell.sets & ~present & ~cell.needs & (1 << self._facts.object_count) - 1
        if cell.draws or cell.clears & present or cleared & cell.needs or placed & (~unknown | cell.forbids):
            return [[]]
        ways = [[CellTest(place, 1 << thing, False)] for thing in members(placed)]
        return [*ways, [CellTest(place, cleared, True)]] if cleared else ways

    def _pushes(
        self, cell: CellFacts, place: int, along: Movement, player_at: int | None, present: FactSet
    ) -> list[list[CellTest]]:
        """The same for the movements that it gives. The player is `present`, perhaps in its run."""
        facts, kept = self._facts, cell.needs | (present if place == player_at else 0)
        if not (given := (cell.sets & ~kept) >> facts.object_count << facts.object_count):
            return []
        number = facts.layer_of(given.bit_length() - 1)
        layer = facts.definition.layers[number]
        pushed = self._held(cell, layer)
        if pushed and not self._forbids_rules and not pushed & (self.players | self._heeded.get(given, 0)):
            for direction, step in ((along, 1), (_OPPOSITE[along], -1)):
                if given == facts.movement(number, direction):
                    is_in_way = given & present and player_at == place - step
                    return [[CellTest(place + step, layer & self._others, False, pushed if is_in_way else 0)]]
        return [[]]

    def _is_sensitive(self, cell: CellFacts, movements: FactSet) -> bool:
        """It can match or write in another way with the player there."""
        return bool((cell.wants | cell.forbids | cell.clears | cell.may_set) & (self.players | movements))

    def _anchors(self, runs: list[list[CellFacts]], movements: FactSet) -> list[tuple[int, int]]:
        """Where the player can be, as a run and a place in it. A cell that must hold it settles that."""
        cells = {(number, place): cell for number, run in enumerate(runs) for place, cell in enumerate(run)}
        if certain := [anchor for anchor, cell in cells.items() if self.tests(cell, 0) is None]:
            return [max(certain, key=lambda anchor: sum(cell.wants.bit_count() for cell in runs[anchor[0]]))]
        return [anchor for anchor, cell in cells.items() if self._is_sensitive(cell, movements)]

    def _triggers(
        self,
        variant: Variant,
        runs: list[list[CellFacts]],
        anchor: tuple[int, int] | None = None,
        present: FactSet = 0,
    ) -> Iterator[Trigger]:
        has_command = not all(command.startswith(("sfx", "message")) for command in variant.commands)
        is_effect = has_command or variant.is_rigid or id(variant) in self._drawn
        movements = self._facts.movements_on(min(self._layers))
        asked: dict[int, list[CellTest]] = {}
        ways: list[tuple[int, list[CellTest]]] = []
        for number, run in enumerate(runs):
            if anchor and anchor[0] != number and any(self._is_sensitive(cell, movements) for cell in run):
                # The player may be in this run too, so nothing is asked of it.
                is_effect |= any(cell.clears or cell.may_set for cell in run)
                continue
            asked[number], player_at = [], anchor[1] if anchor and anchor[0] == number else None
            for place, cell in enumerate(run):
                here = present if place == player_at else 0
                if (tests := self.tests(cell, place, here)) is None:
                    return
                asked[number] += tests
                pushes = self._pushes(cell, place, variant.direction, player_at, present)
                ways += [(number, more) for more in self._changes(cell, place, here) + pushes]
        for changed, more in [(-1, [])] if is_effect or not all(more for _, more in ways) else ways:
            found = {
                number: _run_test(variant.direction, len(runs[number]), tests + more * (number == changed))
                for number, tests in asked.items()
            }
            run_test, first = found.pop(anchor[0]) if anchor else (None, 0)
            elsewhere = frozenset(other for other, _ in found.values())
            yield Trigger(elsewhere, run_test, anchor[1] - first if anchor else 0, present & self.players)


def _run_test(direction: Movement, length: int, tests: list[CellTest]) -> tuple[RunTest, int]:
    """Long enough for all the tests; and the place at which it then begins."""
    places = [0, length - 1, *(test.place for test in tests)]
    first = min(places)
    moved = frozenset(test._replace(place=test.place - first) for test in tests)
    return RunTest(direction, max(places) - first + 1, moved), first


def _merged(triggers: list[Trigger]) -> list[Trigger]:
    """Those that differ only in the player become one."""
    players: dict[Trigger, ObjectSet] = {}
    for trigger in triggers:
        players[trigger._replace(players=0)] = players.get(trigger._replace(players=0), 0) | trigger.players
    return [trigger._replace(players=objects) for trigger, objects in players.items()]
