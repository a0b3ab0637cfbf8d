"""The settings ahead of the first section."""

import re

from puzzlewright.language.grammar import Grammar
from puzzlewright.language.lexer import Line
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.syntax import Setting, Token
from puzzlewright.language.vocabulary import FLAGS, NEXT_FLAGS, NEXT_VALUED_KEYS, SECTIONS, VALUED_KEYS

_KEY = re.compile(r" *(\w+)")


def parse_prelude(lines: list[Line], grammar: Grammar, report: Reporter) -> tuple[Setting, ...]:
    """One setting per key: the last."""
    settings: dict[str, Setting] = {}
    for line in lines:
        if setting := _parse_setting(line, grammar, report):
            key = setting.key
            if key.text in settings and key.text in VALUED_KEYS + NEXT_VALUED_KEYS:
                earlier = settings[key.text].key.line
                report.warning(
                    "repeated-setting",
                    key,
                    f"This replaces the {quote(key)} on line {earlier}. Remove one of them.",
                )
            settings[key.text] = setting
    return tuple(settings.values())


def _parse_setting(line: Line, grammar: Grammar, report: Reporter) -> Setting | None:
    found = _KEY.match(line.code)
    keys = VALUED_KEYS + FLAGS + (NEXT_VALUED_KEYS + NEXT_FLAGS if grammar.is_next else ())
    if not found or found[1] not in keys:
        advice = "Remove it, or put it in parentheses to make it a comment."
        advice = report.suggest(found[1], keys + SECTIONS, advice) if found else advice
        at = line.token(*found.span(1)) if found else line.token()
        is_harmless = grammar.is_next and _KEY.fullmatch(line.token().text)
        (report.warning if is_harmless else report.error)(
            "unknown-setting",
            at,
            f"{quote(at)} is not a setting, so it is ignored. {advice}",
        )
        return None
    key = line.token(*found.span(1))
    value = line.token(found.end(), line.comment)
    if key.text in FLAGS:
        if (extra := line.token(found.end())).text:
            report.warning(
                "text-after-flag", extra, f"{quote(key)} is on whatever follows it. Remove {quote(extra)}."
            )
        return Setting(key, value._replace(text=""))
    if not value.text and key.text not in NEXT_FLAGS:
        report.error("no-value", key, f"{quote(key)} has no value, so it is ignored. Write one after it.")
        return None
    if (extra := line.token(line.comment)).text:
        report.warning(
            "text-after-comment",
            extra,
            f"A value ends at its first `(`, so {quote(extra)} is lost. Move the comment.",
        )
    return Setting(key, Token(line.original(found.end(), line.comment), value.line, value.column))
