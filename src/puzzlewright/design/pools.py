"""The pools of `generate`: an archive from which a course is chosen, and the climbs that fill a data set."""

import math
import statistics
from collections import Counter, deque
from collections.abc import Callable, Iterable
from random import Random

from puzzlewright.design.changes import Changes
from puzzlewright.design.course import course_length, plan_course
from puzzlewright.design.evolution import Pick
from puzzlewright.design.judging import Judge
from puzzlewright.design.layouts import Layouts
from puzzlewright.design.population import Candidate, Population
from puzzlewright.design.reduction import grade
from puzzlewright.engine import Board

_RESIZING, _NEW_KINDS = 0.1, 0.4
"""How often a batch changes the board's size, and how often it may bring in a mechanic's pieces."""
_FRESH, _EXPLORING = 0.1, 0.35
"""The shares of the batches that have no parent, and that look for other combinations."""
_HARDEST = 6
_BORROWING, _LEAD = (0.15, 0.35), 1.1
"""The share of the time after which it borrows, with no level and with some, unless it has this lead."""
_CLIMBERS, _PATIENCE = 3, 40
"""A climb ends after so many batches that gain nothing."""


class _Breeder:
    """What both pools do: make boards, and keep the author's own levels out."""

    def __init__(
        self, judge: Judge, layouts: Layouts, difficulties: tuple[float, float], rng: Random
    ) -> None:
        self._judge, self._layouts, self._rng = judge, layouts, rng
        self._low, self._high = difficulties
        self.authors: list[Candidate] = []
        self._uses = Counter[str]()
        """For each mechanic, the levels kept in which it is essential."""

    def children(self, parent: Candidate | None, count: int) -> Iterable[Board | None]:
        layouts, criteria, rng = self._layouts, self._judge.criteria, self._rng
        names = [*criteria.mechanics]
        scarce = rng.choices(names, [1 / (2 + self._uses[name]) for name in names], k=2) if names else []
        focus = [*sorted(criteria.essential), *scarce[: rng.choice((0, 1, 1, 1, 2))]]
        if parent is None:
            return layouts.fresh(count, focus)
        is_misfit = criteria.size not in (None, (parent.board.width, parent.board.height))
        if rng.random() < (0.6 if is_misfit else _RESIZING) and (boards := layouts.resized(parent.board)):
            return boards
        kinds = [piece for name in focus for piece in layouts.pieces_of[name]] + rng.sample(
            layouts.kinds, bool(layouts.kinds)
        )
        changes = Changes(
            self._judge.conventions,
            parent.board,
            rng,
            locked=layouts.frame(parent.board),
            touched=parent.touched,
            kinds=kinds if parent.shortfall or rng.random() < _NEW_KINDS else (),
            room=max(0, criteria.most_pieces - parent.pieces),
        )
        return [changes.child() for _ in range(count)]

    def _fits(self, candidate: Candidate) -> bool:
        is_copy = any(candidate.is_like(other) for other in self.authors)
        return not candidate.shortfall and self._low <= candidate.difficulty <= self._high and not is_copy


class Archive(_Breeder):
    """Keeps the cleanest levels for each set of mechanics and each grade of difficulty (MAP-Elites).

    So the simplest level for a mechanic is as safe as the hardest. Half of the work goes to the hardest.
    """

    fewest_solves, closing_share = 1500, 0.35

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
        self._count, self._hardest = count, Population(_HARDEST)
        self._elites: dict[frozenset[str], dict[int, list[Candidate]]] = {}
        self._picks = Counter[frozenset[str]]()
        self._reduced: list[Candidate] = []
        self.course: list[Candidate] = []
        self.essential: set[str] = set()
        """The mechanics that are so to some level."""
        self._share_spent, self._batches, self._has_borrowed = share_spent, 0, False

    def pick(self) -> Pick:
        rng, draw = self._rng, self._rng.random()
        self._borrow_if_behind()
        if draw < (_FRESH if len(self._elites) > 1 else 3 * _FRESH):
            return Pick(None, explores=bool(self._elites))
        if draw < _FRESH + _EXPLORING and self._elites:
            names = min(
                self._elites,
                key=lambda names: (self._picks[names] + 1) * rng.uniform(1, 2) * (1 + len(names)) ** 0.5,
            )
            self._picks[names] += 1
            if members := [member for members in self._elites[names].values() for member in members]:
                # The small ones are quick, and are where one change adds or drops a mechanic.
                return Pick(
                    min(rng.choices(members, k=2), key=lambda one: one.result.expanded), rng.random() < 0.7
                )
        return Pick(self._hardest.pick(rng))

    def would_take(self, candidate: Candidate, pick: Pick) -> bool:
        is_climbing = pick.member in self._hardest.members and not pick.explores
        return not is_climbing or self._hardest.would_take(candidate) or self._rng.random() < 0.15

    def offer(self, candidate: Candidate, pick: Pick) -> None:
        self._hardest.offer(candidate)
        if not candidate.is_reduced and self._fits(candidate):
            self.essential |= candidate.essential
            candidate.topics = self._topics(candidate)
            cell = self._elites.setdefault(candidate.topics, {}).setdefault(grade(candidate.difficulty), [])
            self._uses.update(candidate.topics if not cell else ())
            alike = [other for other in cell if other.idea == candidate.idea or other.is_like(candidate)]
            if all(_clutter(candidate) <= _clutter(other) for other in alike):
                kept = [candidate, *(other for other in cell if other not in alike)]
                cell[:] = sorted(kept, key=_clutter)[: 2 + (self._count or 0) // 8]

    def waiting(self) -> Candidate | None:
        elites = (
            one
            for grades in self._elites.values()
            for cell in grades.values()
            for one in cell
            if one not in self.authors
        )
        hardest = (one for one in self._hardest.members if not one.is_reduced and self._fits(one))
        plan = [one for one in self._plan([*self._reduced, *elites, *hardest]) if not one.is_reduced]
        # The hardest takes the longest, and must not be left until the time is up.
        has_all = len(self.course) >= (self._count or course_length(()))
        return (plan[-1] if has_all else plan[0]) if plan else None

    def settle(self, candidate: Candidate, reduced: Candidate | None) -> None:
        self._hardest.discard(candidate)
        for grades in self._elites.values():
            if candidate in (cell := grades.get(grade(candidate.difficulty), [])):
                cell.remove(candidate)
        if reduced:
            self._hardest.offer(reduced)
        if reduced and self._fits(reduced):
            self._reduced.append(reduced)
            self.course = self._plan(self._reduced)

    def is_short(self) -> bool:
        return len(self.course) < (self._count or course_length(self._reduced))

    def _borrow_if_behind(self) -> None:
        """The author's levels become parents only if random boards lead nowhere, or to nothing as hard."""
        self._batches += 1
        is_due = self._share_spent() > _BORROWING[bool(self._elites)] or (
            self._batches > _PATIENCE and not self._elites
        )
        if self._has_borrowed or not self.authors or not is_due:
            return
        usual = min(self._high, statistics.median(level.difficulty for level in self.authors))
        if not any(self._fits(level) and level.difficulty > _LEAD * usual for level in self._hardest.members):
            self._has_borrowed = True
            for level in self.authors:
                self._hardest.offer(level)
                self._elites.setdefault(level.essential, {}).setdefault(-1, []).append(level)

    def _topics(self, level: Candidate) -> frozenset[str]:
        """A mechanic that only hinders, as ice may, is never essential. It need only bear on a level."""
        return level.essential | (level.bearing - self.essential)

    def _plan(self, levels: list[Candidate]) -> list[Candidate]:
        for level in levels:
            level.topics = self._topics(level)
        # A bare walk is a level only in a game that has nothing else.
        puzzles = [one for one in levels if one.topics or one.assessment.actions > 1]
        levels = puzzles or levels
        teaches = self._low <= 0 and self._high == math.inf
        return plan_course(levels, self._count or course_length(levels), teaches=teaches)


def _clutter(candidate: Candidate) -> float:
    return candidate.pieces + (candidate.result.length or 0) / 5


class Climbs(_Breeder):
    """Each level starts as a random board and climbs until it is as hard as `aim`, so no two are related."""

    fewest_solves, closing_share = 20_000, 1.0

    def __init__(
        self, judge: Judge, layouts: Layouts, difficulties: tuple[float, float], rng: Random
    ) -> None:
        super().__init__(judge, layouts, difficulties, rng)
        self.aim = math.inf
        self.finished = deque[Candidate]()
        self._climbers: dict[Candidate, int] = {}
        """With the batches since each last gained."""
        self._starts = Population(2 * _CLIMBERS)
        self._barren = 0

    def pick(self) -> Pick:
        if len(self._climbers) < _CLIMBERS:
            self._barren += 1
            if self._starts.members:
                self._climbers[self._starts.members.pop(0)], self._barren = 0, 0
            elif self._barren > _PATIENCE and self.authors:
                # Random boards of this game are hardly ever solvable.
                self._climbers[self._rng.choice(self.authors)] = 0
            else:
                return Pick(None)
        climber = self._rng.choice([*self._climbers])
        self._climbers[climber] += 1
        return Pick(climber)

    def would_take(self, candidate: Candidate, pick: Pick) -> bool:
        if pick.member is None:
            return self._starts.would_take(candidate)
        return pick.member in self._climbers and (
            candidate.rank > pick.member.rank or not self._is_new(pick.member)
        )

    def offer(self, candidate: Candidate, pick: Pick) -> None:
        if pick.member is None:
            self._starts.offer(candidate)
        elif self.would_take(candidate, pick):
            idle = self._climbers.pop(pick.member)
            self._climbers[candidate] = 0 if candidate.rank > pick.member.rank else idle

    def waiting(self) -> Candidate | None:
        for climber, idle in [*self._climbers.items()]:
            has_arrived = climber.difficulty >= self.aim and not climber.is_reduced
            if (has_arrived or idle > _PATIENCE) and self._fits(climber):
                return climber
            if idle > _PATIENCE:
                del self._climbers[climber]
        return None

    def settle(self, candidate: Candidate, reduced: Candidate | None) -> None:
        idle = self._climbers.pop(candidate)
        if reduced and reduced.difficulty < min(self.aim, candidate.difficulty) and idle <= _PATIENCE:
            self._climbers[reduced] = idle
        elif reduced and self._fits(reduced):
            self._uses.update(reduced.essential)
            self.finished.append(reduced)

    def is_short(self) -> bool:
        return False

    def _is_new(self, candidate: Candidate) -> bool:
        return not any(map(candidate.is_like, self.authors))
