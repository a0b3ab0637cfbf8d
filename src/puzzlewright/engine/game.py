"""A compiled game, ready to be played."""

import os

from puzzlewright.engine.board import Board
from puzzlewright.engine.play import Play
from puzzlewright.engine.rulebook import Rulebook
from puzzlewright.errors import check_argument
from puzzlewright.games import locate
from puzzlewright.language import compile_game, read_source


class Game(Rulebook):
    def play(
        self,
        level: int | Board = 1,
        seed: str = "1",
        *,
        explain: bool = False,
        settle: bool = True,
        checkpoint: Board | None = None,
    ) -> Play:
        """Starts a level, counting from 1, or any board as if it were a level.

        `explain` gives every turn a trace. Without `settle` the opening `again` chain is left pending.
        A `checkpoint` is a saved board to go on from; no rule runs on it.
        """
        check_argument("checkpoint", checkpoint, Board | None, "a Board")
        return Play(self, level, str(seed), explain=explain, settle=settle, checkpoint=checkpoint)


def loads(text: str, name: str = "<text>") -> Game:
    """Compiles PuzzleScript source. Raises `CompileError` if the game cannot run."""
    check_argument("text", text, str, "a game's source as text")
    return Game(compile_game(text), name)


def load(game: str | os.PathLike[str]) -> Game:
    """Compiles a file, or the bundled game of that name."""
    return loads(read_source(locate(game)), os.fspath(game))
