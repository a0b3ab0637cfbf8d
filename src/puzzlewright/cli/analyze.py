"""`puzzlewright analyze`."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from puzzlewright.cli.loading import load_game
from puzzlewright.cli.options import (
    chosen_levels,
    level_option,
    limit_options,
    output_option,
    seed_option,
)
from puzzlewright.cli.terminal import json_option, plain, print_json_row, progress_bar, results
from puzzlewright.files import replace_file

if TYPE_CHECKING:
    from puzzlewright.authoring import Analysis


@click.command("analyze")
@click.argument("source", metavar="GAME", is_eager=True)
@level_option
@output_option(".html", ".htm", help="Write the report as one HTML page.")
@click.option("--no-removals", is_flag=True, help="Do not solve again without each piece and rule.")
@partial(limit_options, default_memory="1600, or half of what is available if that is less")
@seed_option
@json_option
def command(
    source: str,
    levels: tuple[int, ...],
    output: Path | None,
    no_removals: bool,
    time_limit: float,
    memory_limit: int | None,
    threads: int | None,
    seed: str,
    as_json: bool,
) -> None:
    """Measure each level's states, dead ends and spare parts.

    The time limit holds for each stage of a level: exploring it, and solving it again without each part.
    """
    from puzzlewright import authoring

    game = load_game(source)
    limits = authoring.Limits(time_limit, memory_limit, threads)
    chosen = chosen_levels(game, levels)
    analyses: list[Analysis] = []
    try:
        for done, level in enumerate(chosen):
            with progress_bar(f"level {level}", done, len(chosen)) as advance:
                analysis = authoring.analyze(
                    game, level, limits, seed=seed, removals=not no_removals, progress=advance
                )
            analyses.append(analysis)
            if as_json:
                print_json_row(authoring.analysis_row(analysis))
            else:
                _show(analysis)
    finally:
        if output and analyses:
            replace_file(output, authoring.html_report(game, analyses).encode(errors="replace"))


def _show(analysis: Analysis) -> None:
    from puzzlewright.authoring import findings

    console = results()
    console.print(f"level {analysis.level}", style="bold")
    for heading, words in [*findings.figures(analysis), *findings.parts(analysis)]:
        for number, line in enumerate(words.split("\n")):
            console.print(f"  {'' if number else heading:20}  {plain(line)}")
    if analysis.spare:
        for line in findings.marked_rows(analysis.rows, findings.spare_cells(analysis.spare)):
            console.print(f"{'':24}{plain(line)}")
