"""Boards as Gymnasium's frames."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from puzzlewright.engine import Board
from puzzlewright.errors import InputError

METADATA: dict[str, Any] = {"render_modes": ["rgb_array", "ansi"], "render_fps": 7}


def checked_mode(mode: str | None) -> str | None:
    if mode is not None and mode not in METADATA["render_modes"]:
        raise InputError(f"render_mode must be 'rgb_array', 'ansi' or None, not {mode!r}")
    return mode


def render(board: Board, mode: str | None, shape: tuple[int, int, int]) -> NDArray[np.uint8] | str | None:
    """A picture is as large as an observation of this shape, whatever the board."""
    if mode is None:
        return None
    from puzzlewright import media  # Pillow is slow to import.

    if mode == "ansi":
        return media.text(board)
    _, height, width = shape
    return np.array(media.picture(board, view=media.View(0, 0, width, height)))
