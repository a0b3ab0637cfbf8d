"""How much a level asks of its player: `steps * log2(1 + breadth)`.

A *step* is a move of the shortest solution that does more than walk, and does not merely go on with what
the last move did: pushing one crate six cells to the right is one step, and walking to it is none.

The *breadth* is the number of states that breadth-first search expands, for each move of the solution.
It is 1 in a corridor, however long, and grows with the things that a player could try instead.
"""

import math
from itertools import pairwise

from puzzlewright.design.roles import CellRoles, union
from puzzlewright.engine import Board
from puzzlewright.engine.replay import Replay
from puzzlewright.language.rules import members


def effort(steps: int, length: int, expanded: int) -> float:
    """Getting to the end counts as a step, so that mazes differ too."""
    return round((1 + steps) * math.log2(1 + expanded / max(1, length)), 1)


def count_steps(roles: CellRoles, solution: Replay) -> int:
    players = [*members(roles.player)]
    watched = [*members(roles.substance & ~roles.player)]

    def positions(board: Board) -> int:
        return union(board.bitboards[thing] for thing in players)

    steps, last = 0, None
    for move, (before, after) in zip(solution.pressed, pairwise(solution.boards), strict=True):
        was, now = positions(before), positions(after)
        walked = {"U": was >> 1, "D": was << 1, "L": was >> before.height, "R": was << before.height}
        # What only keeps up with the player, such as a shadow, is part of the walking.
        changed = [t for t in watched if before.bitboards[t] ^ after.bitboards[t] not in (0, was ^ now)]
        deed = (move, changed) if changed or now not in (was, walked.get(move)) else None
        steps += deed is not None and deed != last
        last = deed
    return steps
