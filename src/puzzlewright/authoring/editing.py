"""Changing the levels in an author's file, and nothing else in it."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from puzzlewright.authoring.game_text import FileEdit, GameText, TextLine
from puzzlewright.authoring.spelling import spell_all
from puzzlewright.engine import Board
from puzzlewright.errors import InputError
from puzzlewright.language.definition import Definition, Level

_HEADER = re.compile(r"\s*levels\s*(\(.*|//.*)?", re.IGNORECASE)


class Landmark(NamedTuple):
    """The text above a level, by which its place is found again after other edits."""

    text: str
    is_touching: bool


class LevelEditor:
    """Makes edits of the file that `definition` was compiled from. Levels count from 1.

    Raises as `GameText` does.
    """

    def __init__(self, path: str | os.PathLike[str], definition: Definition) -> None:
        self._text = GameText(path, definition)
        self._lines = self._text.lines
        self._definition = definition

    def replace(self, level: int, board: Board) -> FileEdit:
        old = self._level(level)
        [rows], legend = spell_all([board], old, self._text.encoding)
        slots = self._text.slots()
        for index, span in enumerate(old.row_spans):
            line = self._lines[span.line - 1]
            row = rows[index] if index < len(rows) else ""
            text = line.text[: span.start] + row + line.text[span.end :]
            slots[span.line - 1] = [TextLine(text, line.end)] if text.strip() else []
        slots[self._last_line(old)] += self._new_rows(rows[old.height :], old)
        levels = self._levels()
        levels[level - 1] = level, board
        return self._text.edit(slots, levels, legend)

    def insert(self, after: int, *boards: Board, under: Landmark | None = None) -> FileEdit:
        """The new levels come right after the other one, ahead of any message; after level 0, first.

        They come `under` a line instead, if that stands between the same two levels.
        """
        own = self._definition.levels
        neighbour = self._level(after or 1) if own or after else None
        spelt, legend = spell_all(boards, neighbour, self._text.encoding)
        new = [line for rows in spelt for line in (TextLine(""), *self._new_rows(rows, neighbour))]
        gap = self._gap(after)
        marked = [at for at in gap if under and self._lines[at].text.strip() == under.text]
        if marked:
            last = marked[-1]
        elif neighbour:
            block = self._block(neighbour)
            last = block[-1] if after else self._text_above(block[0])
        else:
            last = self._text_above(len(self._lines))
            if not any(_HEADER.fullmatch(line.text) for line in self._lines):
                new[:0] = map(TextLine, ["", "=======", "LEVELS", "======="])
        is_touching = marked and under and under.is_touching and last != gap.start - 1
        slots = self._text.slots()
        slots[last] += new[1:] if is_touching else new
        if not self._text.is_blank(last + 1):
            slots[last].append(TextLine(""))
        levels = self._levels()
        levels[after:after] = [(None, board) for board in boards]
        return self._text.edit(slots, levels, legend)

    def landmark(self, level: int) -> Landmark:
        first = self._level(level).row_spans[0].line - 1
        above = self._text_above(first)
        return Landmark(self._lines[above].text.strip(), above == first - 1)

    def delete(self, level: int) -> FileEdit:
        """Its comments stay."""
        old, is_blank = self._level(level), self._text.is_blank
        if len(self._definition.levels) == 1:
            raise InputError("the only level cannot be deleted")
        slots = self._text.slots()
        for span in old.row_spans:
            line = self._lines[span.line - 1]
            rest = line.text[: span.start] + line.text[span.end :].lstrip()
            slots[span.line - 1] = [TextLine(rest, line.end)] if rest.strip() else []
        first, last = old.row_spans[0].line - 1, old.row_spans[-1].line - 1
        if not any(slots[first : last + 1]) and is_blank(first - 1) and is_blank(last + 1):
            slots[first - 1] = []
        levels = self._levels()
        del levels[level - 1]
        return self._text.edit(slots, levels)

    def move(self, level: int, to: int) -> FileEdit:
        """The comments that touch a level go with it. Messages stay where they are."""
        self._level(level), self._level(to)
        order = list(range(len(self._definition.levels)))
        order.insert(to - 1, order.pop(level - 1))
        slots, levels = self._text.slots(), self._levels()
        for place, source in enumerate(order):
            if place != source:
                target, moved = (self._block(self._definition.levels[index]) for index in (place, source))
                slots[target.start : target.stop] = [[] for _ in target]
                slots[target.start] = self._lines[moved.start : moved.stop]
        return self._text.edit(slots, [levels[source] for source in order])

    def _level(self, level: int) -> Level:
        if not 1 <= level <= len(self._definition.levels):
            raise InputError(f"there is no level {level}")
        return self._definition.levels[level - 1]

    def _levels(self) -> list[tuple[int | None, Level | Board]]:
        return list(enumerate(self._definition.levels, 1))

    def _gap(self, after: int) -> range:
        """The lines between the rows of a level and those of the next."""
        levels = self._definition.levels
        start = self._last_line(levels[after - 1]) + 1 if after else 0
        return range(start, levels[after].row_spans[0].line - 1 if after < len(levels) else len(self._lines))

    def _text_above(self, index: int) -> int:
        return next(at for at in reversed(range(index)) if not self._text.is_blank(at))

    def _new_rows(self, rows: Sequence[str], beside: Level | None) -> list[TextLine]:
        span = beside.row_spans[-1] if beside else None
        indent = self._lines[span.line - 1].text[: span.start] if span else ""
        return [TextLine(("" if indent.strip() else indent) + row) for row in rows]

    def _last_line(self, level: Level) -> int:
        """That of its last row, or where a comment that opens there is closed."""
        return self._text.comment_end(level.row_spans[-1].line - 1)

    def _is_comment(self, first: int, last: int) -> bool:
        opening, closing = self._lines[first].text.lstrip(), self._lines[last].text
        # A blank after a comment makes it a blank line, which parts two levels.
        closing = closing.rstrip() if self._text.is_padded else closing
        is_whole = opening.startswith("(") and closing.endswith(")")
        return is_whole or (first == last and opening.startswith("//"))

    def _block(self, level: Level) -> range:
        """The lines of a level and of the comments that touch it."""
        first, last = level.row_spans[0].line - 1, self._last_line(level)
        while self._is_comment(top := self._text.comment_end(first - 1, -1), first - 1):
            first = top
        while last + 1 < len(self._lines) and self._is_comment(
            last + 1, end := self._text.comment_end(last + 1)
        ):
            last = end
        return range(first, last + 1)
