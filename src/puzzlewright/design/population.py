"""The levels that a search has found, and the best of them, no two alike."""

from dataclasses import dataclass, field
from functools import cached_property
from operator import xor

from puzzlewright.design.roles import union
from puzzlewright.design.tightening import legend_rows
from puzzlewright.engine import Board, count_moves, parse_moves
from puzzlewright.search import Result

_FEW_CELLS = 3
_RUN, _SHARED = 5, 0.4
"""Two levels are alike if their solutions share this much of their runs of five moves."""


@dataclass(frozen=True)
class Variation:
    board: Board
    moves: str
    """It has been replayed to a win."""
    shortest: bool
    """True only when proved."""
    effort: float
    seeds: tuple[str, ...] | None = None
    """Where chance bears on the win, those with which it is proved to have one. `moves` is for the first."""

    @property
    def length(self) -> int:
        return count_moves(self.moves)

    @property
    def rows(self) -> tuple[str, ...]:
        return legend_rows(self.board)


@dataclass(eq=False)
class Candidate:
    variation: Variation
    result: Result
    touched: int
    """A bitboard of the cells that change along its solution."""
    score: float
    shortfall: float
    """How far it is from the author's bounds and needs. At 0 it meets them all."""
    is_reduced: bool = field(default=False, init=False)
    stand_in: "Candidate | None" = field(default=None, init=False)
    """A descendant that is nearly as good, from which the search for a better one goes on."""

    @property
    def rank(self) -> tuple[float, float]:
        return -self.shortfall, self.score

    @cached_property
    def _runs(self) -> set[tuple[str, ...]]:
        moves = parse_moves(self.variation.moves)
        return {moves[at : at + _RUN] for at in range(max(1, len(moves) - _RUN + 1))}

    def is_like(self, other: "Candidate") -> bool:
        """They differ in a few cells, or are solved in much the same way."""
        mine, theirs = self.variation.board, other.variation.board
        differing = union(map(xor, mine.bitboards, theirs.bitboards)).bit_count()
        if (mine.width, mine.height) == (theirs.width, theirs.height) and differing <= _FEW_CELLS:
            return True
        return len(self._runs & other._runs) >= _SHARED * len(self._runs | other._runs)


class Population:
    """A newcomer competes with those that it is like, so one good level cannot fill it with its kin."""

    def __init__(self, size: int) -> None:
        self._size = size
        self.members: list[Candidate] = []
        """Best first."""

    def would_take(self, candidate: Candidate) -> bool:
        """A tie goes to the newcomer, which lets a search cross level ground."""
        better = [other for other in self.members if other.rank > candidate.rank]
        return len(better) < self._size and not any(map(candidate.is_like, better))

    def offer(self, candidate: Candidate) -> None:
        if self.would_take(candidate):
            kept = [candidate, *(other for other in self.members if not candidate.is_like(other))]
            self.members = sorted(kept, key=lambda member: member.rank, reverse=True)[: self._size]
