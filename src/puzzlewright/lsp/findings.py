"""What the server and its solving process tell each other."""

from typing import TypedDict


class SolverJob(TypedDict):
    source: str
    path: str | None
    """The game's file, beside which its records are."""
    tried: dict[str, float]
    """For each level, the `seconds` of what is known of it."""
    time_limit: float


class SolverFinding(TypedDict):
    summary: str
    length: int | None
    """That of the best solution found."""
    essential: dict[str, list[int]]
    seconds: float
    """The time limit that it was found with; infinite if more time would add nothing."""


class LevelNews(TypedDict, total=False):
    records_file: str
    level: int
    finding: SolverFinding
    record_length: int | None
    """The record wins in so many moves, or says that nothing wins."""
    record_fault: str
