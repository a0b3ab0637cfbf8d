"""What `solve` shows a person: a table that grows row by row, and the searches under way below it."""

from __future__ import annotations

import sys
import time
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from puzzlewright.cli.terminal import counted, notices, plain

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.live import Live

    from puzzlewright.batch import Row, Run
    from puzzlewright.search import Progress

QUIET_SECONDS = 0.2
FRAME_SECONDS = 0.1
MOST_SEARCHES_SHOWN = 8

_COLUMNS = "{:>5}  {}  {:>5}  {:>13}  {:>7}  {}"
_VERDICT_WIDTH = len("unsolvable")
_INDENT = " " * len(_COLUMNS.format("", " " * _VERDICT_WIDTH, "", "", "", ""))
_COLOURS = {"shortest": "green", "solved": "cyan", "unsolvable": "red", "unknown": "yellow", "error": "red"}


class ResultTable:
    """Its columns have fixed widths, so that a row can be printed as soon as it is known."""

    def __init__(self) -> None:
        self._game: str | None = None

    def add(self, row: Row) -> None:
        if row.game != self._game:
            click.echo(("" if self._game is None else "\n") + _styled(plain(row.game), bold=True))
            self._game = row.game
            if row.level is not None:
                verdict = "verdict".ljust(_VERDICT_WIDTH)
                click.echo(_COLUMNS.format("level", verdict, "moves", "expanded", "seconds", "solution"))
        if row.level is None:
            for line in (row.error or "").split("\n"):
                click.echo(f"  {_styled('error', 'red')}: {plain(line)}")
            return
        first, *others = _details(row)
        verdict = _styled(_status(row).ljust(_VERDICT_WIDTH), _COLOURS[_status(row)])
        length = "" if row.moves is None else len(row.moves)
        line = _COLUMNS.format(row.level, verdict, length, f"{row.expanded:,}", f"{row.seconds:.2f}", first)
        click.echo("\n".join([line, *(_INDENT + other for other in others)]))

    def summarise(self, rows: Sequence[Row]) -> None:
        if len(rows) < 2:
            return
        counts = Counter(map(_status, rows))
        games = len({row.game for row in rows})
        levels = counted(sum(row.level is not None for row in rows), "level")
        parts = [f"{counts['shortest'] + counts['solved']:,} solved ({counts['shortest']:,} proved shortest)"]
        parts += [f"{counts[status]:,} {status}" for status in ("unsolvable", "unknown") if counts[status]]
        parts += [counted(counts["error"], "error")] if counts["error"] else []
        click.echo(f"\n{levels}{f' of {games:,} games' if games > 1 else ''}: {', '.join(parts)}")


def _styled(text: str, colour: str | None = None, *, bold: bool | None = None) -> str:
    if not (sys.stdout and sys.stdout.isatty()) or notices().no_color:
        return text
    return click.style(text, fg=colour, bold=bold)


def _status(row: Row) -> str:
    return "error" if row.error else "shortest" if row.shortest else row.verdict.value


def _details(row: Row) -> list[str]:
    """The solutions, and what else must be said for the verdict to be true."""
    if row.error:
        return [plain(row.error)]
    lines = [moves or "(won at the start)" for moves in row.solutions or [row.moves] if moves is not None]
    if row.verdict == "unsolvable":
        lines.append("no moves win")
    elif row.verdict == "unknown":
        lines.append(f"{row.reason}{_none_within(row.at_least)}")
    elif row.reason and not row.shortest:
        lines.append(f"not proved shortest: {row.reason}{_none_within(row.at_least)}")
    if row.solutions is not None and row.moves is not None:
        if row.count is None:
            lines.append("not counted" + (f": {row.reason}" if row.shortest else ""))
        else:
            unlisted = row.count - len(row.solutions)
            total = counted(row.count, "shortest solution")
            lines.insert(0, total + (f", of which {unlisted:,} are not listed" if unlisted else ""))
    if row.seed is not None:
        lines.append(f"holds for the seed {plain(row.seed)!r}")
    return lines


def _none_within(at_least: int) -> str:
    return f"; none in {counted(at_least - 1, 'move')} or fewer" if at_least > 1 else ""


class Meter:
    """Live progress on a terminal. A run that is over at once never shows it, nor loads Rich for it."""

    def __init__(self, run: Run) -> None:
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
