"""One version of an open file: what the compiler makes of it, and where things are in the editor's terms."""

import re
from functools import cached_property

from lsprotocol import types
from pygls.workspace import PositionCodec

from puzzlewright.analysis.warnings import check_game
from puzzlewright.language import CompileError, Definition, Diagnostic
from puzzlewright.language.compiler import Reading, collector_paused, define, read_game
from puzzlewright.language.diagnostics import sole_error
from puzzlewright.language.sokoban import translate
from puzzlewright.language.source import clean_source, is_page
from puzzlewright.language.syntax import Token
from puzzlewright.lsp.words import Word, WordIndex

_LINE_END = re.compile(r"\r\n?|\n")
_PAGE = "This is a web page. Edit the game's text, and export it again."


class Document:
    """Lines and columns count from 1, as the compiler's do, except in the protocol's own types."""

    def __init__(self, uri: str, text: str, version: int | None, codec: PositionCodec) -> None:
        self.uri, self.version, self.codec = uri, version, codec
        self.lines = _LINE_END.split(text)
        self.newline = "\r\n" if "\r\n" in text else "\n"
        self.reading: Reading | None = None
        """None for a Sokoban collection, and for a text that is no game or is past a limit."""
        self.definition: Definition | None = None
        """Set by `compile`, if the game runs."""
        self.diagnostics: tuple[Diagnostic, ...] = ()
        """Whole only after `compile`."""
        # A byte-order mark is a column to the editor.
        text = "\n".join(self.lines).replace("\ufeff", " ")
        try:
            if is_page(text):
                raise CompileError(sole_error(_PAGE))
            with collector_paused():
                source = clean_source(text)
                if sokoban := translate(source):
                    self.diagnostics = sokoban.diagnostics
                else:
                    self.reading = read_game(source)
        except CompileError as refusal:
            self.diagnostics = refusal.diagnostics

    def compile(self) -> None:
        """The slow half, for another thread. Call it once."""
        if self.reading:
            try:
                with collector_paused():
                    definition = define(self.reading)
                    self.diagnostics = check_game(definition)
                self.definition = definition
            except CompileError as refusal:
                self.diagnostics = refusal.diagnostics

    @cached_property
    def words(self) -> WordIndex:
        """Needs a `reading`."""
        assert self.reading
        return WordIndex(self.reading)

    def word_at(self, position: types.Position) -> Word | None:
        line, index = self.place(position)
        return self.words.at(line, len(self.folded(line, self.lines[line - 1][:index])) + 1)

    def place(self, position: types.Position) -> tuple[int, int]:
        """A line, and an index into its text. A position beyond the end is the end."""
        if position.line >= len(self.lines):
            return len(self.lines), len(self.lines[-1])
        text = self.lines[position.line]
        within = types.Position(0, min(position.character, self.codec.client_num_units(text)))
        return position.line + 1, self.codec.position_from_client_units([text], within).character

    def position(self, line: int, index: int) -> types.Position:
        text = self.lines[line - 1][:index]
        return types.Position(line - 1, len(text) if text.isascii() else self.codec.client_num_units(text))

    def folded(self, line: int, text: str) -> str:
        """Some of a line's text as the compiler counts it."""
        is_kept = (
            self.reading
            and self.reading.grammar.case_sensitive
            and line > min(self.words.headers, default=line)
        )
        return text if is_kept else text.lower()

    def span(self, token: Token) -> tuple[int, int]:
        """Where a token lies in its line's own text."""
        start, end = token.column - 1, token.column - 1 + len(token.text)
        text = self.lines[token.line - 1]
        if "İ" in text and self.folded(token.line, "İ") != "İ":  # The one letter that grows in lower case.
            grown = text.replace("İ", "İ\0")
            return start - grown.count("\0", 0, start), end - grown.count("\0", 0, end)
        return start, end

    def range(self, token: Token) -> types.Range:
        start, end = self.span(token)
        return types.Range(self.position(token.line, start), self.position(token.line, end))

    def line_range(self, first: int, last: int) -> types.Range:
        return types.Range(self.position(first, 0), self.position(last, len(self.lines[last - 1])))

    def text(self, token: Token) -> str:
        return self.lines[token.line - 1][slice(*self.span(token))]

    def spelling(self, name: str) -> str:
        """A name in the case in which its author declared it."""
        return self._spellings.get(name, name)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        game = self.reading.written if self.reading else None
        declared = (
            [*(item.name for item in game.objects), *(entry.name for entry in game.legend)] if game else []
        )
        return {name.text: self.text(name) for name in reversed(declared)}
