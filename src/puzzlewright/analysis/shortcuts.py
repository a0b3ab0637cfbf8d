"""Finds the parts of a rule that provably do nothing, and the cheapest exact way to apply the rest.

This is about one variant alone, and holds for the constructs that `facts.py` covers.
"""

from enum import IntEnum
from typing import NamedTuple, TypeAlias

from puzzlewright.analysis.facts import CellFacts, Facts
from puzzlewright.analysis.reach import FactSet
from puzzlewright.interruption import allow_interruption
from puzzlewright.language.rules import Cell, Variant, members

RunFacts: TypeAlias = tuple[CellFacts, ...]
BracketFacts: TypeAlias = tuple[RunFacts, ...]


class Method(IntEnum):
    """How a rule is applied."""

    TUPLES = 0
    """Collect every bracket's matches, then re-check and write each tuple."""
    SWEEP = 1
    """Test and write in one sweep: there is one run, and a write cannot create a later match."""
    TEST = 2
    """Nothing is written, so only the commands are at stake."""


class Reduced(NamedTuple):
    """A variant without the facts that cannot hold in its level."""

    brackets: tuple[BracketFacts, ...]
    witnesses: tuple[bool, ...]
    method: Method
    draws: bool


class _ReducedCell(NamedTuple):
    facts: CellFacts
    may_clear: FactSet
    may_set: FactSet
    reads: FactSet
    writes: bool


class Reducer:
    def __init__(self, facts: Facts, live: FactSet, *, shortcuts: bool) -> None:
        self._facts = facts
        self._live = live
        self._shortcuts = shortcuts and facts.is_covered
        self._reduced: dict[tuple[Cell, bool, FactSet, FactSet], _ReducedCell] = {}

    def reduce(self, variant: Variant) -> Reduced:
        allow_interruption()
        # Brackets can land on one cell, so what a bracket's match proves about the cell is only good
        # for as long as no earlier bracket may have written over it.
        may_be_cleared = may_be_set = 0
        brackets, uses, draws = [], [], False
        for bracket in variant.brackets:
            context = variant.is_rigid, may_be_cleared, may_be_set
            runs, reads, writes = [], 0, False
            for run in bracket:
                cells = []
                for cell in run:
                    if not (reduced := self._reduced.get(key := (cell, *context))):
                        reduced = self._reduced[key] = self._reduce_cell(self._facts.of(cell), *context)
                    cells.append(reduced.facts)
                    may_be_cleared |= reduced.may_clear
                    may_be_set |= reduced.may_set
                    reads, writes = reads | reduced.reads, writes or reduced.writes
                    draws = draws or bool(reduced.facts.draws)
                runs.append(tuple(cells))
            brackets.append(tuple(runs))
            uses.append((reads, writes))
        if not self._shortcuts:
            return Reduced(tuple(brackets), (False,) * len(brackets), Method.TUPLES, draws)
        written = may_be_cleared | may_be_set
        witnesses = tuple([not (writes or reads & written) for reads, writes in uses])
        method = Method.TUPLES
        if all(witnesses):
            method = Method.TEST
        elif len(brackets) == len(brackets[0]) == 1 and not draws and not _feeds_itself(brackets[0][0]):
            method = Method.SWEEP
        return Reduced(tuple(brackets), witnesses, method, draws)

    def _reduce_cell(
        self, cell: CellFacts, is_rigid: bool, may_be_cleared: FactSet, may_be_set: FactSet
    ) -> _ReducedCell:
        facts, live = self._facts, self._live
        choices = cell.choices and tuple([choice & live for choice in cell.choices])
        needs, clears, sets = cell.needs, cell.clears & live, cell.sets
        if self._shortcuts:
            if choices:
                needs |= sum({choice for choice in choices if choice.bit_count() == 1})
                choices = tuple([choice for choice in choices if not choice & needs])
            if (sets or clears) and not cell.draws:
                sets &= ~(needs & ~may_be_cleared)
                clears &= ~((cell.forbids | self._excluded_by(needs, choices)) & ~may_be_set)
        cleared = clears
        for draw in cell.draws:
            for fact in members(draw):
                cleared |= facts.rivals(fact) | facts.movements_on(facts.layer_of(fact))
        rigid_layers = cell.rigid_layers if is_rigid else 0
        reduced = CellFacts(needs, cell.forbids & live, choices, clears, sets, cell.draws, rigid_layers)
        writes = bool(clears or sets or cell.draws or rigid_layers)
        return _ReducedCell(reduced, cleared, reduced.may_set, reduced.wants | reduced.forbids, writes)

    def _excluded_by(self, needs: FactSet, choices: tuple[FactSet, ...]) -> FactSet:
        """The facts that cannot share a layer with what matched."""
        excluded = 0
        if self._facts.is_exclusive:
            for fact in members(needs):
                excluded |= self._facts.rivals(fact) ^ 1 << fact
            for choice in choices:
                rivals = self._facts.rivals(choice.bit_length() - 1)
                if not choice & ~rivals:
                    excluded |= rivals & ~choice
        return excluded


def _feeds_itself(run: RunFacts) -> bool:
    """Whether a write can create a match that starts further along."""
    wanted = forbidden = 0
    for cell in run:
        if cell.sets & wanted or cell.clears & forbidden:
            return True
        wanted |= cell.wants
        forbidden |= cell.forbids
    return False
