"""Assembles the tables for boards of one size, leaving out the objects and rules that they can never see."""

from collections.abc import Sequence
from functools import cache, cached_property, reduce
from itertools import chain, compress
from operator import or_
from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlewright.analysis.facts import DIRECTIONS, Facts
from puzzlewright.analysis.grid import starts_with_room
from puzzlewright.engine import tables as rows
from puzzlewright.engine.outline import Outline, PlacedFact, Rows, Terms
from puzzlewright.engine.planes import Planes
from puzzlewright.engine.program import Program
from puzzlewright.engine.tables import Quantifier, Tables
from puzzlewright.language.definition import Selector
from puzzlewright.language.rules import KEY_MOVEMENTS, Movement, ObjectSet, members
from puzzlewright.native.layout import Int32s, Row, Table


def assemble(
    facts: Facts, frequencies: Sequence[int], width: int, height: int, objects: ObjectSet, shortcuts: bool
) -> Program:
    """For rules that have no `Outline` yet. See there for the arguments."""
    return assemble_from(Outline(facts, frequencies, objects, shortcuts), width, height, objects)


def assemble_from(outline: Outline, width: int, height: int, objects: ObjectSet) -> Program:
    """For every board of this size that starts with no other `objects`, which the outline must allow."""
    return _Assembler(outline, width, height, objects).program()


@cache
def _columns(kind: Any, first: str, last: str) -> slice:
    return slice(kind._fields.index(first), kind._fields.index(last) + 1)


class _Kept(Table[Row]):
    """Those of an outline's rows that a level needs."""

    def __init__(self, source: Rows[Row], is_kept: NDArray[np.bool_]) -> None:
        self._kind, self.cells = source.kind, source.cells.compress(is_kept, axis=0)
        self.memory, self.is_kept = self.cells.ravel(), is_kept
        self.places = np.zeros(len(is_kept) + 1, np.int32)
        """For each index of the source, its end too, the index here."""
        np.add.accumulate(is_kept, out=self.places[1:], dtype=np.int32)

    def __len__(self) -> int:
        return len(self.cells)

    @cached_property
    def rows(self) -> Sequence[Row]:  # type: ignore[override]
        return [self._kind(*row) for row in self.cells.tolist()]

    def column(self, name: str) -> Int32s:
        return self.cells[:, _columns(self._kind, name, name).start]

    def point_into(self, other: "_Kept[Any]", first: str, last: str) -> None:
        """Renumbers some columns, which hold indexes of another table."""
        if len(self.cells):
            columns = self.cells[:, _columns(self._kind, first, last)]
            columns[:] = other.places.take(columns)


class _Assembler:
    def __init__(self, outline: Outline, width: int, height: int, objects: ObjectSet) -> None:
        self.outline, self.definition, self.width, self.height = outline, outline.definition, width, height
        self.live, fires = outline.reach(objects)
        self.commands = frozenset(
            chain.from_iterable([variant.commands for variant in compress(outline.variants, fires)])
        )
        self.has_restart_planes = not self.commands.isdisjoint(("checkpoint", "restart"))
        marked_layers = reduce(or_, (layers for at, layers in outline.marked_layers.items() if fires[at]), 0)
        rigid_groups = (group.rigid_number for group in self.definition.rules.groups)
        self.mark_bits = max(rigid_groups).bit_length() if marked_layers else 0
        self.planes = planes = Planes(
            outline.facts,
            width,
            height,
            self.live,
            has_restart_planes=self.has_restart_planes,
            marked_layers=marked_layers,
            mark_bits=self.mark_bits,
        )
        plane_of = [-1] * (outline.local_fact + 1 + len(self.definition.layers))
        for fact in members(self.live):
            plane_of[fact] = planes.of_fact[fact]
        plane_of[outline.local_fact] = planes.local
        for layer, plane in planes.marks.items():
            plane_of[outline.local_fact + 1 + layer] = plane
        self.plane_of = np.array(plane_of, np.int32)
        self.is_live = self.plane_of >= 0
        self.is_used = np.array([*fires, True])
        """For each rule, and last for the rows that belong to none."""
        self.is_used[:-1] &= (outline.shapes.column("width") <= width) & (
            outline.shapes.column("height") <= height
        )
        self.steps = outline.shapes.column("across") * height + outline.shapes.column("down")
        """For each rule, from one cell of a run to the next."""
        self.selectors: list[rows.SelectorRow] = []
        self.selected_planes: list[int] = []

    def _keep(self, source: Rows[Row], terms: Rows[PlacedFact] | None = None) -> _Kept[Row]:
        """The rows of the rules that are used; with `terms`, only those whose facts can hold."""
        is_kept = self.is_used.take(source.owners)
        return _Kept(source, is_kept if terms is None else is_kept & self.is_live.take(terms.column("fact")))

    def _offsets(self, terms: Terms) -> tuple[_Kept[PlacedFact], Int32s]:
        kept = self._keep(terms, terms)
        offsets = (self.plane_of * self.planes.span).take(terms.column("fact"))
        offsets += self.steps.take(terms.owners) * terms.column("steps")
        return kept, offsets.compress(kept.is_kept)

    def _rule_tables(self) -> dict[str, Any]:
        """The fields of `Tables` that come from the outline's rows."""
        outline, planes = self.outline, self.planes
        (terms, offsets), listed = self._offsets(outline.offsets), self._keep(outline.planes, outline.planes)
        ranges, runs = self._keep(outline.ranges), self._keep(outline.runs)
        brackets, rules = self._keep(outline.brackets), self._keep(outline.rules)
        ranges.point_into(terms, "start", "end")
        runs.point_into(terms, "needs", "sets_end")
        runs.point_into(ranges, "choices", "marks_end")
        runs.column("fits")[:] = (runs.column("fits") + KEY_MOVEMENTS) * planes.words
        brackets.point_into(runs, "runs", "runs_end")
        rules.point_into(listed, "required", "required_end")
        rules.point_into(brackets, "brackets", "brackets_end")
        rules.column("step")[:] = self.steps.compress(self.is_used[:-1])
        sounds = self._keep(outline.sounds)
        sounds.point_into(listed, "planes", "planes_end")
        listed_planes = self.plane_of.take(listed.column("fact"))
        return {
            **self._chance_tables(runs),
            **self._group_tables(rules),
            **self._selector_tables(len(listed)),
            "offsets": offsets,
            "planes": np.concatenate([listed_planes, np.array(self.selected_planes, np.int32)]),
            "ranges": ranges,
            "runs": runs,
            "brackets": brackets,
            "rules": rules,
            "sounds": sounds,
        }

    def _chance_tables(self, runs: _Kept[rows.RunRow]) -> dict[str, Any]:
        outline = self.outline
        if not len(outline.draws):
            return {"random_writes": outline.draws, "binned_writes": outline.draws}
        random_writes = self._keep(outline.random_writes)
        binned_writes = self._keep(outline.binned_writes, outline.binned_terms)
        binned_writes.column("offset")[:] = self._offsets(outline.binned_terms)[1]
        random_writes.point_into(binned_writes, "binned_writes", "binned_writes_end")
        runs.point_into(random_writes, "random_writes", "random_writes_end")
        return {"random_writes": random_writes, "binned_writes": binned_writes}

    def _group_tables(self, rules: _Kept[rows.RuleRow]) -> dict[str, Any]:
        outline = self.outline
        ranges = rules.places.take(outline.groups.cells[:, :2])
        # Calls and jumps happen between groups, so where there are any, each group keeps its place.
        self.has_group = (ranges[:, 0] < ranges[:, 1]) | bool(len(outline.subroutines))
        groups, blocks = _Kept(outline.groups, self.has_group), self._keep(outline.blocks)
        groups.point_into(rules, "rules", "rules_end")
        blocks.point_into(groups, "groups", "groups_end")
        if not self.mark_bits:
            groups.column("rigid_number")[:] = 0
        return {"groups": groups, "blocks": blocks}

    def _selector_tables(self, first_plane: int) -> dict[str, Any]:
        definition, planes, facts = self.definition, self.planes, self.outline.facts

        def add(selector: Selector) -> int:
            if selector.needs_all and selector.objects & ~self.live:
                selector = Selector(0)
            first = first_plane + len(self.selected_planes)
            things = self.outline.ordered(selector.objects & self.live)
            self.selected_planes += [planes.of_fact[thing] for thing in things]
            self.selectors.append(rows.SelectorRow(first, first + len(things), selector.needs_all))
            return len(self.selectors) - 1

        def first_movement_plane(thing: int) -> int:
            return planes.of_fact[facts.movement(facts.layer_of(thing), Movement.UP).bit_length() - 1]

        players = [
            rows.Player(planes.of_fact[thing], first_movement_plane(thing))
            for thing in members(definition.player.objects & self.live)
        ]
        conditions = [
            rows.Condition(
                Quantifier[condition.quantifier.upper()],
                add(condition.subject),
                add(condition.on or Selector(0, needs_all=True)),
            )
            for condition in definition.win_conditions
        ]
        buttons = [
            rows.ButtonRow._make(
                [*(planes.of_fact.get(one.bit_length() - 1, -1) for one in button[:3]), button.clicks]
            )
            for button in (definition.mouse if any(map(any, definition.mouse)) else ())
        ]
        return {
            "player": add(definition.player),
            "players": Table(players),
            "conditions": Table(conditions),
            "buttons": Table(buttons),
            "selectors": Table(self.selectors),
        }

    def program(self) -> Program:
        outline, definition, planes = self.outline, self.definition, self.planes
        width, height = self.width, self.height
        fields = self._rule_tables()
        groups = tuple(compress(outline.source_groups, self.has_group.tolist()))
        fits = [starts_with_room(direction, 2, width, height) for direction in DIRECTIONS]
        fits += [
            (1 << width * height) - 1,
            *(starts_with_room(*bracket, width, height) for bracket in outline.fits),
        ]
        cells = np.arange(width * height, dtype=np.int32)
        lasting_planes = planes.first_mark if outline.facts.leaves_movements else planes.first_movement
        has_random_groups = any(group.is_random for group in groups)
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
            uses_chance=bool(len(fields["random_writes"])) or has_random_groups,
            says_link="link" in self.commands,
            has_links="link" in self.commands
            and any(level.links for level in definition.levels if level[:2] == (width, height)),
            runs_on_start=definition.prelude.run_rules_on_level_start,
            requires_movement=definition.prelude.require_player_movement,
            first_late_block=outline.first_late_block,
            local_radius=definition.prelude.local_radius or 0,
            local_plane=planes.local,
            plane_of_word=np.arange(planes.count, dtype=np.int32).repeat(planes.words),
            row_position=cells.reshape(height, width).T.flatten(),
            cell_at_row_position=cells.reshape(width, height).T.flatten(),
            fits=planes.to_words(fits),
            subroutines=outline.subroutines,
            draws=outline.draws,
            alternatives=outline.alternatives,
            layers=Table(planes.layers),
            outputs=outline.outputs,
            **fields,
        )
        variants = tuple(compress(outline.variants, self.is_used.tolist()))
        scratch = outline.scratch._replace(matches=self._most_matches())
        return Program(
            outline.facts,
            width,
            height,
            planes,
            tables,
            variants,
            groups,
            outline.cues,
            self.commands,
            scratch,
        )

    def _most_matches(self) -> int:
        """Each ellipsis multiplies a bracket's matches by the length of a row or a column."""
        kinds = set(compress(self.outline.gaps, self.is_used.tolist()))
        sides = ((self.height if down else self.width, *counts) for down, *counts in kinds)
        per_cell = max((plain + side * (one + side * two) for side, plain, one, two in sides), default=1)
        return int(per_cell * self.width * self.height)
