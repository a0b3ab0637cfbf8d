"""Solves one level: its start, the searches, the replay of a solution, and the verdict."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Unpack

from puzzlewright.engine import Board, Game, Play, count_moves, parse_moves
from puzzlewright.errors import LimitError, check_argument
from puzzlewright.interruption import interruptible
from puzzlewright.search import inputs
from puzzlewright.search.budget import Budget, LimitReached
from puzzlewright.search.counting import ShortestSolutions
from puzzlewright.search.library import prepare
from puzzlewright.search.limits import Limits
from puzzlewright.search.options import Options, Query, read_options
from puzzlewright.search.portfolio import Portfolio
from puzzlewright.search.problem import Problem
from puzzlewright.search.pruning.pruned import without_idle_draws
from puzzlewright.search.results import CUT, Result, Verdict
from puzzlewright.search.rewinding import can_rewinding_help, solve_with_rewinding
from puzzlewright.search.shared_search import solve_quickly
from puzzlewright.search.supervision import Publish, supervise

NEEDS_REWINDING = "every solution presses undo or restart"


def solve(game: Game, level: int | Board = 1, *, seed: str = "1", **options: Unpack[Options]) -> Result:
    """Searches a level, or any board, from its start. No verdict is a guess: at a limit it is `UNKNOWN`."""
    query, limits = read_options(game, options)
    board, budget = game.board(level), _begin(game, limits)
    if query.want != "all":
        with suppress(LimitError, LimitReached), interruptible(budget.check):
            budget.check()
            if result := solve_quickly(game, board, str(seed), query, budget.state_limit):
                return replace(result, seconds=budget.seconds)
    return _solve(game, lambda: game.play(level, seed), str(seed), query, budget, options)


def solve_from(play: Play, **options: Unpack[Options]) -> Result:
    """Searches on from a play's present position, once any `again` chain has run. The play is untouched.

    Once a move has been made, `UNSOLVABLE` says that there is no way on: undo and restart may still help.
    """
    check_argument("play", play, Play, "a Play, as `game.play` starts one")
    query, limits = read_options(play.game, options)
    return _solve(play.game, lambda: settled(play), play.seed, query, _begin(play.game, limits), options)


def settled(play: Play) -> Play:
    twin = play.copy()
    twin.settle()
    return twin


def confirm(play: Play, moves: str) -> None:
    """Replays a solution on a copy of the play."""
    if not play.is_won_by(parse_moves(moves)):
        raise RuntimeError(f"The search and the engine disagree about {moves!r}. Please report this.")


def _begin(game: Game, limits: Limits) -> Budget:
    """Starts the clock after the work that is done once for a machine or a game."""
    prepare()
    _ = game.uses_chance
    return Budget(limits)


def _solve(
    game: Game, start: Callable[[], Play], seed: str, query: Query, budget: Budget, options: Options
) -> Result:
    result = supervise(
        lambda publish: _answer(start, query, budget, publish), budget, options.get("progress")
    )
    return replace(
        result, expanded=budget.expanded, seconds=budget.seconds, seed=seed if game.uses_chance else None
    )


def _answer(start: Callable[[], Play], query: Query, budget: Budget, publish: Publish) -> Result:
    """Holds the answer to the moves that a player has, which `inputs.py` explains."""
    try:
        with interruptible(budget.check):
            play = start()
        result = _answer_from(play, query, budget, publish)
        if inputs.may_lack_moves(play.game, play.origin) and not all(
            inputs.is_at_hand(play, moves) for moves in result.solutions or [result.moves or ""]
        ):
            query = replace(query, without_keys=query.without_keys | inputs.doubtful_moves(play))
            result = replace(_answer_from(play, query, budget, publish), solutions=())
            if not inputs.is_at_hand(play, result.moves or ""):
                result = Result(Verdict.UNKNOWN)
            result = inputs.without_proofs(result, query.want, inputs.NOT_AT_HAND)
    except (LimitError, LimitReached) as limit:
        return Result(Verdict.UNKNOWN, reason=str(limit))
    return result


def _answer_from(play: Play, query: Query, budget: Budget, publish: Publish) -> Result:
    wants_all = query.want == "all"
    try:
        with interruptible(budget.check):
            if play.won:
                result = Result(Verdict.SOLVED, "", shortest=True)
                return replace(result, count=1, solutions=("",)) if wants_all else result
            problem = Problem.from_play(play, query)
            essential = without_idle_draws(problem.program, query)
        if play.again or play.exit or not problem.keys:
            result = Result(Verdict.UNSOLVABLE)
        else:
            result = _search(play, Portfolio(problem, budget, query, publish), query)
    except (LimitError, LimitReached) as limit:
        return Result(Verdict.UNKNOWN, reason=str(limit))
    result = inputs.qualified(result, play, query.want)
    is_lost = result.verdict is Verdict.UNSOLVABLE and not play.moves
    if is_lost and can_rewinding_help(essential, query, opening_is_endless=play.again):
        result = _rewind(play, query, budget) or result
    count = 0 if wants_all and result.verdict is Verdict.UNSOLVABLE else result.count
    every_seed = play.game.uses_chance and not essential.tables.uses_chance
    return replace(result, count=count, generated=len(problem.keys) * budget.expanded, every_seed=every_seed)


def _rewind(play: Play, query: Query, budget: Budget) -> Result | None:
    """None if undo and restart do not help."""
    try:
        with interruptible(budget.check):
            moves = solve_with_rewinding(play, query, budget)
    except (LimitError, LimitReached) as limit:
        return Result(Verdict.UNKNOWN, reason=str(limit))
    if moves is None:
        return None
    confirm(play, moves)
    return Result(Verdict.SOLVED, moves, reason=None if query.want == "any" else NEEDS_REWINDING)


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
