"""Where a solution that wins here would not win on the official engine, on which authors publish.

Two of the differences in docs/differences.md can cost a win. A `win` command is lost if a message opens in
the same turn: when it closes, only the win conditions are tested. And each group or loop that never
settles adds an entry to a log, which starts with the compiler's messages; at its 101st entry the engine
abandons the turn.
"""

from collections.abc import Iterable
from typing import NamedTuple

from puzzlewright.analysis.facts import variants_of
from puzzlewright.engine.board import Board
from puzzlewright.engine.moves import Move, parse_moves
from puzzlewright.engine.play import Play
from puzzlewright.engine.program import Program
from puzzlewright.engine.rulebook import Rulebook
from puzzlewright.engine.turn import Turn
from puzzlewright.errors import LimitError
from puzzlewright.language.definition import Dialect
from puzzlewright.language.report import official_count

MOST_LOG_ENTRIES = 100


class Objection(NamedTuple):
    line: int
    message: str
    """Whole, with the line and the move."""


def official_objection(game: Rulebook, start: int | Board, moves: str, seed: str = "1") -> Objection | None:
    """Replays a solution from a level's start. None if it wins on the official engine as it does here."""
    # PuzzleScript Next counts no warnings.
    is_official = game.definition.dialect == Dialect.OFFICIAL
    logged = sum(
        official_count(found) if is_official else found.severity == "error" for found in game.diagnostics
    )
    play = Play(game, start, seed)
    for number, move in enumerate((None, *parse_moves(moves))):
        when = f"on move {number}" if number else "as the level starts"
        for turn in play.opening if move is None else play.press(move):
            for line in turn.unsettled:
                logged += 1
                if logged > MOST_LOG_ENTRIES:
                    return Objection(
                        line,
                        f"the rules at line {line} never settle, and the official engine gives up {when}, "
                        f"after {MOST_LOG_ENTRIES} errors",
                    )
            if _loses_win(turn, play.board) and not _wins_again(game, turn, play.board, seed):
                line = min(_lines_that_say("win", game, turn))
                return Objection(
                    line, f"the official engine loses the `win` of line {line} to a message {when}"
                )
    return None


def may_object(program: Program, has_unsettled: bool) -> bool:
    """False if a solution cannot meet either difference, and so needs no replay."""
    return has_unsettled or program.commands >= {"win", "message"}


def first_objection(
    game: Rulebook, start: int | Board, solutions: Iterable[str], seed: str
) -> Objection | None:
    """To any of a level's solutions."""
    for number, moves in enumerate(solutions):
        if objection := official_objection(game, start, moves, seed):
            return (
                objection._replace(message=f"in the solution {moves}, {objection.message}")
                if number
                else objection
            )
    return None


def _loses_win(turn: Turn, board: Board) -> bool:
    return turn.won and bool(turn.messages) and not _conditions_hold(board)


def _wins_again(game: Rulebook, turn: Turn, board: Board, seed: str) -> bool:
    """Where the win is lost the level goes on, and an `again` of that turn may yet bring another."""
    if not (turn.changed and _lines_that_say("again", game, turn)):
        return False
    try:
        play = Play(game, board, seed, checkpoint=board)
        turns = play.press(Move.TICK)
    except LimitError:
        return False
    return play.won and not _loses_win(turns[-1], play.board)


def _lines_that_say(command: str, game: Rulebook, turn: Turn) -> set[int]:
    variants = variants_of(game.definition)
    return {
        variant.line for variant in variants if variant.line in turn.fired and command in variant.commands
    }


def _conditions_hold(board: Board) -> bool:
    everywhere = (1 << board.width * board.height) - 1
    for condition in board.definition.win_conditions:
        subject, on = (
            board.where(condition.subject),
            board.where(condition.on) if condition.on else everywhere,
        )
        met = {"all": not subject & ~on, "some": bool(subject & on), "no": not subject & on}
        if not met[condition.quantifier]:
            return False
    return bool(board.definition.win_conditions)
