"""The best levels found so far, no two of them alike."""

from dataclasses import dataclass, field
from functools import cached_property

from puzzlewright.design.roles import union
from puzzlewright.design.tightening import written_rows
from puzzlewright.engine import Board, count_moves, parse_moves
from puzzlewright.search import Result

_FEW_CELLS = 3
_RUN, _SHARED_RUNS = 5, 0.5
"""Two solutions are alike if they share this much of their runs of five moves."""


@dataclass(frozen=True)
class Variation:
    board: Board
    moves: str
    """It has been replayed to a win."""
    shortest: bool
    """True only when proved."""
    effort: float

    @property
    def length(self) -> int:
        return count_moves(self.moves)

    @property
    def rows(self) -> tuple[str, ...]:
        return written_rows(self.board)


@dataclass(eq=False)
class Candidate:
    variation: Variation
    result: Result
    steps: int
    touched: int
    """A bitboard of the cells that change along its solution."""
    score: float
    shortfall: float
    """How far it is from the author's bounds and needs. At 0 it meets them all."""
    is_reduced: bool = field(default=False, init=False)

    @property
    def rank(self) -> tuple[float, float]:
        return -self.shortfall, self.score

    @cached_property
    def _runs(self) -> set[tuple[str, ...]]:
        moves = parse_moves(self.variation.moves)
        return {moves[at : at + _RUN] for at in range(max(1, len(moves) - _RUN + 1))}

    def is_like(self, other: "Candidate") -> bool:
        if len(self._runs & other._runs) >= _SHARED_RUNS * len(self._runs | other._runs):
            return True
        mine, theirs = self.variation.board, other.variation.board
        differing = union(a ^ b for a, b in zip(mine.bitboards, theirs.bitboards, strict=True))
        return (mine.width, mine.height) == (
            theirs.width,
            theirs.height,
        ) and differing.bit_count() <= _FEW_CELLS


class Population:
    """A newcomer competes with those that it is like, so one good level cannot fill it with its twins."""

    def __init__(self, size: int) -> None:
        self._size = size
        self.members: list[Candidate] = []
        """Best first."""

    def has_room_for(self, rank: tuple[float, float]) -> bool:
        return len(self.members) < self._size or rank >= self.members[-1].rank

    def would_take(self, candidate: Candidate) -> bool:
        """A tie goes to the newcomer, which lets a search cross level ground."""
        better = (other for other in self.members if other.rank > candidate.rank)
        return self.has_room_for(candidate.rank) and not any(map(candidate.is_like, better))

    def offer(self, candidate: Candidate) -> None:
        if self.would_take(candidate):
            kept = [other for other in self.members if not candidate.is_like(other)]
            self.members = sorted([candidate, *kept], key=lambda member: member.rank, reverse=True)[
                : self._size
            ]
