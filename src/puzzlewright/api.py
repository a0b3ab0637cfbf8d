"""Gathers the public names, and joins the engine to what lies above it."""

from puzzlewright.engine import Board, Game, Move, Play, Turn, load, loads, parse_moves
from puzzlewright.errors import InputError, LimitError
from puzzlewright.language.diagnostics import CompileError, Diagnostic
from puzzlewright.search import Exploration, Progress, Result, Verdict, explore, solve, solve_from

__all__ = [
    "Board",
    "CompileError",
    "Diagnostic",
    "Exploration",
    "Game",
    "InputError",
    "LimitError",
    "Move",
    "Play",
    "Progress",
    "Result",
    "Turn",
    "Verdict",
    "explore",
    "load",
    "loads",
    "parse_moves",
    "solve",
    "solve_from",
]


def _paint(board: Board) -> bytes:
    from puzzlewright.media import png  # Pillow is slow to import

    return png(board)


Board.painter = _paint
