"""Guesses which objects only decorate, and which differ only in looks."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, reduce
from operator import or_

from puzzlewright.analysis.facts import cells_of
from puzzlewright.analysis.reach import FactSet
from puzzlewright.analysis.relevance import Relevance, find_relevance
from puzzlewright.engine.program import Program
from puzzlewright.language.rules import ObjectSet, Variant, members

_MOST_VARIANTS = 4000
"""With more, the guess would take seconds, so every object is taken to matter."""


@lru_cache(maxsize=16)
def guess_relevance(program: Program) -> Relevance:
    """The rules and the classes of objects that seem to matter.

    Unlike the proof, this overlooks `again`, loops and draws. And where a rule has a variant for each
    member of a property, or is written out for each frame of an animation, it takes the rule to treat them
    all the same.
    """
    if len(program.variants) > _MOST_VARIANTS:
        return Relevance(program.live, tuple(1 << thing for thing in program.planes.objects), frozenset())
    facts, animations = program.facts, _animations(program)
    frames = reduce(or_, animations.values(), 0)

    def needs(variant: Variant) -> Iterator[tuple[object, int]]:
        cells = list(map(facts.of, cells_of(variant)))
        for at, cell in enumerate(cells):
            for fact in members(cell.needs):
                if fact in animations:
                    rest = tuple((other.needs & ~frames, other.choices, other.forbids) for other in cells)
                    yield (rest, variant.commands, variant.direction, at, animations[fact]), fact
                else:
                    yield (variant.line, variant.direction, at, facts.rivals(fact)), fact

    expansions: dict[object, FactSet] = defaultdict(int)
    for variant in program.variants:
        for place, fact in needs(variant):
            expansions[place] |= 1 << fact

    def tests(variant: Variant) -> Iterator[FactSet]:
        yield from (expansions[place] for place, _ in needs(variant))
        for cell in map(facts.of, cells_of(variant)):
            yield from (*cell.choices, cell.forbids)

    return find_relevance(facts, program.live, program.variants, tests=tests)


def _animations(program: Program) -> dict[int, ObjectSet]:
    """For each object in one, its cycle of objects that turn into each other with nothing moving or near."""
    facts = program.facts
    later: dict[int, ObjectSet] = defaultdict(int)
    for variant in program.variants:
        cell, *others = map(facts.of, cells_of(variant))
        if not others and not cell.needs >> facts.object_count:
            for thing in members(cell.needs & cell.clears & ~cell.sets):
                later[thing] |= cell.sets & facts.rivals(thing)
    # Warshall's transitive closure.
    for between in later:
        for thing in later:
            later[thing] |= later[between] if later[thing] >> between & 1 else 0
    return {
        thing: sum(1 << other for other in members(reached) if later.get(other, 0) >> thing & 1)
        for thing, reached in later.items()
        if reached >> thing & 1
    }
