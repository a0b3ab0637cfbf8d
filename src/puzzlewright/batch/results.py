"""The result file: one JSON row a line, from which a killed run goes on.

A row is appended and synced as soon as its level is done, so a kill can at most tear the last line. All
other changes write a new file and rename it over the old one.
"""

import codecs
import contextlib
import json
import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import filelock
import pydantic

from puzzlewright.batch.rows import Row
from puzzlewright.batch.sources import Source
from puzzlewright.batch.tasks import Settings
from puzzlewright.errors import InputError
from puzzlewright.files import replace_file

FORMAT = 1
_OPENING, _CLOSING = b'{"format": ', b"}}"
_ADVICE = "name another --output file"


class _Envelope(pydantic.BaseModel):
    """What a line holds besides its row."""

    format: int
    levels: int | None
    source_sha256: str
    settings: dict[str, Any]


class _Entry(NamedTuple):
    row: Row
    envelope: _Envelope
    line: bytes


class _LaterFormatError(Exception):
    pass


_ROW = pydantic.TypeAdapter(Row)


def _parse_line(line: bytes) -> _Entry:
    fields = json.loads(line)
    if isinstance(fields, dict) and isinstance(fields.get("format"), int) and fields["format"] > FORMAT:
        raise _LaterFormatError
    row = _ROW.validate_python(fields)
    if not row.to_json().keys() <= fields.keys():
        raise ValueError("a field is missing")
    return _Entry(row, _Envelope.model_validate(fields), line + b"\n")


@contextlib.contextmanager
def open_results(path: Path, sources: Sequence[Source], settings: Settings) -> Iterator["ResultFile"]:
    """Raises `InputError`, with the file untouched, unless this run can add to it."""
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
            results = ResultFile(path, sources, settings)
        yield results
        with _reporting(path):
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
    def __init__(self, path: Path, sources: Sequence[Source], settings: Settings) -> None:
        self._path = path
        self._settings = asdict(settings)
        if math.isinf(settings.time_limit):
            self._settings["time_limit"] = None  # JSON has no infinity.
        self._positions = {source: position for position, source in enumerate(sources)}
        self._counts: dict[Source, int] = {}
        self._kept: dict[Source, dict[int, Row]] = {}
        self._entries: list[tuple[Source | None, _Entry]] = []
        """As in the file, each with its game if that is part of this run."""
        content = path.read_bytes()
        entries = list(self._parse(content))
        owners = _owners(entries, sources)
        for entry in entries:
            source = owners.get((entry.row.game, entry.envelope.source_sha256))
            # A row with an error holds no result, so it gets another try.
            if source is None or not entry.row.error:
                self._keep(source, entry)
        if self._content() != content:
            replace_file(self._path, self._content())

    @property
    def kept(self) -> int:
        """How many rows of this run's games the file began with."""
        return sum(map(len, self._kept.values()))

    def level_count(self, source: Source) -> int | None:
        return self._counts.get(source)

    def open_game(self, source: Source, level_count: int) -> dict[int, Row]:
        """Notes how many levels the game has, and returns the rows that the file began with."""
        self._counts[source] = level_count
        return self._kept.get(source, {})

    def add(self, source: Source, row: Row) -> None:
        envelope = _Envelope(
            format=FORMAT,
            levels=self._counts.get(source),
            source_sha256=source.digest,
            settings=self._settings,
        )
        line = json.dumps({"format": FORMAT} | row.to_json() | envelope.model_dump()).encode() + b"\n"
        with _reporting(self._path), self._path.open("ab") as file:
            file.write(line)
            file.flush()
            os.fsync(file.fileno())
        self._entries.append((source, _Entry(row, envelope, line)))

    def put_in_order(self) -> None:
        """This run's rows by game and level, after those of other games."""
        before = self._content()
        self._entries.sort(
            key=lambda pair: (self._positions[pair[0]], pair[1].row.level or 0) if pair[0] else (-1, 0)
        )
        if self._content() != before:
            replace_file(self._path, self._content())

    def _parse(self, content: bytes) -> Iterator[_Entry]:
        for number, raw in enumerate(
            content.removeprefix(codecs.BOM_UTF8).splitlines(keepends=True), start=1
        ):
            line = raw.strip()
            is_last = not raw.endswith((b"\n", b"\r"))
            is_torn = is_last and _OPENING.startswith(line[: len(_OPENING)]) and not line.endswith(_CLOSING)
            try:
                if line:
                    yield _parse_line(line)
            except _LaterFormatError:
                raise InputError(f"{self._path} was written by a later release") from None
            except (ValueError, RecursionError) as error:
                if not is_torn:
                    message = f"line {number} of {self._path} is not a result row; remove it, or {_ADVICE}"
                    raise InputError(message) from error

    def _keep(self, source: Source | None, entry: _Entry) -> None:
        for name, ours in self._settings.items():
            if (theirs := entry.envelope.settings.get(name)) != ours:
                raise InputError(
                    f"{self._path} was begun with {name.replace('_', ' ')} {theirs!r}, not {ours!r}; "
                    f"go on with the same options, or {_ADVICE}"
                )
        if source and source.digest != entry.envelope.source_sha256:
            raise InputError(
                f"{source.name!r} has changed since {self._path} was begun; remove its rows, or {_ADVICE}"
            )
        if source and entry.row.level and entry.envelope.levels:
            self._counts[source] = entry.envelope.levels
            self._kept.setdefault(source, {})[entry.row.level] = replace(entry.row, game=source.name)
        self._entries.append((source, entry))

    def _content(self) -> bytes:
        return b"".join(entry.line for _, entry in self._entries)


def _owners(entries: list[_Entry], sources: Sequence[Source]) -> dict[tuple[str, str], Source]:
    """The game for each stored name and digest: that of the same name, or else the same file, moved."""
    stored = dict.fromkeys((entry.row.game, entry.envelope.source_sha256) for entry in entries)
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
