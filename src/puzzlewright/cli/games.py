"""`puzzlewright games`."""

import click

from puzzlewright.cli.terminal import counted, json_option, plain, print_json_row
from puzzlewright.games import bundled
from puzzlewright.language import compile_game, read_source


@click.command("games")
@json_option
def command(as_json: bool) -> None:
    """List the bundled games. Any command takes one's name in place of a file."""
    games = bundled()
    for name, path in games.items():
        definition = compile_game(read_source(path))
        title, levels = definition.prelude.title or name, len(definition.levels)
        if as_json:
            print_json_row({"name": name, "title": title, "path": str(path), "levels": levels})
        else:
            click.echo(
                f"{name:{max(map(len, games))}}  {title}, {counted(levels, 'level')}  {plain(str(path))}"
            )
