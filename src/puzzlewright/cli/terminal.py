"""What the commands share: safe text, the two consoles, boards and JSON rows.

Rich and the pictures are imported on first use, so that a command pays only for what it needs.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rich.console import Console

    from puzzlewright.engine import Board

_CONTROLS = [*range(0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_HARMLESS = dict.fromkeys(_CONTROLS) | {ord("\t"): " ", ord("\n"): " "}

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def plain(text: str) -> str:
    """One line of a user's text, without the characters that would steer a terminal."""
    return text.translate(_HARMLESS)


def results() -> Console:
    """Standard output. Strings are printed as they are; style them with `rich.text.Text`."""
    return _console(stderr=False)


def notices() -> Console:
    """Standard error, for progress and diagnostics."""
    return _console(stderr=True)


def _console(*, stderr: bool) -> Console:
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def print_json_row(row: Mapping[str, object]) -> None:
    click.echo(json.dumps(row))


def print_board(board: Board, indent: int = 0) -> None:
    """In colour on a terminal, and otherwise as text with its legend."""
    from rich.text import Text

    from puzzlewright import media

    console = results()
    if console.color_system and not console.no_color and console.encoding.startswith("utf"):
        drawing = media.coloured(board, console.width - indent)
    else:
        drawing = Text(media.text(board))
    for line in drawing.split(allow_blank=True):
        console.print(Text(" " * indent if line else "") + line)


@contextmanager
def progress_bar(label: str, done: int, total: int) -> Iterator[Callable[[str, float], None]]:
    """A bar on a terminal for the step after `done` of `total`, gone when the step ends.

    Yields a function that takes what is going on, and the share of this step that is done.
    """
    from rich.progress import BarColumn, Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    console = notices()
    columns = (
        SpinnerColumn(),
        BarColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.description}", markup=False),
    )
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=total, completed=done)
        yield lambda activity, share: bar.update(
            task, description=f"{label}: {activity}", completed=done + share
        )


def counted(number: int, noun: str) -> str:
    """`1 move`, `1,200 moves`."""
    return f"{number:,} {noun}" + ("" if number == 1 else "s")
