"""A game's rules as rows of tables, for boards of any size.

To go through the rules takes Python longer than to solve a small level, so it is done once for a game.
`assembly.py` then keeps the rows that one level needs, and turns their facts into offsets.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache, reduce
from itertools import chain, compress
from operator import or_
from typing import Generic, NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlewright.analysis.facts import CellFacts, Facts, cells_of
from puzzlewright.analysis.reach import FactSet
from puzzlewright.analysis.shortcuts import Reduced, Reducer, RunFacts
from puzzlewright.engine import tables as rows
from puzzlewright.engine.cues import CueTables
from puzzlewright.engine.program import Scratch
from puzzlewright.engine.tables import FULL_BIN, NO_BIN, Command, Range
from puzzlewright.interruption import allow_interruption
from puzzlewright.language.definition import Dialect
from puzzlewright.language.rules import Group, Movement, ObjectSet, Phase, Variant, members
from puzzlewright.native.layout import Row, Table

ALWAYS = -1
"""The owner of a row that belongs to no rule."""
_COMMANDS = {command.name.lower(): command for command in Command}
_STEPS = ((0, -1), (0, 1), (-1, 0), (1, 0))
"""Across and down, for each direction."""


class PlacedFact(NamedTuple):
    """A fact, so many of its rule's steps from the start of a match."""

    fact: int
    steps: int


class Shape(NamedTuple):
    """What a rule asks of a board's size."""

    width: int
    height: int
    across: int
    down: int
    """Its step."""


class Rows(Generic[Row]):
    """Rows, each with the index of the rule that it belongs to.

    They are kept as plain numbers: the garbage collector would spend as long on tuples as they take to make.
    """

    def __init__(self, kind: type[Row]) -> None:
        self.kind = kind
        self._names: tuple[str, ...] = kind._fields  # type: ignore[attr-defined]
        self._numbers: list[int] = []
        self._owners: list[int] = []
        self.size = 0

    def add(self, owner: int, row: Sequence[int]) -> None:
        self._numbers += row
        self._owners.append(owner)
        self.size += 1

    def freeze(self) -> None:
        self.cells = np.array(self._numbers, np.int32).reshape(-1, len(self._names))
        self.owners = np.array(self._owners, np.intp)
        self._numbers.clear()

    def column(self, name: str) -> NDArray[np.int32]:
        return self.cells[:, self._names.index(name)]


class Terms(Rows[PlacedFact]):
    """Most of an outline's rows. They are added as sets of facts, and spelt out all at once."""

    def __init__(self, ordered: Callable[[FactSet], list[int]]) -> None:
        super().__init__(PlacedFact)
        self._ordered = ordered
        self._sets: list[FactSet] = []

    def add_cells(self, owner: int, cells: Sequence[FactSet], first: int = 0) -> int:
        """A set for each cell of a run, from the `first`. Returns the new size."""
        for steps, facts in enumerate(cells, first):
            if facts:
                self._sets.append(facts)
                self._numbers += owner, steps
                self.size += facts.bit_count()
        return self.size

    def freeze(self) -> None:
        counts = np.fromiter(map(int.bit_count, self._sets), np.intp)
        places = np.array(self._numbers, np.int32).reshape(-1, 2).repeat(counts, axis=0)
        self.cells, self.owners = places, places[:, 0].astype(np.intp)
        self.cells[:, 0] = np.fromiter(chain.from_iterable(map(self._ordered, self._sets)), np.int32)
        self._numbers, self._sets = [], []


class Outline:
    """For every board that starts with no other `objects`.

    Rare objects, by their `frequencies`, are tested first. Without `shortcuts` nothing is left out, and
    every tuple is collected, re-checked and written.
    """

    def __init__(self, facts: Facts, frequencies: Sequence[int], objects: ObjectSet, shortcuts: bool) -> None:
        self.facts, self.definition = facts, facts.definition
        self._shortcuts = shortcuts
        self._reach = lru_cache(maxsize=64)(self._reach_afresh)
        self.live, self._fires = self._reach(objects)
        self.local_fact = facts.object_count + len(Movement) * len(self.definition.layers)
        """Stands for the local plane. The mark of each layer follows it."""
        self.fits: dict[tuple[Movement, int], int] = {}
        """The index of each direction and length of a bracket. `RunRow.fits` holds these."""
        others = self.local_fact + 1 + len(self.definition.layers) - len(frequencies)
        rarity = [*frequencies, *[-1] * others].__getitem__
        self.ordered = cache(lambda facts: sorted(members(facts), key=rarity))
        """The likeliest of some facts to be missing first: movements, then the rarest objects."""
        self.offsets, self.planes, self.ranges = Terms(self.ordered), Terms(self.ordered), Rows(Range)
        self.runs, self.brackets, self.rules = Rows(rows.RunRow), Rows(rows.Bracket), Rows(rows.RuleRow)
        self.shapes, self.sounds = Rows(Shape), Rows(rows.SoundRow)
        self.groups, self.blocks = Rows(rows.GroupRow), Rows(rows.Block)
        self.random_writes, self.binned_writes = Rows(rows.RandomWrite), Rows(rows.BinnedWrite)
        self.binned_terms = Terms(self.ordered)
        self.variants: list[Variant] = []
        self.gaps: list[tuple[int, ...]] = []
        """For each: whether it is vertical, and how many brackets have no ellipsis, one and two."""
        self.source_groups: list[Group] = []
        self._subroutines: list[Range] = []
        self._draws: list[Range] = []
        self._alternatives: list[rows.Alternative] = []
        self._cue_tables = CueTables(self.definition, lambda things: self._add_planes(things, ALWAYS))

        reducer = Reducer(facts, self.live, shortcuts=shortcuts)
        reduced = (
            reducer.reduce(variant) if does else None
            for variant, does in zip(facts.variants, self._fires, strict=True)
        )
        self._add_phase(self.definition.rules, reduced)
        self.first_late_block = self.blocks.size
        self._add_phase(self.definition.late_rules, reduced)
        for sound in self._cue_tables.sounds:
            self.sounds.add(ALWAYS, sound)

        self.cues, self.outputs = tuple(self._cue_tables.cues), Table(self._cue_tables.outputs)
        self.draws, self.alternatives = Table(self._draws), Table(self._alternatives)
        self.subroutines = Table(self._subroutines)
        self.marked_layers = {
            index: reduce(or_, (facts.of(cell).rigid_layers for cell in cells_of(variant)))
            for index, variant in enumerate(self.variants)
            if variant.is_rigid
        }
        for table in vars(self).values():
            if isinstance(table, Rows):
                table.freeze()
        sizes = self.groups.column("rules_end") - self.groups.column("rules")
        self.scratch = Scratch(
            brackets=max((len(variant.brackets) for variant in self.variants), default=0),
            bins=int(self.random_writes.column("bins").max(initial=0)),
            idle_rules=int((sizes * self.groups.column("stops_early")).max(initial=0)),
        )

    def reach(self, objects: ObjectSet) -> tuple[FactSet, list[bool]]:
        """The facts that can hold on a board of these objects, and which `variants` can fire."""
        live, fires = self._reach(objects)
        return live, list(compress(fires, self._fires))

    def _reach_afresh(self, objects: ObjectSet) -> tuple[FactSet, list[bool]]:
        facts = self.facts
        if self._shortcuts:
            return facts.reachable(objects)
        on_layer = facts.movements_on if self.definition.dialect is Dialect.NEXT else facts.key_movements_on
        live = (1 << facts.object_count) - 1 | sum(map(on_layer, range(len(self.definition.layers))))
        return live, [all(all(facts.of(cell).choices) for cell in cells_of(each)) for each in facts.variants]

    def _add_phase(self, phase: Phase, reduced: Iterator[Reduced | None]) -> None:
        if phase.subroutines:
            self._add_subroutines(phase, reduced)
            return
        done = 0
        for loop in phase.loops:
            self._add_block(phase.groups[done : loop.first], reduced, is_loop=False)
            self._add_block(phase.groups[loop.first : loop.last + 1], reduced, is_loop=True)
            done = loop.last + 1
        self._add_block(phase.groups[done:], reduced, is_loop=False)

    def _add_block(
        self, groups: tuple[Group, ...], reduced: Iterator[Reduced | None], *, is_loop: bool
    ) -> None:
        first = self.groups.size
        for group in groups:
            self._add_group(group, reduced)
        # Even an empty loop clears the dirty flag.
        if is_loop or self.groups.size > first:
            self.blocks.add(ALWAYS, rows.Block(first, self.groups.size, is_loop))

    def _add_subroutines(self, phase: Phase, reduced: Iterator[Reduced | None]) -> None:
        """Calls and jumps happen between groups, so even those that cannot fire keep their places."""
        first, count = self.groups.size, len(phase.groups)
        loop_starts = {loop.last: first + loop.first for loop in phase.loops}
        for index, group in enumerate(phase.groups):
            self._add_group(group, reduced, loop_starts.get(index, -1), keeps_empty=True)
        cuts = [*phase.subroutines, count]
        for start in (0, *phase.subroutines):
            end = cuts[bisect_right(cuts, start)] if start < count else count
            self._subroutines.append(Range(first + start, first + end))

    def _add_group(
        self,
        group: Group,
        reduced: Iterator[Reduced | None],
        loop_start: int = -1,
        *,
        keeps_empty: bool = False,
    ) -> None:
        first_rule, first_random_write = self.rules.size, self.random_writes.size
        for variant in group.variants:
            if rule := next(reduced):
                self._add_rule(variant, rule, group)
        if self.rules.size == first_rule and not keeps_empty:
            return
        # To run a rule once more, after all have done nothing, shows only in these ways.
        stops_early = self.definition.dialect is Dialect.NEXT and (
            self.random_writes.size > first_random_write
            or any(variant.is_once or "gosub" in variant.commands for variant in group.variants)
        )
        row = rows.GroupRow(
            first_rule, self.rules.size, group.is_random, group.rigid_number, stops_early, loop_start
        )
        self.groups.add(ALWAYS, row)
        self.source_groups.append(group)

    def _add_rule(self, variant: Variant, rule: Reduced, group: Group) -> None:
        allow_interruption()
        direction, owner = variant.direction, self.rules.size
        across, down = _STEPS[direction]
        is_local = self.definition.prelude.local_radius is not None and not variant.is_global
        first_bracket, required, longest, gaps = self.brackets.size, 0, 0, [0, 0, 0]
        for bracket, is_witness in zip(rule.brackets, rule.witnesses, strict=True):
            length = sum(map(len, bracket))
            first_run, fits = self.runs.size, self.fits.setdefault((direction, length), len(self.fits))
            for run in bracket:
                self._add_run(run, fits, is_local=is_local and len(bracket) == 1)
                for cell in run:
                    required |= cell.needs
            self.brackets.add(owner, rows.Bracket(first_run, self.runs.size, is_witness))
            gaps[len(bracket) - 1] += 1
            longest = max(longest, length)
        self.shapes.add(owner, Shape(longest * abs(across), longest * abs(down), across, down))
        self.gaps.append((bool(down), *gaps))
        # A lone bracket stays within its row, so only the order inside each row can show.
        order_shows = len(rule.brackets) > 1 or rule.draws or group.is_random
        commands = sum({_COMMANDS.get(command, Command.OUTPUT) for command in variant.commands})
        row = rows.RuleRow(
            rule.method,
            *self._add_planes(required, owner),
            first_bracket,
            self.brackets.size,
            bool(down),
            0,
            order_shows and not down,
            commands,
            *self._cue_tables.add_outputs(variant),
            group.rigid_number,
            variant.is_once,
            not (rule.draws or "gosub" in variant.commands) and gaps[0] == len(rule.brackets),
            len(self._subroutines) + 1 + variant.argument if isinstance(variant.argument, int) else 0,
        )
        self.rules.add(owner, row)
        self.variants.append(variant)

    def _add_planes(self, facts: FactSet, owner: int) -> tuple[int, int]:
        return self.planes.size, self.planes.add_cells(owner, [facts & self.live])

    def _add_run(self, run: RunFacts, fits: int, *, is_local: bool) -> None:
        owner, offsets, ranges = self.rules.size, self.offsets, self.ranges
        needs, forbids, choices, clears, sets, draws, rigid_layers = map(list, zip(*run, strict=True))
        first_random_write = self.random_writes.size
        for end in (0, -1) if is_local else ():
            needs[end] |= 1 << self.local_fact
        for steps in compress(range(len(run)), draws):
            self._add_random_write(run[steps], steps)
            clears[steps] = sets[steps] = 0
        row = [len(run), fits, offsets.size]
        row += [offsets.add_cells(owner, cells) for cells in (needs, forbids, clears, sets)]
        row.append(ranges.size)
        for steps, own in enumerate(choices):
            for choice in own:
                ranges.add(owner, (offsets.size, offsets.add_cells(owner, [choice], steps)))
        row += ranges.size, ranges.size
        for steps, layers in enumerate(rigid_layers):
            if marks := layers << self.local_fact + 1:
                ranges.add(owner, (offsets.size, offsets.add_cells(owner, [marks], steps)))
        self.runs.add(owner, [*row, ranges.size, first_random_write, self.random_writes.size])

    def _add_random_write(self, cell: CellFacts, steps: int) -> None:
        facts, bins = self.facts, FULL_BIN + 1
        set_by: dict[int, int] = {}
        cleared_by: dict[int, int] = {}
        first_draw, owner = len(self._draws), self.rules.size
        for draw in cell.draws:
            self._draws.append(Range(len(self._alternatives), len(self._alternatives) + draw.bit_count()))
            for fact in members(draw):
                set_by[fact] = bins
                bins += 1
                if fact < facts.object_count and fact not in cleared_by:
                    layer = facts.rivals(fact) | facts.movements_on(facts.layer_of(fact))
                    cleared_by |= dict.fromkeys(members(layer & self.live), bins)
                    bins += 1
                layer_bin = cleared_by[fact] if fact < facts.object_count else set_by[fact]
                self._alternatives.append(rows.Alternative(set_by[fact], layer_bin))
        cleared_by |= dict.fromkeys(members(cell.clears), FULL_BIN)
        set_by |= dict.fromkeys(members(cell.sets), FULL_BIN)
        first = self.binned_writes.size
        for fact in dict.fromkeys(chain(cleared_by, set_by)):
            self.binned_terms.add_cells(owner, [1 << fact], steps)
            write = rows.BinnedWrite(0, cleared_by.get(fact, NO_BIN), set_by.get(fact, NO_BIN))
            self.binned_writes.add(owner, write)
        row = rows.RandomWrite(first_draw, len(self._draws), first, self.binned_writes.size, bins)
        self.random_writes.add(owner, row)
