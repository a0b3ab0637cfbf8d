"""Keeps each open game's levels solved, in the background.

A finding is kept under a digest of all that it depends on: the level's rows, and the text above the
levels. So it cannot be shown for another text, and editing one level leaves the others' findings in place.
"""

import asyncio
import hashlib
import json
import os
import sys
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from puzzlewright.language import Definition
from puzzlewright.language.definition import Dialect
from puzzlewright.lsp.findings import LevelNews, SolverFinding, SolverJob

_PAUSE = 0.4
"""Seconds without typing before solving starts."""
_LOOK_AT_RECORDS = 1.0
_MOST_KEPT = 2_000
_LONGEST_LINE = 2**26
_LOWEST_PRIORITY = getattr(psutil, "IDLE_PRIORITY_CLASS", 19)


@dataclass
class GameProgress:
    game: Definition
    path: Path | None
    keys: list[bytes]
    findings: dict[int, SolverFinding]
    records: dict[int, LevelNews] = field(default_factory=dict)
    records_file: Path | None = None
    records_stamp: int | None = None
    is_done: bool = False
    has_failed: bool = False

    @property
    def is_due(self) -> bool:
        return not self.is_done or _stamp(self.records_file) != self.records_stamp


class BackgroundSolver:
    """Runs one process at a time, at the lowest priority, on the game that was edited last."""

    def __init__(self, time_limit: float, on_news: Callable[[], None]) -> None:
        self.games: dict[str, GameProgress] = {}
        self._time_limit = time_limit
        self._on_news = on_news
        self._kept: OrderedDict[bytes, SolverFinding] = OrderedDict()
        self._task: asyncio.Task[None] | None = None

    def submit(self, uri: str, game: Definition, path: Path | None) -> None:
        if self._time_limit and game.levels:
            keys = _keys(game)
            known = {level: self._kept[key] for level, key in enumerate(keys, 1) if key in self._kept}
            self.games[uri] = GameProgress(game, path, keys, known)
            self._restart()

    def withdraw(self, uri: str) -> None:
        self.games.pop(uri, None)
        self._restart()

    def stop(self) -> None:
        if self._task:
            self._task.cancel()

    def _restart(self) -> None:
        self.stop()
        self._task = asyncio.ensure_future(self._run()) if self.games else None

    async def _run(self) -> None:
        await asyncio.sleep(_PAUSE)
        while True:
            if progress := next((each for each in reversed(self.games.values()) if each.is_due), None):
                await self._solve(progress)
            else:
                await asyncio.sleep(_LOOK_AT_RECORDS)

    async def _solve(self, progress: GameProgress) -> None:
        known = progress.findings
        job: SolverJob = {
            "source": progress.game.source,
            "path": os.fspath(progress.path) if progress.path else None,
            "tried": {
                str(n): known[n]["seconds"] if n in known else 0 for n in range(1, len(progress.keys) + 1)
            },
            "time_limit": self._time_limit,
        }
        progress.is_done, progress.records = False, {}
        pipe = asyncio.subprocess.PIPE
        # With -P, no module is taken from the folder that the editor was started in.
        command = (sys.executable, "-P", "-m", "puzzlewright.lsp.worker")
        worker = await asyncio.create_subprocess_exec(*command, stdin=pipe, stdout=pipe, limit=_LONGEST_LINE)
        assert worker.stdin and worker.stdout
        try:
            with suppress(psutil.Error):
                psutil.Process(worker.pid).nice(_LOWEST_PRIORITY)
            worker.stdin.write(json.dumps(job).encode() + b"\n")
            async for line in worker.stdout:
                if line.endswith(b"\n"):
                    self._learn(progress, json.loads(line))
            progress.has_failed = await worker.wait() != 0
            progress.is_done = True
            self._on_news()
        finally:
            with suppress(ProcessLookupError):
                worker.kill()
            worker.stdin.close()

    def _learn(self, progress: GameProgress, news: LevelNews) -> None:
        if "records_file" in news:
            progress.records_file = Path(news["records_file"])
            progress.records_stamp = _stamp(progress.records_file)
        elif "finding" in news:
            progress.findings[news["level"]] = self._kept[progress.keys[news["level"] - 1]] = news["finding"]
            if len(self._kept) > _MOST_KEPT:
                self._kept.popitem(last=False)
        else:
            progress.records[news["level"]] = news
        self._on_news()


def _keys(game: Definition) -> list[bytes]:
    lines = game.source.split("\n")
    # In Next any section can follow the levels, and a level's place bears on its links and jumps.
    is_next = game.dialect is Dialect.NEXT
    rows = {span.line for level in game.levels for span in level.row_spans}
    context = lines if is_next else lines[: game.levels[0].line - 1]
    shared = _digest(game.dialect, ["" if number in rows else line for number, line in enumerate(context, 1)])
    return [
        _digest(shared, level.line * is_next, [lines[span.line - 1] for span in level.row_spans])
        for level in game.levels
    ]


def _digest(*parts: object) -> bytes:
    return hashlib.sha256(repr(parts).encode()).digest()


def _stamp(path: Path | None) -> int | None:
    with suppress(OSError):
        return path.stat().st_mtime_ns if path else None
    return None
