"""Proves, from the rules, that some boards can never meet the win conditions.

A condition asks something of a set of objects on one layer, here called *tokens*:

- `all A on B`, `no A on B` and `no A`: each A has to end on a *goal* cell, or be removed.
- `all A on B`, where some cells hold A for ever: as many B have to end on those.
- `some A on B`: one A has to end where a B can be, and one B where an A can be.

The last two hold a board to a count, so they are used only if no rule adds to the number of tokens.

A token is *lost* if it can do its part no more, for one of two reasons:

1. It is on a *dead cell*: no chain of the ways that `motion.py` lists leads from there to a goal.
2. It is off the goals and *frozen*: it is one of a set of tokens, each of whose ways out needs a cell of
   another to be free of tokens. None of them can be the first to leave.

A board is dead if it has too few tokens that are not lost. Where none can be spared, a way onto a dead
cell is no way out either, since no winning line takes it. And then each token needs a goal of its own, so a
board is also dead if the tokens that can reach only certain goals outnumber them.

All this assumes that the conditions are the only way to win, and that boards change only as `motion.py`
says. `cancel`, a rigid group's rollback and `never` only take changes back or away, so they do no harm.
Levels with `win`, `restart`, a mouse or a command of the dialect get no tests.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple

from puzzlewright.analysis.layer_effects import layers_of
from puzzlewright.engine.tables import Range
from puzzlewright.language.definition import Selector, WinCondition
from puzzlewright.language.rules import ObjectSet, members
from puzzlewright.search.problem import Problem
from puzzlewright.search.pruning.memory import COUNT_BITS, Deadlocks, TokenCell, TokenTest, new_deadlocks
from puzzlewright.search.pruning.motion import LayerRules, Way
from puzzlewright.search.pruning.regions import Regions, layer_rules, shifted

_HARMLESS_COMMANDS = frozenset({"again", "cancel", "checkpoint", "message"})
_MOST_GOALS, _MOST_ZONES = 64, 24
"""For which tokens are counted against goals."""
_MAX_CELLS = (1 << COUNT_BITS) - 1


class _Demand(NamedTuple):
    tokens: ObjectSet
    goals: int
    needed: int | None
    """How many have to end on the goals, or None for all that are not removed."""


class _Exit(NamedTuple):
    sources: int
    step: int
    blockers: frozenset[int]
    """Relative to the source: a token on any of these cells shuts it."""


def find_deadlocks(problem: Problem) -> Deadlocks | None:
    """The tests for every board that can follow the problem's origin, if there are any."""
    program = problem.program
    commands = {command for command in program.commands if not command.startswith("sfx")}
    has_mouse = any(map(any, program.definition.mouse))
    is_covered = program.facts.is_exclusive and not has_mouse and commands <= _HARMLESS_COMMANDS
    if not is_covered or program.width * program.height > _MAX_CELLS:
        return None
    builder = _Builder(problem)
    conditions = program.definition.win_conditions
    for demand in dict.fromkeys(demand for condition in conditions for demand in builder.demands(condition)):
        builder.add(demand)
    return builder.tables() if builder.tests else None


class _Builder:
    def __init__(self, problem: Problem) -> None:
        self._program = problem.program
        self._regions = Regions(problem.program, problem.board)
        self.tests: list[TokenTest] = []
        self._cells: list[TokenCell] = []
        self._exits: list[Range] = []
        self._blockers: list[int] = []
        self._slots: list[int] = []
        self._added: set[_Demand] = set()

    def tables(self) -> Deadlocks:
        return new_deadlocks(self.tests, self._cells, self._exits, self._blockers, self._slots)

    def demands(self, condition: WinCondition) -> Iterator[_Demand]:
        regions, subject, on = self._regions, condition.subject, condition.on
        if condition.quantifier == "some":
            yield from (_Demand(tokens, regions.of(on), 1) for tokens in self._one_layer(subject))
            yield from (_Demand(tokens, regions.of(subject), 1) for tokens in self._one_layer(on))
            return
        is_all = condition.quantifier == "all"
        goals = regions.of(on) if is_all else regions.everywhere & ~regions.of(on, surely=True)
        yield from (_Demand(tokens, goals, None) for tokens in self._by_layer(subject))
        if is_all and (places := regions.of(subject, surely=True)):
            yield from (_Demand(tokens, places, places.bit_count()) for tokens in self._one_layer(on))

    def add(self, demand: _Demand) -> None:
        regions, (tokens, goals, count) = self._regions, demand
        rules = layer_rules(self._program, layers_of(self._program.facts, tokens)[0])
        if not rules.is_understood:
            return
        motion, present = rules.motion(tokens), regions.now(tokens)
        if count and motion.can_multiply:
            return
        exits = list(dict.fromkeys(self._exit(rules, way, tokens) for way in motion.ways))
        jumps, removals = (reduce(or_, map(regions.matching, sites), 0) for sites in motion[1:3])
        cells = regions.possible(tokens)
        if not motion.can_multiply and not jumps:
            cells &= _closure(present, [(exit.sources, exit.step) for exit in exits])
        backwards = [(shifted(exit.sources, exit.step), -exit.step) for exit in exits]
        alive = cells & _closure(goals | jumps | (0 if count else removals), backwards)
        spares_none = not count or present.bit_count() <= count
        if spares_none:
            exits = [exit._replace(sources=exit.sources & shifted(alive, -exit.step)) for exit in exits]
            if count and present.bit_count() == count and not jumps | removals:
                count = None
        is_alone = present.bit_count() < 2 and not motion.can_multiply
        free = cells if is_alone else jumps | (0 if spares_none and count else removals)
        free = reduce(or_, (exit.sources for exit in exits if not exit.blockers), free)
        can_run_short = count and (jumps or removals or present.bit_count() < count)
        demand = demand._replace(needed=count)
        if demand in self._added:
            return
        self._added.add(demand)
        if can_run_short or cells & ~alive or alive & ~free & ~goals:
            self._add_test(demand, spares_none, cells, alive, free, exits)
        if spares_none and not (jumps or removals or is_alone) and (goals & cells).bit_count() <= _MOST_GOALS:
            basins = [alive & _closure(1 << goal, backwards) for goal in members(goals & cells)]
            self._add_zones(tokens, basins, (cells if motion.can_multiply else present).bit_count())

    def _by_layer(self, selector: Selector | None) -> list[ObjectSet]:
        """Nothing for an aggregate, whose members can be apart."""
        program = self._program
        if selector is None or (selector.needs_all and selector.objects.bit_count() > 1):
            return []
        parts = (selector.objects & layer & program.live for layer in program.definition.layers)
        return list(filter(None, parts))

    def _one_layer(self, selector: Selector | None) -> list[ObjectSet]:
        parts = self._by_layer(selector)
        return parts if len(parts) == 1 else []

    def _exit(self, rules: LayerRules, way: Way, tokens: ObjectSet) -> _Exit:
        regions, site = self._regions, way.site
        step, sources, blockers = regions.step(way.direction) * way.distance, regions.everywhere, set()
        if site:
            sources, along = regions.matching(site), regions.step(site.direction)
            others = (at for at, effect in enumerate(site.effects) if not effect.found & tokens)
            blockers = {(at - site.at) * along for at in others if at != site.at}
        if way.needs_room:
            sources &= regions.with_room(way.direction, 2) & ~shifted(regions.certain(rules.objects), -step)
            blockers.add(step)
        return _Exit(sources, step, frozenset(blockers))

    def _add_test(
        self, demand: _Demand, spares_none: bool, cells: int, alive: int, free: int, exits: list[_Exit]
    ) -> None:
        first, slots = len(self._cells), self._add_slots(demand.tokens)
        # Where none can be spared, a token on a dead cell settles the matter, and need not freeze others.
        may_freeze = (alive if spares_none else cells) & ~free
        row_of = {cell: row for row, cell in enumerate(members(may_freeze), first)}
        for cell in [*row_of, *members(cells & ~may_freeze & (cells if demand.needed else ~alive))]:
            first_exit = len(self._exits)
            for exit in exits if cell in row_of else ():
                if exit.sources >> cell & 1:
                    start = len(self._blockers)
                    self._blockers += [row_of[cell + at] for at in exit.blockers if cell + at in row_of]
                    self._exits.append(Range(start, len(self._blockers)))
            is_goal, is_dead = demand.goals >> cell & 1, not alive >> cell & 1
            self._cells.append(TokenCell(cell, is_goal, is_dead, first_exit, len(self._exits)))
        ends = first + len(row_of), len(self._cells)
        self.tests.append(TokenTest(*slots, first, *ends, demand.needed or 0, spares_none))

    def _add_zones(self, tokens: ObjectSet, basins: list[int], most: int) -> None:
        """A goal's basin is the cells from which it can be reached. There can be `most` tokens."""
        reached: dict[int, int] = defaultdict(int)
        for number, basin in enumerate(basins):
            for cell in members(basin):
                reached[cell] |= 1 << number
        some_goals = {goals for goals in reached.values() if goals.bit_count() < most}
        slots = self._add_slots(tokens)
        for goals in sorted(some_goals, key=lambda goals: (goals.bit_count(), goals))[:_MOST_ZONES]:
            zone, first = [cell for cell in reached if not reached[cell] & ~goals], len(self._cells)
            if len(zone) > goals.bit_count():
                self._cells += [TokenCell(cell) for cell in zone]
                self.tests.append(
                    TokenTest(*slots, first, first, len(self._cells), goals.bit_count() + 1, is_too_many=True)
                )

    def _add_slots(self, tokens: ObjectSet) -> Range:
        first, planes = len(self._slots), self._program.planes
        self._slots += [planes.of_fact[thing] * planes.span for thing in members(tokens)]
        return Range(first, len(self._slots))


def _closure(cells: int, moves: list[tuple[int, int]]) -> int:
    """These cells, and all that the moves lead to. A move is the cells that it starts from, and a step."""
    while True:
        more = reduce(or_, (shifted(cells & sources, step) for sources, step in moves), cells)
        if more == cells:
            return cells
        cells = more
