"""Rules as written become groups of variants.

Each rule is checked once (`checks`), turned to each of its directions with its open choices
numbered (`templates`), counted (`budget`), expanded over those choices (`variants`, `cells`), and
grouped (`groups`).
"""

from collections.abc import Container, Mapping
from itertools import groupby

from puzzlewright.language.lower.budget import RuleBudget
from puzzlewright.language.lower.cells import CellTable
from puzzlewright.language.lower.checks import check_rule
from puzzlewright.language.lower.groups import arrange
from puzzlewright.language.lower.templates import Template, make_template
from puzzlewright.language.lower.variants import expand
from puzzlewright.language.report import Reporter
from puzzlewright.language.resolve.names import Names
from puzzlewright.language.rules import Argument, Phase
from puzzlewright.language.syntax import GameSyntax, RuleSyntax


def lower_rules(
    game: GameSyntax,
    names: Names,
    sounds: Container[str],
    arguments: Mapping[int, Argument],
    report: Reporter,
) -> tuple[Phase, Phase]:
    """The normal rules and the late ones. The copies of a rule with tags stand together, under one line."""
    budget = RuleBudget(names)
    planned: list[tuple[RuleSyntax, Template | None, list[str]]] = []
    for written in game.rules:
        template, others = None, list[str]()
        if rule := check_rule(written, names, sounds, report):
            budget.spend_on_terms(rule)
            direction, *others = rule.distinct_directions()
            if template := make_template(rule, direction, names, report):
                budget.spend_on_choices(rule, template)
        planned.append((rule or written, template, others if template else []))

    # Nothing is expanded until the whole game is known to be within the limits.
    cells = CellTable(names)
    expansions = []
    for line, copies in groupby(planned, key=lambda plan: plan[0].at.line):
        templates: list[Template | None] = []
        for copy, first, others in copies:
            templates += [first, *(make_template(copy, other, names, report) for other in others)]
        expansions.append(expand(copy, tuple(filter(None, templates)), arguments.get(line), cells, report))
    return arrange(expansions, game.loop_markers, game.subroutines, report)
