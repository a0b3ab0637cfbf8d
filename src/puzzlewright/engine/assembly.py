"""Assembles the tables for boards of one size, leaving out the objects and rules that they can never see."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np

from puzzlewright.analysis.facts import DIRECTIONS, CellFacts, Facts
from puzzlewright.analysis.grid import cell_step, starts_with_room
from puzzlewright.analysis.shortcuts import Reduced, Reducer, RunFacts
from puzzlewright.engine import tables as rows
from puzzlewright.engine.cues import CueTables
from puzzlewright.engine.planes import Planes
from puzzlewright.engine.program import Program
from puzzlewright.engine.tables import FULL_BIN, NO_BIN, Command, Quantifier, Range, Tables
from puzzlewright.interruption import allow_interruption
from puzzlewright.language.definition import Dialect, Selector
from puzzlewright.language.rules import Group, Movement, ObjectSet, Phase, Variant, members
from puzzlewright.native.layout import Table


def assemble(
    facts: Facts, frequencies: Sequence[int], width: int, height: int, objects: ObjectSet, shortcuts: bool
) -> Program:
    """For every board of this size that starts with no other `objects`.

    Rare objects, by their `frequencies`, are tested first. Without `shortcuts` nothing is left out, and
    every tuple is collected, re-checked and written.
    """
    return _Assembler(facts, frequencies, width, height, objects, shortcuts).program()


class _Assembler:
    def __init__(
        self,
        facts: Facts,
        frequencies: Sequence[int],
        width: int,
        height: int,
        objects: ObjectSet,
        shortcuts: bool,
    ) -> None:
        self.facts, self.definition, self.frequencies = facts, facts.definition, frequencies
        self.width, self.height = width, height
        self.live, fires = facts.reachable(objects)
        if not shortcuts:
            has_clicks = self.definition.dialect is Dialect.NEXT
            on_layer = facts.movements_on if has_clicks else facts.key_movements_on
            self.live = (1 << facts.object_count) - 1 | sum(map(on_layer, range(len(self.definition.layers))))
            fires = [
                all(map(all, (cell.choices for cell in self._cells(variant)))) for variant in facts.variants
            ]
        reducer = Reducer(facts, self.live, shortcuts=shortcuts)
        self.reduced = [
            reducer.reduce(variant) if does else None
            for variant, does in zip(facts.variants, fires, strict=True)
        ]
        self.commands = {
            command
            for variant, does in zip(facts.variants, fires, strict=True)
            if does
            for command in variant.commands
        }
        self.has_restart_planes = not self.commands.isdisjoint(("checkpoint", "restart"))
        marked_layers = 0
        for variant, does in zip(facts.variants, fires, strict=True):
            for cell in self._cells(variant) if does and variant.is_rigid else ():
                marked_layers |= cell.rigid_layers
        rigid_groups = max((group.rigid_number for group in self.definition.rules.groups), default=0)
        self.mark_bits = rigid_groups.bit_length() if marked_layers else 0
        self.planes = Planes(
            facts,
            width,
            height,
            self.live,
            has_restart_planes=self.has_restart_planes,
            marked_layers=marked_layers,
            mark_bits=self.mark_bits,
        )
        self.fits = [starts_with_room(direction, 2, width, height) for direction in DIRECTIONS]
        self.fits.append((1 << width * height) - 1)
        self.fits_index: dict[tuple[Movement, int], int] = {}
        self.slots_of: dict[int, list[int]] = {}
        self.offsets: list[int] = []
        self.plane_lists: list[int] = []
        self.ranges: list[Range] = []
        self.runs: list[rows.RunRow] = []
        self.brackets: list[rows.Bracket] = []
        self.rules: list[rows.RuleRow] = []
        self.groups: list[rows.GroupRow] = []
        self.blocks: list[rows.Block] = []
        self.subroutines: list[Range] = []
        self.random_writes: list[rows.RandomWrite] = []
        self.alternatives: list[rows.Alternative] = []
        self.binned_writes: list[rows.BinnedWrite] = []
        self.selectors: list[rows.SelectorRow] = []
        self.variants: list[Variant] = []
        self.source_groups: list[Group] = []
        self.most_matches = 1
        self.cue_tables = CueTables(self.definition, lambda objects: self._add_planes(objects & self.live))

    def _cells(self, variant: Variant) -> Iterator[CellFacts]:
        return (self.facts.of(cell) for bracket in variant.brackets for run in bracket for cell in run)

    def program(self) -> Program:
        definition, planes, width, height = self.definition, self.planes, self.width, self.height
        reduced = iter(self.reduced)
        self._add_phase(definition.rules, reduced)
        first_late_block = len(self.blocks)
        self._add_phase(definition.late_rules, reduced)
        player = self._add_selector(definition.player)
        players = [
            rows.Player(planes.of_fact[thing], self._first_movement_plane(thing))
            for thing in members(definition.player.objects & self.live)
        ]
        conditions = [
            rows.Condition(
                Quantifier[condition.quantifier.upper()],
                self._add_selector(condition.subject),
                self._add_selector(condition.on or Selector(0, needs_all=True)),
            )
            for condition in definition.win_conditions
        ]
        buttons = [
            rows.ButtonRow._make([*map(self._plane_of_object, button[:3]), button.clicks])
            for button in definition.mouse
        ]
        cells = np.arange(width * height, dtype=np.int32)
        lasting_planes = planes.first_mark if self.facts.leaves_movements else planes.first_movement
        tables = Tables(
            width=width,
            height=height,
            words=planes.words,
            span=planes.span,
            object_planes=len(planes.objects),
            first_movement_plane=planes.first_movement,
            first_mark_plane=planes.first_mark,
            plane_count=planes.count,
            lasting_slots=lasting_planes * planes.span,
            mark_bits=self.mark_bits,
            has_restart_planes=self.has_restart_planes,
            uses_chance=bool(self.random_writes) or any(group.is_random for group in self.groups),
            says_link="link" in self.commands,
            has_links="link" in self.commands
            and any(level.links for level in definition.levels if level[:2] == (width, height)),
            runs_on_start=definition.prelude.run_rules_on_level_start,
            requires_movement=definition.prelude.require_player_movement,
            first_late_block=first_late_block,
            player=player,
            local_radius=definition.prelude.local_radius or 0,
            local_plane=planes.local,
            plane_of_word=np.repeat(np.arange(planes.count, dtype=np.int32), planes.words),
            row_position=cells.reshape(height, width).T.flatten(),
            cell_at_row_position=cells.reshape(width, height).T.flatten(),
            fits=planes.to_words(self.fits),
            offsets=np.array(self.offsets, np.int32),
            planes=np.array(self.plane_lists, np.int32),
            ranges=Table(self.ranges),
            runs=Table(self.runs),
            brackets=Table(self.brackets),
            rules=Table(self.rules),
            groups=Table(self.groups),
            blocks=Table(self.blocks),
            subroutines=Table(self.subroutines),
            buttons=Table(buttons if any(map(any, definition.mouse)) else []),
            random_writes=Table(self.random_writes),
            alternatives=Table(self.alternatives),
            binned_writes=Table(self.binned_writes),
            layers=Table(planes.layers),
            players=Table(players),
            selectors=Table(self.selectors),
            conditions=Table(conditions),
            outputs=Table(self.cue_tables.outputs),
            sounds=Table(self.cue_tables.sounds),
        )
        variants, groups = tuple(self.variants), tuple(self.source_groups)
        return Program(
            self.facts,
            width,
            height,
            planes,
            tables,
            variants,
            groups,
            tuple(self.cue_tables.cues),
            frozenset(self.commands),
            self.most_matches,
        )

    def _plane_of_object(self, thing: ObjectSet) -> int:
        return self.planes.of_fact.get(thing.bit_length() - 1, -1)

    def _first_movement_plane(self, thing: int) -> int:
        up = self.facts.movement(self.facts.layer_of(thing), Movement.UP)
        return self.planes.of_fact[up.bit_length() - 1]

    def _add_planes(self, facts: int) -> Range:
        first = len(self.plane_lists)
        self.plane_lists += [slot // self.planes.span for slot in self._slots(facts)]
        return Range(first, len(self.plane_lists))

    def _add_selector(self, selector: Selector) -> int:
        if selector.needs_all and selector.objects & ~self.live:
            selector = Selector(0)
        self.selectors.append(
            rows.SelectorRow(*self._add_planes(selector.objects & self.live), selector.needs_all)
        )
        return len(self.selectors) - 1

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
        first = len(self.groups)
        for group in groups:
            self._add_group(group, reduced)
        # Even an empty loop clears the dirty flag.
        if is_loop or len(self.groups) > first:
            self.blocks.append(rows.Block(first, len(self.groups), is_loop))

    def _add_subroutines(self, phase: Phase, reduced: Iterator[Reduced | None]) -> None:
        """Calls and jumps happen between groups, so even those that cannot fire keep their places."""
        first, count = len(self.groups), len(phase.groups)
        loop_starts = {loop.last: first + loop.first for loop in phase.loops}
        for index, group in enumerate(phase.groups):
            self._add_group(group, reduced, loop_starts.get(index, -1), keeps_empty=True)
        cuts = [*phase.subroutines, count]
        for start in (0, *phase.subroutines):
            end = cuts[bisect_right(cuts, start)] if start < count else count
            self.subroutines.append(Range(first + start, first + end))

    def _add_group(
        self,
        group: Group,
        reduced: Iterator[Reduced | None],
        loop_start: int = -1,
        *,
        keeps_empty: bool = False,
    ) -> None:
        first_rule, first_random_write = len(self.rules), len(self.random_writes)
        for variant in group.variants:
            if rule := next(reduced):
                self._add_rule(variant, rule, group)
        if len(self.rules) == first_rule and not keeps_empty:
            return
        # To run a rule once more, after all have done nothing, shows only in these ways.
        stops_early = self.definition.dialect is Dialect.NEXT and (
            len(self.random_writes) > first_random_write
            or any(variant.is_once or "gosub" in variant.commands for variant in group.variants)
        )
        number = group.rigid_number if self.mark_bits else 0
        self.groups.append(
            rows.GroupRow(first_rule, len(self.rules), group.is_random, number, stops_early, loop_start)
        )
        self.source_groups.append(group)

    def _add_rule(self, variant: Variant, rule: Reduced, group: Group) -> None:
        allow_interruption()
        width, height, direction = self.width, self.height, variant.direction
        step, is_vertical = cell_step(direction, height), direction in (Movement.UP, Movement.DOWN)
        lengths = [sum(map(len, bracket)) for bracket in rule.brackets]
        if max(lengths) > (height if is_vertical else width):
            return
        is_local = self.planes.local >= 0 and not variant.is_global
        first_bracket, required, matches = len(self.brackets), 0, 0
        for bracket, length, is_witness in zip(rule.brackets, lengths, rule.witnesses, strict=True):
            first_run = len(self.runs)
            for run in bracket:
                self._add_run(
                    run, step, self._fits(direction, length), is_local=is_local and len(bracket) == 1
                )
                for cell in run:
                    required |= cell.needs
            self.brackets.append(rows.Bracket(first_run, len(self.runs), is_witness))
            matches += width * height * (height if is_vertical else width) ** (len(bracket) - 1)
        self.most_matches = max(self.most_matches, matches)
        # A lone bracket stays within its row, so only the order inside each row can show.
        order_shows = len(rule.brackets) > 1 or rule.draws or group.is_random
        commands = {Command.__members__.get(command.upper(), Command.OUTPUT) for command in variant.commands}
        self.rules.append(
            rows.RuleRow(
                rule.method,
                *self._add_planes(required),
                first_bracket,
                len(self.brackets),
                is_vertical,
                step,
                order_shows and not is_vertical,
                sum(commands),
                *self.cue_tables.add_outputs(variant),
                group.rigid_number,
                variant.is_once,
                not (rule.draws or Command.GOSUB in commands) and max(map(len, rule.brackets)) == 1,
                len(self.subroutines) + 1 + variant.argument if isinstance(variant.argument, int) else 0,
            )
        )
        self.variants.append(variant)

    def _fits(self, direction: Movement, length: int) -> int:
        if (direction, length) not in self.fits_index:
            self.fits_index[direction, length] = len(self.fits) * self.planes.words
            self.fits.append(starts_with_room(direction, length, self.width, self.height))
        return self.fits_index[direction, length]

    def _slots(self, facts: int) -> list[int]:
        """At cell 0, and the likeliest to be empty first: movements, then the rarest objects."""
        if facts not in self.slots_of:
            counts = self.frequencies
            ordered = sorted(members(facts), key=lambda at: counts[at] if at < len(counts) else -1)
            self.slots_of[facts] = [self.planes.of_fact[fact] * self.planes.span for fact in ordered]
        return self.slots_of[facts]

    def _add_offsets(self, per_cell: Iterable[int], step: int) -> int:
        first = len(self.offsets)
        for index, facts in enumerate(per_cell):
            if facts:
                self.offsets += [slot + index * step for slot in self._slots(facts)]
        return first

    def _add_ranges(self, lists: Iterable[list[int]]) -> Range:
        first = len(self.ranges)
        for offsets in lists:
            self.ranges.append(Range(len(self.offsets), len(self.offsets) + len(offsets)))
            self.offsets += offsets
        return Range(first, len(self.ranges))

    def _add_run(self, run: RunFacts, step: int, fits: int, *, is_local: bool) -> None:
        needs = len(self.offsets)
        if is_local:
            self.offsets += {
                self.planes.local * self.planes.span + index * step for index in (0, len(run) - 1)
            }
        self._add_offsets((cell.needs for cell in run), step)
        forbids = self._add_offsets((cell.forbids for cell in run), step)
        clears = self._add_offsets((0 if cell.draws else cell.clears for cell in run), step)
        sets = self._add_offsets((0 if cell.draws else cell.sets for cell in run), step)
        sets_end = len(self.offsets)
        choices = self._add_ranges(
            [slot + index * step for slot in self._slots(choice)]
            for index, cell in enumerate(run)
            for choice in cell.choices
        )
        first_random_write = len(self.random_writes)
        for index, cell in enumerate(run):
            if cell.draws:
                self._add_random_write(cell, index * step)
        marks = self._add_ranges(
            [
                self.planes.marks[layer] * self.planes.span + index * step
                for layer in members(cell.rigid_layers)
            ]
            for index, cell in enumerate(run)
            if cell.rigid_layers
        )
        random_writes = Range(first_random_write, len(self.random_writes))
        self.runs.append(
            rows.RunRow(
                len(run), fits, needs, forbids, clears, sets, sets_end, *choices, *random_writes, *marks
            )
        )

    def _add_random_write(self, cell: CellFacts, offset: int) -> None:
        facts, bins = self.facts, FULL_BIN + 1
        set_by: dict[int, int] = {}
        cleared_by: dict[int, int] = {}
        first_draw = len(self.ranges)
        for draw in cell.draws:
            self.ranges.append(Range(len(self.alternatives), len(self.alternatives) + draw.bit_count()))
            for fact in members(draw):
                set_by[fact] = bins
                bins += 1
                if fact < facts.object_count and fact not in cleared_by:
                    layer = facts.rivals(fact) | facts.movements_on(facts.layer_of(fact))
                    cleared_by |= dict.fromkeys(members(layer & self.live), bins)
                    bins += 1
                layer_bin = cleared_by[fact] if fact < facts.object_count else set_by[fact]
                self.alternatives.append(rows.Alternative(set_by[fact], layer_bin))
        cleared_by |= dict.fromkeys(members(cell.clears), FULL_BIN)
        set_by |= dict.fromkeys(members(cell.sets), FULL_BIN)
        first_binned_write = len(self.binned_writes)
        for fact in dict.fromkeys(chain(cleared_by, set_by)):
            slot = self.planes.of_fact[fact] * self.planes.span + offset
            self.binned_writes.append(
                rows.BinnedWrite(slot, cleared_by.get(fact, NO_BIN), set_by.get(fact, NO_BIN))
            )
        self.random_writes.append(
            rows.RandomWrite(first_draw, len(self.ranges), first_binned_write, len(self.binned_writes), bins)
        )
