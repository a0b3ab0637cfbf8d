"""What each word of a game is.

The syntax tree leaves out whatever is faulty, and a text that is being typed mostly is. So the words come
from the lexer's lines, with the tree to say which names exist and where the sprites are.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple, TypeAlias

from puzzlewright.language import vocabulary
from puzzlewright.language.colors import NEXT_COLOR
from puzzlewright.language.compiler import Reading
from puzzlewright.language.grammar import NEXT_NAME
from puzzlewright.language.lexer import PRELUDE, Line
from puzzlewright.language.parse.rules import rule_tokens
from puzzlewright.language.parse.scope import Scope
from puzzlewright.language.parse.tags import WORD_OR_SIGN
from puzzlewright.language.syntax import LevelCommand, LevelSyntax, Token

_WORD = re.compile(r"\w+")
_LEGEND_NAME = re.compile(r" *([^ =]+) *=?")
_PRELUDE_VALUE = re.compile(r"#?\w+")
_SPRITE_MODIFIER = re.compile(rf"(?<![^ ;])({'|'.join(vocabulary.SPRITE_MODIFIERS)}): *([^ ;|-]*)", re.I)
_OBJECT_WORD = re.compile(rf"{NEXT_NAME}|[^ ;]")
_PUNCTUATION = ("[", "]", "|", "->", vocabulary.ELLIPSIS)


class WordKind(Enum):
    HEADER = auto()
    SETTING = auto()
    KEYWORD = auto()
    MODIFIER = auto()
    COMMAND = auto()
    SIGN = auto()
    TEXT = auto()
    NUMBER = auto()
    COLOR = auto()
    NAME = auto()
    SOUND = auto()
    SUBROUTINE = auto()
    SECTION = auto()


NAMING_KINDS = (WordKind.NAME, WordKind.SOUND, WordKind.SUBROUTINE, WordKind.SECTION)


class Word(NamedTuple):
    token: Token
    kind: WordKind

    @property
    def symbol(self) -> tuple[WordKind, str]:
        """Equal for words that name the same thing."""
        return self.kind, self.token.text if self.kind is WordKind.NAME else self.token.text.lower()


_Words: TypeAlias = Iterator[Word]


class WordIndex:
    def __init__(self, reading: Reading) -> None:
        self._grammar = reading.grammar
        self._written = reading.written
        self._reading = reading
        self.lines: dict[int, tuple[str, Line]] = {}
        """Each line of code, with its section."""
        self.headers: dict[int, str] = {}
        for section, lines in reading.sections.items():
            for line in lines:
                if not line.is_blank:
                    self.lines[line.number] = (section, line)
                elif section != PRELUDE and self._source[line.number - 1] != line.raw:
                    self.headers[line.number] = section
        self.headers = dict(sorted(self.headers.items()))

    def on_line(self, number: int, glyphs: bool = True) -> list[Word]:
        """From left to right. A level's glyphs are many, and can be left out."""
        if header := self.headers.get(number):
            column = self._source[number - 1].lower().find(header) + 1
            return [Word(Token(header, number, column), WordKind.HEADER)]
        if number not in self.lines:
            return []
        section, line = self.lines[number]
        words = {
            PRELUDE: self._prelude,
            "objects": self._objects,
            "legend": self._legend,
            "sounds": self._sounds,
            "collisionlayers": self._layers,
            "rules": self._rules,
            "winconditions": self._conditions,
            "levels": self._levels if glyphs else self._level_command,
        }.get(section, self._tags)
        return sorted(words(line), key=lambda word: word.token.column)

    def every(self, glyphs: bool = False) -> _Words:
        for number in sorted([*self.lines, *self.headers]):
            yield from self.on_line(number, glyphs)

    def at(self, number: int, column: int) -> Word | None:
        """The word under a column, or the one that ends just before it."""
        near = [
            word
            for word in self.on_line(number)
            if word.token.column <= column <= word.token.column + len(word.token.text)
        ]
        return next(
            (word for word in reversed(near) if word.kind is not WordKind.SIGN), near[-1] if near else None
        )

    def uses(self, word: Word) -> list[Word]:
        """With its declaration."""
        return [other for other in self.every(len(word.token.text) == 1) if other.symbol == word.symbol]

    def declaration(self, word: Word) -> Word | None:
        """For a name that tags make, the name with the tags."""
        at = self.declared.get(word.symbol)
        return at and self.at(at.line, at.column)

    @cached_property
    def declared(self) -> dict[tuple[WordKind, str], Token]:
        game = self._reading.syntax
        names = [item.name for item in game.objects] + [entry.name for entry in game.legend]
        for section, line in self.lines.values() if game.tags else ():
            words = line.tokens(WORD_OR_SIGN) if section in vocabulary.NEXT_SECTIONS else []
            names += words[:1] if section == "tags" else words[2:3] if "=>" in line.code else []
        found = [Word(name, WordKind.NAME) for name in names]
        found += [Word(sound.subject, WordKind.SOUND) for sound in game.sounds if sound.verb is None]
        found += [Word(name, WordKind.SUBROUTINE) for name in game.subroutines]
        for number, command in self._level_commands.items():
            if command.keyword.text == "section":
                found += self.on_line(number)[1:]
        return {word.symbol: word.token for word in reversed(found)}

    @cached_property
    def _source(self) -> list[str]:
        return self._reading.source.split("\n")

    @cached_property
    def _scope(self) -> Scope:
        return Scope(self._written.objects, self._written.legend, self._written.tags, self._grammar)

    @cached_property
    def _drawn(self) -> dict[int, list[Word]]:
        """The colours and pixels on each line."""
        drawn = defaultdict(list)
        for item in self._written.objects:
            for color in item.colors:
                drawn[color.line].append(Word(color, WordKind.COLOR))
            for run in (run for row in item.rows for run in row):
                drawn[run.line].append(Word(run, WordKind.NUMBER))
        return drawn

    @cached_property
    def _level_commands(self) -> dict[int, LevelCommand]:
        return {
            each.keyword.line: each for each in self._written.screens if not isinstance(each, LevelSyntax)
        }

    def _prelude(self, line: Line) -> _Words:
        for key in line.tokens(_WORD)[:1]:
            yield Word(key, WordKind.SETTING)
            value = line.token(_end(key))
            if "color" in key.text:
                words = line.tokens(_PRELUDE_VALUE, _end(key))
                yield from (Word(word, WordKind.COLOR) for word in words if NEXT_COLOR.fullmatch(word.text))
            elif value.text and key.text in vocabulary.MOUSE_OBJECTS:
                name = (
                    line.original(value.column - 1, _end(value))
                    if self._grammar.case_sensitive
                    else value.text
                )
                yield Word(value._replace(text=name), WordKind.NAME)
            elif value.text:
                yield Word(value, WordKind.TEXT)

    def _objects(self, line: Line) -> _Words:
        words = list(self._drawn.get(line.number, ()))
        line = _without(line, words)
        for found in _SPRITE_MODIFIER.finditer(line.code) if self._grammar.is_next else ():
            words.append(Word(line.token(*found.span(1)), WordKind.KEYWORD))
            if found[1].lower() == "text":
                words.append(Word(line.token(found.end(1)), WordKind.TEXT))
                break
            if found[1].lower() == "copy":
                words += [Word(line.token(found.end(1), found.end(1) + 1), WordKind.SIGN)]
            else:
                words.append(Word(line.token(found.end(1), found.end()), WordKind.TEXT))
        yield from words
        line = _without(line, words)
        for run in line.tokens(_OBJECT_WORD) if self._grammar.is_next else line.tokens():
            # An object's name may run into its first alias, as in `wall#`.
            head = _WORD.match(run.text)
            parts = [run]
            if head and run.text not in self._scope:
                cut = run.column - 1 + head.end()
                parts = [line.token(run.column - 1, cut), line.token(cut, _end(run))]
            yield from (Word(part, WordKind.NAME) for part in parts if part.text in self._scope)

    def _legend(self, line: Line) -> _Words:
        if found := _LEGEND_NAME.match(line.code):
            yield Word(line.token(*found.span(1)), WordKind.NAME)
            for position, token in enumerate(line.tokens(self._grammar.name, found.end())):
                is_joiner = position % 2 and token.text.lower() in ("and", "or")
                yield Word(token, WordKind.KEYWORD if is_joiner else WordKind.NAME)

    def _sounds(self, line: Line) -> _Words:
        for position, token in enumerate(line.tokens() if self._grammar.is_next else line.tokens(_WORD)):
            text = token.text.lower()
            if position:
                yield Word(token, WordKind.KEYWORD if text.isalpha() else WordKind.NUMBER)
            elif text in vocabulary.SOUND_EVENTS or self._grammar.is_sound_effect(text):
                yield Word(token, WordKind.SOUND)
            else:
                yield Word(token, WordKind.NAME)

    def _layers(self, line: Line) -> _Words:
        for token in line.tokens(re.compile(rf"--.*|->|(?!,)(?:{self._grammar.name.pattern})")):
            yield Word(token, WordKind.SIGN if token.text[:2] in ("--", "->") else WordKind.NAME)

    def _rules(self, line: Line) -> _Words:
        grammar, has_opened = self._grammar, False
        for token in rule_tokens(line, grammar):
            text = token.text
            has_opened |= text == "["
            if not line.code.startswith(text, token.column - 1):
                continue  # The official compiler reads a comment that opens the line.
            if text in _PUNCTUATION or (text == "+" and not has_opened):
                yield Word(token, WordKind.SIGN)
            elif not has_opened and grammar.is_next and text.lower() == "subroutine":
                yield from _with_text(line, token, WordKind.KEYWORD, WordKind.SUBROUTINE)
                return
            elif not has_opened and (text in grammar.prefixes or text.lower() in vocabulary.LOOP_MARKERS):
                yield Word(token, WordKind.KEYWORD)
            elif text in grammar.modifiers:
                yield Word(token, WordKind.MODIFIER)
            elif text in self._scope or not grammar.is_command(text):
                yield Word(token, WordKind.NAME)
            elif text.lower() in grammar.text_commands:
                kind = {"gosub": WordKind.SUBROUTINE, "goto": WordKind.SECTION}.get(
                    text.lower(), WordKind.TEXT
                )
                yield from _with_text(line, token, WordKind.COMMAND, kind)
                return
            else:
                yield Word(
                    token, WordKind.SOUND if grammar.is_sound_effect(text.lower()) else WordKind.COMMAND
                )

    def _conditions(self, line: Line) -> _Words:
        for position, token in enumerate(line.tokens(self._grammar.name)):
            yield Word(token, WordKind.NAME if position % 2 else WordKind.KEYWORD)

    def _level_command(self, line: Line) -> _Words:
        if command := self._level_commands.get(line.number):
            is_section = command.keyword.text in ("section", "goto", "link")
            kind = WordKind.SECTION if is_section else WordKind.TEXT
            yield from _with_text(line, command.keyword, WordKind.COMMAND, kind)

    def _levels(self, line: Line) -> _Words:
        if line.number in self._level_commands:
            return self._level_command(line)
        glyphs = (Token(glyph, line.number, column) for column, glyph in enumerate(line.code, 1))
        return (Word(glyph, WordKind.NAME) for glyph in glyphs if glyph.text != " ")

    def _tags(self, line: Line) -> _Words:
        for token in line.tokens(WORD_OR_SIGN):
            yield Word(token, WordKind.SIGN if token.text in ("=", "=>", "->") else WordKind.NAME)


def _end(token: Token) -> int:
    return token.column - 1 + len(token.text)


def _without(line: Line, words: list[Word]) -> Line:
    code = list(line.code)
    for token, _ in words:
        code[token.column - 1 : _end(token)] = " " * len(token.text)
    return line._replace(code="".join(code))


def _with_text(line: Line, keyword: Token, kind: WordKind, text_kind: WordKind) -> _Words:
    yield Word(keyword, kind)
    if (text := line.token(_end(keyword))).text:
        yield Word(text, text_kind)
