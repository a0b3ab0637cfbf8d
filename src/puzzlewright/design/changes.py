"""Small random changes to a level, made from what its own cells are for."""

from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from puzzlewright.design.roles import CellRoles, edited, holds
from puzzlewright.engine import Board
from puzzlewright.language.rules import ObjectSet, members

_ON_THE_PATH = 0.6
"""How often a change is aimed at the solution's own cells. Elsewhere it mostly changes nothing."""
_ONE_MORE = 0.4


class Parent(NamedTuple):
    """A board that is about to be changed many times."""

    board: Board
    pieces: list[tuple[int, ObjectSet]]
    path: list[int]
    """The cells that its solution touches."""
    beside_path: list[int]
    room: float
    """For more pieces."""


class RandomChanges:
    def __init__(
        self,
        roles: CellRoles,
        start: Board,
        locked: frozenset[int],
        extra_pieces: Iterable[ObjectSet],
        rng: Random,
    ) -> None:
        self._roles, self._rng = roles, rng

        def is_frame(index: int) -> bool:
            borders = index in roles.edge or not roles.outside.isdisjoint(roles.neighbours(index, 2))
            return borders and roles.is_wall(start.cells[index])

        fixed = locked | roles.outside
        self._free = [
            index for index in range(len(start.cells)) if index not in fixed and not is_frame(index)
        ]
        self._is_free = frozenset(self._free)
        kinds = {piece for _, piece in roles.placed(start)} | set(extra_pieces)
        kinds = {piece for piece in kinds if not piece & roles.cast}
        self._groups = [[[piece]] for piece in sorted(kinds) if not roles.is_paired(piece)]
        """What comes and goes together: for each member of a group, the pieces that can be it."""
        self._groups += [
            [[kind for kind in sorted(kinds) if holds(kind, side)] for side in pair] for pair in roles.pairs
        ]
        self._weights = {
            self._move_piece: 5,
            self._swap_cells: 1.5,
            self._add_wall: 3 * (roles.wall is not None),
            self._remove_wall: 2 * (roles.wall is not None),
            self._add_group: 1.5 * bool(self._groups),
            self._remove_group: 0.7 * bool(self._groups),
        }

    def parent(self, board: Board, touched: int, room: float) -> Parent:
        pieces = [(index, piece) for index, piece in self._roles.placed(board) if index in self._is_free]
        path = [index for index in members(touched) if index in self._is_free]
        beside = {other for index in members(touched) for other in self._roles.neighbours(index)}
        return Parent(board, pieces, path, sorted(beside & self._is_free), room)

    def child(self, parent: Parent) -> Board | None:
        """The parent after one change or a few. None if the attempt came to nothing."""
        if not self._free:
            return None
        self._parent, self._edit, self._added = parent, dict[int, ObjectSet](), 0
        wanted = 1
        while self._rng.random() < _ONE_MORE and wanted < 4:
            wanted += 1
        for change in self._rng.choices([*self._weights], [*self._weights.values()], k=4 * wanted):
            before = self._edit.copy(), self._added
            if not change() or self._added > parent.room:
                self._edit, self._added = before
            elif not (wanted := wanted - 1):
                break
        return edited(parent.board, self._edit) if self._edit else None

    def _cell(self, index: int) -> ObjectSet:
        return self._edit.get(index, self._parent.board.cells[index])

    def _set(self, index: int, cell: ObjectSet | None) -> bool:
        if cell is None or index not in self._is_free or cell == self._cell(index):
            return False
        self._edit[index] = cell
        return True

    def _somewhere(self, likely: list[int]) -> int:
        return self._rng.choice(likely if likely and self._rng.random() < _ON_THE_PATH else self._free)

    def _take(self, choices: list[tuple[int, ObjectSet]]) -> tuple[int, ObjectSet] | None:
        if not choices:
            return None
        index, piece = self._rng.choice(choices)
        cell = self._cell(index)
        self._added -= 1
        is_there = piece in self._roles.pieces(cell)
        return (index, piece) if is_there and self._set(index, self._roles.without(cell, piece)) else None

    def _put(self, index: int, piece: ObjectSet) -> bool:
        self._added += 1
        return self._set(index, self._roles.with_piece(self._cell(index), piece))

    def _move_piece(self) -> bool:
        # Each kind is as likely as another, or one player would be lost among forty patches of ice.
        kind = self._rng.choice(sorted({piece for _, piece in self._parent.pieces}) or [0])
        if not (taken := self._take([entry for entry in self._parent.pieces if entry[1] == kind])):
            return False
        near = self._roles.neighbours(taken[0], 2) if self._rng.random() < 0.5 else []
        index = self._rng.choice(near or self._free)
        return index != taken[0] and self._put(index, taken[1])

    def _swap_cells(self) -> bool:
        first = self._somewhere(self._parent.beside_path)
        near = self._roles.neighbours(first, 2) if self._rng.random() < 0.5 else []
        second = self._rng.choice(near or self._free)
        cells = self._cell(first), self._cell(second)
        return self._set(first, cells[1]) and self._set(second, cells[0])

    def _add_wall(self) -> bool:
        index = self._somewhere(self._parent.path)
        return self._roles.is_floor(self._cell(index)) and self._set(index, self._roles.wall)

    def _remove_wall(self) -> bool:
        # Most cells are no walls, so it takes a few tries to meet one.
        tries = (self._somewhere(self._parent.beside_path) for _ in range(4))
        index = next((index for index in tries if self._roles.is_wall(self._cell(index))), None)
        return index is not None and self._set(index, self._roles.floor)

    def _add_group(self) -> bool:
        return all(
            kinds and self._put(self._somewhere(self._parent.beside_path), self._rng.choice(kinds))
            for kinds in self._rng.choice(self._groups)
        )

    def _remove_group(self) -> bool:
        group, pieces = self._rng.choice(self._groups), self._parent.pieces
        return all(self._take([entry for entry in pieces if entry[1] in kinds]) for kinds in group)
