"""What a name means in a rule, in a win condition and in a level, as sets of objects."""

from collections.abc import Iterable
from typing import NamedTuple

from puzzlewright.language.definition import Selector
from puzzlewright.language.grammar import Grammar
from puzzlewright.language.report import Reporter, quote
from puzzlewright.language.resolve.layers import Layout, Slot
from puzzlewright.language.resolve.legend import FlatEntry, Meanings
from puzzlewright.language.rules import LayerSet, ObjectSet
from puzzlewright.language.syntax import NameKind

_NO_SLOT = Slot(0, 0)
"""Quirk: rules take an object that is in no layer for the first object of the first layer."""


class Symbol(NamedTuple):
    """A name as rules see it."""

    kind: NameKind
    members: tuple[str, ...]
    objects: ObjectSet
    layers: LayerSet

    @property
    def layer(self) -> int | None:
        """The layer that all members lie on, if there is one."""
        return self.layers.bit_length() - 1 if self.layers.bit_count() == 1 else None


class Names:
    """The symbol table. It does not change once it is built."""

    def __init__(self, legend: Meanings, layout: Layout, grammar: Grammar, report: Reporter) -> None:
        self.grammar = grammar
        self.listed = legend.listed
        self.layers = layout.layers
        self.slots = {name: layout.slots.get(name, _NO_SLOT) for name in legend.objects}
        self._legend = legend
        self._placed = layout.slots
        self.symbols = self._symbols()
        self.properties = {name for name, symbol in self.symbols.items() if symbol.kind is NameKind.PROPERTY}
        self._selectors = self._find_selectors()
        self.glyphs = self._find_glyphs(report)
        self.player = self._find_player(report)
        self.background = self._find_background(report)
        """The default background, or nothing if it is in no layer."""
        self.background_layer = next((layer for layer in self.layers if layer & self.background), 0)
        self.drawable = {entry.name.text for entry in legend.entries if entry.kind is not NameKind.PROPERTY}
        """The names that pass for glyphs at first sight, though some place nothing."""

    def selector(self, name: str) -> Selector:
        """The objects that a name tests a cell for."""
        if name in self._selectors:
            return self._selectors[name]
        symbol = self.symbols.get(name)
        return Selector(symbol.objects, symbol.kind is NameKind.AGGREGATE) if symbol else Selector(0)

    def _objects(self, members: Iterable[str]) -> ObjectSet:
        return sum({1 << self.slots[member].id for member in members if member in self.slots})

    def _place(self, name: str) -> ObjectSet:
        """Levels never place an object that is in no layer."""
        return 1 << self._placed[name].id if name in self._placed else 0

    def _symbols(self) -> dict[str, Symbol]:
        symbols = {}
        shared: dict[int, Symbol] = {}  # Synonyms share their target's meaning, however large.
        for name, meaning in self._legend.last.items():
            if id(meaning) not in shared:
                layers = sum(
                    {1 << self.slots[member].layer for member in meaning.members if member in self.slots}
                )
                shared[id(meaning)] = Symbol(
                    meaning.kind, meaning.members, self._objects(meaning.members), layers
                )
            symbols[name] = shared[id(meaning)]
        return symbols

    def _find_selectors(self) -> dict[str, Selector]:
        """The last synonym or property of each name, else its object."""
        selectors = {name: Selector(1 << slot.id) for name, slot in self.slots.items()}
        for entry in self._legend.entries:
            if entry.kind is NameKind.SYNONYM and entry.members[0] in selectors:
                selectors[entry.name.text] = selectors[entry.members[0]]
            elif entry.kind is NameKind.PROPERTY and all(member in selectors for member in entry.members):
                objects = 0
                for member in entry.members:
                    objects |= selectors[member].objects
                selectors[entry.name.text] = Selector(objects)
        return selectors

    def _find_glyphs(self, report: Reporter) -> dict[str, ObjectSet]:
        """Each name's object, else its first synonym of an object, else its first aggregate."""
        places = {name: self._place(name) for name in self.slots}
        synonyms = [entry for entry in self._legend.entries if entry.kind is NameKind.SYNONYM]

        def follow_synonyms() -> None:
            for entry in synonyms:
                if entry.members[0] in places:
                    places.setdefault(entry.name.text, places[entry.members[0]])

        follow_synonyms()
        for entry in self._legend.entries:
            if entry.kind is NameKind.AGGREGATE:
                stack = self._stack(entry, report)
                if all(map(self._is_object, entry.members)):
                    places.setdefault(entry.name.text, stack)
        follow_synonyms()
        follow_synonyms()  # Once more for a synonym that stands above its target.
        # The official compiler reads a level in UTF-16 code units.
        return {name: objects for name, objects in places.items() if len(name) == 1 and name <= "\uffff"}

    def _is_object(self, name: str) -> bool:
        return name in self.slots or (name in self.symbols and self.symbols[name].kind is NameKind.OBJECT)

    def _stack(self, aggregate: FlatEntry, report: Reporter) -> ObjectSet:
        on_layer: dict[int, str] = {}
        for member in aggregate.members:
            if member not in self.slots and self._is_object(member):
                member = self.symbols[member].members[0]
            if (slot := self._placed.get(member)) is None:
                continue
            if slot.layer in on_layer:
                report.error(
                    "same-layer",
                    aggregate.name,
                    f"{quote(on_layer[slot.layer])} and {quote(member)} share a layer, so one cell cannot "
                    "hold both. Remove one, or move it to another layer.",
                )
            on_layer.setdefault(slot.layer, member)
        return self._objects(on_layer.values())

    def _find_player(self, report: Reporter) -> Selector:
        symbol = self.symbols.get("player")
        if symbol is None:
            if "nokeyboard" not in self.grammar.settings:
                report.error("no-player", None, "Nothing is called `player`. Define it in OBJECTS or LEGEND.")
            return Selector(0)
        objects = symbol.objects | self._objects(["player"])
        for entry in self._legend.entries:
            if entry.name.text == "player":
                for member in filter(None, map(self.symbols.get, entry.members)):
                    objects |= member.objects
        # In Next an aggregate player acts as a property.
        return Selector(objects, symbol.kind is NameKind.AGGREGATE and not self.grammar.is_next)

    def _find_background(self, report: Reporter) -> ObjectSet:
        symbol = self.symbols.get("background")
        at = next((entry.name for entry in self._legend.entries if entry.name.text == "background"), None)
        if "background" in self.slots:
            return self._place("background")
        if symbol is None:
            report.error(
                "no-background", None, "Nothing is called `background`. Define it in OBJECTS or LEGEND."
            )
            return 1 << _NO_SLOT.id
        if symbol.kind is NameKind.AGGREGATE:
            report.error(
                "bad-background",
                at,
                "`background` cannot be made with `and`. Make it one object, or use `or`.",
            )
            return 1 << _NO_SLOT.id
        if symbol.layer is None:
            report.error(
                "bad-background",
                at,
                "The objects of `background` lie on different layers. Put them all on one.",
            )
        return self._place(symbol.members[0])
