"""`puzzlewright solve`."""

from __future__ import annotations

import importlib.util
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from puzzlewright.cli.loading import load_games, resume
from puzzlewright.cli.options import ROW_SUFFIXES, level_option, limit_options, output_option, seed_option
from puzzlewright.cli.signals import exit_if_stopped, stop_on_signals
from puzzlewright.cli.terminal import json_option, print_json_row
from puzzlewright.errors import InputError

if TYPE_CHECKING:
    from puzzlewright.batch import Pool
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
@click.option("--after", default="", metavar="MOVES", help="Play these moves first, and solve from there.")
@click.option(
    "--never",
    multiple=True,
    metavar="RULE",
    help="Allow no move in which this rule, a line number or a label, fires. May be repeated.",
)
@click.option(
    "--without-key",
    "without_keys",
    multiple=True,
    metavar="KEY",
    help="Never press this key. May be repeated.",
)
@limit_options
@seed_option
@output_option(*ROW_SUFFIXES, help="Keep the rows in this file, and go on from those it has.")
@click.option("--cluster", metavar="ADDRESS", help="Solve on the Dask cluster with this scheduler.")
@json_option
def command(
    games: tuple[str, ...],
    levels: tuple[int, ...],
    wants_any: bool,
    wants_all: bool,
    limit: int,
    strategy: Literal["auto", "bfs"],
    after: str,
    never: tuple[str, ...],
    without_keys: tuple[str, ...],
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
    from puzzlewright.cli.scoreboard import Meter, ResultTable
    from puzzlewright.search import Limits, Query, Reason

    want: Want = "any" if wants_any else "all" if wants_all else "shortest"
    after, keys = (
        "".join(_moves("--after", after)),
        sorted(set(_moves("--without-key", "".join(without_keys)))),
    )
    query = Query(
        want, strategy, limit, seed=seed, never=tuple(sorted(set(never))), without_keys="".join(keys)
    )
    limits = Limits(time_limit, memory_limit, threads)
    sources, is_collection = load_games(games, levels)
    if not is_collection:
        sources[0].game.rule_lines(never)
    with ExitStack() as stack:
        stored = batch.stored_settings(query, after) | {"time_limit": time_limit}
        results = stack.enter_context(resume(output, sources, stored, batch.LevelRow.from_json))
        pool: Pool
        if cluster is not None:
            from puzzlewright.batch.cluster import ClusterPool

            pool = ClusterPool(cluster, limits)
        else:
            # Worker processes take a moment to start, which one game is not worth.
            pool = batch.LocalPool(limits, isolated=is_collection or bool(output))
        stack.enter_context(closing(pool))
        stop = stack.enter_context(stop_on_signals())
        run = batch.BatchRun(sources, levels, query, after, pool, results)
        table = ResultTable(query, after, stop)
        meter = stack.enter_context(closing(Meter(run)))
        outcomes = set()
        for row in run.rows(stop, meter.update):
            meter.hide()
            outcomes.add(Reason.UNUSABLE if row.result.reason is Reason.UNUSABLE else row.result.verdict)
            if as_json:
                print_json_row(row.to_json())
            else:
                table.add(row)
    table.summarise()
    exit_if_stopped(stop, can_resume=bool(output))
    raise SystemExit(2 if outcomes <= {Reason.UNUSABLE} else 0 if outcomes == {"solved"} else 1)


def _moves(flag: str, text: str) -> Sequence[str]:
    from puzzlewright.engine import parse_moves

    try:
        return parse_moves(text)
    except InputError as error:
        raise InputError(f"{flag}: {error}") from None
