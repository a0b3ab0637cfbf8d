"""Plays PuzzleScript: a level's rules become tables, and compiled kernels run turns on them."""

from puzzlewright.engine.board import Board
from puzzlewright.engine.controls import Refusal
from puzzlewright.engine.game import Game, load, loads
from puzzlewright.engine.moves import Move, count_moves, parse_moves
from puzzlewright.engine.play import Play
from puzzlewright.engine.rulebook import Rulebook
from puzzlewright.engine.turn import Sound, Turn

__all__ = [
    "Board",
    "Game",
    "Move",
    "Play",
    "Refusal",
    "Rulebook",
    "Sound",
    "Turn",
    "count_moves",
    "load",
    "loads",
    "parse_moves",
]
