"""Which level of one version of a game is which level of the next.

This is decided here, once for each version, and drafts, records and progress all go by it. An edit that the
workbench makes says what became of each level. After any other, levels are paired as records are.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from pydantic import BaseModel, ValidationError

from puzzlewright.authoring.matching import Layout, Owners, layouts, pair, respelled
from puzzlewright.authoring.solutions import Record, Solutions
from puzzlewright.errors import InputError
from puzzlewright.files import replace_file
from puzzlewright.language.definition import Definition
from puzzlewright.web.edition import Edition, digest

FORMAT_VERSION = 1
REMEMBERED_REVISIONS = 200
REMEMBERED_GONE = 200
REMEMBERED_PLACES = 20_000


class Identity(BaseModel):
    """One level, through all its edits."""

    id: str
    rows: Layout
    layouts: list[str]
    """The digests of every board that it has had, the latest last."""


class Header(BaseModel):
    version: int = FORMAT_VERSION


class History(Header):
    levels: list[Identity] = []
    gone: list[Identity] = []
    places: dict[str, str] = {}
    """From the digest of a number and rows, which is what a record has, to the last level that had those."""
    traits: dict[str, tuple[str, ...]] = {}
    """For each object, what it can be known by under another name."""
    renamed: dict[str, str] = {}


class Lineage:
    """Gives each level an id that stays with it when it is edited, moved, or taken out and put back."""

    def __init__(self, path: Path | None = None) -> None:
        """With a `path`, it goes on from what was stored there."""
        self._path = path
        self._history = History()
        self._by_revision: dict[str, list[str]] = {}
        with suppress(OSError, ValidationError):
            if path and Header.model_validate_json(text := path.read_bytes()).version > FORMAT_VERSION:
                self._path = None
            elif path:
                self._history = History.model_validate_json(text)
        self._stored = self._history

    @property
    def levels(self) -> list[Identity]:
        return self._history.levels

    @property
    def gone(self) -> list[Identity]:
        """The levels that have left the file, the latest first."""
        return self._history.gone

    @property
    def ids(self) -> list[str]:
        return [level.id for level in self.levels]

    @property
    def renamed(self) -> dict[str, str]:
        """From each name that an object once had to the one that it has now."""
        return self._history.renamed

    def number(self, level_id: str | None) -> int | None:
        return next((number for number, level in enumerate(self.levels, 1) if level.id == level_id), None)

    def add(self, edition: Edition, ids: Sequence[str | None] | None = None) -> None:
        """Takes up the next version. `ids` says which its levels are, with None for a new one, if known."""
        old, rows = self._history, layouts(edition.definition)
        known = {level.id: level for level in (*old.levels, *old.gone)}
        records = [
            Record(number if number <= len(old.levels) else None, None, level.rows)
            for number, level in enumerate(known.values(), 1)
        ]
        if ids is None:
            pairs, names = pair(Solutions(tuple(records)), edition.definition), list(known)
            ids = [names[pairs[level]] if level in pairs else None for level in range(1, len(rows) + 1)]
        taken, levels = {*known, *old.places.values()}, []
        for given, own, layout in zip(ids, rows, edition.layouts, strict=True):
            # A new id comes from the layout, so that it mostly is the same again if nothing could be stored.
            name = given or next(name for twin in count() if (name := f"{layout}-{twin}") not in taken)
            earlier = [other for other in known[name].layouts if other != layout] if name in known else []
            levels.append(Identity(id=name, rows=own, layouts=[*earlier, layout]))
            taken.add(name)
        present = {level.id for level in levels}
        gone = [
            level.model_copy(update={"rows": record.layout})
            for level, record in zip(known.values(), respelled(records, rows), strict=True)
            if level.id not in present
        ]
        now = {digest((number, level.rows)): level.id for number, level in enumerate(levels, 1)}
        places = [(place, name) for place, name in old.places.items() if place not in now]
        traits = _traits(edition.definition)
        self._history = History(
            levels=levels,
            gone=gone[:REMEMBERED_GONE],
            places=dict(places[-REMEMBERED_PLACES:]) | now,
            traits=traits,
            renamed=_renamed(old, traits),
        )
        self._by_revision.pop(edition.revision, None)
        self._by_revision[edition.revision] = self.ids
        if len(self._by_revision) > REMEMBERED_REVISIONS:
            del self._by_revision[next(iter(self._by_revision))]

    def store(self) -> None:
        """Where that fails, the next run pairs levels from an older version, or starts afresh."""
        history = self._history
        if self._path and history != self._stored:
            with suppress(OSError, InputError):
                self._path.parent.mkdir(parents=True, exist_ok=True)
                replace_file(self._path, history.model_dump_json().encode())
                self._stored = history

    def owners(self, solutions: Solutions) -> Owners:
        """The levels of the records that were written for a version that has been seen here."""
        numbers = {name: number for number, name in enumerate(self.ids, 1)}
        names = (self._history.places.get(digest((own.level, own.layout))) for own in solutions.records)
        return {index: numbers.get(name) for index, name in enumerate(names) if name}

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


def _traits(definition: Definition) -> dict[str, tuple[str, ...]]:
    """Its place among the layers, its sprite, and the glyphs that place it."""
    return {
        thing.name: (
            f"{thing.layer} {number}",
            digest(thing.sprite),
            "".join(sorted(glyph for glyph, cell in definition.glyphs.items() if cell >> number & 1)),
        )
        for number, thing in enumerate(definition.objects)
    }


def _renamed(old: History, traits: dict[str, tuple[str, ...]]) -> dict[str, str]:
    """An object that has gone is taken for one that has come, if they agree in two of their three traits."""
    came = [name for name in traits if name not in old.traits]
    likeness = {
        (gone, name): sum(map(str.__eq__, own, traits[name]))
        for gone, own in old.traits.items()
        if gone not in traits
        for name in came
    }
    found: dict[str, str] = {}
    for gone, name in sorted(likeness, key=likeness.__getitem__, reverse=True):
        if likeness[gone, name] >= 2 and gone not in found and name not in found.values():
            found[gone] = name
    renamed = {first: found.get(last, last) for first, last in old.renamed.items()} | found
    return {first: last for first, last in renamed.items() if first not in traits}
