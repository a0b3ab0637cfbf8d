"""Gathers the public names, and joins the engine to what lies above it."""

from puzzlewright.engine import Board, Game, Move, Play, Turn, load, loads, parse_moves
from puzzlewright.errors import InputError, LimitError
from puzzlewright.language.diagnostics import CompileError, Diagnostic
from puzzlewright.search import (
    Exploration,
    Limits,
    Progress,
    Query,
    Reason,
    Result,
    Verdict,
    explore,
    solve,
    solve_from,
    solve_many,
)

__all__ = [
    "Board",
    "CompileError",
    "Diagnostic",
    "Exploration",
    "Game",
    "InputError",
    "LimitError",
    "Limits",
    "Move",
    "Play",
    "Progress",
    "Query",
    "Reason",
    "Result",
    "Turn",
    "Verdict",
    "explore",
    "load",
    "loads",
    "parse_moves",
    "solve",
    "solve_from",
    "solve_many",
]


def _paint(board: Board) -> bytes:
    from puzzlewright.media import png  # Pillow is slow to import

    return png(board)


Board.painter = _paint
