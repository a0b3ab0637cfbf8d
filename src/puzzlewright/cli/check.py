"""`puzzlewright check`: a game's errors and warnings, without loading the engine."""

from enum import IntEnum

import click

from puzzlewright.analysis.warnings import check_game
from puzzlewright.cli.diagnostics import show_diagnostics
from puzzlewright.cli.terminal import counted, json_option, plain, print_json_row
from puzzlewright.errors import InputError
from puzzlewright.folders import games_named
from puzzlewright.games import locate
from puzzlewright.language import CompileError, Severity, compile_game, read_source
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
@click.option("--summary", "is_brief", is_flag=True, help="One row for each game, not for each finding.")
@json_option
@click.pass_context
def command(context: click.Context, games: tuple[str, ...], is_brief: bool, as_json: bool) -> None:
    """Report each game's errors and warnings, with what to do about them, and the dialect that was read.

    GAME may be a folder. Beyond what the compiler finds, it warns of rules that can fire in no level,
    objects that can never appear, levels without a player, a win that a message would swallow, and
    mistyped labels.

    Exits with 0 if there are no errors, 1 if there are, and 2 if a file could not be checked.
    """
    names = [name for argument in games for name in games_named(argument)]
    context.exit(max([_check(name, is_brief, as_json) for name in names]))


def _check(game: str, is_brief: bool, as_json: bool) -> CheckStatus:
    source, runs, is_usable, is_sokoban = "", False, True, False
    try:
        source = read_source(locate(game))
        definition = compile_game(source)
        diagnostics, runs = check_game(definition), bool(definition.levels)
        is_sokoban = definition.translated_from is not None
    except CompileError as refusal:
        diagnostics = refusal.diagnostics
        is_sokoban = diagnostics[0].code.startswith("sokoban-")
        is_usable = not isinstance(refusal, NotAGameError | GameTooLargeError)
    except InputError as refusal:
        diagnostics, is_usable = sole_error(str(refusal)), False

    mark = first_mark(source) if is_usable and not is_sokoban else None
    dialect = (
        None if not is_usable else "Sokoban" if is_sokoban else Dialect.NEXT if mark else Dialect.OFFICIAL
    )
    errors = sum(found.severity is Severity.ERROR for found in diagnostics)
    warnings = len(diagnostics) - errors
    if not is_usable or not (is_brief or as_json):
        show_diagnostics(game, source, diagnostics, err=not is_usable)
    if as_json and is_brief:
        print_json_row(
            {"game": game, "dialect": dialect, "runs": runs, "errors": errors, "warnings": warnings}
        )
    elif as_json:
        for found in diagnostics:
            fields = {
                name: getattr(found, name) for name in ("severity", "line", "column", "message", "code")
            }
            print_json_row({"game": game, **fields, "dialect": dialect})
    elif is_usable:
        reason = f", for {quote(mark)} on line {mark.line}" if mark else ""
        form = "a Sokoban collection" if is_sokoban else f"{dialect}{reason}"
        click.echo(f"{plain(game)}: {_summary(errors, warnings, runs)} (read as {form})")
    return CheckStatus.UNUSABLE if not is_usable else CheckStatus.HAS_ERRORS if errors else CheckStatus.CLEAN


def _summary(errors: int, warnings: int, runs: bool) -> str:
    counts = [counted(number, noun) for number, noun in ((errors, "error"), (warnings, "warning")) if number]
    outcome = "" if not errors else "; the game runs all the same" if runs else "; the game cannot run"
    return (", ".join(counts) or "no problems") + outcome
