"""What a game's levels have in common, so that new ones look like the author's.

- A *border* of walls, if most cells on the levels' edges are walls, and hardly any floor.
- A *garden*: every level is one rectangle in a surround of floor, on which only the player starts.
- *Counts*: of the players, of each piece, and of two pieces that come in equal numbers.
- *Supports*: what a piece always has on one side, where that is too regular to be chance, or where a rule
  lets the piece fall. Pieces that support each other are one *shape*, as the halves of a long crate are.

Like `roles`, these are guesses that only choose which boards to try.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import combinations, pairwise
from typing import NamedTuple, TypeAlias

from puzzlewright.analysis.facts import cells_of, variants_of
from puzzlewright.design.grid import STEPS, Grid
from puzzlewright.design.roles import CellRoles, Edit, edited, holds, sampled, union
from puzzlewright.engine import Board, Game
from puzzlewright.language.rules import Cell, Movement, ObjectSet, Variant, members

Shape: TypeAlias = tuple[tuple[int, int, ObjectSet], ...]
"""Pieces, each with how far to the right and down it lies from the first."""
Group: TypeAlias = tuple[tuple[ObjectSet, ...], ...]
"""Pieces that come and go together: for each, the kinds that it can be."""

_ENOUGH_LEVELS = 3
"""Fewer show no habit."""
_BY_CHANCE, _EXCEPTIONS = 1e-3, 0.05
_MOST_CELLS = 20_000
"""Of the levels that are learnt from."""
_LARGEST_SHAPE = 12


class Count(NamedTuple):
    """The pieces of some kinds, less those of some others, are among the `allowed` numbers."""

    plus: frozenset[ObjectSet]
    allowed: range
    minus: frozenset[ObjectSet] = frozenset()

    def excess(self, number: int) -> int:
        return 0 if number in self.allowed else max(1, self.allowed[0] - number, number - self.allowed[-1])


class Conventions:
    def __init__(self, game: Game, roles: CellRoles, given: Board | None = None) -> None:
        self._game, self.roles = game, roles
        self._wall, self._edge, self._floor = (1 << len(game.definition.objects) + bit for bit in range(3))
        self._features = cache(self._features_of)
        self.levels = [*map(self._repainted, self._examples(given))]
        """The author's, on one background and with walls for whatever lay outside them."""
        self.tallies = [Counter(piece for _, piece in roles.placed(level)) for level in self.levels]
        self.in_levels = sorted({piece for tally in self.tallies for piece in tally})
        self.kinds = sorted(
            {*self.in_levels, *(piece for cell in roles.drawn for piece in roles.pieces(cell))}
        )
        rim = [level.cells[index] for level in self.levels for index in Grid.of(level).edge]
        walls, floors = (sum(map(test, rim)) for test in (roles.is_wall, roles.is_floor))
        self.has_border = roles.wall is not None and floors <= 0.15 * len(rim) and 2 * walls >= len(rim)
        self._on_edge = {cell for cell in rim if roles.pieces(cell)}
        self.garden = self._find_garden()
        """The cell that fills it."""
        self._supports = self._supports_in_rules() | self._supports_in_levels()
        self._demands = cache(self._demands_of)
        self.counts: list[Count] = []
        self.groups: list[Group] = []
        self._learn_counts()
        self._terms = cache(self._terms_of)
        self.shapes = self._find_shapes()
        """For each piece that is part of one, those in the levels."""

    def totals(self, board: Board) -> list[int]:
        """For each of `counts`."""
        totals = [0] * len(self.counts)
        for cell, times in Counter(board.cells).items():
            for number, weight in self._terms(cell):
                totals[number] += weight * times
        return totals

    def allows(self, board: Board, totals: list[int], edit: Edit) -> bool:
        """Whether the edit breaks nothing that the board keeps."""
        cells, changes, grid = board.cells, dict[int, int](), Grid.of(board)
        for index, cell in edit.items():
            if self.has_border and index in grid.edge and not self.roles.is_floor(cells[index]):
                return False
            for number, weight in self._terms(cell):
                changes[number] = changes.get(number, 0) + weight
            for number, weight in self._terms(cells[index]):
                changes[number] = changes.get(number, 0) - weight
            if self.garden and self._is_surround(cell) != self._is_surround(cells[index]):
                return False
        for number, change in changes.items():
            count, total = self.counts[number], totals[number]
            if change and count.excess(total + change) > count.excess(total):
                return False
        if not self._supports:
            return True
        near = {*edit, *(other for index in edit for other in grid.neighbours(index))}
        return all(
            self._is_supported(grid, cells, edit, index)
            or (index not in edit and not self._is_supported(grid, cells, {}, index))
            for index in near
        )

    def miscount(self, board: Board) -> int:
        """How many pieces too many or too few it has."""
        return sum(map(Count.excess, self.counts, self.totals(board)))

    def breaches(self, board: Board) -> int:
        """Of all but the counts."""
        grid, cells, found = Grid.of(board), board.cells, 0
        if self._supports:
            found += sum(not self._is_supported(grid, cells, {}, index) for index in range(len(cells)))
        if self.has_border:
            found += sum(
                not self.roles.is_wall(cells[at]) and cells[at] not in self._on_edge for at in grid.edge
            )
        if self.garden:
            found += sum(not self._is_surround(cells[index]) for index in grid.edge)
        return found

    def without(self, cell: ObjectSet, piece: ObjectSet) -> ObjectSet | None:
        rest = self.roles.without(cell, piece)
        return (
            self.garden if self.garden and rest == self.roles.floor and not self._is_surround(cell) else rest
        )

    def shape_at(self, board: Board, index: int, piece: ObjectSet) -> list[tuple[int, ObjectSet]]:
        """The piece, and those that are one with it."""
        found = [(index, piece)]
        for at, part in found if self._supports else ():
            for direction, other in enumerate(Grid.of(board).sides(at)):
                for partner in self.roles.pieces(board.cells[other]) if other is not None else ():
                    if other is not None and self._are_joined(part, direction, partner):
                        found += [(other, partner)] if (other, partner) not in found else []
            if len(found) > _LARGEST_SHAPE:
                break
        return found

    def _examples(self, given: Board | None) -> Iterator[Board]:
        """Without pictures and title screens, which have no player."""
        game, room = self._game, _MOST_CELLS
        boards = (game.board(number + 1) for number in sampled(range(len(game.levels))))
        if given:
            yield given
        for board in boards:
            size = board.width * board.height
            if (
                board != given
                and size <= room
                and (board.objects & self.roles.player or not self._has_player)
            ):
                room -= size
                yield board

    @property
    def _has_player(self) -> bool:
        return any(
            cell & self.roles.player for level in sampled(self._game.levels) for cell in {*level.cells}
        )

    def _repainted(self, level: Board) -> Board:
        roles, own = self.roles, level.cells[0] & self._game.legend.background_layer
        if own != roles.fill and roles.floor & roles.fill:
            fills = {index: cell & ~own | roles.fill for index, cell in enumerate(level.cells) if cell & own}
            level = edited(level, fills)
        if roles.wall is None:
            return level
        walls = dict.fromkeys(roles.outside(level), roles.wall)
        return Board.from_cells(
            level.definition,
            level.width,
            level.height,
            [walls.get(*entry) for entry in enumerate(level.cells)],
        )

    def _is_surround(self, cell: ObjectSet) -> bool:
        return not self.roles.is_wall(cell) and all(
            piece & self.roles.player for piece in self.roles.pieces(cell)
        )

    def _find_garden(self) -> ObjectSet | None:
        contents, gardens = Counter[ObjectSet](), 0
        for level in self.levels:
            inner = [index for index, cell in enumerate(level.cells) if not self._is_surround(cell)]
            columns, rows = ({divmod(index, level.height)[axis] for index in inner} for axis in (0, 1))
            if len(inner) >= 9 and Grid.of(level).edge.isdisjoint(inner):
                area = (max(columns) - min(columns) + 1) * (max(rows) - min(rows) + 1)
                gardens += len(inner) == area
                contents.update(
                    level.cells[index] for index in inner if not self.roles.is_wall(level.cells[index])
                )
        return contents.most_common(1)[0][0] if contents and gardens >= 0.8 * len(self.levels) else None

    def _features_of(self, cell: ObjectSet) -> int:
        """Its pieces, or one of the bits for wall and floor."""
        return self._wall if self.roles.is_wall(cell) else union(self.roles.pieces(cell)) or self._floor

    def _beside(self) -> dict[tuple[ObjectSet, int], list[int]]:
        """What lies on each side of each piece in the levels."""
        seen = defaultdict(list)
        for level in self.levels:
            for index, piece in self.roles.placed(level):
                for direction, other in enumerate(Grid.of(level).sides(index)):
                    seen[piece, direction].append(
                        self._edge if other is None else self._features(level.cells[other])
                    )
        return seen

    def _supports_in_levels(self) -> dict[tuple[ObjectSet, int], int]:
        everywhere = Counter(self._features(cell) for level in self.levels for cell in level.cells)
        everywhere[self._edge] = sum(level.width + level.height for level in self.levels) // 2
        supports = {}
        for side, seen in self._beside().items():
            exceptions, support = seen.count(self._floor), union(seen) & ~self._floor
            share = (
                sum(times for features, times in everywhere.items() if features & support)
                / everywhere.total()
            )
            # A row of equal pieces, or the same scenery in every level, is one choice and not many.
            choices = min(len(seen), 3 * len(self.levels))
            # Among many pieces and sides, some rare piece is bound to have met only a few kinds of neighbour.
            by_chance = share**choices * (1 if support.bit_count() == 1 else 100)
            if exceptions <= _EXCEPTIONS * len(seen) and by_chance < _BY_CHANCE:
                supports[side] = support
        return supports

    def _supports_in_rules(self) -> dict[tuple[ObjectSet, int], int]:
        """Those of which the levels hold no exception."""
        supports, beside, ways = {}, self._beside(), defaultdict(set)
        for variant in variants_of(self._game.definition):
            for thing, beneath in self._falls(variant):
                for piece in (piece for piece in self.kinds if piece & thing):
                    supports[piece, int(Movement.DOWN)] = beneath | self._wall | self._edge
            for run in (run for bracket in variant.brackets for run in bracket):
                for near, far in pairwise(run):
                    if self._drags(variant, near, far) or self._drags(variant, far, near):
                        ways[near.pattern.present, far.pattern.present].add(int(variant.direction))
                        ways[far.pattern.present, near.pattern.present].add(int(variant.direction) ^ 1)
        for (first, second), directions in ways.items():
            if (
                first != second
                and {first, second} <= {*self.kinds}
                and not (first | second) & self.roles.player
            ):
                supports |= {
                    (first, way): second for way in directions if len(directions) == 1 or beside[first, way]
                }
        return {
            side: support
            for side, support in supports.items()
            if all(seen & support for seen in beside[side])
        }

    def _falls(self, variant: Variant) -> Iterator[tuple[ObjectSet, ObjectSet]]:
        """What a rule of one or two cells sends down unasked, and what would stop it."""
        definition, cells = self._game.definition, [*cells_of(variant)]
        (top, write), (below, lands) = cells[0], cells[-1]
        is_plain = len(cells) == 1 or (len(cells) == 2 and variant.direction == Movement.DOWN)
        if write and lands and is_plain and not top.moving and not below.present & ~top.present:
            for thing in members(top.present | union(top.any_of)):
                layer = definition.objects[thing].layer
                if (
                    write.move & Movement.DOWN.on(layer)
                    or (write.clear & ~write.place & lands.place) >> thing & 1
                ):
                    yield 1 << thing, definition.layers[layer] | below.absent

    def _drags(self, variant: Variant, leader: Cell, follower: Cell) -> bool:
        """The one's movement across the rule's direction is passed on to the other."""
        across = [way for way in [*Movement][:4] if way >> 1 != variant.direction >> 1]
        bits = union(way.on(layer) for way in across for layer in range(len(self._game.definition.layers)))
        return bool(leader.pattern.moving & bits and follower.write and follower.write.move & bits)

    def _demands_of(self, cell: ObjectSet) -> list[tuple[int, int]]:
        sides = ((piece, direction) for piece in self.roles.pieces(cell) for direction in range(4))
        return [(side[1], self._supports[side]) for side in sides if side in self._supports]

    def _is_supported(self, grid: Grid, cells: Sequence[ObjectSet], edit: Edit, index: int) -> bool:
        for direction, support in self._demands(edit.get(index, cells[index])):
            other = grid.sides(index)[direction]
            if not support & (self._edge if other is None else self._features(edit.get(other, cells[other]))):
                return False
        return True

    def _are_joined(self, piece: ObjectSet, direction: int, other: ObjectSet) -> bool:
        there, back = self._supports.get((piece, direction), 0), self._supports.get((other, direction ^ 1), 0)
        return bool(there & other and back & piece) and not (there | back) & (self._wall | self._edge)

    def _find_shapes(self) -> dict[ObjectSet, list[Shape]]:
        shapes: dict[ObjectSet, set[Shape]] = defaultdict(set)
        for level in self.levels if self._supports else ():
            for index, piece in self.roles.placed(level):
                x, y = divmod(index, level.height)
                parts = self.shape_at(level, index, piece)
                if 1 < len(parts) <= _LARGEST_SHAPE:
                    shapes[piece].add(
                        tuple((at // level.height - x, at % level.height - y, p) for at, p in parts)
                    )
        for (piece, direction), other in self._supports.items():
            if piece not in self.in_levels and self._are_joined(piece, direction, other):
                shapes[piece].add(((0, 0, piece), (*STEPS[direction], other)))
        return {piece: sorted(found) for piece, found in shapes.items()}

    def _learn_counts(self) -> None:
        roles, tallies = self.roles, self.tallies
        players = frozenset(piece for piece in self.kinds if piece & roles.player)
        numbers = [sum(tally[piece] for piece in players) for tally in tallies] or [1]
        self.counts.append(Count(players, range(min(numbers), max(numbers) + 1)))
        others = [piece for piece in self.kinds if not piece & roles.cast]
        for first, second, is_strict in self._pairs(others):
            self.groups.append((first, second))
            if is_strict:
                self.counts.append(Count(frozenset(first), range(1), frozenset(second)))
        paired = {piece for count in self.counts if count.minus for piece in count.plus | count.minus}
        for piece in others:
            seen, copies = [tally[piece] for tally in tallies if tally[piece]], 1
            if len(seen) >= _ENOUGH_LEVELS and min(seen) == max(seen):
                # Always one exit, or portals in twos. A goal that is always there belongs to every level.
                is_fixed = len(seen) == len(tallies) and (
                    len(seen) > 2 * _ENOUGH_LEVELS or piece & roles.goals
                )
                self.counts.append(
                    Count(frozenset([piece]), range(seen[0] if is_fixed else 0, seen[0] + 1, seen[0]))
                )
                copies = seen[0]
            elif len(seen) > 2 * _ENOUGH_LEVELS:
                self.counts.append(Count(frozenset([piece]), range(max(seen) + 1)))
            if piece not in paired:
                self.groups.append(((piece,),) * copies)

    def _pairs(
        self, kinds: list[ObjectSet]
    ) -> Iterator[tuple[tuple[ObjectSet, ...], tuple[ObjectSet, ...], bool]]:
        """The two sides of a pair, and whether they must come in equal numbers."""
        definition, tallies, used_up, taken = self._game.definition, self.tallies, 0, set[ObjectSet]()
        for variant in variants_of(definition):
            cells = [(cell.pattern, cell.write) for cell in cells_of(variant) if cell.write]
            cleared = union(
                (pattern.present | union(pattern.any_of)) & write.clear for pattern, write in cells
            )
            used_up |= cleared & ~union(write.place for _, write in cells)
        for condition in definition.win_conditions:
            if condition.quantifier == "all" and condition.on:
                first, second = (
                    tuple(k for k in kinds if holds(k, side)) for side in (condition.subject, condition.on)
                )
                agree = [sum(tally[k] for k in first) == sum(tally[k] for k in second) for tally in tallies]
                is_sure = len(tallies) >= _ENOUGH_LEVELS or not union(first + second) & used_up
                if first and second and {*first}.isdisjoint(second):
                    taken.update(first + second)
                    yield first, second, is_sure and sum(agree) >= 0.9 * len(agree)
        for one, other in combinations([piece for piece in self.in_levels if piece in kinds], 2):
            numbers = [tally[one] for tally in tallies if tally[one]]
            is_habit = len(numbers) >= _ENOUGH_LEVELS and len({*numbers}) > 1
            is_joined = any(self._are_joined(one, direction, other) for direction in range(4))
            if (
                is_habit
                and not is_joined
                and taken.isdisjoint((one, other))
                and all(t[one] == t[other] for t in tallies)
            ):
                taken.update((one, other))
                yield (one,), (other,), True

    def _terms_of(self, cell: ObjectSet) -> list[tuple[int, int]]:
        """What a cell adds to each of `counts`."""
        pieces = self.roles.pieces(cell)
        weights = (sum((p in count.plus) - (p in count.minus) for p in pieces) for count in self.counts)
        return [(number, weight) for number, weight in enumerate(weights) if weight]
