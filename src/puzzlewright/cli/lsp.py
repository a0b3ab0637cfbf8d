"""`puzzlewright lsp`: the language server."""

import click


@click.command()
@click.option(
    "--time-limit",
    type=click.FloatRange(min=0, max=86_400),
    default=10.0,
    show_default=True,
    metavar="S",
    help="Seconds of search for each level; 0 turns the solver off.",
)
@click.option("--no-lenses", is_flag=True, help="Show verdicts as diagnostics, for an editor without lenses.")
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)  # Many editors add it.
def command(time_limit: float, no_lenses: bool) -> None:
    """Run the language server for PuzzleScript, on standard input and output.

    Your text editor starts it. It gives diagnostics, completion, hover and rename, and shows each level's
    verdict above it.
    """
    from puzzlewright.lsp.server import serve  # Slow to import.

    serve(time_limit, has_lenses=not no_lenses)
