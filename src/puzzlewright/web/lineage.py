"""Which level of one version of a game is which level of the next."""

from itertools import count

from puzzlewright.authoring.matching import layouts, match
from puzzlewright.authoring.solutions import Record, Solutions
from puzzlewright.web.edition import Edition

REMEMBERED_REVISIONS = 200


class Lineage:
    """Gives each level an id that stays with it when it is edited or moved, or both at once."""

    def __init__(self) -> None:
        self.ids: list[str] = []
        """Of the latest edition's levels."""
        self._records: tuple[Record, ...] = ()
        self._by_revision: dict[str, list[str]] = {}

    def add(self, edition: Edition) -> None:
        # Levels are paired as a solutions file's records are.
        paired = match(Solutions(self._records), edition.definition).by_level
        kept = {level: self.ids[record.level - 1] for level, record in paired.items() if record.level}
        taken = set(self.ids)
        ids = []
        for level, layout in enumerate(edition.layouts, 1):
            # A new id comes from the layout, so that a server that restarts gives mostly the same ones.
            fresh = (name for twin in count() if (name := f"{layout}-{twin}") not in taken)
            ids.append(kept.get(level) or next(fresh))
            taken.add(ids[-1])
        self.ids = ids
        rows = layouts(edition.definition)
        self._records = tuple(Record(level, None, layout) for level, layout in enumerate(rows, 1))
        self._by_revision.pop(edition.revision, None)
        self._by_revision[edition.revision] = ids
        if len(self._by_revision) > REMEMBERED_REVISIONS:
            del self._by_revision[next(iter(self._by_revision))]

    def follow(self, level: int, revision: str | None) -> int | None:
        """A level's number now, or that of the level in its place. None for an unknown revision."""
        earlier = self._by_revision.get(revision or "", [])
        if level > len(earlier):
            return None
        numbers = {name: number for number, name in enumerate(self.ids, 1)}
        if earlier[level - 1] in numbers:
            return numbers[earlier[level - 1]]
        before = next((numbers[name] for name in reversed(earlier[:level]) if name in numbers), 0)
        return min(before + 1, len(self.ids))
