"""Changing the levels in an author's file, and nothing else in it.

An edit works on the file's own lines, so comments, indentation, line ends and the encoding stay as they
are. The result is compiled before it is handed back, and refused unless it holds exactly the levels that
were meant: the language has too many quirks to trust the text alone.
"""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from puzzlewright import games
from puzzlewright.authoring.spelling import spell
from puzzlewright.engine import Board
from puzzlewright.errors import InputError
from puzzlewright.files import FileChangedError, decode, replace_file
from puzzlewright.language import CompileError, Severity, compile_game
from puzzlewright.language.definition import Definition, Level, Message
from puzzlewright.language.source import clean_source


class FileEdit(NamedTuple):
    """A change to a game's file that is ready to be written."""

    path: Path
    before: bytes
    after: bytes
    legend: tuple[str, ...] = ()
    """The lines that it adds to LEGEND."""

    def write(self) -> None:
        """Raises FileChangedError, and writes nothing, if the file no longer is as it was."""
        replace_file(self.path, self.after, expected=self.before)

    def inverse(self) -> "FileEdit":
        return FileEdit(self.path, self.after, self.before)


@dataclass(frozen=True)
class _TextLine:
    text: str
    end: str = ""
    """Empty on the file's last line, and on a new one."""


class LevelEditor:
    """Makes edits of the file that `definition` was compiled from. Levels count from 1.

    Raises InputError if that file cannot be edited, and FileChangedError if it has changed since.
    """

    def __init__(self, path: str | os.PathLike[str], definition: Definition) -> None:
        self._path = Path(path)
        self._definition = definition
        if self._path.resolve() in {own.resolve() for own in games.bundled().values()}:
            raise InputError(
                "a bundled game cannot be changed; copy its file, which `puzzlewright games` names"
            )
        if definition.translated_from is not None:
            raise InputError("a Sokoban collection cannot be changed here; copy the level's rows into it")
        try:
            self._data = self._path.read_bytes()
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from error
        try:
            self._decoded = decode(self._data)
            is_current = clean_source(self._decoded.text) == definition.source
        except InputError:
            is_current = False
        if not is_current:
            raise FileChangedError(self._path)

        text = self._decoded.text
        parts = re.split(r"(\r?\n)" if "\n" in text else r"(\r)", text)
        self._lines = [*map(_TextLine, parts[::2], [*parts[1::2], ""])]
        own = [line.text.lstrip("\ufeff").rstrip() for line in self._lines]
        if own != [line.lstrip("\ufeff").rstrip() for line in definition.source.split("\n")]:
            raise InputError("an exported page cannot be changed; edit the game's text, and export it again")

    def replace(self, level: int, board: Board) -> FileEdit:
        old = self._level(level)
        rows, legend = spell(board, old, self._decoded.encoding)
        lines = self._slots()
        for index, span in enumerate(old.row_spans):
            line = self._lines[span.line - 1]
            row = rows[index] if index < len(rows) else ""
            text = line.text[: span.start] + row + line.text[span.end :]
            lines[span.line - 1] = [_TextLine(text, line.end)] if text.strip() else []
        lines[self._last_line(old)] += self._new_rows(rows[old.height :], old)
        levels = self._levels()
        levels[level - 1] = board
        return self._finish(lines, levels, legend)

    def insert(self, after: int, board: Board) -> FileEdit:
        """The new level comes right after the other one, ahead of any message."""
        neighbour = self._level(after)
        rows, legend = spell(board, neighbour, self._decoded.encoding)
        lines, last = self._slots(), self._block(neighbour)[-1]
        lines[last] += [_TextLine(""), *self._new_rows(rows, neighbour)]
        if not self._is_blank(last + 1):
            lines[last].append(_TextLine(""))
        levels = self._levels()
        levels.insert(after, board)
        return self._finish(lines, levels, legend)

    def delete(self, level: int) -> FileEdit:
        """Its comments stay."""
        old = self._level(level)
        if len(self._definition.levels) == 1:
            raise InputError("the only level cannot be deleted")
        lines = self._slots()
        for span in old.row_spans:
            line = self._lines[span.line - 1]
            rest = line.text[: span.start] + line.text[span.end :].lstrip()
            lines[span.line - 1] = [_TextLine(rest, line.end)] if rest.strip() else []
        first, last = old.row_spans[0].line - 1, old.row_spans[-1].line - 1
        if not any(lines[first : last + 1]) and self._is_blank(first - 1) and self._is_blank(last + 1):
            lines[first - 1] = []
        levels = self._levels()
        del levels[level - 1]
        return self._finish(lines, levels)

    def move(self, level: int, to: int) -> FileEdit:
        """The comments that touch a level go with it. Messages stay where they are."""
        self._level(level), self._level(to)
        order = list(range(len(self._definition.levels)))
        order.insert(to - 1, order.pop(level - 1))
        lines, levels = self._slots(), self._levels()
        for place, source in enumerate(order):
            if place != source:
                target, moved = (self._block(self._definition.levels[index]) for index in (place, source))
                lines[target.start : target.stop] = [[] for _ in target]
                lines[target.start] = self._lines[moved.start : moved.stop]
        return self._finish(lines, [levels[source] for source in order])

    def _level(self, level: int) -> Level:
        if not 1 <= level <= len(self._definition.levels):
            raise InputError(f"there is no level {level}")
        return self._definition.levels[level - 1]

    def _levels(self) -> list[Level | Board]:
        return list(self._definition.levels)

    def _slots(self) -> list[list[_TextLine]]:
        """What takes the place of each line. Edits change these, so that no line's index moves."""
        return [[line] for line in self._lines]

    def _is_blank(self, index: int) -> bool:
        return index >= len(self._lines) or not self._lines[index].text.strip()

    def _new_rows(self, rows: Sequence[str], beside: Level) -> list[_TextLine]:
        span = beside.row_spans[-1]
        indent = self._lines[span.line - 1].text[: span.start]
        return [_TextLine(("" if indent.strip() else indent) + row) for row in rows]

    def _last_line(self, level: Level) -> int:
        """That of its last row, or where a comment that opens there is closed."""
        return self._comment_end(level.row_spans[-1].line - 1, 1)

    def _comment_end(self, index: int, step: int) -> int:
        """The nearest line, going up or down from this one, at which parentheses balance."""
        depth = 0
        for at in range(index, len(self._lines) if step > 0 else -1, step):
            depth += step * (self._lines[at].text.count("(") - self._lines[at].text.count(")"))
            if depth <= 0:
                return at
        return index

    def _is_comment(self, first: int, last: int) -> bool:
        opening, closing = self._lines[first].text.lstrip(), self._lines[last].text
        # A blank after a comment makes it a blank line, which parts two levels.
        is_whole = opening.startswith("(") and (closing.rstrip() if self._is_padded else closing).endswith(
            ")"
        )
        return is_whole or (first == last and opening.startswith("//"))

    def _block(self, level: Level) -> range:
        """The lines of a level and of the comments that touch it."""
        first, last = level.row_spans[0].line - 1, self._last_line(level)
        while self._is_comment(top := self._comment_end(first - 1, -1), first - 1):
            first = top
        while last + 1 < len(self._lines) and self._is_comment(
            last + 1, end := self._comment_end(last + 1, 1)
        ):
            last = end
        return range(first, last + 1)

    @property
    def _is_padded(self) -> bool:
        """Some tools end every line with a blank. The compiler forgives that only if none is without."""
        return all(not line.text or line.text[-1].isspace() for line in self._lines[:-1])

    def _finish(
        self, slots: list[list[_TextLine]], levels: Sequence[Level | Board], legend: tuple[str, ...] = ()
    ) -> FileEdit:
        if legend:
            if self._definition.legend_end is None:
                raise InputError(f"add a LEGEND section with the line `{legend[0]}`, and save again")
            slots[self._definition.legend_end - 1] += map(_TextLine, legend)
        *lines, last = (line for slot in slots for line in slot)
        padding, end, parts = " " * self._is_padded, self._lines[0].end, []
        for line in lines:
            end = line.end or end
            parts += [line.text, padding if line.text[-1:].strip() else "", end]
        text = "".join(parts) + last.text
        self._verify(text, levels)
        return FileEdit(self._path, self._data, self._decoded.encode(text), legend)

    def _verify(self, text: str, levels: Sequence[Level | Board]) -> None:
        def gist(of: Definition, levels: Sequence[Level | Board]) -> object:
            messages = [screen.text for screen in of.screens if isinstance(screen, Message)]
            return messages, [(level.width, level.height, level.cells) for level in levels]

        def errors(of: Definition) -> int:
            return sum(found.severity is Severity.ERROR for found in of.diagnostics)

        refusal = "the file was left alone, because the compiler would not read this change as it is meant"
        try:
            edited = compile_game(text)
        except CompileError as error:
            raise InputError(f"{refusal}: {error}") from error
        is_meant = gist(edited, edited.levels) == gist(self._definition, levels)
        if not is_meant or errors(edited) > errors(self._definition):
            raise InputError(f"{refusal}; make it in your editor")
