"""Checks one rule as written, and removes the terms that have no effect."""

from collections.abc import Container

from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.resolve.names import Names
from puzzlewright.language.syntax import BracketSyntax, CellSyntax, NameKind, RuleSyntax, Term
from puzzlewright.language.vocabulary import ELLIPSIS

_MOST_ELLIPSES = 2
_MAY_BE_IDLE = frozenset({"no", "random"})
"""Only terms with these modifiers are ever removed."""


def is_ellipsis(cell: CellSyntax) -> bool:
    return ELLIPSIS in [term.name.text for term in cell]


def check_rule(rule: RuleSyntax, names: Names, sounds: Container[str], report: Reporter) -> RuleSyntax | None:
    """The rule, ready to be expanded, or None if it has to be dropped.

    In the result, paired brackets are equally long, and every name has a meaning.
    """
    for command in rule.commands:
        if names.grammar.is_sound_effect(command.text) and command.text not in sounds:
            report.warning("no-sound", command, f"{quote(command)} has no sound. Give it a seed in SOUNDS.")
    cells = [cell for bracket in rule.left + rule.right for cell in bracket.cells]
    # A name without a meaning has been reported in the legend.
    if any(
        term.name.text not in names.symbols and term.name.text != ELLIPSIS for cell in cells for term in cell
    ):
        return None
    for cell in cells:
        _check_terms(cell, names, report)
    if not _has_usable_shape(rule, report):
        return None
    right = tuple(
        BracketSyntax(
            after.opening,
            tuple(_trim_right(*pair, names, report) for pair in zip(before.cells, after.cells, strict=True)),
        )
        for before, after in zip(rule.left, rule.right, strict=False)
    )
    left = tuple(
        BracketSyntax(bracket.opening, tuple(_trim_left(cell, names, report) for cell in bracket.cells))
        for bracket in rule.left
    )
    return rule._replace(left=left, right=right)


def _check_terms(cell: CellSyntax, names: Names, report: Reporter) -> None:
    seen: dict[str, str] = {}
    for modifier, name in cell:
        if name.text == ELLIPSIS:
            continue
        kind = names.symbols[name.text].kind
        if names.grammar.is_next:
            pass  # Tags can make two names one, in a copy of the rule that then never matches.
        elif modifier == "no" and seen.get(name.text) == "no":
            report.warning(
                "repeated-term", name, f"This cell says {quote('no ' + name.text)} twice. Remove one."
            )
        elif name.text in seen:
            report.error("repeated-term", name, f"This cell names {quote(name)} twice. Remove one.")
        seen[name.text] = modifier
        if modifier == "no" and kind is NameKind.AGGREGATE:
            report.error(
                "no-of-aggregate",
                name,
                f"{quote(name)} is made with `and`, so `no` forbids each of its objects. Name them apart.",
            )


def _has_usable_shape(rule: RuleSyntax, report: Reporter) -> bool:
    if not rule.left:
        report.error("no-left-side", rule.at, "This rule matches nothing. Put a bracket before the `->`.")
        return False
    usable = True
    for before, after in zip(rule.left, rule.right, strict=False):
        if len(before.cells) != len(after.cells):
            report.fatal(
                "unequal-brackets",
                after.opening,
                f"This bracket and its partner on the left have {len(after.cells)} and "
                f"{len(before.cells)} cells. Add or remove a `|` so that they match.",
            )
            usable = False
        else:
            _check_right_ellipses(before, after, report)
    for bracket in rule.left:
        usable &= _has_usable_cells(bracket, report)
    return usable


def _has_usable_cells(bracket: BracketSyntax, report: Reporter) -> bool:
    cells = bracket.cells
    if not cells:
        report.error(
            "empty-bracket",
            bracket.opening,
            "This bracket is left with no cell, so the rule is ignored. Fill it in.",
        )
        return False
    gaps = [index for index, cell in enumerate(cells) if is_ellipsis(cell)]
    for index in gaps:
        at = next(term.name for term in cells[index] if term.name.text == ELLIPSIS)
        if len(cells[index]) > 1:
            report.error(
                "misplaced-ellipsis",
                at,
                "`...` shares a cell, so the rule is ignored. Put a `|` on each side of it.",
            )
            return False
        if index in (0, len(cells) - 1):
            report.error(
                "misplaced-ellipsis",
                at,
                "`...` must lie between two cells, so the rule is ignored. Remove it.",
            )
            return False
        if len(gaps) > _MOST_ELLIPSES:
            report.error(
                "too-many-ellipses",
                at,
                f"A bracket can hold {_MOST_ELLIPSES} `...`, so the rule is ignored. Split it.",
            )
            return False
        if is_ellipsis(cells[index - 1]):
            report.warning(
                "adjacent-ellipses",
                at,
                "Two `...` in a row mean the same as one, and crash the official engine. Remove one.",
            )
    return True


def _check_right_ellipses(before: BracketSyntax, after: BracketSyntax, report: Reporter) -> None:
    for left, right in zip(before.cells, after.cells, strict=True):
        if is_ellipsis(right):
            at = next(term.name for term in right if term.name.text == ELLIPSIS)
            if len(right) > 1:
                report.error("misplaced-ellipsis", at, "`...` shares a cell. Put a `|` on each side of it.")
            if not is_ellipsis(left):
                report.error(
                    "unpaired-ellipsis",
                    at,
                    "This `...` has no partner on the left, so it acts as an empty cell. Add one.",
                )
        elif is_ellipsis(left):
            report.error(
                "unpaired-ellipsis",
                left[0].name,
                "This `...` has no partner on the right. Put one in the same cell there.",
            )


def _trim_right(left: CellSyntax, right: CellSyntax, names: Names, report: Reporter) -> CellSyntax:
    if _MAY_BE_IDLE.isdisjoint([term.modifier for term in right]):
        return right
    for modifier, name in right:
        if (
            modifier == "random"
            and name.text != ELLIPSIS
            and names.symbols[name.text].kind is not NameKind.PROPERTY
        ):
            report.warning(
                "random-of-one",
                name,
                f"{quote(name)} leaves `random` nothing to choose. Use a property, or `randomdir`.",
            )
    # Next keeps every `no`, on both sides.
    if names.grammar.is_next or all(term.modifier != "no" for term in right):
        return right
    _check_contradictions(right, names, report)
    absent = {term.name.text for term in left if term.modifier == "no"}
    kept: list[Term] = []
    follows_deleted = False
    for term in right:
        # Quirk: the term after a deleted one is not examined.
        follows_deleted = not follows_deleted and term.modifier == "no" and term.name.text in absent
        if not follows_deleted:
            kept.append(term)
    return tuple(kept)


def _check_contradictions(cell: CellSyntax, names: Names, report: Reporter) -> None:
    placed = {name.text for modifier, name in cell if modifier != "no" and name.text in names.slots}
    for name in {
        name.text: name for modifier, name in cell if modifier == "no" and name.text != ELLIPSIS
    }.values():
        if clash := placed.intersection(names.symbols[name.text].members):
            report.error(
                "placed-and-removed",
                name,
                f"{quote('no ' + name.text)} removes {quote(min(clash))}, which this cell also places. "
                "Remove one of the two.",
            )


def _trim_left(cell: CellSyntax, names: Names, report: Reporter) -> CellSyntax:
    if _MAY_BE_IDLE.isdisjoint([term.modifier for term in cell]) or is_ellipsis(cell):
        return cell
    occupied_layers = occupants = 0
    for modifier, name in cell:
        symbol = names.symbols[name.text]
        if modifier != "no" and (symbol.kind is not NameKind.PROPERTY or symbol.layer is not None):
            occupied_layers |= symbol.layers
            occupants |= symbol.objects
    kept = []
    for term in cell:
        symbol = names.symbols[term.name.text]
        if term.modifier == "random":
            report.error(
                "random-on-left",
                term.name,
                "`random` cannot be matched, so this term is ignored. Use it on the right.",
            )
        elif (
            term.modifier == "no"
            and not names.grammar.is_next
            and not symbol.layers & ~occupied_layers
            and not symbol.objects & occupants
        ):
            report.warning(
                "redundant-no",
                term.name,
                f"The rest of this cell leaves no room for {quote(term.name)}. "
                f"Remove {quote('no ' + term.name.text)}.",
            )
        else:
            kept.append(term)
    return tuple(kept)
