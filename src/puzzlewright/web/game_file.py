"""A game being served. It follows its file, and keeps the last good version."""

import asyncio
import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from puzzlewright import games
from puzzlewright.analysis.warnings import check_game
from puzzlewright.authoring import solutions_path
from puzzlewright.design.rating import Rating
from puzzlewright.engine import loads
from puzzlewright.errors import InputError
from puzzlewright.language import read_source
from puzzlewright.language.diagnostics import CompileError, Diagnostic, Severity, sole_error
from puzzlewright.search import Result
from puzzlewright.web.edition import Edition, digest
from puzzlewright.web.lineage import Lineage
from puzzlewright.web.store import Store

POLL_SECONDS = 0.04

SLIPS = frozenset(
    {
        *("unclosed-comment", "stray-parenthesis", "blank-after-comment", "header-as-name", "object-name"),
        *("bracket-count", "nested-bracket", "unopened-bracket", "outside-bracket", "misplaced-arrow"),
        "condition-syntax",
    }
)
"""The warnings that say that the compiler has skipped or cut a part of a rule, an object or a level."""

Intent: TypeAlias = tuple[str, Sequence[str | None]]
"""A text that the workbench has just written, and the ids of its levels, with None for a new one."""
Change: TypeAlias = Literal["file", "solutions"]
Stamp: TypeAlias = tuple[int, ...] | None


class Compilation(NamedTuple):
    """What came of reading the file once. There is no edition if the game cannot be played."""

    source: str
    diagnostics: tuple[Diagnostic, ...]
    edition: Edition | None = None


def _compile(source: str, name: str) -> Compilation:
    try:
        game = loads(source, name)
        diagnostics = check_game(game.definition)
        if game.levels:
            return Compilation(source, diagnostics, Edition(game))
        if all(found.severity != Severity.ERROR for found in diagnostics):
            diagnostics += sole_error("The game has no level to play.")
        return Compilation(source, diagnostics)
    except InputError as error:
        return _failed(source, error)


def _failed(source: str, error: InputError) -> Compilation:
    if isinstance(error, CompileError):
        return Compilation(source, error.diagnostics)
    return Compilation(source, (Diagnostic(Severity.ERROR, None, str(error)),))


def _obstacles(edition: Edition, earlier: Edition) -> tuple[Diagnostic, ...]:
    """The findings for which a save that compiles is still not played.

    The compiler skips over a few errors, and some published games have them, but a new one is a slip. So
    is a new warning that text was skipped, as after an unclosed comment, or that comes with fewer levels.
    """

    def identity(found: Diagnostic, of: Edition) -> tuple[str, str, str]:
        # An edit elsewhere changes the numbers of lines.
        text = of.written_lines[found.line - 1].strip() if found.line else ""
        return found.code, re.sub("[0-9]+", "", found.message), text

    known = Counter(identity(found, earlier) for found in earlier.definition.diagnostics)
    has_lost_levels = len(edition.layouts) < len(earlier.layouts)
    new = []
    for found in edition.definition.diagnostics:
        known[key := identity(found, edition)] -= 1
        if known[key] < 0 and (has_lost_levels or found.code in SLIPS or found.severity == Severity.ERROR):
            new.append(found)
    return tuple(new)


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino


def _printable(path: str) -> str:
    """A file name may hold bytes that are no text, which JSON cannot carry."""
    return path.encode(errors="replace").decode()


class GameFile:
    """One game, shared by every tab that shows it."""

    def __init__(self, path: Path, progress_folder: Path) -> None:
        """Reads and compiles the file. Raises InputError if it cannot be read, but not if it has errors."""
        self.path = path
        self.name = _printable(path.name)
        self.is_bundled = path in games.bundled().values()
        self.is_published = self.is_bundled or path.suffix.lower() in {".html", ".htm", ".zip"}
        """Whether it is here to be played, and not worked on."""
        # A bundled game's path changes with every install.
        identity = path.stem if self.is_bundled else str(path.resolve())
        self.key = identity if self.is_bundled else digest(identity)
        self.store = Store(progress_folder / f"{self.key}.json", _printable(identity))
        self.listeners: set[Callable[[Change], None]] = set()
        self.tabs: list[Callable[[int], None]] = []
        """For each open workbench, the latest last, what sends it to a level."""
        self.handover_folder = progress_folder.with_name("handover")
        self.edition: Edition | None = None
        """The last good version."""
        self.obstacles: tuple[Diagnostic, ...] = ()
        """The new findings for which the file, though it compiles, is not played."""
        self.lineage = Lineage(progress_folder / "levels" / f"{self.key}.json")
        self.lock = asyncio.Lock()
        """Held while the file is written or read."""
        self.results: dict[str, tuple[float, Result]] = {}
        """By puzzle: the time limit of the longest search in the background, and its result."""
        self.ratings: dict[tuple[str, str], tuple[float, Rating]] = {}
        """The same for ratings, by puzzle and by the game's mechanics."""
        self._stamps: dict[Change, Stamp] = self._look()
        self._accept(_compile(read_source(path), self.name))
        self.lineage.store()

    @property
    def is_broken(self) -> bool:
        """Whether the file as it is now cannot be played."""
        return self.edition is None or self.edition is not self.reading.edition

    def follow(self, level: int, revision: str | None, layout: str | None = None) -> int:
        """The number that a level of an earlier version has now. Its layout serves across a restart."""
        followed = self.lineage.follow(level, revision)
        return followed or (self.edition.find(level, layout) if self.edition else level)

    def announce(self, change: Change) -> None:
        for listener in self.listeners:
            listener(change)

    async def watch(self) -> None:
        """Follows the game and its solutions file for ever.

        Polling works on every file system and for every editor's way of saving. A change counts once it
        has held still for one poll, so that a file is not read half written.
        """
        latest = self._stamps
        while True:
            await asyncio.sleep(POLL_SECONDS)
            before, latest = latest, self._look()
            if latest == before != self._stamps:
                async with self.lock:
                    await self.refresh()

    async def refresh(self, intent: Intent | None = None) -> None:
        """Takes up what has changed on disk. The caller holds `lock`."""
        seen, self._stamps = self._stamps, self._look()
        if intent or self._stamps["file"] != seen["file"]:
            reading = await asyncio.to_thread(self._read)
            self._accept(reading, intent[1] if intent and intent[0] == reading.source else None)
            self.announce("file")
            await asyncio.to_thread(self.lineage.store)
        elif self._stamps != seen:
            self.announce("solutions")

    def _look(self) -> dict[Change, Stamp]:
        return {"file": _stamp(self.path), "solutions": _stamp(solutions_path(self.path))}

    def _read(self) -> Compilation:
        try:
            source = read_source(self.path)
        except InputError as error:
            return _failed("", error)
        return _compile(source, self.name)

    def _accept(self, reading: Compilation, ids: Sequence[str | None] | None = None) -> None:
        self.reading = reading
        edition = reading.edition
        self.obstacles = _obstacles(edition, self.edition) if edition and self.edition and not ids else ()
        if edition and not self.obstacles:
            self.lineage.add(edition, ids)
            self.edition = edition
            self.results = {key: found for key, found in [*self.results.items()] if key in edition.puzzles}
            self.ratings = {key: found for key, found in [*self.ratings.items()] if key[0] in edition.puzzles}
