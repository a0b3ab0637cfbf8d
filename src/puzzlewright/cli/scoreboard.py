"""What `solve` shows a person: a table that grows row by row, and the searches under way below it."""

from __future__ import annotations

import sys
import threading
import time
from collections import Counter
from typing import TYPE_CHECKING

import click

from puzzlewright.cli.terminal import counted, notices, plain

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.live import Live

    from puzzlewright.batch import BatchRun, LevelRow
    from puzzlewright.search import Progress, Query

QUIET_SECONDS = 0.2
FRAME_SECONDS = 0.1
MOST_SEARCHES_SHOWN = 8
LINES_AT_ONCE = 1000

_COLUMNS = "{:>5}  {}  {:>5}  {:>13}  {:>7}  {}"
_VERDICT_WIDTH = len("unsolvable")
_INDENT = " " * len(_COLUMNS.format("", " " * _VERDICT_WIDTH, "", "", "", ""))
_COLOURS = {"shortest": "green", "solved": "cyan", "unsolvable": "red", "unknown": "yellow", "error": "red"}


class ResultTable:
    """Its columns have fixed widths, so that a row can be printed as soon as it is known."""

    def __init__(self, query: Query, after: str, stop: threading.Event) -> None:
        self._query, self._after, self._stop = query, after, stop
        self._game: str | None = None
        self._games = self._levels = 0
        self._counts: Counter[str] = Counter()

    def add(self, row: LevelRow) -> None:
        self._games += row.game != self._game
        self._levels += row.level is not None
        self._counts[_status(row)] += 1
        if row.game != self._game:
            click.echo(
                ("" if self._game is None else "\n")
                + _styled(plain(row.game), bold=True)
                + plain(_question(self._query, self._after))
            )
            self._game = row.game
            if row.level is not None:
                verdict = "verdict".ljust(_VERDICT_WIDTH)
                click.echo(_COLUMNS.format("level", verdict, "moves", "expanded", "seconds", "solution"))
        if row.level is None:
            for line in (row.error or "").split("\n"):
                click.echo(f"  {_styled('error', 'red')}: {plain(line)}")
            return
        result = row.result
        lines = _details(row, self._after)
        verdict = _styled(_status(row).ljust(_VERDICT_WIDTH), _COLOURS[_status(row)])
        figures = (
            "" if result.length is None else result.length,
            f"{result.expanded:,}",
            f"{result.seconds:.2f}",
        )
        click.echo(_COLUMNS.format(row.level, verdict, *figures, lines[0]))
        for start in range(1, len(lines), LINES_AT_ONCE):
            # A terminal takes minutes over millions of solutions.
            if start > 1 and self._stop.is_set() and sys.stdout.isatty():
                click.echo(f"{_INDENT}and {counted(len(lines) - start, 'more line')}")
                break
            click.echo("\n".join(_INDENT + line for line in lines[start : start + LINES_AT_ONCE]))

    def summarise(self) -> None:
        counts, games, levels = self._counts, self._games, counted(self._levels, "level")
        if counts.total() < 2:
            return
        parts = [f"{counts['shortest'] + counts['solved']:,} solved ({counts['shortest']:,} proved shortest)"]
        parts += [f"{counts[status]:,} {status}" for status in ("unsolvable", "unknown") if counts[status]]
        parts += [counted(counts["error"], "error")] if counts["error"] else []
        click.echo(f"\n{levels}{f' of {games:,} games' if games > 1 else ''}: {', '.join(parts)}")


def _styled(text: str, colour: str | None = None, *, bold: bool | None = None) -> str:
    if not (sys.stdout and sys.stdout.isatty()) or notices().no_color:
        return text
    return click.style(text, fg=colour, bold=bold)


def _question(query: Query, after: str) -> str:
    """What the verdicts below hold for, if not the whole game from each level's start."""
    parts = [f"after {after}"] if after else []
    parts += [f"never firing {', '.join(map(str, query.never))}"] if query.never else []
    parts += [f"without pressing {query.without_keys}"] if query.without_keys else []
    return "".join(f", {part}" for part in parts)


def _status(row: LevelRow) -> str:
    return "error" if row.error else "shortest" if row.result.shortest else row.result.verdict.value


def _details(row: LevelRow, after: str) -> list[str]:
    """The solutions, and what else must be said for the verdict to be true."""
    if row.error:
        return [plain(row.error)]
    result = row.result
    lines = [
        moves or "(won at the start)" for moves in result.solutions or [result.moves] if moves is not None
    ]
    if result.verdict == "unsolvable":
        lines.append("no way on without undo or restart" if after else "no moves win")
    elif result.verdict == "unknown":
        lines.append(f"{result.reason}{_none_within(result.at_least)}")
    elif result.reason and not result.shortest:
        lines.append(f"not proved shortest: {result.reason}{_none_within(result.at_least)}")
    if row.lists_all and result.moves is not None:
        why = f": {result.reason}" if result.shortest and result.reason else ""
        if result.count is None:
            lines.append(f"not counted{why}")
        else:
            unlisted = result.count - len(result.solutions)
            total = counted(result.count, "shortest solution")
            lines.insert(0, total + (f", of which {unlisted:,} are not listed{why}" if unlisted else ""))
    if result.every_seed:
        lines.append("holds for every seed")
    elif result.seed is not None:
        lines.append(f"holds for the seed {plain(result.seed)!r}")
    if result.note and result.verdict != "unsolvable":
        lines.append(plain(result.note))
    if result.official:
        lines.append(plain(result.official))
    if row.errors:
        lines.append(f"the game has {counted(row.errors, 'compile error')}")
    return lines


def _none_within(at_least: int) -> str:
    return f"; none in {counted(at_least - 1, 'move')} or fewer" if at_least > 1 else ""


class Meter:
    """Live progress on a terminal. A run that is over at once never shows it, nor loads Rich for it."""

    def __init__(self, run: BatchRun) -> None:
        self._run = run
        self._began = time.monotonic()
        self._next_frame = self._began + QUIET_SECONDS
        self._live: Live | None = None

    def update(self) -> None:
        if time.monotonic() < self._next_frame or not sys.stderr.isatty():
            return
        self._next_frame = time.monotonic() + FRAME_SECONDS
        if self._live is None:
            from rich.live import Live

            self._live = Live(console=notices(), auto_refresh=False, transient=True, redirect_stdout=False)
            self._live.start()
        self._live.update(self._frame(), refresh=True)

    def hide(self) -> None:
        """Clears the way for a row. The next update draws it again."""
        if self._live:
            self._live.stop()
            self._live, self._next_frame = None, 0.0

    close = hide

    def _frame(self) -> RenderableType:
        from rich.console import Group
        from rich.progress_bar import ProgressBar
        from rich.table import Table as Grid
        from rich.text import Text

        run, lines = self._run, []
        for task, progress in run.pool.activity()[:MOST_SEARCHES_SHOWN]:
            game = f"{plain(task.source.name)} " if len(run.sources) > 1 else ""
            doing = "compiling" if task.level is None else f"level {task.level}: {_so_far(progress)}"
            lines.append(Text(game + doing, "dim", no_wrap=True, overflow="ellipsis"))
        minutes, seconds = divmod(int(time.monotonic() - self._began), 60)
        total = Grid.grid(padding=(0, 1))
        total.add_row(
            ProgressBar(total=1, completed=run.share_done, width=30),
            Text(f"{counted(run.finished, 'level')} done, {minutes}:{seconds:02}", no_wrap=True),
        )
        return Group(*lines, total)


def _so_far(progress: Progress | None) -> str:
    if progress is None:
        return "starting"
    best = "" if progress.best is None else f"; best {counted(len(progress.best), 'move')}"
    states = counted(progress.states, "state")
    return f"{progress.seconds:.1f} s, {states}{best}{_none_within(progress.at_least)}"
