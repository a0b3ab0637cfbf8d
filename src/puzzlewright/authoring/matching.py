"""Which record belongs to which level, after levels have been moved, inserted, edited or removed.

A glyph that has been changed throughout is first changed in the records too. Then pairs are made in three
rounds, the surest first:

1. A record whose rows are exactly a level's.
2. A record with no rows, which an author typed, and the level of its number.
3. The rest, by how alike their rows are. A level that stands where a record's level stood, counting
   from the nearest pair already made, is preferred, and is taken even if it was wholly redrawn: to
   call an edited level new would hide a regression.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from puzzlewright.authoring.solutions import Record, Solutions
from puzzlewright.engine import Board
from puzzlewright.engine.legend import Legend
from puzzlewright.errors import InputError
from puzzlewright.language.definition import Definition

Layout: TypeAlias = tuple[str, ...]
Owners: TypeAlias = Mapping[int, int | None]
"""From the index of a record whose level is already known to that level's number, or None if it is gone."""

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


def match(solutions: Solutions, definition: Definition, owners: Owners | None = None) -> Matching:
    """Raises InputError if two records claim one level."""
    records, pairs = solutions.records, pair(solutions, definition, owners)
    paired = set(pairs.values())
    return Matching(
        {level: records[pairs[level]] for level in sorted(pairs)},
        tuple(record for index, record in enumerate(records) if index not in paired),
    )


def pair(solutions: Solutions, definition: Definition, owners: Owners | None = None) -> dict[int, int]:
    """As `match`, from each level's number to its record's index."""
    rows, owners = layouts(definition), owners or {}
    levels = dict(enumerate(rows, 1))
    pairs = {level: index for index, level in owners.items() if level}
    paired = set(pairs.values())
    # Like a removed record, one whose level is gone fits only the very same rows.
    records = [
        replace(record, level=None) if index in owners and index not in paired else record
        for index, record in enumerate(respelled(solutions.records, rows))
    ]
    _pair_identical(records, levels, pairs)
    _pair_typed(records, levels, pairs)
    _pair_edited(records, levels, pairs)
    return pairs


def respelled(records: Sequence[Record], levels: Sequence[Layout]) -> Sequence[Record]:
    """With the change of glyphs, if there is one, that makes more of them the same as a level."""
    present, recorded = set(levels), dict.fromkeys(record.layout for record in records if record.layout)
    if all(layout in present for layout in recorded):
        return records
    # Rows that differ only in their glyphs have one pattern. Each such pair votes on what each glyph became.
    by_pattern = {_pattern(layout): layout for layout in levels}
    votes: Counter[tuple[str, str]] = Counter()
    for layout in recorded:
        if twin := layout if layout in present else by_pattern.get(_pattern(layout)):
            votes.update(set(zip("".join(layout), "".join(twin), strict=True)))
    ranked = sorted(votes, key=lambda vote: (votes[vote], vote[0] == vote[1], vote))
    table = str.maketrans(dict(ranked))
    changed = {layout: tuple(row.translate(table) for row in layout) for layout in recorded}
    if len(present.intersection(changed.values())) <= len(present.intersection(recorded)):
        return records
    return [
        record if record.layout in present else replace(record, layout=changed.get(record.layout, ()))
        for record in records
    ]


def _pattern(layout: Layout) -> Layout:
    table = {ord(glyph): order for order, glyph in enumerate(dict.fromkeys("".join(layout)))}
    return tuple(row.translate(table) for row in layout)


def _pair_identical(records: Sequence[Record], levels: dict[int, Layout], pairs: dict[int, int]) -> None:
    twins: dict[Layout, list[int]] = defaultdict(list)
    for level, layout in levels.items():
        twins[layout].append(level)

    def precedence(index: int) -> tuple[bool, bool, int]:
        record = records[index]
        return record.level is None, record.level not in twins[record.layout], index

    for index in sorted(set(range(len(records))) - set(pairs.values()), key=precedence):
        record = records[index]
        if free := [level for level in twins[record.layout] if level not in pairs]:
            pairs[record.level if record.level in free else free[0]] = index


def _pair_typed(records: Sequence[Record], levels: dict[int, Layout], pairs: dict[int, int]) -> None:
    for index, record in enumerate(records):
        if record.layout or record.level not in levels or index in pairs.values():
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
