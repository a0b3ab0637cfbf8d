"""The result file of `solve` or `analyze`: one JSON row a line, from which a killed run goes on.

A row is appended and synced as soon as its level is done, so a kill can at most tear the last line. All
other changes replace the file in one step.

A release may mend a proof, so the rows of an older one are *outdated*: a run does their levels again. Such a
row stays in the file until its successor is there.
"""

import codecs
import contextlib
import json
import logging
import math
import os
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePath
from typing import Any, NamedTuple, TypeAlias

import filelock
import pydantic

from puzzlewright.batch.rows import release
from puzzlewright.batch.sources import Source
from puzzlewright.errors import InputError
from puzzlewright.files import replace_file

FORMAT = 1
_OPENING, _CLOSING = b'{"format": ', b"}}"
_ADVICE = "name another --output file"
_ENVELOPE = ("format", "release", "levels", "source_sha256", "settings")

Fields: TypeAlias = dict[str, Any]

log = logging.getLogger("puzzlewright")


class _Heading(pydantic.BaseModel):
    """What every line has, whichever command wrote it."""

    format: int
    release: str = "0"
    game: str
    level: int | None
    error: str | None = None
    levels: int | None
    source_sha256: str
    settings: Fields

    @property
    def is_outdated(self) -> bool:
        return _numbers(self.release) < _numbers(release())


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,9}", version)[:3]]


class _Entry(NamedTuple):
    heading: _Heading
    line: bytes


@contextlib.contextmanager
def open_results(
    path: Path, sources: Sequence[Source], settings: Fields, validate: Callable[[Fields], object] = dict
) -> Iterator["ResultFile"]:
    """Raises `InputError`, with the file untouched, unless this run can add to it.

    `settings` are all that a row depends on. `validate` raises ValueError for a stored row that is faulty.
    """
    target = path.resolve()
    lock = filelock.FileLock(target.with_name(f".{target.name}.lock"), blocking=False)
    with _reporting(path):
        target.touch()
        try:
            lock.acquire()
        except filelock.Timeout as error:
            raise InputError(f"another run is writing {path}") from error
    try:
        with _reporting(path):
            results = ResultFile(path, sources, settings, validate)
        yield results
        results.put_in_order()
    finally:
        with contextlib.suppress(OSError):
            Path(lock.lock_file).unlink()
        lock.release()


@contextlib.contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot use {path}: {error.strerror}") from error


class ResultFile:
    def __init__(
        self, path: Path, sources: Sequence[Source], settings: Fields, validate: Callable[[Fields], object]
    ) -> None:
        self._path = path
        # JSON has no infinity.
        finite = {name: None if value == math.inf else value for name, value in settings.items()}
        self._settings: Fields = json.loads(json.dumps(finite))
        self._positions = {source: position for position, source in enumerate(sources)}
        self._counts: dict[Source, int] = {}
        self._kept: dict[tuple[Source, int], bytes] = {}
        self._outdated: dict[tuple[Source, int], bytes] = {}
        self._entries: list[tuple[Source | None, _Entry]] = []
        """As in the file, each with its game if that is part of this run."""
        content = path.read_bytes()
        entries = list(self._parse(content, validate))
        owners = _owners([entry.heading for entry in entries], sources)
        for entry in entries:
            source = owners.get((entry.heading.game, entry.heading.source_sha256))
            # A row with an error holds no result, so it gets another try.
            if source is None or not entry.heading.error:
                self._keep(source, entry)
        self._drop_superseded()
        if self._content() != content:
            replace_file(path, self._content())
        if count := len(self._outdated.keys() - self._kept):
            log.warning(f"An older release wrote {count:,} of the rows. Those of this run are done again.")

    @property
    def kept(self) -> int:
        """How many rows of this run's games the file began with, but for those that are outdated."""
        return len(self._kept)

    def level_count(self, source: Source) -> int | None:
        return self._counts.get(source)

    def open_game(self, source: Source, level_count: int) -> None:
        self._counts[source] = level_count

    def row(self, source: Source, level: int) -> Fields | None:
        """One that the file began with, and that is not outdated."""
        return _fields(self._kept.get((source, level)), source)

    def outdated_row(self, source: Source, level: int) -> Fields | None:
        return _fields(self._outdated.get((source, level)), source)

    def rows(self, source: Source) -> Iterator[Fields]:
        """All that the file holds of a game."""
        return filter(
            None, (_fields(entry.line, source) for owner, entry in self._entries if owner == source)
        )

    def add(self, source: Source, row: Fields) -> None:
        envelope = FORMAT, release(), self._counts.get(source), source.digest, self._settings
        fields = {"format": FORMAT} | row | dict(zip(_ENVELOPE, envelope, strict=True))
        line = json.dumps(fields).encode() + b"\n"
        with _reporting(self._path), self._path.open("ab") as file:
            file.write(line)
            file.flush()
            os.fsync(file.fileno())
        self._entries.append((source, _Entry(_Heading.model_validate(fields), line)))

    def put_in_order(self) -> None:
        """This run's rows by game and level, after those of other games."""
        before = [*self._entries]
        self._drop_superseded()
        self._entries.sort(
            key=lambda pair: (self._positions[pair[0]], pair[1].heading.level or 0) if pair[0] else (-1, 0)
        )
        if self._entries != before:
            replace_file(self._path, self._content())

    def _drop_superseded(self) -> None:
        current = {
            (source, heading.level)
            for source, (heading, _) in self._entries
            if source and not heading.is_outdated and not heading.error
        }
        self._entries = [
            (source, entry)
            for source, entry in self._entries
            if not (entry.heading.is_outdated and (source, entry.heading.level) in current)
        ]

    def _parse(self, content: bytes, validate: Callable[[Fields], object]) -> Iterator[_Entry]:
        for number, raw in enumerate(content.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True), 1):
            line = raw.strip()
            is_last = not raw.endswith((b"\n", b"\r"))
            is_torn = is_last and _OPENING.startswith(line[: len(_OPENING)]) and not line.endswith(_CLOSING)
            try:
                if line:
                    yield _Entry(self._read_heading(json.loads(line), validate), line + b"\n")
            except InputError:
                raise
            except (ValueError, RecursionError) as error:
                if not is_torn:
                    message = f"line {number} of {self._path} is not a result row; remove it, or {_ADVICE}"
                    raise InputError(message) from error

    def _read_heading(self, fields: Any, validate: Callable[[Fields], object]) -> _Heading:
        if isinstance(fields, dict) and isinstance(fields.get("format"), int) and fields["format"] > FORMAT:
            raise InputError(f"{self._path} was written by a later release")
        heading = _Heading.model_validate(fields)
        if heading.settings.get("command") != self._settings.get("command"):
            raise InputError(f"{self._path} holds the results of another command; {_ADVICE}")
        validate(fields)
        return heading

    def _keep(self, source: Source | None, entry: _Entry) -> None:
        heading = entry.heading
        for name in self._settings | heading.settings:
            if (theirs := heading.settings.get(name)) != (ours := self._settings.get(name)):
                option = name.replace("_", " ")
                begun = f"without {option!r}" if theirs is None else f"with {option} {theirs!r}"
                begun += "" if theirs is None or ours is None else f", not {ours!r}"
                raise InputError(f"{self._path} was begun {begun}; go on with the same options, or {_ADVICE}")
        if source and source.digest != heading.source_sha256:
            raise InputError(
                f"{source.name!r} has changed since {self._path} was begun; remove its rows, or {_ADVICE}"
            )
        if source and heading.level and heading.is_outdated:
            # Its count of levels is not trusted either, since a release may read a file better.
            self._outdated[source, heading.level] = entry.line
        elif source and heading.level and heading.levels:
            self._counts[source] = heading.levels
            self._kept[source, heading.level] = entry.line
        self._entries.append((source, entry))

    def _content(self) -> bytes:
        return b"".join(entry.line for _, entry in self._entries)


def _fields(line: bytes | None, source: Source) -> Fields | None:
    if line is None:
        return None
    row = {name: value for name, value in json.loads(line).items() if name not in _ENVELOPE}
    return row | {"game": source.name}


def _owners(headings: list[_Heading], sources: Sequence[Source]) -> dict[tuple[str, str], Source]:
    """The game for each stored name and digest: that of the same name, or else the same file, moved."""
    stored = dict.fromkeys((heading.game, heading.source_sha256) for heading in headings)
    by_name = {source.name: source for source in sources}
    owners = {key: by_name[key[0]] for key in stored if key[0] in by_name}
    named = {name for name, _ in stored}
    moved: dict[tuple[str, str], list[Source]] = {}
    for source in sorted(sources, key=lambda source: source.name in named):
        moved.setdefault((PurePath(source.name).name, source.digest), []).append(source)
    for name, digest in stored:
        if name not in by_name and (candidates := moved.get((PurePath(name).name, digest))):
            # Copies of one file take turns.
            owners[name, digest] = candidates[0]
            candidates.append(candidates.pop(0))
    return owners
