"""The words that the parsers take for names."""

from collections.abc import Iterator

from puzzlewright.language import limits
from puzzlewright.language.grammar import Grammar
from puzzlewright.language.syntax import LegendEntry, ObjectSyntax
from puzzlewright.language.tags import Tags
from puzzlewright.language.vocabulary import RELATIVE


class Scope:
    """The declared names; and in Next also what may become one when its tags are written out."""

    def __init__(
        self,
        objects: tuple[ObjectSyntax, ...],
        legend: tuple[LegendEntry, ...],
        tags: Tags | None,
        grammar: Grammar,
    ) -> None:
        self.grammar = grammar
        self.tags = tags
        self._names = {item.name.text for item in objects} | {entry.name.text for entry in legend}
        total = limits.RunningTotal(limits.MEMBERS)
        for item in objects if tags else ():
            if tags and tags.is_tagged(item.name.text):
                members = tags.expand(item.name.text, item.name.line)
                parts = 1 + len(item.colors) + len(item.modifiers) + len(item.rows)
                total.spend(len(members) * parts, item.name.line)
                self._names.update(members)
            if grammar.case_sensitive and item.name.text.lower() in ("player", "background"):
                self._names.add(item.name.text.lower())

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __contains__(self, word: str) -> bool:
        if word in self._names:
            return True
        if (tags := self.tags) is None:
            return False
        stem, *parts = word.split(":")
        return stem in tags or any(part in tags or part in RELATIVE for part in parts)
