"""Shares one level's time and memory between the search that proves and the searches that guess.

The *proof* begins on the level as it is, since most are over before analysing them would pay. It then goes on
from there with all that the analyses allow. Beside it runs a *heuristic search*: best-first until there is a
solution, and then one that shortens it. They take ever longer turns. Unless a limit stops it, the proof goes
on to a solution of its own, so that one does not depend on how the turns fell.
"""

import math
from itertools import islice

from puzzlewright.engine import Play, count_moves
from puzzlewright.search.a_star import AStar
from puzzlewright.search.breadth_first import Begun, BreadthFirst
from puzzlewright.search.budget import Budget, OutOfMemory
from puzzlewright.search.counting import ShortestSolutions
from puzzlewright.search.graph import Graph
from puzzlewright.search.nodes import ROOT
from puzzlewright.search.problem import NO_BOUND, Problem, plane_map
from puzzlewright.search.proof import Proof
from puzzlewright.search.pruning import simplify
from puzzlewright.search.query import Query
from puzzlewright.search.results import Finding
from puzzlewright.search.shortening import Shortening
from puzzlewright.search.variety import Variety
from puzzlewright.search.walking import find_walks

FEW_STATES = 1 << 14
"""A search of this many states is over before the analyses of a large game would have paid for themselves."""
_FEWEST_STATES = 1 << 10
_STATES_A_VARIANT = 64
"""Studying one variant takes about as long as expanding this many states."""
_ANY_SHARE = 15.0
"""The heuristic search's work for each unit of the proof's, when any solution will do."""
_EARLY_SHARE, _MIDDLE_SHARE, _LATE_SHARE = 1 / 6, 1 / 40, 1.0
_EARLY_SECONDS, _LATE_SECONDS = 0.2, 8.0
"""Otherwise it looks for a quick answer, then keeps out of the way of a proof that may soon end."""
_SETTING_UP_SECONDS = 0.008


def first_states(problem: Problem, query: Query, state_limit: float, *, has_company: bool = False) -> int:
    """How many states to search before the analyses. Where it could change an answer, company does not."""
    program = problem.program
    if query.prune and program.tables.uses_chance and simplify(program, problem.never):
        most = int(min(_FEWEST_STATES, state_limit / 4))  # Draws that are decoration make the states endless.
    elif query.want == "any" and query.strategy == "auto":
        most = 2 * _FEWEST_STATES
    elif query.strategy == "bfs" and not query.prune and state_limit < math.inf:
        most = 4 * FEW_STATES  # No analysis will follow, and to move a tree costs as much as to grow it.
    elif has_company or state_limit < math.inf:
        most = FEW_STATES
    else:
        most = min(max(_FEWEST_STATES, _STATES_A_VARIANT * len(program.variants)), FEW_STATES)
    return max(1, most * 6 // max(6, len(problem.keys)))


class Portfolio:
    """What it knows is in `Budget.known`. The play stands at the problem's origin."""

    def __init__(self, problem: Problem, play: Play, query: Query, budget: Budget) -> None:
        self._problem, self._play, self._query, self._budget = problem, play, query, budget
        self._may_guess = query.strategy == "auto"
        self._guess: Variety | Shortening | None = None
        self._proof: Proof | None = None

    def run(self, begun: Begun) -> None:
        """Raises `LimitReached`."""
        try:
            self._run(begun)
        finally:
            self._drop_guess()
            if self._proof:
                self._proof.close()

    def _run(self, begun: Begun) -> None:
        problem, query, budget = self._problem, self._query, self._budget
        budget.known = begun.found
        if query.want != "all" and not begun.is_set_aside and not begun.found.is_final:
            begun = self._begin(begun)
        if budget.known.is_final:
            return
        budget.check_states()
        planes = plane_map(begun.program or problem.program, problem.program)
        if query.prune:
            problem, simpler = problem.simplified()
            self._problem, planes[planes >= 0] = problem.with_deadlocks(), simpler[planes[planes >= 0]]
        tree = begun.moved(planes) if begun.tree else None
        try:
            a_star = self._a_star() if tree else None
            self._proof = Proof(self._problem, budget, begun, tree, a_star, keeps_edges=query.want == "all")
            self._take_turns(self._proof)
        except (OutOfMemory, MemoryError):
            if query.strategy == "bfs":
                raise OutOfMemory from None
            # The proof does not fit even alone, so the heuristic search has all the memory.
            if self._proof:
                self._proof.close()
            self._proof, self._may_guess = None, True
        if not self._proof:
            self._guess_for(math.inf)
            if not self._is_answered:
                raise OutOfMemory
        elif query.want == "all" and (found := budget.known).solution and not found.reason:
            assert self._proof.breadth_first
            every, solutions = ShortestSolutions(self._proof.breadth_first, found.solution), list[str]()
            try:
                solutions.extend(islice(every, query.limit or None))
            finally:
                budget.known = found._replace(solution_count=every.count, solutions=tuple(solutions))

    def _begin(self, begun: Begun) -> Begun:
        """Searches the level as it is, until it is set aside."""
        problem, budget = self._problem, self._budget
        tree = begun.moved(plane_map(begun.program, problem.program)) if begun.program else None
        search = BreadthFirst(Graph(problem, budget, tree), tree)
        search.set_aside_past(first_states(problem, self._query, budget.state_limit), budget.state_limit)
        # It stops between layers, so that where an earlier search paused makes no difference.
        state_limit, budget.state_limit = budget.state_limit, math.inf
        try:
            while not search.state.set_aside_at[ROOT] and not budget.known.is_final:
                self._learn(search.step())
            return begun if budget.known.is_final else search.begun([ROOT], True)[0]
        finally:
            budget.state_limit = state_limit
            search.graph.close()

    @property
    def _is_answered(self) -> bool:
        known = self._budget.known
        return known.is_exhausted or (self._query.want == "any" and known.solution is not None)

    @property
    def _can_improve(self) -> bool:
        best, at_least, *_ = self._budget.known
        return self._may_guess and not self._is_answered and (best is None or count_moves(best) > at_least)

    @property
    def _work(self) -> float:
        """Where the time would decide the answer, turns are counted in nodes, so that every run agrees."""
        return self._budget.expanded if self._is_repeatable else self._budget.seconds

    @property
    def _is_repeatable(self) -> bool:
        return self._query.want == "any" or self._budget.state_limit < math.inf

    @property
    def _share(self) -> float:
        if self._is_repeatable:
            return _ANY_SHARE if self._query.want == "any" else _EARLY_SHARE
        seconds = self._budget.seconds
        if seconds < _EARLY_SECONDS:
            return _EARLY_SHARE
        return _MIDDLE_SHARE if seconds < min(_LATE_SECONDS, self._budget.time_limit / 2) else _LATE_SHARE

    def _learn(self, found: Finding) -> None:
        """Of two solutions of one length, the later stands."""
        known = self._budget.known
        solution = min(filter(None, (found.solution, known.solution)), key=count_moves, default=None)
        at_least = max(found.at_least, known.at_least)
        self._budget.known = found._replace(solution=solution, at_least=at_least)

    def _a_star(self) -> AStar | None:
        problem, query = self._problem, self._query
        # With no bound to steer it, it plays as many moves as breadth-first search, and each costs more.
        if not query.prune or query.strategy != "auto" or (bound := problem.bound()) is NO_BOUND:
            return None
        walks = find_walks(problem)
        return AStar(problem, self._budget, walks, bound) if walks else None

    def _take_turns(self, proof: Proof) -> None:
        owed = 0.0 if self._is_repeatable else -_SETTING_UP_SECONDS
        while not self._is_answered:
            began, effort = self._budget.seconds, proof.effort
            try:
                self._learn(found := proof.step())
            except (OutOfMemory, MemoryError):
                if not (self._drop_guess() or proof.make_room()):
                    raise
                continue
            if found.is_final:
                return
            owed += self._share * (
                proof.effort - effort if self._is_repeatable else self._budget.seconds - began
            )
            if not found.solution:
                owed -= self._guess_for(owed)

    def _guess_for(self, work: float) -> float:
        """Returns the work that it did."""
        before, budget = self._work, self._budget
        try:
            while self._can_improve and self._work - before < work:
                best = budget.known.solution
                if self._guess is None:
                    # So that a player has the moves of its solution, if the proof's turn out to be too quick.
                    problem = self._problem.throttled(self._play.prelude, self._play.controls)
                    self._guess = (
                        Shortening(problem, budget, best) if best else Variety(problem, self._play, budget)
                    )
                found = self._guess.step()
                if found.solution or found.is_exhausted:
                    self._learn(found._replace(reason=None))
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
