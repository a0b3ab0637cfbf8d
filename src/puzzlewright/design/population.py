"""A level that a search has solved, and the best of such levels, no two alike."""

from dataclasses import dataclass
from functools import cached_property
from operator import xor
from random import Random

from puzzlewright.design.rating import Assessment, assess
from puzzlewright.design.roles import union
from puzzlewright.engine import Board, Game, parse_moves
from puzzlewright.engine.replay import Replay, replay
from puzzlewright.search import Result

_FAVOUR = 0.6
"""Each member is this much as likely to be picked as the one before it."""
_IN_PASSING = 0.1
_FEW_CELLS = 3
_RUN, _SHARED = 5, 0.4
"""Two levels are alike if their solutions share this much of their runs of five moves."""


@dataclass(eq=False)
class Candidate:
    """A `Judge` and a pool fill in the fields that have defaults."""

    game: Game
    board: Board
    result: Result
    seed: str
    pieces: int = 0
    merit: float = 0.0
    in_passing: int = 0
    """The mechanics that act in it to no effect, as a clock may."""
    shortfall: float = 0.0
    """How far it is from the author's bounds and needs. At 0 it meets them all."""
    essential: frozenset[str] = frozenset()
    bearing: frozenset[str] = frozenset()
    """The mechanics without which its shortest solution has another length. The essential ones are such."""
    topics: frozenset[str] = frozenset()
    """What a course takes it to be about."""
    seeds: tuple[str, ...] | None = None
    is_proved: bool = False
    """Until then, every mechanic that acts in it counts as essential."""
    is_reduced: bool = False
    is_stretched: bool = False
    """Its positions that are farthest from a win have been tried."""
    stand_in: "Candidate | None" = None
    """A descendant that is nearly as good, from which the search for a better one goes on."""

    @property
    def moves(self) -> str:
        return self.result.moves or ""

    @property
    def score(self) -> float:
        return self.merit - _IN_PASSING * self.in_passing * abs(self.merit)

    @property
    def rank(self) -> tuple[float, float]:
        return -self.shortfall, self.score

    @cached_property
    def solution(self) -> Replay:
        return replay(self.game, self.board, self.moves, self.seed)

    @cached_property
    def assessment(self) -> Assessment:
        return assess(self.game, self.board, self.moves, self.seed)

    @property
    def difficulty(self) -> float:
        return self.assessment.difficulty

    @cached_property
    def touched(self) -> int:
        """A bitboard of the cells that change along its solution."""
        return self.assessment.touched if "assessment" in vars(self) else union(self.solution.changes())

    @cached_property
    def idea(self) -> tuple[tuple[frozenset[str], int | str], ...]:
        """Its actions' mechanics and directions, with repeats collapsed. A mirror image keeps it."""
        moves, ways, steps = (
            parse_moves(self.moves),
            dict[str, int](),
            list[tuple[frozenset[str], int | str]](),
        )
        for index, mechanics in self.assessment.acts:
            if (move := moves[index]) in "UDLR" and move not in ways:
                ways |= {move: len(ways), "DURL"["UDLR".index(move)]: len(ways) + 1}
            if steps[-1:] != [step := (mechanics, ways.get(move, move))]:
                steps.append(step)
        return tuple(steps)

    @cached_property
    def _runs(self) -> set[tuple[str, ...]]:
        moves = parse_moves(self.moves)
        return {moves[at : at + _RUN] for at in range(max(1, len(moves) - _RUN + 1))}

    @property
    def variety(self) -> float:
        """Below 1 if its solution mostly repeats itself, as in waiting for two patrols to line up."""
        return min(1.0, 2 * (len(self._runs) + _RUN) / ((self.result.length or 0) + 1))

    def is_like(self, other: "Candidate") -> bool:
        """They differ in a few cells, or are solved in much the same way."""
        mine, theirs = self.board, other.board
        is_as_large = (mine.width, mine.height) == (theirs.width, theirs.height)
        if is_as_large and union(map(xor, mine.bitboards, theirs.bitboards)).bit_count() <= _FEW_CELLS:
            return True
        shared = len(self._runs & other._runs)
        return shared >= _SHARED * (len(self._runs) + len(other._runs) - shared)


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

    def discard(self, candidate: Candidate) -> None:
        self.members = [member for member in self.members if member is not candidate]

    def pick(self, rng: Random) -> Candidate | None:
        weights = [_FAVOUR**place for place in range(len(self.members))]
        return rng.choices(self.members, weights)[0] if self.members else None
