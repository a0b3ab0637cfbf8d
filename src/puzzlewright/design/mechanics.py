"""A game's mechanics: its labels or, if it has none, the lines of rules that work together.

Lines work together if they
- are joined with `+`;
- stand in one paragraph under a comment;
- follow one another and name the same things, as the four directions of one rule do;
- make or read a *helper*, an object that rules make and no glyph places; or
- would get the same name.

If that leaves many mechanics, every paragraph is joined, and so are the paragraphs without a comment that
stand under one title. Lines that only decorate are no mechanic.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import lru_cache, reduce
from itertools import pairwise
from operator import or_
from typing import TypeAlias

from puzzlewright.analysis.facts import Facts, cells_of
from puzzlewright.analysis.relevance import find_relevance
from puzzlewright.engine import Game
from puzzlewright.errors import InputError
from puzzlewright.language.definition import Definition
from puzzlewright.language.rules import ObjectSet, Phase, Variant, members

Mechanics: TypeAlias = dict[str, frozenset[int]]
"""Each one's name, with its lines."""

_FEW_MECHANICS = 12
_FEWEST_TITLES = 3
_MOST_SHARERS = 4
"""A helper in more parts of the rules than this is scratch space, and does not join them."""
_WORD = re.compile(r"[^\W\d_][^\W_]*")
_TITLE = re.compile(r"(\(|//)[\W_]*[^\W\d_][^\[\]]{0,70}")
_PUSH = re.compile(r"\[\s*>[^|\]]*\|[^|>\]]*\]\s*->\s*\[[^|\]]*\|\s*>")
_SMALL_WORDS = re.compile(
    "a|an|the|and|or|of|on|in|to|is|are|be|it|its|if|when|for|with|by|at|as|you|we|i|this|that|can|will|rules?"
)


def find_mechanics(game: Game) -> Mechanics:
    """In the order of their first lines. Every name could be a label."""
    return dict(game.definition.labels or discover_mechanics(game.definition))


def select_mechanics(game: Game, rules: Iterable[str | int] | None) -> Mechanics:
    """Those that have these names, or hold these lines; all for None. Raises `InputError`."""
    known = find_mechanics(game)
    if rules is None:
        return known
    chosen = {}
    for rule in [rules] if isinstance(rules, str | int) else rules:
        name = str(rule).strip().lower()
        if name in known:
            chosen[name] = known[name]
        elif name.isdecimal():
            line = game.rule_lines(name)
            holders = [other for other in known if line <= known[other]]
            chosen |= {holders[0]: known[holders[0]]} if holders else {f"line-{min(line)}": line}
        else:
            listed = f"The mechanics are {', '.join(known)}." if known else "This game has no mechanics."
            raise InputError(f"{name[:40]!r} is neither a mechanic nor a rule's line. {listed}")
    return chosen


def without_lines(game: Game, lines: Collection[int]) -> Game:
    """The game with those lines deleted. Groups and loops keep their places, even if left empty."""
    return _without_lines(game, frozenset(lines))


@lru_cache(maxsize=128)
def _without_lines(game: Game, lines: frozenset[int]) -> Game:
    def rest(phase: Phase) -> Phase:
        groups = (
            group._replace(variants=tuple(variant for variant in group.variants if variant.line not in lines))
            for group in phase.groups
        )
        return phase._replace(groups=tuple(groups))

    whole = game.definition
    return Game(replace(whole, rules=rest(whole.rules), late_rules=rest(whole.late_rules)), game.name)


@lru_cache(maxsize=16)
def discover_mechanics(definition: Definition) -> Mechanics:
    """The lines that work together, whatever their labels."""
    return _Rules(definition).mechanics()


class _Rules:
    def __init__(self, definition: Definition) -> None:
        self._definition, self._facts = definition, Facts(definition)
        self._text = ["", *definition.source.lower().split("\n")]
        self._names = {name.lower(): things for name, things in definition.names.items()}
        self._variants: dict[int, list[Variant]] = defaultdict(list)
        for variant in sorted(self._facts.variants, key=lambda variant: variant.line):
            self._variants[variant.line].append(variant)
        self._part_of = {line: frozenset([line]) for line in self._variants}
        self._headings = {line: heading for line in self._variants if (heading := self._heading(line))}
        made = _union(self._made(line) for line in self._variants)
        self._helpers = made & ~_union(definition.glyphs.values()) & ~definition.player.objects

    def mechanics(self) -> Mechanics:
        live, _ = self._facts.reachable((1 << len(self._definition.objects)) - 1)
        relevance = find_relevance(self._facts, live, self._facts.variants)
        self._join_neighbours()
        self._join_by_helpers(self._helpers & relevance.facts)
        # An `again` changes nothing by itself, and yet it is what makes a thing slide or fall.
        mattering = {v.line for v in self._facts.variants if v in relevance.variants or "again" in v.commands}
        found = self._named_parts(mattering)
        if len(found) > _FEW_MECHANICS:
            for above, line in pairwise(self._variants):
                if self._is_beside(above, line):
                    self._join([above, line])
            self._use_titles()
            found = self._named_parts(mattering)
        return found

    def _named_parts(self, mattering: set[int]) -> Mechanics:
        found: Mechanics = defaultdict(frozenset)
        for part in dict.fromkeys(self._part_of.values()):
            if part & mattering:
                found[self._name(sorted(part))] |= part
        return dict(found)

    def _use_titles(self) -> None:
        """Gives each paragraph with no comment the title of its part of the rules, if they have titles."""
        first, last = min(self._variants), max(self._variants)
        titles = [
            number
            for number in range(max(1, first - 4), last)
            if _TITLE.fullmatch(self._text[number].strip()) and not self._text[number + 1].strip()
        ]
        for part in set(self._part_of.values()) if len(titles) >= _FEWEST_TITLES else ():
            if part.isdisjoint(self._headings) and (above := [at for at in titles if at < min(part)]):
                self._headings[min(part)] = self._text[above[-1]]

    def _is_beside(self, above: int, line: int) -> bool:
        return all(map(str.strip, self._text[above:line])) and line not in self._headings

    def _join(self, lines: Iterable[int]) -> None:
        part = frozenset().union(*(self._part_of[line] for line in lines))
        self._part_of |= dict.fromkeys(part, part)

    def _join_neighbours(self) -> None:
        for group in self._definition.rules.groups + self._definition.late_rules.groups:
            self._join({variant.line for variant in group.variants})
        has_heading = False
        for above, line in pairwise(self._variants):
            is_beside = self._is_beside(above, line)
            has_heading = is_beside and (has_heading or above in self._headings)
            if has_heading or (is_beside and self._stems(above) == self._stems(line)):
                self._join([above, line])

    def _join_by_helpers(self, helpers: ObjectSet) -> None:
        users = defaultdict(list)
        for line, variants in self._variants.items():
            patterns = {cell.pattern for variant in variants for cell in cells_of(variant)}
            read = _union(p.present | _union(s for s in p.any_of if not s & ~helpers) for p in patterns)
            for thing in members((read | self._made(line)) & helpers):
                users[thing].append(line)
        few = [lines for lines in users.values() if len({*map(self._part_of.get, lines)}) <= _MOST_SHARERS]
        for lines in few:
            self._join(lines)

    def _made(self, line: int) -> ObjectSet:
        """The objects that a line places without having matched them."""
        made = 0
        for variant in self._variants[line]:
            cells = [self._facts.of(cell) for cell in cells_of(variant)]
            made |= _union(cell.may_set for cell in cells) & ~_union(cell.needs for cell in cells)
        return made & (1 << len(self._definition.objects)) - 1

    def _heading(self, line: int) -> str | None:
        """The comment that stands just above a line."""
        for text in map(str.strip, self._text[line - 1 : 0 : -1]):
            if not text or "->" in text:
                break
            if text.startswith(("(", "//")) and _WORD.search(text):
                return text
            if text.strip("=-*() ") not in ("", "startloop") and not text.endswith(")"):
                break
        return None

    def _named(self, line: int) -> list[str]:
        """The things that a line names, as it spells them, but for those that it wants absent."""
        words = re.findall(r"[\w:]+", re.split(r"\(|//|\bmessage\b", self._text[line])[0])
        named = (word for last, word in pairwise(["", *words]) if word in self._names and last != "no")
        return [*dict.fromkeys(named)]

    def _stems(self, line: int) -> set[str]:
        return {_stem(name) for name in self._named(line)}

    def _name(self, lines: list[int]) -> str:
        """From its comment, or else from the objects of its first rule."""
        named = [name for line in lines for name in self._named(line)]
        helpers = [_stem(name) for name in named if not self._names[name] & ~self._helpers]
        comments = [self._headings[line] for line in lines if line in self._headings]
        comments += re.findall(r"\][^\]]*(\([^\[]*\))\s*$", self._text[lines[0]])
        if comments:
            clause = re.split(r"[,.:;!?]\s", comments[0])[0].replace("'", "")
            words = [word for word in _WORD.findall(clause) if not _SMALL_WORDS.fullmatch(word)]
            topics = [name for name in helpers if len(name) > 3 and any(w.startswith(name) for w in words)]
            if words:
                return "-".join(
                    words
                    if len(words) <= 2
                    else topics[:1] or words[: 3 if len(words) == 3 and len(clause) < 32 else 2]
                )
        things = [_stem(name) for name in self._named(lines[0])]
        words = [*dict.fromkeys(word for thing in things for word in _WORD.findall(thing))]
        if len(words) > 1 and _PUSH.search(self._text[lines[0]]):
            return f"push-{words[1]}"
        return "-".join(words[:2]) or "rule"


def _stem(name: str) -> str:
    """Without a direction or a number at its end."""
    return re.sub(r"(?<=\w{3})[_:]?(up|down|left|right|\d+|[_:][udlr])$", "", name)


def _union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)
