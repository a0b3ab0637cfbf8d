"""Holds the levels that `vary` makes to what the author asks for."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal, TypeAlias

from puzzlewright.design.effort import count_steps, effort
from puzzlewright.design.needs import lines_of, solve_without, uses, without_lines
from puzzlewright.design.population import Candidate, Variation
from puzzlewright.design.reduction import is_by_chance
from puzzlewright.design.roles import CellRoles, union
from puzzlewright.engine import Board, Game
from puzzlewright.engine.official import official_objection
from puzzlewright.engine.replay import replay
from puzzlewright.search import Limits, Options, Result, Verdict, solve, solve_many

Rank: TypeAlias = Literal["effort", "length"] | Callable[[Variation], float]
Solved: TypeAlias = tuple[Board, Result]

BREADTH_FIRST: Options = {"strategy": "bfs", "prune": False, "without_keys": "ZS"}
"""Effort rests on the states expanded, so every board is searched in the same plain way. One that only
undo or restart could win is of no use here."""

SEEDS_TRIED = 40
_MOST_MEASURED = 6
"""Of one batch. To measure a child takes a replay, which costs as much as to solve several."""
_HOLLOW, _BYPASSED, _UNUSED = 0.25, 0.5, 1.0
"""The shortfall for a need: if the level is as long without its rules, if it is not needed, and if the
shortest solution does not even use it."""


@dataclass(frozen=True)
class Criteria:
    """What the author asks for."""

    locked: frozenset[int]
    needs: tuple[str, ...]
    min_length: int
    max_length: float
    max_pieces: float | None
    """None for a few more than the given level has. Unbounded, a search crams every level with pieces."""
    rank: Rank
    seed: str

    def length_shortfall(self, length: int) -> float:
        return max(0.0, 1 - length / self.min_length, length / self.max_length - 1)


class Judge:
    def __init__(self, game: Game, given: Board, roles: CellRoles, criteria: Criteria) -> None:
        self._game, self._roles, self._criteria = game, roles, criteria
        pieces = self.count_pieces(given)
        self.most_pieces = criteria.max_pieces or pieces + max(3, pieces // 3)
        lines = (lines_of(game, need) for need in criteria.needs)
        self._games_without = [without_lines(game, own) for own in lines if own]

    def count_pieces(self, board: Board) -> int:
        return sum(not piece & self._roles.player for _, piece in self._roles.placed(board))

    def shortlist(self, children: list[Solved], parent: Candidate) -> list[Solved]:
        """Those worth measuring: the longest with the most states, unless a new piece made no difference."""
        if parent.shortfall or callable(self._criteria.rank):
            return children
        pieces = self.count_pieces(parent.variation.board)

        def promise(child: Solved) -> tuple[float, float]:
            length = child[1].length or 0
            return -self._criteria.length_shortfall(length), effort(length, length, child[1].expanded)

        def is_lean(child: Solved) -> bool:
            return child[1].length != parent.result.length or self.count_pieces(child[0]) <= pieces

        return [*islice(filter(is_lean, sorted(children, key=promise, reverse=True)), _MOST_MEASURED)]

    def measure(self, board: Board, result: Result) -> Candidate:
        """A need that the solution uses counts as met, until `prove_needs` has its say."""
        game, criteria = self._game, self._criteria
        solution = replay(game, board, result.moves or "", criteria.seed)
        steps, length = count_steps(self._roles, solution), len(solution.pressed)
        variation = Variation(board, solution.moves, result.shortest, effort(steps, length, result.expanded))
        score = criteria.rank(variation) if callable(criteria.rank) else getattr(variation, criteria.rank)
        shortfall = criteria.length_shortfall(length) + max(0, self.count_pieces(board) - self.most_pieces)
        shortfall += sum(_UNUSED for need in criteria.needs if not uses(game, solution, need))
        return Candidate(variation, result, union(solution.changes()), score, shortfall)

    def prove_needs(self, candidates: list[Candidate], limits: Limits) -> None:
        """Adds to the shortfall of each candidate that is not proved to have them."""
        seed = self._criteria.seed
        for need in self._criteria.needs:
            results = solve_without(self._game, _boards(candidates), need, limits, seed)
            for candidate, result in zip(candidates, results, strict=True):
                candidate.shortfall += _BYPASSED * (result.verdict != Verdict.UNSOLVABLE)
        # A crate that cannot help sliding over one patch of ice needs the slide, yet is no puzzle about it.
        fitting = [candidate for candidate in candidates if not candidate.shortfall]
        options: Options = {**BREADTH_FIRST, "limits": limits}
        for game in self._games_without:
            without = solve_many(game, _boards(fitting), seed=seed, **options)
            for candidate, result in zip(fitting, without, strict=True):
                candidate.shortfall += _HOLLOW * (result.length == candidate.result.length)

    def vouch(self, candidate: Candidate, limits: Limits) -> bool:
        """Whether it may be shown: it meets the criteria, on the official engine and for other seeds too."""
        game, seed, found = self._game, self._criteria.seed, candidate.variation
        if candidate.shortfall or official_objection(game, found.board, found.moves, seed):
            return False
        if not is_by_chance(game, candidate.result):
            return True
        seeds = tuple(dict.fromkeys([seed, *map(str, range(1, SEEDS_TRIED + 1))]))
        candidate.variation = replace(found, seeds=seeds)
        results = (solve(game, found.board, limits=limits, seed=other, want="any") for other in seeds[1:])
        return all(result.verdict == Verdict.SOLVED for result in results)


def _boards(candidates: list[Candidate]) -> list[Board]:
    return [candidate.variation.board for candidate in candidates]
