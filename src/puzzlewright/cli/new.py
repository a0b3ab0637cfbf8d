"""`puzzlewright new`."""

import shlex

import click

from puzzlewright.cli.terminal import plain, results


@click.command("new")
@click.argument("name")
def command(name: str) -> None:
    """Start a small game, with its solutions file and a CI step.

    Writes NAME.txt, NAME.solutions and, at the repository's root, a GitHub workflow. It writes all of
    them or none, and never over a file that is there.
    """
    from puzzlewright.authoring.starter import start_game

    paths, console = start_game(name), results()
    for path in paths:
        console.print(f"Wrote {plain(str(path))}")
    console.print(
        "On GitHub, set the repository variable PUZZLEWRIGHT_SOURCE to where pip finds puzzlewright."
    )
    console.print(f"Play it and paint its levels: puzzlewright play {plain(shlex.quote(str(paths[0])))}")
