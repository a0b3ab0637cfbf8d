"""Takes out of a level's rules, and its boards, all that provably cannot bear on a win.

`relevance.py` shows that each variant takes alike boards to alike boards. The same then holds for
whole turns, unless a turn can tell whether decoration has changed, or how many numbers it has drawn:

- A group goes round again after any change. But once a pass has left a board alike to itself, so does every
  later pass, and it queues the same commands. So passes that only decoration asked for do no harm.
- A loop that reaches its cap skips the rest of its phase, `again` asks whether anything changed, a rigid
  group asks whether its movements failed, and `never` asks whether a rule changed anything. So none of
  those is covered, nor is the dialect.
- A draw shifts all later ones. So nothing is taken out if the outcome of any draw matters.

What is left has the same winning moves as the level itself, for every seed. That does not go for undo, which
takes back a move only if it changed something, and so can tell whether decoration has.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from puzzlewright.analysis.constructs import BASICS
from puzzlewright.analysis.facts import Facts
from puzzlewright.analysis.layer_effects import layers_of
from puzzlewright.analysis.reach import FactSet
from puzzlewright.analysis.relevance import STEERING_COMMANDS, Relevance, find_relevance
from puzzlewright.interruption import allow_interruption
from puzzlewright.language.definition import Definition
from puzzlewright.language.rules import Cell, ObjectSet, Phase, Variant, Write, any_movement_on, members

COVERS = BASICS | STEERING_COMMANDS


class PlainGame(NamedTuple):
    definition: Definition
    look_alikes: tuple[ObjectSet, ...]
    """The first of each class stands for them all. Any other object is left out."""


class _DrawMatters(Exception):
    pass


def undecorated(facts: Facts, live: FactSet, variants: Sequence[Variant]) -> PlainGame | None:
    """For a level with these facts and variants. None if it has no decoration, or is not covered."""
    if not facts.is_exclusive or not facts.constructs_with(variants) <= COVERS:
        return None
    definition, relevance = facts.definition, find_relevance(facts, live, variants)
    rewriter = _Rewriter(facts, relevance)
    try:
        rules, late_rules = rewriter.phase(definition.rules), rewriter.phase(definition.late_rules)
    except _DrawMatters:
        return None
    if not rewriter.has_changed and relevance.variants.issuperset(variants):
        return None
    return PlainGame(replace(definition, rules=rules, late_rules=late_rules), relevance.look_alikes)


class _Rewriter:
    def __init__(self, facts: Facts, relevance: Relevance) -> None:
        self._facts, self._relevance = facts, relevance
        self._first_alike = {
            thing: alike & -alike for alike in relevance.look_alikes for thing in members(alike)
        }
        self.has_changed = False
        """Some write that is kept is not what it was."""

    def phase(self, phase: Phase) -> Phase:
        groups = []
        for group in phase.groups:
            kept = [
                self._variant(variant) for variant in group.variants if variant in self._relevance.variants
            ]
            if kept and group.is_random:
                raise _DrawMatters
            if kept:
                groups.append(group._replace(variants=tuple(kept)))
        return Phase(tuple(groups))

    def _variant(self, variant: Variant) -> Variant:
        allow_interruption()
        brackets = tuple(
            tuple(tuple(map(self._cell, run)) for run in bracket) for bracket in variant.brackets
        )
        commands = tuple(command for command in variant.commands if command in STEERING_COMMANDS)
        return variant._replace(brackets=brackets, commands=commands, message=None)

    def _cell(self, cell: Cell) -> Cell:
        return Cell(cell.pattern, cell.write and self._write(cell.write))

    def _write(self, write: Write) -> Write:
        facts, relevant = self._facts, self._relevance.facts
        movements = relevant >> facts.object_count
        clear, place, stop = write.clear | write.place, write.place, write.stop
        if any(any_movement_on(layer) & movements for layer in members(write.random_directions)):
            raise _DrawMatters
        layers = layers_of(facts, write.random_objects)
        if any((facts.definition.layers[layer] | facts.movements_on(layer)) & relevant for layer in layers):
            if len(layers) > 1 or len({self._first_alike.get(t) for t in members(write.random_objects)}) > 1:
                raise _DrawMatters
            clear |= facts.definition.layers[layers[0]]
            stop |= any_movement_on(layers[0])
            place |= write.random_objects & -write.random_objects
        place = sum({self._first_alike.get(thing, 0) for thing in members(place)})
        self.has_changed |= bool(place != write.place or write.random_objects or write.random_directions)
        return Write(clear, place, stop, write.move & movements)
