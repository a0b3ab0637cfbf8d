"""Shares one level's time and memory between the search that proves and the searches that guess.

The *proof* is breadth-first. Beside it runs a *heuristic search*: best-first until there is a solution, and
then one that shortens it. They take ever longer turns. Unless a limit stops it, the proof goes on to a
solution of its own, so that one does not depend on how the turns fell.
"""

import math

from puzzlewright.engine import count_moves
from puzzlewright.interruption import interruptible
from puzzlewright.search.best_first import BestFirst
from puzzlewright.search.breadth_first import BreadthFirst
from puzzlewright.search.budget import Budget, OutOfMemory
from puzzlewright.search.graph import Search
from puzzlewright.search.options import Query
from puzzlewright.search.problem import Problem
from puzzlewright.search.pruning.pruned import pruned, states_before_pruning
from puzzlewright.search.results import Finding
from puzzlewright.search.shortening import Shortening
from puzzlewright.search.supervision import Publish

HEAD_START = 1 << 12
"""Nodes that the proof expands before anything else runs, which finishes small levels."""
_ANY_SHARE = 9.0
"""The heuristic search's work for each unit of the proof's, when any solution will do."""
_EARLY_SHARE, _MIDDLE_SHARE, _LATE_SHARE = 1 / 6, 1 / 40, 1.0
_EARLY_SECONDS, _LATE_SECONDS = 0.2, 8.0
"""Otherwise it looks for a quick answer, then keeps out of the way of a proof that may soon end."""
_SETTING_UP_SECONDS = 0.008


class Portfolio:
    def __init__(self, problem: Problem, budget: Budget, query: Query, publish: Publish) -> None:
        self._problem, self._budget, self._want, self._publish = problem, budget, query.want, publish
        self._query, self._prune_after = query, states_before_pruning(problem, query, budget.state_limit)
        if not self._prune_after:
            self._prune()
        self.known = Finding()
        """The best of what the searches have found. It stands even if `run` raises."""
        self.proof: BreadthFirst | None = self._new_proof()
        self._may_guess = query.strategy == "auto"
        self._guess: Search | None = None

    def run(self) -> None:
        """Raises `LimitReached`."""
        may_guess = self._may_guess
        assert self.proof
        try:
            self._take_turns(self.proof)
            return
        except (OutOfMemory, MemoryError):
            if not may_guess:
                raise OutOfMemory from None
        # The proof does not fit even alone, so the heuristic search has all the memory.
        self.proof.close()
        self.proof, self._may_guess = None, True
        self._guess_for(math.inf)
        if not self._is_answered:
            raise OutOfMemory

    @property
    def _is_answered(self) -> bool:
        return self.known.is_unsolvable or (self._want == "any" and self.known.solution is not None)

    @property
    def _can_improve(self) -> bool:
        best, at_least, *_ = self.known
        return self._may_guess and not self._is_answered and (best is None or count_moves(best) > at_least)

    @property
    def _work(self) -> float:
        """Where the time would decide the answer, turns are counted in nodes, so that every run agrees."""
        return self._budget.expanded if self._is_repeatable else self._budget.seconds

    @property
    def _is_repeatable(self) -> bool:
        return self._want == "any" or self._budget.state_limit < math.inf

    @property
    def _share(self) -> float:
        if self._is_repeatable:
            return _ANY_SHARE if self._want == "any" else _EARLY_SHARE
        seconds = self._budget.seconds
        if seconds < _EARLY_SECONDS:
            return _EARLY_SHARE
        return _MIDDLE_SHARE if seconds < min(_LATE_SECONDS, self._budget.time_limit / 2) else _LATE_SHARE

    def _learn(self, found: Finding) -> None:
        """Each search's solution is at least as good as any that came before it."""
        solution, at_least = found.solution or self.known.solution, max(found.at_least, self.known.at_least)
        self.known = Finding(solution, at_least, is_unsolvable=found.is_unsolvable)
        self._publish(self.known)

    def _new_proof(self) -> BreadthFirst:
        return BreadthFirst(self._problem, self._budget, keeps_edges=self._want == "all")

    def _prune(self) -> bool:
        """Returns whether that changed the problem."""
        whole, self._prune_after = self._problem, math.inf
        with interruptible(self._budget.check):
            self._problem = pruned(whole, self._query)
        return self._problem is not whole

    def _take_turns(self, proof: BreadthFirst) -> None:
        owed = 0.0 if self._is_repeatable else -_SETTING_UP_SECONDS
        while not self._is_answered:
            before, expanded = self._work, proof.graph.expanded
            if self._prove_until(proof, expanded + max(HEAD_START, expanded // 8)):
                return
            if proof.graph.expanded >= self._prune_after and not proof.solution and self._prune():
                may_guess = self._may_guess
                self._drop_guess()
                proof.close()
                proof = self.proof = self._new_proof()
                self._may_guess = may_guess
            owed += (self._work - before) * self._share
            if not proof.solution:
                owed -= self._guess_for(owed)

    def _prove_until(self, proof: BreadthFirst, expanded: int) -> bool:
        """Returns whether the proof is over."""
        while proof.graph.expanded < expanded:
            try:
                found = proof.step(expanded - proof.graph.expanded)
            except (OutOfMemory, MemoryError):
                if not self._drop_guess():
                    raise
                continue
            self._learn(found)
            if found.is_final:
                return True
        return False

    def _guess_for(self, work: float) -> float:
        """Returns the work that it did."""
        before, problem, budget = self._work, self._problem, self._budget
        try:
            while self._can_improve and self._work - before < work:
                best = self.known.solution
                if self._guess is None:
                    self._guess = Shortening(problem, budget, best) if best else BestFirst(problem, budget)
                found = self._guess.step()
                self._learn(found)
                if found.is_final:
                    self._drop_guess()
                    self._may_guess = best is None and found.solution is not None
        except (OutOfMemory, MemoryError):
            self._drop_guess()
        return self._work - before

    def _drop_guess(self) -> bool:
        """Returns whether that freed any memory."""
        guess, self._guess, self._may_guess = self._guess, None, False
        if guess:
            guess.close()
        return guess is not None
