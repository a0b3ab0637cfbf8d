"""What a play needs of a game: its boards, its keys, and its rules as programs."""

import reprlib
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property, lru_cache, reduce
from itertools import chain
from operator import or_
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from puzzlewright.analysis.facts import Facts, cells_of, variants_of
from puzzlewright.engine.assembly import assemble_from
from puzzlewright.engine.board import Board
from puzzlewright.engine.legend import Legend
from puzzlewright.engine.moves import COORDINATE_BITS, Click, Move
from puzzlewright.engine.outline import Outline
from puzzlewright.engine.program import Program
from puzzlewright.errors import InputError, LimitError, check_argument
from puzzlewright.language.compiler import collector_paused
from puzzlewright.language.definition import Definition, MouseButton, SmoothScreen
from puzzlewright.language.rules import ObjectSet, Twiddle, members

_MOST_SHARED_RULES = 2000
"""Past this, a level would wait too long for the rules that only other levels use."""


class Rulebook:
    """All of a `Game` but `play`, so that a play can know its game without a circle of imports."""

    def __init__(self, definition: Definition, name: str = "<text>", *, shortcuts: bool = True) -> None:
        """Without `shortcuts` the engine takes none of its proved shortcuts; tests compare the two."""
        self.definition = definition
        self.name = name
        self.title = definition.prelude.title or name
        self.diagnostics = definition.diagnostics
        self.levels = definition.levels
        self._shortcuts = shortcuts
        self.legend = Legend(definition)
        self._assemble = lru_cache(maxsize=64)(self._assemble_afresh)
        self._outline = lru_cache(maxsize=8)(self._outline_afresh)

    def __repr__(self) -> str:
        return f"<Game {self.title!r}, {len(self.levels)} levels>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.definition, self.name), {"_shortcuts": self._shortcuts}

    @cached_property
    def keys(self) -> tuple[Move, ...]:
        """The keys that a player has, without undo and restart. A tick counts if real time can ever run."""
        prelude = self.definition.prelude
        action = () if prelude.noaction else (Move.ACTION,)
        tick = (Move.TICK,) if any(self.values_of("realtime_interval")) else ()
        return (Move.UP, Move.DOWN, Move.LEFT, Move.RIGHT, *action, *tick)

    @cached_property
    def uses_chance(self) -> bool:
        groups = self.definition.rules.groups + self.definition.late_rules.groups
        return any(group.is_random for group in groups) or any(
            self._facts.of(cell).draws for variant in self._facts.variants for cell in cells_of(variant)
        )

    def keys_for(self, board: Board) -> tuple[Move, ...]:
        """Every move that a player may ever have on a board: `keys`, then each button's clicks, by rows."""
        return self.keys + _clicks(self.definition.mouse, board.width, board.height)

    def may_refuse(self, board: Board) -> bool:
        """Whether a player may at times lack some of `keys_for`. If not, no solution needs checking."""
        intervals = self.values_of("realtime_interval")
        is_throttled = self.definition.prelude.throttle_movement
        return (any(intervals) and (is_throttled or not all(intervals))) or self.hides_clicks(board)

    def hides_clicks(self, board: Board) -> bool:
        """Whether the game takes clicks, and a camera may leave some of the board off screen."""
        if not any(map(any, self.definition.mouse)):
            return False
        names = ("flickscreen", "zoomscreen", "smoothscreen")
        screens = (value for name in names for value in self.values_of(name))
        sizes = (screen.size if isinstance(screen, SmoothScreen) else screen for screen in screens)
        return any(
            size[0] < board.width or size[1] < board.height for size in sizes if isinstance(size, tuple)
        )

    def values_of(self, setting: str) -> set[object]:
        """All that a field of the prelude can be, since rules may change it."""
        return {getattr(self.definition.prelude, setting), *self._twiddled.get(setting, ())}

    def board(self, level: int | Board) -> Board:
        """A level as it is written, before any rule has run. A board of this game stands for itself."""
        if isinstance(level, Board):
            if level.definition is self.definition:
                return level
            if _object_layout(level.definition) != _object_layout(self.definition):
                raise InputError("This board belongs to a game with other objects.")
            return replace(level, definition=self.definition)
        check_argument("level", level, int | np.integer, "a level's number or a Board")
        if not 1 <= level <= len(self.levels):
            known = f"The levels are 1 to {len(self.levels)}." if self.levels else "This game has no levels."
            raise InputError(f"There is no level {level}. {known}")
        written = self.levels[level - 1]
        return Board.from_cells(self.definition, written.width, written.height, written.cells)

    def parse_board(self, rows: str | Iterable[str]) -> Board:
        """From rows as in LEVELS. An `InputError` names the row and column of a fault."""
        return self.legend.parse(rows)

    def format_board(self, board: int | Board) -> str:
        """Rows as in LEVELS, which parse to the same board. Raises `InputError` if the legend has none."""
        return self.legend.format(self.board(board))

    def board_from_planes(self, planes: ArrayLike) -> Board:
        """From ones and zeros of shape (objects, height, width), as `Board.planes` gives them."""
        return Board.from_planes(self.definition, planes)

    def rule_lines(self, rules: int | str | Iterable[int | str] | None) -> frozenset[int]:
        """The source lines that line numbers and labels stand for."""
        if isinstance(rules, tuple) and not rules:
            return frozenset()
        lines: set[int] = set()
        labels = self.definition.labels
        known = f"The labels are {', '.join(labels)}." if labels else "This game has no labels."
        for rule in rules if isinstance(rules, Iterable) and not isinstance(rules, str) else [rules]:
            name = str(rule).strip().lower()
            if name in labels:
                lines |= labels[name]
            elif name.isascii() and name.isdigit():
                if len(name) > 9 or int(name) not in self._rule_lines:
                    raise InputError(f"Line {name[:20]} is not a rule that can fire. {known}")
                lines.add(int(name))
            elif rules is not None:
                raise InputError(f"{reprlib.repr(rule)} is neither a rule's line nor a label. {known}")
        return frozenset(lines)

    def prepare(self) -> None:
        """Does now the work that all levels share, so that none of them pays for it."""
        if self._usual_objects:
            self._outline(self._usual_objects, self._shortcuts)
        _ = self.uses_chance

    def program(self, board: Board, *others: Board, explain: bool = False) -> Program:
        """The tables for these boards, of one size. To explain a rule, it must go through all its tuples."""
        objects = reduce(or_, (other.objects for other in others), board.objects)
        return self._assemble(board.width, board.height, objects, self._shortcuts and not explain)

    @cached_property
    def _facts(self) -> Facts:
        with collector_paused():
            return Facts(self.definition)

    @cached_property
    def _twiddled(self) -> dict[str, set[object]]:
        values = defaultdict(set)
        for variant in variants_of(self.definition):
            if isinstance(variant.argument, Twiddle):
                values[variant.argument.setting].add(variant.argument.value)
        return values

    @cached_property
    def _rule_lines(self) -> set[int]:
        return {variant.line for variant in self._facts.variants}

    @cached_property
    def _frequencies(self) -> list[int]:
        return count_objects(self.definition)

    def _assemble_afresh(self, width: int, height: int, objects: ObjectSet, shortcuts: bool) -> Program:
        return assemble_from(self._outline(objects | self._usual_objects, shortcuts), width, height, objects)

    def _outline_afresh(self, objects: ObjectSet, shortcuts: bool) -> Outline:
        with collector_paused():
            return Outline(self._facts, self._frequencies, objects, shortcuts)

    @cached_property
    def _usual_objects(self) -> ObjectSet:
        """One outline serves all the boards of these objects. A game of very many rules has none."""
        is_small = len(self._facts.variants) <= _MOST_SHARED_RULES
        return sum(1 << thing for thing, count in enumerate(self._frequencies) if count and is_small)


@lru_cache(maxsize=16)
def _clicks(mouse: tuple[MouseButton, ...], width: int, height: int) -> tuple[Move, ...]:
    buttons = [number for number, button in enumerate(mouse) if button.is_used]
    if buttons and (max(width, height) - 1) >> COORDINATE_BITS:
        raise LimitError(f"A click reaches only {1 << COORDINATE_BITS:,} cells across or down.")
    return tuple(Click(x, y, button).move for button in buttons for y in range(height) for x in range(width))


def count_objects(definition: Definition) -> list[int]:
    """How many cells of the levels hold each object."""
    counts = [0] * len(definition.objects)
    for cell, count in Counter(chain.from_iterable(level.cells for level in definition.levels)).items():
        for thing in members(cell):
            counts[thing] += count
    return counts


def _object_layout(definition: Definition) -> list[tuple[str, int]]:
    return [(thing.name, thing.layer) for thing in definition.objects]
