"""The objects on a level at one moment."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import or_
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from puzzlewright.errors import InputError
from puzzlewright.language.definition import Definition
from puzzlewright.language.rules import ObjectSet, members


def _to_bits(numbers: Sequence[int], count: int) -> NDArray[np.uint8]:
    """A row of `count` bits for each number."""
    size = -(-count // 8)
    packed = np.frombuffer(b"".join([number.to_bytes(size, "little") for number in numbers]), np.uint8)
    return np.unpackbits(packed.reshape(len(numbers), size), axis=1, count=count, bitorder="little")


# A big game has hundreds of objects and a level few of them, so both conversions skip the absent ones.


def _to_bitboards(cells: Sequence[ObjectSet], count: int) -> tuple[int, ...]:
    kinds = {cell: index for index, cell in enumerate(set(cells))}
    kind_of_cell = np.array([kinds[cell] for cell in cells])
    bitboards = [0] * count
    for thing in members(reduce(or_, kinds)):
        is_in_kind = np.array([kind >> thing & 1 for kind in kinds], np.uint8)
        packed = np.packbits(is_in_kind[kind_of_cell], bitorder="little")
        bitboards[thing] = int.from_bytes(packed.tobytes(), "little")
    return tuple(bitboards)


def _to_cells(bitboards: Sequence[int], count: int) -> tuple[ObjectSet, ...]:
    present = [thing for thing, bitboard in enumerate(bitboards) if bitboard] or [0]
    bits = _to_bits([bitboards[thing] for thing in present], count)
    packed, size = np.packbits(bits.T, axis=1, bitorder="little").tobytes(), -(-len(present) // 8)
    kinds = [packed[at : at + size] for at in range(0, len(packed), size)]
    cells = {
        kind: sum([1 << present[index] for index in members(int.from_bytes(kind, "little"))])
        for kind in set(kinds)
    }
    return tuple([cells[kind] for kind in kinds])


@dataclass(frozen=True)
class Board:
    definition: Definition = field(compare=False, repr=False)
    width: int
    height: int
    bitboards: tuple[int, ...] = field(repr=False)
    """For each object id, one bit per cell in column order."""

    painter: ClassVar[Callable[["Board"], bytes] | None] = None
    """Draws a board as a PNG for Jupyter. Drawing lies above the engine, so the top package sets it."""

    @classmethod
    def from_cells(
        cls, definition: Definition, width: int, height: int, cells: Sequence[ObjectSet]
    ) -> "Board":
        """From cells in column order."""
        count = len(definition.objects)
        if min(width, height) < 1 or len(cells) != width * height or min(cells) < 0 or max(cells) >> count:
            raise InputError("These cells do not make a board of this game.")
        return cls(definition, width, height, _to_bitboards(cells, count))

    @cached_property
    def cells(self) -> tuple[ObjectSet, ...]:
        """In column order, so (x, y) is at `x * height + y`."""
        return _to_cells(self.bitboards, self.width * self.height)

    @cached_property
    def rows(self) -> tuple[tuple[frozenset[str], ...], ...]:
        """Rows of cells, where a cell is the set of its objects' lower-case names."""
        objects = self.definition.objects
        names = {cell: frozenset(objects[thing].name for thing in members(cell)) for cell in set(self.cells)}
        return tuple(
            tuple([names[cell] for cell in self.cells[y :: self.height]]) for y in range(self.height)
        )

    def planes(self) -> NDArray[np.uint8]:
        """Ones and zeros, of shape (objects, height, width)."""
        bits = _to_bits(self.bitboards, self.width * self.height)
        return np.ascontiguousarray(bits.reshape(-1, self.width, self.height).transpose(0, 2, 1))

    def _repr_png_(self) -> bytes | None:
        return Board.painter(self) if Board.painter else None
