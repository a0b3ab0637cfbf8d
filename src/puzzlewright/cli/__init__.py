"""The command line. Each command lives in the module of its name, as `command`."""

import contextlib
import errno
import importlib
import io
import os
import signal
import sys
from typing import Any

import click

from puzzlewright.cli.signals import handling_signals
from puzzlewright.cli.terminal import plain
from puzzlewright.errors import InputError

# No command does linear algebra, and NumPy would start a thread for it on each core, which spins for a while.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# The summaries stand here so that `--help` imports no command.
COMMANDS = {
    "solve": "Find solutions, and prove them shortest.",
    "replay": "Play a string of moves and show the board.",
    "check": "Report a game's errors and warnings.",
    "test": "Hold every level to its recorded solution.",
    "analyze": "Measure each level's states, dead ends and spare parts.",
    "vary": "Search for better levels near a given one.",
    "tighten": "Take away what a level can spare.",
    "rate": "Say how hard each level is, and which mechanics it teaches.",
    "generate": "Make a course of levels from a game's rules.",
    "new": "Start a small game, with its solutions file and a CI step.",
    "play": "Play and work on games in the browser.",
    "export": "Write a game as one web page that plays offline.",
    "lsp": "Run the language server, for a text editor.",
    "games": "List the bundled games.",
    "calc": "Solve levels of Calculator: The Game.",
}


class Unusable(click.ClickException):
    """The input or the call cannot be used."""

    exit_code = 2


class Commands(click.Group):
    """Imports a command only when it is run, and turns bad input into a message."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def main(self, *args: Any, **options: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                # A file's name need not be text, and a stream on Windows cannot carry every name in a game.
                stream.reconfigure(errors="backslashreplace")
        try:
            with handling_signals(signal.default_int_handler):
                return super().main(*args, **options)
        except OSError as error:
            # Errors of named files are reported where they happen, so this is mostly a full standard output.
            subject = "cannot write the output" if error.filename is None else f"cannot use {error.filename}"
            # Click ends quietly, with 1, when a pipe's reader has gone. Windows reports that differently.
            reader_left = os.name == "nt" and (error.errno, error.filename) == (errno.EINVAL, None)
            if not reader_left:
                with contextlib.suppress(OSError):
                    Unusable(plain(f"{subject}: {error.strerror or error}")).show()
            # Python would try again to write what is left as it exits, and complain.
            for descriptor in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
            sys.exit(1 if reader_left else Unusable.exit_code)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise Unusable("\n".join(map(plain, str(error).split("\n")))) from error
        except click.ClickException as error:
            if plain(error.message) != error.message:
                raise Unusable(plain(error.format_message())) from error
            raise


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="puzzlewright")
def main() -> None:
    """Design, prove and publish turn-based puzzles.

    GAME is a PuzzleScript file or the name of a bundled game. Exit status: 0 yes, 1 no, 2 the input
    or the call cannot be used.
    """
