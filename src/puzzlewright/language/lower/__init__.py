"""Rules as written become groups of variants.

Each rule is checked once (`checks`), turned to each of its directions with its open choices
numbered (`templates`), expanded over those choices (`variants`, `cells`), and grouped (`groups`).
"""

from collections.abc import Container

from puzzlewright.language import limits
from puzzlewright.language.lower.cells import CellTable
from puzzlewright.language.lower.checks import check_rule
from puzzlewright.language.lower.groups import arrange
from puzzlewright.language.lower.templates import Template, make_templates
from puzzlewright.language.lower.variants import expand
from puzzlewright.language.report import Report
from puzzlewright.language.resolve.names import Names
from puzzlewright.language.rules import Phase
from puzzlewright.language.syntax import GameSyntax


def lower_rules(
    game: GameSyntax, names: Names, sounds: Container[str], report: Report
) -> tuple[Phase, Phase]:
    """The normal rules and the late ones."""
    count, size = limits.Budget(limits.LOWERED_RULES), limits.Budget(limits.LOWERED_SIZE)
    templates: list[tuple[Template, ...]] = []
    for rule in game.rules:
        checked = check_rule(rule, names, sounds, report)
        templates.append(make_templates(checked, names, count, size, report) if checked else ())
    # Nothing is expanded until the whole game is known to be within the limits.
    cells = CellTable(names)
    expansions = [expand(rule, each, cells, report) for rule, each in zip(game.rules, templates, strict=True)]
    return arrange(expansions, game.loop_markers, report)
