"""The simplified form of a `Problem`."""

from dataclasses import replace

from puzzlewright.engine.program import Program
from puzzlewright.search.problem import Problem
from puzzlewright.search.pruning.simplified import Simplified, simplify


class Undecorated(Simplified):
    def problem(self, problem: Problem) -> Problem:
        start, origin = self.board(problem.start), self.bitboards(problem.origin)
        return replace(problem, program=self.program, start=start, origin=origin)


def undecorated(program: Program) -> Undecorated | None:
    plain = simplify(program)
    return plain and Undecorated(*plain)
