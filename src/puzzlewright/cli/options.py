"""Options that several commands take."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from puzzlewright.cli.terminal import counted
from puzzlewright.errors import InputError

if TYPE_CHECKING:
    from puzzlewright.engine import Game

Command = TypeVar("Command", bound=Callable[..., None])

ROW_SUFFIXES = (".jsonl", ".ndjson", ".json")
_LEVELS = re.compile(r"\s*([0-9]{1,6})\s*(?:(?:-|–|\.\.)\s*([0-9]{1,6})\s*)?")


def _parse_levels(
    context: click.Context, parameter: click.Parameter, values: tuple[str, ...]
) -> tuple[int, ...]:
    levels: set[int] = set()
    for part in [part for value in values for part in value.split(",")]:
        if not (found := _LEVELS.fullmatch(part)):
            raise click.BadParameter(f"{part!r} is not a level such as 3, or a range such as 2-4")
        first, last = int(found[1]), int(found[2] or found[1])
        if not 1 <= first <= last:
            raise click.BadParameter(f"{part!r} runs backwards" if first else "levels count from 1")
        levels.update(range(first, last + 1))
    return tuple(sorted(levels))


level_option = click.option(
    "--level",
    "levels",
    multiple=True,
    callback=_parse_levels,
    metavar="N",
    help="Only these levels, counting from 1: 3, or 2-4, or 1,5-7. May be repeated.",
)
seed_option = click.option("--seed", default="1", show_default=True, help="The seed, in a game of chance.")


def chosen_levels(game: Game, levels: Sequence[int]) -> list[int]:
    """The levels that `--level` names, in order, or else all of them."""
    if levels and max(levels) > len(game.levels):
        raise InputError(
            f"there is no level {max(levels)}: the game has {counted(len(game.levels), 'level')}"
        )
    return sorted(set(levels) or range(1, len(game.levels) + 1))


def limit_options(
    command: Command,
    default_memory: str = "half of what is available",
    seconds: float = 60,
    seconds_help: str = "Seconds for each level.",
) -> Command:
    """Adds `time_limit`, `memory_limit` and `threads`."""
    options = [
        click.option(
            "--time-limit",
            type=click.FloatRange(min=0, min_open=True),
            callback=_refuse_nan,
            default=seconds,
            show_default=True,
            metavar="S",
            help=seconds_help,
        ),
        click.option(
            "--memory-limit",
            type=click.IntRange(min=1),
            metavar="MB",
            help=f"Memory for a search.  [default: {default_memory}]",
        ),
        click.option(
            "--threads", type=click.IntRange(min=1), metavar="N", help="Threads.  [default: one a core]"
        ),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _refuse_nan(context: click.Context, parameter: click.Parameter, value: float) -> float:
    if math.isnan(value):
        raise click.BadParameter("it is not a number")
    return value


def output_option(*suffixes: str, help: str) -> Callable[[Command], Command]:
    """Adds `output`, checked before any long work starts."""

    def check(context: click.Context, parameter: click.Parameter, path: Path | None) -> Path | None:
        if path is None:
            return None
        if path.suffix.lower() not in suffixes:
            raise click.BadParameter(f"the name must end in {' or '.join(suffixes)}")
        if not path.parent.is_dir():
            raise click.BadParameter(f"there is no folder {str(path.parent)!r}")
        # A game exported from the official editor is an HTML file too.
        given = context.params.get("source", ())
        sources = map(Path, [given] if isinstance(given, str) else given)
        if path.exists() and any(source.exists() and path.samefile(source) for source in sources):
            raise click.BadParameter("that is the game itself")
        return path

    kind = click.Path(dir_okay=False, writable=True, path_type=Path)
    return click.option("--output", "-o", type=kind, callback=check, help=help)
