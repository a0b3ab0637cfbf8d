"""A board in the characters that its author would use, with new ones where the legend has none."""

import re
import string
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from puzzlewright.engine import Board
from puzzlewright.engine.legend import Legend
from puzzlewright.errors import InputError
from puzzlewright.language.definition import Definition, Level
from puzzlewright.language.rules import ObjectSet, members

# No `V`, which is an arrow in a rule, and no punctuation that the language uses.
SPARE_GLYPHS = (
    string.ascii_uppercase.replace("V", "")
    + "123456789@$%&*!?~"
    + "àáâãäåæçèéêëìíîïðñòóôõöøùúûüýþ"
    + "αβγδεζηθλξπρτφχψωбгджзилпфцчшщъыэюя"
)


class Spelling(NamedTuple):
    rows: tuple[str, ...]
    legend: tuple[str, ...]
    """The lines that LEGEND must gain."""


def written_rows(lines: Sequence[str], level: Level) -> list[str]:
    return [lines[span.line - 1][span.start : span.end] for span in level.row_spans]


def spell(board: Board) -> Spelling:
    [rows], legend = spell_all([board])
    return Spelling(rows, legend)


def spell_all(
    boards: Sequence[Board], earlier: Level | None = None, encoding: str = "utf-8"
) -> tuple[list[tuple[str, ...]], tuple[str, ...]]:
    """The rows of each board, and the lines that LEGEND must gain.

    Cells that the `earlier` level has too keep their characters. Others get the most used that fits.
    """
    if not boards:
        return [], ()
    definition = boards[0].definition
    speller = _Speller(definition, encoding)
    old = written_rows(definition.source.split("\n"), earlier) if earlier else []
    speller.prefer("".join(old))
    spelt = [_rows(board, old, speller) for board in boards]
    used = {glyph for rows in spelt for row in rows for glyph in row}
    return spelt, tuple(line for line in speller.legend if line[0] in used)


def _rows(board: Board, old: Sequence[str], speller: "_Speller") -> tuple[str, ...]:
    layer = Legend(board.definition).background_layer
    # A glyph that names no background gets the first one that the level names, going down each column.
    fill = board.cells[0] & layer
    glyphs = []
    for index, cell in enumerate(board.cells):
        x, y = divmod(index, board.height)
        fitting = (cell & ~layer, cell) if cell & layer == fill and cell != fill else (cell,)
        was = old[y][x : x + 1] if y < len(old) else ""
        glyphs.append(was if speller.places(was) in fitting else speller.glyph(fitting))

    named = (own for glyph in glyphs if (own := speller.places(glyph) & layer))
    if next(named, board.definition.background) != fill:
        end = next((at for at, cell in enumerate(board.cells) if cell & layer != fill), len(glyphs))
        at = next((at for at in range(end) if speller.known((board.cells[at],))), 0)
        glyphs[at] = speller.glyph((board.cells[at],))
    return tuple("".join(glyphs[y :: board.height]) for y in range(board.height))


class _Speller:
    def __init__(self, definition: Definition, encoding: str) -> None:
        self._definition = definition
        self._encoding = encoding
        self._lines = definition.source.split("\n")
        self._places = dict(definition.glyphs)
        self._uses = Counter(
            "".join(row for level in definition.levels for row in written_rows(self._lines, level))
        )
        self._chosen: dict[tuple[ObjectSet, ...], str] = {}
        self._preferred = ""
        self.legend: list[str] = []

    def prefer(self, glyphs: str) -> None:
        self._preferred = "".join(glyph for glyph, _ in Counter(glyphs).most_common())

    def places(self, glyph: str) -> ObjectSet:
        return self._places.get(self._folded(glyph), -1)

    def known(self, fitting: tuple[ObjectSet, ...]) -> str | None:
        """A glyph that places one of these."""
        used = [glyph for glyph, _ in self._uses.most_common()]
        glyphs = [*self._preferred, *used, *map(self._as_declared, self._places)]
        return next(
            (glyph for glyph in glyphs if self.places(glyph) in fitting and glyph.isprintable()), None
        )

    def glyph(self, fitting: tuple[ObjectSet, ...]) -> str:
        """Failing a known glyph, a new one for the first of these."""
        if fitting not in self._chosen:
            self._chosen[fitting] = self.known(fitting) or self._invent(fitting[0])
        return self._chosen[fitting]

    def _folded(self, text: str) -> str:
        return text if self._definition.prelude.case_sensitive else text.lower()

    def _as_declared(self, glyph: str) -> str:
        is_capital = re.search(rf"(?m)^\s*{re.escape(glyph.upper())}\s*=", self._definition.source)
        return glyph.upper() if is_capital and self._folded(glyph.upper()) == glyph else glyph

    def _invent(self, cell: ObjectSet) -> str:
        if not cell:
            raise InputError("a cell holds nothing, not even a background")
        names = [self._name(thing) for thing in members(cell)]
        taken = {self._folded(name) for name in (*self._definition.names, *self._places, *self._uses)}
        initials = [name[0].upper() for name in reversed(names) if name[0].upper() in SPARE_GLYPHS]
        for glyph in (*initials, *SPARE_GLYPHS):
            if self._folded(glyph) not in taken and glyph.encode(self._encoding, "ignore"):
                self._places[self._folded(glyph)] = cell
                self._preferred += glyph
                self.legend.append(f"{glyph} = {' and '.join(names)}")
                return glyph
        raise InputError(f"no character is left for a cell with {' and '.join(names)}; add one to LEGEND")

    def _name(self, thing: int) -> str:
        """In the capitals that its declaration has."""
        name, line = self._definition.objects[thing].name, self._definition.objects[thing].line
        found = re.search(re.escape(name), self._lines[line - 1], re.IGNORECASE)
        return found[0] if found and self._folded(found[0]) == name else name
