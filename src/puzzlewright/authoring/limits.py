"""What a search may spend, as one value that is handed down."""

import threading
from collections.abc import Callable
from dataclasses import dataclass

from puzzlewright.engine import Game
from puzzlewright.search import Exploration, Progress, Result, explore, solve


@dataclass(frozen=True)
class Limits:
    """As the arguments of `solve`: seconds, megabytes, threads, and an event that ends the search."""

    time_limit: float = 60.0
    memory_limit: float | None = None
    threads: int | None = None
    stop: threading.Event | None = None

    def solve(self, game: Game, level: int, seed: str = "1") -> Result:
        return solve(game, level, seed=seed, **vars(self))

    def explore(self, game: Game, level: int, seed: str, progress: Callable[[Progress], None]) -> Exploration:
        return explore(game, level, seed=seed, progress=progress, **vars(self))
