"""A collection of Sokoban levels becomes the text of a PuzzleScript game, with the rules of `rules.txt`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

from puzzlewright.errors import LimitError
from puzzlewright.language.diagnostics import CompileError, Diagnostic
from puzzlewright.language.report import MOST_OF_A_SEVERITY
from puzzlewright.language.sokoban.boards import Drawing, expand_runs, faults, find_boards

_PUZZLESCRIPT = re.compile(r"^[^\S\n]*(objects[^\S\n]*(\(|$)|collisionlayers)", re.IGNORECASE | re.MULTILINE)
_SLC = re.compile(r"\s*(<\?xml|<SokobanLevels\b)")
_NUMBER = re.compile(r"#?[\d.]*\)?|\W*")
_KNOWN_PROPERTY = re.compile(
    r"(title|set|collection|author|copyright|date|e-?mail|url|home|web|comment|note|desc|diffic|solution"
    r"|solver|snapshot|save|best|moves|pushes|time)[^:]*:",
    re.IGNORECASE,
)
_MOVES = re.compile(r"[udlrUDLR\d\s()\[\]*]+")
_PROPERTY = re.compile(r"(?!level\b|\d)([\w -]{1,30}?)\s*:\s*(.*)", re.IGNORECASE)
_NOTE_MARKS = re.compile(r"^\s*(;|#(?!\d))*")
_LONGEST_TITLE = 80
_MOST_SAVED = 20


class Translation(NamedTuple):
    source: str
    diagnostics: tuple[Diagnostic, ...]
    """Their lines are those of the collection."""
    titles: tuple[str | None, ...]


def is_collection(text: str) -> bool:
    """Even one that is too faulty to run."""
    try:
        return translate(text) is not None
    except CompileError:
        return True


def translate(text: str) -> Translation | None:
    """None unless the text is a collection. A faulty board is reported, and keeps its number."""
    if _SLC.match(text):
        from puzzlewright.language.sokoban.slc import read_slc  # Few runs need XML.

        header, boards, written = read_slc(text)
    elif _PUZZLESCRIPT.search(text) or not (boards := find_boards(lines := text.split("\n"))):
        return None
    else:
        header, written = _titles(_notes(lines, boards))
    # A bare number says nothing, and Boxoban's are one less than ours.
    titles = tuple(None if _NUMBER.fullmatch(title) else _as_line(title) for title in written)
    name = header.get("collection") or header.get("set") or header.get("title") or "Sokoban"
    source = [f"title {_as_setting(name)}"]
    if author := _as_setting(header.get("author", "")):
        source.append(f"author {author}")
    source.append(Path(__file__).with_name("rules.txt").read_text(encoding="utf-8"))
    found: list[Diagnostic] = []
    for number, (board, title) in enumerate(zip(boards, titles, strict=True), 1):
        if title:
            source.append(f"message {title}")
        source += [*board.rows, ""]
        found += faults(board, number)
    return Translation("\n".join(source), tuple(found[:MOST_OF_A_SEVERITY]), titles)


def saved_moves(collection: str, level: int) -> Iterator[str]:
    """The strings of moves that stand after a board. Some are solutions, and others games left halfway."""
    if _SLC.match(collection):
        return
    # Moves may follow a colon, and run on over several lines.
    parts = (part.strip() for line in _notes_of(collection)[level] for part in line.split(":"))
    paragraphs = groupby(parts, lambda part: bool(_MOVES.fullmatch(part)))
    for text in islice(("".join(lines) for is_moves, lines in paragraphs if is_moves), _MOST_SAVED):
        with suppress(LimitError):
            # Brackets and the star mark where a player stood in their moves.
            yield expand_runs(re.sub(r"[\s*\[\]]", "", text))


@lru_cache(maxsize=1)
def _notes_of(collection: str) -> list[list[str]]:
    lines = collection.split("\n")
    return _notes(lines, find_boards(lines))


def _notes(lines: list[str], boards: list[Drawing]) -> list[list[str]]:
    """The lines before, between and after the boards."""
    starts, ends = [board.first for board in boards], [board.end for board in boards]
    return [
        [_NOTE_MARKS.sub("", line).strip() for line in lines[end:start] if not line.startswith("::")]
        for end, start in zip([0, *ends], [*starts, len(lines)], strict=True)
    ]


def _titles(notes: list[list[str]]) -> tuple[dict[str, str], list[str]]:
    """The collection's properties and each board's title."""
    properties = [
        {found[1].lower(): found[2] for line in reversed(lines) if (found := _PROPERTY.fullmatch(line))}
        for lines in notes
    ]
    # `Title:` follows its board, unless the first board has one before it and the last has none after it.
    comes_first = "title" in properties[0] and "title" not in properties[-1]
    own = properties[:-1] if comes_first else properties[1:]
    titles = [known.get("title") or _title_line(notes[index], index > 0) for index, known in enumerate(own)]
    if comes_first and len(notes) > 2 and "title" in properties[1]:
        del properties[0]["title"]
    return properties[0], titles


def _title_line(lines: list[str], follows_board: bool) -> str:
    """The last line before a board is its title, if it stands alone."""
    paragraph = "\n".join(lines).strip().rpartition("\n\n")[2]
    # A title may hold a colon too, but only a property clings to the board above.
    is_property = _KNOWN_PROPERTY.match(paragraph) or (
        follows_board and lines[:1] == [paragraph] and _PROPERTY.fullmatch(paragraph)
    )
    return "" if "\n" in paragraph or is_property or _MOVES.fullmatch(paragraph) else paragraph


def _as_line(words: str) -> str:
    return " ".join(words.split())[:_LONGEST_TITLE]


def _as_setting(words: str) -> str:
    """There a parenthesis would open a comment."""
    return _as_line(words.replace("(", "[").replace(")", "]"))
