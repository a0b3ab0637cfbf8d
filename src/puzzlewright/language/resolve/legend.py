"""What each name stands for, as lists of object names.

A name should be defined once, and before it is used. Published games break both rules and still
run, and such a name then means different things in different places: the legend and the layers
take its *first* definition (`Meanings.first`), and rules its *last* (`Meanings.last`).
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from puzzlewright.language import limits
from puzzlewright.language.grammar import Grammar
from puzzlewright.language.report import TOLERATED_ERRORS, Reporter, quote
from puzzlewright.language.syntax import GameSyntax, LegendEntry, NameKind, Token
from puzzlewright.language.vocabulary import KEYWORDS

_FIRST_CHOICE = (NameKind.OBJECT, NameKind.SYNONYM, NameKind.AGGREGATE, NameKind.PROPERTY)


class Meaning(NamedTuple):
    kind: NameKind
    """Never a synonym, which takes the kind of its target."""
    members: tuple[str, ...]
    """In the order of expansion. An object is its own only member. Members are objects, except that a
    faulty aggregate may list a property."""


class FlatEntry(NamedTuple):
    name: Token
    kind: NameKind
    members: tuple[str, ...]
    """A synonym's target as written, or the operands flattened as far as they were defined."""


class Meanings(NamedTuple):
    objects: frozenset[str]
    entries: tuple[FlatEntry, ...]
    first: dict[str, Meaning]
    last: dict[str, Meaning]
    listed: dict[str, tuple[str, ...]]
    """In Next, each name's members with their repeats, by which properties are paired."""


def resolve_legend(game: GameSyntax, grammar: Grammar, report: Reporter) -> Meanings:
    _check_names(game, report)
    objects = frozenset(item.name.text for item in game.objects)
    budget = limits.RunningTotal(limits.MEMBERS)
    first = {name: Meaning(NameKind.OBJECT, (name,)) for name in objects}
    defined_as = dict.fromkeys(objects, NameKind.OBJECT)
    entries = []
    for written in game.legend:
        meaning = _flatten(written, first, budget, report)
        name = written.name.text
        members = (written.operands[0].text,) if written.kind is NameKind.SYNONYM else meaning.members
        entries.append(FlatEntry(written.name, written.kind, members))
        if name not in first or _FIRST_CHOICE.index(written.kind) < _FIRST_CHOICE.index(defined_as[name]):
            first[name], defined_as[name] = meaning, written.kind
    last = _LastMeanings(objects, entries, budget).all()
    return Meanings(objects, tuple(entries), first, last, _listed(game, budget) if grammar.is_next else {})


def _listed(game: GameSyntax, budget: limits.RunningTotal) -> dict[str, tuple[str, ...]]:
    listed: dict[str, tuple[str, ...]] = {item.name.text: (item.name.text,) for item in game.objects}
    for name, kind, operands in game.legend:
        if kind is not NameKind.AGGREGATE:
            parts = [listed.get(operand.text, ()) for operand in operands]
            budget.spend(sum(map(len, parts)), name.line)
            listed[name.text] = tuple(member for part in parts for member in part)
    return listed


def _check_names(game: GameSyntax, report: Reporter) -> None:
    names = [item.name for item in game.objects] + [entry.name for entry in game.legend]
    earlier: dict[str, Token] = {}
    for name in sorted(names, key=lambda name: (name.line, name.column)):
        if name.text in KEYWORDS:
            report.warning(
                "keyword-as-name",
                name,
                f"{quote(name)} is a keyword, and may be read as one in a rule. Prefer another name.",
            )
        if (original := earlier.setdefault(name.text, name)) is not name:
            report.error(
                "repeated-name",
                name,
                f"{quote(name)} is already defined on line {original.line}. Rename one of them.",
            )


def _flatten(
    entry: LegendEntry, known: dict[str, Meaning], budget: limits.RunningTotal, report: Reporter
) -> Meaning:
    parts: list[tuple[str, ...]] = []
    for operand in entry.operands:
        meaning = known.get(operand.text)
        if meaning is None:
            advice = report.suggest(operand, known, "Define it above this line.")
            report.error("undefined-name", operand, f"{quote(operand)} is not defined yet. {advice}")
            meaning = Meaning(NameKind.OBJECT, (operand.text,))
        if entry.kind is NameKind.SYNONYM:
            return meaning
        if entry.kind is NameKind.PROPERTY and meaning.kind is NameKind.AGGREGATE:
            message = (
                f"{quote(operand)} is made with `and`, so it is left out of this `or`. List single objects."
            )
            report.error("aggregate-in-property", operand, message)
        elif entry.kind is NameKind.AGGREGATE and meaning.kind is NameKind.PROPERTY:
            message = (
                f"{quote(operand)} is made with `or`, so it cannot be part of an `and`. Choose one object."
            )
            report.error("property-in-aggregate", operand, message)
            parts.append((operand.text,))
        else:
            budget.spend(len(meaning.members), operand.line)
            parts.append(meaning.members)
    return _combine(entry.kind, parts)


def _combine(kind: NameKind, parts: Iterable[tuple[str, ...]]) -> Meaning:
    members = [member for part in parts for member in part]
    if kind is NameKind.PROPERTY:
        # Of equal expansions only the last survives, so a member counts in its last position.
        return Meaning(kind, tuple(dict.fromkeys(reversed(members)))[::-1])
    # One repeat makes an aggregate impossible. More would only let nested ones grow without bound.
    seen: Counter[str] = Counter()
    kept = []
    for member in members:
        seen[member] += 1
        if seen[member] <= 2:
            kept.append(member)
    return Meaning(kind, tuple(kept))


class _LastMeanings:
    """Resolves names once the whole legend is known. A name with no usable meaning is left out."""

    def __init__(
        self, objects: frozenset[str], entries: list[FlatEntry], budget: limits.RunningTotal
    ) -> None:
        self._objects = objects
        self._budget = budget
        self._entries: dict[str, FlatEntry] = {}
        for kind in (NameKind.PROPERTY, NameKind.SYNONYM, NameKind.AGGREGATE):
            self._entries |= {entry.name.text: entry for entry in entries if entry.kind is kind}
        self._known: dict[str, Meaning | None] = {}

    def all(self) -> dict[str, Meaning]:
        names = (*self._objects, *self._entries)
        return {name: meaning for name in names if (meaning := self._meaning(name, 0))}

    def _meaning(self, name: str, depth: int) -> Meaning | None:
        path = []
        while name not in self._known:
            # Until it is resolved a name stands for its object, if any, which also ends cycles.
            self._known[name] = Meaning(NameKind.OBJECT, (name,)) if name in self._objects else None
            path.append(name)
            entry = self._entries.get(name)
            if entry and entry.kind is NameKind.SYNONYM:
                name = entry.members[0]
            elif entry:
                self._known[name] = self._compound(entry, depth) or self._known[name]
        for step in path:
            self._known[step] = self._known[name]
        return self._known[name]

    def _compound(self, entry: FlatEntry, depth: int) -> Meaning | None:
        parts: list[tuple[str, ...]] = []
        for member in entry.members:
            # Each step down follows a name that was defined twice or too late, which cost an error.
            is_defined = member in self._entries and depth <= TOLERATED_ERRORS
            meaning = self._meaning(member, depth + 1) if is_defined else None
            if meaning and meaning.kind in (NameKind.OBJECT, entry.kind):
                self._budget.spend(len(meaning.members), entry.name.line)
                parts.append(meaning.members)
            elif member in self._objects or (meaning and entry.kind is NameKind.AGGREGATE):
                parts.append((member,))
        return _combine(entry.kind, parts) if parts else None
