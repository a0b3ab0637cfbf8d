"""Searches for better levels near a given one. `evolution` is the search, and `judging` its measure."""

import math
from collections.abc import Callable, Iterable

from puzzlewright.design.evolution import BoardChange, Evolution, VaryProgress
from puzzlewright.design.judging import Criteria, Rank
from puzzlewright.design.needs import known_needs
from puzzlewright.design.population import Variation
from puzzlewright.design.roles import Point, indexes
from puzzlewright.engine import Board, Game
from puzzlewright.errors import InputError
from puzzlewright.search import Limits, checked_limits, prepare


def vary(
    game: Game,
    start: int | Board = 1,
    limits: Limits | None = None,
    *,
    locked: Iterable[Point] = (),
    needs: Iterable[str | int] = (),
    min_length: int | None = None,
    max_length: int | None = None,
    max_pieces: int | None = None,
    rank: Rank = "effort",
    change: BoardChange | None = None,
    top: int = 5,
    seed: str = "1",
    progress: Callable[[VaryProgress], None] | None = None,
) -> list[Variation]:
    """Up to `top` levels that rank above the given one, best first, each with a proved shortest solution.

    The time limit is for the whole run. `limits.stop` and Ctrl-C end it early, with the best so far.
    A level grows by three pieces, or by a third, unless `max_pieces` says otherwise.
    `rank` may be a function that scores a variation, and `change` one that makes a board from another.
    In a game with drags, raises UnprovedError unless keys and clicks solve the given level.
    """
    if not callable(rank) and rank not in ("effort", "length"):
        raise InputError(f"`rank` is 'effort', 'length' or a function, not {rank!r}.")
    for name, value in {"top": top, "max_length": max_length, "max_pieces": max_pieces}.items():
        if value is not None and value < 1:
            raise InputError(f"`{name}` must be at least 1, not {value}.")
    if (min_length or 0) > (max_length or math.inf):
        raise InputError(f"No level is at least {min_length} and at most {max_length} moves long.")
    limits, board = checked_limits(game, limits), game.board(start)
    criteria = Criteria(
        indexes(board, locked),
        known_needs(game, needs),
        min_length or 1,
        max_length or math.inf,
        max_pieces or (math.inf if change else None),
        rank,
        str(seed),
    )
    prepare()
    search = Evolution(game, board, limits, criteria, change, top)
    search.run(progress or (lambda _: None))
    return [*search.progress().best]
