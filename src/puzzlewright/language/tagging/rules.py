"""A rule with tags becomes copies with plain names. Each step varies more slowly than the next:

    size [ > hand:size | box:size:colour ] -> [ hand:> | ]

1. a copy for each value of the prefixes (`size`);
2. one for each direction, if a name has a part such as `>`;
3. one for each member of a name that step 1 made and that is no property (`box:small:colour`);
4. two for the first part such as `horizontal`.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import product
from math import prod

from puzzlewright.language import limits
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.syntax import BracketSyntax, CellSyntax, RuleSyntax, Term, Token
from puzzlewright.language.tagging.declarations import Declarations
from puzzlewright.language.tags import Tags
from puzzlewright.language.vocabulary import ABSOLUTE, ELLIPSIS, MOVEMENT_SETS, RELATIVE

_SET_WORDS = ("horizontal", "vertical", "parallel", "perpendicular")
_LETTERS_IN_A_TERM = 100
"""Each copy may spell its names anew, so a long one counts as several terms."""


class RuleCopier:
    def __init__(self, tags: Tags, declared: Declarations, report: Reporter) -> None:
        self._tags = tags
        self._declared = declared
        self._report = report
        self._count = limits.RunningTotal(limits.LOWERED_RULES)
        self._size = limits.RunningTotal(limits.COPIED_TERMS)

    def copies(self, rule: RuleSyntax) -> Iterator[RuleSyntax]:
        if not rule.tags and all(self._is_plain(term.name.text) for term in rule.terms()):
            yield rule
            return
        size = sum(len(cell) + 1 for bracket in rule.left + rule.right for cell in bracket.cells)
        size += sum(len(name) // _LETTERS_IN_A_TERM for name in _names(rule))
        limits.COPIED_TERMS.check(size * prod(len(self._tags.values[tag]) for tag in rule.tags), rule.at.line)
        for prefixed in self._with_prefixes(rule):
            for turned in _with_directions(prefixed):
                for chosen in self._with_leftover_tags(turned):
                    for copy in _with_set_word(chosen):
                        self._count.spend(1, rule.at.line)
                        self._size.spend(size, rule.at.line)
                        yield from self._checked(self._with_all_members(copy))

    def _is_plain(self, name: str) -> bool:
        return name == ELLIPSIS or (":" not in name and name in self._declared)

    def _is_leftover(self, name: Token) -> bool:
        return name.text not in self._declared and self._tags.is_tagged(name.text)

    def _with_prefixes(self, rule: RuleSyntax) -> Iterator[RuleSyntax]:
        axes = [self._tags.values[tag] for tag in rule.tags]
        for chosen in product(*axes):
            values = dict(zip(rule.tags, chosen, strict=True))
            yield _renamed(rule, {name: self._tags.substitute(name, values) for name in _names(rule)})

    def _with_leftover_tags(self, rule: RuleSyntax) -> Iterator[RuleSyntax]:
        """A member also replaces the same name at the same place of the paired cell."""
        places = [
            (bracket, cell, position, term.name)
            for bracket, written in enumerate(rule.left)
            for cell, terms in enumerate(written.cells)
            for position, term in enumerate(terms)
            if term.modifier != "no" and self._is_leftover(term.name)
        ]
        axes = [dict.fromkeys(self._declared.members(place[-1])) for place in places]
        limits.LOWERED_RULES.check(prod(map(len, axes)), rule.at.line)
        for chosen in product(*axes):
            members = {
                (*place[:3], place[3].text): member for place, member in zip(places, chosen, strict=True)
            }
            copy = rule._replace(left=_placed(rule.left, members), right=_placed(rule.right, members))
            yield self._with_all_members(copy)

    def _with_all_members(self, rule: RuleSyntax) -> RuleSyntax:
        def spelled_out(cell: CellSyntax) -> Iterator[Term]:
            for term in cell:
                yield from (
                    Term(term.modifier, name) for name in dict.fromkeys(self._declared.members(term.name))
                )

        return (
            _mapped(rule, spelled_out) if any(self._is_leftover(term.name) for term in rule.terms()) else rule
        )

    def _checked(self, rule: RuleSyntax) -> Iterator[RuleSyntax]:
        for _, name in rule.terms():
            if name.text != ELLIPSIS and name.text not in self._declared:
                message = f"With its tags written out this rule names {quote(name)}, which is not defined."
                self._report.fatal("undefined-name", name, f"{message} Define it, or use other tags.")
                return
        yield rule


def _with_directions(rule: RuleSyntax) -> Iterator[RuleSyntax]:
    parts = {part for name in _names(rule) for part in name.split(":")[1:]}
    for direction in rule.distinct_directions(is_directional=not RELATIVE.isdisjoint(parts)):
        yield _with_parts(rule._replace(directions=(direction,)), ABSOLUTE[direction])


def _with_set_word(rule: RuleSyntax) -> Iterator[RuleSyntax]:
    """Every name with the word takes the same value, even under `no`."""
    parts = (part for name in _names(rule) for part in name.split(":")[1:])
    if word := next((part for part in parts if part in _SET_WORDS), None):
        yield from (_with_parts(rule, {word: value}) for value in MOVEMENT_SETS[rule.directions[0]][word])
    else:
        yield rule


def _names(rule: RuleSyntax) -> Iterator[str]:
    return (term.name.text for term in rule.terms())


def _with_parts(rule: RuleSyntax, values: dict[str, str]) -> RuleSyntax:
    """Replaces the parts of names that follow the stem."""
    split = (name.split(":") for name in _names(rule) if ":" in name)
    new = {
        ":".join([stem, *parts]): ":".join([stem, *(values.get(part, part) for part in parts)])
        for stem, *parts in split
    }
    return _renamed(rule, new)


def _renamed(rule: RuleSyntax, new: dict[str, str]) -> RuleSyntax:
    if all(before == after for before, after in new.items()):
        return rule
    return _mapped(
        rule,
        lambda cell: (Term(modifier, Token(new.get(name[0], name[0]), *name[1:])) for modifier, name in cell),
    )


def _mapped(rule: RuleSyntax, change: Callable[[CellSyntax], Iterable[Term]]) -> RuleSyntax:
    left, right = (
        tuple(BracketSyntax(at, tuple(tuple(change(cell)) for cell in cells)) for at, cells in side)
        for side in (rule.left, rule.right)
    )
    return rule._replace(left=left, right=right)


def _placed(
    side: tuple[BracketSyntax, ...], members: dict[tuple[int, int, int, str], Token]
) -> tuple[BracketSyntax, ...]:
    def placed(bracket: int, cell: int, terms: CellSyntax) -> CellSyntax:
        return tuple(
            Term(modifier, members.get((bracket, cell, position, name.text), name))
            for position, (modifier, name) in enumerate(terms)
        )

    return tuple(
        BracketSyntax(at, tuple(placed(bracket, *pair) for pair in enumerate(cells)))
        for bracket, (at, cells) in enumerate(side)
    )
