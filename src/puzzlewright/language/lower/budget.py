"""Holds a game's rules to the limits before any of them is expanded."""

from puzzlewright.language import limits
from puzzlewright.language.lower.templates import Template
from puzzlewright.language.resolve.names import Names
from puzzlewright.language.syntax import NameKind, RuleSyntax


class RuleBudget:
    """Counts what a game's rules would expand to, and refuses it once that is past the limits."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._variants = limits.RunningTotal(limits.LOWERED_RULES)
        self._size = limits.RunningTotal(limits.LOWERED_SIZE)

    def spend_on_terms(self, rule: RuleSyntax) -> None:
        """Comes before the rule's first template is made, as names may stand for many terms."""
        size = 0
        for bracket in rule.left + rule.right:
            size += sum(self._terms(modifier, name.text) for cell in bracket.cells for modifier, name in cell)
        self._size.spend(size * len(rule.distinct_directions()), rule.at.line)

    def spend_on_choices(self, rule: RuleSyntax, template: Template) -> None:
        """Any one template will do: all directions have equally many choices."""
        copies = len(rule.distinct_directions())
        variants = copies * template.combination_count(range(len(template.choices)))
        self._variants.spend(variants, rule.at.line)
        size = variants * len(template.cells)
        for cell in template.cells if template.choices else ():
            forms = template.combination_count(cell.choices)
            terms = sum(self._terms(modifier, name) for modifier, name, _ in cell.left + (cell.right or ()))
            size += copies * (forms - 1) * terms
        self._size.spend(size, rule.at.line)

    def _terms(self, modifier: str | int, name: str | int) -> int:
        symbol = self._names.symbols.get(name) if isinstance(name, str) else None
        return (
            len(symbol.members) if symbol and (modifier == "no" or symbol.kind is NameKind.AGGREGATE) else 1
        )
