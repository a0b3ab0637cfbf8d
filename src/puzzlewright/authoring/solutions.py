"""The solutions file: what each level's solution was when its author last approved it.

    format 3

    # A comment belongs to the record that it touches, and moves with it.
    level 1: RRU
    needs 36, key X
    essential drift
    rules 36:3fa2c1 drift:09ab11-77c0de
    trail 5f0c-a1a17e
    | #..o#
    | #p..#

An author writes only the `level` and `needs` lines. The rows identify the level wherever it moves (see
`matching`), `rules` does the same for rules (see `intent`), and the trail tells at which move a solution
stops doing what it did (see `trail`).

Format 2 adds needs and clicks, and format 3 `essential` and `rules`. A file is written in the oldest format
that holds it.
"""

import hashlib
import os
import re
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path

import filelock
import platformdirs

from puzzlewright.design.needs import parse_need
from puzzlewright.engine import parse_moves
from puzzlewright.errors import InputError
from puzzlewright.files import EncodingError, decode, replace_file
from puzzlewright.language.labels import LABEL_NAME

FORMAT = 3
UNSOLVABLE = "unsolvable"
INTRODUCTION = (
    "# `puzzlewright test` holds each level to the moves on its `level` line.",
    "# Edit the moves, and add comments or a line `needs LABEL, key X`; `--update` looks after the rest.",
)

_FORMAT_LINE = re.compile(r"format\s*:?\s*([0-9]{1,9})", re.IGNORECASE)
_RECORD_LINE = re.compile(r"(?:level\s*([0-9]{1,9})|removed)\s*:(.*)", re.IGNORECASE)
_NEEDS_LINE = re.compile(r"needs?(?:\s*:|\s|$)(.*)", re.IGNORECASE)
_ESSENTIAL_LINE = re.compile(r"essential(?:\s*:|\s|$)(.*)", re.IGNORECASE)
_RULES_LINE = re.compile(r"rules((?:\s+[\w-]+:[0-9a-f-]+)*)", re.IGNORECASE)
_TRAIL_LINE = re.compile(r"trail\s+([0-9a-f]{4}-[0-9a-f]*)", re.IGNORECASE)


@dataclass(frozen=True)
class Record:
    level: int | None
    """The level's number when this was written, or None once the level has left the game."""
    moves: str | None
    """In upper case. None says that the level is meant to have no solution."""
    layout: tuple[str, ...] = ()
    trail: str | None = None
    comments_above: tuple[str, ...] = ()
    comment_beside: str = ""
    comments_below: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    """The labels and keys that the level must not be won without."""
    essential: tuple[str, ...] = ()
    """The mechanics that it must not be winnable without."""
    anchors: tuple[tuple[str, str], ...] = ()
    """For each of those, and each need that is a line: checksums by which to find its rules again."""

    @property
    def format(self) -> int:
        """The oldest that can hold it."""
        if self.essential or self.anchors:
            return 3
        return 2 if self.needs or not (self.moves or "U").isalpha() else 1

    def lines(self) -> list[str]:
        label = "removed" if self.level is None else f"level {self.level}"
        heading = f"{label}: {UNSOLVABLE if self.moves is None else self.moves}".rstrip()
        return [
            *self.comments_above,
            f"{heading}  {self.comment_beside}".rstrip(),
            *([f"needs {', '.join(self.needs)}"] if self.needs else []),
            *([f"essential {', '.join(self.essential)}"] if self.essential else []),
            *([f"rules {' '.join(map(':'.join, self.anchors))}"] if self.anchors else []),
            *([f"trail {self.trail}"] if self.trail else []),
            *(f"| {row}" for row in self.layout),
            *self.comments_below,
        ]


@dataclass(frozen=True)
class Solutions:
    records: tuple[Record, ...] = ()
    opening_comments: tuple[str, ...] = INTRODUCTION
    closing_comments: tuple[str, ...] = ()

    def text(self) -> str:
        version = max((record.format for record in self.records), default=1)
        blocks = [
            [*self.opening_comments, f"format {version}"],
            *(record.lines() for record in self.records),
            self.closing_comments,
        ]
        return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def solutions_path(game: str | os.PathLike[str]) -> Path:
    """The solutions file that belongs beside a game file: `cave.solutions` for `cave.txt`."""
    path = Path(game)
    return path.with_name(f"{path.name.removesuffix('.txt')}.solutions")


def read_solutions(path: str | os.PathLike[str]) -> Solutions:
    """The records in a file, or none if there is no file. Raises InputError if it cannot be read."""
    try:
        text = decode(Path(path).read_bytes()).text
    except FileNotFoundError:
        return Solutions()
    except EncodingError as error:
        raise InputError(f"{path}:{error.line}: {error}") from error
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    return parse_solutions(text, os.fspath(path))


def write_solutions(path: str | os.PathLike[str], solutions: Solutions) -> None:
    """Replace the file in one step, so that a failure leaves the old one whole.

    Raises InputError, and changes nothing, if a file is there that cannot be read.
    """
    if read_solutions(path) != solutions or not Path(path).exists():
        replace_file(path, solutions.text().encode())


def change_solutions(path: str | os.PathLike[str], change: Callable[[Solutions], Solutions]) -> Solutions:
    """Reads, changes and writes the file under a lock, so that runs side by side all keep their changes."""
    # The lock lies out of the author's folder, and the same for each spelling of the path.
    name = hashlib.sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:32]
    folders = platformdirs.user_cache_path("puzzlewright") / "locks", Path(os.path.realpath(path)).parent
    with ExitStack() as stack:
        for folder in folders:
            with suppress(OSError):
                folder.mkdir(parents=True, exist_ok=True)
                stack.enter_context(filelock.FileLock(folder / f".{name}.lock"))
                break
        solutions = change(read_solutions(path))
        write_solutions(path, solutions)
    return solutions


def parse_solutions(text: str, name: str = "<solutions>") -> Solutions:
    """Raises InputError, naming the line, for anything that is not understood."""
    reader = _Reader()
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        try:
            reader.read(line.strip())
        except InputError as error:
            raise InputError(f"{name}:{number}: {error}") from None
    return reader.finish()


class _Reader:
    """Reads line by line, holding comments back until it is clear what they belong to."""

    def __init__(self) -> None:
        self._records: list[Record] = []
        self._opening: list[str] = []
        self._held: list[str] = []
        self._in_record = False

    def read(self, line: str) -> None:
        if not line:
            self._end_block()
        elif line.startswith("#"):
            self._held.append(line)
        elif line.startswith("|"):
            record = self._continued_record()
            self._records[-1] = replace(record, layout=(*record.layout, line[1:].strip()))
        else:
            statement, sign, comment = line.partition("#")
            self._read_statement(statement.strip(), sign + comment)

    def finish(self) -> Solutions:
        self._end_block()
        return Solutions(tuple(self._records), tuple(self._opening), tuple(self._held))

    def _read_statement(self, statement: str, comment: str) -> None:
        if found := _RECORD_LINE.fullmatch(statement):
            level = None if found[1] is None else int(found[1])
            if level == 0:
                raise InputError("levels count from 1")
            moves = _parse_moves(found[2])
            self._records.append(Record(level, moves, comments_above=self._take(), comment_beside=comment))
            self._in_record = True
            return
        if comment:
            self._held.append(comment)
        if found := _TRAIL_LINE.fullmatch(statement):
            self._records[-1] = replace(self._continued_record(), trail=found[1].lower())
        elif found := _NEEDS_LINE.fullmatch(statement):
            record = self._continued_record()
            needs = [parse_need(word) for word in found[1].split(",") if word.strip()]
            self._records[-1] = replace(record, needs=tuple(dict.fromkeys([*record.needs, *needs])))
        elif found := _ESSENTIAL_LINE.fullmatch(statement):
            record = self._continued_record()
            names = [_parse_mechanic(word) for word in found[1].split(",") if word.strip()]
            self._records[-1] = replace(record, essential=tuple(dict.fromkeys([*record.essential, *names])))
        elif found := _RULES_LINE.fullmatch(statement):
            record = self._continued_record()
            anchors = re.findall(r"(\S+):(\S+)", found[1].lower())
            self._records[-1] = replace(record, anchors=(*record.anchors, *anchors))
        elif found := _FORMAT_LINE.fullmatch(statement):
            if not 1 <= int(found[1]) <= FORMAT:
                raise InputError(
                    f"this is format {found[1]}, and this puzzlewright reads up to {FORMAT}; upgrade it"
                )
            self._opening += self._take()
        elif statement.startswith(("<<<<<<<", "=======", ">>>>>>>")):
            raise InputError("a merge conflict is still open here")
        else:
            raise InputError(
                f"expected `level N: MOVES`, `needs LABEL` or a `#` comment, not {statement[:40]!r}"
            )

    def _continued_record(self) -> Record:
        if not self._records:
            raise InputError("this line belongs under a `level N: MOVES` line")
        self._in_record = True
        record = self._records[-1]
        return replace(record, comments_below=record.comments_below + self._take())

    def _end_block(self) -> None:
        if self._in_record:
            self._records[-1] = self._continued_record()
        elif not self._records:
            self._opening += self._take()
        self._in_record = False

    def _take(self) -> tuple[str, ...]:
        held, self._held = self._held, []
        return tuple(held)


def _parse_mechanic(text: str) -> str:
    if not re.fullmatch(LABEL_NAME, name := text.strip().lower()):
        raise InputError(f"{text.strip()[:40]!r} is not a mechanic's name; put commas between several")
    return name


def _parse_moves(text: str) -> str | None:
    if text.strip().lower() == UNSOLVABLE:
        return None
    # Commas may part the moves, but one inside brackets belongs to a click.
    return "".join(parse_moves(re.sub(r",(?!\s*[0-9]+\s*[)\]])", "", text)))
