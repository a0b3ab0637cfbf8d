"""Some moves pressed from a level's start, with the boards that they pass through."""

from dataclasses import dataclass

from puzzlewright.engine import Board, Game, parse_moves
from puzzlewright.engine.turn import Exit
from puzzlewright.errors import InputError, LimitError


@dataclass(frozen=True)
class Replay:
    pressed: tuple[str, ...]
    """Up to a win, or to a move that cannot be made."""
    boards: tuple[Board, ...]
    """The start, once its rules have run, and the board after each move."""
    won: bool = False
    fired: frozenset[int] = frozenset()
    """The lines that changed something or gave a command."""
    obstacle: str | None = None
    """Why the next move could not be made, as words that follow "move 7"."""
    exit: Exit | None = None

    @property
    def moves(self) -> str:
        return "".join(self.pressed)

    def changes(self) -> list[int]:
        """For each object, a bitboard of the cells in which it comes or goes."""
        first = self.boards[0].bitboards
        changed = [0] * len(first)
        for board in self.boards[1:]:
            changed = [old | a ^ b for old, a, b in zip(changed, first, board.bitboards, strict=True)]
        return changed


def replay(game: Game, start: int | Board, moves: str, seed: str = "1") -> Replay:
    """Stops at the first move that a person could not make, so one that `won` is a solution."""
    try:
        play = game.play(start, seed)
    except LimitError:
        return Replay(
            (), (game.board(start),), obstacle="is not reached, as the level's start is past a limit"
        )
    boards, obstacle = [play.board], None
    fired = {line for turn in play.opening for line in turn.fired}
    pressed = parse_moves(moves)
    for move in pressed:
        if play.won:
            break
        try:
            if play.exit:
                obstacle = f"comes after the level was left by {play.exit.by}"
                break
            if refusal := play.refusal(move):
                obstacle = refusal.value
                break
            for turn in play.press(move):
                fired.update(turn.fired)
        except InputError as error:
            is_bound = isinstance(error, LimitError)
            obstacle = (
                "needs more work than the engine allows" if is_bound else "cannot be made in this level"
            )
            break
        boards.append(play.board)
    return Replay(pressed[: len(boards) - 1], tuple(boards), play.won, frozenset(fired), obstacle, play.exit)
