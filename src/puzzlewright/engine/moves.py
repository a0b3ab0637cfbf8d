"""Moves are letters, so one string can be a solution, a save and a bug report."""

from enum import StrEnum

from puzzlewright.errors import InputError
from puzzlewright.language.rules import Movement


class Move(StrEnum):
    UP = "U"
    DOWN = "D"
    LEFT = "L"
    RIGHT = "R"
    ACTION = "X"
    TICK = "T"
    UNDO = "Z"
    RESTART = "S"

    @property
    def movement(self) -> Movement | None:
        """What the key puts on the player."""
        return Movement.__members__.get(self.name)


_LETTERS = {letter: move for move in Move for letter in (move.value, move.value.lower())}
_HELP = "Moves are U D L R, X for action, T for a tick, Z for undo and S for restart."


def parse_move(letter: str) -> Move:
    if letter not in _LETTERS:
        raise InputError(f"{letter!r} is not a move. {_HELP}")
    return _LETTERS[letter]


def parse_moves(text: str) -> tuple[Move, ...]:
    """Letters in either case. White space is ignored."""
    return tuple(parse_move(letter) for letter in text if not letter.isspace())


def count_moves(text: str) -> int:
    """How many moves a solution has."""
    return len(text)


def key_code(key: Move) -> int:
    """How kernels name a key: by its `Movement`, or -1 for a tick."""
    return -1 if key.movement is None else key.movement
