"""Bounds, as bitboards, on where objects can be at any time from some boards on.

An object that no rule places and that never steps stays where it is, and one that nothing removes either
stays for ever. `motion.py` says which those are, so this holds for the constructs that it covers.
"""

from collections.abc import Sequence
from typing import TypeAlias

from puzzlewright.analysis.grid import Cells, cell_step, shifted, starts_with_room
from puzzlewright.analysis.motion import LevelRules, Site
from puzzlewright.interruption import allow_interruption
from puzzlewright.language.definition import Selector
from puzzlewright.language.rules import Movement, ObjectSet, members

Bitboards: TypeAlias = Sequence[Cells]
"""A board: for each object, by id, the cells that hold it."""


class Regions:
    def __init__(self, rules: LevelRules, width: int, height: int, boards: Sequence[Bitboards]) -> None:
        self.rules, self._width, self._height, self._boards = rules, width, height, boards
        self.everywhere: Cells = (1 << width * height) - 1
        self._possible: dict[ObjectSet, Cells] = {}
        self._certain: dict[ObjectSet, Cells] = {}

    def on_each_board(self, things: ObjectSet) -> list[Cells]:
        """Where one of these is."""
        ids, found = list(members(things)), []
        for board in self._boards:
            cells = 0
            for thing in ids:
                cells |= board[thing]
            found.append(cells)
        return found

    def now(self, things: ObjectSet) -> Cells:
        """Where one of these is on some board."""
        cells = 0
        for held in self.on_each_board(things):
            cells |= held
        return cells

    def most(self, things: ObjectSet) -> int:
        """How many cells hold one of these, on the board that has most."""
        return max(map(int.bit_count, self.on_each_board(things)))

    def step(self, direction: Movement) -> int:
        return cell_step(direction, self._height)

    def with_room(self, direction: Movement, length: int) -> Cells:
        return starts_with_room(direction, length, self._width, self._height)

    def certain(self, things: ObjectSet) -> Cells:
        """The cells that will always hold one of these."""
        if things not in self._certain:
            layers = self.rules.layers_of(things)
            cells = self.everywhere
            for held in self.on_each_board(sum([one.lasting(things) for one in layers if one.is_understood])):
                cells &= held
            self._certain[things] = cells
        return self._certain[things]

    def possible(self, things: ObjectSet) -> Cells:
        """No other cell will ever hold one of these."""
        if things not in self._possible:
            cells = self.now(things)
            for layer in self.rules.layers_of(things):
                if not layer.is_understood:
                    cells = self.everywhere
                elif things & (layer.placed | layer.stepping):
                    cells |= self.everywhere & ~self.certain(layer.objects & ~things)
            self._possible[things] = cells
        return self._possible[things]

    def of(self, selector: Selector | None, *, surely: bool = False) -> Cells:
        """Where a name may hold, or surely will. No name at all holds everywhere."""
        bound = self.certain if surely else self.possible
        if selector and not selector.needs_all:
            return bound(selector.objects)
        cells = self.everywhere
        for thing in members(selector.objects if selector else 0):
            cells &= bound(1 << thing)
        return cells

    def matching(self, site: Site) -> Cells:
        """The cells at which a rule's cell may lie when the rule matches."""
        allow_interruption()
        step, objects = self.step(site.direction), (1 << self.rules.facts.object_count) - 1
        starts = self.with_room(site.direction, len(site.run))
        for at, cell in enumerate(site.run):
            cells = self.everywhere & ~self.certain(cell.forbids & objects)
            for choice in cell.choices:
                cells &= self.possible(choice)
            for thing in members(cell.needs & objects):
                cells &= self.possible(1 << thing)
            starts &= shifted(cells, -at * step)
        return shifted(starts, site.at * step)
