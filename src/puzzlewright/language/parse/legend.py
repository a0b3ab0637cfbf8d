"""LEGEND: synonyms, aggregates and properties."""

import re

from puzzlewright.language.lexer import Line
from puzzlewright.language.report import Report, quote
from puzzlewright.language.syntax import Kind, LegendEntry, Token

_NAME = re.compile(r" *([^ =]+) *(=?)")
_WORD_OR_JUNK = re.compile(r"\w+|[^ ].*")
_WORD = re.compile(r"\w+")
_JOINERS = {"and": Kind.AGGREGATE, "or": Kind.PROPERTY}
_FORMS = "Write `name = a`, `name = a and b` or `name = a or b`."


def parse_legend(lines: list[Line], report: Report) -> tuple[LegendEntry, ...]:
    return tuple(entry for line in lines if (entry := _parse_entry(line, report)))


def _parse_entry(line: Line, report: Report) -> LegendEntry | None:
    found = _NAME.match(line.code)
    if not found or not found[2]:
        report.error(line.token(), f"This entry has no `=` after its name, so it is ignored. {_FORMS}")
        return None
    name = line.token(*found.span(1))
    words = line.tokens(_WORD_OR_JUNK, found.end())
    if not _is_well_formed(name, words, report):
        return None
    operands, joiners = words[::2], words[1::2]
    kind = _JOINERS[joiners[0].text] if joiners else Kind.SYNONYM
    if other := next((joiner for joiner in joiners if joiner.text != joiners[0].text), None):
        report.error(other, "One entry cannot mix `and` with `or`. Give each part a name of its own.")
        if kind is Kind.PROPERTY:
            return None
    others = _without_itself(name, operands, report)
    return LegendEntry(name, kind if len(others) > 1 else Kind.SYNONYM, others) if others else None


def _is_well_formed(name: Token, words: list[Token], report: Report) -> bool:
    for position, word in enumerate(words):
        if position % 2 and word.text not in _JOINERS:
            report.error(
                word, f"Expected `and` or `or`, not {quote(word)}, so the entry is ignored. {_FORMS}"
            )
            return False
        if not _WORD.fullmatch(word.text):
            report.error(
                word,
                f"{quote(word)} is not a name, so the entry is ignored. After the `=`, name objects by "
                "words, not by punctuation.",
            )
            return False
    if len(words) % 2 == 0:
        report.error(words[-1] if words else name, f"The entry for {quote(name)} is unfinished. {_FORMS}")
        return False
    return True


def _without_itself(name: Token, operands: list[Token], report: Report) -> tuple[Token, ...]:
    seen: set[str] = set()
    for operand in operands:
        if operand.text == name.text:
            report.error(operand, f"{quote(name)} cannot be defined by itself. Give the entry a new name.")
        elif operand.text in seen:
            report.warning(operand, f"{quote(operand)} is listed twice. Remove one.")
        seen.add(operand.text)
    return tuple(operand for operand in operands if operand.text != name.text)
