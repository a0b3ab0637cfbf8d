"""Applies every proof that covers a problem."""

import math
from dataclasses import replace

from puzzlewright.engine.program import Program
from puzzlewright.search.options import Query
from puzzlewright.search.problem import Problem
from puzzlewright.search.pruning.deadlocks import find_deadlocks
from puzzlewright.search.pruning.decoration import Undecorated, undecorated

FEW_STATES = 1 << 14
"""A search of this many states is over before the proofs for a large game would have paid for themselves."""
_STATES_A_VARIANT = 64
"""Studying one variant takes about as long as expanding this many states."""
_FEW_VARIANTS = 32


def _undecorated(program: Program, query: Query) -> Undecorated | None:
    return undecorated(program) if query.prune and not query.never else None


def pruned(problem: Problem, query: Query) -> Problem:
    """A problem with the same solutions, and fewer states; or else the same one."""
    if plain := _undecorated(problem.program, query):
        problem = plain.problem(problem)
    deadlocks = find_deadlocks(problem) if query.prune else None
    return replace(problem, deadlocks=deadlocks) if deadlocks else problem


def states_before_pruning(problem: Problem, query: Query, state_limit: float) -> float:
    """How many states to search first, so that a small level does not wait for the proofs.

    The search then starts again, which under a limit on states would cost answers that `solve_many` has.
    """
    if without_idle_draws(problem.program, query) is not problem.program:
        return 0
    if state_limit < math.inf:
        return 0 if state_limit > FEW_STATES else math.inf
    variants = len(problem.program.variants)
    if variants <= _FEW_VARIANTS:
        return 0
    # With `any`, best-first search soon begins, and all its work would be lost.
    return 1 if query.want == "any" else min(_STATES_A_VARIANT * variants, FEW_STATES)


def without_idle_draws(program: Program, query: Query) -> Program:
    """A program with the same solutions. If it uses no chance, then they are the same for every seed."""
    plain = program.tables.uses_chance and _undecorated(program, query)
    return plain.program if plain else program
