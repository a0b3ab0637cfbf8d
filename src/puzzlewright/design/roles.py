"""What the cells of a level are for: floor, wall or pieces.

All this is a guess, from the rules, the legend and one play of one level. It only chooses which edits to try;
the solver judges every one of them.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from operator import or_
from typing import TypeAlias, TypeVar

from puzzlewright.analysis.facts import cells_of, variants_of
from puzzlewright.design.grid import Grid
from puzzlewright.engine import Board, Game
from puzzlewright.engine.replay import Replay
from puzzlewright.errors import InputError
from puzzlewright.language.definition import Definition, Selector
from puzzlewright.language.rules import ObjectSet, any_movement_on, members

Point: TypeAlias = tuple[int, int]
"""A cell as (x, y), counting from 0 at the top left. Inside this package a cell is its index in `cells`."""

Edit: TypeAlias = Mapping[int, ObjectSet]
"""The new contents of some cells."""

Item = TypeVar("Item")

_WALL_NAMES = ("wall", "walls")


@dataclass(frozen=True)
class Piece:
    """An object in one cell of a level, or scenery in all of its cells."""

    name: str
    cells: tuple[Point, ...]

    def __str__(self) -> str:
        if len(self.cells) > 1:
            return f"all {len(self.cells)} of {self.name}"
        return f"{self.name} at {self.cells[0][0]},{self.cells[0][1]}"


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


def sampled(items: Sequence[Item], most: int = 60) -> Sequence[Item]:
    """Evenly from the first to the last."""
    return items[:: math.ceil(len(items) / most) or 1]


def holds(cell: ObjectSet, selector: Selector) -> bool:
    found = cell & selector.objects
    return found == selector.objects if selector.needs_all else bool(found)


def goal_objects(definition: Definition) -> ObjectSet:
    """Those that a win condition names."""
    sides = [side for condition in definition.win_conditions for side in (condition.subject, condition.on)]
    return union(side.objects for side in sides if side)


def edited(board: Board, edit: Edit) -> Board:
    bitboards = [*board.bitboards]
    for index, cell in edit.items():
        for thing in members(cell ^ board.cells[index]):
            bitboards[thing] ^= 1 << index
    return Board(board.definition, board.width, board.height, tuple(bitboards))


def indexes(board: Board, points: Iterable[Point]) -> frozenset[int]:
    """Raises InputError for a cell that is not on the board."""
    found = set()
    for x, y in points:
        if not (0 <= x < board.width and 0 <= y < board.height):
            raise InputError(f"there is no cell {x},{y}: the last is {board.width - 1},{board.height - 1}")
        found.add(x * board.height + y)
    return frozenset(found)


class CellRoles:
    """For one level and the boards that are made from it.

    A *piece* is a set of objects that the legend places together: `@ = Crate and Target` has two if
    each has a glyph of its own, and otherwise one. No edit gives a cell that has no glyph.
    """

    def __init__(self, game: Game, board: Board, solution: Replay) -> None:
        definition = self._definition = game.definition
        self.player = definition.player.objects
        self.goals = goal_objects(definition) & ~self.player
        self._read_rules()
        self._legend = game.legend
        self._has_glyphs = self._is_written(board)
        ground = game.legend.background_layer
        self.fill = board.cells[0] & ground
        """The background that a level lays under a glyph with none of its own."""
        self.drawn = {cell if cell & ground else cell | self.fill for cell in definition.glyphs.values()}
        self._writable = self.drawn | set(board.cells)
        self._in_game = Counter(cell for level in sampled(game.levels) for cell in level.cells)

        changes = solution.changes()
        visited = union(changes[thing] | board.bitboards[thing] for thing in members(self.player))
        self.visited = visited
        self.floor = self._find_floor(board, visited)
        called = union(things for name, things in definition.names.items() if name.lower() in _WALL_NAMES)
        self._called_wall = union(1 << thing for thing in members(called & ~self.floor) if not changes[thing])
        self.wall = self._find_wall(board, visited)
        self.is_wall = cache(self._is_wall)
        self.pieces = cache(self._pieces)
        in_levels = union(piece for cell in {*self._in_game, *board.cells} for piece in self.pieces(cell))
        self.substance = in_levels | self.goals | self._layers_of(self.player)
        """The objects that are taken to be more than looks and animation."""
        self.with_piece = cache(self._with_piece)

    def placed(self, board: Board, skipped: Container[int] = ()) -> Iterator[tuple[int, ObjectSet]]:
        """Each piece, the player too, with its cell."""
        for index, cell in enumerate(board.cells):
            if cell != self.floor and index not in skipped:
                yield from ((index, piece) for piece in self.pieces(cell))

    def is_floor(self, cell: ObjectSet) -> bool:
        """With nothing on it but decoration."""
        return not self.is_wall(cell) and not self.pieces(cell)

    def without(self, cell: ObjectSet, piece: ObjectSet) -> ObjectSet | None:
        rest = cell & ~piece | self.floor & self._layers_of(piece)
        return rest if rest in self._writable else self.floor if self.pieces(cell) == (piece,) else None

    def _with_piece(self, cell: ObjectSet, piece: ObjectSet) -> ObjectSet | None:
        layers = self._layers_of(piece)
        if self.is_wall(cell) or union(self.pieces(cell)) & layers:
            return None
        bases = (cell, self.floor, self.fill) if self.is_floor(cell) else (cell,)
        return next((new for base in bases if (new := base & ~layers | piece) in self._writable), None)

    def name(self, piece: ObjectSet) -> str:
        return " and ".join(self._definition.objects[thing].name for thing in members(piece))

    def can_write(self, board: Board) -> bool:
        """In the game's legend. That is not asked of the boards made from one that lacks glyphs itself."""
        return not self._has_glyphs or self._is_written(board)

    def _is_written(self, board: Board) -> bool:
        try:
            self._legend.format(board)
        except InputError:
            return False
        return True

    def _layers_of(self, objects: ObjectSet) -> ObjectSet:
        return union(layer for layer in self._definition.layers if layer & objects)

    def _read_rules(self) -> None:
        self._readers: dict[int, set[int]] = defaultdict(set)
        """For each object the lines that look for it, and negated those that look for its absence."""
        self.changing = self.player
        """The objects that a rule moves or takes away."""
        objects = self._definition.objects
        cells = {
            (variant.line, cell) for variant in variants_of(self._definition) for cell in cells_of(variant)
        }
        for line, (pattern, write) in cells:
            matched = pattern.present | union(pattern.any_of)
            for thing in members(matched | pattern.absent):
                self._readers[thing].add(line if matched >> thing & 1 else -line)
            for thing in members(matched if write else 0):
                assert write
                layer = objects[thing].layer
                is_moved = write.move & any_movement_on(layer) or write.random_directions >> layer & 1
                if is_moved or (write.clear & ~write.place) >> thing & 1:
                    self.changing |= 1 << thing
        self._blocking = self._layers_of(self.player) & ~self.changing & ~self.goals
        read = union(1 << thing for thing in self._readers)
        talking = {variant.line for variant in variants_of(self._definition) if variant.message is not None}
        story = union(1 << thing for thing, lines in self._readers.items() if {*map(abs, lines)} <= talking)
        self.cast = self.player | story & ~self.goals
        """The player, and what is only there to say something. Pieces of these never come or go."""
        self._significant = (
            read | self.goals | self._layers_of(self.changing) & ~self._layers_of(self._definition.background)
        )

    def _interest(self, cell: ObjectSet) -> int:
        """How much the rules have to say about it."""
        return sum(len(self._readers[thing]) for thing in members(cell))

    def _find_floor(self, board: Board, visited: int) -> ObjectSet:
        """The barest cell that the player stands on."""
        bodies, edge = self._layers_of(self.player), Grid.of(board).edge
        entered = (board.cells[index] for index in members(visited))
        trodden = Counter(cell & ~bodies if cell & ~bodies in self._writable else cell for cell in entered)
        cells = [cell for cell in trodden if not cell & (self.goals | self.player)]
        counts = trodden if cells else Counter(cell for at, cell in enumerate(board.cells) if at not in edge)
        choices = cells or counts or board.cells
        return min(
            choices,
            key=lambda cell: (cell.bit_count(), self._interest(cell) * bool(cells), -counts[cell], cell),
        )

    def _find_wall(self, board: Board, visited: int) -> ObjectSet | None:
        """The commonest cell that is called a wall, or blocks the player, or lines the level unentered."""
        entered = {board.cells[index] for index in members(visited)} | {self.floor}
        here = Counter(cell for cell in board.cells if not cell & (self.player | self.goals))
        rim = Counter(board.cells[index] for index in Grid.of(board).edge)
        solid = [cell for cell in sorted(self._writable) if cell & self._blocking and cell not in entered]
        choices = (
            [cell for cell in here if cell & self._called_wall]
            or [cell for cell in here if cell not in entered and 3 * rim[cell] >= 2 * rim.total()]
            or [cell for cell in solid if here[cell] > 2]
            or [cell for cell in here if cell not in entered and 3 * rim[cell] >= rim.total()]
            or [cell for cell in sorted(self.drawn) if cell & self._called_wall and not cell & self.goals]
            or [cell for cell in solid if not cell & (self.player | self.goals)]
        )

        def claim(cell: ObjectSet) -> tuple[int, int, int]:
            return here[cell], self._in_game[cell], -self._interest(cell)

        return max(choices, key=claim, default=None)

    def _is_wall(self, cell: ObjectSet) -> bool:
        """Walls may come in several looks, which the rules do not tell apart."""
        if self.wall is None or cell == self.wall:
            return cell == self.wall

        def readers(objects: ObjectSet) -> set[int]:
            return {line for thing in members(objects & ~self.floor) for line in self._readers[thing]}

        body = self.wall & ~self.floor
        if cell & (self.player | self.goals):
            return False
        is_alike = (bool(body) and cell & body == body) or bool(cell & self._called_wall)
        is_covered = is_alike and not cell & ~self.wall & self.changing
        return is_covered or (bool(cell & self._blocking) and readers(cell) <= readers(self.wall))

    def _pieces(self, cell: ObjectSet) -> tuple[ObjectSet, ...]:
        rest, found = 0 if self.is_wall(cell) else cell & ~self.floor, []
        for piece in sorted(
            {other & ~self.floor for other in self._writable}, key=lambda p: (p.bit_count(), p)
        ):
            if piece and not piece & ~rest:
                found.append(piece)
                rest &= ~piece
        return tuple(piece for piece in (*found, rest) if piece & self._significant)

    def outside(self, board: Board, visited: int = 0) -> frozenset[int]:
        """The cells beyond the walls, which play no part. A play of the level has `visited` some others."""

        def is_open(index: int) -> bool:
            return not self.is_wall(board.cells[index])

        grid, active = Grid.of(board), self.goals | self.changing
        seeds = [index for index, cell in enumerate(board.cells) if cell & active & ~self.floor]
        inside = grid.spread([*seeds, *members(visited)], is_open)
        return frozenset(grid.spread(grid.edge - inside, is_open) if inside else ())
