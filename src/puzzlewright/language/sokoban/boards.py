"""Finds the boards among a collection's titles, notes and saved solutions."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from puzzlewright.language import limits
from puzzlewright.language.diagnostics import CompileError, Diagnostic, Severity, sole_error
from puzzlewright.language.report import quote

# DOS editors end a file with Ctrl-Z.
_GLYPHS = str.maketrans(" \xa0_pPbB", "---@+$*", "\x1a")
_STRAY = re.compile(r"[^-#@+$*.]")
_RUN_LENGTH = re.compile(r"[-#@+$*.0-9()|]*[-#*)|]")
_RUN = re.compile(r"([0-9]*)(\D)")
_COMMENT = re.compile(r"\s*comment(\s*:|[-_ ]end\b)", re.IGNORECASE)
_QUOTED = re.compile(r"""^\s*(["'])(.*)\1,?\s*$""")
_FENCED = re.compile(r"-*\d*\*.*\*")
_DOUBTFUL = re.compile(r"[-\d]*\*[-*\d]*|#-*\d[^@+$|]*")
"""A row of boxes on goals looks like a line of stars, and one with run lengths like a title: `#2 *`."""
_WORD = re.compile(r"([^\W\d_])(?!\1)[^\W\d_]")


class Drawing(NamedTuple):
    """Rows in the glyphs `# @ + $ * . -`, and the slice of the file's lines that they come from."""

    rows: list[str]
    first: int
    end: int

    def holds(self, glyphs: str) -> int:
        return sum(map("".join(self.rows).count, glyphs))

    @property
    def has_player(self) -> bool:
        return self.holds("@+") > 0


def find_boards(lines: list[str]) -> list[Drawing]:
    """Each is cut to the smallest rectangle that holds all but floor.

    Raises CompileError for a stray character in a row: to take that row for a note would split its board,
    or drop it and renumber the rest.
    """
    lines = [_QUOTED.sub(r"\2", line.partition(";")[0]).rstrip() for line in lines]
    _blank_comments(lines)
    texts = [line.expandtabs().translate(_GLYPHS) for line in lines]
    budget = limits.RunningTotal(limits.GAME_CELLS)
    rows = []
    for number, text in enumerate(texts, 1):
        rows.append(_expanded(text, number))
        budget.spend(len(rows[-1]), number)
    drawings = _joined(_blocks(texts, rows), lines, texts, rows)
    budget = limits.RunningTotal(limits.GAME_CELLS)
    boards: list[Drawing] = []
    for drawing, following in zip(drawings, [*drawings[1:], None], strict=False):
        room = range(boards[-1].end if boards else 0, following.first if following else len(rows))
        if _is_board(drawing := _with_outline(drawing, texts, rows, room)):
            boards.append(_cropped(drawing, budget))
    for board in boards:
        # Taken for a note, a first or last row with a stray character leaves its board open.
        for index in (board.first - 1, board.end):
            text = texts[index] if 0 <= index < len(texts) else ""
            is_row = text.lstrip("-").startswith("##") and _STRAY.search(text)
            if is_row and board.holds("@+") and _is_open(board.rows):
                _refuse_stray(lines[index], index + 1)
    if boards:
        _refuse_unread_board(lines, boards)
    return boards


def _joined(parts: Iterable[Drawing], lines: list[str], texts: list[str], rows: list[str]) -> list[Drawing]:
    """An empty row inside a board looks like a rule between two, but only one side has a player."""
    drawings: list[Drawing] = []
    has_player = False
    for part in parts:
        last = drawings[-1] if drawings else part
        between = slice(last.end, part.first)
        is_one = texts[between] and not (has_player and part.has_player)
        if is_one and all(rows[between]):
            last.rows.extend(rows[between] + part.rows)
            drawings[-1] = last._replace(end=part.end)
            has_player |= part.has_player
            continue
        if is_one and all(text.strip("-").startswith("#") and text.endswith("#") for text in texts[between]):
            has_pieces = last.holds("@+$*.") or part.holds("@+$*.")
            if has_pieces or re.search(r"@-*\$|\$-*@", texts[last.end]):
                index = rows.index("", last.end)
                _refuse_stray(lines[index], index + 1)
        drawings.append(part)
        has_player = part.has_player
    return drawings


def _with_outline(drawing: Drawing, texts: list[str], rows: list[str], room: range) -> Drawing:
    """The doubtful lines above and below a board are its rows, unless walls close it without them."""

    def is_doubtful(index: int) -> bool:
        return index in room and bool(rows[index] and _DOUBTFUL.fullmatch(texts[index]))

    first, end = drawing.first, drawing.end
    while is_doubtful(first - 1):
        first -= 1
    while is_doubtful(end):
        end += 1
    if (first, end) == drawing[1:] or not drawing.holds("@+$."):
        return drawing
    if drawing.has_player and not _is_open(_cropped(drawing).rows, walls="#"):
        return drawing
    return Drawing(rows[first : drawing.first] + drawing.rows + rows[drawing.end : end], first, end)


def _refuse_unread_board(lines: list[str], boards: list[Drawing]) -> None:
    """Lines without words that hold a player, a box and a goal were meant as a board."""
    used = {index for board in boards for index in range(board.first, board.end)}

    def is_drawn(index: int) -> bool:
        line = lines[index]
        return bool(line) and index not in used and not line.startswith("::") and not _WORD.search(line)

    for is_drawing, run in groupby(range(len(lines)), is_drawn):
        indexes = list(run)
        signs = set("".join(lines[index] for index in indexes)) if is_drawing else set()
        if all(signs.intersection(kind) for kind in ("@+", "$*", ".*+", "@$")):
            for index in indexes:
                if _STRAY.search(_as_row(lines[index])):
                    _refuse_stray(lines[index], index + 1)
            message = "This looks like a board, but it has no walls. Draw `#` around it."
            raise CompileError(sole_error(message, indexes[0] + 1, "sokoban-gap"))


def read_board(rows: list[str], first: int) -> Drawing:
    """A board whose rows are known, as they are in XML. They stand on the lines from the index `first` on."""
    expanded = [_expanded(_as_row(row), first + 1) for row in rows]
    for number, (row, glyphs) in enumerate(zip(rows, expanded, strict=True), first + 1):
        if not glyphs and _STRAY.search(_as_row(row)):
            _refuse_stray(row, number)
    drawn = expanded if "".join(expanded).strip("-") else ["#"]
    return _cropped(Drawing("|".join(drawn).split("|"), first, first + len(rows)))


def as_glyphs(text: str) -> str:
    """One board as people write it, with spaces and ragged rows, becomes a rectangle of the game's glyphs."""
    rows = [row.rstrip() for row in textwrap.dedent(text.expandtabs()).strip("\r\n").splitlines()]
    width = max(map(len, rows), default=0)
    limits.LEVEL_CELLS.check(width * len(rows))
    return "\n".join(row.ljust(width) for row in rows).translate(_GLYPHS)


def faults(board: Drawing, number: int) -> Iterator[Diagnostic]:
    def fault(code: str, words: str, severity: Severity = Severity.ERROR) -> Diagnostic:
        return Diagnostic(severity, board.first + 1, f"Level {number} has {words}", code=f"sokoban-{code}")

    players, boxes, goals = board.holds("@+"), board.holds("$*"), board.holds(".*+")
    if players != 1:
        yield fault("players", f"{players or 'no'} players. Draw one `@`; a blank line ends a board.")
    elif _is_open(board.rows):
        words = "a gap in its walls, so the rectangle around it stops the player. Close the gap."
        yield fault("gap", words, Severity.WARNING)
    if not boxes:
        yield fault("boxes", "no box, so it is won at the start. Draw a `$` for each goal.")
    elif boxes != goals:
        yield fault("boxes", f"unequal numbers of boxes ({boxes}) and goals ({goals}). Make them equal.")


def _is_board(drawing: Drawing) -> bool:
    """Walls alone are a banner, and a note can look like a row or two."""
    if len(drawing.rows) > 2:
        return drawing.holds("@+$*.") > 0
    return drawing.holds("@+") > 0 and drawing.holds("$*") > 0


def _blank_comments(lines: list[str]) -> None:
    """What stands between `Comment:` and `Comment-End:` is no level, even if it is a diagram."""
    opened = None
    for index, line in enumerate(lines):
        if found := _COMMENT.match(line):
            is_end = ":" not in found[1]
            if is_end and opened is not None:
                lines[opened:index] = [""] * (index - opened)
            opened = None if is_end else index


def _blocks(texts: list[str], expanded_rows: list[str]) -> Iterator[Drawing]:
    """Runs of lines that surely are rows. A line with `|` and a player may be a whole board."""
    rows: list[str] = []
    first, has_player = 0, False
    for index, (text, row) in enumerate(zip([*texts, ""], [*expanded_rows, ""], strict=True)):
        is_sure = row and ("#" in text or _FENCED.fullmatch(text)) and not _DOUBTFUL.fullmatch(text)
        expanded = row if is_sure else ""
        is_player = "@" in expanded or "+" in expanded
        if rows and (not expanded or ("|" in expanded and is_player and has_player)):
            yield Drawing(rows, first, index)
            rows, has_player = [], False
        if expanded:
            first = first if rows else index
            rows += expanded.strip("|").split("|")
            has_player |= is_player


def _expanded(text: str, line: int) -> str:
    """A row without run lengths, or nothing if the line is no row."""
    if not _STRAY.search(text):
        return text
    is_encoded = ("#" in text or "*" in text) and _RUN_LENGTH.fullmatch(text)
    return expand_runs(text, line) if is_encoded else ""


def _as_row(line: str) -> str:
    return line.replace("\t", " ").translate(_GLYPHS)


def expand_runs(text: str, line: int = 1) -> str:
    """With `3#` and `2(#-)` written out, or nothing if its parentheses do not pair."""
    groups = [(1, [""])]
    size = 0
    for digits, glyph in _RUN.findall(text):
        times = int(digits[:9] or 1)
        if glyph == "(":
            groups.append((times, [""]))
            continue
        if glyph == ")":
            if len(groups) == 1 or digits:
                return ""
            times, parts = groups.pop()
            glyph = "".join(parts)
            size -= len(glyph)
        size += times * len(glyph)
        limits.LEVEL_CELLS.check(size, line)
        groups[-1][1].append(times * glyph)
    return "".join(groups[0][1]) if len(groups) == 1 else ""


def _refuse_stray(line: str, number: int) -> None:
    stray = _STRAY.search(_as_row(line))
    assert stray
    message = f"{quote(stray[0])} has no place in a row of a Sokoban board. Use `# @ + $ * .` and floor."
    raise CompileError(
        (Diagnostic(Severity.ERROR, number, message, stray.start() + 1, code="sokoban-glyph"),)
    )


def _cropped(board: Drawing, budget: limits.RunningTotal | None = None) -> Drawing:
    rows = [row.rstrip("-") for row in board.rows]
    left = min(len(row) - len(row.lstrip("-")) for row in rows if row)
    width = max(map(len, rows)) - left
    limits.LEVEL_CELLS.check(width * len(rows), board.first + 1)
    if budget:
        budget.spend(width * len(rows), board.first + 1)
    return board._replace(rows=[row[left:].ljust(width, "-") for row in rows])


def _is_open(rows: list[str], walls: str = "#*") -> bool:
    """Whether the player can walk off the board. Boxes on goals sometimes stand for walls."""
    stride = len(rows[0]) + 1
    cells = list(" " * stride + " ".join(rows) + " " * (stride + 1))
    pending = [cells.index("@") if "@" in cells else cells.index("+")]
    while pending:
        at = pending.pop()
        if cells[at] == " ":
            return True
        if cells[at] not in walls:
            cells[at] = "#"
            pending += [at - 1, at + 1, at - stride, at + stride]
    return False
