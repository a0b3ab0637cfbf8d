"""The evolutionary search behind `vary` and `generate`.

A pool keeps levels, and picks one as a parent. That is changed at random, many times over, the batch of
children is solved side by side, and the best few are measured and offered to the pool. A child gets a few
times the states that its parent took, so that little time goes to levels that cannot be proved. While the
solver's threads work on the next batches, the caller's thread measures the last.

A level soon has no better child. So a child that is only a little worse stands in for it as the next
parent, and so on, until the line either beats the level or falls too far behind (threshold accepting).

Nothing is shown before it has been rid of its spare parts, and that level then takes its place.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple, Protocol

from puzzlewright.design.deadline import Deadline
from puzzlewright.design.judging import Judge, Solved, seems_hard
from puzzlewright.design.population import Candidate
from puzzlewright.design.reduction import is_fewest
from puzzlewright.engine import Board
from puzzlewright.search import Limits, Result, solve_batches

_SLACK = 0.15
"""How far below a level's score its stand-in may fall."""
_GROWTH, _FEWEST_STATES = 3, 2_000
"""A child's states: so many times its parent's, and at least so many."""
_BATCH_SECONDS, _FEWEST_CHILDREN, _MOST_CHILDREN = 0.02, 6, 128
_PROVING_SHARE, _REDUCING_SHARE = 0.1, 0.15
"""Of the time, while the search goes on."""
LAST_SHARE, _GRACE_SECONDS = 0.04, 1.0
"""For reducing the latest finds: of the time, and after a stop or if there is too little to show."""
_PROOF_SECONDS = 0.2
_IDLE_BATCHES = 200
"""With no new child in so many, there is none."""
_REMEMBERED = 500_000


class Pick(NamedTuple):
    member: Candidate | None
    """None for boards that have no parent."""
    explores: bool = False
    """Children that differ are wanted, and not those that are better."""
    mechanic: str | None = None
    """One whose pieces every child is to gain."""
    hope: Callable[[Solved], float] = seems_hard
    measured: int = 3
    """So many of the children are measured, the most hopeful first."""


class LevelPool(Protocol):
    """The levels that a search keeps."""

    batch_scale: int
    """Larger batches judge more boards a second; smaller ones make more generations."""
    closing_share: float
    """In this last part of the time, all that waits is reduced at once."""

    def solve_seconds(self, seconds: float) -> float:
        """In a run of so many seconds, a level grows no further once it takes this long to solve."""

    def pick(self) -> Pick: ...

    def children(self, parent: Candidate | None, count: int, pick: Pick) -> Iterable[Board | None]: ...

    def would_take(self, candidate: Candidate, pick: Pick) -> bool:
        """Whether it is worth the proofs."""

    def offer(self, candidate: Candidate, pick: Pick) -> None: ...

    def waiting(self) -> Candidate | None:
        """One that would be shown if it were reduced."""

    def settle(self, candidate: Candidate, reduced: Candidate | None) -> None: ...

    def is_short(self) -> bool:
        """It has too little to show."""


class Evolution:
    def __init__(
        self, judge: Judge, pool: LevelPool, limits: Limits, deadline: Deadline, rng: Random
    ) -> None:
        self._judge, self._pool, self._limits, self._deadline, self._rng = judge, pool, limits, deadline, rng
        self._seconds = min(limits.time_limit or 600, 600)
        """The time that it plans for."""
        self._seen: set[int] = set()
        self.judged = self._expanded = 0
        self._searching_seconds = self._proving_seconds = self._reducing_seconds = 0.0

    def adopt(self, board: Board, result: Result) -> Candidate | None:
        """Measures a board that the caller has searched."""
        self._seen.add(hash(board))
        self._count([result])
        if not is_fewest(result):
            return None
        found = self._judge.measure(board, result)
        self._judge.prove([found], self._proof_limits(found, self._deadline), self._judge.criteria.named)
        return found

    def run(self, tell: Callable[[], None]) -> None:
        """Until the deadline or Ctrl-C."""
        with suppress(KeyboardInterrupt), closing(self.steps()) as steps:
            tell()
            for _ in steps:
                tell()
                if self._deadline.left < LAST_SHARE * self._seconds:
                    break
        # A stop may have been set already, so this has limits of its own.
        left = max(0.0, self._deadline.left)
        is_cut_short = left > LAST_SHARE * self._seconds
        seconds = (
            _GRACE_SECONDS if is_cut_short else left + _GRACE_SECONDS / (1 if self._pool.is_short() else 10)
        )
        grace = Deadline(
            replace(self._limits, time_limit=seconds, stop=None if is_cut_short else self._limits.stop)
        )
        with suppress(KeyboardInterrupt):
            while not grace.is_set() and self._reduce(grace):
                pass
        tell()

    def steps(self) -> Generator[None, None, None]:
        """Pauses after each batch and each reduction."""
        deadline, pool, criteria = self._deadline, self._pool, self._judge.criteria
        asked = deque[tuple[Pick, Candidate | None, list[Board]]]()

        def batches() -> Iterator[tuple[list[Board], int]]:
            idle = 0
            while not deadline.is_set() and idle < _IDLE_BATCHES:
                parent = member = (pick := pool.pick()).member
                if member and not pick.explores:
                    parent, member.stand_in = member.stand_in or member, None
                boards = self._children(parent, pick)
                idle = 0 if boards else idle + 1
                if boards:
                    asked.append((pick, parent, boards))
                    yield boards, self._state_limit(parent)

        options: dict[str, Any] = {**criteria.search, "limits": deadline.limits()}
        with deadline:
            for results in solve_batches(self._judge.game, batches(), seed=criteria.seed, **options):
                self._count(results)
                if not deadline.is_set():
                    self._select(*asked.popleft(), results)
                yield
                while not deadline.is_set() and self._has_time_to_reduce() and self._reduce(deadline):
                    yield

    def _children(self, parent: Candidate | None, pick: Pick) -> list[Board]:
        states = parent.result.expanded if parent else self._state_limit(None) / 4
        count = min(_MOST_CHILDREN, max(_FEWEST_CHILDREN, int(_BATCH_SECONDS * self._speed / max(states, 1))))
        count *= self._pool.batch_scale
        if len(self._seen) > _REMEMBERED:
            self._seen.clear()
        made = self._pool.children(parent, count, pick)
        new = {key: child for child in made if child and (key := hash(child)) not in self._seen}
        self._seen.update(new)
        return [*new.values()]

    def _select(
        self, pick: Pick, parent: Candidate | None, boards: list[Board], results: list[Result]
    ) -> None:
        judge, pool, member = self._judge, self._pool, pick.member
        # A level with no goals is won by any one move.
        pairs = zip(boards, results, strict=True)
        solved = [
            (board, result) for board, result in pairs if is_fewest(result) and (result.length or 0) > 1
        ]
        children = []
        hope = (lambda _: self._rng.random()) if pick.explores else pick.hope
        for board, result in judge.shortlist(solved, parent, pick.measured, hope):
            children += [] if self._deadline.is_set() else [judge.measure(board, result)]
        for child in children:
            child.in_passing = parent.in_passing if parent else 0
        wanted = [child for child in children if pool.would_take(child, pick)]
        # Many mechanics take many searches. Short of time, only those that were asked for are proved.
        began, criteria = self._deadline.seconds, judge.criteria
        is_hurried = self._proving_seconds > _PROVING_SHARE * began * (2.5 if pick.explores else 1)
        only = criteria.named if is_hurried else None
        judge.prove(wanted, self._proof_limits(parent, self._deadline), only)
        for child in wanted:
            pool.offer(child, pick)
        self._proving_seconds += self._deadline.seconds - began
        least = (-member.shortfall, member.score - _SLACK * abs(member.score)) if member else ()
        if member and not pick.explores and (near := [child for child in children if child.rank >= least]):
            member.stand_in = self._rng.choice(near)

    def _count(self, results: list[Result]) -> None:
        self.judged += sum(result.expanded > 0 for result in results)
        self._expanded += sum(result.expanded for result in results)
        self._searching_seconds += sum(result.seconds for result in results)

    @property
    def _speed(self) -> float:
        """In states a second."""
        return (self._expanded + _FEWEST_STATES) / (self._searching_seconds + _BATCH_SECONDS)

    def _state_limit(self, parent: Candidate | None) -> int:
        affordable = self._speed * self._pool.solve_seconds(self._seconds)
        own = parent.result.expanded if parent else affordable / (1 if self._judge.criteria.given else 30)
        return self._limits.state_limit or int(
            max(_FEWEST_STATES, min(_GROWTH * own, max(affordable, 1.2 * own)))
        )

    def _proof_limits(self, candidate: Candidate | None, deadline: Deadline) -> Limits:
        """To prove that there is no solution is to see every state, and not only the nearest."""
        seconds = min(deadline.left, _PROOF_SECONDS + 10 * self._pool.solve_seconds(self._seconds))
        return replace(
            deadline.limits(),
            time_limit=max(0.001, seconds),
            state_limit=_GROWTH * self._state_limit(candidate),
        )

    def _has_time_to_reduce(self) -> bool:
        deadline = self._deadline
        is_closing = self._pool.closing_share >= 1 or deadline.left < self._pool.closing_share * self._seconds
        return (
            is_closing
            or self._reducing_seconds < _REDUCING_SHARE * (1 + self._pool.is_short()) * deadline.seconds
        )

    def _reduce(self, deadline: Deadline) -> bool:
        began = self._deadline.seconds
        if candidate := self._pool.waiting():
            reduced = self._judge.reduce(candidate, self._proof_limits(candidate, deadline), deadline)
            if not deadline.is_set():
                self._pool.settle(candidate, reduced)
        self._reducing_seconds += self._deadline.seconds - began
        return candidate is not None
