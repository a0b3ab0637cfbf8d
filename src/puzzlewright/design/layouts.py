"""Boards from nothing, and boards of other sizes, in a game's conventions."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from random import Random
from typing import TypeAlias

from puzzlewright.analysis.facts import cells_of, variants_of
from puzzlewright.design.changes import Changes
from puzzlewright.design.conventions import Conventions, Group
from puzzlewright.design.grid import Grid
from puzzlewright.design.mechanics import Mechanics
from puzzlewright.design.roles import CellRoles, edited, sampled, union
from puzzlewright.engine import Board, Game
from puzzlewright.engine.replay import replay
from puzzlewright.language.rules import ObjectSet
from puzzlewright.search import Limits, solve

Size: TypeAlias = tuple[int, int]

_SMALLEST, _USUAL, _LARGEST = 4, 8, 12
"""The sides of a board, where the author names no size."""
_OPEN_CELLS = (6, 26)
"""The floor of a random board, beyond that under its pieces."""
_ALIKE = 8
"""Random boards with the same walls and pieces."""
_STAPLE = 0.7
"""A piece that is in this share of the levels is in every new board."""


def learn(game: Game, seed: str, limits: Limits) -> Conventions:
    """Roles come from a typical level, solved if `limits` allow, or from a bare floor if there is none."""
    definition, ground = game.definition, game.legend.background_layer
    boards = [game.board(number + 1) for number in sampled(range(len(game.levels)), 20)]
    boards = [board for board in boards if board.objects & definition.player.objects] or boards
    fills = Counter(board.cells[0] & ground for board in boards)
    boards.sort(key=lambda board: (-fills[board.cells[0] & ground], board.objects.bit_count()))
    floor = definition.background
    board = boards[max(fills.values()) // 2] if boards else Board.from_cells(definition, 1, 1, [floor])
    moves = solve(game, board, seed=seed, want="any", limits=limits).moves if boards else ""
    walk = "".join(Random(seed).choices("UDLR", k=100)) if moves is None else moves
    return Conventions(game, CellRoles(game, board, replay(game, board, walk, seed)))


def size_of(board: Board) -> Size:
    return board.width, board.height


def without_line(board: Board, axis: int, line: int) -> Board:
    """Without a column, for axis 0, or a row."""
    cells = [cell for index, cell in enumerate(board.cells) if divmod(index, board.height)[axis] != line]
    return Board.from_cells(board.definition, board.width - 1 + axis, board.height - axis, cells)


class Layouts:
    def __init__(
        self, game: Game, conventions: Conventions, mechanics: Mechanics, size: Size | None, rng: Random
    ) -> None:
        self._definition, self._conventions, self._roles, self._rng = (
            game.definition,
            conventions,
            conventions.roles,
            rng,
        )
        self._size, levels, roles = size, conventions.levels, conventions.roles
        sides = (sorted(size_of(level)[axis] for level in levels) or [_USUAL] for axis in (0, 1))
        self._largest = size or tuple(min(_LARGEST, max(_USUAL, side[len(side) // 2])) for side in sides)
        named = Counter[int]()
        for variant in variants_of(game.definition):
            named[variant.line] |= union(
                cell.pattern.present | union(cell.pattern.any_of) for cell in cells_of(variant)
            )
        usable = [piece for piece in conventions.kinds if piece & roles.player or not piece & roles.cast]
        used = [piece for piece in usable if piece in conventions.in_levels]
        # A glyph that many levels never use is for a state that only play should bring about.
        self.kinds = used if len(levels) > 4 else usable
        self.pieces_of: Mapping[str, list[ObjectSet]] = {
            name: [piece for piece in self.kinds if piece & things]
            or [piece for piece in usable if piece & things]
            for name, lines in mechanics.items()
            for things in [union(named[line] for line in lines) & ~roles.player]
        }
        """Those that each mechanic's rules name."""
        tallies = conventions.tallies
        self._staples = [
            piece
            for piece in self.kinds
            if (
                sum(piece in tally for tally in tallies) >= _STAPLE * len(tallies)
                if tallies
                else piece & roles.goals
            )
        ]
        self._has_exit = conventions.has_border and all(map(self._in_frame, levels)) and bool(levels)
        """Every level has a piece in its border, where no change puts one."""

    def _in_frame(self, board: Board) -> int:
        return sum(bool(self._roles.pieces(board.cells[index])) for index in self.frame(board))

    def frame(self, board: Board) -> frozenset[int]:
        """The cells that no change may touch."""
        return Grid.of(board).edge if self._conventions.has_border else frozenset()

    def fresh(self, count: int, mechanics: list[str]) -> list[Board]:
        """Random boards of one size, with the pieces that the win conditions and these mechanics call for."""
        rng, conventions = self._rng, self._conventions
        least = _SMALLEST + conventions.has_border + 2 * bool(conventions.garden)
        width, height = self._size or (rng.randint(least, max(least, side)) for side in self._largest)
        room = self._room((width, height))
        boards = []
        for _ in range(math.ceil(count / _ALIKE)):
            groups = self._furniture(room, mechanics)
            walled = self._walled(room, sum(map(len, groups)))
            walls = {index for index, cell in enumerate(walled.cells) if self._roles.is_wall(cell)}
            changes = Changes(conventions, walled, rng, locked=self.frame(room) | walls, room=math.inf)
            for _ in range(_ALIKE):
                board, is_complete = changes.furnished(groups)
                boards += [] if conventions.breaches(board) else [board]
                if not is_complete:
                    break  # To fail takes long.
        return boards

    def lacking(self, board: Board, mechanic: str | None) -> Group:
        """Pieces to add all at once: those of which there are too few, or else some for a mechanic."""
        conventions, rng = self._conventions, self._rng
        counts = zip(conventions.counts, conventions.totals(board), strict=True)
        pieces = [min(count.plus) for count, total in counts if total < count.allowed[0] and count.plus]
        if not pieces and mechanic:
            named = self.pieces_of[mechanic]
            new = [piece for piece in named if piece & ~board.objects] or named
            pieces = rng.sample(new, min(len(new), rng.choice((1, 2, 2, 3))))
        kit: Group = ()
        for piece in pieces:
            groups = [group for group in conventions.groups if any(piece in kinds for kinds in group)]
            if groups and (piece,) not in kit:
                kit += tuple(
                    (piece if piece in kinds else rng.choice(kinds),) for kinds in min(groups, key=len)
                )
        return kit

    def resized(self, board: Board, is_cramped: bool = False) -> list[Board]:
        """The boards with a line more, or those with a line fewer, towards the size that is wanted."""
        axis, sides = self._rng.randrange(2), size_of(board)
        if self._size:
            grows = sides[axis] < self._size[axis]
        else:
            grows = sides[axis] < self._largest[axis] and self._rng.random() < (0.9 if is_cramped else 0.5)
        if self._size and sides[axis] == self._size[axis]:
            return []
        faults = self._conventions.breaches, self._conventions.miscount
        most = [fault(board) for fault in faults]
        others = self._by_one_line(board, axis, grows)
        return [
            other for other in others if all(fault(other) <= n for fault, n in zip(faults, most, strict=True))
        ]

    def _by_one_line(self, board: Board, axis: int, grows: bool) -> Iterator[Board]:
        lines = [*range(size_of(board)[axis])]
        for line in self._rng.sample(lines, min(len(lines), 2 * _LARGEST)):
            if grows:
                yield self._with_line(board, axis, line)
            elif len(lines) > 1:
                yield without_line(board, axis, line)

    def _with_line(self, board: Board, axis: int, line: int) -> Board:
        """With a copy of a line after it, but for its pieces."""
        width, height, cells = board.width + 1 - axis, board.height + axis, []
        for x in range(width):
            for y in range(height):
                point = [x, y]
                is_copy = point[axis] == line + 1
                point[axis] -= point[axis] > line
                cell = board.cells[point[0] * board.height + point[1]]
                is_border = self._conventions.has_border and (x in (0, width - 1) or y in (0, height - 1))
                cells.append(self._emptied(cell, is_border) if is_copy else cell)
        return Board.from_cells(board.definition, width, height, cells)

    def _emptied(self, cell: ObjectSet, is_border: bool = False) -> ObjectSet:
        roles, garden = self._roles, self._conventions.garden
        if cell == garden or not roles.pieces(cell):
            return cell
        if is_border and roles.wall is not None:
            return roles.wall
        return garden if garden and not cell & roles.player else roles.floor

    def _room(self, size: Size) -> Board:
        """Empty: in the outline of one of the author's levels, or a plain one."""
        conventions, roles, rng = self._conventions, self._roles, self._rng
        if conventions.levels and (self._has_exit or rng.random() < 0.3):
            board = rng.choice(conventions.levels)
            board = edited(
                board, {i: self._emptied(c) for i, c in enumerate(board.cells) if i not in self.frame(board)}
            )
            for axis in (0, 1):
                while (side := size_of(board)[axis]) != size[axis]:
                    exits = {divmod(index, board.height)[axis] for index, _ in roles.placed(board)}
                    line = rng.choice(
                        [line for line in range(1, side - 1) if line not in exits] or [side // 2]
                    )
                    board = (
                        without_line(board, axis, line)
                        if side > size[axis]
                        else self._with_line(board, axis, line)
                    )
            return board
        edge = Grid(*size).edge
        rim = roles.wall if conventions.has_border and roles.wall else roles.floor
        cells = [
            rim if index in edge else conventions.garden or roles.floor for index in range(size[0] * size[1])
        ]
        return Board.from_cells(self._definition, *size, cells)

    def _walled(self, room: Board, pieces: int) -> Board:
        """A large open room has too many states, and too many ways to win. So it becomes a cave."""
        rng, roles, grid, garden = self._rng, self._roles, Grid.of(room), self._conventions.garden
        empty = (index for index, cell in enumerate(room.cells) if cell == (garden or roles.floor))
        if roles.wall is None or not (space := sorted({*empty} - self.frame(room))):
            return room
        wanted = max(
            pieces + rng.randint(*_OPEN_CELLS), round(len(space) * rng.uniform(0.2, 0.7) * (len(space) < 50))
        )
        wanted = min(wanted, round(len(space) * rng.uniform(0.7, 1)))
        if garden or rng.random() < 0.3:
            opened = {*rng.sample(space, max(wanted, round(0.65 * len(space))))}
        else:
            at, way, opened, inside = rng.choice(space), 0, set(), {*space}
            for _ in range(20 * wanted):
                opened.add(at)
                if len(opened) >= wanted:
                    break
                way = way if rng.random() < 0.4 else rng.randrange(4)
                at = ahead if (ahead := grid.sides(at)[way]) is not None and ahead in inside else at
        return edited(room, {index: roles.wall for index in space if index not in opened})

    def _furniture(self, room: Board, mechanics: list[str]) -> list[Group]:
        rng, conventions = self._rng, self._conventions
        have = Counter(piece for _, piece in self._roles.placed(room))
        wanted = Counter({piece: 1 for piece in self._staples if not piece & self._roles.player})
        if conventions.levels and rng.random() < 0.4:
            level, tally = rng.choice([*zip(conventions.levels, conventions.tallies, strict=True)])
            share = min(1, len(room.cells) / len(level.cells))
            wanted = Counter(
                {piece: max(1, round(times * share)) for piece, times in tally.items() if piece in self.kinds}
            )
        for pieces in filter(None, map(self.pieces_of.get, mechanics)):
            for piece in rng.sample(pieces, min(len(pieces), rng.choice((1, 2, 2, 3, 4)))):
                wanted[piece] = max(wanted[piece], rng.choice((1, 1, 1, 2, 2, 3)))
        players, *counts = conventions.counts
        # Random boards with many crates can hardly ever be won, so the others may be added one by one.
        few = rng.choice((2, 3, 99, 99))
        for count in counts:
            if not count.minus:
                (piece,) = count.plus
                wanted[piece] = min(max(wanted[piece], min(count.allowed[0], few)), count.allowed[-1])
        seen = [piece for tally in conventions.tallies for piece in tally if piece in players.plus]
        missing = players.allowed[0] - sum(have[piece] for piece in players.plus)
        groups: list[Group] = [
            ((rng.choice(seen or sorted(players.plus)),),) for _ in range(missing if players.plus else 0)
        ]
        for piece in rng.sample([*wanted], len(wanted)):
            choices = [group for group in conventions.groups if any(piece in kinds for kinds in group)]
            while choices and have[piece] < wanted[piece]:
                group = tuple(
                    (piece if piece in kinds else rng.choice([k for k in kinds if wanted[k]] or kinds),)
                    for kinds in rng.choice(choices)
                )
                for (kind,) in group:
                    have.update(part for *_, part in conventions.shapes.get(kind, [((0, 0, kind),)])[0])
                groups.append(group)
        return groups
