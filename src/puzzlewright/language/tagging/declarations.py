"""Tags in objects, the legend and the collision layers."""

import re
from collections import defaultdict
from collections.abc import Iterator

from puzzlewright.language import limits
from puzzlewright.language.grammar import Grammar
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.syntax import GameSyntax, LayerSyntax, LegendEntry, NameKind, ObjectSyntax, Token
from puzzlewright.language.tags import Tags

_CLOCKWISE = ("up", "right", "down", "left")
_ARROWS = (">", "v", "<", "^")
_WHOLE_NUMBER = re.compile(r"0|[1-9][0-9]{0,8}")


class Declarations:
    """A game's objects and legend without tags."""

    def __init__(self, game: GameSyntax, tags: Tags, grammar: Grammar, report: Reporter) -> None:
        self._tags = tags
        self._report = report
        self._total = limits.RunningTotal(limits.MEMBERS)
        self._objects: dict[str, ObjectSyntax] = {}
        self._plain: set[str] = set()
        self.legend: dict[str, LegendEntry] = {}
        for item in game.objects:
            self._add_object(item)
        self.objects = tuple(self._objects.values())
        for entry in game.legend:
            self._add_entry(entry)
        for name in (item.name for item in self.objects if grammar.case_sensitive):
            if (alias := name.text.lower()) in ("player", "background") and alias not in self:
                self.legend[alias] = LegendEntry(name._replace(text=alias), NameKind.SYNONYM, (name,))

    def __contains__(self, name: object) -> bool:
        return name in self._objects or name in self.legend

    def members(self, name: Token) -> list[Token]:
        """What an undefined name with tags stands for. Any other name stands for itself."""
        return [name] if name.text in self or not self._tags.is_tagged(name.text) else self._expand(name)

    def add_property(self, name: Token) -> None:
        """Defines a name with tags, if all that it stands for exists."""
        members = self.members(name)
        if members != [name] and all(member.text in self for member in members):
            self.legend[name.text] = LegendEntry(name, NameKind.PROPERTY, tuple(members))

    def layers(self, layer: LayerSyntax) -> Iterator[LayerSyntax]:
        """One layer for each combination of the prefixes' values, which an object has in its name."""
        for prefix in layer.prefixes:
            if prefix.text not in self._tags.values:
                advice = self._report.suggest(prefix, self._tags.values, "Define it in TAGS.")
                self._report.error("undefined-name", prefix, f"{quote(prefix)} is not a tag. {advice}")
        keyed: dict[str | None, list[Token]] = defaultdict(list)
        # A name that the line repeats counts where it first stands.
        firsts: dict[str, Token] = {}
        for name in layer.names:
            if firsts.setdefault(name.text, name) is not name:
                continue
            parts = name.text.split(":")
            places = [parts.index(prefix.text, 1) for prefix in layer.prefixes if prefix.text in parts[1:]]
            for member in self._expand(name) if places else self.members(name):
                key = ":".join(member.text.split(":")[place] for place in places)
                keyed[key if layer.prefixes and len(parts) > 1 else None].append(member)
        # Quirk: the layers whose key is one whole number come first, ascending.
        numbers = sorted((key for key in keyed if key and _WHOLE_NUMBER.fullmatch(key)), key=int)
        group = layer.group
        for found in dict.fromkeys([*numbers, *keyed] or [None]):
            yield LayerSyntax(tuple(keyed[found]), group=group)
            group = None

    def _expand(self, name: Token) -> list[Token]:
        names = self._tags.expand(name.text, name.line)
        self._total.spend(len(names), name.line)
        return [name._replace(text=text) for text in names]

    def _add_object(self, item: ObjectSyntax) -> None:
        name = item.name
        if self._tags.is_tagged(name.text):
            members = self._expand(name)
            self.legend[name.text] = LegendEntry(name, NameKind.PROPERTY, tuple(members))
            for turns, member in enumerate(dict.fromkeys(members)):
                if member.text not in self._plain:
                    self._define(self._specialised(item, member, turns))
        elif name.text in self._plain:
            self._report_repeat(name, self._objects[name.text].name)
        else:
            self._plain.add(name.text)
            self._objects[name.text] = self._specialised(item, name, 0)
        limits.OBJECTS.check(len(self._objects), name.line)

    def _define(self, item: ObjectSyntax) -> None:
        """A later definition with tags and no sprite keeps the earlier one's."""
        if not item.rows and (earlier := self._objects.get(item.name.text)):
            item = item._replace(rows=earlier.rows, modifiers=item.modifiers or earlier.modifiers)
        self._objects[item.name.text] = item

    def _specialised(self, item: ObjectSyntax, name: Token, turns: int) -> ObjectSyntax:
        """One of a definition's objects. Its modifiers take its tags' values, and arrows turn with it."""
        pairs = zip(item.name.text.split(":"), name.text.split(":"), strict=False)
        values = {written: value for written, value in pairs if written in self._tags}
        values |= {arrow: _CLOCKWISE[(turns + more) % 4] for more, arrow in enumerate(_ARROWS)}

        def argument(keyword: str, text: str) -> str:
            if keyword == "text":
                return text
            if keyword == "copy":
                stem, colon, parts = text.partition(":")
                return stem + colon + self._tags.substitute(parts, values)
            return self._tags.substitute(text, values)

        modifiers = (
            each._replace(argument=argument(each.keyword.text, each.argument)) for each in item.modifiers
        )
        return item._replace(name=name, modifiers=tuple(modifiers))

    def _add_entry(self, entry: LegendEntry) -> None:
        if earlier := self._objects.get(entry.name.text) or self.legend.get(entry.name.text):
            self._report_repeat(entry.name, earlier.name)
            return
        operands = tuple(member for operand in entry.operands for member in self.members(operand))
        if operands != entry.operands and entry.kind is NameKind.AGGREGATE:
            message = "A name with tags means any one of its objects, so it cannot be part of an `and`."
            self._report.error("property-in-aggregate", entry.name, f"{message} Choose one object.")
            return
        kind = entry.kind if operands == entry.operands else NameKind.PROPERTY
        self.legend[entry.name.text] = LegendEntry(entry.name, kind, operands)

    def _report_repeat(self, name: Token, earlier: Token) -> None:
        message = f"{quote(name)} is already defined on line {earlier.line}, so this is ignored. Rename it."
        self._report.error("repeated-name", name, message)
