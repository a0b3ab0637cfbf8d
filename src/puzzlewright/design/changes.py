"""Small random changes to a level, which keep the game's conventions."""

from collections.abc import Callable, Iterable, Sequence
from random import Random

from puzzlewright.design.conventions import Conventions, Group, Shape
from puzzlewright.design.grid import Grid
from puzzlewright.design.roles import edited
from puzzlewright.engine import Board
from puzzlewright.language.rules import ObjectSet, members

_ON_THE_PATH = 0.6
"""How often a change is aimed at the solution's own cells. Elsewhere it mostly changes nothing."""
_ONE_MORE, _MOST_CHANGES = 0.4, 6
_TRIES, _CLOSE = 12, 0.75


class Changes:
    """Makes many children of one board. Each change says whether it could be made."""

    def __init__(
        self,
        conventions: Conventions,
        board: Board,
        rng: Random,
        *,
        locked: frozenset[int] = frozenset(),
        touched: int = 0,
        kinds: Iterable[ObjectSet] = (),
        room: float = 0,
        is_bold: bool = False,
    ) -> None:
        """The solution has `touched` some cells. There is `room` for more of its pieces, or of `kinds`.

        Bold changes are more at a time, and add more than they take away.
        """
        self._one_more = 0.75 if is_bold else _ONE_MORE
        self._conventions, self._board, self._rng, self._room = conventions, board, rng, room
        self._roles, self._grid = roles, grid = conventions.roles, Grid.of(board)
        self._totals = conventions.totals(board)
        self._edit: dict[int, ObjectSet] = {}
        self._added = 0
        self._free = [index for index in range(len(board.cells)) if index not in locked]
        self._is_free = frozenset(self._free)
        self._path = [index for index in members(touched) if index in self._is_free]
        self._beside = sorted({other for index in self._path for other in grid.neighbours(index)} - locked)
        self._places: dict[ObjectSet, list[int]] = {}
        for index, piece in roles.placed(board, locked):
            if board.cells[index] != conventions.garden:
                self._places.setdefault(piece, []).append(index)
        self._present, known = [*self._places], {*self._places, *kinds}
        self._players = [piece for piece in sorted(known) if piece & roles.player]
        groups = (
            tuple(tuple(filter(known.__contains__, part)) for part in group) for group in conventions.groups
        )
        self._groups = [group for group in groups if all(group)]
        has_walls, has_pieces, has_groups = roles.wall is not None, bool(self._present), bool(self._groups)
        weights: dict[Callable[[], bool], float] = {
            self._move_piece: 5 * has_pieces,
            self._swap_cells: 1.5,
            self._add_wall: 3 * has_walls,
            self._remove_wall: (5 if is_bold else 2) * has_walls,
            self._add_group: (6 if is_bold else 2) * has_groups * (room >= 1),
            self._remove_group: 0.7 * has_groups,
            self._replace_group: 0.7 * (len(self._groups) > 1),
            self._replace_player: 0.2 * (len(self._players) > 1),
        }
        self._choices = [change for change, weight in weights.items() for _ in range(round(10 * weight))]

    def child(self, kit: Group = ()) -> Board | None:
        """The board after one change or a few, the first of which may be to add a `kit` of pieces."""
        self._edit, self._added, wanted = {}, 0, int(not kit)
        if kit and not (self._free and self._place(kit)):
            return None
        while self._rng.random() < self._one_more and wanted < _MOST_CHANGES:
            wanted += 1
        for _ in range(_TRIES if self._free and wanted else 0):
            if self._attempt(self._rng.choice(self._choices)) and not (wanted := wanted - 1):
                break
        return edited(self._board, self._edit) if self._edit else None

    def furnished(self, groups: Sequence[Group]) -> tuple[Board, bool]:
        """The board with those of these pieces for which a place is found, and whether that is all."""
        self._edit, self._added = {}, 0
        # One piece may have to stand on another that comes after it.
        for _ in range(2 if self._free else 0):
            groups = [group for group in groups if not self._place(group)]
        return edited(self._board, self._edit), not groups

    def _place(self, group: Group) -> bool:
        return any(self._attempt(lambda: self._add_group(group)) for _ in range(2 * _TRIES))

    def _attempt(self, change: Callable[[], bool]) -> bool:
        before = self._edit.copy(), self._added
        if (
            change()
            and self._added <= self._room
            and self._conventions.allows(self._board, self._totals, self._edit)
        ):
            return True
        self._edit, self._added = before
        return False

    def _cell(self, index: int) -> ObjectSet:
        return self._edit.get(index, self._board.cells[index])

    def _set(self, index: int, cell: ObjectSet | None) -> bool:
        if cell is None or index not in self._is_free or cell == self._cell(index):
            return False
        self._edit[index] = cell
        return True

    def _somewhere(self, likely: list[int]) -> int:
        return self._rng.choice(likely if likely and self._rng.random() < _ON_THE_PATH else self._free)

    def _near_or_far(self, index: int) -> int:
        near = self._grid.neighbours(index, True) if self._rng.random() < 0.5 else ()
        return self._rng.choice(near or self._free)

    def _take(self, piece: ObjectSet) -> tuple[int, Shape] | None:
        """One of a kind, with all that is joined to it."""
        if piece not in self._places:
            return None
        index, height, shape = self._rng.choice(self._places[piece]), self._grid.height, []
        for at, part in self._conventions.shape_at(self._board, index, piece):
            cell = self._cell(at)
            if part not in self._roles.pieces(cell) or not self._set(
                at, self._conventions.without(cell, part)
            ):
                return None
            shape.append((at // height - index // height, at % height - index % height, part))
        self._added -= len(shape)
        return index, tuple(shape)

    def _put(self, index: int, shape: Shape) -> bool:
        roles = self._roles
        self._added += len(shape)
        for dx, dy, piece in shape:
            if (at := self._grid.shifted(index, dx, dy)) is None:
                return False
            cell = self._cell(at)
            is_garden = cell == self._conventions.garden
            if not self._set(
                at,
                roles.with_piece(cell, piece)
                or (roles.with_piece(roles.floor, piece) if is_garden else None),
            ):
                return False
        return True

    def _put_new(self, index: int, kinds: Sequence[ObjectSet]) -> bool:
        piece = self._rng.choice(kinds)
        return self._put(index, self._rng.choice(self._conventions.shapes.get(piece) or [((0, 0, piece),)]))

    def _move_piece(self) -> bool:
        # Each kind is as likely as another, or one player would be lost among forty patches of ice.
        if not (taken := self._take(self._rng.choice(self._present))):
            return False
        index = self._near_or_far(taken[0])
        return index != taken[0] and self._put(index, taken[1])

    def _swap_cells(self) -> bool:
        first = self._somewhere(self._beside)
        second = self._near_or_far(first)
        cells = self._cell(first), self._cell(second)
        return self._set(first, cells[1]) and self._set(second, cells[0])

    def _add_wall(self) -> bool:
        index = self._somewhere(self._path)
        is_empty = self._cell(index) == self._conventions.garden or self._roles.is_floor(self._cell(index))
        return is_empty and self._set(index, self._roles.wall)

    def _remove_wall(self) -> bool:
        # Most cells are no walls, so it takes a few tries to meet one.
        tries = (self._somewhere(self._beside) for _ in range(4))
        index = next((index for index in tries if self._roles.is_wall(self._cell(index))), None)
        return index is not None and self._set(index, self._conventions.garden or self._roles.floor)

    def _add_group(self, group: Group | None = None) -> bool:
        group = group or self._rng.choice(self._groups)
        # A crate beside its target leaves a level solvable, and later changes can part them.
        index, is_close = self._somewhere(self._beside), self._rng.random() < _CLOSE
        for kinds in group:
            if not self._put_new(index, kinds):
                return False
            near = self._grid.neighbours(index) if is_close else ()
            index = self._rng.choice(near) if near else self._somewhere(self._beside)
        return True

    def _remove_group(self) -> bool:
        return all(self._take(self._rng.choice(kinds)) for kinds in self._rng.choice(self._groups))

    def _replace_group(self) -> bool:
        old, new = self._rng.sample(self._groups, 2)
        taken = [self._take(self._rng.choice(kinds)) for kinds in old]
        places = [found[0] for found in taken if found]
        places += [self._somewhere(self._beside) for _ in new]
        return all(taken) and all(map(self._put_new, places, new))

    def _replace_player(self) -> bool:
        old, new = self._rng.sample(self._players, 2)
        taken = self._take(old)
        return taken is not None and self._put_new(taken[0], [new])
