"""`puzzlewright test`."""

from __future__ import annotations

import shlex
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from puzzlewright.cli.loading import load_game
from puzzlewright.cli.options import chosen_levels, level_option, limit_options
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

    Replays each record and searches for something shorter. Exits with 1 if a level has a shortcut, has
    become longer or is broken. --update accepts the first two.
    """
    from puzzlewright import authoring

    path = path or authoring.solutions_path(_game_file(source))
    solutions = authoring.read_solutions(path)
    game = load_game(source)
    records, unmatched = authoring.match(solutions, game.definition)
    _note_unmatched(unmatched)
    limits = authoring.Limits(time_limit, memory_limit, threads)
    chosen = chosen_levels(game, levels)
    outcomes: list[Outcome] = []
    try:
        for done, level in enumerate(chosen):
            with progress_bar(f"level {level}", done, len(chosen)):
                outcomes.append(authoring.verify(game, level, records.get(level), limits))
            if as_json:
                print_json_row(_row(outcomes[-1]))
            else:
                _show(source, outcomes[-1])
    finally:
        if update and outcomes:
            # Read it afresh: its author may have edited it during a long run.
            latest = authoring.read_solutions(path)
            authoring.write_solutions(path, authoring.updated(latest, game, outcomes))

    if not as_json:
        _summarise(outcomes, path, update)
    statuses = {outcome.status for outcome in outcomes}
    if "broken" in statuses or (not update and any(status.is_regression for status in statuses)):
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


def _row(outcome: Outcome) -> dict[str, object]:
    row: dict[str, object] = {
        "level": outcome.level,
        "status": outcome.status,
        "moves": outcome.moves,
        "shortest": outcome.shortest,
        "recorded": outcome.record.moves if outcome.record else None,
        "astray": outcome.astray.move if outcome.astray else None,
    }
    return row | {"reason": outcome.reason} if outcome.reason else row


def _show(source: str, outcome: Outcome) -> None:
    from rich.text import Text

    console = results()
    status = (f"{outcome.status:8}", COLOURS.get(outcome.status, "bold red"))
    console.print(Text.assemble(f"level {outcome.level:<3} ", status, f"  {_headline(outcome)}"))
    recorded = outcome.record.moves if outcome.record else None
    if outcome.moves and outcome.moves != recorded:
        console.print(f"    found     {outcome.moves}")
    if recorded and outcome.moves != recorded:
        console.print(f"    recorded  {recorded}")
    if recorded and (astray := outcome.astray):
        console.print(f"{'':{13 + astray.move}}^ move {astray.move} {astray.reason}")
        print_board(astray.board, indent=4)
        again = ["replay", source, "--level", str(outcome.level), "--moves", recorded[: astray.move]]
        console.print(f"    See why: puzzlewright {plain(shlex.join(again))} --explain")


def _headline(outcome: Outcome) -> str:
    recorded = outcome.record.moves if outcome.record else None
    if outcome.moves is None:
        if outcome.status == "unknown":
            return f"no solution found ({outcome.reason})"
        return "proved unsolvable, as recorded" if outcome.status == "ok" else "proved unsolvable"
    words = counted(len(outcome.moves), "move")
    if outcome.record and outcome.moves != recorded:
        words += ", was " + ("unsolvable" if recorded is None else str(len(recorded)))
    return words if outcome.shortest else f"{words}; not proved shortest ({outcome.reason})"


def _summarise(outcomes: list[Outcome], path: Path, update: bool) -> None:
    counts = Counter(outcome.status for outcome in outcomes)
    summary = ", ".join(f"{count} {status}" for status, count in counts.items())
    if update:
        summary += f". Recorded in {plain(str(path))}"
    elif counts.keys() & {"new", "shortcut", "longer"}:
        summary += ". To accept the solutions found, run again with --update"
    results().print(summary)
