"""`puzzlewright solve`."""

from __future__ import annotations

import importlib.util
import threading
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from puzzlewright.cli.loading import load_game
from puzzlewright.cli.options import chosen_levels, level_option, limit_options, output_option, seed_option
from puzzlewright.cli.signals import stop_on_signals
from puzzlewright.cli.terminal import counted, json_option, plain, print_json_row
from puzzlewright.errors import InputError
from puzzlewright.folders import is_folder

if TYPE_CHECKING:
    from puzzlewright.batch import Pool, Row, Run, Source
    from puzzlewright.search import Want


@click.command("solve")
@click.argument("games", metavar="GAME...", nargs=-1, required=True)
@level_option
@click.option("--any", "wants_any", is_flag=True, help="Stop at the first solution, however long.")
@click.option("--all", "wants_all", is_flag=True, help="Count and list all shortest solutions.")
@click.option(
    "--limit",
    type=click.IntRange(min=0),
    default=1000,
    show_default=True,
    metavar="N",
    help="How many solutions --all lists; 0 for no limit.",
)
@click.option(
    "--strategy",
    type=click.Choice(["auto", "bfs"]),
    default="auto",
    show_default=True,
    help="bfs is breadth-first search alone.",
)
@limit_options
@seed_option
@output_option(".jsonl", ".ndjson", ".json", help="Keep the rows in this file, and go on from those it has.")
@click.option("--cluster", metavar="ADDRESS", help="Solve on the Dask cluster with this scheduler.")
@json_option
def command(
    games: tuple[str, ...],
    levels: tuple[int, ...],
    wants_any: bool,
    wants_all: bool,
    limit: int,
    strategy: Literal["auto", "bfs"],
    time_limit: float,
    memory_limit: int | None,
    threads: int | None,
    seed: str,
    output: Path | None,
    cluster: str | None,
    as_json: bool,
) -> None:
    """Find solutions, and prove them shortest.

    GAME is a file, a bundled game or a folder of games. Levels run side by side, and share the threads
    and the memory limit. Exits with 0 if every level is solved.
    """
    if wants_any and wants_all:
        raise click.UsageError("--any and --all exclude each other")
    if cluster is not None and not importlib.util.find_spec("distributed"):
        raise InputError("--cluster needs Dask: install the extra puzzlewright[cluster]")
    from puzzlewright import batch

    want: Want = "any" if wants_any else "all" if wants_all else "shortest"
    settings = batch.Settings(want, strategy, time_limit, seed, limit)
    is_collection = len(games) > 1 or is_folder(games[0])
    sources = batch.gather(games) if is_collection else [_one_game(games[0], levels)]
    with ExitStack() as stack:
        results = None
        if output:
            from puzzlewright.batch.results import open_results

            results = stack.enter_context(open_results(output, sources, settings))
            if results.kept:
                click.echo(f"Going on from {counted(results.kept, 'row')} in {plain(str(output))}.", err=True)
        pool: Pool
        if cluster is not None:
            from puzzlewright.batch.cluster import ClusterPool

            pool = ClusterPool(cluster, threads, memory_limit)
        else:
            # Worker processes take a moment to start, which one game is not worth.
            pool = batch.LocalPool(threads, memory_limit, isolated=is_collection or bool(output))
        stack.enter_context(closing(pool))
        stop = stack.enter_context(stop_on_signals())
        rows = _report(batch.Run(sources, levels, settings, pool, results), stop, as_json)
    if stop.is_set():
        click.echo("Interrupted." + (" Run the same command to go on." if output else ""), err=True)
    raise SystemExit(1 if stop.is_set() else _exit_status(rows))


def _one_game(argument: str, levels: tuple[int, ...]) -> Source:
    from puzzlewright.batch import Source

    game = load_game(argument)
    chosen_levels(game, levels)
    return Source.of(game)


def _report(run: Run, stop: threading.Event, as_json: bool) -> list[Row]:
    from puzzlewright.cli.scoreboard import Meter, ResultTable

    rows = []
    table = ResultTable()
    with closing(Meter(run)) as meter:
        for row in run.rows(stop, meter.update):
            meter.hide()
            rows.append(row)
            if as_json:
                print_json_row(row.to_json())
            else:
                table.add(row)
    if not as_json:
        table.summarise(rows)
    return rows


def _exit_status(rows: list[Row]) -> int:
    from puzzlewright.batch.rows import UNUSABLE

    if all(row.reason == UNUSABLE for row in rows):
        return 2
    return 0 if all(row.verdict == "solved" for row in rows) else 1
