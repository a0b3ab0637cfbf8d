"""What a run reports of one level."""

from dataclasses import dataclass
from typing import Any

from puzzlewright.search import Verdict

# The reasons that a run acts on, besides the search's `MEMORY_LIMIT`. The first is the search's too.
INTERRUPTED = "interrupted"
UNUSABLE = "unusable"
CRASH = "crash"

_ALWAYS = ("game", "level", "verdict", "moves", "shortest", "expanded", "generated", "seconds")


@dataclass(frozen=True)
class Row:
    """The fields of a search's `Result`, with the level that they are about."""

    game: str
    level: int | None
    """None if the game as a whole cannot be used."""
    verdict: Verdict = Verdict.UNKNOWN
    moves: str | None = None
    shortest: bool = False
    expanded: int = 0
    generated: int = 0
    seconds: float = 0.0
    at_least: int = 0
    reason: str | None = None
    seed: str | None = None
    count: int | None = None
    solutions: tuple[str, ...] | None = None
    """None unless all of them were asked for."""
    error: str | None = None
    """Set if the search gave no result. The reason is then `UNUSABLE` or `CRASH`."""

    def to_json(self) -> dict[str, Any]:
        always = _ALWAYS if self.solutions is None else (*_ALWAYS, "count")
        return {name: value for name, value in vars(self).items() if value is not None or name in always}
