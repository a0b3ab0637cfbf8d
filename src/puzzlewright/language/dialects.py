"""Tells a game for PuzzleScript Plus or Next from an official one.

Nothing declares the dialect, and one reading cannot serve both: each language gives its own meaning
to some text. So a game is read as official unless, read that way, it shows a *mark*: something that
only the dialect has, outside comments and messages.
"""

import functools
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from puzzlewright.language import vocabulary as words
from puzzlewright.language.colors import COLOR
from puzzlewright.language.definition import Dialect
from puzzlewright.language.diagnostics import CompileError
from puzzlewright.language.grammar import GRAMMAR_SETTINGS, Grammar
from puzzlewright.language.lexer import PRELUDE, Sections, lex
from puzzlewright.language.report import Reporter
from puzzlewright.language.syntax import Token


def _any(*choices: str) -> str:
    return f"({'|'.join(choices)})"


_NEW_COMMAND = _any(*words.NEXT_COMMANDS, *words.NEXT_TEXT_COMMANDS)
_MARKS = {
    PRELUDE: (
        r"^ *(//)",
        rf"^ *{_any(*words.NEXT_VALUED_KEYS, *words.NEXT_FLAGS)}\b",
        rf"^ *(color_palette) +\w+ +(?:{COLOR.pattern}) +#",
    ),
    "objects": (
        rf"(?<![^ ;])({'|'.join(f'{word}:' for word in words.SPRITE_MODIFIERS)})",
        r"^ *([\w$]+:[\w$]+)",
    ),
    "sounds": (r"\b(afx:)",),
    "collisionlayers": (r"(->)", r"^ *(--)"),
    "rules": (
        r"^ *(subroutine) ",
        rf"^(?=[+\w ]*\[)[+\w ]*?\b{_any(*words.NEXT_PREFIXES)}\b",
        rf"(?:\]|->) *(?:(?:again|cancel|checkpoint|restart|win|sfx\d+) +)*{_NEW_COMMAND}(?![^ ])",
    ),
    "levels": (r"^ *(section|goto|link|level) +[^ ]", r"^ *(level_select_point)\b"),
}
_MESSAGE = re.compile(r"(?<![^ \]>])message\b")
_FIRST_WORD = re.compile(r" *(\w*)")
_COMMENT = re.compile(r"\(|//")


def read_sections(source: str) -> tuple[Sections, Grammar, Reporter]:
    """The lines of a game in its own dialect, and the reporter that holds the findings so far."""
    grammar, report = Grammar(), Reporter()
    sections = lex(source, grammar, report)
    if not any(_marks(sections)):
        return sections, grammar, report
    grammar = Grammar(Dialect.NEXT, _has_slash_comments(source))
    prelude = lex(source, grammar, Reporter())[PRELUDE]
    settings = {_first_word(line.code): line.code for line in prelude}
    mirrors = "noul" not in settings.get("debug_switch", "")
    grammar = replace(grammar, settings=GRAMMAR_SETTINGS.intersection(settings), mirrors=mirrors)
    report = Reporter(Dialect.NEXT)
    return lex(source, grammar, report), grammar, report


def first_mark(source: str) -> Token | None:
    """What shows that a game is in the dialect; None for an official game."""
    try:
        sections = lex(source, Grammar(), Reporter())
    except CompileError:
        return None
    return min(_marks(sections), key=lambda mark: mark.line, default=None)


def _marks(sections: Sections) -> Iterator[Token]:
    @functools.cache
    def is_name(word: str) -> bool:
        named = re.compile(rf"\b{word}\b")
        return any(named.search(line.code) for line in sections["objects"] + sections["legend"])

    for section, patterns in _MARKS.items():
        pattern = re.compile("|".join(patterns))
        for line in sections[section]:
            code = _MESSAGE.split(line.code, 1)[0] if section == "rules" else line.code
            if found := pattern.search(code):
                group = found.lastindex or 0
                if not (section == "rules" and is_name(found[group])):
                    yield Token(found[group], line.number, found.start(group) + 1)
    for lines in sections.values():
        for line, following in pairwise(line for line in lines if not line.is_blank):
            if "=" in following.code and line.code.strip(" ") in words.NEXT_SECTIONS:
                yield line.token()


def _has_slash_comments(source: str) -> bool:
    """The prelude's first comment sets the style."""
    for line in source.lower().split("\n"):
        word = _first_word(line.replace("\t", " "))
        if word in (*words.SECTIONS, *words.NEXT_SECTIONS):
            break
        if word not in words.TEXT_KEYS and (comment := _COMMENT.search(line)):
            return comment[0] == "//"
    return False


def _first_word(text: str) -> str:
    found = _FIRST_WORD.match(text)
    return found[1] if found else ""
