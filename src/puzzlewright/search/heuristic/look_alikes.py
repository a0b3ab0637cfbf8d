"""Guesses which objects only decorate, and which differ only in looks."""

from collections import defaultdict
from collections.abc import Iterator

from puzzlewright.engine.program import Program
from puzzlewright.language.facts import cells_of
from puzzlewright.language.reach import FactSet
from puzzlewright.language.relevance import find_relevance
from puzzlewright.language.rules import ObjectSet, Variant, members


def guess_look_alikes(program: Program) -> tuple[ObjectSet, ...]:
    """The classes of the objects that seem to matter.

    Unlike the proof, this overlooks `again`, loops and draws. And where a rule has a variant for each
    member of a property, it takes the rule to treat them all the same.
    """
    facts = program.facts

    def needs(variant: Variant) -> Iterator[tuple[object, int]]:
        for at, cell in enumerate(map(facts.of, cells_of(variant))):
            for fact in members(cell.needs):
                yield (variant.line, variant.direction, at, facts.rivals(fact)), fact

    expansions: dict[object, FactSet] = defaultdict(int)
    for variant in program.variants:
        for place, fact in needs(variant):
            expansions[place] |= 1 << fact

    def tests(variant: Variant) -> Iterator[FactSet]:
        yield from (expansions[place] for place, _ in needs(variant))
        for cell in map(facts.of, cells_of(variant)):
            yield from (*cell.choices, cell.forbids)

    return find_relevance(facts, program.live, program.variants, tests=tests).look_alikes
