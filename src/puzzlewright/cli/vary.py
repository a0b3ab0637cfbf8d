"""`puzzlewright vary`."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Literal

import click

from puzzlewright.cli.designing import lock_option, one_level_option, print_level, seed_words
from puzzlewright.cli.loading import load_game
from puzzlewright.cli.options import limit_options
from puzzlewright.cli.signals import stop_on_signals
from puzzlewright.cli.terminal import counted, json_option, notices, print_json_row, progress_bar, results

if TYPE_CHECKING:
    from puzzlewright.design import Variation, VaryProgress

_POSITIVE = click.IntRange(min=1)


@click.command("vary")
@click.argument("source", metavar="GAME")
@one_level_option
@click.option(
    "--needs",
    multiple=True,
    metavar="RULE",
    help="Only levels that cannot be won without this label or line. May be repeated.",
)
@click.option(
    "--needs-key",
    "keys",
    multiple=True,
    type=click.Choice([*"UDLRXT"], case_sensitive=False),
    metavar="KEY",
    help="The same for a key.",
)
@lock_option
@click.option("--min-length", type=_POSITIVE, metavar="N", help="The fewest moves of the shortest solution.")
@click.option("--max-length", type=_POSITIVE, metavar="N", help="The most.")
@click.option("--max-pieces", type=_POSITIVE, metavar="N", help="The most pieces, walls and player aside.")
@click.option(
    "--rank",
    type=click.Choice(["difficulty", "effort", "length"]),
    default="difficulty",
    show_default=True,
    help="What better means. Difficulty is as `rate` gives it.",
)
@click.option("--top", type=_POSITIVE, default=5, show_default=True, metavar="N", help="How many to show.")
@partial(limit_options, seconds=20, seconds_help="Seconds for the whole run.")
@click.option(
    "--seed", default="1", show_default=True, help="The seed of the changes, and of a game of chance."
)
@json_option
def command(
    source: str,
    level: int,
    needs: tuple[str, ...],
    keys: tuple[str, ...],
    locked: Iterable[tuple[int, int]],
    min_length: int | None,
    max_length: int | None,
    max_pieces: int | None,
    rank: Literal["difficulty", "effort", "length"],
    top: int,
    time_limit: float,
    memory_limit: int | None,
    threads: int | None,
    seed: str,
    as_json: bool,
) -> None:
    """Search for better levels near a given one.

    Prints them, best first, ready to paste under LEVELS, and changes no file. Ctrl-C ends the search early,
    with the best so far. Exits with 1 if it finds none.
    """
    from puzzlewright import design
    from puzzlewright.search import Limits

    game = load_game(source)
    latest: list[VaryProgress] = []
    with stop_on_signals() as stop:
        with progress_bar(f"level {level}", 0, 1) as advance:

            def tell(progress: VaryProgress) -> None:
                latest[:] = [progress]
                best = f", best {_measures(progress.best[0], rank)}" if progress.best else ""
                advance(f"{progress.judged:,} judged{best}", progress.seconds / time_limit)

            found = design.vary(
                game,
                level,
                Limits(time_limit, memory_limit, threads, stop),
                locked=locked,
                needs=[*needs, *(f"key {key}" for key in keys)],
                min_length=min_length,
                max_length=max_length,
                max_pieces=max_pieces,
                rank=rank,
                top=top,
                seed=seed,
                progress=tell,
            )
        for variation in found:
            if as_json:
                measures = {
                    "moves": variation.moves,
                    "shortest": variation.shortest,
                    "effort": variation.effort,
                    "difficulty": variation.difficulty,
                    **({"seeds": variation.seeds} if variation.seeds else {}),
                }
                print_json_row({"rows": variation.rows, **measures})
            else:
                print_level(game, f"{_measures(variation, rank)}: {variation.moves}", variation.rows)
                results().print()
    if latest:
        _summarise(level, latest[0], rank)
    if not found:
        raise SystemExit(1)


def _measures(variation: Variation, rank: str) -> str:
    bound = "" if variation.shortest else "at most "
    measure = f"effort {variation.effort:.0f}" if rank == "effort" else f"difficulty {variation.difficulty}"
    return f"{bound}{counted(variation.length, 'move')}, {measure}"


def _summarise(level: int, progress: VaryProgress, rank: str) -> None:
    words = f"Judged {counted(progress.judged, 'level')} in {progress.seconds:.1f} s. "
    words += (
        f"Level {level} has {_measures(progress.start, rank)}."
        if progress.start
        else f"No shortest solution was found for level {level} itself."
    )
    if not progress.best:
        lack = f"was proved to have more {rank}" if progress.start else "was solved"
        words += f" None that fits {lack}. Give it more time, or fewer demands."
    notices().print(words)
    if seeds := next((found.seeds for found in progress.best if found.seeds), None):
        notices().print(seed_words(seeds))
