"""Which cells are on screen, under `flickscreen` and `zoomscreen`."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from puzzlewright.engine import Board


class View(NamedTuple):
    """A rectangle of cells. It may reach past the level's right and bottom edges."""

    x: int
    y: int
    width: int
    height: int


def whole(board: Board) -> View:
    """The entire level, whatever the game's camera."""
    return View(0, 0, board.width, board.height)


def follow(board: Board, previous: View | None = None) -> View:
    """What a player sees of the board. With no player on it, the camera stays at `previous`."""
    prelude = board.definition.prelude
    screen = prelude.flickscreen or prelude.zoomscreen
    if screen is None or min(screen) <= 0:
        return whole(board)
    width, height = screen
    player = _first_player(board)
    if player is None:
        return previous or View(0, 0, width, height)
    x, y = player
    if prelude.flickscreen:
        return View(x - x % width, y - y % height, width, height)
    return View(_centred(x, width, board.width), _centred(y, height, board.height), width, height)


def _centred(position: int, span: int, size: int) -> int:
    return max(0, min(position - span // 2, size - span))


def _first_player(board: Board) -> tuple[int, int] | None:
    objects, needs_all = board.definition.player
    for index, cell in enumerate(board.cells):
        if cell & objects and (not needs_all or cell & objects == objects):
            return divmod(index, board.height)
    return None
