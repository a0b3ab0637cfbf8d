"""Rules as written become groups of variants.

Each rule is checked once (`checks`), turned to each of its directions with its open choices
numbered (`templates`), counted (`budget`), expanded over those choices (`variants`, `cells`), and
grouped (`groups`).
"""

from collections.abc import Container

from puzzlewright.language.lower.budget import RuleBudget
from puzzlewright.language.lower.cells import CellTable
from puzzlewright.language.lower.checks import check_rule
from puzzlewright.language.lower.groups import arrange
from puzzlewright.language.lower.templates import Template, directions, make_template
from puzzlewright.language.lower.variants import expand
from puzzlewright.language.report import Reporter
from puzzlewright.language.resolve.names import Names
from puzzlewright.language.rules import Phase
from puzzlewright.language.syntax import GameSyntax, RuleSyntax


def lower_rules(
    game: GameSyntax, names: Names, sounds: Container[str], report: Reporter
) -> tuple[Phase, Phase]:
    """The normal rules and the late ones."""
    budget = RuleBudget(names)
    planned: list[tuple[RuleSyntax, Template | None]] = []
    for written in game.rules:
        template = None
        if rule := check_rule(written, names, sounds, report):
            budget.spend_on_terms(rule)
            if template := make_template(rule, directions(rule)[0], names, report):
                budget.spend_on_choices(rule, template)
        planned.append((rule or written, template))

    # Nothing is expanded until the whole game is known to be within the limits.
    cells = CellTable(names)
    expansions = []
    for rule, first in planned:
        others = (
            [make_template(rule, other, names, report) for other in directions(rule)[1:]] if first else []
        )
        expansions.append(expand(rule, tuple(filter(None, (first, *others))), cells, report))
    return arrange(expansions, game.loop_markers, report)
