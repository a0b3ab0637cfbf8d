"""The unit of work, and how it is done."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple, Protocol, Self, TypeAlias, TypeVar

from puzzlewright.batch.rows import LevelRow
from puzzlewright.batch.sources import Source
from puzzlewright.engine import count_moves, parse_moves
from puzzlewright.engine.official import first_objection
from puzzlewright.engine.replay import replay
from puzzlewright.errors import InputError
from puzzlewright.resources import default_threads
from puzzlewright.search import Limits, Progress, Query, Reason, Result, Verdict, solve, solve_from


def stored_settings(query: Query, after: str) -> dict[str, Any]:
    """The question as a result file holds it."""
    always = {"want": query.want, "strategy": query.strategy, "seed": query.seed, "limit": query.limit}
    restrictions = {"after": after, "never": [*query.never], "without_keys": query.without_keys}
    return always | {name: value for name, value in restrictions.items() if value}


class Task(NamedTuple):
    source: Source
    level: int | None
    """None to compile the game and count its levels."""
    query: Query
    after: str = ""
    """The moves to play before the search."""
    known: str | None = None
    """A solution from an outdated row, which a search that is cut short must not lose."""

    def perform(self, limits: Limits, listener: "Listener") -> "TaskOutcome":
        return perform(self, limits, listener)

    def row(self, result: Result, error: str | None = None) -> LevelRow:
        return LevelRow(self.source.name, self.level, result, self.query.want == "all", error)

    def failed(self, reason: Reason, error: str) -> LevelRow:
        return self.row(Result(Verdict.UNKNOWN, reason=reason), error)


TaskOutcome: TypeAlias = LevelRow | int
"""A row, or the number of a game's levels."""

Listener: TypeAlias = Callable[[Progress], None]


Outcome = TypeVar("Outcome", covariant=True)


class Work(Protocol[Outcome]):
    """What a worker process or a cluster can be sent: a named tuple that pickles."""

    @property
    def source(self) -> Source: ...

    def _replace(self, *, source: Source) -> Self: ...

    def perform(self, limits: Limits, listener: Listener) -> Outcome:
        """Calls `listener` often, since that is how it learns to stop."""

    def failed(self, reason: Reason, error: str) -> Outcome: ...


def current_threads(limits: Limits) -> int:
    return limits.threads() if callable(limits.threads) else limits.threads or default_threads()


def perform(task: Task, limits: Limits, listener: Listener) -> TaskOutcome:
    """Does the task on this thread. A failure becomes its row."""
    try:
        game = task.source.game
        if task.level is None:
            return len(game.levels) or task.failed(Reason.UNUSABLE, "This game has no levels.")
        result = _search(task, task.level, limits, listener)
        if task.known is not None and result.reason:
            result = _with_known(result, task.known, task, task.level)
        row = task.row(replace(result, seconds=round(result.seconds, 6)))
        return replace(row, errors=sum(found.severity == "error" for found in game.diagnostics) or None)
    except InputError as error:
        return task.failed(Reason.UNUSABLE, str(error))
    except Exception as error:
        return task.failed(Reason.CRASH, f"{type(error).__name__}: {error}")


def _search(task: Task, level: int, limits: Limits, listener: Listener) -> Result:
    game, options = task.source.game, {"query": task.query, "limits": limits, "progress": listener}
    if not task.after:
        return solve(game, level, **options)
    play = game.play(level, task.query.seed)
    for move in parse_moves(task.after):
        play.press(move)
    return solve_from(play, **options)


def _with_known(result: Result, moves: str, task: Task, level: int) -> Result:
    game, played, seed = task.source.game, task.after + moves, task.query.seed
    is_better = result.length is None or count_moves(moves) < result.length
    if not (is_better and replay(game, level, played, seed).won):
        return result
    objection = first_objection(game, level, [played], seed)
    why, line = (objection.message, objection.line) if objection else (None, None)
    return replace(result, verdict=Verdict.SOLVED, moves=moves, official=why, official_line=line)
