"""Solves a level: the limits, the choice of searches, and the verdict."""

import threading
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import Literal, TypedDict, Unpack

from puzzlewright.engine import Game, Play
from puzzlewright.engine.interruption import interruptible
from puzzlewright.errors import InputError, LimitError
from puzzlewright.search.breadth_first import CUT
from puzzlewright.search.counting import ShortestSolutions
from puzzlewright.search.effort import DEFAULT_TIME_LIMIT, Effort, Halted, Threads
from puzzlewright.search.problem import Problem, prepare
from puzzlewright.search.results import Progress, Result, Verdict
from puzzlewright.search.strategy import Strategy, Want

DEFAULT_LIMIT = 1000


class Options(TypedDict, total=False):
    want: Want
    """`any` stops at the first solution; `all` counts the shortest ones and lists up to `limit`."""
    strategy: Literal["auto", "bfs"]
    time_limit: float | None
    """In seconds: 60, or None for no limit."""
    memory_limit: float | None
    """In MB: half of what is available."""
    threads: Threads
    """One per core. A function is asked again as the search goes."""
    limit: int
    """1,000, or 0 for no limit."""
    progress: Callable[[Progress], None] | None
    """Called in the caller's thread, about twenty times a second."""
    stop: threading.Event | None
    """Setting it ends the search as a limit would."""


def solve(game: Game, level: int = 1, *, seed: str = "1", **options: Unpack[Options]) -> Result:
    """Searches a level from its start. No verdict is a guess: at a limit it is `UNKNOWN`."""
    return _solve(game, lambda: game.play(level, seed), str(seed), options)


def solve_from(play: Play, **options: Unpack[Options]) -> Result:
    """Searches on from a play's present position, once any `again` chain has run. The play is untouched."""

    def settled() -> Play:
        twin = play.copy()
        twin.settle()
        return twin

    return _solve(play.game, settled, play.seed, options)


def _solve(game: Game, start: Callable[[], Play], seed: str, options: Options) -> Result:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unknown option {min(unknown)!r}")
    want, strategy = options.get("want", "shortest"), options.get("strategy", "auto")
    if want not in ("shortest", "any", "all") or strategy not in ("auto", "bfs"):
        raise InputError("`want` is 'shortest', 'any' or 'all', and `strategy` is 'auto' or 'bfs'.")
    prepare()
    # This studies the whole game, once, so it is no part of a level's time.
    verdict_seed = seed if game.uses_chance else None
    effort = Effort(
        options.get("time_limit", DEFAULT_TIME_LIMIT), options.get("memory_limit"), options.get("threads")
    )
    result = effort.supervise(
        lambda: _answer(start, effort, options), options.get("progress"), options.get("stop")
    )
    return replace(
        result,
        expanded=effort.expanded,
        generated=len(game.keys) * effort.expanded,
        seconds=effort.seconds,
        seed=verdict_seed,
    )


def _answer(start: Callable[[], Play], effort: Effort, options: Options) -> Result:
    wants_all = options.get("want") == "all"
    try:
        with interruptible(effort.check):
            play = start()
            if play.won:
                result = Result(Verdict.SOLVED, "", shortest=True)
                return replace(result, count=1, solutions=("",)) if wants_all else result
            if play.again:
                return Result(Verdict.UNSOLVABLE, count=0 if wants_all else None)
            problem = Problem(play, effort)
        return _search(problem, options)
    except (LimitError, Halted) as limit:
        return Result(Verdict.UNKNOWN, reason=str(limit))


def _search(problem: Problem, options: Options) -> Result:
    effort, want = problem.effort, options.get("want", "shortest")
    strategy = Strategy(problem, want, scouts=options.get("strategy", "auto") == "auto")
    reason, count, solutions = None, None, tuple[str, ...]()
    try:
        strategy.run()
        proof = strategy.proof
        if want == "all" and proof and proof.solution and not proof.graph.has_cut:
            every = ShortestSolutions(proof)
            solutions = tuple(islice(every, options.get("limit", DEFAULT_LIMIT) or None))
            count = every.count
    except Halted as limit:
        reason = str(limit)
    best, at_least = effort.best, effort.at_least
    if strategy.is_unsolvable:
        return Result(Verdict.UNSOLVABLE, at_least=at_least, count=0 if want == "all" else None)
    if best is None:
        return Result(Verdict.UNKNOWN, reason=reason or CUT, at_least=at_least)
    problem.confirm(best)
    shortest = len(best) == at_least
    is_complete = {"any": True, "shortest": shortest, "all": count is not None}[want]
    return Result(
        Verdict.SOLVED,
        best,
        shortest,
        reason=None if is_complete else reason or CUT,
        at_least=at_least,
        count=count,
        solutions=solutions,
    )
