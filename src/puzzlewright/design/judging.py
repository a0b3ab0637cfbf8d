"""Holds the levels that `vary` makes to what the author asks for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice, takewhile
from operator import xor
from typing import Literal, TypeAlias

from puzzlewright.design.effort import count_steps, effort
from puzzlewright.design.needs import lines_of, solve_without, uses, without_lines
from puzzlewright.design.population import Candidate, Variation
from puzzlewright.design.roles import CellRoles, union
from puzzlewright.engine import Board, Game
from puzzlewright.engine.replay import replay
from puzzlewright.search import Limits, Options, Result, Verdict, solve_many

Rank: TypeAlias = Literal["effort", "length"] | Callable[[Variation], float]
Solved: TypeAlias = tuple[Board, Result]

BREADTH_FIRST: Options = {"strategy": "bfs", "prune": False, "without_keys": "ZS"}
"""Effort rests on the states expanded, so every board is searched in the same plain way. One that only
undo or restart could win is of no use here."""

_MOST_MEASURED = 6
"""Of one brood. To measure a child takes a replay, which costs as much as to solve several."""
_HOLLOW, _BYPASSED, _UNUSED = 0.25, 0.5, 1.0
"""The shortfall for a need: if the level is as long without its rules, if it is not needed, and if the
shortest solution does not even use it."""


@dataclass(frozen=True)
class Brief:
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


def solve_breadth_first(game: Game, boards: Sequence[Board], limits: Limits, seed: str) -> list[Result]:
    options: Options = {**BREADTH_FIRST, "limits": limits}
    return [*solve_many(game, boards, seed=seed, **options)]


class Judge:
    def __init__(self, game: Game, given: Board, roles: CellRoles, brief: Brief) -> None:
        self._game, self._given, self._roles, self._brief = game, given, roles, brief
        pieces = self.count_pieces(given)
        self.most_pieces = brief.max_pieces or pieces + max(3, pieces // 3)
        lines = (lines_of(game, need) for need in brief.needs)
        self._games_without = [without_lines(game, own) for own in lines if own]

    def count_pieces(self, board: Board) -> int:
        return sum(not piece & self._roles.player for _, piece in self._roles.placed(board))

    def shortlist(
        self, children: list[Solved], parent: Candidate, least: tuple[float, float]
    ) -> list[Solved]:
        """Those with some hope of the `least` rank."""
        brief = self._brief
        if parent.shortfall or callable(brief.rank):
            return children

        def hoped(child: Solved) -> tuple[float, float]:
            # Steps come with moves: a solution seldom gains many of the one while it loses the other.
            result, length = child[1], child[1].length or 0
            gained = (result.moves != parent.result.moves) + max(0, length - parent.variation.length) // 2
            score = (
                effort(parent.steps + gained, length, result.expanded) if brief.rank == "effort" else length
            )
            return -brief.length_shortfall(length), score

        def has_spare_piece(board: Board, result: Result) -> bool:
            is_as_long = result.length == parent.result.length
            return is_as_long and self.count_pieces(board) > self.count_pieces(parent.variation.board)

        hopeful = takewhile(lambda child: hoped(child) >= least, sorted(children, key=hoped, reverse=True))
        return [*islice((child for child in hopeful if not has_spare_piece(*child)), _MOST_MEASURED)]

    def measure(self, board: Board, result: Result) -> Candidate:
        """A need that the solution uses counts as met, until `prove_needs` has its say."""
        game, brief, given = self._game, self._brief, self._given
        solution = replay(game, board, result.moves or "", brief.seed)
        steps, length = count_steps(self._roles, solution), len(solution.pressed)
        variation = Variation(board, solution.moves, result.shortest, effort(steps, length, result.expanded))
        score = brief.rank(variation) if callable(brief.rank) else getattr(variation, brief.rank)
        shortfall = brief.length_shortfall(length) + max(0, self.count_pieces(board) - self.most_pieces)
        shortfall += sum(_UNUSED for need in brief.needs if not uses(game, solution, need))
        differences = enumerate(map(xor, board.bitboards, given.bitboards))
        novelty = union(cells << thing * len(given.cells) for thing, cells in differences if cells)
        return Candidate(variation, result, steps, union(solution.changes()), novelty, score, shortfall)

    def prove_needs(self, candidates: list[Candidate], limits: Limits) -> None:
        """Adds to the shortfall of each candidate that is not proved to have them."""
        seed = self._brief.seed
        for need in self._brief.needs:
            results = solve_without(self._game, _boards(candidates), need, limits, seed)
            for candidate, result in zip(candidates, results, strict=True):
                candidate.shortfall += _BYPASSED * (result.verdict != Verdict.UNSOLVABLE)
        # A crate that cannot help sliding over one patch of ice needs the slide, yet is no puzzle about it.
        fitting = [candidate for candidate in candidates if not candidate.shortfall]
        for game in self._games_without:
            without = solve_breadth_first(game, _boards(fitting), limits, seed)
            for candidate, result in zip(fitting, without, strict=True):
                candidate.shortfall += _HOLLOW * (result.length == candidate.result.length)


def _boards(candidates: list[Candidate]) -> list[Board]:
    return [candidate.variation.board for candidate in candidates]
