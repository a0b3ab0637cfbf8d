"""Finds solutions, and proves that they are shortest or that there are none.

`graph` is the centre: a `Problem` goes in, and a strategy picks which nodes to expand. `portfolio` gives the
searches their turns, and `verdicts` turns what they know, and what they left out, into an answer.
"""

from puzzlewright.search.exploration import explore
from puzzlewright.search.library import prepare
from puzzlewright.search.limits import Limits
from puzzlewright.search.many import solve_batches, solve_many
from puzzlewright.search.query import Query, Want, checked_limits
from puzzlewright.search.results import Exploration, Progress, Reason, Result, Verdict
from puzzlewright.search.solver import solve, solve_from

__all__ = [
    "Exploration",
    "Limits",
    "Progress",
    "Query",
    "Reason",
    "Result",
    "Verdict",
    "Want",
    "checked_limits",
    "explore",
    "prepare",
    "solve",
    "solve_batches",
    "solve_from",
    "solve_many",
]
