"""RULES: `[+] prefixes brackets -> brackets commands`, and loop markers."""

import re

from puzzlewright.language import limits
from puzzlewright.language.grammar import Grammar
from puzzlewright.language.lexer import Line
from puzzlewright.language.parse.scope import Scope
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.syntax import BracketSyntax, CellSyntax, RuleSyntax, Term, Token
from puzzlewright.language.vocabulary import (
    ARROWS,
    DIRECTION_WORDS,
    DIRECTIONS,
    ELLIPSIS,
    LOOP_MARKERS,
)

_TOKEN = re.compile(r"->|[\[\]|]|(?:(?!->)[^ \[\]|])+")
_SPELLING = re.compile(r"->|[\[\]|+]|[^ \[\]|]+")
"""The official compiler checks spelling on tokens that run on through `->` and `(`."""
_SUBROUTINE = re.compile(r" *subroutine +(?=[^ ])", re.IGNORECASE)
_GLUE = re.compile(r"->|\(")
_PUNCTUATION = frozenset({"[", "]", "|", "->", "+", ELLIPSIS})
_LATE_MODIFIERS = ("no", "random", "randomdir")


def parse_rules(
    lines: list[Line], names: Scope, report: Reporter
) -> tuple[tuple[RuleSyntax, ...], tuple[Token, ...], tuple[Token, ...]]:
    """The rules that can be read, the loop markers, and the names of subroutines."""
    arrows = [line for line in lines if "->" in line.code]
    limits.LOWERED_RULES.check(len(arrows), arrows[-1].number if arrows else None)
    rules: list[RuleSyntax] = []
    markers: list[Token] = []
    subroutines: list[Token] = []
    is_next = names.grammar.is_next
    for line in lines:
        if not is_next:
            _check_spelling(line, names, report)
        if line.follows_stray:
            continue
        tokens = rule_tokens(line, names.grammar)
        if is_next and (found := _SUBROUTINE.match(line.code)):
            name = line.token(found.end(), line.comment)
            subroutines.append(name._replace(text=name.text.lower()))
        elif not is_next and "(" in line.text and all(token.text != "->" for token in tokens):
            report.error(
                "comment-in-rule",
                line.token(),
                "This line is ignored: a rule is read only up to its first `(`, and no `->` comes "
                "before that. Give the comment a line of its own.",
            )
        elif len(tokens) == 1 and tokens[0].text.lower() in LOOP_MARKERS:
            markers.append(tokens[0]._replace(text=tokens[0].text.lower()))
        elif tokens and (rule := _RuleParser(line, names, report).parse(tokens, is_first=not rules)):
            rules.append(rule)
    return tuple(rules), tuple(markers), tuple(subroutines)


def rule_tokens(line: Line, grammar: Grammar) -> list[Token]:
    start, end = line.statement(grammar)
    tokens = [
        Token(found[0], line.number, found.start() + 1) for found in _TOKEN.finditer(line.text, start, end)
    ]
    if tokens and tokens[0].text.startswith("+") and tokens[0].text != "+":
        text, number, column = tokens[0]
        tokens[:1] = [Token("+", number, column), Token(text[1:], number, column + 1)]
    return tokens


def _check_spelling(line: Line, names: Scope, report: Reporter) -> None:
    """Looks at the whole line, though the rule ends at a comment."""
    for word in _SPELLING.finditer(line.code):
        text = word[0]
        if text in _PUNCTUATION or text in names:
            continue
        if text == "message":
            return
        if text not in names.grammar.rule_words:
            token = Token(text, line.number, word.start() + 1)
            if glue := _GLUE.search(text):
                report.error(
                    "missing-space",
                    token,
                    f"{quote(token)} is read as one word. Put a space before {quote(glue[0])}.",
                )
            else:
                report.error("undefined-name", token, _unknown(token, names, report))


def _unknown(token: Token, names: Scope, report: Reporter) -> str:
    first, rest = token.text[0], token.text[1:]
    if first in ARROWS and rest in names:
        advice = report.propose(token.text, f"{first} {rest}") + " It needs the space."
    else:
        advice = report.suggest(
            token, (*names, *names.grammar.rule_words), "Define it in OBJECTS or LEGEND, or remove it."
        )
    return f"{quote(token)} is not defined, so it is skipped. {advice}"


class _RuleParser:
    """Reads one rule, skipping what does not fit as the official compiler does."""

    def __init__(self, line: Line, names: Scope, report: Reporter) -> None:
        self._line = line
        self._names = names
        self._grammar = names.grammar
        self._tags: list[str] = []
        self._report = report
        self._prefixes: dict[str, Token] = {}
        self._directions: list[str] = []
        self._left: list[BracketSyntax] = []
        self._right: list[BracketSyntax] = []
        self._commands: list[Token] = []
        self._text: str | None = None
        self._is_past_arrow = False
        self._is_dropped = False
        self._depth = 0
        self._opening: Token | None = None
        self._cells: list[CellSyntax] = []
        self._terms: list[Term] = []
        self._modifier: Token | None = None

    def parse(self, tokens: list[Token], is_first: bool) -> RuleSyntax | None:
        start, last = tokens[0].column, tokens[-1]
        at = Token(self._line.text[start - 1 : last.column - 1] + last.text, last.line, start)
        if all(token.text != "->" for token in tokens):
            self._report.error("no-arrow", at, "This rule has no `->`. Write `[ before ] -> [ after ]`.")
        body = next((index for index, token in enumerate(tokens) if token.text == "["), len(tokens))
        for token in tokens[:body]:
            self._prefix(token, token is tokens[0], is_first)
        self._check_prefixes()
        last_closing = max((token.column for token in tokens if token.text == "]"), default=0)
        for token in tokens[body:]:
            self._body(token, last_closing)
            if self._text is not None or self._is_dropped:
                break
        if self._is_dropped or not self._has_paired_brackets(at):
            return None
        return RuleSyntax(
            at=at,
            joins_group="+" in self._prefixes,
            directions=tuple(self._directions) or DIRECTIONS,
            is_late="late" in self._prefixes,
            is_rigid="rigid" in self._prefixes,
            is_random="random" in self._prefixes,
            left=tuple(self._left),
            right=tuple(self._right),
            commands=tuple(self._commands),
            text=self._text,
            tags=tuple(dict.fromkeys(self._tags)),
            is_once="once" in self._prefixes,
            is_global="global" in self._prefixes,
        )

    def _prefix(self, token: Token, starts_line: bool, is_first_rule: bool) -> None:
        report, text = self._report, token.text
        if text == "+":
            if is_first_rule:
                report.error(
                    "misplaced-plus",
                    token,
                    "`+` joins a rule to the one before it, and there is none. Remove it.",
                )
            if not starts_line:
                report.error(
                    "misplaced-plus",
                    token,
                    "`+` must come first on its line, and only once. Move or remove it.",
                )
            self._prefixes[text] = token
        elif text in self._grammar.prefixes:
            self._prefixes[text] = token
            self._directions += DIRECTION_WORDS.get(text, ())
        elif self._names.tags and text in self._names.tags.values:
            self._tags.append(text)
        elif text in ARROWS:
            report.error(
                "bad-prefix",
                token,
                f"{quote(token)} is no direction for a whole rule. Use up, down, left or right.",
            )
        elif text in self._names or text in self._grammar.rule_words or text in _PUNCTUATION:
            code = "name-starts-rule" if starts_line and text in self._names else "bad-prefix"
            report.error(
                code,
                token,
                f"{quote(token)} cannot stand before a rule's first `[`, so it is skipped. "
                "Only directions, `late`, `rigid` and `random` go there.",
            )
        else:
            self._skip_unknown(token)

    def _check_prefixes(self) -> None:
        prefixes = self._prefixes
        if "+" in prefixes and "random" in prefixes:
            message = "Only a group's first rule can make it random. Move `random` there."
            self._report.error("misplaced-random", prefixes["random"], message)
        if "late" in prefixes and "rigid" in prefixes:
            message = "A late rule runs after all movement, so it cannot be rigid. Remove `late` or `rigid`."
            self._report.error("late-and-rigid", prefixes["rigid"], message)

    def _body(self, token: Token, last_closing: int) -> None:
        text = token.text
        if text == "[":
            self._open(token)
        elif text == "]":
            self._close(token)
        elif text == "->":
            self._arrow(token)
        elif text in self._grammar.modifiers or text in self._names or text in ("|", ELLIPSIS):
            self._in_cell(token)
        elif self._grammar.is_command(text):
            self._command(token, last_closing)
        elif text in self._grammar.rule_words or text == "+":
            self._report.error(
                "misplaced-word", token, f"{quote(token)} is skipped here. Move it to the start of a line."
            )
        else:
            self._skip_unknown(token)

    def _skip_unknown(self, token: Token) -> None:
        # The spelling check has counted it once, unless it lies in a comment.
        is_code = self._line.code.startswith(token.text, token.column - 1)
        message = _unknown(token, self._names, self._report)
        if not is_code and self._line.text[token.column - 1] != ")":
            message = (
                f"The comment before this rule is read as part of it. Move {quote(token)} to another line."
            )
        self._report.error("undefined-in-rule" if is_code else "comment-in-rule", token, message)

    def _open(self, token: Token) -> None:
        self._depth += 1
        if self._terms or self._modifier:
            self._report.error(
                "unclosed-bracket",
                token,
                "The cell before this `[` is unfinished, so it is lost. Close it with `]`.",
            )
        elif self._depth > 1:
            self._report.warning(
                "nested-bracket", token, "Brackets do not nest. Remove this `[`, or close the one before it."
            )
        self._opening = token
        self._terms = []
        self._modifier = None

    def _close(self, token: Token) -> None:
        self._depth -= 1
        if self._depth < 0 and self._grammar.is_next:
            message = "This `]` has no `[`, so it stands for an empty bracket. Remove it or add a `[`."
            self._report.warning("unopened-bracket", token, message)
        elif self._depth < 0:
            self._report.warning(
                "unopened-bracket",
                token,
                "This `]` closes nothing, so the rule is ignored. Remove it or add a `[`.",
            )
            self._is_dropped = True
            return
        self._end_cell()
        side = self._right if self._is_past_arrow else self._left
        side.append(BracketSyntax(self._opening or token, tuple(self._cells)))
        self._cells = []
        self._opening = None

    def _end_cell(self) -> None:
        if self._modifier:
            self._report.error(
                "dangling-modifier",
                self._modifier,
                f"{quote(self._modifier)} applies to nothing. Put a name after it.",
            )
        else:
            self._cells.append(tuple(self._terms))
            self._terms = []

    def _arrow(self, token: Token) -> None:
        if self._opening:
            self._report.warning(
                "misplaced-arrow", token, "`->` is skipped inside a bracket. Close the bracket before it."
            )
        elif self._is_past_arrow:
            self._report.error(
                "second-arrow", token, "A rule has one `->`, so this rule is ignored. Split it in two."
            )
            self._is_dropped = True
        else:
            self._is_past_arrow = True

    def _in_cell(self, token: Token) -> None:
        text = token.text
        if text in self._grammar.modifiers and self._modifier:
            message = f"A name takes one modifier, so {quote(token)} is skipped. Remove one of the two."
            self._report.error("second-modifier", token, message)
        elif not self._opening:
            advice = (
                "Move it to the start of the rule."
                if text in self._grammar.prefixes
                else "Move it into one, or remove it."
            )
            self._report.warning(
                "outside-bracket", token, f"{quote(token)} is skipped outside a bracket. {advice}"
            )
        elif text == "|":
            self._end_cell()
        elif text not in self._grammar.modifiers:
            self._terms.append(Term(self._modifier.text if self._modifier else "", token))
            self._modifier = None
        elif "late" in self._prefixes and text not in _LATE_MODIFIERS:
            message = "Nothing moves when a late rule runs, so movements are skipped. Remove them, or `late`."
            self._report.error("late-movement", token, message)
        else:
            self._modifier = token

    def _command(self, token: Token, last_closing: int) -> None:
        token = token._replace(text=token.text.lower())
        takes_text = token.text in self._grammar.text_commands
        if not self._is_past_arrow:
            self._report.error(
                "misplaced-command",
                token,
                "A command belongs after the `->`. Move it to the end of the rule.",
            )
        elif self._opening or (token.column < last_closing and not takes_text):
            self._report.warning(
                "misplaced-command",
                token,
                "A command belongs after the last `]`. Move it to the end of the rule.",
            )
        self._commands.append(token)
        if takes_text:
            self._text = self._line.original(token.column - 1 + len(token.text)) or " "
            if self._grammar.is_next and token.text == "message":
                self._text = self._text.replace("\\n", "\n")

    def _has_paired_brackets(self, at: Token) -> bool:
        left, right = len(self._left), len(self._right)
        if left != right and (right or not self._commands):
            (self._report.error if self._grammar.is_next else self._report.warning)(
                "bracket-count",
                at,
                f"The sides have {left} and {right} brackets, so the rule is ignored. "
                "Give each bracket on the left a partner on the right.",
            )
            return False
        return True
