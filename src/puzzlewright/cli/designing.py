"""What `vary` and `tighten` share."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import click

from puzzlewright.cli.terminal import plain, results

if TYPE_CHECKING:
    from puzzlewright.engine import Game

_NUMBER = r"\s*([0-9]{1,6})\s*"
_CELLS = re.compile(rf"{_NUMBER},{_NUMBER}(?:(?:-|–|\.\.){_NUMBER},{_NUMBER})?")

one_level_option = click.option(
    "--level", type=click.IntRange(min=1), default=1, show_default=True, metavar="N", help="The level."
)


def _parse_cells(
    context: click.Context, parameter: click.Parameter, values: tuple[str, ...]
) -> Iterator[tuple[int, int]]:
    areas = []
    for value in values:
        if not (found := _CELLS.fullmatch(value)):
            raise click.BadParameter(f"{value!r} is not a cell such as 3,1, or a rectangle such as 1,1-4,2")
        left, right = sorted([int(found[1]), int(found[3] or found[1])])
        top, bottom = sorted([int(found[2]), int(found[4] or found[2])])
        areas.append((range(left, right + 1), range(top, bottom + 1)))
    return ((x, y) for columns, rows in areas for x in columns for y in rows)


lock_option = click.option(
    "--lock",
    "locked",
    multiple=True,
    callback=_parse_cells,
    metavar="X,Y",
    help="Leave this cell, or the rectangle X,Y-X,Y, as it is. They count from 0. May be repeated.",
)


def print_level(game: "Game", comment: str, rows: Iterable[str]) -> None:
    """As it can be pasted into the game's file."""
    from puzzlewright.language.dialects import read_sections

    _, grammar, _ = read_sections(game.definition.source)
    form = "; {}" if game.definition.translated_from else "// {}" if grammar.slash_comments else "({})"
    console = results()
    console.print(form.format(plain(comment)), style="bold")
    for row in rows:
        console.print(plain(row))


def seed_words(seeds: Sequence[str]) -> str:
    """What is proved of a level in which chance bears on the win."""
    from puzzlewright.design.judging import SEEDS_TRIED

    return (
        f"The moves are for seed {plain(seeds[0])}. Seeds 1 to {SEEDS_TRIED} can be won; no more were tried."
    )
