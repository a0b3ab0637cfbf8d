"""What a search may spend, as one value that is handed down."""

from __future__ import annotations

import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from puzzlewright.engine import Game
    from puzzlewright.search import Exploration, Result


@dataclass(frozen=True)
class Limits:
    """As the arguments of `solve`: seconds, megabytes, threads, and an event that ends the search."""

    time_limit: float = 60.0
    memory_limit: int | None = None
    threads: int | None = None
    stop: threading.Event | None = None

    def solve(self, game: Game, level: int, seed: str = "1") -> Result:
        from puzzlewright.search import solve

        return solve(game, level, seed=seed, **vars(self))

    def explore(self, game: Game, level: int, seed: str = "1") -> Exploration:
        from puzzlewright.search import explore

        return explore(game, level, seed=seed, **vars(self))
