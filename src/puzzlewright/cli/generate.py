"""`puzzlewright generate`."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from puzzlewright.cli.designing import print_level, seed_words
from puzzlewright.cli.loading import load_game
from puzzlewright.cli.options import limit_options, output_option
from puzzlewright.cli.signals import exit_if_stopped, stop_on_signals
from puzzlewright.cli.terminal import (
    counted,
    json_option,
    notices,
    plain,
    print_json_row,
    progress_bar,
    results,
)
from puzzlewright.errors import InputError

if TYPE_CHECKING:
    from puzzlewright.design import GeneratedLevel, GenerateProgress
    from puzzlewright.engine import Game
    from puzzlewright.search import Limits

_NUMBER = r"\s*([0-9]{1,6}(?:\.[0-9]{1,6})?)\s*"


def _parse_size(
    context: click.Context, parameter: click.Parameter, text: str | None
) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (found := re.fullmatch(r"\s*([0-9]{1,6})\s*[xX×]\s*([0-9]{1,6})\s*", text)):
        raise click.BadParameter(f"{text!r} is not a width and a height, such as 8x6")
    return int(found[1]), int(found[2])


def _parse_range(
    context: click.Context, parameter: click.Parameter, text: str | None
) -> tuple[float, float] | None:
    if text is None:
        return None
    if not (found := re.fullmatch(rf"{_NUMBER}(?:(?:-|–|\.\.){_NUMBER})?", text)):
        raise click.BadParameter(f"{text!r} is not a lowest difficulty such as 20, or a range such as 20-30")
    return float(found[1]), float(found[2] or math.inf)


@click.command("generate")
@click.argument("source", metavar="GAME")
@click.option(
    "--count",
    type=click.IntRange(min=1),
    metavar="N",
    help="How many levels.  [default: 8 to 20, by the game's mechanics; with -o, no limit]",
)
@click.option(
    "--mechanic",
    "mechanics",
    multiple=True,
    metavar="RULE",
    help="Only levels to which this mechanic, or this line's, is essential. May be repeated.",
)
@click.option(
    "--size", callback=_parse_size, metavar="WxH", help="The size of every level, its border included."
)
@click.option(
    "--difficulty", callback=_parse_range, metavar="LOW[-HIGH]", help="Only levels that `rate` rates so."
)
@partial(
    limit_options,
    seconds=30,
    seconds_help="Seconds for the whole run. With -o and --count, no limit unless given.",
)
@click.option(
    "--seed", default="1", show_default=True, help="The seed of the search, and of a game of chance."
)
@click.option(
    "--write", is_flag=True, help="Add the levels to the game's file, and their solutions to its records."
)
@output_option(".jsonl", help="Write a data set to this file, in place of a course, or go on with it.")
@click.option("--cluster", metavar="ADDRESS", help="Make the data set on this Dask scheduler.")
@json_option
def command(
    source: str,
    count: int | None,
    time_limit: float,
    memory_limit: int | None,
    threads: int | None,
    write: bool,
    output: Path | None,
    cluster: str | None,
    as_json: bool,
    **wishes: Any,
) -> None:
    """Make a course of levels from a game's rules.

    Each mechanic comes alone first, then with others, and the difficulty rises. Every level is proved
    shortest and has nothing to spare. Ctrl-C ends the search early, with the best so far. Exits with 1 if
    it finds no level.
    """
    from puzzlewright import design
    from puzzlewright.search import Limits

    if output and write:
        raise click.UsageError("--write adds a course to the game, and -o makes a data set: give only one")
    if cluster and not output:
        raise click.UsageError("--cluster makes a data set, so it needs -o FILE.jsonl")
    if cluster and not find_spec("distributed"):
        raise InputError("--cluster needs Dask: install the extra puzzlewright[cluster]")
    is_default = click.get_current_context().get_parameter_source("time_limit") is ParameterSource.DEFAULT
    game = load_game(source, needs_levels=False)
    with stop_on_signals() as stop:
        limits = Limits(None if output and count and is_default else time_limit, memory_limit, threads, stop)
        try:
            if output:
                total = _make_data_set(game, limits, count, wishes, output, cluster, as_json)
                exit_if_stopped(stop, can_resume=True)
                raise SystemExit(1 if total < (count or 1) else 0)
            _make_course(game, limits, count, wishes, Path(source) if write else None, as_json)
        except design.NoLevelError as error:
            raise click.ClickException(plain(str(error))) from error


def _make_course(
    game: Game, limits: Limits, count: int | None, wishes: dict[str, Any], path: Path | None, as_json: bool
) -> None:
    from puzzlewright import design
    from puzzlewright.authoring.saving import NewLevel, add_levels, check_writable

    if path:
        check_writable(path, game)
    latest: list[GenerateProgress] = []
    with progress_bar("generating", 0, 1) as advance:

        def tell(now: GenerateProgress) -> None:
            latest[:] = [now]
            best = f", {counted(len(now.best), 'level')} up to {now.best[-1].difficulty}" if now.best else ""
            advance(f"{now.judged:,} judged{best}", now.seconds / (limits.time_limit or math.inf))

        levels = design.generate(game, limits, count=count, progress=tell, **wishes)
    for level in levels:
        if as_json:
            print_json_row(level.as_json())
        else:
            print_level(game, _measures(level), level.rows)
            results().print()
    for sentence in _summary(levels, latest[0], count, wishes):
        notices().print(plain(sentence))
    if not levels:
        raise SystemExit(1)
    if path:
        added = add_levels(
            path, game, [NewLevel(level.board, level.moves, level.essential) for level in levels]
        )
        numbers = f"{added.levels[0]}" + (f" to {added.levels[-1]}" if len(levels) > 1 else "")
        notices().print(
            f"Added {counted(len(levels), 'level')} to {plain(str(path))}, as {numbers}, with records."
        )


def _make_data_set(
    game: Game,
    limits: Limits,
    count: int | None,
    wishes: dict[str, Any],
    path: Path,
    cluster: str | None,
    as_json: bool,
) -> int:
    """Returns how many levels the file holds."""
    from puzzlewright import design
    from puzzlewright.batch.data_sets import write_data_set
    from puzzlewright.design.generation import sample_rows

    design.sample_levels(game, limits, **wishes)  # It refuses what cannot be made, before there is a file.
    low, high = wishes["difficulty"] or (None, math.inf)
    settings = {
        "mechanics": sorted(wishes["mechanics"]),
        "size": wishes["size"] and [*wishes["size"]],
        "difficulty": [low, None if high == math.inf else high],
    }
    with progress_bar("generating", 0, count or 1) as advance:

        def tell(total: int, row: Mapping[str, object] | None) -> None:
            advance(counted(total, "level"), total if count else 0)
            if row and as_json:
                print_json_row(row)

        total = write_data_set(
            path,
            game,
            partial(sample_rows, wishes),
            count=count,
            key=design.level_key,
            seed=wishes["seed"],
            settings=settings,
            limits=limits,
            cluster=cluster,
            progress=tell,
        )
    more = " Run the same command for more." if total < (count or math.inf) else ""
    notices().print(f"{plain(str(path))} holds {counted(total, 'level')}.{more}")
    return total


def _measures(level: GeneratedLevel) -> str:
    essential = f", essential {' '.join(level.essential)}" if level.essential else ""
    return f"difficulty {level.difficulty}, {counted(level.length, 'move')}{essential}: {level.moves}"


def _summary(
    levels: Sequence[GeneratedLevel], last: GenerateProgress, count: int | None, wishes: dict[str, Any]
) -> list[str]:
    words = [f"Judged {counted(last.judged, 'board')} in {last.seconds:.1f} s."]
    if len(levels) < (count or 1):
        found = f"Only {len(levels)} of {count} levels were" if levels else "No level was"
        words.append(f"{found} found. Give it more time, fewer demands, or a small level to start from.")
    if last.impossible:
        words.append(
            f"No level can use {', '.join(last.impossible)}: nothing that the legend draws fires it."
        )
    if levels and not wishes["mechanics"]:
        if missing := [name for name in last.missing if name not in last.impossible]:
            words.append(f"No level was found that cannot be won without: {', '.join(missing)}.")
        shown = {*last.missing, *(name for level in levels for name in level.essential)}
        if left_out := [name for name in last.mechanics if name not in shown]:
            words.append(f"There are levels for {', '.join(left_out)} too: raise --count, or use --mechanic.")
    return words + [seed_words(level.seeds) for level in levels if level.seeds][:1]
