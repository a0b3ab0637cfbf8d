"""Which record belongs to which level, after levels have been moved, inserted, edited or removed.

Pairs are made in three rounds, the surest first:

1. A record whose rows are exactly a level's.
2. A record with no rows, which an author typed, and the level of its number.
3. The rest, by how alike their rows are. A level that stands where a record's level stood, counting
   from the nearest pair already made, is preferred, and is taken even if it was wholly redrawn: to
   call an edited level new would hide a regression.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from puzzlewright.authoring.solutions import Record, Solutions
from puzzlewright.engine import Board
from puzzlewright.engine.legend import Legend
from puzzlewright.errors import InputError
from puzzlewright.language.definition import Definition

Layout: TypeAlias = tuple[str, ...]

ALIKE = 0.5
SAME_PLACE_BONUS = 0.15


class Matching(NamedTuple):
    by_level: dict[int, Record]
    unmatched: tuple[Record, ...]


def layouts(definition: Definition) -> list[Layout]:
    """Each level's rows, in the game's own glyphs."""
    legend = Legend(definition)
    return [
        legend.rows(Board.from_cells(definition, level.width, level.height, level.cells))
        for level in definition.levels
    ]


def match(solutions: Solutions, definition: Definition) -> Matching:
    """Raises InputError if two records claim one level."""
    records = solutions.records
    levels = dict(enumerate(layouts(definition), 1))
    pairs: dict[int, int] = {}  # From a level's number to its record's index.
    _pair_identical(records, levels, pairs)
    _pair_typed(records, levels, pairs)
    _pair_edited(records, levels, pairs)
    paired = set(pairs.values())
    return Matching(
        {level: records[pairs[level]] for level in sorted(pairs)},
        tuple(record for index, record in enumerate(records) if index not in paired),
    )


def _pair_identical(records: Sequence[Record], levels: dict[int, Layout], pairs: dict[int, int]) -> None:
    twins: dict[Layout, list[int]] = defaultdict(list)
    for level, layout in levels.items():
        twins[layout].append(level)

    def precedence(index: int) -> tuple[bool, bool]:
        record = records[index]
        return record.level is None, record.level not in twins[record.layout]

    for index in sorted(range(len(records)), key=precedence):
        record = records[index]
        if free := [level for level in twins[record.layout] if level not in pairs]:
            pairs[record.level if record.level in free else free[0]] = index


def _pair_typed(records: Sequence[Record], levels: dict[int, Layout], pairs: dict[int, int]) -> None:
    for index, record in enumerate(records):
        if record.layout or record.level not in levels:
            continue
        if record.level not in pairs:
            pairs[record.level] = index
        elif records[pairs[record.level]].level == record.level:
            raise InputError(f"the solutions file has two records for level {record.level}; keep one")


def _pair_edited(records: Sequence[Record], levels: dict[int, Layout], pairs: dict[int, int]) -> None:
    # From old numbers to new ones, with an anchor beyond each end of the game.
    anchors = {old: level for level, index in pairs.items() if (old := records[index].level)}
    last = max((record.level or 0 for record in records if record.layout), default=0)
    anchors = {0: 0, last + 1: len(levels) + 1} | anchors
    free = {level: _patches(layout) for level, layout in levels.items() if level not in pairs}
    paired = set(pairs.values())
    candidates = []
    for index, record in enumerate(records):
        if index in paired or record.level is None:
            continue
        before = max(old for old in anchors if old < record.level)
        after = min((old for old in anchors if old > record.level), default=before)
        places = [anchors[old] + record.level - old for old in (before, after)]
        patches = _patches(record.layout)
        for level, others in free.items():
            likeness = 2 * len(patches & others) / (len(patches) + len(others))
            if likeness >= ALIKE or level in places:
                score = likeness + SAME_PLACE_BONUS * places.count(level) / 2
                candidates.append((-score, level, index))
    for _, level, index in sorted(candidates):
        if level not in pairs and index not in paired:
            pairs[level] = index
            paired.add(index)


def _patches(layout: Layout) -> set[Layout]:
    """The distinct 2x2 and 3x3 squares of a layout. A small edit, or a shift, keeps most of them."""
    width = max(map(len, layout), default=0) + 2
    rows = [f" {row}".ljust(width) for row in ("", *layout, "")]
    return {
        tuple(row[x : x + side] for row in rows[y : y + side])
        for side in (2, 3)
        for y in range(len(rows) - side + 1)
        for x in range(width - side + 1)
    }
