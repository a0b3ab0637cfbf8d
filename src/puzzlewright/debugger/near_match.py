"""Where on a board a rule comes closest to matching, and which of its terms fail there.

Each placing of each variant has a cost: much for each test that fails, a little less for each object or
movement that is found (the player counts double), and very little for its distance from the player.
The cheapest one wins.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from puzzlewright.engine import Board, Move
from puzzlewright.engine.moves import Click, MouseEvent
from puzzlewright.engine.trace import Fired, Moved, TraceEvent
from puzzlewright.language.definition import Definition
from puzzlewright.language.rules import (
    Bracket,
    Movement,
    MovementSet,
    ObjectSet,
    Pattern,
    Variant,
    Write,
    members,
)

Place: TypeAlias = tuple[int, int]
Grid: TypeAlias = NDArray[np.int64]

FAILED = 1 << 32
FOUND = -(1 << 20)
_STEPS = {Movement.UP: (0, -1), Movement.DOWN: (0, 1), Movement.LEFT: (-1, 0), Movement.RIGHT: (1, 0)}
_BRACKET = re.compile(r"\[([^\]]*)\]")


class FailedTerm(NamedTuple):
    x: int
    y: int
    term: str
    """As the rule writes it, such as `no Wall` or `> Player`."""
    text: str


class NearMatch(NamedTuple):
    cost: int
    cells: tuple[Place, ...]
    failures: tuple[FailedTerm, ...]
    """Empty if the rule matches."""
    has_effect: bool
    """It matches, and it would change something there or has a command."""


class MidTurn:
    """A board with the movements that lie on it, which follows a turn's trace."""

    def __init__(self, start: Board, move: Move | None) -> None:
        self.definition, self.width, self.height = start.definition, start.width, start.height
        self.objects = list(start.cells)
        self.movements = [0] * len(self.objects)
        self._ids = {thing.name: number for number, thing in enumerate(self.definition.objects)}
        player, pressed = self.definition.player, move.movement if move else None
        for cell, objects in enumerate(self.objects if pressed is not None else ()):
            here = objects & player.objects
            for thing in members(0 if player.needs_all and here != player.objects else here):
                self.movements[cell] |= Movement(pressed or 0).on(self.definition.objects[thing].layer)
        if move and move.click:
            self._click(move.click)

    def _click(self, click: Click) -> None:
        button, cell = self.definition.mouse[click.button], click.x * self.height + click.y
        event = click.event or (MouseEvent.DOWN if button.down or button.clicks else MouseEvent.UP)
        self.objects[cell] |= {MouseEvent.DOWN: button.down, MouseEvent.DRAG: button.drag}.get(
            event, button.up
        )
        if event == MouseEvent.DOWN and not button.down:
            for thing in members(self.objects[cell]):
                layer = self.definition.objects[thing].layer
                self.movements[cell] |= Movement(Movement.LCLICK + click.button).on(layer)

    def is_changed_by(self, write: Write | None, place: Place) -> bool:
        """Chance aside."""
        if write is None or write.random_objects or write.random_directions:
            return False
        cell = place[0] * self.height + place[1]
        objects, moving = self.objects[cell], self.movements[cell]
        return (objects & ~write.clear | write.place, moving & ~write.stop | write.move) != (objects, moving)

    def apply(self, event: TraceEvent) -> None:
        if isinstance(event, Moved):
            across, down = _STEPS.get(event.direction, (0, 0))
            things = sum(1 << self._ids[name] for name in event.objects)
            self.objects[event.x * self.height + event.y] &= ~things
            self.objects[(event.x + across) * self.height + event.y + down] |= things
        for change in event.changes if isinstance(event, Fired) else ():
            if change.is_movement:
                cells, bit = self.movements, Movement[change.name.upper()].on(change.layer)
            else:
                cells, bit = self.objects, 1 << self._ids[change.name]
            cell = change.x * self.height + change.y
            cells[cell] = cells[cell] | bit if change.added else cells[cell] & ~bit


class _Test(NamedTuple):
    """One thing that a pattern asks of a cell."""

    kind: Literal["present", "absent", "moving", "not moving"]
    objects: ObjectSet
    """For a movement, those of its layer."""
    holds: bool


def _tests(
    definition: Definition, pattern: Pattern, objects: ObjectSet, moving: MovementSet
) -> Iterator[_Test]:
    missing = 0
    for wanted in (*(1 << thing for thing in members(pattern.present)), *pattern.any_of):
        missing |= 0 if objects & wanted else wanted
        yield _Test("present", wanted, bool(objects & wanted))
    if objects & pattern.absent:
        yield _Test("absent", objects & pattern.absent, False)
    for bit in members(pattern.moving):
        # The movement of another object on the layer is no step towards a match.
        layer = definition.layers[bit // len(Movement)]
        yield _Test("moving", layer, bool(moving >> bit & 1) and not missing & layer)
    for bit in members(pattern.not_moving & moving):
        yield _Test("not moving", definition.layers[bit // len(Movement)], False)


def nearest_match(variants: Sequence[Variant], board: MidTurn) -> NearMatch:
    """Over the variants of one line."""
    costs = _Costs(board)
    placings = (
        ([costs.cheapest(bracket, own.direction) for bracket in own.brackets], own) for own in variants
    )
    brackets, variant = min(placings, key=lambda placing: sum(cost for cost, _ in placing[0]))
    written = _BRACKET.findall(board.definition.source.split("\n")[variant.line - 1].partition("->")[0])
    failures: list[FailedTerm] = []
    for index, (bracket, (_, places)) in enumerate(zip(variant.brackets, brackets, strict=True)):
        patterns = [cell.pattern for run in bracket for cell in run]
        terms = _terms_by_cell(
            board.definition, written[index] if index < len(written) else "", len(patterns)
        )
        terms = terms[::-1] if variant.is_mirrored else terms
        for pattern, place, own in zip(patterns, places, terms, strict=True):
            failures += _failures(board, pattern, place, own)
    cells = tuple(place for _, places in brackets for place in places)
    writes = (cell.write for bracket in variant.brackets for run in bracket for cell in run)
    has_effect = not failures and (bool(variant.commands) or any(map(board.is_changed_by, writes, cells)))
    return NearMatch(sum(cost for cost, _ in brackets), cells, tuple(dict.fromkeys(failures)), has_effect)


class _Costs:
    def __init__(self, board: MidTurn) -> None:
        self._definition = board.definition
        contents = list(zip(board.objects, board.movements, strict=True))
        self._kinds = {kind: index for index, kind in enumerate(dict.fromkeys(contents))}
        self._grid = np.array([self._kinds[kind] for kind in contents]).reshape(board.width, board.height)
        player = next(
            (at for at, cell in enumerate(board.objects) if cell & board.definition.player.objects), 0
        )
        self._player = divmod(player, board.height)
        self._known: dict[Pattern, Grid] = {}

    def _by_kind(self, pattern: Pattern) -> Grid:
        """The cost on each kind of cell, and last the cost off the board."""

        def cost(objects: ObjectSet, moving: MovementSet) -> int:
            tests = _tests(self._definition, pattern, objects, moving)
            player = self._definition.player.objects
            return sum(FOUND * (1 + bool(test.objects & player)) if test.holds else FAILED for test in tests)

        if pattern not in self._known:
            outside = max(cost(0, 0), FAILED) - FOUND // 2
            self._known[pattern] = np.array([*(cost(*kind) for kind in self._kinds), outside], np.int64)
        return self._known[pattern]

    def cheapest(self, bracket: Bracket, direction: Movement) -> tuple[int, list[Place]]:
        """The cost and the cells of the bracket's best placing, which may reach off the board."""
        margin = sum(map(len, bracket)) - 1
        kinds = np.pad(self._grid, margin, constant_values=len(self._kinds))
        xs, ys = np.indices(kinds.shape)[0] - margin, np.indices(kinds.shape)[1] - margin
        across, down = _STEPS[direction]
        # Turned so that the rule runs along the first axis.
        kinds, xs, ys = [(grid if across else grid.T)[:: across + down] for grid in (kinds, xs, ys)]
        distance = abs(xs - self._player[0]) + abs(ys - self._player[1])

        # totals[r][i] is the least cost of run r at i, with the runs after it anywhere further on.
        totals: list[Grid] = []
        onward = np.zeros((len(kinds) + 1, kinds.shape[1]), np.int64)
        for run in reversed(bracket):
            room = len(onward) - len(run)
            total = onward[len(run) :].copy()
            for offset, cell in enumerate(run):
                total += (self._by_kind(cell.pattern)[kinds] + distance)[offset : offset + room]
            totals.insert(0, total)
            onward = np.minimum.accumulate(total[::-1])[::-1]

        at, lane = divmod(int(totals[0].argmin()), kinds.shape[1])
        cost, places = int(totals[0][at, lane]), []
        for run, total in zip(bracket, totals, strict=True):
            at += int(total[at:, lane].argmin())
            places += [(int(xs[i, lane]), int(ys[i, lane])) for i in range(at, at + len(run))]
            at += len(run)
        return cost, places


class _WrittenTerm(NamedTuple):
    text: str
    modifier: str
    objects: ObjectSet

    def explains(self, test: _Test) -> bool:
        is_same_sense = (self.modifier == "no") == (test.kind == "absent")
        is_movement = test.kind in {"moving", "not moving"}
        return bool(self.objects & test.objects) and is_same_sense and bool(self.modifier or not is_movement)


def _terms_by_cell(definition: Definition, bracket: str, count: int) -> list[list[_WrittenTerm]]:
    """The terms of each of a bracket's `count` cells, as written."""
    cells = []
    for cell in bracket.split("|"):
        terms, modifier = [], ""
        words = cell.split()
        for at, word in enumerate(words, 1):
            objects = definition.names.get(word if definition.prelude.case_sensitive else word.lower(), 0)
            # `v` can be both an arrow and a glyph.
            if not objects or (word.lower() in {"v", "^", "<", ">"} and not modifier and at < len(words)):
                # A name with a direction or a tag in it is no modifier, and is told by its objects' names.
                modifier = "" if ":" in word else word
                continue
            terms.append(_WrittenTerm(f"{modifier} {word}".strip(), modifier.lower(), objects))
            modifier = ""
        if words != ["..."]:
            cells.append(terms)
    return cells if len(cells) == count else [[] for _ in range(count)]


def _names(definition: Definition, objects: ObjectSet, joint: str) -> str:
    names = [definition.objects[thing].name for thing in members(objects)]
    return f" {joint} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _failures(
    board: MidTurn, pattern: Pattern, place: Place, terms: list[_WrittenTerm]
) -> Iterator[FailedTerm]:
    definition, (x, y) = board.definition, place
    if not (0 <= x < board.width and 0 <= y < board.height):
        cell = " ".join(term.text for term in terms)
        yield FailedTerm(
            x, y, cell, f"`[ {cell} ]` fails at {x},{y}, which is off the board.".replace("  ", " ")
        )
        return
    objects, moving = board.objects[x * board.height + y], board.movements[x * board.height + y]
    failed = [test for test in _tests(definition, pattern, objects, moving) if not test.holds]
    missing = sum(test.objects for test in failed if test.kind == "present")
    for test in failed:
        suspects = [term for term in terms if term.explains(test)]
        # Names can overlap, and one that the cell has a member of is not what it lacks.
        lacking = (own for own in suspects if test.kind == "present" and not own.objects & objects)
        term = next((own.text for own in chain(lacking, suspects)), None)
        if test.kind in {"present", "absent"}:
            term = term or "no " * (test.kind == "absent") + _names(definition, test.objects, "or")
            found = f"the cell holds {_names(definition, objects, 'and') or 'nothing'}"
        elif missing & test.objects:
            continue  # That an object is missing says more than that it does not move.
        else:
            layer = definition.layers.index(test.objects)
            carrier = _names(definition, objects & test.objects, "and") or "its layer"
            term = term or carrier
            found = f"{carrier} {_doing(moving, layer)}"
            if test.kind == "moving":
                found += f", and the rule needs it {_doing(pattern.moving, layer).removeprefix('is ')}"
        yield FailedTerm(x, y, term, f"`{term}` fails at {x},{y}: {found}.")


def _doing(moving: MovementSet, layer: int) -> str:
    words = {Movement.ACTION: "acting", Movement.LCLICK: "clicked", Movement.RCLICK: "right-clicked"}
    doing = [words.get(own, f"moving {own.name.lower()}") for own in Movement if moving & own.on(layer)]
    return f"is {' and '.join(doing) or 'still'}"
