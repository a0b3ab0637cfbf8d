"""Replaying a recorded solution, and finding the move at which it goes astray.

A trail has one checksum byte per move, of the shape of what the move changed: which cells, relative
to each other, and how many objects each gained and lost. Names and absolute positions stay out of
it, so that renaming an object or editing a far corner of the level does not move the blame. It opens
with a checksum of the moves, and is ignored once an author has typed other moves.
"""

import zlib
from dataclasses import dataclass

from puzzlewright.engine import Board, Game
from puzzlewright.errors import LimitError


@dataclass(frozen=True)
class Astray:
    move: int
    """Counting from 1, or 0 for a record of no moves."""
    reason: str
    """What is wrong with that move, as words that follow "move 7"."""
    board: Board
    """The board after that move."""


@dataclass(frozen=True)
class Walk:
    """What came of pressing some moves from a level's start."""

    moves: str
    """Those that were pressed: up to a win, or to a move that cannot be made."""
    boards: tuple[Board, ...]
    """The start, and the board after each move."""
    won: bool
    obstacle: str | None = None
    """Why the next move could not be made, in the words of `Astray.reason`."""

    def trail(self) -> str:
        return f"{_signature(self.moves)}-{self._shapes().hex()}"

    def astray(self, recorded: str, trail: str | None) -> Astray:
        """Where a walk that did not win parts from the moves and the trail that were recorded."""
        signature, _, expected = (trail or "").partition("-")
        has_trail = signature == _signature(recorded) and len(expected) == 2 * len(recorded)
        for index, shape in enumerate(self._shapes()):
            before, after = self.boards[index : index + 2]
            differs = f"{shape:02x}" != expected[2 * index : 2 * index + 2]
            if before == after and differs:
                return Astray(index + 1, "changes nothing", after)
            if has_trail and differs:
                return Astray(index + 1, "no longer does what it did", after)
        if self.obstacle:
            return Astray(min(len(self.moves) + 1, len(recorded)), self.obstacle, self.boards[-1])
        return Astray(len(recorded), "is the last, and the level is not won", self.boards[-1])

    def _shapes(self) -> bytes:
        return bytes(map(_shape, self.boards, self.boards[1:]))


def walk(game: Game, level: int, moves: str, seed: str = "1") -> Walk:
    try:
        play = game.play(level, seed)
    except LimitError:
        return Walk("", (game.board(level),), False, "is not reached, as the level's start is past a limit")
    boards, obstacle = [play.board], None
    for move in moves:
        if play.won:
            break
        if move in "XT" and move not in game.keys:
            obstacle = "is a key that this game does not have"
            break
        try:
            play.press(move)
        except LimitError:
            obstacle = "needs more work than the engine allows"
            break
        boards.append(play.board)
    return Walk(moves[: len(boards) - 1], tuple(boards), play.won, obstacle)


def _signature(moves: str) -> str:
    return f"{zlib.crc32(moves.encode()) & 0xFFFF:04x}"


def _shape(before: Board, after: Board) -> int:
    changes = [
        (*divmod(index, before.height), (new & ~old).bit_count(), (old & ~new).bit_count())
        for index, (old, new) in enumerate(zip(before.cells, after.cells, strict=True))
        if old != new
    ]
    words = [f"{x - changes[0][0]},{y - changes[0][1]}+{gained}-{lost}" for x, y, gained, lost in changes]
    return zlib.crc32(" ".join(words).encode()) & 0xFF
