"""`puzzlewright test`."""

from __future__ import annotations

import shlex
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from puzzlewright.cli.loading import load_game
from puzzlewright.cli.options import chosen_levels, level_option, limit_options
from puzzlewright.cli.signals import exit_if_stopped, stop_on_signals
from puzzlewright.cli.terminal import (
    counted,
    json_option,
    notices,
    plain,
    print_board,
    print_json_row,
    progress_bar,
    results,
)
from puzzlewright.errors import InputError
from puzzlewright.games import STANDARD_INPUT, locate

if TYPE_CHECKING:
    from puzzlewright.authoring import Outcome, Record

COLOURS = {"ok": "green", "new": "cyan", "unknown": "yellow"}


@click.command("test")
@click.argument("source", metavar="GAME")
@click.option("--update", is_flag=True, help="Record each level's shortest solution.")
@click.option(
    "--solutions",
    "path",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The solutions file.  [default: GAME.solutions, beside the game]",
)
@level_option
@limit_options
@json_option
def command(
    source: str,
    update: bool,
    path: Path | None,
    levels: tuple[int, ...],
    time_limit: float,
    memory_limit: int | None,
    threads: int | None,
    as_json: bool,
) -> None:
    """Hold every level to its recorded solution.

    Replays each record, searches for something shorter, and proves the record's needs. Exits with 1 if a
    record no longer wins, or a level has a shortcut, is bypassed or is broken. --update accepts a shorter
    or a longer solution.
    """
    from puzzlewright import authoring
    from puzzlewright.authoring.regressions import needs_of

    path = path or authoring.solutions_path(_game_file(source))
    solutions = authoring.read_solutions(path)
    game = load_game(source)
    records, unmatched = authoring.match(solutions, game.definition)
    _note_unmatched(unmatched)
    chosen = chosen_levels(game, levels)
    for level in chosen:
        needs_of(game, records.get(level))
    errors = sum(found.severity == "error" for found in game.diagnostics)
    outcomes: list[Outcome] = []
    with stop_on_signals() as stop:
        limits = authoring.Limits(time_limit, memory_limit, threads, stop)
        try:
            for done, level in enumerate(chosen):
                with progress_bar(f"level {level}", done, len(chosen)):
                    outcome = authoring.verify(game, level, records.get(level), limits)
                exit_if_stopped(stop)
                outcomes.append(outcome)
                if as_json:
                    print_json_row(_row(outcome, errors))
                else:
                    _show(source, outcome)
        finally:
            if update and outcomes:
                # Afresh: its author, or another run, may have changed it meanwhile.
                authoring.change_solutions(path, lambda latest: authoring.updated(latest, game, outcomes))

    if not as_json:
        _summarise(outcomes, path, update)
    if any(not outcome.is_acceptable if update else outcome.fails for outcome in outcomes):
        raise SystemExit(1)


def _game_file(source: str) -> Path:
    path = locate(source)
    if path == STANDARD_INPUT:
        raise InputError("a game on standard input has no file beside it; name one with --solutions")
    return path


def _note_unmatched(records: tuple[Record, ...]) -> None:
    for record in records:
        if record.level is not None:
            notices().print(f"The record of level {record.level} fits no level of the game.")


def _row(outcome: Outcome, errors: int) -> dict[str, object]:
    row: dict[str, object] = {
        "level": outcome.level,
        "status": outcome.status,
        "moves": outcome.moves,
        "shortest": outcome.shortest,
        "recorded": outcome.record.moves if outcome.record else None,
        "astray": outcome.astray.move if outcome.astray else None,
    }
    remarks = {
        "reason": outcome.reason,
        "bypasses": {check.need: check.moves for check in outcome.bypasses},
        "official": outcome.objection and outcome.objection.message,
        "official_line": outcome.objection and outcome.objection.line,
        "errors": errors,
    }
    return row | {name: remark for name, remark in remarks.items() if remark}


def _show(source: str, outcome: Outcome) -> None:
    from rich.text import Text

    from puzzlewright.design.needs import describe_need
    from puzzlewright.engine import parse_moves

    console = results()
    status = (f"{outcome.status:8}", "bold red" if outcome.fails else COLOURS[outcome.status])
    console.print(Text.assemble(f"level {outcome.level:<3} ", status, f"  {_headline(outcome)}"))
    for check in outcome.bypasses:
        console.print(f"    won without {plain(describe_need(check.need))}: {check.moves or 'at its start'}")
    if outcome.objection:
        console.print(f"    {outcome.objection.message}")
    recorded = outcome.record.moves if outcome.record else None
    if outcome.moves and outcome.moves != recorded:
        console.print(f"    found     {outcome.moves}")
    if recorded and outcome.moves != recorded:
        console.print(f"    recorded  {recorded}")
    if recorded and (astray := outcome.astray):
        pressed = parse_moves(recorded)[: astray.move]
        console.print(f"{'':{14 + len(''.join(pressed[:-1]))}}^ move {astray.move} {astray.reason}")
        print_board(astray.board, indent=4)
        again = ["replay", source, "--level", str(outcome.level), "--moves", "".join(pressed)]
        console.print(f"    See why: puzzlewright {plain(shlex.join(again))} --explain")


def _headline(outcome: Outcome) -> str:
    from puzzlewright.engine import count_moves

    recorded = outcome.record.moves if outcome.record else None
    if outcome.moves is None:
        if outcome.status == "unknown":
            failure = "the record no longer wins, and " if outcome.astray else ""
            return f"{failure}no solution found ({outcome.reason})"
        return "proved unsolvable, as recorded" if outcome.status == "ok" else "proved unsolvable"
    words = counted(count_moves(outcome.moves), "move")
    if outcome.record and outcome.moves != recorded:
        words += ", was " + ("unsolvable" if recorded is None else str(count_moves(recorded)))
    if not outcome.shortest:
        return f"{words}; not proved shortest ({outcome.reason})"
    if outcome.reason:
        return f"{words}; {plain(outcome.reason)}"
    needs = outcome.record.needs if outcome.record and not outcome.bypasses else ()
    return f"{words}; needs {plain(', '.join(needs))}" if needs else words


def _summarise(outcomes: list[Outcome], path: Path, update: bool) -> None:
    counts = Counter(outcome.status for outcome in outcomes)
    summary = ", ".join(f"{count} {status}" for status, count in counts.items())
    failed = sum(outcome.status == "unknown" and outcome.fails for outcome in outcomes)
    if failed:
        summary += f" ({failed} of the unknown with a record that no longer wins)"
    if update:
        summary += f". Recorded in {plain(str(path))}"
    elif counts.keys() & {"new", "shortcut", "longer"}:
        summary += ". To accept the solutions found, run again with --update"
    results().print(summary)
