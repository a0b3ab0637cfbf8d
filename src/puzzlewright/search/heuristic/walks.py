"""Guesses walks where they cannot be proved. A solution that rests on them must be replayed."""

from collections.abc import Iterator, Sequence, Set

from puzzlewright.analysis.facts import CellFacts, cells_of
from puzzlewright.analysis.walks import CellTest, RunTest, Trigger, TriggerFinder, Triggers
from puzzlewright.engine.program import Program
from puzzlewright.language.rules import Movement, Variant
from puzzlewright.search.heuristic.look_alikes import guess_relevance


def guess_triggers(program: Program, keys: Sequence[Movement | None], walking: Set[int]) -> Triggers | None:
    """It overlooks the rules that seem only to decorate, and the player's rules on the `walking` lines.

    And many games work a door or a beam out afresh in each turn. So a rule that needs no player, and moves
    nothing, is taken to end as it did in the last turn, unless the player enters or leaves one of its cells.
    """
    facts, finder = program.facts, TriggerFinder(program.facts, program.live)
    relevant, variants, moving = guess_relevance(program).variants, list[Variant](), list[Variant]()
    crossing: list[Trigger] = []
    for variant in filter(relevant.__contains__, program.variants):
        cells = [facts.of(cell) for cell in cells_of(variant)]
        if variant.line in walking and any(finder.tests(cell, 0) is None for cell in cells):
            crossing += _obstacles(program, cells)
            continue
        variants.append(variant)
        if variant.line not in walking and any(cell.may_set >> facts.object_count for cell in cells):
            moving.append(variant)
        crossing += _blockable(program, finder, variant)
    found, restless = finder.of(variants, keys), finder.of(moving, ())
    if not found or not restless:
        return None
    crossing = [*dict.fromkeys(found.arriving + found.leaving + crossing)]
    return Triggers(found.pressing, crossing, crossing, restless.anywhere)


def _obstacles(program: Program, cells: list[CellFacts]) -> Iterator[Trigger]:
    """A rule that carries a moving player to the next cell says what stops it."""
    players = program.definition.player.objects
    if len(cells) == 2 and any(cell.needs >> program.facts.object_count for cell in cells):
        for cell in cells:
            if (
                cell.sets & players
                and not cell.wants & players
                and (things := cell.forbids & program.live & ~players)
            ):
                run = RunTest(
                    Movement.RIGHT,
                    1,
                    frozenset([CellTest(0, things % (1 << program.facts.object_count), True)]),
                )
                yield Trigger(frozenset(), run, 0, players)


def _blockable(program: Program, finder: TriggerFinder, variant: Variant) -> Iterator[Trigger]:
    """The cells in which the player would keep it from matching."""
    for run in ([program.facts.of(cell) for cell in run] for bracket in variant.brackets for run in bracket):
        tests = [finder.tests(cell, place) for place, cell in enumerate(run)]
        asked = frozenset(test for some in tests for test in some or ())
        for place, cell in enumerate(run):
            if cell.forbids & finder.players and None not in tests and any(test.is_wanted for test in asked):
                yield Trigger(frozenset(), RunTest(variant.direction, len(run), asked), place, finder.players)
