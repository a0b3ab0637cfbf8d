"""LEVELS: runs of rows, and messages and other commands between them."""

import re

from puzzlewright.language.grammar import Grammar
from puzzlewright.language.lexer import Line, warn_of_trailing_blank
from puzzlewright.language.report import Reporter
from puzzlewright.language.syntax import LevelCommand, LevelSyntax, Span, Token
from puzzlewright.language.vocabulary import LEVEL_COMMANDS

_MESSAGE = re.compile(r" *(message)(\w?)")
_COMMAND = re.compile(rf" *({'|'.join(LEVEL_COMMANDS)})(\w?)", re.IGNORECASE)


def parse_levels(
    lines: list[Line], grammar: Grammar, report: Reporter
) -> tuple[LevelSyntax | LevelCommand, ...]:
    screens: list[LevelSyntax | LevelCommand] = []
    rows: list[Token] = []
    ignored: list[Token] = []
    spans: list[Span] = []

    pattern = _COMMAND if grammar.is_next else _MESSAGE

    def end_level() -> None:
        if rows:
            screens.append(LevelSyntax(tuple(rows), tuple(ignored), tuple(spans)))
            rows.clear()
            ignored.clear()
            spans.clear()

    for line, following in zip(lines, [*lines[1:], None], strict=False):
        if line.is_blank:
            if rows and following and not following.is_blank and not pattern.match(following.code):
                warn_of_trailing_blank(line, "level", report)
            end_level()
        elif command := pattern.match(line.code):
            end_level()
            keyword = Token(command[1].lower(), line.number, command.start(1) + 1)
            if command[2]:
                message = f"This line is read as a command, not as a row. Put a space after `{keyword.text}`."
                report.warning("missing-space", keyword, message)
            screens.append(LevelCommand(keyword, line.original(command.end(1))))
        elif line.follows_stray:
            ignored.append(line.token())
        else:
            start = line.start
            rows.append(Token(line.text[start : line.comment].rstrip(" "), line.number, start + 1))
            spans.append(line.span(start, start + len(rows[-1].text)))
            if line.comment < len(line.code):
                ignored.append(line.token(line.comment))
    end_level()
    return tuple(screens)
