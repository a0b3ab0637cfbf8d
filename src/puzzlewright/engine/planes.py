"""Gives each fact that can hold in a level its plane."""

from functools import cached_property

import numpy as np

from puzzlewright.analysis.facts import Facts
from puzzlewright.analysis.reach import FactSet
from puzzlewright.engine.board import Board
from puzzlewright.engine.tables import Layer
from puzzlewright.errors import LimitError
from puzzlewright.language.rules import KEY_MOVEMENTS, LayerSet, Movement, members
from puzzlewright.native.layout import Int64s

MAX_SLOTS = 120_000_000
_MOVEMENTS = len(Movement)


class Planes:
    def __init__(
        self,
        facts: Facts,
        width: int,
        height: int,
        live: FactSet,
        *,
        has_restart_planes: bool,
        marked_layers: LayerSet,
        mark_bits: int,
    ) -> None:
        self._definition, self._width, self._height = facts.definition, width, height
        self.live = live
        self.words = -(-width * height // 64)
        self.span = 64 * self.words
        self.objects = [thing for layer in facts.definition.layers for thing in members(layer & live)]
        """The object of each of the first planes."""
        self.of_fact = {thing: plane for plane, thing in enumerate(self.objects)}
        self.first_movement = len(self.objects) * (2 if has_restart_planes else 1)
        self.count = self.first_movement
        movements, clicks = {}, {}
        for layer, first in enumerate(range(facts.object_count, live.bit_length(), _MOVEMENTS)):
            if moves := live >> first & (1 << _MOVEMENTS) - 1:
                has_clicks = moves >> KEY_MOVEMENTS
                movements[layer] = self._add(_MOVEMENTS if has_clicks else KEY_MOVEMENTS)
                clicks[layer] = movements[layer] + KEY_MOVEMENTS if has_clicks else -1
                for fact, plane in enumerate(range(movements[layer], self.count), first):
                    self.of_fact[fact] = plane
        self.local = -1 if facts.definition.prelude.local_radius is None else self._add(1)
        self.first_mark = self.count
        self.marks = {layer: self._add(mark_bits) for layer in members(marked_layers)}
        self.layers: list[Layer] = []
        first = 0
        for layer, things in enumerate(facts.definition.layers):
            end = first + (things & live).bit_count()
            if layer in movements:
                self.layers.append(
                    Layer(first, end, movements[layer], self.marks.get(layer, -1), clicks[layer])
                )
            first = end
        if self.count * self.span > MAX_SLOTS:
            raise LimitError(
                f"This level has {width * height:,} cells, each with {self.count:,} possible "
                f"objects and movements. The limit is {MAX_SLOTS:,} in all."
            )

    @cached_property
    def fact_of(self) -> dict[int, int]:
        return {plane: fact for fact, plane in self.of_fact.items()}

    def _add(self, count: int) -> int:
        self.count += count
        return self.count - count

    def to_words(self, bitboards: list[int]) -> Int64s:
        packed = b"".join(bitboard.to_bytes(8 * self.words, "little") for bitboard in bitboards)
        return np.frombuffer(packed, np.int64)

    def from_board(self, board: Board) -> Int64s:
        return self.to_words([board.bitboards[thing] for thing in self.objects])

    def to_board(self, words: Int64s) -> Board:
        """Reads the object planes at the front of `words`."""
        size = 8 * self.words
        packed = words[: len(self.objects) * self.words].tobytes()
        bitboards = [0] * len(self._definition.objects)
        for plane, thing in enumerate(self.objects):
            bitboards[thing] = int.from_bytes(packed[plane * size : (plane + 1) * size], "little")
        return Board(self._definition, self._width, self._height, tuple(bitboards))
