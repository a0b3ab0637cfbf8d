"""Finds solutions, and proves that they are shortest or that there are none.

`graph` is the centre: a `Problem` goes in, and a search chooses which nodes to expand. `portfolio` runs
searches side by side, and `solver` turns what they find into a verdict.
"""

from puzzlewright.search.budget import MEMORY_LIMIT
from puzzlewright.search.exploration import explore
from puzzlewright.search.library import prepare
from puzzlewright.search.limits import Limits
from puzzlewright.search.many import solve_many
from puzzlewright.search.options import Options, Want, checked_limits
from puzzlewright.search.results import Exploration, Progress, Result, Verdict
from puzzlewright.search.solver import solve, solve_from

__all__ = [
    "MEMORY_LIMIT",
    "Exploration",
    "Limits",
    "Options",
    "Progress",
    "Result",
    "Verdict",
    "Want",
    "checked_limits",
    "explore",
    "prepare",
    "solve",
    "solve_from",
    "solve_many",
]
