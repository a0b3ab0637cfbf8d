"""What the commands share: safe text, the two consoles, JSON rows and loading a game.

Rich and the engine are imported on first use, so that a command pays only for what it needs.
"""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rich.console import Console

    from puzzlewright.engine import Game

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


def counted(number: int, noun: str) -> str:
    """`1 move`, `1,200 moves`."""
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def load_game(argument: str) -> Game:
    """The game that a GAME argument names. Its errors go to standard error; a fatal one exits with 2."""
    from puzzlewright.engine import load

    return load(argument)
