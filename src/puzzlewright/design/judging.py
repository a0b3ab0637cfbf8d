"""Holds the levels that a search makes to what the author asks for."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from random import Random
from typing import Any, TypeAlias

from puzzlewright.design.conventions import Conventions
from puzzlewright.design.deadline import Deadline
from puzzlewright.design.mechanics import Mechanics, without_lines
from puzzlewright.design.needs import lines_of, solve_without, uses
from puzzlewright.design.population import Candidate
from puzzlewright.design.reduction import Reduction, grade_floor, is_by_chance
from puzzlewright.engine import Board, Game
from puzzlewright.engine.official import official_objection
from puzzlewright.search import Limits, Result, Verdict, solve, solve_many

Solved: TypeAlias = tuple[Board, Result]

SEEDS_TRIED = 40
_HOLLOW, _BYPASSED, _UNUSED = 0.25, 0.5, 1.0
"""The shortfall for a need or a mechanic: if the level is as long without its rules, if it can be won
without them, and if the shortest solution does not even use them."""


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
    lengths: tuple[int, float] = (2, math.inf)
    most_pieces: float = math.inf
    size: tuple[int, int] | None = None
    least_difficulty: float = 0.0
    """A reduction stops there."""
    given: Board | None = None
    """The level that is varied. With none, a reduction takes the spare floor and walls too."""
    measures_all: bool = False
    """The score is the caller's, so nothing tells beforehand which children are worth measuring."""

    def length_shortfall(self, length: int) -> float:
        return max(0.0, 1 - length / self.lengths[0], length / self.lengths[1] - 1)


class Judge:
    def __init__(
        self, game: Game, conventions: Conventions, criteria: Criteria, outside: frozenset[int] = frozenset()
    ) -> None:
        self.game, self.conventions, self.criteria, self._outside = game, conventions, criteria, outside

    def count_pieces(self, board: Board) -> int:
        roles, garden = self.conventions.roles, self.conventions.garden
        placed = roles.placed(board, self._outside)
        return sum(not piece & roles.player and board.cells[index] != garden for index, piece in placed)

    def shortlist(
        self, children: list[Solved], parent: Candidate | None, most: int, rng: Random | None
    ) -> list[Solved]:
        """To measure a child costs as much as to solve dozens. So only a few are, each with other moves.

        They are the longest with the most states or, given `rng`, any.
        """
        if self.criteria.measures_all or (parent and parent.shortfall and self.criteria.needs):
            return children

        def promise(child: Solved) -> tuple[float, float]:
            length = child[1].length or 1
            hope = rng.random() if rng else length * math.log2(2 + child[1].expanded / length)
            return -self.criteria.length_shortfall(length), hope

        chosen: dict[str | None, Solved] = {}
        for board, result in sorted(children, key=promise, reverse=True):
            if len(chosen) < most and result.moves not in chosen:
                # A new piece that leaves the length as it was is spare.
                is_as_long = parent and result.length == parent.result.length
                if not (parent and is_as_long and self.count_pieces(board) > parent.pieces):
                    chosen[result.moves] = board, result
        return [*chosen.values()]

    def measure(self, board: Board, result: Result) -> Candidate:
        """What the solution uses counts as needed and as essential, until `prove` has its say."""
        criteria, found = self.criteria, Candidate(self.game, board, result, self.criteria.seed)
        found.pieces = self.count_pieces(board)
        found.score = criteria.score(found)
        found.essential = frozenset(
            name for name, lines in criteria.mechanics.items() if lines & found.assessment.fired
        )
        found.bearing = found.essential
        width, height = criteria.size or (board.width, board.height)
        found.shortfall = (
            criteria.length_shortfall(result.length or 0)
            + max(0, found.pieces - criteria.most_pieces)
            + abs(board.width - width)
            + abs(board.height - height)
            + _UNUSED * len(criteria.essential - found.essential)
            + _UNUSED * sum(not uses(self.game, found.solution, need) for need in criteria.needs)
        )
        return found

    def prove(self, candidates: list[Candidate], limits: Limits) -> list[Candidate]:
        """Settles their needs and what is essential. Leaves out those for which a limit left that open."""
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
        for name, lines in criteria.mechanics.items():
            for candidate, result in self._without(
                lines, [one for one in candidates if name in one.essential], limits
            ).items():
                if result.moves is not None:
                    candidate.essential -= {name}
                    candidate.bearing -= {name} if result.length == candidate.result.length else set()
                    candidate.shortfall += _BYPASSED * (name in criteria.essential)
                elif result.verdict != Verdict.UNSOLVABLE:
                    candidates = [other for other in candidates if other is not candidate]
        return candidates

    def reduce(self, candidate: Candidate, limits: Limits, deadline: Deadline) -> Candidate | None:
        """The level without what it can spare. None if it must not be shown."""
        criteria, reduced, least = self.criteria, candidate, 0.0

        def accepts(board: Board, result: Result) -> bool:
            nonlocal reduced
            found = self.measure(board, result)
            if least and found.difficulty < least:
                return False
            if (
                self.prove([found], limits)
                and found.essential == candidate.essential
                and self._vouch(found, limits)
            ):
                reduced = found
            return reduced is found

        if not self._vouch(candidate, limits):
            return None
        search: dict[str, Any] = {**criteria.search, "state_limit": limits.state_limit}
        locked = criteria.locked | self._outside
        reduction = Reduction(
            self.game,
            self.conventions,
            candidate.board,
            candidate.result,
            accepts,
            locked,
            deadline,
            criteria.seed,
            search,
        )
        given = criteria.given
        if given and (given.width, given.height) == (candidate.board.width, candidate.board.height):
            reduction.restore_walls(given)
            while reduction.remove_pieces():
                pass
            reduction.fill_pockets()
        while not given:
            # A piece goes even if it makes the level harder, or the search would gather decoys.
            before, least = reduction.board, 0
            reduction.fill_pockets()
            reduction.remove_pieces()
            least = max(grade_floor(reduced.difficulty), min(reduced.difficulty, criteria.least_difficulty))
            reduction.fill_unused_floor()
            while reduction.fill_floor() or (not criteria.size and reduction.trim()):
                pass
            reduction.remove_inner_walls()
            if reduction.board is before:
                break
        reduced.is_reduced = True
        return reduced

    def _without(
        self, lines: frozenset[int], candidates: list[Candidate], limits: Limits
    ) -> Mapping[Candidate, Result]:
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
        if official_objection(game, board, candidate.moves, seed):
            return False
        if not is_by_chance(game, candidate.result):
            return True
        candidate.seeds = seeds = tuple(dict.fromkeys([seed, *map(str, range(1, SEEDS_TRIED + 1))]))
        results = (solve(game, board, limits=limits, seed=other, want="any") for other in seeds[1:])
        return all(result.verdict == Verdict.SOLVED for result in results)


def _boards(candidates: list[Candidate]) -> list[Board]:
    return [candidate.board for candidate in candidates]
