"""`puzzlewright check`: a game's errors and warnings, without loading the engine."""

from enum import IntEnum

import click

from puzzlewright.cli.diagnostics import show_diagnostics
from puzzlewright.cli.terminal import counted, json_option, plain, print_json_row
from puzzlewright.errors import InputError
from puzzlewright.folders import games_named
from puzzlewright.games import locate
from puzzlewright.language import CompileError, Diagnostic, Severity, compile_game, read_source
from puzzlewright.language.analysis import check_game
from puzzlewright.language.definition import Dialect
from puzzlewright.language.diagnostics import GameTooLargeError, NotAGameError, sole_error
from puzzlewright.language.dialects import first_mark
from puzzlewright.language.report import quote


class CheckStatus(IntEnum):
    CLEAN = 0
    HAS_ERRORS = 1
    UNUSABLE = 2


@click.command()
@click.argument("games", metavar="GAME...", nargs=-1, required=True)
@json_option
@click.pass_context
def command(context: click.Context, games: tuple[str, ...], as_json: bool) -> None:
    """Report each game's errors and warnings, with what to do about them.

    GAME may be a folder. Beyond what the compiler finds, it warns of rules that can fire in no level,
    objects that can never appear, levels without a player, and a win that a message would swallow.

    Exits with 0 if there are no errors, 1 if there are, and 2 if a file could not be checked.
    """
    names = [name for argument in games for name in games_named(argument)]
    context.exit(max([_check(name, as_json) for name in names]))


def _check(game: str, as_json: bool) -> CheckStatus:
    source = ""
    try:
        source = read_source(locate(game))
        definition = compile_game(source)
        diagnostics, runs = check_game(definition), bool(definition.levels)
    except (NotAGameError, GameTooLargeError) as refusal:
        return _refuse(game, source, refusal.diagnostics, as_json)
    except CompileError as refusal:
        diagnostics, runs = refusal.diagnostics, False
    except InputError as refusal:
        return _refuse(game, source, sole_error(str(refusal)), as_json)

    errors = sum(found.severity is Severity.ERROR for found in diagnostics)
    if as_json:
        _print_rows(game, diagnostics)
    else:
        show_diagnostics(game, source, diagnostics, err=False)
        click.echo(
            f"{plain(game)}: {_summary(errors, len(diagnostics) - errors, runs)}{_dialect_note(source)}"
        )
    return CheckStatus.HAS_ERRORS if errors else CheckStatus.CLEAN


def _refuse(game: str, source: str, diagnostics: tuple[Diagnostic, ...], as_json: bool) -> CheckStatus:
    show_diagnostics(game, source, diagnostics)
    if as_json:
        _print_rows(game, diagnostics)
    return CheckStatus.UNUSABLE


def _print_rows(game: str, diagnostics: tuple[Diagnostic, ...]) -> None:
    for found in diagnostics:
        place = {"line": found.line, "column": found.column}
        print_json_row(
            {"game": game, "severity": found.severity, **place, "message": found.message, "code": found.code}
        )


def _dialect_note(source: str) -> str:
    mark = first_mark(source)
    return f" (read as {Dialect.NEXT}, for {quote(mark)} on line {mark.line})" if mark else ""


def _summary(errors: int, warnings: int, runs: bool) -> str:
    counts = [counted(number, noun) for number, noun in ((errors, "error"), (warnings, "warning")) if number]
    outcome = "" if not errors else "; the game runs all the same" if runs else "; the game cannot run"
    return (", ".join(counts) or "no problems") + outcome
