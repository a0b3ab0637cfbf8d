"""Holds the levels that a search makes to what the author asks for."""

import math
from collections import Counter
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, TypeAlias

from puzzlewright.design.conventions import Conventions
from puzzlewright.design.deadline import Deadline
from puzzlewright.design.mechanics import Mechanics, without_lines
from puzzlewright.design.needs import lines_of, solve_without, uses
from puzzlewright.design.population import Candidate
from puzzlewright.design.reduction import Reduction, as_rated, grade_floor, is_by_chance
from puzzlewright.design.roles import union
from puzzlewright.engine import Board, Game
from puzzlewright.language.rules import members
from puzzlewright.search import Limits, Result, Verdict, solve, solve_many

Solved: TypeAlias = tuple[Board, Result]

SEEDS_TRIED = 40
_THRIFT = 0.15
_HOLLOW, _BYPASSED, _UNUSED = 0.25, 0.5, 1.0
"""The shortfall for a need or a mechanic: if the level is as long without its rules, if it can be won
without them, and if the shortest solution does not even use them."""


def seems_hard(child: Solved) -> float:
    """From the search alone: a solution that is long and winding, among many states."""
    length, turns = child[1].length or 1, sum(1 for _ in groupby(child[1].moves or ""))
    return (length + 2 * turns) * math.log2(2 + child[1].expanded / length)


def seems_hard_and_quick(child: Solved) -> float:
    """Of two that seem as hard, the one with fewer states has quicker children."""
    return float(seems_hard(child) / (1 + child[1].expanded) ** _THRIFT)


@dataclass(frozen=True)
class Criteria:
    """What the author asks for."""

    score: Callable[[Candidate], float]
    search: dict[str, Any]
    seed: str
    locked: frozenset[int] = frozenset()
    needs: tuple[str, ...] = ()
    mechanics: Mechanics = field(default_factory=dict)
    """Those of which it is to be proved whether they are essential."""
    essential: frozenset[str] = frozenset()
    """Those of them that must be."""
    inessential: frozenset[str] = frozenset()
    """And those that must not."""
    lengths: tuple[int, float] = (2, math.inf)
    most_pieces: float = math.inf
    size: tuple[int, int] | None = None
    least_difficulty: float = 0.0
    """A reduction stops there."""
    given: Board | None = None
    """The level that is varied. With none, a reduction takes the spare floor and walls too."""
    measures_all: bool = False
    """The score is the caller's, so nothing tells beforehand which children are worth measuring."""

    @property
    def named(self) -> frozenset[str]:
        return self.essential | self.inessential

    def length_shortfall(self, length: int) -> float:
        return max(0.0, 1 - length / self.lengths[0], length / self.lengths[1] - 1)


class Judge:
    def __init__(
        self, game: Game, conventions: Conventions, criteria: Criteria, outside: frozenset[int] = frozenset()
    ) -> None:
        self.game, self.conventions, self.criteria, self._outside = game, conventions, criteria, outside
        self._open = Counter[str]()
        """For each mechanic, how much more often a limit has left it open than not."""

    def count_pieces(self, board: Board) -> int:
        roles, garden = self.conventions.roles, self.conventions.garden
        placed = roles.placed(board, self._outside)
        return sum(not piece & roles.player and board.cells[index] != garden for index, piece in placed)

    def shortlist(
        self, children: list[Solved], parent: Candidate | None, most: int, hope: Callable[[Solved], float]
    ) -> list[Solved]:
        """To measure a child costs as much as to solve dozens. So only a few are, each with other moves."""
        if self.criteria.measures_all or (parent and parent.shortfall and self.criteria.needs):
            return children

        def promise(child: Solved) -> tuple[float, float]:
            miscount = self.conventions.miscount(child[0]) if parent is None or parent.shortfall else 0
            return -self.criteria.length_shortfall(child[1].length or 1) - miscount, hope(child)

        chosen: dict[str | None, Solved] = {}
        for board, result in sorted(children, key=promise, reverse=True):
            if len(chosen) < most and result.moves not in chosen:
                # A new piece that leaves the length as it was is spare.
                is_as_long = parent and result.length == parent.result.length
                if not (
                    parent
                    and is_as_long
                    and not parent.shortfall
                    and self.count_pieces(board) > parent.pieces
                ):
                    chosen[result.moves] = board, result
        return [*chosen.values()]

    def measure(self, board: Board, result: Result) -> Candidate:
        """What the solution uses counts as needed and as essential, until `prove` has its say."""
        criteria, found = self.criteria, Candidate(self.game, board, result, self.criteria.seed)
        found.pieces = self.count_pieces(board)
        found.merit = criteria.score(found)
        found.essential = frozenset(
            name for name, lines in criteria.mechanics.items() if lines & found.assessment.fired
        )
        found.bearing = found.essential
        width, height = criteria.size or (board.width, board.height)
        found.shortfall = (
            criteria.length_shortfall(result.length or 0)
            + (
                max(0, found.pieces - criteria.most_pieces)
                if criteria.given
                else self._count_idle(found) + self.conventions.miscount(board)
            )
            + abs(board.width - width)
            + abs(board.height - height)
            + _UNUSED * len(criteria.essential - found.essential)
            + _UNUSED * sum(not uses(self.game, found.solution, need) for need in criteria.needs)
        )
        return found

    def prove(self, candidates: list[Candidate], limits: Limits, only: Container[str] | None = None) -> None:
        """Settles their needs, and which mechanics are essential, of all or `only` some."""
        criteria, seed = self.criteria, self.criteria.seed
        for need in criteria.needs:
            for candidate, result in zip(
                candidates, solve_without(self.game, _boards(candidates), need, limits, seed), strict=True
            ):
                candidate.shortfall += _BYPASSED * (result.verdict != Verdict.UNSOLVABLE)
        # A crate that cannot help sliding over one patch of ice needs the slide, yet is no puzzle about it.
        for lines in filter(None, (lines_of(self.game, need) for need in criteria.needs)):
            for candidate, result in self._without(
                lines, [one for one in candidates if not one.shortfall], limits
            ).items():
                candidate.shortfall += _HOLLOW * (result.length == candidate.result.length)
        fired = {candidate: len(candidate.bearing) for candidate in candidates}
        for name in (name for name in criteria.mechanics if only is None or name in only):
            users = [one for one in candidates if name in one.essential]
            if only is None and self._open[name] > 2 and name not in criteria.named:
                # Without some rules, such as those that tidy up, a search has no end.
                results = dict.fromkeys(users, Result(Verdict.UNKNOWN))
            else:
                results = self._without(criteria.mechanics[name], users, limits)
                for result in results.values():
                    self._open[name] += 1 if result.verdict == Verdict.UNKNOWN else -1
            for candidate, result in results.items():
                candidate.shortfall += _BYPASSED * (name in criteria.inessential and result.moves is None)
                if result.verdict != Verdict.UNSOLVABLE:
                    candidate.essential -= {name}
                    candidate.bearing -= {name} if result.length in (None, candidate.result.length) else set()
                    candidate.shortfall += _BYPASSED * (name in criteria.essential)
        for candidate in candidates if only is None else ():
            candidate.is_proved, candidate.in_passing = (
                True,
                min(3, fired[candidate] - len(candidate.bearing)),
            )

    def reduce(self, candidate: Candidate, limits: Limits, deadline: Deadline) -> Candidate | None:
        """The level without what it can spare. None if it must not be shown."""
        criteria, reduced, least = self.criteria, candidate, 0.0

        # The other mechanics are settled once, at the end.
        kept = (
            criteria.essential
            | criteria.inessential
            | (candidate.essential if candidate.is_proved else set())
        )

        def accepts(board: Board, result: Result) -> bool:
            nonlocal reduced
            found, needed = self.measure(board, result), kept - criteria.inessential
            if found.essential >= needed and (not least or found.difficulty >= least):
                self.prove([found], limits, kept)
                reduced = found if found.essential >= needed and self._vouch(found, limits) else reduced
            return reduced is found

        result = as_rated(self.game, candidate.board, candidate.result, deadline, criteria.seed)
        if not accepts(candidate.board, result):
            return None
        search: dict[str, Any] = {**criteria.search, "state_limit": limits.state_limit}
        locked = criteria.locked | self._outside
        reduction = Reduction(
            self.game,
            self.conventions,
            candidate.board,
            result,
            accepts,
            locked,
            deadline,
            criteria.seed,
            search,
        )
        given = criteria.given
        if given and (given.width, given.height) == (candidate.board.width, candidate.board.height):
            reduction.restore_walls(given)
            for _ in reduction.rounds():
                reduction.remove_pieces()
                reduction.wall_up_pieces()
            reduction.fill_pockets()
        for number, _ in enumerate(() if given else reduction.rounds()):
            # A piece goes even if it makes the level harder, or the search would gather decoys.
            least = 0
            reduction.fill_pockets()
            reduction.remove_pieces()
            reduction.wall_up_pieces()
            least = max(grade_floor(reduced.difficulty), min(reduced.difficulty, criteria.least_difficulty))
            if not number:
                reduction.fill_unused_floor()
            reduction.fill_floor()
            while not criteria.size and reduction.trim():
                pass
            reduction.remove_inner_walls()
        reduced.is_reduced = True
        rest = criteria.mechanics.keys() - kept
        if rest:
            self.prove([reduced], limits, rest)
        return reduced

    def _count_idle(self, candidate: Candidate) -> int:
        """Where every level has four crates, three of them must not sit out the game on their targets."""
        roles, counts = self.conventions.roles, self.conventions.counts
        fixed = union(piece for count in counts if count.allowed[0] for piece in count.plus)
        things = members(fixed & roles.goals & roles.changing)
        return sum((candidate.board.bitboards[thing] & ~candidate.touched).bit_count() for thing in things)

    def _without(
        self, lines: frozenset[int], candidates: list[Candidate], limits: Limits
    ) -> dict[Candidate, Result]:
        if not candidates:
            return {}
        game, seed = without_lines(self.game, lines), self.criteria.seed
        return dict(
            zip(
                candidates,
                solve_many(game, _boards(candidates), limits=limits, seed=seed, strategy="bfs"),
                strict=True,
            )
        )

    def _vouch(self, candidate: Candidate, limits: Limits) -> bool:
        """It meets the criteria, and a player wins it on the official engine, and with other seeds too."""
        game, seed, board = self.game, self.criteria.seed, candidate.board
        if candidate.shortfall or not self.conventions.roles.can_write(board):
            return False
        if candidate.result.official:
            return False
        if not is_by_chance(game, candidate.result):
            return True
        candidate.seeds = seeds = tuple(dict.fromkeys([seed, *map(str, range(1, SEEDS_TRIED + 1))]))
        results = (solve(game, board, limits=limits, seed=other, want="any") for other in seeds[1:])
        return all(result.verdict == Verdict.SOLVED for result in results)


def _boards(candidates: list[Candidate]) -> list[Board]:
    return [candidate.board for candidate in candidates]
