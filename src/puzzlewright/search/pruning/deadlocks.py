"""The deadlock tables of a `Problem`."""

from puzzlewright.search import pruning
from puzzlewright.search.problem import Problem
from puzzlewright.search.pruning.memory import Deadlocks


def find_deadlocks(problem: Problem) -> Deadlocks | None:
    return pruning.tables.find_deadlocks(problem.program, [problem.board], problem.keys, problem.never)
