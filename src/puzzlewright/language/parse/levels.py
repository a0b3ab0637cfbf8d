"""LEVELS: runs of rows, and messages between them."""

import re

from puzzlewright.language.lexer import Line, warn_of_trailing_blank
from puzzlewright.language.report import Reporter
from puzzlewright.language.syntax import LevelSyntax, MessageSyntax, Span, Token

_MESSAGE = re.compile(r" *(message)(\w?)")


def parse_levels(lines: list[Line], report: Reporter) -> tuple[LevelSyntax | MessageSyntax, ...]:
    screens: list[LevelSyntax | MessageSyntax] = []
    rows: list[Token] = []
    ignored: list[Token] = []
    spans: list[Span] = []

    def end_level() -> None:
        if rows:
            screens.append(LevelSyntax(tuple(rows), tuple(ignored), tuple(spans)))
            rows.clear()
            ignored.clear()
            spans.clear()

    for line, following in zip(lines, [*lines[1:], None], strict=False):
        if line.is_blank:
            if rows and following and not following.is_blank and not _MESSAGE.match(following.code):
                warn_of_trailing_blank(line, "level", report)
            end_level()
        elif message := _MESSAGE.match(line.code):
            end_level()
            keyword = line.token(*message.span(1))
            if message[2]:
                report.warning(
                    "missing-space", keyword, "This line is read as a message. Put a space after `message`."
                )
            screens.append(MessageSyntax(keyword, line.original(message.end(1))))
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
