"""What a search answers."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from puzzlewright.engine import count_moves

CUT = "a move needed more work than the engine's bound allows"
"""The reason of an answer that no limit of the search held back."""


class Verdict(StrEnum):
    SOLVED = "solved"
    UNSOLVABLE = "unsolvable"
    """No keys win."""
    UNKNOWN = "unknown"
    """A limit stopped the search."""


@dataclass(frozen=True)
class Result:
    verdict: Verdict
    moves: str | None = None
    """A solution that has been replayed to a win. Empty for a level won at its start."""
    shortest: bool = False
    """True only when proved."""
    expanded: int = 0
    """States whose moves were all tried."""
    generated: int = 0
    """Moves tried."""
    seconds: float = 0.0
    reason: str | None = None
    """The limit that stopped the search short of what was wanted, or what it could not try."""
    at_least: int = 0
    """No solution has fewer moves."""
    seed: str | None = None
    """In a game of chance, the seed for which the verdict holds."""
    count: int | None = None
    """The number of shortest solutions, if all were wanted and found."""
    solutions: tuple[str, ...] = ()
    note: str | None = None
    """What `shortest` leaves out of account, in a game where a move can leave the level."""
    every_seed: bool = False
    """In a game of chance, it is proved that no draw bears on a win, so the verdict holds for any seed."""

    @property
    def length(self) -> int | None:
        """The number of `moves`."""
        return None if self.moves is None else count_moves(self.moves)


class Finding(NamedTuple):
    """What a search under way knows."""

    solution: str | None = None
    """Its best."""
    at_least: int = 0
    """It has proved that no solution has fewer moves."""
    is_final: bool = False
    """It has nothing more to do."""
    is_unsolvable: bool = False
    """It has proved that its keys cannot win."""


@dataclass(frozen=True)
class Progress:
    expanded: int
    states: int
    seconds: float
    at_least: int
    best: str | None


@dataclass(frozen=True)
class Exploration:
    """A level's whole state space, or as much as the limits allowed. A figure that is not proved is None."""

    complete: bool
    reason: str | None = None
    states: int = 0
    """Reachable without winning, the start included. If not `complete`, those seen."""
    dead_states: int | None = None
    shortest: int | None = None
    shortest_count: int | None = None
    moves: str | None = None
    states_per_depth: tuple[int, ...] = ()
    earliest_fatal: str | None = None
    """The fewest moves after which a level that could be won no longer can."""
    endless: str | None = None
    """The fewest moves whose last starts an `again` chain that never ends."""
