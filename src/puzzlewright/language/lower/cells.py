"""A pair of cells whose terms are all chosen becomes a `Pattern` and a `Write`."""

from typing import NamedTuple, TypeAlias

from puzzlewright.language.diagnostics import Severity
from puzzlewright.language.report import quote
from puzzlewright.language.resolve.names import Names
from puzzlewright.language.rules import Cell, Movement, ObjectSet, Pattern, Write, any_movement_on, members
from puzzlewright.language.syntax import NameKind

Terms: TypeAlias = tuple[tuple[str, str], ...]
"""Modifiers and names. A name is an object, or a property that needs no expanding."""

_MOVEMENTS = {movement.name.lower(): movement for movement in Movement}


class Clash(NamedTuple):
    """A fault of the right cell."""

    severity: Severity
    message: str


class LoweredCell:
    """Equal cells are one object, so they compare by identity."""

    __slots__ = ("cell", "clashes", "contradiction", "never_matches", "overlap")

    def __init__(self) -> None:
        self.cell = Cell(Pattern(), None)
        self.contradiction: str | None = None
        """An object that the left cell both requires and forbids."""
        self.overlap: tuple[str, str] | None = None
        """Two names that the left cell requires on one layer."""
        self.never_matches = False
        self.clashes: tuple[Clash, ...] = ()


class _Target(NamedTuple):
    """A name in a positive term."""

    layer: int
    matches: ObjectSet
    places: ObjectSet
    """Nothing for a property, which matches any of its objects and leaves it there."""


class CellTable:
    """Lowers each distinct pair of cells once, however many variants hold it."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._known: dict[tuple[Terms, Terms | None], LoweredCell] = {}
        self._as_written: dict[tuple[Terms, Terms | None, bool], LoweredCell] = {}
        self._targets: dict[str, _Target] = {}

    def lower(self, left: Terms, right: Terms | None, is_late: bool) -> LoweredCell:
        key = (left, right, is_late)
        if key not in self._as_written:
            left, right = self._spelled_out(left), right and self._spelled_out(right)
            if right and not is_late:
                right = self._with_implied_stationary(left, right)
            self._as_written[key] = self._known.get((left, right)) or self._lower(left, right)
        return self._as_written[key]

    def _lower(self, left: Terms, right: Terms | None) -> LoweredCell:
        lowered = self._known[left, right] = LoweredCell()
        pattern, layers = self._match(left, lowered)
        write = None if right is None else self._replace(right, pattern, layers, lowered)
        lowered.cell = Cell(pattern, write)
        return lowered

    def _spelled_out(self, terms: Terms) -> Terms:
        """`no` of a property becomes `no` of each member."""
        symbols = self._names.symbols
        return tuple(
            (modifier, member)
            for modifier, name in terms
            for member in (
                symbols[name].members
                if modifier == "no" and symbols[name].kind is NameKind.PROPERTY
                else (name,)
            )
        )

    def _target(self, name: str) -> _Target:
        if name not in self._targets:
            # Quirk: an object that shares its name with a property asks for all of its members.
            matches = self._names.selector(name).objects
            if slot := self._names.slots.get(name):
                self._targets[name] = _Target(slot.layer, matches, 1 << slot.id)
            else:
                self._targets[name] = _Target(self._names.symbols[name].layer or 0, matches, 0)
        return self._targets[name]

    def _with_implied_stationary(self, left: Terms, right: Terms) -> Terms:
        """An object that arrives on a layer stands still. Quirk: `no` counts as a mention of its layer."""
        mentioned = {self._target(name).layer for _, name in left}
        return tuple(
            (modifier, name) if modifier or self._target(name).layer in mentioned else ("stationary", name)
            for modifier, name in right
        )

    def _match(self, terms: Terms, lowered: LoweredCell) -> tuple[Pattern, dict[int, str]]:
        """The pattern, and the name on each layer that it requires something on."""
        present = absent = moving = not_moving = 0
        any_of = []
        layers: dict[int, str] = {}
        for modifier, name in terms:
            layer, matches, places = self._target(name)
            if modifier == "no":
                absent |= matches
                continue
            if layer in layers:
                lowered.overlap = (layers[layer], name)
            layers[layer] = name
            if places:
                present |= matches
            else:
                any_of.append(matches)
            if modifier == "stationary":
                not_moving |= any_movement_on(layer)
            elif modifier == "randomdir":
                lowered.never_matches = True
            elif modifier:
                moving |= _MOVEMENTS[modifier].on(layer)
        if present & absent:
            lowered.contradiction = next(
                name for modifier, name in terms if modifier == "no" and self._target(name).matches & present
            )
        return Pattern(present, absent, tuple(any_of), moving, not_moving), layers

    def _replace(
        self, terms: Terms, pattern: Pattern, left_layers: dict[int, str], lowered: LoweredCell
    ) -> Write:
        clear = place = move = random_objects = random_directions = rigid_layers = 0
        layers: dict[int, str] = {}
        random_layers: dict[int, str] = {}
        clashes = []
        for modifier, name in terms:
            layer, matches, places = self._target(name)
            if modifier == "no":
                clear |= matches
            elif modifier == "random":
                random_objects |= matches
                for landing in members(self._layers_of(name)):
                    random_layers[landing] = name
                    if landing in layers:
                        clashes.append(_clash(Severity.WARNING, layers[landing], f"random {name}"))
            else:
                if layer in layers:
                    clashes.append(_clash(Severity.ERROR, layers[layer], name))
                elif layer in random_layers:
                    clashes.append(_clash(Severity.ERROR, f"random {random_layers[layer]}", name))
                layers[layer] = name
                if places:
                    clear |= self._names.layers[layer]
                    place |= places
                if modifier:
                    rigid_layers |= 1 << layer
                if modifier == "randomdir":
                    random_directions |= 1 << layer
                elif modifier in _MOVEMENTS:
                    move |= _MOVEMENTS[modifier].on(layer)
        for layer in left_layers.keys() - layers.keys():
            clear |= self._names.layers[layer]
            rigid_layers |= 1 << layer
        stop = pattern.moving
        for layer in members(rigid_layers):
            stop |= any_movement_on(layer)
        lowered.clashes = tuple(clashes)
        return Write(clear, place, stop, move, random_objects, random_directions, rigid_layers)

    def _layers_of(self, name: str) -> int:
        symbol = self._names.symbols.get(name)
        return symbol.layers if symbol and symbol.kind is NameKind.PROPERTY else 1 << self._target(name).layer


def _clash(severity: Severity, first: str, second: str) -> Clash:
    return Clash(
        severity,
        f"{quote(first)} and {quote(second)} are put on the same layer of one cell. "
        "Remove one, or move it to another layer.",
    )
