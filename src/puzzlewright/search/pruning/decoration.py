"""Takes out of a level's rules, and its boards, all that provably cannot bear on a win.

`analysis/relevance.py` shows that each variant takes alike boards to alike boards. The same then holds for
whole turns, unless a turn can tell whether decoration has changed, or how many numbers it has drawn:

- A group goes round again after any change. But once a pass has left a board alike to itself, so does every
  later pass, and it queues the same commands. So passes that only decoration asked for do no harm.
- A loop that reaches its cap skips the rest of its phase, `again` asks whether anything changed, a rigid
  group asks whether its movements failed, and `never` asks whether a rule changed anything. So nothing is
  taken out where one of those occurs, nor in the dialect.
- A draw shifts all later ones. So nothing is taken out if the outcome of any draw matters.

What is left has the same winning moves as the level itself, for every seed.
"""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from puzzlewright.analysis.facts import Facts
from puzzlewright.analysis.layer_effects import layers_of
from puzzlewright.analysis.relevance import STEERING_COMMANDS, Relevance, find_relevance
from puzzlewright.engine import Board
from puzzlewright.engine.assembly import assemble
from puzzlewright.engine.game import count_objects
from puzzlewright.engine.program import Program
from puzzlewright.language.definition import Dialect
from puzzlewright.language.rules import Cell, ObjectSet, Phase, Variant, Write, any_movement_on, members
from puzzlewright.search.problem import Problem


class Undecorated(NamedTuple):
    program: Program
    look_alikes: tuple[ObjectSet, ...]
    """The first of each class stands for them all."""

    def board(self, board: Board) -> Board:
        bitboards = [0] * len(board.bitboards)
        for alike in self.look_alikes:
            bitboards[next(members(alike))] = sum(board.bitboards[thing] for thing in members(alike))
        return Board(self.program.definition, board.width, board.height, tuple(bitboards))

    def problem(self, problem: Problem) -> Problem:
        old, planes = problem.program.planes, self.program.planes
        start = self.board(problem.start)
        origin = planes.from_board(self.board(problem.board))
        if self.program.tables.has_restart_planes:
            written = old.from_board(problem.start)
            saved = old.to_board(written ^ problem.origin[len(written) : 2 * len(written)])
            origin = np.concatenate([origin, planes.from_board(self.board(saved)) ^ planes.from_board(start)])
        return replace(problem, program=self.program, start=start, origin=origin)


class _DrawMatters(Exception):
    pass


@lru_cache(maxsize=16)
def undecorated(program: Program) -> Undecorated | None:
    """None if there is no decoration to take out, or the argument does not cover the level."""
    facts, definition = program.facts, program.definition
    has_loops = any(block.is_loop and block.groups < block.groups_end for block in program.tables.blocks.rows)
    is_covered = definition.dialect is Dialect.OFFICIAL and facts.is_exclusive and not has_loops
    if not is_covered or "again" in program.commands or any(variant.is_rigid for variant in program.variants):
        return None
    relevance = find_relevance(facts, program.live, program.variants)
    rewriter = _Rewriter(facts, program.live, relevance)
    try:
        rules, late_rules = rewriter.phase(definition.rules), rewriter.phase(definition.late_rules)
    except _DrawMatters:
        return None
    if not rewriter.has_changed and relevance.variants.issuperset(program.variants):
        return None
    plain = Facts(replace(definition, rules=rules, late_rules=late_rules))
    objects = sum(alike & -alike for alike in relevance.look_alikes)
    simpler = assemble(plain, count_objects(definition), program.width, program.height, objects, True)
    return Undecorated(simpler, relevance.look_alikes)


class _Rewriter:
    def __init__(self, facts: Facts, live: int, relevance: Relevance) -> None:
        self._facts, self._live, self._relevance = facts, live, relevance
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
