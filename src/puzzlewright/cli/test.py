"""`puzzlewright test`."""

from __future__ import annotations

import shlex
from collections import Counter
from dataclasses import replace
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
    from puzzlewright.authoring import Outcome
    from puzzlewright.engine import Game

COLOURS = {"ok": "green", "new": "cyan", "unknown": "yellow"}


@click.command("test")
@click.argument("source", metavar="GAME")
@click.option("--update", is_flag=True, help="Record each level's shortest solution and essential mechanics.")
@click.option(
    "--accept-bypass", is_flag=True, help="With --update: forget the mechanics that are essential no longer."
)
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
    accept_bypass: bool,
    path: Path | None,
    levels: tuple[int, ...],
    time_limit: float,
    memory_limit: int | None,
    threads: int | None,
    as_json: bool,
) -> None:
    """Hold every level to its recorded solution.

    Replays each record, searches for something shorter, and proves the record's essential mechanics and
    needs. Exits with 1 if a record no longer wins or has lost its level, if a level has a shortcut, is
    bypassed or is broken, or if no level has a record. --update accepts a shorter or a longer solution.
    """
    from puzzlewright import authoring
    from puzzlewright.authoring.regressions import missing
    from puzzlewright.search import Limits

    if accept_bypass and not update:
        raise InputError("--accept-bypass goes with --update")
    if path and not update and not path.exists():
        raise InputError(f"there is no file {path}; --update writes it")
    path = path or authoring.solutions_path(_game_file(source))
    solutions = authoring.read_solutions(path)
    game = load_game(source)
    records, unmatched = authoring.match(solutions, game.definition)
    chosen = chosen_levels(game, levels)
    outcomes: list[Outcome] = []

    def report(outcome: Outcome) -> None:
        outcomes.append(outcome)
        if as_json:
            print_json_row(_row(game, outcome))
        else:
            _show(source, game, outcome)

    with stop_on_signals() as stop:
        limits = Limits(time_limit, memory_limit, threads, stop)
        try:
            for done, level in enumerate(chosen):
                record = records.get(level)
                tested = replace(record, essential=()) if record and accept_bypass else record
                with progress_bar(f"level {level}", done, len(chosen)):
                    outcome = authoring.verify(game, level, tested, limits, find_essential=update)
                exit_if_stopped(stop)
                report(replace(outcome, record=record))
            for outcome in missing(unmatched):
                report(outcome)
        finally:
            if update and outcomes:
                # Afresh: its author, or another run, may have changed it meanwhile.
                authoring.change_solutions(path, lambda latest: authoring.updated(latest, game, outcomes))

    if not as_json:
        _summarise(outcomes, path, update)
    if not update and not any(outcome.record for outcome in outcomes):
        notices().print(f"Nothing was checked: no level tested has a record in {plain(str(path))}.")
        raise SystemExit(1)
    if any(not outcome.is_acceptable if update else outcome.fails for outcome in outcomes):
        raise SystemExit(1)


def _game_file(source: str) -> Path:
    path = locate(source)
    if path == STANDARD_INPUT:
        raise InputError("a game on standard input has no file beside it; name one with --solutions")
    return path


def _row(game: Game, outcome: Outcome) -> dict[str, object]:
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
        "errors": sum(found.severity == "error" for found in game.diagnostics),
        "essential": outcome.essential,
        "stale": outcome.stale_needs + outcome.stale_essential,
        "seed": outcome.seed,
        "every_seed": outcome.every_seed,
    }
    return row | {name: remark for name, remark in remarks.items() if remark}


def _show(source: str, game: Game, outcome: Outcome) -> None:
    from rich.text import Text

    from puzzlewright.authoring.findings import seed_words
    from puzzlewright.design.needs import describe_need
    from puzzlewright.engine import parse_moves

    console = results()
    status = (f"{outcome.status:8}", "bold red" if outcome.fails else COLOURS[outcome.status])
    seeds = seed_words(outcome.seed, outcome.every_seed)
    headline = "; ".join(filter(None, [_headline(outcome), seeds]))
    console.print(Text.assemble(f"level {outcome.level:<3} ", status, f"  {headline}"))
    for check in outcome.bypasses:
        console.print(f"    won without {plain(describe_need(check.need))}: {check.moves or 'at its start'}")
    for need in outcome.stale_needs:
        lost = "whose rule has changed or gone" if need.isdecimal() else "which is no label of the game"
        console.print(
            f"    not checked: it needs {plain(describe_need(need))}, {lost}. Edit its `needs` line."
        )
    for name in outcome.stale_essential:
        console.print(f"    not checked: {plain(name)} was essential, and its rules have changed or gone.")
    # A number that was typed may be out of date, and only its author can tell.
    anchors = dict(outcome.record.anchors if outcome.record else ())
    for need in outcome.record.needs if outcome.record else ():
        if need.isdecimal() and need not in anchors and need not in outcome.stale_needs:
            rule = game.definition.source.split("\n")[int(need) - 1].strip()
            console.print(f"    line {need} is now {plain(rule)}; --update ties the need to that rule")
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
    if outcome.status == "missing":
        return "its record fits no level of the game"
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
    essential = [name for name in outcome.essential if name not in outcome.needs]
    for heading, names in {"needs": outcome.needs, "essential:": essential}.items():
        words += f"; {heading} {plain(', '.join(names))}" if names and not outcome.bypasses else ""
    return words


def _summarise(outcomes: list[Outcome], path: Path, update: bool) -> None:
    counts = Counter(outcome.status for outcome in outcomes)
    summary = ", ".join(f"{count} {status}" for status, count in counts.items())
    failed = sum(outcome.status == "unknown" and outcome.astray is not None for outcome in outcomes)
    if failed:
        summary += f" ({failed} of the unknown with a record that no longer wins)"
    if update:
        summary += f". Recorded in {plain(str(path))}"
    elif counts.keys() & {"new", "shortcut", "longer"}:
        summary += ". To accept the solutions found, run again with --update"
    elif "missing" in counts or any(outcome.stale_essential for outcome in outcomes):
        summary += ". To accept what has gone, run again with --update"
    if any(check.need in outcome.essential for outcome in outcomes for check in outcome.bypasses):
        summary += ". If a bypass is meant, run with --update --accept-bypass --level N"
    results().print(summary)
