"""The objects on a level at one moment."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from operator import and_, or_
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from puzzlewright.errors import InputError
from puzzlewright.language.definition import Definition, Selector
from puzzlewright.language.limits import LEVEL_CELLS
from puzzlewright.language.rules import ObjectSet, members


def _to_bits(numbers: Sequence[int], count: int) -> NDArray[np.uint8]:
    """A row of `count` bits for each number."""
    size = -(-count // 8)
    packed = np.frombuffer(b"".join([number.to_bytes(size, "little") for number in numbers]), np.uint8)
    return np.unpackbits(packed.reshape(len(numbers), size), axis=1, count=count, bitorder="little")


# A big game has hundreds of objects and a level few of them, so both conversions skip the absent ones.


def _to_bitboards(cells: Sequence[ObjectSet], count: int) -> tuple[int, ...]:
    # With a character for each distinct cell, one translation spells an object's bitboard in binary.
    kinds = {cell: chr(index) for index, cell in enumerate(set(cells))}
    if min(kinds) < 0 or max(kinds) >> count:
        raise InputError("These cells hold objects that this game does not have.")
    text = "".join(map(kinds.__getitem__, reversed(cells)))
    bitboards = [0] * count
    for thing in members(reduce(or_, kinds)):
        bitboards[thing] = int(text.translate(["01"[kind >> thing & 1] for kind in kinds]), 2)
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
        if min(width, height) < 1 or len(cells) != width * height:
            raise InputError(f"{len(cells)} cells do not make a board of {width} by {height}.")
        return cls(definition, width, height, _to_bitboards(cells, len(definition.objects)))

    @classmethod
    def from_planes(cls, definition: Definition, planes: ArrayLike) -> "Board":
        """The inverse of `planes`."""
        objects = definition.objects
        try:
            bits = np.asarray(planes)
        except ValueError:  # Its rows are ragged.
            bits = np.empty(0)
        if bits.ndim != 3 or len(bits) != len(objects) or not bits.size or not np.isin(bits, (0, 1)).all():
            raise InputError(f"`planes` must be ones and zeros, of shape ({len(objects)}, height, width).")
        _, height, width = bits.shape
        LEVEL_CELLS.check(width * height)
        columns = bits.astype(np.bool_).transpose(0, 2, 1).reshape(len(bits), -1)
        bitboards = [int.from_bytes(row, "little") for row in np.packbits(columns, axis=1, bitorder="little")]
        taken = [0] * len(definition.layers)
        for thing, bitboard in zip(objects, bitboards, strict=True):
            if shared := taken[thing.layer] & bitboard:
                x, y = divmod(next(members(shared)), height)
                raise InputError(
                    f"Row {y + 1}, column {x + 1} has {thing.name} and another object of its layer."
                )
            taken[thing.layer] |= bitboard
        return cls(definition, width, height, tuple(bitboards))

    @cached_property
    def objects(self) -> ObjectSet:
        """Those that are on it."""
        return sum([1 << thing for thing, bitboard in enumerate(self.bitboards) if bitboard])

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

    def where(self, selector: Selector) -> int:
        """The bitboard of the cells that pass a test."""
        bitboards = [self.bitboards[thing] for thing in members(selector.objects)]
        everywhere = (1 << self.width * self.height) - 1
        return reduce(and_, bitboards, everywhere) if selector.needs_all else reduce(or_, bitboards, 0)

    def planes(self) -> NDArray[np.uint8]:
        """Ones and zeros, of shape (objects, height, width)."""
        bits = _to_bits(self.bitboards, self.width * self.height)
        return np.ascontiguousarray(bits.reshape(-1, self.width, self.height).transpose(0, 2, 1))

    def _repr_png_(self) -> bytes | None:
        return Board.painter(self) if Board.painter else None
