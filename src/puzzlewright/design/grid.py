"""Which cells lie beside which. A cell is its index in `Board.cells`, which runs down each column."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from puzzlewright.engine import Board

STEPS = ((0, -1), (0, 1), (-1, 0), (1, 0))
"""Up, down, left and right, so `direction ^ 1` is the opposite one."""


class Grid:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.edge = frozenset(
            x * height + y
            for x in range(width)
            for y in (range(height) if x in (0, width - 1) else (0, height - 1))
        )
        self.sides = lru_cache(4096)(self._sides)
        self.neighbours = lru_cache(4096)(self._neighbours)

    @staticmethod
    def of(board: Board) -> "Grid":
        return _grid(board.width, board.height)

    def shifted(self, index: int, dx: int, dy: int) -> int | None:
        x, y = divmod(index, self.height)
        return (
            index + dx * self.height + dy if 0 <= x + dx < self.width and 0 <= y + dy < self.height else None
        )

    def spread(self, seeds: Iterable[int], admits: Callable[[int], bool]) -> set[int]:
        """The admitted cells that are joined to the seeds, side by side."""
        waiting = [index for index in seeds if admits(index)]
        found = set(waiting)
        while waiting:
            for other in self.neighbours(waiting.pop()):
                if other not in found and admits(other):
                    found.add(other)
                    waiting.append(other)
        return found

    def _sides(self, index: int) -> tuple[int | None, ...]:
        """The cell in each direction, or None past the edge."""
        return tuple(self.shifted(index, *step) for step in STEPS)

    def _neighbours(self, index: int, with_corners: bool = False) -> tuple[int, ...]:
        steps = (*STEPS, (-1, -1), (-1, 1), (1, -1), (1, 1)) if with_corners else STEPS
        return tuple(other for step in steps if (other := self.shifted(index, *step)) is not None)


_grid = lru_cache(256)(Grid)
