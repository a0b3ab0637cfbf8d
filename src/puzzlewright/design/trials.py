"""What a level can spare: take a part away, solve again, and compare."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from typing import Any, NamedTuple

from puzzlewright.engine import Board, Game, count_moves
from puzzlewright.search import Result, Verdict, solve_many


class Effect(StrEnum):
    """What becomes of a level without a part. A report tells the first two from `EQUAL` by a replay."""

    SAME = "same"
    """The solution has nothing to do with the part. It still wins, and is still shortest."""
    INCIDENTAL = "incidental"
    """The solution uses the part, yet the same moves win without it, and are still shortest."""
    EQUAL = "equal"
    """The shortest solution is equally long."""
    SHORTER = "shorter"
    LONGER = "longer"
    SOLVABLE = "solvable"
    """It can be won, and a limit left open how the shortest length changes."""
    UNSOLVABLE = "unsolvable"
    UNKNOWN = "unknown"

    @property
    def is_settled(self) -> bool:
        return self not in (Effect.SOLVABLE, Effect.UNKNOWN)


class Trial(NamedTuple):
    effect: Effect
    moves: str | None
    """The best solution known without the part."""
    result: Result


def try_boards(
    game: Game,
    boards: Iterable[Board],
    before: int,
    *,
    was_shortest: bool = True,
    known: str | None = None,
    seed: str,
    **options: Any,
) -> Iterator[Trial]:
    """Compares each board with a level that is won in `before` moves. `known` wins every board."""
    for result in solve_many(game, boards, seed=seed, **options):
        moves = min(
            (found for found in (result.moves, known) if found is not None), key=count_moves, default=None
        )
        length = count_moves(moves or "")
        at_least = length if result.shortest else result.at_least
        if moves is None:
            effect = Effect.UNSOLVABLE if result.verdict == Verdict.UNSOLVABLE else Effect.UNKNOWN
        elif at_least > before:
            effect = Effect.LONGER
        elif was_shortest and length < before:
            effect = Effect.SHORTER
        else:
            effect = Effect.EQUAL if was_shortest and at_least == length else Effect.SOLVABLE
        yield Trial(effect, moves, result)
