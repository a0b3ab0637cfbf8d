"""Finding the move at which a recorded solution goes astray.

A trail has one checksum byte per move, of the shape of what the move changed: which cells, relative
to each other, and how many objects each gained and lost. Names and absolute positions stay out of
it, so that renaming an object or editing a far corner of the level does not move the blame. It opens
with a checksum of the moves, and is ignored once an author has typed other moves.
"""

import zlib
from dataclasses import dataclass

from puzzlewright.engine import Board, count_moves
from puzzlewright.engine.replay import Replay


@dataclass(frozen=True)
class Astray:
    move: int
    """Counting from 1, or 0 for a record of no moves."""
    reason: str
    """What is wrong with that move, as words that follow "move 7"."""
    board: Board
    """The board after that move."""


def trail_of(solution: Replay) -> str:
    return f"{_signature(solution.moves)}-{_shapes(solution).hex()}"


def find_astray(failed: Replay, recorded: str, trail: str | None) -> Astray:
    """Where a replay that did not win parts from the moves and the trail that were recorded."""
    signature, _, expected = (trail or "").partition("-")
    length = count_moves(recorded)
    has_trail = signature == _signature(recorded) and len(expected) == 2 * length
    for index, shape in enumerate(_shapes(failed)):
        before, after = failed.boards[index : index + 2]
        differs = f"{shape:02x}" != expected[2 * index : 2 * index + 2]
        if before == after and differs:
            return Astray(index + 1, "changes nothing", after)
        if has_trail and differs:
            return Astray(index + 1, "no longer does what it did", after)
    if failed.obstacle:
        return Astray(min(len(failed.pressed) + 1, length), failed.obstacle, failed.boards[-1])
    return Astray(length, "is the last, and the level is not won", failed.boards[-1])


def _shapes(solution: Replay) -> bytes:
    return bytes(map(_shape, solution.boards, solution.boards[1:]))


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
