"""Solves a level: the limits, the choice of searches, and the verdict."""

import threading
from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import Literal, TypedDict, Unpack

from puzzlewright.engine import Game, Play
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
    return _solve(lambda: game.play(level, seed), str(seed) if game.uses_chance else None, options)


def solve_from(play: Play, **options: Unpack[Options]) -> Result:
    """Searches on from a play's present position, once any `again` chain has run. The play is untouched."""

    def settled() -> Play:
        twin = play.copy()
        twin.settle()
        return twin

    return _solve(settled, play.seed if play.game.uses_chance else None, options)


def _solve(start: Callable[[], Play], seed: str | None, options: Options) -> Result:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(f"unknown option {min(unknown)!r}")
    want, strategy = options.get("want", "shortest"), options.get("strategy", "auto")
    if want not in ("shortest", "any", "all") or strategy not in ("auto", "bfs"):
        raise InputError("`want` is 'shortest', 'any' or 'all', and `strategy` is 'auto' or 'bfs'.")
    prepare()
    effort = Effort(
        options.get("time_limit", DEFAULT_TIME_LIMIT), options.get("memory_limit"), options.get("threads")
    )
    keys = 0
    try:
        play = start()
        keys = len(play.game.keys)
        if play.won:
            result = Result(Verdict.SOLVED, "", shortest=True)
            if want == "all":
                result = replace(result, count=1, solutions=("",))
        elif play.again:
            result = Result(Verdict.UNSOLVABLE, count=0 if want == "all" else None)
        else:
            result = effort.supervise(
                lambda: _search(Problem(play, effort), options), options.get("progress"), options.get("stop")
            )
    except LimitError as error:
        result = Result(Verdict.UNKNOWN, reason=str(error))
    expanded = effort.expanded
    return replace(result, expanded=expanded, generated=keys * expanded, seconds=effort.seconds, seed=seed)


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
