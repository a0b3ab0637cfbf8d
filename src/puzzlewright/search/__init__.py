"""Finds solutions, and proves that they are shortest or that there are none."""

from puzzlewright.search.effort import DEFAULT_TIME_LIMIT, MEMORY_LIMIT, default_memory_limit, default_threads
from puzzlewright.search.exploration import explore
from puzzlewright.search.problem import prepare
from puzzlewright.search.results import Exploration, Progress, Result, Verdict
from puzzlewright.search.solver import Options, solve, solve_from
from puzzlewright.search.strategy import Want

__all__ = [
    "DEFAULT_TIME_LIMIT",
    "MEMORY_LIMIT",
    "Exploration",
    "Options",
    "Progress",
    "Result",
    "Verdict",
    "Want",
    "default_memory_limit",
    "default_threads",
    "explore",
    "prepare",
    "solve",
    "solve_from",
]
