"""`puzzlewright replay`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

import click

from puzzlewright.cli.loading import load_game
from puzzlewright.cli.options import output_option, seed_option
from puzzlewright.cli.terminal import (
    counted,
    json_option,
    notices,
    plain,
    print_board,
    print_json_row,
    results,
)
from puzzlewright.errors import InputError
from puzzlewright.files import replace_file

if TYPE_CHECKING:
    from puzzlewright.debugger.why_not import WhyNot
    from puzzlewright.engine import Board, Move, Play, Turn

Chain: TypeAlias = "tuple[Turn, ...]"
"""The turns of one move, or of the level's start."""


class LastMove(NamedTuple):
    number: int
    chain: Chain
    before: Board
    restart: Board
    """What a restart would have gone back to."""


@click.command("replay")
@click.argument("source", metavar="GAME", is_eager=True)
@click.option("--level", default=1, show_default=True, metavar="N", help="The level, counting from 1.")
@click.option(
    "--moves", default="", metavar="M", help="U D L R, X action, T tick, Z undo, S restart, (x,y) click."
)
@seed_option
@click.option("--explain", is_flag=True, help="Tell what each rule and movement did, turn by turn.")
@click.option(
    "--why-not",
    metavar="RULE",
    help="Tell why this rule, a line number or a label, did not fire in the last move.",
)
@output_option(".png", ".gif", help="Save the last board as a PNG, or every turn as a GIF.")
@click.option(
    "--scale", type=click.IntRange(min=1), metavar="N", help="The size of a sprite's pixel in --output."
)
@click.option("--whole", is_flag=True, help="Draw the entire level, in spite of flickscreen or zoomscreen.")
@json_option
def command(
    source: str,
    level: int,
    moves: str,
    seed: str,
    explain: bool,
    why_not: str | None,
    output: Path | None,
    scale: int | None,
    whole: bool,
    as_json: bool,
) -> None:
    """Play a string of moves and show the board. Exits with 0 if they win the level, and 1 if not."""
    from puzzlewright import media
    from puzzlewright.engine import count_moves, parse_moves

    keys = parse_moves(moves)
    play = load_game(source).play(level, seed, explain=explain or bool(why_not), settle=False)
    recorder = media.Recorder(play, camera=not whole) if output else None
    turns: list[Turn] = []
    before = restart = play.start
    for number, chain in enumerate(_chains(play, keys, frames=output is not None or bool(why_not))):
        last = LastMove(number, chain, before, restart)
        before, restart = play.board, play.checkpoint or play.start
        if recorder:
            recorder.record(chain if number else chain[1:])
        if as_json:
            turns += [turn for turn in chain if explain or turn.messages]
        elif explain:
            _explain(play, number, keys[number - 1] if number else None, chain)
        else:
            _show_messages(chain)

    answers = _why_not(play, why_not, last) if why_not else []
    if output and recorder:
        board, view, _, status = recorder.frames[-1]
        is_gif = output.suffix.lower() == ".gif"
        replace_file(
            output,
            media.gif(recorder.frames, scale=scale)
            if is_gif
            else media.png(board, view=view, scale=scale, status=status),
        )
    if left_out := len(keys) - count_moves(play.moves):
        why = (
            "after the win"
            if play.won
            else "after the level was left"
            if play.exit
            else "that the game discards"
        )
        notices().print(f"Left out {counted(left_out, 'move')} {why}.")
    if as_json:
        rows = [answer.row() for answer in answers]
        asked = {"why_not": rows[0], "why_not_lines": rows} if rows else {}
        print_json_row(_row(play, turns, explain) | asked)
    else:
        _show_result(play)
        for answer in answers:
            _show_why_not(answer, last)
    if not play.won:
        raise SystemExit(1)


def _chains(play: Play, keys: Sequence[Move], *, frames: bool) -> Iterator[Chain]:
    yield (*play.opening, *play.settle(frames=frames))
    refusal = None
    for number, key in enumerate(keys, 1):
        if play.won or play.exit:
            return
        if not refusal and (refusal := play.refusal(key)):
            notices().print(f"A person could not play this: move {number} {refusal}.")
        yield play.press(key, frames=frames)


def _explain(play: Play, number: int, key: Move | None, chain: Chain) -> None:
    from puzzlewright.cli.explanation import explain

    definition = play.game.definition
    if key is None and not definition.prelude.run_rules_on_level_start:
        return
    console, source = results(), definition.source.split("\n")
    heading = f"move {number}: {key.name.lower()}{f' {key}' if key.click else ''}" if key else "level start"
    if not chain:
        console.print(f"{heading}, which the game discards", style="bold")
    for index, turn in enumerate(chain):
        console.print(f"{heading}, again {index}" if index else heading, style="bold")
        for line in explain(turn, definition, source):
            line.pad_left(2)
            console.print(line)


def _why_not(play: Play, rule: str, last: LastMove) -> list[WhyNot]:
    from puzzlewright.debugger.why_not import why_not

    if not last.number and not play.game.definition.prelude.run_rules_on_level_start:
        raise InputError("--why-not tells about the last move, so it needs --moves")
    # A number may be the line of a rule that the compiler left out, which has an answer too.
    lines = [int(rule)] if re.fullmatch("[0-9]{1,9}", rule) else sorted(play.game.rule_lines(rule))
    return [why_not(line, last.chain, last.before, last.restart) for line in lines]


def _show_why_not(answer: WhyNot, last: LastMove) -> None:
    definition = last.before.definition
    rule = definition.source.split("\n")[answer.line - 1].strip()
    when = f"move {last.number}" if last.number else "level start"
    results().print(f"\n{when}, {definition.name_rule(answer.line)}  {plain(rule)}", style="bold")
    for text in (answer.text, *(failure.text for failure in answer.failures)):
        results().print(f"  {plain(text)}")


def _show_messages(chain: Chain) -> None:
    for turn in chain:
        for message in turn.messages:
            results().print(f"message: {plain(message)}")


def _show_result(play: Play) -> None:
    from puzzlewright.engine import count_moves

    print_board(play.board)
    if play.status:
        results().print(f"status: {plain(play.status)}")
    moves = counted(count_moves(play.moves), "move")
    if play.won:
        results().print(f"\nWon in {moves}.", style="bold green")
    elif play.exit:
        level = play.exit.level_in(play.game.definition)
        where = f"for level {level}" if level else "the level"
        results().print(f"\nLeft {where} by {play.exit.by} after {moves}, without a win.")
    else:
        results().print(f"\nNot won after {moves}{'; the again chain never ends' if play.again else ''}.")


def _row(play: Play, turns: Sequence[Turn], explain: bool) -> dict[str, object]:
    row: dict[str, object] = {
        "won": play.won,
        "moves": play.moves,
        "board": [[sorted(cell) for cell in row] for row in play.board.rows],
        "messages": [message for turn in turns for message in turn.messages],
    }
    if play.exit:
        row["exit"] = {"by": play.exit.by, "level": play.exit.level_in(play.game.definition)}
    if play.status:
        row["status"] = play.status
    if explain:
        from puzzlewright.cli.explanation import turn_row

        row["turns"] = [turn_row(turn) for turn in turns]
    return row
