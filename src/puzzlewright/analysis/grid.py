"""Bitboards: a bit for each cell of a board, in column order."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TypeAlias

from puzzlewright.interruption import allow_interruption
from puzzlewright.language.rules import Movement

Cells: TypeAlias = int

Hop: TypeAlias = tuple[Cells, int]
"""The cells that it may start from, and what it adds to a cell's number."""


def cell_step(direction: Movement, height: int) -> int:
    return (-1, 1, -height, height)[direction]


@lru_cache(maxsize=64)
def starts_with_room(direction: Movement, length: int, width: int, height: int) -> Cells:
    """The cells from which `length` cells fit in a direction."""
    is_vertical = direction in (Movement.UP, Movement.DOWN)
    count = (height if is_vertical else width) - length + 1
    if count <= 0:
        return 0
    if is_vertical:
        bitboard = int(("0" * (length - 1) + "1" * count) * width, 2)
    else:
        bitboard = (1 << count * height) - 1
    return bitboard << max(0, -cell_step(direction, height)) * (length - 1)


def shifted(cells: Cells, step: int) -> Cells:
    return cells << step if step >= 0 else cells >> -step


def merged(hops: Iterable[Hop]) -> list[Hop]:
    """One hop for each step."""
    by_step: dict[int, Cells] = {}
    for sources, step in hops:
        if sources:
            by_step[step] = by_step.get(step, 0) | sources
    return [(sources, step) for step, sources in by_step.items()]


def backwards(hops: Iterable[Hop]) -> list[Hop]:
    return merged([(shifted(sources, step), -step) for sources, step in hops])


def after_one(cells: Cells, hops: Sequence[Hop]) -> Cells:
    """Where one hop leads from these cells."""
    ends = 0
    for sources, step in hops:
        ends |= (cells & sources) << step if step >= 0 else (cells & sources) >> -step
    return ends


def closure(cells: Cells, hops: Sequence[Hop]) -> Cells:
    """These cells, and all that any number of hops lead to."""
    allow_interruption()
    new = cells
    while new := after_one(new, hops) & ~cells:
        cells |= new
    return cells
