"""`puzzlewright export`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from puzzlewright.cli.loading import load_game
from puzzlewright.cli.options import limit_options, output_option
from puzzlewright.cli.terminal import counted, notices, plain, progress_bar, results
from puzzlewright.files import replace_file
from puzzlewright.games import STANDARD_INPUT, locate

if TYPE_CHECKING:
    from puzzlewright.authoring import Solutions
    from puzzlewright.engine import Game
    from puzzlewright.export import Shipped
    from puzzlewright.search import Limits


@click.command("export", context_settings={"default_map": {"time_limit": 10}})
@click.argument("source", metavar="GAME", is_eager=True)
@output_option(".html", ".htm", ".zip", help="The page to write, or a zip archive with it.  [required]")
@click.option(
    "--no-hints", is_flag=True, help="Leave out hints, solutions, the solver and the game's comments."
)
@click.option(
    "--solutions",
    "path",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The solutions file.  [default: GAME.solutions, beside the game]",
)
@limit_options
def command(
    source: str,
    output: Path | None,
    no_hints: bool,
    path: Path | None,
    time_limit: float,
    memory_limit: int | None,
    threads: int | None,
) -> None:
    """Write a game as one web page that plays offline, with hints.

    Each level's recorded solution is shipped, or else one that a search finds.
    """
    from puzzlewright.engine import Game
    from puzzlewright.export import exported
    from puzzlewright.search import Limits

    if output is None:
        raise click.UsageError("Say where to write the page: -o game.html, or -o game.zip.")
    # A game with no title goes by its name, which must not publish its author's folders.
    game = Game(load_game(source).definition, Path(source).stem)
    limits = Limits(time_limit, memory_limit, threads)
    solutions = None if no_hints else _solve(game, _records(source, path), limits)
    content = exported(game, solutions, zipped=output.suffix.lower() == ".zip")
    replace_file(output, content)
    summary = counted(len(game.levels), "level")
    if solutions is not None:
        summary += f", {sum(found.moves is not None for found in solutions.values()):,} with a known solution"
    results().print(f"Wrote {plain(str(output))}: {summary}; {-(-len(content) // 1000):,} KB.")


def _records(source: str, path: Path | None) -> Solutions:
    from puzzlewright.authoring import Solutions, read_solutions, solutions_path

    if path is None and locate(source) == STANDARD_INPUT:
        return Solutions()
    return read_solutions(path or solutions_path(locate(source)))


def _solve(game: Game, records: Solutions, limits: Limits) -> dict[int, Shipped]:
    from puzzlewright.export import find_solutions

    found, solutions = find_solutions(game, records, limits), {}
    for level in range(1, len(game.levels) + 1):
        with progress_bar(f"level {level}", level - 1, len(game.levels)):
            solutions[level] = next(found)
        if remark := solutions[level].remark:
            notices().print(f"level {level}: {plain(remark)}")
    return solutions
