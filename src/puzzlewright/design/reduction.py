"""Takes from a level what it can spare.

An edit is kept only if the whole board that it gives, with all the edits kept before it, has the same
shortest length and the same needs. So parts that can each go, but not together, are never all taken.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import filterfalse, product

from puzzlewright.design.deadline import Deadline
from puzzlewright.design.needs import solve_without, uses
from puzzlewright.design.roles import CellRoles, Edit, edited, holds, union
from puzzlewright.engine import Board, Game
from puzzlewright.engine.replay import replay
from puzzlewright.search import Limits, Options, Result, Verdict, solve_many
from puzzlewright.search.inputs import GESTURES

_FEW_PIECES = 8
"""So many are tried sooner one by one than by halves."""


def is_fewest(result: Result) -> bool:
    """Proved shortest or, in a game with drags, which no search tries, shortest of the keys and clicks."""
    return result.shortest or (result.moves is not None and result.reason == GESTURES)


class Reduction:
    """`board` and `result` are at all times a proved level and its shortest solution."""

    def __init__(
        self,
        game: Game,
        roles: CellRoles,
        board: Board,
        result: Result,
        *,
        needs: Mapping[str, bool],
        locked: frozenset[int],
        deadline: Deadline,
        state_limit: int,
        seed: str,
        search: Options,
    ) -> None:
        self.board, self.result = board, result
        self.is_complete = True
        """No edit was turned down for want of a proof."""
        self.keeps_solution = False
        """Only edits that the same moves still win are tried. A replay then saves most of the searches."""
        self._game, self._roles, self._needs, self._locked = game, roles, needs, locked | roles.outside
        self._deadline, self._state_limit, self._seed = deadline, state_limit, seed
        self._search = search

    def remove_pieces(self) -> bool:
        """Like the other steps, it says whether anything went."""
        touched, goals = self._touched(), self._roles.goals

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
        roles, outer = self._roles, self._outer_wall()
        walls = [index for index, cell in enumerate(self.board.cells) if roles.is_wall(cell)]
        return self._try_each([{index: roles.floor} for index in walls if index not in outer])

    def restore_walls(self, original: Board) -> bool:
        """Takes back the walls that were added to it, or taken from it, to no purpose."""
        roles = self._roles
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
        roles, cells = self._roles, self.board.cells
        seeds = (index for index, _ in roles.placed(self.board))
        joined = roles.spread(seeds, lambda index: not roles.is_wall(cells[index]))
        return self._try_together(self._fills([index for index in range(len(cells)) if index not in joined]))

    def fill_unused_floor(self) -> bool:
        """What the solution does not touch can mostly go all at once."""
        roles, cells, outer, touched = self._roles, self.board.cells, self._outer_wall(), self._touched()

        def is_unused(index: int) -> bool:
            return index in outer or (roles.is_floor(cells[index]) and not touched >> index & 1)

        return self._try_together(self._fills(sorted(roles.spread(outer | roles.edge, is_unused))))

    def fill_floor(self) -> bool:
        """From the outer wall inwards: to fill the middle of a room would only add an inner wall."""
        beside = {other for index in self._outer_wall() for other in self._roles.neighbours(index)}
        return self._try_each(self._fills(sorted(beside | self._roles.edge)))

    def _touched(self) -> int:
        """A bitboard of the cells that change along the solution."""
        return union(replay(self._game, self.board, self.result.moves or "", self._seed).changes())

    def _outer_wall(self) -> set[int]:
        roles, cells = self._roles, self.board.cells
        return roles.spread(roles.edge, lambda index: index in roles.outside or roles.is_wall(cells[index]))

    def _fills(self, cells: list[int]) -> list[Edit]:
        roles, wall = self._roles, self._roles.wall
        return [
            {index: wall} for index in cells if wall is not None and roles.is_floor(self.board.cells[index])
        ]

    def _piece_removals(self) -> Iterator[Edit]:
        roles = self._roles
        for index, piece in roles.placed(self.board):
            rest = roles.without(self.board.cells[index], piece)
            if rest is not None and not piece & roles.cast and not roles.is_paired(piece):
                yield {index: rest}

    def _pair_removals(self) -> Iterator[Edit]:
        roles, cells = self._roles, self.board.cells
        placed = [*roles.placed(self.board)]
        for pair in roles.pairs:
            first, second = ([entry for entry in placed if holds(entry[1], side)] for side in pair)
            for both in product(first, second) if len(first) > 1 else ():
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
        """Tries them side by side, and then those that passed together."""
        edits = [edit for edit in edits if self._locked.isdisjoint(edit)]
        boards = [edited(self.board, edit) for edit in edits]
        passed = self._passing(boards)
        if not passed:
            return False
        first, *others = passed
        self.board, self.result = boards[first], passed[first]
        taken, rest = set(edits[first]), []
        for edit in (edits[number] for number in others):
            if taken.isdisjoint(edit):
                taken.update(edit)
                rest.append(edit)
        self._try_together(rest)
        return True

    def _try_together(self, edits: Sequence[Edit], fewest: int = 1) -> bool:
        """All at once, or else each half in turn."""
        edits = [edit for edit in edits if self._locked.isdisjoint(edit)]
        if len(edits) < fewest:
            return False
        board = edited(self.board, {index: cell for edit in edits for index, cell in edit.items()})
        if passed := self._passing([board]):
            self.board, self.result = board, passed[0]
            return True
        half = len(edits) // 2
        return half > 0 and self._try_together(edits[:half], fewest) | self._try_together(
            edits[half:], fewest
        )

    def _passing(self, boards: Sequence[Board]) -> dict[int, Result]:
        """By their place in the list, the boards that are proved to be as long and to have the same needs."""
        game, seed = self._game, self._seed
        hopeful = {number: board for number, board in enumerate(boards) if self._is_worth_a_search(board)}
        options: Options = {**self._search, "limits": self._limits()}
        passed = {}
        for number, result in zip(
            hopeful, solve_many(game, hopeful.values(), seed=seed, **options), strict=True
        ):
            if is_fewest(result) and result.length == self.result.length:
                passed[number] = result
            elif result.reason and result.at_least <= (self.result.length or 0):
                self.is_complete = False
        for need, is_needed in self._needs.items():
            doubtful = []
            for number, result in [*passed.items()]:
                if uses(game, replay(game, boards[number], result.moves or "", seed), need):
                    doubtful.append(number)
                elif is_needed:
                    del passed[number]
            results = solve_without(game, [boards[number] for number in doubtful], need, self._limits(), seed)
            for number, result in zip(doubtful, results, strict=True):
                self.is_complete &= result.verdict != Verdict.UNKNOWN
                if result.verdict != (Verdict.UNSOLVABLE if is_needed else Verdict.SOLVED):
                    del passed[number]
        return passed

    def _is_worth_a_search(self, board: Board) -> bool:
        if self._deadline.is_set():
            self.is_complete = False
            return False
        if self.keeps_solution:
            same = replay(self._game, board, self.result.moves or "", self._seed)
            if not same.won or same.moves != self.result.moves:
                return False
        return self._roles.can_write(board)

    def _limits(self) -> Limits:
        return replace(self._deadline.limits(), state_limit=self._state_limit)
