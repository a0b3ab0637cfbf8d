"""Takes from a level what it can spare.

An edit is kept only if the whole board that it gives, with all the edits kept before it, has the same
shortest length and passes the caller's test. So parts that can each go, but not together, never all go.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import filterfalse, product, takewhile
from typing import Any

from puzzlewright.design.conventions import Conventions
from puzzlewright.design.deadline import Deadline
from puzzlewright.design.grid import Grid
from puzzlewright.design.layouts import without_line
from puzzlewright.design.roles import CellRoles, Edit, edited, union
from puzzlewright.design.trials import Effect, try_boards
from puzzlewright.engine import Board, Game
from puzzlewright.engine.replay import replay
from puzzlewright.search import Reason, Result, solve

_FEW_PIECES, _FEW_CELLS = 8, 4
"""So many are tried sooner one by one than by halves."""
_MOST_PAIRINGS = 400
_GRADE, _EASY = 1.12, 15.0
"""Each grade of difficulty is so many times the last, counting from below zero so that the first are wide."""


def grade(difficulty: float) -> int:
    return int(math.log(1 + difficulty / _EASY, _GRADE))


def grade_floor(difficulty: float) -> float:
    """How easy a reduction may make a level. Unlike a share of it, this does not sink with each reduction."""
    return _EASY * (_GRADE ** grade(difficulty) - 1)


def is_fewest(result: Result) -> bool:
    """Proved shortest or, in a game with drags, which no search tries, shortest of the keys and clicks."""
    return result.shortest or (result.moves is not None and result.reason is Reason.GESTURES)


def is_by_chance(game: Game, result: Result) -> bool:
    """The result may not hold for other seeds."""
    return game.uses_chance and not result.every_seed


def as_rated(game: Game, board: Board, result: Result, deadline: Deadline, seed: str) -> Result:
    """With the shortest solution that `rate` would take. Difficulty differs a little between them."""
    alone = solve(game, board, limits=deadline.limits(), seed=seed)
    return replace(alone, expanded=result.expanded) if alone.shortest else result


@dataclass
class Reduction:
    """`board` and `result` are at all times a proved level and its shortest solution."""

    game: Game
    conventions: Conventions
    board: Board
    result: Result
    accepts: Callable[[Board, Result], bool | None]
    """Whether a board of the same length keeps all else that matters. None if a limit left that open."""
    locked: frozenset[int]
    deadline: Deadline
    seed: str
    search: dict[str, Any]
    is_complete: bool = field(default=True, init=False)
    """No edit was turned down for want of a proof."""

    _tried: dict[frozenset[tuple[int, int]], Board] = field(default_factory=dict, init=False)
    """The single edits that have been tried, each with the board on which it was."""

    def rounds(self) -> Iterator[None]:
        """The caller takes its steps once in each. They end when every edit has failed on the board as it is.

        What failed once mostly fails again, so it waits until a round has found nothing else.
        """
        while not self.deadline.is_set():
            before = self.board
            yield
            if self.board is before:
                if all(board is before for board in self._tried.values()):
                    return
                self.is_complete, self._tried = True, {}
        self.is_complete = False

    @property
    def roles(self) -> CellRoles:
        return self.conventions.roles

    @property
    def _grid(self) -> Grid:
        return Grid.of(self.board)

    def remove_pieces(self) -> bool:
        """Like the other steps, it says whether anything went."""
        touched, goals = self._touched(), self.roles.goals

        def has_goal(edit: Edit) -> bool:
            return any(self.board.cells[index] & goals for index in edit)

        untouched = (edit for edit in self._removals() if not any(touched >> at & 1 for at in edit))
        went = self._try_together([*filterfalse(has_goal, untouched)], _FEW_PIECES)
        edits = [*self._removals()]
        if (self.result.length or 0) <= 1:
            # With its goals gone a level is won by any move, which is no shorter.
            edits = [*filterfalse(has_goal, edits)]
        return self._try_each(edits) or went

    def wall_up_pieces(self) -> bool:
        """One that only stands in the way is a wall."""
        roles, wall, cells = self.roles, self.roles.wall, self.board.cells
        places = {index for index, piece in roles.placed(self.board) if not cells[index] & roles.cast}
        return wall is not None and self._try_each([{index: wall} for index in sorted(places)])

    def remove_inner_walls(self) -> bool:
        roles, outer = self.roles, self._outer_wall()
        walls = [index for index, cell in enumerate(self.board.cells) if roles.is_wall(cell)]
        return self._try_each(
            [{index: self.conventions.garden or roles.floor} for index in walls if index not in outer]
        )

    def restore_walls(self, original: Board) -> bool:
        """Takes back the walls that were added to it, or taken from it, to no purpose."""
        roles = self.roles
        return self._try_each(
            [
                {index: old}
                for index, (old, new) in enumerate(zip(original.cells, self.board.cells, strict=True))
                if roles.is_wall(old) != roles.is_wall(new)
                and not roles.pieces(old)
                and not roles.pieces(new)
            ]
        )

    def fill_pockets(self) -> bool:
        """Floor that the walls cut off from every piece."""
        roles, cells = self.roles, self.board.cells
        seeds = (index for index, _ in roles.placed(self.board, self.locked))
        joined = self._grid.spread(seeds, lambda index: not roles.is_wall(cells[index]))
        return self._try_together(self._fills([index for index in range(len(cells)) if index not in joined]))

    def fill_unused_floor(self) -> bool:
        """What the solution does not touch can mostly go all at once."""
        roles, cells, outer, touched = self.roles, self.board.cells, self._outer_wall(), self._touched()

        def is_unused(index: int) -> bool:
            return index in outer or (roles.is_floor(cells[index]) and not touched >> index & 1)

        return self._try_together(
            self._fills(sorted(self._grid.spread(outer | self._grid.edge, is_unused))), _FEW_CELLS
        )

    def fill_floor(self) -> bool:
        """From the outer wall inwards: to fill the middle of a room would only add an inner wall."""
        beside = {other for index in self._outer_wall() for other in self._grid.neighbours(index)}
        return self._try_each(self._fills(sorted(beside | self._grid.edge)))

    def trim(self) -> bool:
        """Takes an outermost row or column off the board, if it holds no piece."""
        board, breaches = self.board, self.conventions.breaches(self.board)
        taken = [divmod(index, board.height) for index, _ in self.roles.placed(board)]
        for axis, side in enumerate((board.width, board.height)):
            for line in {0, side - 1} - {point[axis] for point in taken} if side > 1 else ():
                smaller = without_line(board, axis, line)
                if self.conventions.breaches(smaller) <= breaches and self._try(smaller):
                    return True
        return False

    def _touched(self) -> int:
        """A bitboard of the cells that change along the solution."""
        return union(replay(self.game, self.board, self.result.moves or "", self.seed).changes())

    def _outer_wall(self) -> set[int]:
        roles, cells = self.roles, self.board.cells
        outside = roles.outside(self.board)
        return self._grid.spread(
            self._grid.edge, lambda index: index in outside or roles.is_wall(cells[index])
        )

    def _fills(self, cells: list[int]) -> list[Edit]:
        roles, wall = self.roles, self.roles.wall
        return [
            {index: wall} for index in cells if wall is not None and roles.is_floor(self.board.cells[index])
        ]

    def _removals(self) -> Iterator[Edit]:
        """Of each group of pieces, with what is joined to them."""
        conventions, board, places = (
            self.conventions,
            self.board,
            defaultdict[int, list[tuple[int, int]]](list),
        )
        for index, piece in self.roles.placed(board, self.locked):
            places[piece] += [(index, piece)] if board.cells[index] != conventions.garden else []
        for group in conventions.groups:
            sides = [[entry for kind in kinds for entry in places[kind]] for kinds in group]
            pairings: Iterable[Sequence[tuple[int, int]]] = product(*sides)
            if len({*group}) < len(group):
                pairings = sides[:1] if sides[0] else ()
            elif math.prod(map(len, sides)) > _MOST_PAIRINGS:
                # In a crowd each is tried with one partner: the one in its own cell, or the next in order.
                shared = set.intersection(*({index for index, _ in side} for side in sides))
                pairings = zip(
                    *(sorted(side, key=lambda at: at[0] not in shared) for side in sides), strict=False
                )
            for entries in pairings:
                edit: dict[int, int] = {}
                for index, piece in {
                    part for entry in entries for part in conventions.shape_at(board, *entry)
                }:
                    if (rest := conventions.without(edit.get(index, board.cells[index]), piece)) is None:
                        break
                    edit[index] = rest
                else:
                    yield edit
                    # A crate that starts on its target and only stands in the way is a wall.
                    if len(edit) < len(entries) and self.roles.wall is not None:
                        yield dict.fromkeys(edit, self.roles.wall)

    def _allowed(self, edits: Iterable[Edit]) -> list[Edit]:
        totals, allows = self.conventions.totals(self.board), self.conventions.allows
        return [edit for edit in edits if self.locked.isdisjoint(edit) and allows(self.board, totals, edit)]

    def _try_each(self, edits: Sequence[Edit]) -> bool:
        """Tries them side by side, and then together as many of those that passed as do not overlap."""
        before = self.board
        edits = self._allowed(edit for edit in edits if frozenset(edit.items()) not in self._tried)
        self._tried |= {frozenset(edit.items()): before for edit in edits}
        results = self._if_as_long(edited(before, edit) for edit in edits)
        passed = [edit for result, edit in zip(results, edits, strict=False) if result]
        while passed:
            taken, together, later = set[int](), list[Edit](), list[Edit]()
            for edit in passed:
                (together if taken.isdisjoint(edit) else later).append(edit)
                taken.update(edit)
            self._try_together(together)
            passed = [edit for edit in later if all(self.board.cells[at] == before.cells[at] for at in edit)]
        return self.board is not before

    def _try_together(self, edits: Sequence[Edit], fewest: int = 1) -> bool:
        """All at once, or else each half in turn."""
        edits = self._allowed(edits)
        if not edits or len(edits) < fewest or not self._has_time():
            return False
        whole = {index: cell for edit in edits for index, cell in edit.items()}
        if self._allowed([whole]) and self._try(edited(self.board, whole)):
            return True
        half = len(edits) // 2
        if 1 < len(edits) <= _FEW_CELLS and fewest == 1:
            return sum(self._try_together([edit]) for edit in edits) > 0
        return half > 0 and self._try_together(edits[:half], fewest) | self._try_together(
            edits[half:], fewest
        )

    def _try(self, board: Board) -> bool:
        for found in filter(None, [*self._if_as_long([board])]):
            result = as_rated(self.game, board, found, self.deadline, self.seed)
            is_accepted = self.roles.can_write(board) and self.accepts(board, result)
            self.is_complete &= is_accepted is not None
            if is_accepted:
                self.board, self.result = board, result
        return self.board is board

    def _if_as_long(self, boards: Iterable[Board]) -> Iterator[Result | None]:
        """For each board, until the time is up."""
        boards, length = takewhile(lambda _: self._has_time(), boards), self.result.length or 0
        options: dict[str, Any] = {**self.search, "limits": self.deadline.limits()}
        for effect, _, result in try_boards(self.game, boards, length, seed=self.seed, **options):
            self.is_complete &= effect.is_settled or result.at_least > length
            is_equal = effect == Effect.EQUAL or (is_fewest(result) and result.length == length)
            yield result if is_equal else None

    def _has_time(self) -> bool:
        has_time = not self.deadline.is_set()
        self.is_complete &= has_time
        return has_time
