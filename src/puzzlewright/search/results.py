"""What a search answers."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from puzzlewright.engine import count_moves
from puzzlewright.engine.official import Objection


class Verdict(StrEnum):
    SOLVED = "solved"
    UNSOLVABLE = "unsolvable"
    """No keys win."""
    UNKNOWN = "unknown"
    """`Result.reason` says why."""


class Reason(StrEnum):
    """What kept an answer short of what was wanted. The values are what users read, and files hold."""

    TIME_LIMIT = "time limit"
    MEMORY_LIMIT = "memory limit"
    STATE_LIMIT = "state limit"
    INTERRUPTED = "interrupted"
    TOO_LARGE = "past a limit of the engine"
    CUT = "a move needed more work than the engine's bound allows"
    DETOUR = "moves in which a rule says undo or link are not followed"
    GESTURES = "only keys and clicks were tried, and a player can also drag"
    EXITS = "no moves win inside the level, but a rule may leave it by goto or quit"
    STAYS_INSIDE = "moves that leave the level by goto or quit are not followed"
    NOT_ALWAYS = "a player does not always have every tick or click that was tried"
    NOT_AT_HAND = "only the moves that a player is sure to have were tried"
    UNSETTLED = "undo or restart may win, though no other keys do"
    NEEDS_REWINDING = "every solution presses undo or restart"
    UNUSABLE = "unusable"
    CRASH = "crash"
    """These two come only from a run over many games."""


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
    reason: Reason | None = None
    at_least: int = 0
    """No solution has fewer moves."""
    seed: str | None = None
    """In a game of chance, the seed for which the verdict holds."""
    count: int | None = None
    """The number of shortest solutions, if all were wanted and found."""
    solutions: tuple[str, ...] = ()
    note: str | None = None
    """What the verdict leaves out of account, or more about the reason."""
    every_seed: bool = False
    """In a game of chance, it is proved that no draw bears on a win, so the verdict holds for any seed."""
    route: str | None = None
    """With no solution: moves that leave the level by `goto` or `quit`."""
    official: str | None = None
    official_line: int | None = None
    """Why a solution would not win on the official engine, and the line at fault."""

    @property
    def length(self) -> int | None:
        """The number of `moves`."""
        return None if self.moves is None else count_moves(self.moves)


class Finding(NamedTuple):
    """What a search knows."""

    solution: str | None = None
    """Its best."""
    at_least: int = 0
    """It has proved that no solution has fewer moves."""
    is_final: bool = False
    """It has nothing more to do."""
    is_exhausted: bool = False
    """It has proved that the moves which it tries cannot win."""
    reason: Reason | None = None
    """The limit that stopped it, or what it left out."""
    route: str | None = None
    solution_count: int | None = None
    solutions: tuple[str, ...] = ()
    note: str | None = None
    """These four are as in a `Result`."""
    objection: Objection | None = None
    has_rewound: bool = False
    """It tried undo and restart too."""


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
    reason: Reason | None = None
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
    note: str | None = None
    """More about the reason."""
