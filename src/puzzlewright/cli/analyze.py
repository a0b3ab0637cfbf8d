"""`puzzlewright analyze`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from puzzlewright.cli.loading import load_games, resume
from puzzlewright.cli.options import ROW_SUFFIXES, level_option, limit_options, output_option, seed_option
from puzzlewright.cli.signals import exit_if_stopped, stop_on_signals
from puzzlewright.cli.terminal import json_option, plain, print_json_row, progress_bar, results
from puzzlewright.errors import InputError
from puzzlewright.files import replace_file

if TYPE_CHECKING:
    from puzzlewright.authoring import Analysis
    from puzzlewright.batch import Source
    from puzzlewright.batch.results import Fields, ResultFile

PAGE_SUFFIXES = (".html", ".htm")


@click.command("analyze")
@click.argument("source", metavar="GAME...", nargs=-1, required=True, is_eager=True)
@level_option
@output_option(
    *PAGE_SUFFIXES,
    *ROW_SUFFIXES,
    help="FILE.html: write the report as one page. FILE.jsonl: keep the rows, and go on from those it has.",
)
@click.option("--no-removals", is_flag=True, help="Do not solve again without each piece and rule.")
@partial(limit_options, default_memory="1600, or half of what is available if that is less")
@seed_option
@json_option
def command(
    source: tuple[str, ...],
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

    GAME may be a folder. The time limit holds for each stage of a level: exploring it, and solving it
    again without each part.
    """
    from puzzlewright import authoring
    from puzzlewright.search import Limits

    sources, is_collection = load_games(source, levels)
    page, rows_file = (output, None) if output and output.suffix.lower() in PAGE_SUFFIXES else (None, output)
    if page and len(sources) > 1:
        raise InputError("a page reports on one game; for several, use --output FILE.jsonl")
    settings = {"command": "analyze", "time_limit": time_limit, "seed": seed, "removals": not no_removals}
    analyses: list[Analysis] = []
    has_result = False
    with resume(rows_file, sources, settings) as stored, stop_on_signals() as stop:
        limits = Limits(time_limit, memory_limit, threads, stop)
        measure = partial(authoring.analyze, limits=limits, seed=seed, removals=not no_removals)
        try:
            # A source keeps its compiled game, and a copy lets go of it again.
            for each in map(replace, sources) if is_collection else sources:
                if is_collection and not as_json:
                    results().print(plain(each.name), style="bold underline")
                for row, analysis, is_new in _rows(each, levels, measure, stored):
                    if stop.is_set():
                        break  # Its figures were cut short.
                    has_result |= "error" not in row
                    if stored is not None and is_new:
                        stored.add(each, row)
                    if analysis and page:
                        analyses.append(analysis)
                    if as_json:
                        print_json_row(row)
                    elif analysis:
                        _show(analysis)
                    elif is_new:
                        results().print(
                            "\n".join(f"  error: {plain(line)}" for line in row["error"].split("\n"))
                        )
                if stop.is_set():
                    break
        finally:
            if page and analyses:
                replace_file(page, authoring.html_report(sources[0].game, analyses).encode(errors="replace"))
    exit_if_stopped(stop, can_resume=bool(rows_file))
    raise SystemExit(0 if has_result else 2)


def _rows(
    source: Source, levels: Sequence[int], measure: Callable[..., Analysis], stored: ResultFile | None
) -> Iterator[tuple[Fields, Analysis | None, bool]]:
    """Each level's row, its analysis if one was made, and whether the row is new. An error costs one row."""
    from puzzlewright.authoring import analysis_row

    def failed(level: int | None, error: object) -> tuple[Fields, None, bool]:
        return {"game": source.name, "level": level, "reason": "unusable", "error": str(error)}, None, True

    try:
        count = (stored is not None and stored.level_count(source)) or len(source.game.levels)
    except InputError as error:
        yield failed(None, error)
        return
    if not count:
        yield failed(None, "This game has no levels.")
        return
    if stored is not None:
        stored.open_game(source, count)
    chosen = levels or range(1, count + 1)
    for done, level in enumerate(chosen):
        if stored is not None and (row := stored.row(source, level)):
            yield row, None, False
            continue
        try:
            with progress_bar(f"level {level}", done, len(chosen)) as advance:
                analysis = measure(source.game, level, progress=advance)
        except InputError as error:
            yield failed(level, error)
        else:
            cells = [[sorted(cell) for cell in cells] for cells in analysis.board.rows]
            yield {"game": source.name} | analysis_row(analysis) | {"board": cells}, analysis, True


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
