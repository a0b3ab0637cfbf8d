"""A play as a series of frames, and the frames as a GIF."""

from __future__ import annotations

import io
import itertools
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import NamedTuple

from puzzlewright.engine import Board, Move, Play, Turn
from puzzlewright.engine.camera import View, follow, whole
from puzzlewright.engine.moves import parse_moves
from puzzlewright.errors import InputError, LimitError, check_argument
from puzzlewright.media.pictures import Painter, fitting_scale

MOVE_SECONDS = 0.25
FIRST_SECONDS = 0.8
LAST_SECONDS = 1.6
# Browsers slow a frame of under 20 ms down to 100 ms.
SHORTEST_SECONDS = 0.02
LONGEST_SECONDS = 10.0
# Pillow holds every frame in memory, at a byte a pixel.
MAX_PIXELS = 500_000_000


class Frame(NamedTuple):
    board: Board
    view: View
    seconds: float
    status: str = ""


class Recorder:
    """Presses moves on a play, and keeps a frame for each turn, `again` turns included.

    Start the play with `settle=False` to record the level's opening chain too.
    """

    def __init__(self, play: Play, *, camera: bool = True) -> None:
        self._play = play
        self._camera = camera
        self._views: dict[Board, View] = {}
        self.frames: list[Frame] = []
        self._add(play.board, FIRST_SECONDS)

    def press(self, move: Move | str) -> tuple[Turn, ...]:
        turns = self._play.press(move, frames=True)
        self.record(turns)
        return turns

    def record(self, turns: Iterable[Turn]) -> None:
        prelude = self._play.game.definition.prelude
        for turn in turns:
            if turn.board is None:
                continue
            if turn.again:
                seconds = prelude.again_interval
            elif turn.move == "T" and prelude.realtime_interval:
                seconds = prelude.realtime_interval
            else:
                seconds = MOVE_SECONDS
            self._add(turn.board, seconds, restored=turn.restarted or turn.move in ("Z", "S"))

    def _add(self, board: Board, seconds: float, *, restored: bool = False) -> None:
        if self._camera:
            previous = self.frames[-1].view if self.frames else None
            # A board with no player does not tell where the camera was, so undo and restart look it up.
            view = follow(board, self._views.get(board, previous) if restored else previous)
            self._views[board] = view
        else:
            view = whole(board)
        self.frames.append(Frame(board, view, seconds, self._play.status))


def film(play: Play, moves: Iterable[Move | str], *, camera: bool = True) -> list[Frame]:
    """The frames of pressing `moves`, from the play's present board. The play is left as it was.

    With `camera=False` every frame shows the entire level.
    """
    check_argument("play", play, Play, "a Play, as `game.play` starts one")
    recorder = Recorder(play.copy(), camera=camera)
    for move in parse_moves(moves) if isinstance(moves, str) else moves:
        recorder.press(move)
    return recorder.frames


def gif(frames: Sequence[Frame], *, scale: int | None = None) -> bytes:
    """The bytes of a looping GIF that rests on its last frame. `scale` is as in `picture`."""
    if not frames:
        raise InputError("an animation needs at least one frame")
    stills = [
        Frame(board, view, sum(_bounded(frame.seconds) for frame in run), status)
        for (board, view, status), run in itertools.groupby(frames, key=attrgetter("board", "view", "status"))
    ]
    first = stills[0]
    painter = Painter(
        first.board.definition, fitting_scale(first.board.definition, first.view) if scale is None else scale
    )
    width, height = painter.size(first.view)
    if width * height * len(stills) > MAX_PIXELS:
        raise LimitError(
            f"{len(stills):,} frames of {width}x{height} pixels are too many for one GIF; "
            "use fewer moves or a smaller scale"
        )
    seconds = [*(still.seconds for still in stills[:-1]), LAST_SECONDS]
    images = (painter.paint(still.board, still.view, still.status) for still in stills)
    file = io.BytesIO()
    durations = [10 * round(100 * _bounded(duration)) for duration in seconds]
    next(images).save(file, "GIF", save_all=True, append_images=images, duration=durations, loop=0)
    return file.getvalue()


def _bounded(seconds: float) -> float:
    # The language does not validate intervals. In this order, NaN comes out as the shortest.
    return min(LONGEST_SECONDS, max(SHORTEST_SECONDS, seconds))
