"""Packs a level's deadlock tests and its lower bound into tables.

Both hold for every board that can follow one of the `boards`, by moves of the `keys` that keep no change by
a rule on one of the lines `never`.
"""

from collections.abc import Sequence, Set
from functools import lru_cache

import numpy as np

from puzzlewright.analysis.bounds import assignments
from puzzlewright.analysis.deadlocks import Zone, deadlock_tests
from puzzlewright.analysis.demands import Demand, find_demands
from puzzlewright.analysis.facts import DIRECTIONS
from puzzlewright.analysis.grid import Cells
from puzzlewright.analysis.motion import LevelRules
from puzzlewright.analysis.regions import Regions
from puzzlewright.engine import Board, Move
from puzzlewright.engine.program import Program
from puzzlewright.interruption import allow_interruption
from puzzlewright.language.rules import ObjectSet, members
from puzzlewright.native.layout import Table
from puzzlewright.search.pruning.memory import (
    DEAD,
    MAX_CELLS,
    AssignmentRow,
    Bound,
    Deadlocks,
    ExitRow,
    LossRow,
    ZoneRow,
    new_bound,
    new_deadlocks,
)

_ARROWS = dict(zip((Move.UP, Move.DOWN, Move.LEFT, Move.RIGHT), DIRECTIONS, strict=True))
_COVERED_KEYS = frozenset({*_ARROWS, Move.ACTION, Move.TICK})
_MOST_DISTANCES = 1 << 20


def find_deadlocks(
    program: Program, boards: Sequence[Board], keys: Sequence[Move], never: Set[int] = frozenset()
) -> Deadlocks | None:
    """None if no board can be proved dead."""
    if not (found := _demands(program, tuple(boards), frozenset(keys), frozenset(never))):
        return None
    bitboards: list[Cells] = []
    lists: list[int] = []

    def add_cells(cells: Cells) -> int:
        bitboards.append(cells)
        return (len(bitboards) - 1) * program.planes.words

    def add_list(numbers: Sequence[int]) -> tuple[int, int]:
        lists.extend(numbers)
        return len(lists) - len(numbers), len(lists)

    losses, zones = [], []
    exits: list[ExitRow] = []
    for test in deadlock_tests(*found):
        planes = add_list(_planes(program, test.tokens))
        if isinstance(test, Zone):
            zones.append(ZoneRow(*planes, add_cells(test.cells), test.most))
            continue
        first = len(exits)
        for blockers, sources in test.exits.items():
            if sources & test.freezing:
                exits.append(ExitRow(add_cells(sources), *add_list(sorted(blockers))))
        cells = add_cells(test.goals), add_cells(test.dead), add_cells(test.freezing)
        losses.append(LossRow(*planes, *cells, first, len(exits), test.needed, test.spares_none))
    if not losses and not zones:
        return None
    words, size = program.planes.to_words(bitboards), program.width * program.height
    return new_deadlocks(Table(losses), Table(exits), Table(zones), words, np.array(lists, np.int32), size)


def fatal_cells(program: Program, deadlocks: Deadlocks | None, things: ObjectSet) -> Cells:
    """A board is dead with any of these objects on one of them."""
    if not (deadlocks and things):
        return 0
    cells, planes = 0, set(_planes(program, things))
    for test in deadlocks.losses.rows:
        if test.spares_none and planes.issubset(deadlocks.lists[test.planes : test.planes_end].tolist()):
            cells |= int.from_bytes(
                deadlocks.bitboards[test.dead :][: program.planes.words].tobytes(), "little"
            )
    return cells


def find_bound(
    program: Program, boards: Sequence[Board], keys: Sequence[Move], never: Set[int] = frozenset()
) -> Bound | None:
    """None if nothing is proved about the moves that are left."""
    if not (found := _demands(program, tuple(boards), frozenset(keys), frozenset(never))):
        return None
    rows = []
    planes: list[int] = []
    distances: list[int] = []
    for tokens, pairing, targets, pace in assignments(*found):
        first_plane, first, count = len(planes), len(distances), len(targets)
        planes += _planes(program, tokens)
        distances += [DEAD] * (count * program.width * program.height)
        for column, rings in enumerate(targets, first):
            allow_interruption()
            for distance, ring in enumerate(rings):
                for cell in members(ring):
                    distances[column + count * cell] = distance
        rows.append(AssignmentRow(first_plane, len(planes), pairing, count, first, pace))
        if len(distances) > _MOST_DISTANCES:
            break
    if not rows:
        return None
    words = program.planes.words
    return new_bound(words, Table(rows), np.array(planes, np.int32), np.array(distances, np.int32))


def _planes(program: Program, things: ObjectSet) -> list[int]:
    return [program.planes.of_fact[thing] for thing in members(things)]


@lru_cache(maxsize=4)
def _demands(
    program: Program, boards: tuple[Board, ...], keys: frozenset[Move], never: frozenset[int]
) -> tuple[Regions, list[Demand]] | None:
    if not keys <= _COVERED_KEYS or program.width * program.height > MAX_CELLS:
        return None
    rules = _level_rules(program, keys, never)
    regions = Regions(rules, program.width, program.height, [board.bitboards for board in boards])
    demands = find_demands(regions)
    return (regions, demands) if demands else None


@lru_cache(maxsize=64)
def _level_rules(program: Program, keys: frozenset[Move], never: frozenset[int]) -> LevelRules:
    """It keeps all that depends on the rules alone, so another board of the program costs little."""
    directions = [direction for key, direction in _ARROWS.items() if key in keys]
    return LevelRules(program.facts, program.live, program.variants, directions, never)
