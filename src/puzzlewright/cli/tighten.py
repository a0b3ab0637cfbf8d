"""`puzzlewright tighten`."""

from collections.abc import Iterable
from functools import partial

import click

from puzzlewright.cli.designing import lock_option, one_level_option, print_level
from puzzlewright.cli.loading import load_game
from puzzlewright.cli.options import limit_options, seed_option
from puzzlewright.cli.signals import stop_on_signals
from puzzlewright.cli.terminal import counted, json_option, notices, plain, print_json_row, progress_bar


@click.command("tighten")
@click.argument("source", metavar="GAME")
@one_level_option
@click.option(
    "--needs",
    multiple=True,
    metavar="RULE",
    help="A line whose need is kept too, as that of every label is. May be repeated.",
)
@lock_option
@partial(limit_options, seconds_help="Seconds for the whole run.")
@seed_option
@json_option
def command(
    source: str,
    level: int,
    needs: tuple[str, ...],
    locked: Iterable[tuple[int, int]],
    time_limit: float,
    memory_limit: int | None,
    threads: int | None,
    seed: str,
    as_json: bool,
) -> None:
    """Take away the floor, pieces and inner walls that a level can spare.

    What it prints is proved to have the same shortest length, needs and essential mechanics, and it is about
    as hard. It changes no file. Exits with 1 if the level has no solution that can be proved shortest, or if
    chance bears on the win.
    """
    from puzzlewright import design
    from puzzlewright.authoring.findings import spare_words
    from puzzlewright.design.needs import describe_need, known_needs
    from puzzlewright.engine import count_moves
    from puzzlewright.search import Limits

    game = load_game(source)
    kept = [*known_needs(game, None), *needs]
    with stop_on_signals() as stop, progress_bar(f"level {level}", 0, 1) as advance:
        limits = Limits(time_limit, memory_limit, threads, stop)
        try:
            tight = design.tighten(
                game, level, limits, locked=locked, needs=kept, seed=seed, progress=advance
            )
        except design.UnprovedError as error:
            raise click.ClickException(f"level {level}: {error}") from error
    if tight.objection:
        notices().print(f"Warning: {plain(tight.objection)}.")
    if game.uses_chance:
        notices().print("No draw bears on the win, so this holds for every seed.")
    if as_json:
        spare = {"needs": tight.needs, "spare": tight.spare.as_json(), "complete": tight.complete}
        print_json_row({"rows": tight.rows, "moves": tight.moves, **spare, "objection": tight.objection})
        return
    needed = f", needs {', '.join(map(describe_need, tight.needs))}" if tight.needs else ""
    print_level(game, f"{counted(count_moves(tight.moves), 'move')}{needed}: {tight.moves}", tight.rows)
    notices().print(f"Spare: {plain('; '.join(spare_words(tight.spare))) or 'nothing'}.")
    if not tight.complete:
        notices().print("A limit left some parts untried.")
