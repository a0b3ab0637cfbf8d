"""`puzzlewright play`: serve the browser page."""

import threading
import webbrowser
from contextlib import suppress

import click

from puzzlewright import games
from puzzlewright.cli.terminal import plain
from puzzlewright.errors import InputError

DEFAULT_PORT = 8517


def _check_level(name: str | None, level: int) -> None:
    from puzzlewright.engine import load
    from puzzlewright.language.diagnostics import CompileError

    if name is None:
        raise click.UsageError("--level needs a GAME.")
    # A game with errors is waited for, and may have the level once it is mended.
    with suppress(CompileError):
        load(name).board(level)


@click.command()
@click.argument("game", required=False)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    help=f"Listen on this port; 0 is any free one.  [default: {DEFAULT_PORT} if it is free]",
)
@click.option("--level", type=click.IntRange(min=1), metavar="N", help="Open this level, counting from 1.")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def command(game: str | None, port: int | None, level: int | None, no_browser: bool) -> None:
    """Play and work on games in the browser.

    Without GAME, the page offers the bundled games and the Calculator. With GAME it opens that game,
    and reloads it whenever its file is saved. The server listens on this computer only, until Ctrl-C.
    """
    # These load the engine, which --help should not wait for.
    from puzzlewright.web.app import create_app
    from puzzlewright.web.secret import Secret, default_key_path, stored_key
    from puzzlewright.web.server import BusyPortError, address, listen, serve
    from puzzlewright.web.store import default_folder

    path = None if game is None else games.locate(game)
    if path == games.STANDARD_INPUT:
        raise InputError("play follows a file as it is edited, so it cannot read standard input")
    if level is not None:
        _check_level(game, level)
    try:
        listener = listen(DEFAULT_PORT if port is None else port)
    except BusyPortError:
        if port is not None:
            raise
        click.echo(f"Port {DEFAULT_PORT} is in use, so another was chosen.", err=True)
        listener = listen(0)

    with listener, suppress(KeyboardInterrupt):
        secret = Secret(stored_key(default_key_path()), listener.getsockname()[1])
        app = create_app(path, default_folder(), secret)
        fragment = "" if level is None else f"#level={level}"
        click.echo(address(listener, token=secret.token) + fragment)
        click.echo(f"Serving {plain(game or 'the bundled games')}. Press Ctrl-C to stop.", err=True)
        if not no_browser:
            link = address(listener, ticket=secret.new_ticket()) + fragment
            # Some browsers keep the call waiting until they are closed.
            threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
        serve(app, listener)
