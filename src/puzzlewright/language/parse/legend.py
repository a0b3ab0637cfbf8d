"""LEGEND: synonyms, aggregates and properties."""

import re

from puzzlewright.language.grammar import Grammar
from puzzlewright.language.lexer import Line
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.syntax import LegendEntry, NameKind, Token

_NAME = re.compile(r" *([^ =]+) *(=?)")
_JOINERS = {"and": NameKind.AGGREGATE, "or": NameKind.PROPERTY}
_FORMS = "Write `name = a`, `name = a and b` or `name = a or b`."


def parse_legend(lines: list[Line], grammar: Grammar, report: Reporter) -> tuple[LegendEntry, ...]:
    return tuple(entry for line in lines if (entry := _parse_entry(line, grammar, report)))


def _parse_entry(line: Line, grammar: Grammar, report: Reporter) -> LegendEntry | None:
    found = _NAME.match(line.code)
    if not found or not found[2]:
        report.error(
            "legend-syntax", line.token(), f"This entry has no `=` after its name, so it is ignored. {_FORMS}"
        )
        return None
    name = line.token(*found.span(1))
    words = _words(name, line.tokens(grammar.name_or_junk, found.end()), grammar, report)
    kind = _kind([word._replace(text=word.text.lower()) for word in words[1::2]], report)
    if not words or not kind:
        return None
    operands = _without_itself(name, words[::2], grammar, report)
    return LegendEntry(name, kind if len(operands) > 1 else NameKind.SYNONYM, operands) if operands else None


def _words(name: Token, tokens: list[Token], grammar: Grammar, report: Reporter) -> list[Token]:
    """Operands with joiners between them, or nothing if the entry has to be dropped."""
    if tokens and not grammar.name.fullmatch(tokens[-1].text):
        junk = tokens.pop()
        junk = junk._replace(text=junk.text.rstrip(" "))
        if len(tokens) % 2:
            report.error(
                "legend-syntax", junk, f"Expected `and` or `or`, so {quote(junk)} is skipped. {_FORMS}"
            )
            return tokens
        report.error(
            "legend-syntax",
            junk,
            f"{quote(junk)} is not a word, so the entry is ignored. Name objects by words.",
        )
    elif len(tokens) % 2:
        return tokens
    else:
        message = f"The entry for {quote(name)} is unfinished, so it is ignored. {_FORMS}"
        report.error("legend-syntax", tokens[-1] if tokens else name, message)
    return []


def _kind(joiners: list[Token], report: Reporter) -> NameKind | None:
    if not joiners:
        return NameKind.SYNONYM
    kind = _JOINERS.get(joiners[0].text)
    other = next((joiner for joiner in joiners if not kind or joiner.text != joiners[0].text), None)
    if other is None:
        return kind
    if other.text in _JOINERS:
        report.error(
            "mixed-joiners", other, "One entry cannot mix `and` with `or`. Give each part a name of its own."
        )
    else:
        report.error("legend-syntax", other, f"Expected `and` or `or`, not {quote(other)}. {_FORMS}")
    # Quirk: an aggregate survives, as if every joiner were `and`.
    return kind if kind is NameKind.AGGREGATE else None


def _without_itself(
    name: Token, operands: list[Token], grammar: Grammar, report: Reporter
) -> tuple[Token, ...]:
    seen: set[str] = set()
    for operand in operands:
        if operand.text == name.text:
            report.error(
                "circular-name",
                operand,
                f"{quote(name)} cannot be defined by itself. Give the entry a new name.",
            )
        elif operand.text in seen and not grammar.is_next:  # There it counts when properties are paired.
            report.warning("repeated-operand", operand, f"{quote(operand)} is listed twice. Remove one.")
        seen.add(operand.text)
    return tuple(operand for operand in operands if operand.text != name.text)
