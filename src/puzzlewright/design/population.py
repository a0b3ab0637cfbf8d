"""The best levels found so far, no two of them alike."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from operator import xor

from puzzlewright.design.roles import union
from puzzlewright.design.tightening import legend_rows
from puzzlewright.engine import Board, count_moves, parse_moves
from puzzlewright.search import Result

_FEW_CELLS = 3
_RUN, _SHARED = 5, 0.5
"""Two levels are alike if they share this much of their changes, or of their runs of five moves."""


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
        return legend_rows(self.board)


@dataclass(eq=False)
class Candidate:
    variation: Variation
    result: Result
    steps: int
    touched: int
    """A bitboard of the cells that change along its solution."""
    novelty: int
    """A bit for each object in each cell, set where it differs from the given level."""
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

    def is_twin(self, other: "Candidate") -> bool:
        """They differ in a few cells, or are solved in much the same way."""
        mine, theirs = self.variation.board, other.variation.board
        differing = union(map(xor, mine.bitboards, theirs.bitboards))
        if (
            mine.width == theirs.width
            and mine.height == theirs.height
            and differing.bit_count() <= _FEW_CELLS
        ):
            return True
        return len(self._runs & other._runs) >= _SHARED * len(self._runs | other._runs)

    def is_relative(self, other: "Candidate") -> bool:
        """They are twins, or were made from the given level by much the same changes."""
        shared, either = self.novelty & other.novelty, self.novelty | other.novelty
        return shared.bit_count() > _SHARED * either.bit_count() or self.is_twin(other)


class Population:
    """A newcomer competes with those that it is like, so one good level cannot fill it with its kin."""

    def __init__(self, size: int, are_alike: Callable[[Candidate, Candidate], bool]) -> None:
        self._size, self._are_alike = size, are_alike
        self.members: list[Candidate] = []
        """Best first."""

    def would_take(self, candidate: Candidate) -> bool:
        """A tie goes to the newcomer, which lets a search cross level ground."""
        better = [other for other in self.members if other.rank > candidate.rank]
        return len(better) < self._size and not any(self._are_alike(candidate, other) for other in better)

    def offer(self, candidate: Candidate) -> None:
        if self.would_take(candidate):
            kept = [candidate, *(other for other in self.members if not self._are_alike(candidate, other))]
            kept.sort(key=lambda member: member.rank, reverse=True)
            self.members = kept[: self._size]


class Selection:
    """What is shown: no two relatives if there is the choice, and never twins."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._first_choice = Population(size, Candidate.is_relative)
        self._reserve = Population(2 * size, Candidate.is_twin)
        self.members: list[Candidate] = []
        """Best first."""

    def would_take(self, candidate: Candidate) -> bool:
        has_gap = len(self.members) < self._size
        return self._first_choice.would_take(candidate) or (has_gap and self._reserve.would_take(candidate))

    def offer(self, candidate: Candidate) -> None:
        self._first_choice.offer(candidate)
        self._reserve.offer(candidate)
        chosen = [*self._first_choice.members]
        for other in self._reserve.members:
            if len(chosen) < self._size and not any(map(other.is_twin, chosen)):
                chosen.append(other)
        self.members = sorted(chosen, key=lambda member: member.rank, reverse=True)
