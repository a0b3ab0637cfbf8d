"""The evolutionary search behind `vary`.

A member of a population is changed at random, many times over. That batch of children is solved side by
side, and the good ones are let in. A child gets a few times the states that its parent took, so that little
time goes to levels that cannot be proved. While the solver's threads work on the next batches, the caller's
thread measures the last.

A member soon has no better child. So a child that is only a little worse stands in for it as the next
parent, and so on, until the line either beats the member or falls too far behind (threshold accepting).

Nothing is shown before it has been rid of its spare parts, and that level then takes its place.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import TypeAlias, Unpack

from puzzlewright.design.changes import RandomChanges
from puzzlewright.design.deadline import Deadline
from puzzlewright.design.judging import BREADTH_FIRST, Criteria, Judge
from puzzlewright.design.needs import lines_of
from puzzlewright.design.population import Candidate, Population, Variation
from puzzlewright.design.reduction import Reduction, is_fewest
from puzzlewright.design.roles import CellRoles
from puzzlewright.design.tightening import UnprovedError
from puzzlewright.engine import Board, Game
from puzzlewright.engine.replay import replay
from puzzlewright.search import Limits, Options, Result, solve, solve_many
from puzzlewright.search.inputs import has_gestures

BoardChange: TypeAlias = Callable[[Board, Random], Board | None]

_POPULATION = 8
_FAVOUR = 0.6
"""Each member is this much as likely to be a parent as the one before it."""
_SLACK = 0.15
"""How far below a member's score its stand-in may fall."""
_GROWTH, _FEWEST_STATES = 3, 2_000
"""A child's states: so many times its parent's, and at least so many."""
_FEWEST_CANDIDATES = 300
"""A level grows no further once the whole time would go on this many of its size."""
_BATCH_SECONDS, _FEWEST_CHILDREN, _MOST_CHILDREN = 0.03, 4, 256
_START_SHARE, _REDUCING_SHARE = 0.3, 0.15
"""Of the time: for solving the given level, and for reducing while the search goes on."""
_LAST_SHARE, _GRACE_SECONDS = 0.1, 1.0
"""For reducing the latest finds: of the time, and past its end."""
_IDLE_BATCHES = 200
"""With no new child in so many, there is none."""
_REMEMBERED = 500_000


@dataclass(frozen=True)
class VaryProgress:
    seconds: float
    judged: int
    """The boards that have been searched."""
    best: tuple[Variation, ...]
    """What would be returned now."""
    start: Variation | None
    """The given level, measured in the same way, if it was solved."""


def _solve_batches(
    game: Game, batches: Iterable[tuple[list[Board], int]], *, seed: str, **options: Unpack[Options]
) -> Iterator[list[Result]]:
    for boards, state_limit in batches:
        options["state_limit"] = state_limit
        yield [*solve_many(game, boards, seed=seed, **options)]


class Evolution:
    def __init__(
        self,
        game: Game,
        given: Board,
        limits: Limits,
        criteria: Criteria,
        change: BoardChange | None,
        top: int,
    ) -> None:
        self._game, self._given, self._limits, self._criteria = game, given, limits, criteria
        self._deadline, self._rng, self._change = Deadline(limits), Random(criteria.seed), change
        self._seconds = min(limits.time_limit or 600, 600)
        """The time that it plans for."""
        self._population, self._shown = Population(max(_POPULATION, top)), Population(top)
        self._seen = {hash(given)}
        self._start: Candidate | None = None
        self._judged = self._expanded = 0
        self._searching_seconds = self._reducing_seconds = 0.0
        self._seconds_a_child = _BATCH_SECONDS

    def progress(self) -> VaryProgress:
        best = tuple(member.variation for member in self._shown.members)
        start = self._start.variation if self._start else None
        return VaryProgress(self._deadline.seconds, self._judged, best, start)

    def run(self, tell: Callable[[VaryProgress], None]) -> None:
        deadline, asked = self._deadline, deque[tuple[Candidate | None, Candidate | None, list[Board]]]()

        def batches() -> Iterator[tuple[list[Board], int]]:
            idle = 0
            while not deadline.is_set() and idle < _IDLE_BATCHES:
                members = self._population.members
                weights = [_FAVOUR**place for place in range(len(members))]
                member = parent = self._rng.choices(members, weights)[0] if members else None
                if member:
                    parent, member.stand_in = member.stand_in or member, None
                boards = self._children(parent)
                idle = 0 if boards else idle + 1
                if boards:
                    asked.append((member, parent, boards))
                    yield boards, self._state_limit(parent)

        with suppress(KeyboardInterrupt), deadline:
            self._begin()
            tell(self.progress())
            options: Options = {**BREADTH_FIRST, "limits": deadline.limits()}
            for results in _solve_batches(self._game, batches(), seed=self._criteria.seed, **options):
                self._select(*asked.popleft(), results)
                while not deadline.is_set() and self._has_time_to_reduce() and (waiting := self._waiting()):
                    self._reduce(waiting, deadline)
                tell(self.progress())
        # A stop has been set already, or the time is up, so this has limits of its own.
        seconds = _GRACE_SECONDS if deadline.left > 0 or not self._shown.members else _GRACE_SECONDS / 10
        grace = Deadline(replace(self._limits, time_limit=seconds, stop=None))
        with suppress(KeyboardInterrupt):
            while not grace.is_set() and (waiting := self._waiting()):
                self._reduce(waiting, grace)
        tell(self.progress())

    def _begin(self) -> None:
        game, given, criteria = self._game, self._given, self._criteria
        options: Options = {**BREADTH_FIRST, "limits": self._deadline.limits()}
        options["time_limit"] = min(_START_SHARE * self._seconds, 60)
        result = solve(game, given, seed=criteria.seed, **options)
        if has_gestures(game) and not is_fewest(result):
            raise UnprovedError(
                "keys and clicks did not solve the level, and no search tries what a player can drag"
            )
        self._count([result])
        self._roles = roles = CellRoles(game, given, replay(game, given, result.moves or "", criteria.seed))
        self._judge = Judge(game, given, roles, criteria)
        # If a needed rule cannot fire here, the level lacks the pieces for it.
        live = {variant.line for variant in game.program(given).variants}
        lacks = any(lines and not lines & live for lines in (lines_of(game, need) for need in criteria.needs))
        extra = roles.foreign_pieces() if lacks else []
        self._changes = RandomChanges(roles, given, criteria.locked, extra, self._rng)
        if is_fewest(result):
            self._start = self._judge.measure(given, result)
            self._admit([self._start], self._start)

    def _children(self, parent: Candidate | None) -> list[Board]:
        board = parent.variation.board if parent else self._given
        wanted = range(
            min(_MOST_CHILDREN, max(_FEWEST_CHILDREN, int(_BATCH_SECONDS / self._seconds_a_child)))
        )
        if self._change:
            made = [self._if_allowed(self._change(board, self._rng)) for _ in wanted]
        else:
            room = max(0, self._judge.most_pieces - self._judge.count_pieces(board))
            prepared = self._changes.parent(board, parent.touched if parent else 0, room)
            made = [self._changes.child(prepared) for _ in wanted]
        if len(self._seen) > _REMEMBERED:
            self._seen.clear()
        new = {key: child for child in made if child and (key := hash(child)) not in self._seen}
        self._seen.update(new)
        return [*new.values()]

    def _if_allowed(self, changed: Board | None) -> Board | None:
        """The caller's own change is held to the locks too."""
        board, locked = changed and self._game.board(changed), self._criteria.locked
        if not board or not locked:
            return board
        keeps = self._has_given_size(board) and all(board.cells[at] == self._given.cells[at] for at in locked)
        return board if keeps else None

    def _has_given_size(self, board: Board) -> bool:
        return (board.width, board.height) == (self._given.width, self._given.height)

    def _select(
        self, member: Candidate | None, parent: Candidate | None, boards: list[Board], results: list[Result]
    ) -> None:
        self._count(results)
        # A level with no goals is won by any one move.
        pairs = zip(boards, results, strict=True)
        solved = [
            (board, result) for board, result in pairs if is_fewest(result) and (result.length or 0) > 1
        ]
        solved = self._judge.shortlist(solved, parent) if parent else solved
        children = [self._judge.measure(*child) for child in solved]
        least = (-member.shortfall, member.score - _SLACK * abs(member.score)) if member else ()
        if member and (near := [child for child in children if child.rank >= least]):
            member.stand_in = self._rng.choice(near)
        self._admit([*filter(self._population.would_take, children)], parent)

    def _admit(self, candidates: list[Candidate], parent: Candidate | None) -> None:
        self._judge.prove_needs(candidates, self._proof_limits(parent, self._deadline))
        for candidate in candidates:
            if self._roles.can_write(candidate.variation.board):
                self._population.offer(candidate)

    def _count(self, results: list[Result]) -> None:
        seconds = sum(result.seconds for result in results)
        self._judged += sum(result.expanded > 0 for result in results)
        self._expanded += sum(result.expanded for result in results)
        self._searching_seconds += seconds
        self._seconds_a_child = max(seconds / len(results), 1e-6)

    def _state_limit(self, parent: Candidate | None) -> int:
        affordable = self._expanded / max(self._searching_seconds, 0.001) * self._seconds / _FEWEST_CANDIDATES
        if parent:
            own = parent.result.expanded
            affordable = min(_GROWTH * own, max(affordable, 1.2 * own))
        return self._limits.state_limit or int(max(_FEWEST_STATES, affordable))

    def _proof_limits(self, candidate: Candidate | None, deadline: Deadline) -> Limits:
        """To prove a need is to see every state that does without it, and not only the nearest."""
        return replace(deadline.limits(), state_limit=_GROWTH * self._state_limit(candidate))

    def _is_worth_showing(self, candidate: Candidate) -> bool:
        is_better = self._start is None or candidate.rank > self._start.rank
        return not candidate.shortfall and is_better and self._shown.would_take(candidate)

    def _waiting(self) -> Candidate | None:
        members = self._population.members
        return next((one for one in members if not one.is_reduced and self._is_worth_showing(one)), None)

    def _has_time_to_reduce(self) -> bool:
        is_closing = self._deadline.left < _LAST_SHARE * self._seconds
        return is_closing or self._reducing_seconds < _REDUCING_SHARE * self._deadline.seconds

    def _reduce(self, candidate: Candidate, deadline: Deadline) -> None:
        began, judge, limits = self._deadline.seconds, self._judge, self._proof_limits(candidate, deadline)
        reduced, board, criteria = candidate, candidate.variation.board, self._criteria

        def accepts(changed: Board, result: Result) -> bool:
            nonlocal reduced
            found = judge.measure(changed, result)
            judge.prove_needs([found], limits)
            reduced = found if judge.vouch(found, limits) else reduced
            return reduced is found

        is_sound = judge.vouch(candidate, limits)
        if is_sound and self._has_given_size(board):
            search: Options = {**BREADTH_FIRST, "state_limit": limits.state_limit}
            locked = criteria.locked | self._roles.outside
            reduction = Reduction(
                self._game,
                self._roles,
                board,
                candidate.result,
                accepts,
                locked,
                deadline,
                criteria.seed,
                search,
            )
            reduction.restore_walls(self._given)
            while reduction.remove_pieces():
                pass
            reduction.fill_pockets()
        if not deadline.is_set():
            self._population.members.remove(candidate)
            reduced.is_reduced = True
            if is_sound:
                self._population.offer(reduced)
            if is_sound and self._is_worth_showing(reduced):
                self._shown.offer(reduced)
        self._reducing_seconds += self._deadline.seconds - began
