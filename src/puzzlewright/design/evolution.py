"""The evolutionary search behind `vary`.

Each round changes one member of a population at random, many times over, solves that *brood* side by side,
and lets the good ones in. A child gets a few times the states that its parent took, so that little time goes
to levels that cannot be proved.

A member soon has no better child. So a child that is only a little worse stands in for it as the next
parent, and so on, until the line either beats the member or falls too far behind (threshold accepting).

Nothing is shown before it has been rid of its spare parts, and that level then takes its place.
"""

import math
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple, TypeAlias

from puzzlewright.design.changes import RandomChanges
from puzzlewright.design.deadline import Deadline
from puzzlewright.design.judging import BREADTH_FIRST, Brief, Judge, solve_breadth_first
from puzzlewright.design.needs import lines_of
from puzzlewright.design.population import Candidate, Population, Selection, Variation
from puzzlewright.design.reduction import Reduction, is_fewest
from puzzlewright.design.roles import CellRoles
from puzzlewright.design.tightening import UnprovedError
from puzzlewright.engine import Board, Game
from puzzlewright.engine.replay import replay
from puzzlewright.resources import default_memory_limit, default_threads
from puzzlewright.search import Limits, Result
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
_BROOD_SECONDS, _FEWEST_CHILDREN, _MOST_CHILDREN = 0.03, 4, 256
_START_SHARE, _REDUCING_SHARE = 0.3, 0.15
"""Of the time: for solving the given level, and for reducing while the search goes on."""
_THOROUGH_SHARE = 0.05
"""A reduction that would take more of the time tries only the pieces that the solution can do without."""
_GRACE_SECONDS = 1.0
"""For reducing the latest finds after a stop."""
_POLL_SECONDS = 0.1
_IDLE_ROUNDS = 200
"""With no new child in so many rounds, there is none."""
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


class _Brood(NamedTuple):
    member: Candidate | None
    """None until some level has been solved."""
    parent: Candidate | None
    """The member, or its stand-in."""
    boards: list[Board]


class Evolution:
    """Each thread solves one brood at a time. All else happens in the caller's thread."""

    def __init__(
        self, game: Game, given: Board, limits: Limits, brief: Brief, change: BoardChange | None, top: int
    ) -> None:
        self._game, self._given, self._limits, self._brief, self._change = game, given, limits, brief, change
        self._deadline, self._rng = Deadline(limits), Random(brief.seed)
        self._seconds = min(limits.time_limit or math.inf, 600)
        """The time that it plans for."""
        self._population = Population(max(_POPULATION, top), Candidate.is_relative)
        self._shown, self._seen = Selection(top), {hash(given)}
        self._start: Candidate | None = None
        self._judged = self._expanded = self._idle_rounds = 0
        self._searching_seconds = self._reducing_seconds = 0.0
        self._seconds_a_child = _BROOD_SECONDS
        self._running: dict[Future[tuple[list[Result], float]], _Brood] = {}
        threads = limits.threads() if callable(limits.threads) else limits.threads
        self._threads = min(threads or default_threads(), 256)

    def progress(self) -> VaryProgress:
        best = tuple(member.variation for member in self._shown.members)
        start = self._start.variation if self._start else None
        return VaryProgress(self._deadline.seconds, self._judged, best, start)

    def run(self, tell: Callable[[VaryProgress], None]) -> None:
        deadline = self._deadline
        with suppress(KeyboardInterrupt), ThreadPoolExecutor(self._threads, "vary") as pool, deadline:
            self._begin()
            while not deadline.is_set() and (self._running or self._idle_rounds < _IDLE_ROUNDS):
                tell(self.progress())
                waiting = self._waiting()
                is_closing = deadline.left < min(deadline.seconds / 2, sum(map(self._reducing_cost, waiting)))
                if waiting and (is_closing or self._reducing_seconds < _REDUCING_SHARE * deadline.seconds):
                    self._reduce(waiting[0], deadline)
                    continue
                self._start_broods(pool)
                for future in wait(self._running, _POLL_SECONDS, FIRST_COMPLETED).done:
                    self._select(self._running.pop(future), *future.result())
        # A stop has been set already, or the time is up, so this has limits of its own.
        seconds = _GRACE_SECONDS if deadline.left > 0 or not self._shown.members else _GRACE_SECONDS / 10
        grace = Deadline(replace(self._limits, time_limit=seconds, stop=None))
        with suppress(KeyboardInterrupt):
            while not grace.is_set() and (waiting := self._waiting()):
                self._reduce(waiting[0], grace)
        tell(self.progress())

    def _begin(self) -> None:
        game, given, brief = self._game, self._given, self._brief
        limits = self._deadline.limits(_START_SHARE)
        limits = replace(limits, time_limit=min(limits.time_limit or 60, 60))
        (result,) = solve_breadth_first(game, [given], limits, brief.seed)
        if has_gestures(game) and not is_fewest(result):
            raise UnprovedError(
                "keys and clicks did not solve the level, and no search tries what a player can drag"
            )
        self._count([result], result.seconds)
        self._roles = roles = CellRoles(game, given, replay(game, given, result.moves or "", brief.seed))
        self._judge = Judge(game, given, roles, brief)
        # If a needed rule cannot fire here, the level lacks the pieces for it.
        live = {variant.line for variant in game.program(given).variants}
        lacks = any(lines and not lines & live for lines in (lines_of(game, need) for need in brief.needs))
        extra = roles.foreign_pieces() if lacks else []
        self._changes = RandomChanges(roles, given, brief.locked, extra, self._rng)
        if is_fewest(result):
            self._start = self._judge.measure(given, result)
            self._admit([self._start], self._start, self._deadline)

    def _start_broods(self, pool: ThreadPoolExecutor) -> None:
        members = self._population.members
        weights = [_FAVOUR**place for place in range(len(members))]
        memory_limit = (self._limits.memory_limit or default_memory_limit()) / self._threads
        for _ in range(self._threads - len(self._running)):
            member = parent = self._rng.choices(members, weights)[0] if members else None
            if member:
                parent, member.stand_in = member.stand_in or member, None
            boards = self._children(parent)
            self._idle_rounds = 0 if boards else self._idle_rounds + 1
            if boards:
                limits = Limits(None, memory_limit, 1, self._deadline, self._state_limit(parent))
                self._running[pool.submit(self._solve, boards, limits)] = _Brood(member, parent, boards)

    def _children(self, parent: Candidate | None) -> list[Board]:
        board = parent.variation.board if parent else self._given
        wanted = range(
            min(_MOST_CHILDREN, max(_FEWEST_CHILDREN, int(_BROOD_SECONDS / self._seconds_a_child)))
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
        board, locked = changed and self._game.board(changed), self._brief.locked
        if not board or not locked:
            return board
        keeps = self._has_given_size(board) and all(board.cells[at] == self._given.cells[at] for at in locked)
        return board if keeps else None

    def _has_given_size(self, board: Board) -> bool:
        return (board.width, board.height) == (self._given.width, self._given.height)

    def _solve(self, boards: list[Board], limits: Limits) -> tuple[list[Result], float]:
        began = time.monotonic()
        return solve_breadth_first(self._game, boards, limits, self._brief.seed), time.monotonic() - began

    def _select(self, brood: _Brood, results: list[Result], seconds: float) -> None:
        member, parent, boards = brood
        self._count(results, seconds)
        self._seconds_a_child = max(seconds / len(results), 1e-6)
        # A level with no goals is won by any one move.
        pairs = zip(boards, results, strict=True)
        solved = [
            (board, result) for board, result in pairs if is_fewest(result) and (result.length or 0) > 1
        ]
        if member and parent:
            least = -member.shortfall, member.score - _SLACK * abs(member.score)
            solved = self._judge.shortlist(solved, parent, least)
        children = [self._judge.measure(*child) for child in solved]
        if member and (near := [child for child in children if child.rank >= least]):
            member.stand_in = self._rng.choice(near)
        self._admit([*filter(self._population.would_take, children)], parent, self._deadline)

    def _admit(self, candidates: list[Candidate], parent: Candidate | None, deadline: Deadline) -> None:
        # To prove a need is to see every state that does without it, and not only the nearest.
        limits = replace(deadline.limits(), state_limit=_GROWTH * self._state_limit(parent))
        self._judge.prove_needs(candidates, limits)
        for candidate in candidates:
            if self._roles.can_write(candidate.variation.board):
                self._population.offer(candidate)

    def _count(self, results: Sequence[Result], seconds: float) -> None:
        self._judged += sum(result.reason != "interrupted" for result in results)
        self._expanded += sum(result.expanded for result in results)
        self._searching_seconds += seconds

    @property
    def _states_a_second(self) -> float:
        return max(1, self._expanded) / max(self._searching_seconds, 0.001)

    def _state_limit(self, parent: Candidate | None) -> int:
        affordable = self._states_a_second * self._seconds * self._threads / _FEWEST_CANDIDATES
        if parent:
            own = parent.result.expanded
            affordable = min(_GROWTH * own, max(affordable, 1.2 * own))
        return self._limits.state_limit or int(max(_FEWEST_STATES, affordable))

    def _is_worth_showing(self, candidate: Candidate) -> bool:
        is_better = self._start is None or candidate.rank > self._start.rank
        return not candidate.shortfall and is_better and self._shown.would_take(candidate)

    def _waiting(self) -> list[Candidate]:
        members = self._population.members
        return [member for member in members if not member.is_reduced and self._is_worth_showing(member)]

    def _reducing_cost(self, candidate: Candidate) -> float:
        """Roughly, in seconds: two tries for each piece, and some for the walls."""
        searches = 2 * self._judge.count_pieces(candidate.variation.board) + 10
        return searches * (candidate.result.expanded + _FEWEST_STATES / 4) / self._states_a_second

    def _reduce(self, candidate: Candidate, deadline: Deadline) -> None:
        began, board, is_finished = time.monotonic(), candidate.variation.board, True
        if self._has_given_size(board):
            reduction = Reduction(
                self._game,
                self._roles,
                board,
                candidate.result,
                needs=dict.fromkeys(self._brief.needs, True),
                locked=self._brief.locked,
                deadline=deadline,
                state_limit=_GROWTH * max(_FEWEST_STATES, _GROWTH * candidate.result.expanded),
                seed=self._brief.seed,
                search=BREADTH_FIRST,
            )
            cost = self._reducing_cost(candidate)
            reduction.keeps_solution = cost > min(deadline.left / 2, _THOROUGH_SHARE * self._seconds)
            if deadline.left > 2 * cost:
                reduction.restore_walls(self._given)
            while reduction.remove_pieces():
                pass
            is_finished = not deadline.is_set()
            reduction.fill_pockets()
            if reduction.board != board and not deadline.is_set():
                self._population.members.remove(candidate)
                candidate = self._judge.measure(reduction.board, reduction.result)
                self._admit([candidate], candidate, deadline)
            elif reduction.board != board:
                is_finished = False
        candidate.is_reduced = is_finished
        if is_finished and self._is_worth_showing(candidate):
            self._shown.offer(candidate)
        self._reducing_seconds += time.monotonic() - began
