"""The pool from which a course is chosen.

It keeps the cleanest levels for each set of mechanics and each grade of difficulty (MAP-Elites), so the
simplest level for a mechanic is as safe as the hardest. Over half of the time goes to making the hardest
levels harder. The rest goes to starting afresh, and to looking for sets of mechanics that have no level yet.
"""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Callable
from random import Random
from typing import TypeAlias

from puzzlewright.design.breeding import PATIENCE, Breeder
from puzzlewright.design.course import course_length, plan_course
from puzzlewright.design.evolution import LAST_SHARE, Pick
from puzzlewright.design.judging import Judge, seems_hard, seems_hard_and_quick
from puzzlewright.design.layouts import Layouts
from puzzlewright.design.population import Candidate, Population
from puzzlewright.design.reduction import grade

Topics: TypeAlias = frozenset[str]

_CLIMBING, _FRESH = 0.6, 0.25
"""The share of the time that goes to the hardest levels, and of the other batches that have no parent."""
_SLOW = 0.003
"""Seconds to solve a level."""
_COPY = 0.75
"""What a level counts for while it is still like one of the author's."""
_HARDEST, _KEPT = 6, 0.75
_BORROWING, _LEAD = (0.15, 0.3), 1.2
"""The share of the time after which it borrows, with no level and with some, unless it has this lead."""


class Archive(Breeder):
    closing_share = 0.3

    def __init__(
        self,
        judge: Judge,
        layouts: Layouts,
        difficulties: tuple[float, float],
        rng: Random,
        count: int | None,
        share_spent: Callable[[], float],
    ) -> None:
        super().__init__(judge, layouts, difficulties, rng)
        self._count, self._share_spent = count, share_spent
        self._hardest = Population(_HARDEST)
        self._elites: dict[tuple[Topics, int], list[Candidate]] = defaultdict(list)
        """Those that have yet to be reduced."""
        self._reduced: list[Candidate] = []
        self._borrowed: list[Candidate] = []
        self._picks, self._batches = Counter[Topics](), 0
        self._spent, self._mark, self._is_climbing = [0.0, 0.0], 0.0, False
        self._has_closed = False
        self.course: list[Candidate] = []
        self.essential: set[str] = set()
        """The mechanics that are so to some level."""

    def solve_seconds(self, seconds: float) -> float:
        return seconds / 1500

    def pick(self) -> Pick:
        rng, draw, families = self._rng, self._rng.random(), defaultdict(list)
        for level in (*self._unreduced(), *self._reduced, *self._borrowed):
            families[level.topics].append(level)
        self._borrow_if_behind(bool(families))
        # The shares are of the time, since a batch of a hard level can take as long as fifty others.
        self._spent[self._is_climbing] += self._share_spent() - self._mark
        self._mark, self._is_climbing = self._share_spent(), self._spent[True] < _CLIMBING * sum(self._spent)
        if self._is_climbing and (member := self._hardest.pick(rng)):
            is_slow = member.result.seconds > _SLOW
            return Pick(member, hope=seems_hard_and_quick if is_slow else seems_hard)
        if not families or draw < _FRESH * (1 if len(families) > 1 else 1.5):
            return Pick(None, explores=bool(families) and rng.random() < 0.5)
        topics = min(
            families, key=lambda some: (self._picks[some] + 1) * rng.uniform(1, 2) * (1 + len(some)) ** 0.5
        )
        self._picks[topics] += 1
        # The small ones are quick, and are where one change adds or drops a mechanic.
        member = min(rng.choices(families[topics], k=2), key=lambda level: level.result.expanded)
        others = [name for name in self._names if name not in topics]
        unseen = [name for name in others if topics | {name} not in families]
        if others and rng.random() < (0.5 if unseen else 0.1):
            return Pick(member, True, rng.choice(unseen or others))
        if rng.random() < 0.5:
            return Pick(max(families[topics], key=lambda level: level.score))
        return Pick(member, explores=True)

    def would_take(self, candidate: Candidate, pick: Pick) -> bool:
        if any(map(candidate.is_like, self._borrowed)):
            candidate.merit *= _COPY
        is_climbing = pick.member in self._hardest.members and not pick.explores
        return not is_climbing or self._hardest.would_take(candidate) or self._rng.random() < 0.3

    def offer(self, candidate: Candidate, pick: Pick) -> None:
        self._hardest.offer(candidate)
        # A reduction mostly closes the long way round a mechanic.
        candidate.topics = candidate.bearing
        if not candidate.is_proved and pick.member:
            candidate.topics &= pick.member.topics
        if not self._fits(candidate):
            return
        self.essential |= candidate.essential if candidate.is_proved else set()
        cell = self._elites[candidate.topics, grade(candidate.difficulty)]
        self._uses.update(() if cell else candidate.topics)
        alike = [other for other in cell if other.idea == candidate.idea or other.is_like(candidate)]
        if all(_clutter(candidate) <= _clutter(other) for other in alike):
            kept = [candidate, *(other for other in cell if other not in alike)]
            cell[:] = sorted(kept, key=_clutter)[: 2 + (self._count or 0) // 8]

    def waiting(self) -> Candidate | None:
        hardest = (level for level in self._hardest.members if not level.is_reduced and self._fits(level))
        plan = self._plan([*dict.fromkeys([*self._reduced, *self._unreduced(), *hardest])])
        plan = [level for level in plan if not level.is_reduced]
        if not plan or not self.course:
            return plan[0] if plan else None
        # The hardest takes the longest, so it is neither left to the end nor redone for every gain.
        is_closing = self._share_spent() > 1 - self.closing_share
        lead = (
            1
            if (is_closing and not self._has_closed) or self._share_spent() > 1 - LAST_SHARE
            else _LEAD + self.is_short()
        )
        self._has_closed = is_closing
        return plan[-1 if plan[-1].difficulty > lead * self.course[-1].difficulty else 0]

    def settle(self, candidate: Candidate, reduced: Candidate | None) -> None:
        if candidate in (cell := self._elites[candidate.topics, grade(candidate.difficulty)]):
            cell.remove(candidate)
        # A level needs its spare room to grow in. But if its spare pieces were what made it hard, it goes.
        candidate.is_reduced, self._mark = True, self._share_spent()
        if not reduced or reduced.difficulty < _KEPT * candidate.difficulty:
            self._hardest.discard(candidate)
        if reduced and reduced.difficulty < _KEPT * candidate.difficulty:
            reduced.topics = reduced.bearing
            self._hardest.offer(reduced)
        if reduced and self._fits(reduced):
            self._reduced.append(reduced)
            self.essential |= reduced.essential
            for level in self._reduced:
                # A mechanic that only hinders, as ice may, is never essential. It need only bear on a level.
                level.topics = level.essential | (level.bearing - self.essential)
            self.course = self._plan(self._reduced)

    def is_short(self) -> bool:
        return len(self.course) < (self._count or course_length(self._reduced))

    def _unreduced(self) -> list[Candidate]:
        return [level for cell in self._elites.values() for level in cell]

    def _borrow_if_behind(self, has_levels: bool) -> None:
        """The author's levels become parents only if random boards lead nowhere, or to nothing as hard."""
        self._batches += 1
        is_barren = self._batches > PATIENCE and not self._hardest.members
        if (
            self._borrowed
            or not self.authors
            or not (is_barren or self._share_spent() > _BORROWING[has_levels])
        ):
            return
        usual = min(self._high / _LEAD, statistics.median(level.difficulty for level in self.authors))
        if not any(self._fits(level) and level.difficulty > _LEAD * usual for level in self._hardest.members):
            self._borrowed = self.authors
            for level in self.authors:
                level.topics, level.merit = level.bearing, _COPY * level.merit
                self._hardest.offer(level)

    def _plan(self, levels: list[Candidate]) -> list[Candidate]:
        # A bare walk is a level only in a game that has nothing else.
        levels = [level for level in levels if level.topics or level.assessment.actions > 1] or levels
        teaches = self._low <= 0 and self._high == math.inf
        return plan_course(
            levels,
            self._count or course_length(levels),
            teaches=teaches,
            may_tie=bool(self._judge.game.definition.labels),
        )


def _clutter(level: Candidate) -> float:
    return level.pieces + (level.result.length or 0) / 5 + 2 * len(level.bearing - level.essential)
