"""Boards as Gymnasium's frames."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from puzzlewright.engine import Board
from puzzlewright.env.task import Task
from puzzlewright.errors import InputError
from puzzlewright.language.rules import ObjectSet

if TYPE_CHECKING:
    from puzzlewright.media import Legend

METADATA: dict[str, Any] = {"render_modes": ["rgb_array", "ansi"], "render_fps": 7}


class Renderer:
    """All its pictures have one size, and in all its texts a character means the same."""

    def __init__(self, task: Task, mode: str | None) -> None:
        if mode is not None and mode not in METADATA["render_modes"]:
            raise InputError(f"render_mode must be 'rgb_array', 'ansi' or None, not {mode!r}")
        self._task = task
        self._mode = mode
        self._legend: Legend | None = None
        self._seen: dict[ObjectSet, None] = {}
        """The order in which the legend gave out characters."""

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_legend": None}

    def render(self, board: Board) -> NDArray[np.uint8] | str | None:
        if self._mode is None:
            return None
        from puzzlewright import media  # Pillow is slow to import.

        if self._mode == "rgb_array":
            _, height, width = self._task.shape
            return np.array(media.picture(board, view=media.View(0, 0, width, height)))
        if self._legend is None:
            self._legend = media.Legend(board.definition)
            for cell in self._seen:
                self._legend.glyph(cell)
        for cell in set(board.cells) - self._seen.keys():
            self._seen[cell] = None
            self._legend.glyph(cell)
        return media.text(board, self._legend)
