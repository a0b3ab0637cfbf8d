"""TAGS and MAPPINGS, which only PuzzleScript Next has."""

import re
from collections.abc import Iterator

from puzzlewright.language import limits
from puzzlewright.language.lexer import Line
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.syntax import Token
from puzzlewright.language.tags import TagMapping, Tags

WORD_OR_SIGN = re.compile(r"=>|->|=|(?:(?!->)[^ =,])+")


def parse_tags(tag_lines: list[Line], mapping_lines: list[Line], report: Reporter) -> Tags:
    tags = Tags()
    total = limits.RunningTotal(limits.MEMBERS)
    for line in tag_lines:
        name, *rest = line.tokens(WORD_OR_SIGN) or [line.token()]
        if len(rest) < 2 or rest[0].text != "=":
            report.error("tag-syntax", line.token(), "This tag is ignored. Write `name = value value`.")
        elif _is_new(name, tags, report):
            values = [tags.values.get(word.text, (word.text,)) for word in rest[1:]]
            total.spend(sum(map(len, values)), line.number)
            tags.values[name.text] = tuple(value for some in values for value in some)
    for name, mapping in _mappings(mapping_lines, tags, report):
        if _is_new(name, tags, report):
            tags.mappings[name.text] = mapping
    return tags


def _is_new(name: Token, tags: Tags, report: Reporter) -> bool:
    if name.text in tags:
        report.error("repeated-name", name, f"{quote(name)} is already a tag or a mapping. Rename it.")
    return name.text not in tags


def _mappings(lines: list[Line], tags: Tags, report: Reporter) -> Iterator[tuple[Token, TagMapping]]:
    form = "Write `tag => name`, and under it `values -> results` with one result for each value."
    remaining = iter(lines)
    for line in remaining:
        head = line.tokens(WORD_OR_SIGN)
        body = next(remaining, None) if len(head) == 3 and head[1].text == "=>" else None
        words = [word.text for word in body.tokens(WORD_OR_SIGN)] if body else []
        count = len(words) // 2
        if not count or len(words) % 2 == 0 or words[count] != "->":
            report.error("mapping-syntax", (body or line).token(), f"This mapping is ignored. {form}")
        elif head[0].text not in tags.values:
            advice = report.suggest(head[0], tags.values, "Define it in TAGS.")
            report.error("undefined-name", head[0], f"{quote(head[0])} is not a tag. {advice}")
        else:
            yield head[2], TagMapping(head[0].text, dict(zip(words[:count], words[count + 1 :], strict=True)))
