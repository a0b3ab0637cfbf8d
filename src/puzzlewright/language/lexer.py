"""Text becomes lines, sorted into sections, with their comments blanked out.

Comments cannot be removed ahead of time: whether a `(` opens one depends on the section, since
it is literal in a message and in the middle of a rule's token.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from puzzlewright.language.grammar import Grammar
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.syntax import Span, Token
from puzzlewright.language.vocabulary import LEVEL_COMMANDS, NEXT_SECTIONS, SECTIONS, TEXT_KEYS

PRELUDE = "prelude"

_OTHER_BLANKS = re.compile("[\t\v\f\r\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]")
_PARENTHESIS = re.compile(r"[()]")
_PARENTHESIS_OR_SLASHES = re.compile(r"[()]|/(?=/)")
_VISIBLE = re.compile(r"[^ ]")
_RUN = re.compile(r"[^ ]+")
_HEADER = re.compile(rf" *({'|'.join(SECTIONS)})(?!\w)")
_HEADER_WORD = re.compile(rf"(?<![^ ,=])(?:{'|'.join(SECTIONS)})(?!\w)")
_DECORATION = re.compile(r" *=+")
_MESSAGE_COMMAND = re.compile(r"(?<![^ \[\]|>)])message(?![^ \[\]|])")
_TEXT_SPRITE = re.compile(r"(?<![^ ;])text:", re.IGNORECASE)
_TEXT_KEY = re.compile(rf"(?:{'|'.join(TEXT_KEYS)})\b")
_LEVEL_COMMAND = re.compile("|".join(LEVEL_COMMANDS), re.IGNORECASE)
_NAMES_MESSAGE = re.compile(r" *message(?!\w)")
_BEFORE_RULE_TOKEN = (" ", "[", "]", "|", "->", "+")
_LEGEND_NAME = re.compile(r"[^ =(]{1,100}")
_UP_TO_COMMENT = re.compile(r"[^(]+")


class Line(NamedTuple):
    """The three texts line up column by column."""

    number: int
    raw: str
    text: str
    """In lower case unless the game is `case_sensitive`, with a space for every kind of blank."""
    code: str
    """`text` with spaces for comments and for stray closing parentheses. Empty on a blank line."""
    comment: int
    """The index of the first comment that follows some code, or else the line's length."""
    follows_stray: bool = False
    """The line starts with a stray `)`, so its code does not count as the start of a line."""
    ends_in_comment: bool = False

    @property
    def is_blank(self) -> bool:
        return not self.code

    @property
    def start(self) -> int:
        return len(self.code) - len(self.code.lstrip(" "))

    def token(self, start: int = 0, end: int | None = None) -> Token:
        """The code between two indexes, trimmed."""
        piece = self.code[start:end]
        trimmed = piece.lstrip(" ")
        return Token(trimmed.rstrip(" "), self.number, start + len(piece) - len(trimmed) + 1)

    def tokens(self, pattern: re.Pattern[str] = _RUN, start: int = 0) -> list[Token]:
        return [
            Token(found[0], self.number, found.start() + 1) for found in pattern.finditer(self.code, start)
        ]

    def statement(self, grammar: Grammar) -> tuple[int, int]:
        """Where in `text` a rule or win condition is read: its first run without a `(`.

        After a comment that opens the line, this is the comment's own text, as in the official compiler.
        """
        if grammar.is_next:
            return self.start, self.comment
        found = _UP_TO_COMMENT.search(self.text)
        return found.span() if found else (0, 0)

    def span(self, start: int, end: int) -> Span:
        """Where the text between two indexes lies in `raw`."""
        if len(self.raw) != len(self.text):
            # The dotted capital I is the one letter that grows in lower case.
            grown = self.raw.replace("İ", "İ\0")
            start, end = start - grown.count("\0", 0, start), end - grown.count("\0", 0, end)
        return Span(self.number, start, end)

    def original(self, start: int, end: int | None = None) -> str:
        """The text between two indexes in its own case, trimmed."""
        _, start, end = self.span(start, len(self.text) if end is None else end)
        return self.raw[start:end].strip()


Sections: TypeAlias = dict[str, list[Line]]
"""The lines under each header. A line that holds only comments or decoration is left out."""


def lex(source: str, grammar: Grammar, report: Reporter) -> Sections:
    return _Lexer(grammar, report).sections(source)


def code_lines(source: str, grammar: Grammar) -> list[Line]:
    """The lines that hold code or count as blank, with headers and decoration, in the order of the file."""
    lexer = _Lexer(grammar, Reporter())
    lexer.sections(source)
    return lexer.read


def warn_of_trailing_blank(blank: Line, ended: str, report: Reporter) -> None:
    """For a blank line that cuts something short, in case it only looks like a comment."""
    if ")" in blank.text:
        report.warning(
            "blank-after-comment",
            Token(" ", blank.number, len(blank.text)),
            f"The blank after this comment makes it a blank line, which ends the {ended}. "
            "Remove the blank, and add an empty line if you want one.",
        )


class _Lexer:
    def __init__(self, grammar: Grammar, report: Reporter) -> None:
        self._grammar = grammar
        self._signs = _PARENTHESIS_OR_SLASHES if grammar.slash_comments else _PARENTHESIS
        commands = "|".join(sorted(grammar.text_commands))
        self._text_command = re.compile(rf"(?:\]|->)(?:[^\[\]>]*? )?(?:{commands})(?![^ ])", re.IGNORECASE)
        self._report = report
        self._sections: Sections = {section: [] for section in (PRELUDE, *SECTIONS, *NEXT_SECTIONS)}
        self._section = PRELUDE
        self._seen: set[str] = set()
        self._depth = 0
        self._opening: Token | None = None
        self._message_is_a_name = False
        self.read: list[Line] = []

    def sections(self, source: str) -> Sections:
        for line in self._lines(source):
            self.read.append(line)
            if line.is_blank or not self._is_layout(line):
                self._sections[self._section].append(self._without_header_words(line))
        if self._depth:
            self._report.warning(
                "unclosed-comment",
                self._opening,
                "This comment is never closed, so it hides the rest of the file. Add a `)`.",
            )
        return self._sections

    def _lines(self, source: str) -> Iterator[Line]:
        texts = _OTHER_BLANKS.sub(" ", source).lower().split("\n")
        follows_blank = False
        for number, (raw, text) in enumerate(zip(source.split("\n"), texts, strict=True), 1):
            if self._grammar.case_sensitive and self._section != PRELUDE:
                text = _OTHER_BLANKS.sub(" ", raw)
            if self._signs.search(text):
                line = self._line_with_comments(number, raw, text)
            elif self._depth or (follows_blank and not text.strip(" ")):
                continue
            else:
                line = Line(number, raw, text, text if text.strip(" ") else "", len(text))
            if line:
                follows_blank = line.is_blank
                yield line

    def _line_with_comments(self, number: int, raw: str, text: str) -> Line | None:
        code = [" "] * len(text)
        comment = len(text)
        first: int | None = None  # where the code starts
        stray: int | None = None  # a `)` ahead of the code
        resume = 0  # the end of the last comment
        done = 0
        for found in self._signs.finditer(text):
            at = found.start()
            if self._depth:
                self._depth += {"(": 1, ")": -1}.get(found[0], 0)
                done = resume = at + 1
                continue
            if first is None and (visible := _VISIBLE.search(text, done, at)):
                first = visible.start()
            if first is not None and self._is_text(text, first, done, at):
                break
            code[done:at] = text[done:at]
            if self._is_literal(text, first, resume, at):
                code[at] = found[0]
                first = at if first is None else first
            elif found[0] == "/":
                comment = comment if first is None else min(comment, at)
                done = len(text)
                break
            elif found[0] == "(":
                self._depth = 1
                self._opening = Token("(", number, at + 1)
                comment = comment if first is None else min(comment, at)
            else:
                self._report.warning(
                    "stray-parenthesis", Token(")", number, at + 1), "This `)` closes no comment. Remove it."
                )
                stray = at if first is None and not self._grammar.is_next else stray
            done = at + 1
        if not self._depth:
            code[done:] = text[done:]
        joined = "".join(code)
        if joined.strip(" "):
            return Line(number, raw, text, joined, comment, stray is not None, self._depth > 0)
        if self._grammar.is_next:
            return None
        # Quirk: a blank after a line's last comment makes it a blank line.
        is_blank = not self._depth and stray is None and text.endswith(" ")
        return Line(number, raw, text, "", len(text)) if is_blank else None

    def _is_text(self, text: str, first: int, start: int, end: int) -> bool:
        """Whether the rest of the line is text, such as a message's, given the code from `start` to `end`."""
        if self._grammar.is_next:
            if pattern := {PRELUDE: _TEXT_KEY, "levels": _LEVEL_COMMAND}.get(self._section):
                return bool(pattern.match(text, first))
            if pattern := {"objects": _TEXT_SPRITE, "rules": self._text_command}.get(self._section):
                return bool(pattern.search(text, start, end))
        if self._section == "levels":
            return text.startswith("message", first)
        if self._section == "rules" and not self._message_is_a_name:
            found = _MESSAGE_COMMAND.search(text, start, end + 1)
            return found is not None and found.end() <= end
        return False

    def _is_literal(self, text: str, first: int | None, resume: int, at: int) -> bool:
        """Whether a parenthesis or a slash is part of the code. The last comment ended at `resume`."""
        if self._grammar.slash_comments:
            if text[at] == ")":
                return self._section in ("legend", "levels", "rules")
            return first is not None and self._section in (
                ("levels",) if text[at] == "/" else ("levels", "rules")
            )
        if first is None or at <= resume or text[first] == "=" or _HEADER.match(text, first):
            return False
        if self._grammar.is_next and text[at] == "(":
            return False
        if self._section == "rules":
            return not text.endswith(_BEFORE_RULE_TOKEN, 0, at)
        if text[at] == "(":
            return False
        if self._section == "legend":
            return bool(_LEGEND_NAME.fullmatch(text, first, at))
        return self._section == PRELUDE

    def _is_layout(self, line: Line) -> bool:
        """Takes care of a header or a row of `=`."""
        if line.follows_stray:
            return False
        if self._grammar.is_next:
            if (word := line.code.strip(" ").lower()) in self._grammar.sections:
                self._start_section(word, line)
            return word in self._grammar.sections or word.startswith("=")
        if decoration := _DECORATION.match(line.code):
            rest = line.token(decoration.end())
            if self._section == "levels":
                return not line.text[line.start :].strip("= ")
            if rest.text:
                message = f"A line that starts with `=` is decoration, so {quote(rest)} is ignored."
                self._report.error("text-after-decoration", rest, f"{message} Give it a line of its own.")
            return True
        if self._section != "levels" and (header := _HEADER.match(line.code)):
            self._check_header(line.token(*header.span(1)), line.token(header.end()))
            self._start_section(header[1], line)
            return True
        return False

    def _start_section(self, section: str, header: Line) -> None:
        self._section = section
        # A header ends an object, as a blank line does.
        self._sections[section].append(header._replace(raw="", text="", code="", comment=0))

    def _check_header(self, header: Token, rest: Token) -> None:
        name = header.text.upper()
        position = SECTIONS.index(header.text)
        order = f"The order is {', '.join(SECTIONS).upper()}."
        if header.text in self._seen:
            self._report.error(
                "repeated-section", header, f"There is a {name} section already. Merge the two."
            )
        if position == 0 and self._seen:
            self._report.error("section-order", header, f"OBJECTS must be the first section. {order}")
        elif position and SECTIONS[position - 1] not in self._seen:
            before = SECTIONS[position - 1].upper()
            self._report.error(
                "section-order",
                header,
                f"{name} needs a {before} section before it, even an empty one. {order}",
            )
        if rest.text:
            self._report.error(
                "text-after-header",
                rest,
                f"Only a comment may follow {name}. Move {quote(rest)} to the next line.",
            )
        if header.text == "rules" and "rules" not in self._seen:
            declarations = self._sections["objects"] + self._sections["legend"]
            self._message_is_a_name = any(_NAMES_MESSAGE.match(line.code) for line in declarations)
        self._seen.add(header.text)

    def _without_header_words(self, line: Line) -> Line:
        if (
            self._grammar.is_next
            or self._section in (PRELUDE, "rules", "levels")
            or not _HEADER_WORD.search(line.code)
        ):
            return line
        for word in line.tokens(_HEADER_WORD):
            self._report.warning(
                "header-as-name",
                word,
                f"{quote(word)} names a section, so it is skipped here. Use another name.",
            )
        return line._replace(code=_HEADER_WORD.sub(lambda word: " " * len(word[0]), line.code))
