"""Searches for better levels near a given one.

It is an evolutionary search. Each round changes one member of a population at random, many times over,
solves the children side by side, and lets the good ones in. A child gets a few times the states that its
parent took, so that no time goes to levels that cannot be proved. Nothing is shown before it has been
rid of its spare parts, and that level then takes its place in the population.
"""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import Literal, NamedTuple, TypeAlias

from puzzlewright.design.changes import RandomChanges
from puzzlewright.design.deadline import Deadline
from puzzlewright.design.effort import count_steps, effort
from puzzlewright.design.needs import known_needs, lines_of, solve_without, uses
from puzzlewright.design.population import Candidate, Population, Variation
from puzzlewright.design.reduction import Reduction, is_writable
from puzzlewright.design.replay import replay
from puzzlewright.design.roles import Point, Roles, indexes, union
from puzzlewright.engine import Board, Game
from puzzlewright.errors import InputError
from puzzlewright.resources import default_memory_limit, default_threads
from puzzlewright.search import Limits, Result, Verdict, prepare, solve, solve_many

Rank: TypeAlias = Literal["effort", "length"] | Callable[[Variation], float]
BoardChange: TypeAlias = Callable[[Board, Random], Board | None]

_POPULATION = 8
_FAVOUR = 0.5
"""Each member is this much as likely to be a parent as the one before it."""
_GROWTH, _FEWEST_STATES = 3, 2_000
"""A child's states: so many times its parent's, and at least so many."""
_FEWEST_CANDIDATES = 300
"""A level grows no further once the whole time would go on this many of its size."""
_POLL_SECONDS = 0.1
_ROUND_SECONDS, _MOST_CHILDREN = 0.03, 256
_START_SHARE, _REDUCING_SHARE = 0.3, 0.15
"""Of the time: for solving the given level, and for reducing while the search goes on."""
_GRACE_SECONDS = 1.0
"""For reducing the latest finds after a stop."""
_IDLE_ROUNDS = 200
"""With no new child in so many rounds, there is none."""
_REMEMBERED = 500_000
_USED, _UNUSED = 0.5, 1.0
"""The shortfall for a need that the shortest solution uses but another avoids, and for one not even used."""


@dataclass(frozen=True)
class VaryProgress:
    seconds: float
    judged: int
    """The boards that have been searched."""
    best: tuple[Variation, ...]
    """What would be returned now."""
    start: Variation | None
    """The given level, measured in the same way, if it was solved."""


def vary(
    game: Game,
    start: int | Board = 1,
    limits: Limits | None = None,
    *,
    locked: Iterable[Point] = (),
    needs: Iterable[str | int] = (),
    min_length: int | None = None,
    max_length: int | None = None,
    max_pieces: int | None = None,
    rank: Rank = "effort",
    change: BoardChange | None = None,
    top: int = 5,
    seed: str = "1",
    progress: Callable[[VaryProgress], None] | None = None,
) -> list[Variation]:
    """Up to `top` levels that rank above the given one, best first, each with a proved shortest solution.

    The time limit is for the whole run. `limits.stop` and Ctrl-C end it early, with the best so far.
    `rank` may be a function that scores a variation, and `change` one that makes a board from another.
    """
    if not callable(rank) and rank not in ("effort", "length"):
        raise InputError(f"`rank` is 'effort', 'length' or a function, not {rank!r}.")
    for name, value in {"top": top, "max_length": max_length, "max_pieces": max_pieces}.items():
        if value is not None and value < 1:
            raise InputError(f"`{name}` must be at least 1, not {value}.")
    if (min_length or 0) > (max_length or math.inf):
        raise InputError(f"No level is at least {min_length} and at most {max_length} moves long.")
    board = game.board(start)
    brief = _Brief(
        indexes(board, locked),
        known_needs(game, needs),
        min_length or 1,
        max_length or math.inf,
        max_pieces or math.inf,
        rank,
        str(seed),
    )
    prepare()
    search = _Evolution(game, board, limits or Limits(), brief, change, top)
    search.run(progress or (lambda _: None))
    return [*search.progress().best]


@dataclass(frozen=True)
class _Brief:
    """What the author asks for."""

    locked: frozenset[int]
    needs: tuple[str, ...]
    min_length: int
    max_length: float
    max_pieces: float
    rank: Rank
    seed: str

    def score(self, variation: Variation) -> float:
        return self.rank(variation) if callable(self.rank) else float(getattr(variation, self.rank))

    def shortfall(self, length: int, pieces: int) -> float:
        too_short, too_long = 1 - length / self.min_length, length / self.max_length - 1
        return max(0.0, too_short, too_long) + max(0.0, pieces - self.max_pieces)


class _Brood(NamedTuple):
    """The children of one round."""

    parent: Candidate | None
    boards: list[Board]
    limits: Limits


class _Evolution:
    """Each thread solves one brood at a time. All else happens in the caller's thread."""

    def __init__(
        self, game: Game, board: Board, limits: Limits, brief: _Brief, change: BoardChange | None, top: int
    ) -> None:
        self._game, self._board, self._limits, self._brief, self._change = game, board, limits, brief, change
        self._deadline, self._rng = Deadline(limits), Random(brief.seed)
        self._population, self._shown = Population(max(_POPULATION, top)), Population(top)
        self._top, self._seen = top, {hash(board)}
        self._must_be_writable = is_writable(game, board)
        self._start: Candidate | None = None
        self._judged = self._expanded = self._idle_rounds = 0
        self._searching_seconds = self._reducing_seconds = 0.0
        self._seconds_a_child = _ROUND_SECONDS
        self._threads = (
            limits.threads() if callable(limits.threads) else limits.threads
        ) or default_threads()
        self._running: dict[Future[tuple[list[Result], float]], _Brood] = {}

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
                else:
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
        game, board, brief = self._game, self._board, self._brief
        limits = self._deadline.limits(_START_SHARE)
        limits = replace(limits, time_limit=min(limits.time_limit or 60, 60))
        result = solve(game, board, limits=limits, seed=brief.seed, strategy="bfs", without_keys="ZS")
        self._count([result], result.seconds)
        self._roles = Roles(game, board, replay(game, board, result.moves or "", brief.seed))
        # If a needed rule cannot fire here, the level lacks the pieces for it.
        live = {variant.line for variant in game.program(board).variants}
        lacks = any(lines and not lines & live for lines in (lines_of(game, need) for need in brief.needs))
        extra = self._roles.foreign_pieces() if lacks else []
        self._changes = RandomChanges(self._roles, board, brief.locked, extra, self._rng)
        if result.shortest:
            self._start = self._measure(board, result)
            self._prove_needs([self._start], self._state_limit(self._start))
            self._population.offer(self._start)

    def _start_broods(self, pool: ThreadPoolExecutor) -> None:
        members = self._population.members
        weights = [_FAVOUR**place for place in range(len(members))]
        memory_limit = (self._limits.memory_limit or default_memory_limit()) / self._threads
        for _ in range(self._threads - len(self._running)):
            parent = self._rng.choices(members, weights)[0] if members else None
            boards = self._children(parent)
            self._idle_rounds = 0 if boards else self._idle_rounds + 1
            if boards:
                limits = Limits(None, memory_limit, 1, self._deadline, self._state_limit(parent))
                brood = _Brood(parent, boards, limits)
                self._running[pool.submit(self._solve, brood)] = brood

    def _solve(self, brood: _Brood) -> tuple[list[Result], float]:
        began, seed = time.monotonic(), self._brief.seed
        results = solve_many(
            self._game, brood.boards, limits=brood.limits, seed=seed, strategy="bfs", without_keys="ZS"
        )
        return [*results], time.monotonic() - began

    def _select(self, brood: _Brood, results: list[Result], seconds: float) -> None:
        self._count(results, seconds)
        self._seconds_a_child = seconds / len(results)
        children = [
            self._measure(board, result)
            for board, result in zip(brood.boards, results, strict=True)
            if result.shortest and self._is_promising(board, result, brood.parent)
        ]
        children = [child for child in children if self._population.would_take(child)]
        self._prove_needs(children, self._state_limit(brood.parent))
        for child in children:
            if not self._must_be_writable or is_writable(self._game, child.variation.board):
                self._population.offer(child)

    def _children(self, parent: Candidate | None) -> list[Board]:
        board = parent.variation.board if parent else self._board
        wanted = min(_MOST_CHILDREN, max(8, int(_ROUND_SECONDS / self._seconds_a_child)))
        if self._change:
            made = [self._change(board, self._rng) for _ in range(wanted)]
            made = [
                child for child in made if child is not None and self._keeps_locks(self._game.board(child))
            ]
        else:
            prepared = self._changes.parent(board, parent.touched if parent else 0)
            made = [self._changes.child(prepared) for _ in range(wanted)]
        if len(self._seen) > _REMEMBERED:
            self._seen.clear()
        new = {hash(child): child for child in made if child and hash(child) not in self._seen}
        self._seen.update(new)
        return [*new.values()]

    def _keeps_locks(self, board: Board) -> bool:
        start = self._board
        if self._brief.locked and (board.width, board.height) != (start.width, start.height):
            return False
        return all(board.cells[index] == start.cells[index] for index in self._brief.locked)

    def _count(self, results: Sequence[Result], seconds: float) -> None:
        self._judged += sum(result.reason != "interrupted" for result in results)
        self._expanded += sum(result.expanded for result in results)
        self._searching_seconds += seconds

    def _state_limit(self, parent: Candidate | None) -> int:
        rate = self._expanded / max(self._searching_seconds, 0.001)
        affordable = rate * min(self._limits.time_limit or math.inf, 600) / _FEWEST_CANDIDATES
        if parent:
            own = parent.result.expanded
            affordable = min(_GROWTH * own, max(affordable, 1.2 * own))
        return self._limits.state_limit or int(max(_FEWEST_STATES, affordable))

    def _is_promising(self, board: Board, result: Result, parent: Candidate | None) -> bool:
        """Saves the replay that measuring takes."""
        if not result.length or parent is None:
            return bool(result.length)
        if result.length == parent.result.length and self._pieces(board) > self._pieces(
            parent.variation.board
        ):
            return callable(self._brief.rank) or parent.shortfall > 0  # The new piece is spare.
        if callable(self._brief.rank):
            return True
        # Steps come with moves: a solution seldom gains many of the one while it loses the other.
        steps = parent.steps + max(0, result.length - (parent.result.length or 0)) + 1
        hoped = Variation(board, result.moves or "", True, effort(steps, result.length, result.expanded))
        return self._population.has_room_for((0.0, self._brief.score(hoped)))

    def _pieces(self, board: Board) -> int:
        return sum(not piece & self._roles.player for _, piece in self._roles.placed(board))

    def _measure(self, board: Board, result: Result) -> Candidate:
        """A need that the solution uses counts as met, until `_prove_needs` has its say."""
        game, brief = self._game, self._brief
        solution = replay(game, board, result.moves or "", brief.seed)
        steps, length = count_steps(self._roles, solution), len(solution.pressed)
        variation = Variation(board, solution.moves, result.shortest, effort(steps, length, result.expanded))
        shortfall = brief.shortfall(length, self._pieces(board) if brief.max_pieces < math.inf else 0)
        shortfall += sum(_UNUSED for need in brief.needs if not uses(game, solution, need))
        return Candidate(
            variation, result, steps, union(solution.changes()), brief.score(variation), shortfall
        )

    def _prove_needs(self, candidates: list[Candidate], state_limit: int) -> None:
        # To prove a need is to see every state that does without it, and not only the nearest.
        limits = replace(self._deadline.limits(), state_limit=_GROWTH * state_limit)
        for need in self._brief.needs:
            boards = [candidate.variation.board for candidate in candidates]
            results = solve_without(self._game, boards, need, limits, self._brief.seed)
            for candidate, result in zip(candidates, results, strict=True):
                if result.verdict != Verdict.UNSOLVABLE:
                    candidate.shortfall += _USED

    def _is_worth_showing(self, candidate: Candidate) -> bool:
        start = self._start
        is_better = start is None or candidate.rank > start.rank
        return not candidate.shortfall and is_better and self._shown.would_take(candidate)

    def _waiting(self) -> list[Candidate]:
        best = self._population.members[: self._top]
        return [member for member in best if not member.is_reduced and self._is_worth_showing(member)]

    def _reducing_cost(self, candidate: Candidate) -> float:
        """Roughly, in seconds: two tries for each piece, and some for the walls."""
        searches = 2 * self._pieces(candidate.variation.board) + 10
        rate = self._expanded / max(self._searching_seconds, 0.001)
        return searches * (candidate.result.expanded + _FEWEST_STATES) / max(rate, 1)

    def _reduce(self, candidate: Candidate, deadline: Deadline) -> None:
        began, board = time.monotonic(), candidate.variation.board
        candidate.is_reduced = True
        if (board.width, board.height) == (self._board.width, self._board.height):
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
            )
            reduction.remove_inner_walls()
            while reduction.remove_pieces():
                pass
            is_whole = not deadline.is_set()
            reduction.fill_pockets()
            if reduction.board != board:
                self._population.members.remove(candidate)
                candidate = self._measure(reduction.board, reduction.result)
                self._population.offer(candidate)
            candidate.is_reduced = is_whole
        if (candidate.is_reduced or not self._shown.members) and self._is_worth_showing(candidate):
            self._shown.offer(candidate)
        self._reducing_seconds += time.monotonic() - began
