"""The templates of one rule become its variants, in the official order."""

from collections.abc import Callable, Iterator
from itertools import islice
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from puzzlewright.language.diagnostics import Severity
from puzzlewright.language.lower.cells import CellTable, LoweredCell, Terms
from puzzlewright.language.lower.templates import OpenCell, OpenTerm, Template
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.rules import Argument, Bracket, Variant
from puzzlewright.language.syntax import RuleSyntax

Chosen: TypeAlias = tuple[str, ...]
"""One value for each choice of a template."""

_WORDS = itemgetter(0, 1)


class Expansion(NamedTuple):
    rule: RuleSyntax
    variants: tuple[Variant, ...]
    holds_place: bool
    """The rule counts in its group. It may do so with no variant, by asking for `randomdir`."""


def expand(
    rule: RuleSyntax, templates: tuple[Template, ...], argument: Argument, table: CellTable, report: Reporter
) -> Expansion:
    has_length = any(len(bracket.cells) > 1 for bracket in rule.left)
    distinct: dict[object, tuple[Template, tuple[LoweredCell, ...]]] = {}
    for template in templates:
        for cells in _fill(template, table, rule.is_late):
            # Of equal variants the last survives. One cell looks the same from every direction.
            key = (template.direction, template.shape, cells) if has_length else cells
            distinct.pop(key, None)
            distinct[key] = (template, cells)

    used = dict.fromkeys([cell for _, cells in distinct.values() for cell in cells])
    impossible = dict.fromkeys([cell for cell in used if cell.overlap or cell.contradiction])
    possible = [each for each in distinct.values() if impossible.keys().isdisjoint(each[1])]
    if impossible:
        _report_impossible(rule, [*impossible], bool(possible), report)
        used = dict.fromkeys([cell for _, cells in possible for cell in cells])
    unmatched = {cell for cell in used if cell.never_matches}
    for cell in used:
        for severity, message in cell.clashes:
            (report.error if severity is Severity.ERROR else report.warning)("same-layer", rule.at, message)
        if cell.never_matches:
            report.warning(
                "never-matches", rule.at, "`randomdir` never matches on the left. Did you mean `moving`?"
            )

    commands = tuple(dict.fromkeys(command.text for command in rule.commands))
    text = rule.text if "message" in commands else None
    variants = tuple(
        Variant(
            rule.at.line,
            template.direction,
            _brackets(template, cells),
            commands,
            text,
            rule.is_rigid,
            rule.is_once,
            rule.is_global,
            argument,
            template.is_mirrored,
        )
        for template, cells in possible
        if unmatched.isdisjoint(cells)
    )
    return Expansion(rule, variants, bool(possible))


def _fill(template: Template, table: CellTable, is_late: bool) -> Iterator[tuple[LoweredCell, ...]]:
    if not template.choices:
        yield tuple([_lower(cell, (), table, is_late) for cell in template.cells])
        return
    fillers = [_filler(cell, table, is_late) for cell in template.cells]
    for chosen in template.combinations():
        yield tuple([fill(chosen) for fill in fillers])


def _lower(cell: OpenCell, chosen: Chosen, table: CellTable, is_late: bool) -> LoweredCell:
    right = None if cell.right is None else _close(cell.right, chosen)
    return table.lower(_close(cell.left, chosen), right, is_late)


def _filler(cell: OpenCell, table: CellTable, is_late: bool) -> Callable[[Chosen], LoweredCell]:
    """A cell depends on few of its rule's choices, so it is lowered once for each value of those."""
    if not (numbers := cell.choices):
        fixed = _lower(cell, (), table, is_late)
        return lambda _: fixed
    relevant = itemgetter(*numbers)
    known: dict[object, LoweredCell] = {}

    def fill(chosen: Chosen) -> LoweredCell:
        key = relevant(chosen)
        if key not in known:
            known[key] = _lower(cell, chosen, table, is_late)
        return known[key]

    return fill


def _close(terms: tuple[OpenTerm, ...], chosen: Chosen) -> Terms:
    if not chosen:
        return tuple(map(_WORDS, terms))
    return tuple(
        (
            chosen[modifier] if isinstance(modifier, int) else modifier,
            chosen[name] if isinstance(name, int) else name,
        )
        for modifier, name, _ in terms
    )


def _brackets(template: Template, cells: tuple[LoweredCell, ...]) -> tuple[Bracket, ...]:
    remaining = iter([lowered.cell for lowered in cells])
    return tuple([tuple([tuple(islice(remaining, length)) for length in runs]) for runs in template.shape])


def _report_impossible(
    rule: RuleSyntax, cells: list[LoweredCell], has_others: bool, report: Reporter
) -> None:
    if name := next((cell.contradiction for cell in cells if cell.contradiction), None):
        which = "Part of this rule" if has_others else "This rule"
        report.warning(
            "never-matches",
            rule.at,
            f"{which} can never match: a cell both requires and forbids {quote(name)}. Remove one term.",
        )
    if not has_others and (pair := next((cell.overlap for cell in cells if cell.overlap), None)):
        report.error(
            "never-matches",
            rule.at,
            f"This rule can never match: {quote(pair[0])} and {quote(pair[1])} share a layer, so no cell "
            "holds both. Put a `|` between them, or move one to another layer.",
        )
