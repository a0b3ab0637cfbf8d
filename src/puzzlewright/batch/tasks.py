"""The unit of work, and how it is done."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, NamedTuple, Protocol, Self, TypeAlias, TypeVar

from puzzlewright.batch.rows import CRASH, UNUSABLE, LevelRow
from puzzlewright.batch.sources import Source
from puzzlewright.engine import Game, count_moves, parse_moves
from puzzlewright.engine.official import first_objection
from puzzlewright.engine.replay import replay
from puzzlewright.errors import InputError
from puzzlewright.resources import default_threads
from puzzlewright.search import Limits, Progress, Query, Reason, Result, Verdict, Want, solve, solve_from


@dataclass(frozen=True)
class Settings:
    """The question that is put to every level."""

    want: Want = "shortest"
    strategy: Literal["auto", "bfs"] = "auto"
    seed: str = "1"
    limit: int = 1000
    after: str = ""
    """The moves to play before the search."""
    never: tuple[str, ...] = ()
    without_keys: str = ""

    def to_json(self) -> dict[str, Any]:
        restrictions = {"after": self.after, "never": [*self.never], "without_keys": self.without_keys}
        plain = {name: value for name, value in asdict(self).items() if name not in restrictions}
        return plain | {name: value for name, value in restrictions.items() if value}


class Task(NamedTuple):
    source: Source
    level: int | None
    """None to compile the game and count its levels."""
    settings: Settings
    known: str | None = None
    """A solution from an outdated row, which a search that is cut short must not lose."""

    def perform(self, limits: Limits, listener: "Listener") -> "TaskOutcome":
        return perform(self, limits, listener)

    def row(self, result: Result, error: str | None = None) -> LevelRow:
        return LevelRow(self.source.name, self.level, result, self.settings.want == "all", error)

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
        game, settings = task.source.game, task.settings
        if task.level is None:
            return len(game.levels) or task.failed(UNUSABLE, "This game has no levels.")
        result = _search(game, task.level, settings, limits, listener)
        if task.known is not None and result.reason:
            result = _with_known(result, task.known, game, task.level, settings)
        row = task.row(replace(result, seconds=round(result.seconds, 6)))
        row = replace(row, official=result.official, official_line=result.official_line)
        return replace(row, errors=sum(found.severity == "error" for found in game.diagnostics) or None)
    except InputError as error:
        return task.failed(UNUSABLE, str(error))
    except Exception as error:
        return task.failed(CRASH, f"{type(error).__name__}: {error}")


def _with_known(result: Result, moves: str, game: Game, level: int, settings: Settings) -> Result:
    is_better, played = result.length is None or count_moves(moves) < result.length, settings.after + moves
    if not (is_better and replay(game, level, played, settings.seed).won):
        return result
    objection = first_objection(game, level, [played], settings.seed)
    why, line = (objection.message, objection.line) if objection else (None, None)
    return replace(result, verdict=Verdict.SOLVED, moves=moves, official=why, official_line=line)


def _search(game: Game, level: int, settings: Settings, limits: Limits, listener: Listener) -> Result:
    query = Query(
        settings.want,
        settings.strategy,
        settings.limit,
        seed=settings.seed,
        never=settings.never,
        without_keys=settings.without_keys,
    )
    options = {"query": query, "limits": limits, "progress": listener}
    if not settings.after:
        return solve(game, level, **options)
    play = game.play(level, settings.seed)
    for move in parse_moves(settings.after):
        play.press(move)
    return solve_from(play, **options)
