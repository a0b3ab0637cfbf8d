"""Loads the game that a command was given."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from puzzlewright.cli.diagnostics import show_diagnostics
from puzzlewright.cli.terminal import plain
from puzzlewright.errors import InputError
from puzzlewright.games import locate
from puzzlewright.language import CompileError, Diagnostic, compile_game, read_source

if TYPE_CHECKING:
    from puzzlewright.engine import Game


def load_game(argument: str) -> "Game":
    """The game that a GAME argument names. Its errors go to standard error; warnings are left to `check`.

    Raises InputError if it cannot run or has no level.
    """
    source = read_source(locate(argument))
    try:
        definition = compile_game(source)
    except CompileError as refusal:
        show_diagnostics(argument, source, _errors(refusal.diagnostics))
        raise InputError(f"{plain(argument)} cannot run") from refusal
    show_diagnostics(argument, source, _errors(definition.diagnostics))
    if not definition.levels:
        raise InputError(f"{plain(argument)} has no levels")

    from puzzlewright.engine import Game  # Slow to import, and `--help` needs no engine.

    return Game(definition, argument)


def _errors(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    return [found for found in diagnostics if found.severity == "error"]
