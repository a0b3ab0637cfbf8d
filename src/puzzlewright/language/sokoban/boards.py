"""Finds the boards among a collection's titles, notes and saved solutions."""

import re
import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from puzzlewright.language import limits
from puzzlewright.language.diagnostics import CompileError, Diagnostic, Severity
from puzzlewright.language.report import quote

# DOS editors end a file with Ctrl-Z.
_GLYPHS = str.maketrans(" \xa0_pPbB", "---@+$*", "\x1a")
_STRAY = re.compile(r"[^-#@+$*.]")
_RUN_LENGTH = re.compile(r"[-#@+$*.0-9()|]*[-#*)|]")
_RUN = re.compile(r"([0-9]*)(\D)")
_COMMENT = re.compile(r"\s*comment(\s*:\s*$|[-_ ]end\b)", re.IGNORECASE)


class Drawing(NamedTuple):
    """Rows in the glyphs `# @ + $ * . -`, and the slice of the file's lines that they come from."""

    rows: list[str]
    first: int
    end: int

    def holds(self, glyphs: str) -> int:
        return sum(map("".join(self.rows).count, glyphs))


def find_boards(lines: list[str]) -> list[Drawing]:
    """Each is cut to the smallest rectangle that holds all but floor.

    Raises CompileError for a stray character in a row: to take that row for a note would split its board.
    """
    texts = [line.partition(";")[0].rstrip().expandtabs().translate(_GLYPHS) for line in lines]
    _blank_comments(lines, texts)
    drawings: list[Drawing] = []
    for part in _blocks(texts):
        last = drawings[-1] if drawings else part
        between = texts[last.end : part.first]
        # An empty row inside a board looks like a rule between two, but only one side has a player.
        is_one = between and not (part.holds("@+") and last.holds("@+"))
        if is_one and all(text and not _STRAY.search(text) for text in between):
            last.rows.extend(between + part.rows)
            drawings[-1] = last._replace(end=part.end)
            continue
        if is_one and all(text.strip("-").startswith("#") and text.endswith("#") for text in between):
            is_banner = not (
                last.holds("@+$*.") or part.holds("@+$*.") or re.search(r"@-*\$|\$-*@", between[0])
            )
            if not is_banner:
                _refuse_stray(lines[last.end], last.end + 1)
        drawings.append(part)
    budget = limits.RunningTotal(limits.GAME_CELLS)
    boards = [_cropped(each, budget) for each in drawings if _is_board(each)]
    for board in boards:
        # Taken for a note, a first or last row with a stray character leaves its board open.
        for index in (board.first - 1, board.end):
            text = texts[index] if 0 <= index < len(texts) else ""
            is_row = text.lstrip("-").startswith("##") and _STRAY.search(text)
            if is_row and board.holds("@+") and _is_open(board.rows):
                _refuse_stray(lines[index], index + 1)
    return boards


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


def _blank_comments(lines: list[str], texts: list[str]) -> None:
    """What stands between `Comment:` and `Comment-End:` is no level, even if it is a diagram."""
    opened = None
    for index, line in enumerate(lines):
        if found := _COMMENT.match(line):
            is_end = ":" not in found[1]
            if is_end and opened is not None:
                texts[opened:index] = [""] * (index - opened)
            opened = None if is_end else index


def _blocks(texts: list[str]) -> Iterator[Drawing]:
    """Runs of lines that are rows with a wall in them. A line with `|` and a player may be a whole board."""
    budget = limits.RunningTotal(limits.GAME_CELLS)
    rows: list[str] = []
    first, has_player = 0, False
    for index, text in enumerate([*texts, ""]):
        expanded = _expanded(text, index + 1) if "#" in text else ""
        budget.spend(len(expanded), index + 1)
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
    return expand_runs(text, line) if _RUN_LENGTH.fullmatch(text) else ""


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
            if len(groups) == 1:
                return ""
            times, parts = groups.pop()
            glyph = "".join(parts)
            size -= len(glyph)
        size += times * len(glyph)
        limits.LEVEL_CELLS.check(size, line)
        groups[-1][1].append(times * glyph)
    return "".join(groups[0][1]) if len(groups) == 1 else ""


def _refuse_stray(line: str, number: int) -> None:
    stray = _STRAY.search(line.replace("\t", " ").translate(_GLYPHS))
    assert stray
    message = f"{quote(stray[0])} has no place in a row of a Sokoban board. Use `# @ + $ * .` and floor."
    raise CompileError(
        (Diagnostic(Severity.ERROR, number, message, stray.start() + 1, code="sokoban-glyph"),)
    )


def _cropped(board: Drawing, budget: limits.RunningTotal) -> Drawing:
    rows = [row.rstrip("-") for row in board.rows]
    left = min(len(row) - len(row.lstrip("-")) for row in rows if row)
    width = max(map(len, rows)) - left
    limits.LEVEL_CELLS.check(width * len(rows), board.first + 1)
    budget.spend(width * len(rows), board.first + 1)
    return board._replace(rows=[row[left:].ljust(width, "-") for row in rows])


def _is_open(rows: list[str]) -> bool:
    """Whether the player can walk off the board. Boxes on goals sometimes stand for walls."""
    stride = len(rows[0]) + 1
    cells = list(" " * stride + " ".join(rows) + " " * (stride + 1))
    pending = [cells.index("@") if "@" in cells else cells.index("+")]
    while pending:
        at = pending.pop()
        if cells[at] == " ":
            return True
        if cells[at] not in "#*":
            cells[at] = "#"
            pending += [at - 1, at + 1, at - stride, at + stride]
    return False
