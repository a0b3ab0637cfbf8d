"""The unit of work, and how it is done."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from puzzlewright.batch.rows import CRASH, UNUSABLE, Row
from puzzlewright.batch.sources import Source
from puzzlewright.errors import InputError
from puzzlewright.search import Progress, Want, solve


@dataclass(frozen=True)
class Settings:
    """The question that is put to every level, as arguments of `solve`."""

    want: Want = "shortest"
    strategy: Literal["auto", "bfs"] = "auto"
    time_limit: float = 60.0
    seed: str = "1"
    limit: int = 1000


class Task(NamedTuple):
    source: Source
    level: int | None
    """None to compile the game and count its levels."""
    settings: Settings

    def failed(self, reason: str, error: str) -> Row:
        solutions = () if self.settings.want == "all" else None
        return Row(self.source.name, self.level, reason=reason, error=error, solutions=solutions)


Outcome: TypeAlias = Row | int
"""A row, or the number of a game's levels."""


@dataclass
class Lease:
    """What a running task may use. Its pool may change `threads`, or set `stop`, at any time."""

    memory_limit: int
    time_limit: float
    threads: int = 1
    stop: threading.Event = field(default_factory=threading.Event)


Listener: TypeAlias = Callable[[Progress], None]


def perform(task: Task, lease: Lease, listener: Listener) -> Outcome:
    """Does the task on this thread. A failure becomes its row."""
    try:
        game = task.source.game
        if task.level is None:
            return len(game.levels) or task.failed(UNUSABLE, "This game has no levels.")
        result = solve(
            game,
            task.level,
            want=task.settings.want,
            strategy=task.settings.strategy,
            seed=task.settings.seed,
            limit=task.settings.limit,
            time_limit=lease.time_limit,
            memory_limit=lease.memory_limit,
            threads=lambda: lease.threads,
            stop=lease.stop,
            progress=listener,
        )
    except InputError as error:
        return task.failed(UNUSABLE, str(error))
    except Exception as error:
        return task.failed(CRASH, f"{type(error).__name__}: {error}")
    return Row(
        game=task.source.name,
        level=task.level,
        verdict=result.verdict,
        moves=result.moves,
        shortest=result.shortest,
        expanded=result.expanded,
        generated=result.generated,
        seconds=round(result.seconds, 6),
        at_least=result.at_least,
        reason=result.reason,
        seed=result.seed,
        count=result.count,
        solutions=result.solutions if task.settings.want == "all" else None,
    )
