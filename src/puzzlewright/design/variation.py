"""Searches for better levels near a given one."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from random import Random
from typing import Any, Literal, TypeAlias

from puzzlewright.design.changes import Changes
from puzzlewright.design.conventions import Conventions
from puzzlewright.design.deadline import Deadline
from puzzlewright.design.effort import count_steps, effort
from puzzlewright.design.evolution import Evolution, Pick
from puzzlewright.design.grid import Grid
from puzzlewright.design.judging import Criteria, Judge
from puzzlewright.design.layouts import size_of
from puzzlewright.design.mechanics import select_mechanics
from puzzlewright.design.needs import known_needs, lines_of
from puzzlewright.design.population import Candidate, Population
from puzzlewright.design.reduction import is_fewest
from puzzlewright.design.roles import CellRoles, Point, indexes
from puzzlewright.design.tightening import UnprovedError, legend_rows
from puzzlewright.engine import Board, Game, count_moves
from puzzlewright.engine.replay import replay
from puzzlewright.errors import InputError
from puzzlewright.search import Limits, checked_limits, prepare, solve
from puzzlewright.search.verdicts import has_gestures

_BREADTH_FIRST: dict[str, Any] = {"strategy": "bfs", "prune": False, "without_keys": "ZS"}
"""Effort rests on the states expanded, so every board is searched in the same plain way. One that only
undo or restart could win is of no use here."""
_POPULATION, _LONG = 8, 150
_START_SHARE = 0.3
"""Of the time, for solving the given level."""


@dataclass(frozen=True)
class Variation:
    board: Board
    moves: str
    """It has been replayed to a win."""
    shortest: bool
    """True only when proved."""
    seeds: tuple[str, ...] | None
    """Where chance bears on the win, those with which it is proved to have one. `moves` is for the first."""
    _candidate: Candidate = field(repr=False, compare=False)
    _roles: CellRoles = field(repr=False, compare=False)

    @property
    def length(self) -> int:
        return count_moves(self.moves)

    @property
    def rows(self) -> tuple[str, ...]:
        return legend_rows(self.board)

    @property
    def difficulty(self) -> float:
        return self._candidate.difficulty

    @cached_property
    def effort(self) -> float:
        steps = count_steps(self._roles, self._candidate.solution)
        return effort(steps, self.length, self._candidate.result.expanded)


@dataclass(frozen=True)
class VaryProgress:
    seconds: float
    judged: int
    """The boards that have been searched."""
    best: tuple[Variation, ...]
    """What would be returned now."""
    start: Variation | None
    """The given level, measured in the same way, if it was solved."""


Rank: TypeAlias = Literal["difficulty", "effort", "length"] | Callable[[Variation], float]
BoardChange: TypeAlias = Callable[[Board, Random], Board | None]


def vary(
    game: Game,
    start: int | Board = 1,
    limits: Limits | None = None,
    *,
    locked: Iterable[Point] = (),
    needs: Iterable[str | int] = (),
    mechanics: Iterable[str | int] = (),
    min_length: int | None = None,
    max_length: int | None = None,
    max_pieces: int | None = None,
    rank: Rank = "difficulty",
    change: BoardChange | None = None,
    top: int = 5,
    seed: str = "1",
    progress: Callable[[VaryProgress], None] | None = None,
) -> list[Variation]:
    """Up to `top` levels that rank above the given one, best first, each with a proved shortest solution.

    The time limit is for the whole run. `limits.stop` and Ctrl-C end it early, with the best so far.
    Each of `mechanics` is essential to every variation.
    A level grows by three pieces, or by a third, unless `max_pieces` says otherwise.
    `rank` may be a function that scores a variation, and `change` one that makes a board from another.
    In a game with drags, raises UnprovedError unless keys and clicks solve the given level.
    """
    if not callable(rank) and rank not in ("difficulty", "effort", "length"):
        raise InputError(f"`rank` is 'difficulty', 'effort', 'length' or a function, not {rank!r}.")
    for name, value in {"top": top, "max_length": max_length, "max_pieces": max_pieces}.items():
        if value is not None and value < 1:
            raise InputError(f"`{name}` must be at least 1, not {value}.")
    if (min_length or 0) > (max_length or math.inf):
        raise InputError(f"No level is at least {min_length} and at most {max_length} moves long.")
    limits, board, seed = checked_limits(game, limits), game.board(start), str(seed)
    fixed, needs = indexes(board, locked), known_needs(game, needs)
    essential = select_mechanics(game, mechanics)
    prepare()
    deadline = Deadline(limits)
    options: dict[str, Any] = {**_BREADTH_FIRST, "limits": deadline.limits()}
    options["time_limit"] = min(_START_SHARE * (limits.time_limit or math.inf), 60)
    try:
        result = solve(game, board, seed=seed, **options)
    except KeyboardInterrupt:
        return []
    if has_gestures(game) and not is_fewest(result):
        raise UnprovedError(
            "keys and clicks did not solve the level, and no search tries what a player can drag"
        )
    solution = replay(game, board, result.moves or "", seed)
    roles = CellRoles(game, board, solution)

    def public(found: Candidate) -> Variation:
        return Variation(found.board, found.moves, found.result.shortest, found.seeds, found, roles)

    def score(found: Candidate) -> float:
        return rank(public(found)) if callable(rank) else float(getattr(public(found), rank))

    # Left alone, the hardest level is one of waiting hundreds of moves for two patrols to line up.
    longest = max(_LONG, 4 * max(result.length or 0, min_length or 0)) if rank == "difficulty" else math.inf
    lengths = min_length or 1, max_length or longest
    criteria = Criteria(
        score,
        _BREADTH_FIRST,
        seed,
        fixed,
        needs,
        essential,
        frozenset(essential),
        lengths=lengths,
        given=board,
        measures_all=callable(rank),
    )
    outside = roles.outside(board, roles.visited)
    judge = Judge(game, Conventions(game, roles, board), criteria, outside)
    pieces = judge.count_pieces(board)
    # Unbounded, a search crams every level with pieces.
    judge.criteria = replace(
        criteria, most_pieces=max_pieces or (math.inf if change else pieces + max(3, pieces // 3))
    )
    rng = Random(seed)
    pool = _Variations(judge, board, outside, change, top, rng)
    search = Evolution(judge, pool, limits, deadline, rng)
    pool.start = search.adopt(board, result)
    if pool.start:
        pool.offer(pool.start, Pick(None))

    def tell() -> None:
        best, first = tuple(map(public, pool.shown.members)), public(pool.start) if pool.start else None
        if progress:
            progress(VaryProgress(deadline.seconds, search.judged, best, first))

    search.run(tell)
    return [*map(public, pool.shown.members)]


class _Variations:
    """The pool of `vary`: the best levels, and the best of those that have been reduced."""

    batch_scale, closing_share = 2, 0.1

    def __init__(
        self,
        judge: Judge,
        given: Board,
        outside: frozenset[int],
        change: BoardChange | None,
        top: int,
        rng: Random,
    ) -> None:
        self._judge, self._given, self._change, self._rng = judge, given, change, rng
        self._population, self.shown = Population(max(_POPULATION, top)), Population(top)
        self.start: Candidate | None = None
        game, conventions, grid = judge.game, judge.conventions, Grid.of(given)
        rim = grid.edge.union(*(grid.neighbours(index, True) for index in outside))
        frame = {index for index in rim if conventions.roles.is_wall(given.cells[index])}
        self._fixed = judge.criteria.locked | outside | frame
        self._kinds = {piece for _, piece in conventions.roles.placed(given, outside)}
        # If a needed rule cannot fire here, the level lacks the pieces for it.
        live = {variant.line for variant in game.program(given).variants}
        wanted = [
            *judge.criteria.mechanics.values(),
            *(lines_of(game, need) for need in judge.criteria.needs),
        ]
        if any(lines and not lines & live for lines in wanted):
            self._kinds.update(conventions.in_levels if len(game.levels) > 1 else conventions.kinds)

    def solve_seconds(self, seconds: float) -> float:
        return seconds / 300

    def pick(self) -> Pick:
        return Pick(self._population.pick(self._rng))

    def children(self, parent: Candidate | None, count: int, pick: Pick) -> Iterable[Board | None]:
        board, judge = parent.board if parent else self._given, self._judge
        if self._change:
            return [self._if_allowed(self._change(board, self._rng)) for _ in range(count)]
        room = max(0, judge.criteria.most_pieces - judge.count_pieces(board))
        touched = parent.touched if parent else 0
        changes = Changes(
            judge.conventions,
            board,
            self._rng,
            locked=self._fixed,
            touched=touched,
            kinds=self._kinds,
            room=room,
        )
        return [changes.child() for _ in range(count)]

    def would_take(self, candidate: Candidate, pick: Pick) -> bool:
        return self._population.would_take(candidate)

    def offer(self, candidate: Candidate, pick: Pick) -> None:
        self._population.offer(candidate)

    def waiting(self) -> Candidate | None:
        members = self._population.members
        return next((one for one in members if not one.is_reduced and self._is_worth_showing(one)), None)

    def settle(self, candidate: Candidate, reduced: Candidate | None) -> None:
        self._population.discard(candidate)
        if reduced:
            self._population.offer(reduced)
        if reduced and self._is_worth_showing(reduced):
            self.shown.offer(reduced)

    def is_short(self) -> bool:
        return not self.shown.members

    def _is_worth_showing(self, candidate: Candidate) -> bool:
        is_better = self.start is None or candidate.rank > self.start.rank
        return not candidate.shortfall and is_better and self.shown.would_take(candidate)

    def _if_allowed(self, changed: Board | None) -> Board | None:
        """The caller's own change is held to the locks too."""
        board, given, locked = (
            changed and self._judge.game.board(changed),
            self._given,
            self._judge.criteria.locked,
        )
        if not board or not locked:
            return board
        keeps = size_of(board) == size_of(given) and all(board.cells[at] == given.cells[at] for at in locked)
        return board if keeps else None
