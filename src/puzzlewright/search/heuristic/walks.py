"""Guesses walks where they cannot be proved. A solution that rests on them must be replayed."""

from collections.abc import Sequence

from puzzlewright.analysis.facts import cells_of
from puzzlewright.analysis.walks import RunTest, Trigger, TriggerFinder, Triggers
from puzzlewright.engine.program import Program
from puzzlewright.language.rules import Movement
from puzzlewright.search.heuristic.look_alikes import guess_relevance


def guess_triggers(program: Program, keys: Sequence[Movement | None]) -> Triggers | None:
    """It overlooks the rules that seem only to decorate.

    And many games work a door or a beam out afresh in each turn. So a rule that needs no player, and moves
    nothing, is taken to end as it did in the last turn, unless the player enters or leaves one of its cells.
    """
    facts, finder, relevant = (
        program.facts,
        TriggerFinder(program.facts, program.live),
        guess_relevance(program).variants,
    )
    variants = [variant for variant in program.variants if variant in relevant]
    moving = [
        v for v in variants if any(facts.of(cell).may_set >> facts.object_count for cell in cells_of(v))
    ]
    found, restless = finder.of(variants, keys), finder.of(moving, ())
    if not found or not restless:
        return None
    crossing = dict.fromkeys(found.arriving + found.leaving)
    for variant in variants:
        for run in ([facts.of(cell) for cell in run] for bracket in variant.brackets for run in bracket):
            tests = [finder.tests(cell, place) for place, cell in enumerate(run)]
            asked = frozenset(test for some in tests for test in some or ())
            for place, cell in enumerate(run):
                if cell.forbids & finder.players and None not in tests:
                    crossing[
                        Trigger(
                            frozenset(), RunTest(variant.direction, len(run), asked), place, finder.players
                        )
                    ] = None
    return Triggers(found.pressing, [*crossing], [*crossing], restless.anywhere)
