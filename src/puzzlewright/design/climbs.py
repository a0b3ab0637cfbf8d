"""The pool that fills a data set.

A random board climbs until it is as hard as is wanted. Then it drifts at that height, which is much quicker
than to climb again, and gives another level whenever nearly half of its pieces have moved.
"""

import math
from collections import deque
from dataclasses import dataclass, field, replace
from random import Random

from puzzlewright.design.breeding import PATIENCE, Breeder
from puzzlewright.design.evolution import Pick
from puzzlewright.design.judging import Judge, Solved, seems_hard_and_quick
from puzzlewright.design.layouts import Layouts
from puzzlewright.design.population import Candidate, Population
from puzzlewright.design.roles import union
from puzzlewright.engine import Board
from puzzlewright.language.rules import members

_LINES, _MOST_KIN = 1, 30
"""The lines under way, and the levels that one may give."""
_SOWINGS, _HASTE = 3, 4
"""The batches of random boards from which a line starts, and how much sooner a poor line is given up."""
_MOVED = 0.44
"""The share of its pieces that a level must have in other places than any of its kin."""
_YIELDING, _STATE_COST = 0.03, 0.05
"""In shares of the difficulty wanted: for each idle batch, and for each doubling of a level's states."""
_QUICK_SOLVE, _SLOW_SOLVE = 0.002, 0.1
"""In seconds. Levels are kept quick to solve, unless that keeps them too easy."""


@dataclass(eq=False)
class _Line:
    level: Candidate
    given: list[Candidate] = field(default_factory=list)
    idle: int = 0
    """The batches since it last gained."""


class Climbs(Breeder):
    closing_share = 1.0

    def __init__(
        self, judge: Judge, layouts: Layouts, difficulties: tuple[float, float], rng: Random
    ) -> None:
        super().__init__(judge, layouts, difficulties, rng)
        self.aim = math.inf
        self.finished = deque[Candidate]()
        self._lines: list[_Line] = []
        self._starts = Population(_LINES)
        self._barren, self._solve_seconds = 0, _QUICK_SOLVE

    def solve_seconds(self, seconds: float) -> float:
        return self._solve_seconds

    def pick(self) -> Pick:
        if len(self._lines) < _LINES:
            self._barren += 1
            if self._starts.members and self._barren > _SOWINGS:
                self._lines.append(_Line(self._starts.members.pop(0)))
                self._barren = 0
            elif self._barren > PATIENCE and self.authors:
                # Random boards of this game are hardly ever solvable.
                level = self._rng.choice(self.authors)
                self._lines.append(_Line(replace(level), [level]))
            else:
                return Pick(None)
        line = self._rng.choice(self._lines)
        line.idle += 1
        if line.level.shortfall:
            line.idle += _HASTE
            return Pick(line.level, measured=2)
        line.idle += _HASTE * (line.level.difficulty < 0.7 * self.aim < math.inf)
        usual = seems_hard_and_quick((line.given[-1].board, line.given[-1].result)) if line.given else 0

        def hope(child: Solved) -> float:
            if not usual or self._moved(line.level.board, line) >= 1:
                return seems_hard_and_quick(child) * min(1, self._moved(child[0], line))
            return min(seems_hard_and_quick(child) / usual, 1.1) + self._moved(child[0], line)

        return Pick(line.level, hope=hope, measured=2)

    def would_take(self, candidate: Candidate, pick: Pick) -> bool:
        if pick.member is None:
            return self._starts.would_take(candidate)
        line = self._line_of(pick.member)
        if line is None:
            return False
        shortfall, merit = self._merit(line.level, line)
        # The longer a drift has been stuck, the more it may give up to move on.
        return self._merit(candidate, line) > (shortfall, merit - _YIELDING * line.idle * bool(line.given))

    def offer(self, candidate: Candidate, pick: Pick) -> None:
        if pick.member is None:
            self._starts.offer(candidate)
        elif self.would_take(candidate, pick) and (line := self._line_of(pick.member)):
            line.level, line.idle = candidate, 0

    def waiting(self) -> Candidate | None:
        for line in [*self._lines]:
            is_ready = line.level.difficulty >= self.aim or line.idle > PATIENCE
            if is_ready and self._novelty(line.level, line) >= 1 and self._fits(line.level):
                return line.level
            if line.idle > PATIENCE:
                self._give_up(line)
        return None

    def settle(self, candidate: Candidate, reduced: Candidate | None) -> None:
        line = self._line_of(candidate)
        assert line
        is_stuck = line.idle > PATIENCE
        if reduced and reduced.difficulty < self.aim and not is_stuck:
            # Its spare pieces were what made it hard.
            line.level = reduced
            return
        if reduced and self._fits(reduced):
            self._uses.update(reduced.essential)
            self.finished.append(reduced)
        if is_stuck or not reduced:
            self._give_up(line)
        elif len(line.given) + 1 >= _MOST_KIN:
            self._lines.remove(line)
        line.given.append(reduced or candidate)
        line.level = reduced or candidate

    def is_short(self) -> bool:
        return False

    def _line_of(self, level: Candidate) -> _Line | None:
        return next((line for line in self._lines if line.level is level), None)

    def _give_up(self, line: _Line) -> None:
        self._lines.remove(line)
        if not line.given and self.aim < math.inf and line.level.result.seconds > self._solve_seconds / 2:
            self._solve_seconds = min(_SLOW_SOLVE, 1.3 * self._solve_seconds)

    def _merit(self, level: Candidate, line: _Line) -> tuple[float, float]:
        if self.aim == math.inf or level.difficulty > self._high:
            return -level.shortfall, level.score if self.aim == math.inf else -level.difficulty
        height = min(level.difficulty / max(self.aim, 1), 1)
        return -level.shortfall, 0 if level.shortfall else height + self._novelty(
            level, line
        ) - _STATE_COST * math.log2(1 + level.result.expanded)

    def _novelty(self, level: Candidate, line: _Line) -> float:
        """1 if it is far enough from all that its line has given."""
        moved = self._moved(level.board, line)
        return 0.8 if moved >= 1 and any(map(level.is_like, line.given)) else moved

    def _moved(self, board: Board, line: _Line) -> float:
        conventions = self._judge.conventions
        things = [*members(union(conventions.kinds) & ~(conventions.garden or 0) & board.objects)]
        wanted = max(1, _MOVED * sum(board.bitboards[thing].bit_count() for thing in things))
        # Boards of different sizes number their cells differently, so the pieces are compared as points.
        mine = {
            (thing, divmod(index, board.height))
            for thing in things
            for index in members(board.bitboards[thing])
        }
        moved = wanted
        for other in (level.board for level in line.given):
            same = sum(
                other.bitboards[thing] >> x * other.height + y & 1
                for thing, (x, y) in mine
                if y < other.height
            )
            moved = min(moved, len(mine) - same)
        return moved / wanted
