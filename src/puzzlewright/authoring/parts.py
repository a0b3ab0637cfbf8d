"""The parts of a level that can be taken away, and the game without one of them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from puzzlewright.language.definition import Definition, Level
from puzzlewright.language.rules import Group, Loop, ObjectSet, Phase, members

SCENERY_CELLS = 7


@dataclass(frozen=True)
class Piece:
    """An object in one cell of a level, or scenery in all of its cells."""

    name: str
    cells: tuple[tuple[int, int], ...]
    """Each is (x, y), counting from 0 at the top left."""

    def __str__(self) -> str:
        if len(self.cells) > 1:
            return f"all {len(self.cells)} of {self.name}"
        return f"{self.name} at {self.cells[0][0]},{self.cells[0][1]}"


@dataclass(frozen=True)
class Rule:
    line: int
    text: str

    def __str__(self) -> str:
        return f"line {self.line}"


Part: TypeAlias = Piece | Rule


def rules(definition: Definition) -> list[Rule]:
    """The source lines that are rules, in order."""
    groups = (*definition.rules.groups, *definition.late_rules.groups)
    source = definition.source.split("\n")
    lines = sorted({variant.line for group in groups for variant in group.variants})
    return [Rule(line, source[line - 1].strip()) for line in lines]


def pieces(definition: Definition, level: Level, boards: Sequence[Sequence[ObjectSet]]) -> list[Piece]:
    """What a level places, the player and the background aside, the rarest objects first.

    `boards` are the cells along a solution. An object that fills many cells and stays the same on all
    those boards is scenery, and counts as one piece: nobody needs a verdict on each brick of a wall.
    """
    floor = next((layer for layer in definition.layers if layer & definition.background), 0)
    changing = 0
    for cells in boards:
        for first, later in zip(boards[0], cells, strict=True):
            changing |= first ^ later
    places: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for index, cell in enumerate(level.cells):
        for object_id in members(cell & ~floor & ~definition.player.objects):
            places[object_id].append(divmod(index, level.height))
    found = []
    for object_id in sorted(places, key=lambda object_id: (len(places[object_id]), object_id)):
        name, spots = definition.objects[object_id].name, places[object_id]
        if len(spots) >= SCENERY_CELLS and not changing >> object_id & 1:
            found.append(Piece(name, tuple(spots)))
        else:
            found += [Piece(name, (spot,)) for spot in spots]
    return found


def without(definition: Definition, level: Level, part: Part) -> Definition:
    """A game of that one level, with the part taken away."""
    if isinstance(part, Rule):
        return replace(
            definition,
            rules=_without_line(definition.rules, part.line),
            late_rules=_without_line(definition.late_rules, part.line),
            screens=(level,),
        )
    object_id = [thing.name for thing in definition.objects].index(part.name)
    cells = list(level.cells)
    for x, y in part.cells:
        cells[x * level.height + y] &= ~(1 << object_id)
    return replace(definition, screens=(level._replace(cells=tuple(cells)),))


def _without_line(phase: Phase, line: int) -> Phase:
    """The rest of the line's group stays one group. A group or a loop that is left empty goes."""
    kept: dict[int, Group] = {}
    rigid_groups = 0
    for index, group in enumerate(phase.groups):
        if variants := tuple(variant for variant in group.variants if variant.line != line):
            is_rigid = bool(group.rigid_number) and any(variant.is_rigid for variant in variants)
            rigid_groups += is_rigid
            kept[index] = Group(variants, group.is_random, rigid_groups if is_rigid else 0)
    loops = []
    for loop in phase.loops:
        if inside := [new for new, old in enumerate(kept) if loop.first <= old <= loop.last]:
            loops.append(Loop(inside[0], inside[-1]))
    return Phase(tuple(kept.values()), tuple(loops))
