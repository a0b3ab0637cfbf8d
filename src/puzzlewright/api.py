"""Gathers the public names, and joins the engine to what lies above it."""

from puzzlewright.engine import Board, Game, Move, Play, Turn, load, loads, parse_moves
from puzzlewright.errors import InputError, LimitError
from puzzlewright.language.diagnostics import CompileError, Diagnostic

__all__ = [
    "Board",
    "CompileError",
    "Diagnostic",
    "Game",
    "InputError",
    "LimitError",
    "Move",
    "Play",
    "Turn",
    "load",
    "loads",
    "parse_moves",
]


def _paint(board: Board) -> bytes:
    from puzzlewright.media import png  # Pillow is slow to import

    return png(board)


Board.painter = _paint
