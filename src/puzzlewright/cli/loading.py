"""Loads the games that a command was given, and the result file that it goes on from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from puzzlewright.cli.diagnostics import show_diagnostics
from puzzlewright.cli.options import chosen_levels
from puzzlewright.cli.terminal import counted, plain
from puzzlewright.errors import InputError
from puzzlewright.folders import is_folder
from puzzlewright.games import locate
from puzzlewright.language import CompileError, Diagnostic, compile_game, read_source

if TYPE_CHECKING:
    from puzzlewright.batch import Source
    from puzzlewright.batch.results import Fields, ResultFile
    from puzzlewright.engine import Game


def load_game(argument: str, *, needs_levels: bool = True) -> "Game":
    """The game that a GAME argument names. Its errors go to standard error; warnings are left to `check`.

    Raises InputError if it cannot run or if it needs levels and has none.
    """
    source = read_source(locate(argument))
    try:
        definition = compile_game(source)
    except CompileError as refusal:
        show_diagnostics(argument, source, _errors(refusal.diagnostics))
        raise InputError(f"{plain(argument)} cannot run") from refusal
    errors = [found for found in _errors(definition.diagnostics) if needs_levels or found.code != "no-levels"]
    show_diagnostics(argument, source, errors)
    if needs_levels and not definition.levels:
        raise InputError(f"{plain(argument)} has no levels")

    from puzzlewright.engine import Game  # Slow to import, and `--help` needs no engine.

    return Game(definition, argument)


def load_games(arguments: Sequence[str], levels: Sequence[int]) -> tuple[list["Source"], bool]:
    """The games, and whether they are a collection. A single game that cannot be used is refused at once."""
    from puzzlewright.batch import Source, gather

    if len(arguments) > 1 or is_folder(arguments[0]):
        return gather(arguments), True
    game = load_game(arguments[0])
    chosen_levels(game, levels)
    return [Source.of(game)], False


@contextmanager
def resume(
    path: Path | None,
    sources: Sequence["Source"],
    settings: "Fields",
    validate: Callable[["Fields"], object] = dict,
) -> Iterator["ResultFile | None"]:
    if path is None:
        yield None
        return
    from puzzlewright.batch.results import open_results

    with open_results(path, sources, settings, validate) as results:
        if results.kept:
            click.echo(f"Going on from {counted(results.kept, 'row')} in {plain(str(path))}.", err=True)
        yield results


def _errors(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return [found for found in diagnostics if found.severity == "error"]
