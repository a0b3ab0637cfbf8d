"""Rates a level: solves it, asks how hard that feels, and proves which mechanics are essential."""

from dataclasses import dataclass, field, replace
from typing import Any

from puzzlewright.design.deadline import Deadline
from puzzlewright.design.mechanics import find_mechanics
from puzzlewright.design.needs import check_essential
from puzzlewright.design.rating.difficulty import KeyMove, assess
from puzzlewright.design.rating.options import KERNELS
from puzzlewright.engine import Board, Game
from puzzlewright.engine.official import official_objection
from puzzlewright.engine.replay import replay
from puzzlewright.errors import InputError
from puzzlewright.search import Limits, Result, Verdict, checked_limits, prepare, solve

_SOLVING = 0.7
"""The share of the time for finding a solution, and proving it shortest."""


@dataclass(frozen=True)
class Rating:
    verdict: Verdict
    moves: str | None = None
    shortest: bool = False
    """True only when proved."""
    actions: int | None = None
    """Those of `moves`."""
    difficulty: float | None = None
    """Higher is harder. None without a solution."""
    essential: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """Each mechanic that is proved essential, with its lines."""
    undecided: tuple[str, ...] = ()
    """The mechanics for which a limit came first."""
    key_moves: tuple[KeyMove, ...] = ()
    order: tuple[str, ...] = ()
    """The mechanics as they act, with repeats collapsed."""
    reason: str | None = None
    """The limit that stopped the search for a shortest solution."""
    seed: str | None = None
    """In a game of chance, the seed for which this holds."""
    every_seed: bool = False
    """No draw bears on a win, so that the verdict holds for any seed."""
    official: str | None = None
    """Why `moves` would not win on the official engine."""


def rate(
    game: Game,
    level: int | Board = 1,
    limits: Limits | None = None,
    *,
    moves: str | None = None,
    seed: str = "1",
    **limit_fields: Any,
) -> Rating:
    """All within one time limit. Each field of `Limits` can be given by itself.

    `moves` is a known solution, which is rated unless the search finds a shorter one.
    """
    limits, seed = replace(checked_limits(game, limits), **limit_fields), str(seed)
    known = None if moves is None else replay(game, level, moves, seed)
    if known and not known.won:
        raise InputError("These moves do not win the level.")
    prepare()
    KERNELS.load()
    deadline = Deadline(limits)
    result = solve(game, level, seed=seed, limits=deadline.limits(_SOLVING))
    if result.verdict == Verdict.UNKNOWN and not known and not deadline.is_set():
        result = solve(game, level, seed=seed, limits=deadline.limits(), want="any")
    if known and (result.length is None or result.length > len(known.pressed)):
        objection = official_objection(game, level, known.moves, seed)
        official = objection.message if objection else None
        result = replace(result, verdict=Verdict.SOLVED, moves=known.moves, shortest=False, official=official)
    return _rate_result(game, level, result, deadline, seed)


def _rate_result(game: Game, level: int | Board, result: Result, deadline: Deadline, seed: str) -> Rating:
    reason = deadline.reason(result) if result.reason else None
    rating = Rating(result.verdict, result.moves, result.shortest, reason=reason)
    rating = replace(rating, seed=result.seed, every_seed=result.every_seed)
    if result.moves is None:
        return rating
    found, mechanics = assess(game, level, result.moves, seed), find_mechanics(game)
    checks = check_essential(game, level, deadline.limits(), moves=result.moves, seed=seed)
    return replace(
        rating,
        actions=found.actions,
        difficulty=found.difficulty,
        essential={check.need: tuple(sorted(mechanics[check.need])) for check in checks if check.needed},
        undecided=tuple(check.need for check in checks if check.needed is None),
        key_moves=found.key_moves,
        order=found.order,
        official=result.official,
    )
