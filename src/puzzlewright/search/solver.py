"""Solves one level: its start, the searches, the replay of a solution, and the verdict."""

import reprlib
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import Unpack

from puzzlewright.engine import Board, Game, Play, count_moves, parse_moves
from puzzlewright.engine.interruption import interruptible
from puzzlewright.errors import InputError, LimitError
from puzzlewright.search.budget import Budget, LimitReached
from puzzlewright.search.counting import ShortestSolutions
from puzzlewright.search.library import prepare
from puzzlewright.search.options import Options, Query, read_options
from puzzlewright.search.portfolio import Portfolio
from puzzlewright.search.problem import Problem
from puzzlewright.search.results import CUT, Result, Verdict
from puzzlewright.search.supervision import Publish, supervise


def solve(game: Game, level: int | Board = 1, *, seed: str = "1", **options: Unpack[Options]) -> Result:
    """Searches a level, or any board, from its start. No verdict is a guess: at a limit it is `UNKNOWN`."""
    return _solve(game, lambda: game.play(level, seed), str(seed), options)


def solve_from(play: Play, **options: Unpack[Options]) -> Result:
    """Searches on from a play's present position, once any `again` chain has run. The play is untouched."""
    if not isinstance(play, Play):
        raise InputError(f"`play` must be a Play, as `game.play` starts one, not {reprlib.repr(play)}.")
    return _solve(play.game, lambda: settled(play), play.seed, options)


def settled(play: Play) -> Play:
    twin = play.copy()
    twin.settle()
    return twin


def confirm(play: Play, moves: str) -> None:
    """Replays a solution on a copy of the play."""
    twin, keys = play.copy(), parse_moves(moves)
    if sum(bool(twin.press(key)) for key in keys) != len(keys) or not twin.won:
        raise RuntimeError(f"The search and the engine disagree about {moves!r}. Please report this.")


def _solve(game: Game, start: Callable[[], Play], seed: str, options: Options) -> Result:
    query, limits = read_options(game, options)
    prepare()
    # This studies the whole game, once, so it is no part of a level's time.
    verdict_seed = seed if game.uses_chance else None
    budget = Budget(limits)
    result = supervise(
        lambda publish: _answer(start, query, budget, publish), budget, options.get("progress")
    )
    return replace(result, expanded=budget.expanded, seconds=budget.seconds, seed=verdict_seed)


def _answer(start: Callable[[], Play], query: Query, budget: Budget, publish: Publish) -> Result:
    wants_all = query.want == "all"
    try:
        with interruptible(budget.check):
            play = start()
            if play.won:
                result = Result(Verdict.SOLVED, "", shortest=True)
                return replace(result, count=1, solutions=("",)) if wants_all else result
            problem = Problem.from_play(play, query)
        if play.again or not problem.keys:
            result = Result(Verdict.UNSOLVABLE)
        else:
            result = _search(play, Portfolio(problem, budget, query, publish), query)
    except (LimitError, LimitReached) as limit:
        return Result(Verdict.UNKNOWN, reason=str(limit))
    count = 0 if wants_all and result.verdict is Verdict.UNSOLVABLE else result.count
    return replace(result, count=count, generated=len(problem.keys) * budget.expanded)


def _search(play: Play, portfolio: Portfolio, query: Query) -> Result:
    reason, count, solutions = None, None, list[str]()
    try:
        portfolio.run()
        proof = portfolio.proof
        if query.want == "all" and proof and proof.solution and not proof.graph.has_cut:
            every = ShortestSolutions(proof)
            count = every.count
            solutions.extend(islice(every, query.limit or None))
    except LimitReached as limit:
        reason = str(limit)
    best, at_least, _, is_unsolvable = portfolio.known
    if is_unsolvable:
        return Result(Verdict.UNSOLVABLE, at_least=at_least)
    if best is None:
        return Result(Verdict.UNKNOWN, reason=reason or CUT, at_least=at_least)
    confirm(play, best)
    shortest = count_moves(best) == at_least
    is_complete = {"any": True, "shortest": shortest, "all": count is not None and not reason}[query.want]
    return Result(
        Verdict.SOLVED,
        best,
        shortest,
        reason=None if is_complete else reason or CUT,
        at_least=at_least,
        count=count,
        solutions=tuple(solutions),
    )
