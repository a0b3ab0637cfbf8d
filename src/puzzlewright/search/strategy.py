"""Shares one level's time and memory between the search that proves and the search that guesses.

The *proof* is breadth-first. Beside it runs a *scout*: best-first until there is a solution, and then one
that shortens it. They take ever longer turns. Unless a limit stops it, the proof goes on to a solution of its
own, so that one does not depend on how the turns fell.
"""

import math
from typing import Literal

from puzzlewright.search.best_first import BestFirst
from puzzlewright.search.breadth_first import BreadthFirst
from puzzlewright.search.effort import OutOfRoom
from puzzlewright.search.problem import Problem
from puzzlewright.search.shortening import Shortening

Want = Literal["shortest", "any", "all"]

_FIRST_TURN = 1 << 12
"""Nodes. The proof has this head start, which finishes small levels."""
_ANY_SHARE = 4.0
"""The scout's work for each unit of the proof's, when any solution will do."""
_EARLY_SHARE, _MIDDLE_SHARE, _LATE_SHARE = 1 / 6, 1 / 40, 1.0
_EARLY_SECONDS, _LATE_SECONDS = 0.2, 8.0
"""Otherwise the scout looks for a quick answer, then keeps out of the way of a proof that may soon end."""
_SETTING_UP_SECONDS = 0.004


class Strategy:
    """After `run`, even if it raised `Halted`, the effort holds the best solution and the proved bound."""

    def __init__(self, problem: Problem, want: Want, *, scouts: bool) -> None:
        self._problem, self._effort, self._want = problem, problem.effort, want
        self.proof: BreadthFirst | None = BreadthFirst(problem, keeps_edges=want == "all")
        self.is_unsolvable = False
        self._may_scout = scouts
        self._scout: BestFirst | Shortening | None = None

    def run(self) -> None:
        scouts = self._may_scout
        try:
            self._take_turns()
            return
        except (OutOfRoom, MemoryError):
            if not scouts:
                raise OutOfRoom from None
        # The proof does not fit even alone, so the scout has all the memory.
        assert self.proof
        self.proof.graph.close()
        self.proof, self._may_scout = None, True
        self._scout_for(math.inf)
        if not self._is_answered:
            raise OutOfRoom

    @property
    def _is_answered(self) -> bool:
        return self.is_unsolvable or (self._want == "any" and self._effort.best is not None)

    @property
    def _can_improve(self) -> bool:
        best = self._effort.best
        return (
            self._may_scout and not self._is_answered and (best is None or len(best) > self._effort.at_least)
        )

    @property
    def _is_proof_over(self) -> bool:
        proof = self.proof
        assert proof
        return proof.is_exhausted or (proof.has_all_shortest if self._want == "all" else bool(proof.solution))

    def _take_turns(self) -> None:
        proof = self.proof
        assert proof
        owed = 0.0 if self._want == "any" else -_SETTING_UP_SECONDS
        while True:
            before = self._work
            self._prove_until(proof.graph.expanded + max(_FIRST_TURN, proof.graph.expanded // 8))
            if self._is_proof_over:
                self.is_unsolvable = proof.solution is None and not proof.graph.has_cut
                return
            owed += (self._work - before) * self._share
            if not proof.solution:
                owed -= self._scout_for(owed)
            if self._is_answered:
                return

    @property
    def _work(self) -> float:
        """Where the scout's solution is the answer, turns are counted in nodes, so that every run agrees."""
        return self._effort.expanded if self._want == "any" else self._effort.seconds

    @property
    def _share(self) -> float:
        if self._want == "any":
            return _ANY_SHARE
        seconds = self._effort.seconds
        if seconds < _EARLY_SECONDS:
            return _EARLY_SHARE
        return _MIDDLE_SHARE if seconds < min(_LATE_SECONDS, self._effort.time_limit / 2) else _LATE_SHARE

    def _prove_until(self, expanded: int) -> None:
        proof = self.proof
        assert proof
        while proof.graph.expanded < expanded and not self._is_proof_over:
            try:
                proof.step(expanded - proof.graph.expanded)
            except (OutOfRoom, MemoryError):
                had_scout = self._scout is not None
                self._dismiss_scout()
                if not had_scout:
                    raise
            if proof.solution:
                self._effort.best = proof.solution

    def _scout_for(self, work: float) -> float:
        """Returns the work that it did."""
        before = self._work
        try:
            while self._can_improve and self._work - before < work:
                self._scout_once()
        except (OutOfRoom, MemoryError):
            self._dismiss_scout()
        return self._work - before

    def _scout_once(self) -> None:
        best = self._effort.best
        if self._scout is None:
            self._scout = Shortening(self._problem, best) if best else BestFirst(self._problem)
        scout = self._scout
        scout.step()
        self._effort.best = scout.solution
        if scout.is_finished:
            self.is_unsolvable = scout.solution is None and not scout.graph.has_cut
            self._dismiss_scout()
            self._may_scout = best is None and scout.solution is not None

    def _dismiss_scout(self) -> None:
        if self._scout:
            self._scout.close()
        self._scout, self._may_scout = None, False
