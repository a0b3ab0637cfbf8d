"""The tags and mappings of PuzzleScript Next: lists of words that a part of a name can stand for."""

from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import NamedTuple

from puzzlewright.language import limits

_AXES = {"horizontal": ("right", "left"), "vertical": ("up", "down")}
_BUILT_IN = {"directions": ("up", "right", "down", "left"), **_AXES}


class TagMapping(NamedTuple):
    tag: str
    results: dict[str, str]
    """For values of the tag."""


@dataclass(frozen=True)
class Tags:
    values: dict[str, tuple[str, ...]] = field(default_factory=_BUILT_IN.copy)
    mappings: dict[str, TagMapping] = field(default_factory=dict)
    _text: limits.RunningTotal = field(default_factory=lambda: limits.RunningTotal(limits.TAGGED_TEXT))

    def __contains__(self, word: object) -> bool:
        return word in self.values or word in self.mappings

    def is_tagged(self, name: str) -> bool:
        return ":" in name and any(part in self for part in name.split(":")[1:])

    def expand(self, name: str, line: int) -> list[str]:
        """The names that a name with tags stands for.

        Tags vary more slowly than mappings, and the leftmost of each most slowly. Quirk: a tag that is
        written twice, `horizontal` and `vertical` make each name come up more than once.
        """
        stem, *parts = name.split(":")
        words = [part for part in parts if part in self.values]
        axes = [self.values[word] for word in words]
        for part in parts:
            if part in self.mappings or part in _AXES:
                words.append(part)
                axes.append(_AXES.get(part) or tuple(self.mappings[part].results.values()))
        count = prod(map(len, axes))
        limits.TAGGED_NAMES.check(count, line)
        limits.MEMBERS.check(count * len(parts), line)
        self._text.spend(count * (len(name) + sum(max(map(len, axis)) for axis in axes)), line)
        chosen = (dict(zip(words[::-1], values[::-1], strict=True)) for values in product(*axes))
        return [":".join([stem, *(value.get(part, part) for part in parts)]) for value in chosen]

    def substitute(self, name: str, values: dict[str, str]) -> str:
        """Gives some tags a value each, and the mappings from them their results, in every part."""

        def replaced(part: str) -> str:
            if (mapping := self.mappings.get(part)) and mapping.tag in values:
                return mapping.results.get(values[mapping.tag], part)
            return values.get(part, part)

        parts = [replaced(part) for part in name.split(":")]
        self._text.spend(sum(map(len, parts)) + len(parts), None)
        return ":".join(parts)
