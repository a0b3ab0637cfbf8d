"""Bounds, as bitboards, on where objects can be at any time from one board on."""

from functools import lru_cache, reduce
from operator import and_, or_

from puzzlewright.analysis.layer_effects import layers_of
from puzzlewright.engine import Board
from puzzlewright.engine.program import Program, cell_step, starts_with_room
from puzzlewright.interruption import allow_interruption
from puzzlewright.language.definition import Selector
from puzzlewright.language.rules import Movement, ObjectSet, members
from puzzlewright.search.pruning.motion import LayerRules, Site

layer_rules = lru_cache(maxsize=64)(LayerRules)


def shifted(cells: int, step: int) -> int:
    return cells << step if step >= 0 else cells >> -step


class Regions:
    def __init__(self, program: Program, board: Board) -> None:
        self._program, self._board = program, board
        self.everywhere = (1 << board.width * board.height) - 1
        self._possible: dict[ObjectSet, int] = {}
        self._certain: dict[ObjectSet, int] = {}

    def now(self, things: ObjectSet) -> int:
        return reduce(or_, (self._board.bitboards[thing] for thing in members(things)), 0)

    def step(self, direction: Movement) -> int:
        return cell_step(direction, self._board.height)

    def with_room(self, direction: Movement, length: int) -> int:
        return starts_with_room(direction, length, self._board.width, self._board.height)

    def certain(self, things: ObjectSet) -> int:
        """The cells that will always hold one of these."""
        if things not in self._certain:
            lasting = (rules.lasting(things) for rules in self._layers(things) if rules.is_understood)
            self._certain[things] = self.now(sum(lasting))
        return self._certain[things]

    def possible(self, things: ObjectSet) -> int:
        """No other cell will ever hold one of these."""
        if things not in self._possible:
            cells = 0
            for rules in self._layers(things):
                if not rules.is_understood:
                    cells = self.everywhere
                elif things & (rules.placed | rules.stepping):
                    cells |= self.everywhere & ~self.certain(rules.objects & ~things)
            self._possible[things] = cells | self.now(things)
        return self._possible[things]

    def of(self, selector: Selector | None, *, surely: bool = False) -> int:
        """Where a name may hold, or surely will. No name at all holds everywhere."""
        bound = self.certain if surely else self.possible
        if selector is None or selector.needs_all:
            parts = (bound(1 << thing) for thing in members(selector.objects if selector else 0))
            return reduce(and_, parts, self.everywhere)
        return bound(selector.objects)

    def matching(self, site: Site) -> int:
        """The cells at which a rule's cell may lie when the rule matches."""
        allow_interruption()
        step, objects = self.step(site.direction), (1 << self._program.facts.object_count) - 1
        starts = self.with_room(site.direction, len(site.run))
        for at, cell in enumerate(site.run):
            choices = (*cell.choices, *(1 << thing for thing in members(cell.needs & objects)))
            cells = reduce(and_, map(self.possible, choices), self.everywhere)
            starts &= shifted(cells & ~self.certain(cell.forbids & objects), -at * step)
        return shifted(starts, site.at * step)

    def _layers(self, things: ObjectSet) -> list[LayerRules]:
        program = self._program
        return [layer_rules(program, layer) for layer in layers_of(program.facts, things & program.live)]
