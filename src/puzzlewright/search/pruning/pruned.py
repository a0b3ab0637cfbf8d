"""Applies every proof that covers a problem."""

from dataclasses import replace

from puzzlewright.engine.program import Program
from puzzlewright.search.options import Query
from puzzlewright.search.problem import Problem
from puzzlewright.search.pruning.deadlocks import find_deadlocks
from puzzlewright.search.pruning.decoration import Undecorated, undecorated

FEW_STATES = 1 << 14
"""A search that is held to this many states is over before the proofs would have paid for themselves."""


def _undecorated(program: Program, query: Query) -> Undecorated | None:
    return undecorated(program) if query.prune and not query.never else None


def pruned(problem: Problem, query: Query) -> Problem:
    """A problem with the same solutions, and if possible fewer states."""
    if plain := _undecorated(problem.program, query):
        problem = plain.problem(problem)
    return replace(problem, deadlocks=find_deadlocks(problem)) if query.prune else problem


def without_idle_draws(program: Program, query: Query) -> Program:
    """A program with the same solutions. If it uses no chance, then they are the same for every seed."""
    plain = program.tables.uses_chance and _undecorated(program, query)
    return plain.program if plain else program
