"""Takes from a level what it can spare.

An edit is kept only if the whole board that it gives, with all the edits kept before it, has the same
shortest length and passes the caller's test. So parts that can each go, but not together, never all go.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse, product, takewhile

from puzzlewright.design.deadline import Deadline
from puzzlewright.design.roles import CellRoles, Edit, edited, holds, union
from puzzlewright.design.trials import Effect, try_boards
from puzzlewright.engine import Board, Game
from puzzlewright.engine.replay import replay
from puzzlewright.search import Options, Result
from puzzlewright.search.inputs import GESTURES

_FEW_PIECES = 8
"""So many are tried sooner one by one than by halves."""
_MOST_PAIRINGS = 400


def is_fewest(result: Result) -> bool:
    """Proved shortest or, in a game with drags, which no search tries, shortest of the keys and clicks."""
    return result.shortest or (result.moves is not None and result.reason == GESTURES)


def is_by_chance(game: Game, result: Result) -> bool:
    """The result may not hold for other seeds."""
    return game.uses_chance and not result.every_seed


@dataclass
class Reduction:
    """`board` and `result` are at all times a proved level and its shortest solution."""

    game: Game
    roles: CellRoles
    board: Board
    result: Result
    accepts: Callable[[Board, Result], bool | None]
    """Whether a board of the same length keeps all else that matters. None if a limit left that open."""
    locked: frozenset[int]
    deadline: Deadline
    seed: str
    search: Options
    is_complete: bool = field(default=True, init=False)
    """No edit was turned down for want of a proof."""

    def remove_pieces(self) -> bool:
        """Like the other steps, it says whether anything went."""
        touched, goals = self._touched(), self.roles.goals

        def has_goal(edit: Edit) -> bool:
            return any(self.board.cells[index] & goals for index in edit)

        untouched = (edit for edit in self._piece_removals() if not any(touched >> at & 1 for at in edit))
        went = self._try_together([*filterfalse(has_goal, untouched)], _FEW_PIECES)
        edits = [*self._pair_removals(), *self._piece_removals()]
        if (self.result.length or 0) <= 1:
            # With its goals gone a level is won by any move, which is no shorter.
            edits = [*filterfalse(has_goal, edits)]
        return self._try_each(edits) or went

    def remove_inner_walls(self) -> bool:
        roles, outer = self.roles, self._outer_wall()
        walls = [index for index, cell in enumerate(self.board.cells) if roles.is_wall(cell)]
        return self._try_each([{index: roles.floor} for index in walls if index not in outer])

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
        seeds = (index for index, _ in roles.placed(self.board))
        joined = roles.spread(seeds, lambda index: not roles.is_wall(cells[index]))
        return self._try_together(self._fills([index for index in range(len(cells)) if index not in joined]))

    def fill_unused_floor(self) -> bool:
        """What the solution does not touch can mostly go all at once."""
        roles, cells, outer, touched = self.roles, self.board.cells, self._outer_wall(), self._touched()

        def is_unused(index: int) -> bool:
            return index in outer or (roles.is_floor(cells[index]) and not touched >> index & 1)

        return self._try_together(self._fills(sorted(roles.spread(outer | roles.edge, is_unused))))

    def fill_floor(self) -> bool:
        """From the outer wall inwards: to fill the middle of a room would only add an inner wall."""
        beside = {other for index in self._outer_wall() for other in self.roles.neighbours(index)}
        return self._try_each(self._fills(sorted(beside | self.roles.edge)))

    def _touched(self) -> int:
        """A bitboard of the cells that change along the solution."""
        return union(replay(self.game, self.board, self.result.moves or "", self.seed).changes())

    def _outer_wall(self) -> set[int]:
        roles, cells = self.roles, self.board.cells
        return roles.spread(roles.edge, lambda index: index in roles.outside or roles.is_wall(cells[index]))

    def _fills(self, cells: list[int]) -> list[Edit]:
        roles, wall = self.roles, self.roles.wall
        return [
            {index: wall} for index in cells if wall is not None and roles.is_floor(self.board.cells[index])
        ]

    def _piece_removals(self) -> Iterator[Edit]:
        roles = self.roles
        for index, piece in roles.placed(self.board):
            rest = roles.without(self.board.cells[index], piece)
            if rest is not None and not piece & roles.cast and not roles.is_paired(piece):
                yield {index: rest}

    def _pair_removals(self) -> Iterator[Edit]:
        roles, cells = self.roles, self.board.cells
        placed = [*roles.placed(self.board)]
        for pair in roles.pairs:
            first, second = ([entry for entry in placed if holds(entry[1], side)] for side in pair)
            # In a crowd each is tried with one partner: the one in its own cell, or else the next in order.
            shared = {index for index, _ in first} & {index for index, _ in second}
            first, second = (
                sorted(side, key=lambda entry: entry[0] not in shared) for side in (first, second)
            )
            pairings = product if len(first) * len(second) <= _MOST_PAIRINGS else zip
            for both in pairings(first, second) if len(first) > 1 else ():
                edit: dict[int, int] = {}
                for index, piece in set(both):
                    rest = roles.without(edit.get(index, cells[index]), piece)
                    if rest is None:
                        break
                    edit[index] = rest
                else:
                    yield edit
                    # A crate that starts on its target and only stands in the way is a wall.
                    if len(edit) == 1 and roles.wall is not None:
                        yield dict.fromkeys(edit, roles.wall)

    def _try_each(self, edits: Sequence[Edit]) -> bool:
        """Tries them side by side, and then together as many of those that passed as do not overlap."""
        before, edits = self.board, [edit for edit in edits if self.locked.isdisjoint(edit)]
        results = self._if_as_long(edited(before, edit) for edit in edits)
        passed = [edit for result, edit in zip(results, edits, strict=False) if result]
        while passed and self.board is before:
            taken, together, later = set[int](), list[Edit](), list[Edit]()
            for edit in passed:
                (together if taken.isdisjoint(edit) else later).append(edit)
                taken.update(edit)
            self._try_together(together)
            passed = later
        return self.board is not before

    def _try_together(self, edits: Sequence[Edit], fewest: int = 1) -> bool:
        """All at once, or else each half in turn."""
        edits = [edit for edit in edits if self.locked.isdisjoint(edit)]
        if len(edits) < fewest or not self._has_time():
            return False
        board = edited(self.board, {index: cell for edit in edits for index, cell in edit.items()})
        for result in filter(None, [*self._if_as_long([board])]):
            is_accepted = self.roles.can_write(board) and self.accepts(board, result)
            self.is_complete &= is_accepted is not None
            if is_accepted:
                self.board, self.result = board, result
                return True
        half = len(edits) // 2
        return half > 0 and self._try_together(edits[:half], fewest) | self._try_together(
            edits[half:], fewest
        )

    def _if_as_long(self, boards: Iterable[Board]) -> Iterator[Result | None]:
        """For each board, until the time is up."""
        boards, length = takewhile(lambda _: self._has_time(), boards), self.result.length or 0
        options: Options = {**self.search, "limits": self.deadline.limits()}
        for effect, _, result in try_boards(self.game, boards, length, seed=self.seed, **options):
            self.is_complete &= effect.is_settled or result.at_least > length
            is_equal = effect == Effect.EQUAL or (is_fewest(result) and result.length == length)
            yield result if is_equal else None

    def _has_time(self) -> bool:
        has_time = not self.deadline.is_set()
        self.is_complete &= has_time
        return has_time
