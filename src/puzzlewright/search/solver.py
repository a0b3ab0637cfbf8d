"""Solves one level: its start, the searches, and the replay of what they find."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import chain, takewhile
from typing import Any

from puzzlewright.engine import Board, Game, Move, Play, Rulebook, parse_moves
from puzzlewright.engine.official import first_objection, may_object
from puzzlewright.errors import LimitError, check_argument
from puzzlewright.interruption import interruptible
from puzzlewright.search.breadth_first import Begun
from puzzlewright.search.budget import Budget, LimitReached
from puzzlewright.search.library import prepare
from puzzlewright.search.limits import Limits
from puzzlewright.search.portfolio import Portfolio
from puzzlewright.search.problem import Problem
from puzzlewright.search.query import Query, read_options
from puzzlewright.search.results import Finding, Reason, Result
from puzzlewright.search.rewinding import solve_with_rewinding
from puzzlewright.search.shared_search import search_quickly
from puzzlewright.search.threads import supervise
from puzzlewright.search.verdicts import Coverage, coverage_of, left_out, verdict


def solve(game: Game, level: int | Board = 1, **options: Any) -> Result:
    """Searches a level, or any board, from its start. No verdict is a guess: at a limit it is `UNKNOWN`.

    The options are `query`, `limits`, any field of those, and `progress`.
    """
    query, limits, progress = read_options(game, options)
    board, budget = game.board(level), start_clock(game, limits)
    begun: Result | Begun = Begun()
    with suppress(LimitError, LimitReached), interruptible(budget.check):
        budget.check()
        begun = search_quickly(game, board, query, budget.state_limit)
    if isinstance(begun, Result):
        return replace(begun, seconds=budget.seconds)
    return supervise(
        partial(solve_alone, partial(game.play, level, query.seed), query, budget, begun), budget, progress
    )


def solve_from(play: Play, **options: Any) -> Result:
    """Searches on from a play's present position, once any `again` chain has run. The play is untouched.

    Once a move has been made, `UNSOLVABLE` says that there is no way on: undo and restart may still help.
    """
    check_argument("play", play, Play, "a Play, as `game.play` starts one")
    query, limits, progress = read_options(play.game, options | {"seed": play.seed})
    budget = start_clock(play.game, limits)
    return supervise(partial(solve_alone, partial(settled, play), query, budget, Begun()), budget, progress)


def start_clock(game: Rulebook, limits: Limits) -> Budget:
    """After the work that is done once for a machine or a game."""
    prepare()
    game.prepare()
    return Budget(limits)


def settled(play: Play) -> Play:
    twin = play.copy()
    twin.settle()
    return twin


def is_playable(play: Play, moves: str, coverage: Coverage) -> bool:
    """Replays a solution, and leaves the play as it was. False if a player would lack one of its moves."""
    parsed = parse_moves(moves)
    if not play.is_won_by(parsed):
        raise RuntimeError(f"The search and the engine disagree about {moves!r}. Please report this.")
    return not coverage.may_refuse or not play.first_refusal(parsed)


@contextmanager
def within(budget: Budget) -> Iterator[None]:
    """A limit ends the work inside, and becomes the reason in `Budget.known`."""
    try:
        with interruptible(budget.check):
            yield
    except LimitReached as limit:
        budget.known = budget.known._replace(reason=limit.reason)
    except LimitError as error:
        budget.known = budget.known._replace(reason=Reason.TOO_LARGE, note=str(error))


def solve_alone(start: Callable[[], Play], query: Query, budget: Budget, begun: Begun) -> Result:
    budget.known, budget.expanded, coverage = Finding(at_least=begun.found.at_least), begun.expanded, None
    with within(budget):
        play = start()
        problem = Problem.from_play(play, query)
        coverage = coverage_of(play.game, problem.program, play.origin, query, play.moves, play.again)
    if coverage:
        _search(play, problem, coverage, query, budget, begun)
        _explain(play, budget)
    return verdict(budget.known, coverage or Coverage(), query.want, budget.expanded, budget.seconds)


def _search(
    play: Play, problem: Problem, coverage: Coverage, query: Query, budget: Budget, begun: Begun
) -> None:
    """Each later search is for what the one before left out."""

    def is_refused() -> bool:
        found = budget.known
        solutions = (
            found.solutions if coverage.may_refuse and found.solutions else filter(None, [found.solution])
        )
        return not all(is_playable(play, moves, coverage) for moves in solutions)

    if play.won:
        budget.known = Finding("", solution_count=1, solutions=("",)) if query.want == "all" else Finding("")
    elif play.again or play.exit or not problem.keys:
        budget.known = Finding(is_exhausted=True, route="" if play.exit else None)
    else:
        with within(budget):
            Portfolio(problem, play, query, budget).run(begun)
    if budget.known.is_exhausted and left_out(budget.known, coverage) is Reason.UNSETTLED:
        budget.known = budget.known._replace(at_least=0)
        with within(budget):
            budget.known = budget.known._replace(
                solution=solve_with_rewinding(play, query, budget), has_rewound=True
            )
    if coverage.may_refuse and (budget.known.solution_count or 0) > len(budget.known.solutions):
        # Only those that are listed can be checked.
        budget.known = budget.known._replace(
            solution_count=None, reason=budget.known.reason or Reason.NOT_ALWAYS
        )
    if is_refused():
        at_least, sure = budget.known.at_least, _with_sure_moves(problem, play)
        one = replace(query, want="shortest") if query.want == "all" else query
        with within(budget):
            Portfolio(sure, play, one, budget).run(Begun())
        if sure.keys == problem.keys and sure.has_exact_throttle:
            at_least = max(at_least, budget.known.at_least)
        solution = None if is_refused() else budget.known.solution
        budget.known = Finding(solution, at_least, reason=budget.known.reason or Reason.NOT_AT_HAND)


def _with_sure_moves(problem: Problem, play: Play) -> Problem:
    """Those that a player is likely to have throughout: the clicks on the first screen, and steady ticks."""
    has_ticks = all(play.game.values_of("realtime_interval"))
    keys = [
        key
        for key in problem.keys
        if (has_ticks if key is Move.TICK else not key.click or not play.refusal(key))
    ]
    return replace(problem, keys=tuple(keys)).throttled(play.prelude, play.controls)


def _explain(play: Play, budget: Budget) -> None:
    """Adds where a route leads, and what the official engine would have against a solution."""
    found = budget.known
    if found.route is not None:
        twin = play.copy()
        for move in parse_moves(found.route):
            twin.press(move)
        level = twin.exit and twin.exit.level_in(play.game.definition)
        note = f"{found.route or 'its start'} leaves {f'for level {level}' if level else 'the level'}"
        budget.known = found._replace(note=f"{note}, which PuzzleScript Next does not count as a win")
    elif found.solution is not None and may_object(play.program, play.has_unsettled or bool(play.moves)):
        others = takewhile(lambda _: not budget.poll(), found.solutions)
        solutions = (play.moves + moves for moves in chain([found.solution], others))
        budget.known = found._replace(objection=first_objection(play.game, play.origin, solutions, play.seed))
