"""Which cells are on screen, under `flickscreen`, `zoomscreen` and `smoothscreen`."""

from typing import NamedTuple

from puzzlewright.engine.board import Board
from puzzlewright.language.definition import Prelude, SmoothScreen
from puzzlewright.language.rules import members


class View(NamedTuple):
    """A rectangle of cells. It may reach past the level's right and bottom edges."""

    x: int
    y: int
    width: int
    height: int


def whole(board: Board) -> View:
    """The entire level, whatever the game's camera."""
    return View(0, 0, board.width, board.height)


def follow(board: Board, previous: View | None = None, prelude: Prelude | None = None) -> View:
    """What a player sees of the board. With no player on it, the camera stays at `previous`.

    A `smoothscreen` is where it comes to rest. `prelude` is for settings that rules have changed.
    """
    prelude = prelude or board.definition.prelude
    smooth = prelude.smoothscreen
    screen = prelude.flickscreen or prelude.zoomscreen or (smooth.size if smooth else None)
    if screen is None or min(screen) <= 0:
        return whole(board)
    width, height = screen
    player = _first_player(board)
    if player is None:
        return previous or View(0, 0, width, height)
    x, y = player
    if prelude.flickscreen:
        return View(x - x % width, y - y % height, width, height)
    if smooth and previous and not prelude.zoomscreen:
        x, y = _pushed(smooth, 0, previous.x, x), _pushed(smooth, 1, previous.y, y)
    return View(_centred(x, width, board.width), _centred(y, height, board.height), width, height)


def _pushed(screen: SmoothScreen, axis: int, start: int, player: int) -> int:
    """The view's centre on one axis, once the player is inside the box around it."""
    centre, box = start + screen.size[axis] // 2, screen.box[axis]
    place = player - (centre - box // 2)
    return centre + (place // box * box if screen.flicks else place - max(0, min(place, box - 1)))


def _centred(position: int, span: int, size: int) -> int:
    return max(0, min(position - span // 2, size - span))


def _first_player(board: Board) -> tuple[int, int] | None:
    cells = board.where(board.definition.player)
    return divmod(next(members(cells)), board.height) if cells else None
