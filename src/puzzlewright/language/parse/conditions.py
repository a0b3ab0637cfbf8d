"""WINCONDITIONS: `all|some|no NAME [on NAME]`."""

import re

from puzzlewright.language.lexer import Line
from puzzlewright.language.parse.scope import Scope
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.syntax import ConditionSyntax, Token
from puzzlewright.language.vocabulary import QUANTIFIERS

_RUN = re.compile(r"[^ ]+")
_FORMS = "Write `all target on crate`, `some gem` or `no gem`."
_QUANTIFIER, _SUBJECT, _ON, _OTHER = range(4)


def parse_conditions(lines: list[Line], names: Scope, report: Reporter) -> tuple[ConditionSyntax, ...]:
    found = (_parse_condition(line, names, report) for line in lines if not line.follows_stray)
    return tuple(condition for condition in found if condition)


def _parse_condition(line: Line, names: Scope, report: Reporter) -> ConditionSyntax | None:
    _check_words(line.tokens(names.grammar.name_or_junk), names, report)
    runs = _RUN.finditer(line.text, *line.statement(names.grammar))
    words = [Token(run[0], line.number, run.start() + 1) for run in runs]
    if len(words) < 2:
        report.error(
            "condition-syntax", line.token(), f"This win condition names nothing, so it is ignored. {_FORMS}"
        )
        return None
    subject = words[_SUBJECT]
    on = words[_OTHER] if len(words) == 4 else None
    unknown = [word for word in (subject, on) if word and word.text not in names]
    for word in unknown:
        _report_unknown(word, names, report, "undefined-in-condition")
    if len(words) == 3 and words[_ON].text == "on":
        report.warning("condition-syntax", words[_ON], "No name follows `on`, so it is ignored. Add one.")
    return None if unknown else ConditionSyntax(words[_QUANTIFIER], subject, on)


def _check_words(words: list[Token], names: Scope, report: Reporter) -> None:
    """Looks at the whole line, though the condition ends at a comment."""
    for position, word in enumerate(words):
        if not names.grammar.name.fullmatch(word.text):
            report.error(
                "condition-syntax",
                word,
                f"A win condition is made of words, and {quote(word)} is none. {_FORMS}",
            )
        elif position == _QUANTIFIER and word.text.lower() not in QUANTIFIERS:
            advice = report.suggest(word, QUANTIFIERS, "Start with `all`, `some` or `no`.")
            report.error(
                "condition-syntax",
                word,
                f"{quote(word)} cannot start a win condition, and is read as `some`. {advice}",
            )
        elif position == _ON and word.text.lower() != "on":
            report.error("condition-syntax", word, f"Expected `on`, not {quote(word)}. {_FORMS}")
        elif position in (_SUBJECT, _OTHER) and word.text not in names:
            _report_unknown(word, names, report, "undefined-name")
        elif position > _OTHER:
            report.error(
                "condition-syntax", word, f"A win condition has at most four words. Remove {quote(word)}."
            )


def _report_unknown(word: Token, names: Scope, report: Reporter, code: str) -> None:
    advice = report.suggest(word, names, "Define it in OBJECTS or LEGEND.")
    report.error(code, word, f"The win condition names {quote(word)}, which is not defined. {advice}")
