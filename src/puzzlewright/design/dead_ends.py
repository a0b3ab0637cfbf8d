"""The cells from which a piece can no longer do its job, such as a corner for a crate."""

from puzzlewright.design.roles import Point, goal_objects, union
from puzzlewright.engine import Board, Game
from puzzlewright.language.rules import members
from puzzlewright.search import Limits
from puzzlewright.search.exploration import fatal_placements


def dead_cells(
    game: Game, start: int | Board, limits: Limits | None = None, *, seed: str = "1"
) -> frozenset[Point]:
    """Where some moves can bring an object of the win conditions, other than the player, and lose the level.

    It is proved on every state, so there are none if a limit comes first, or if the level cannot be won.
    A cell that starts with such an object is left out: a target may have to be covered last.
    """
    board, definition = game.board(start), game.definition
    fatal = fatal_placements(game, board, limits or Limits(), seed)
    goals = goal_objects(definition) & ~definition.player.objects
    if fatal is None:
        return frozenset()
    cells = union(fatal.bitboards[thing] for thing in members(goals))
    cells &= ~union(board.bitboards[thing] for thing in members(goals))
    return frozenset(divmod(index, board.height) for index in members(cells))
