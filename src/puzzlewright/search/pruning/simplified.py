"""A level without its decoration, as a program. `analysis/decoration.py` has the argument."""

from collections.abc import Set
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from puzzlewright.analysis.decoration import undecorated
from puzzlewright.analysis.facts import Facts
from puzzlewright.engine import Board
from puzzlewright.engine.assembly import assemble
from puzzlewright.engine.program import Program
from puzzlewright.engine.rulebook import count_objects
from puzzlewright.language.rules import ObjectSet, members
from puzzlewright.native.layout import Int32s, Int64s


class Simplified(NamedTuple):
    program: Program
    """The same keys and ticks win it, for every seed, and it never draws."""
    look_alikes: tuple[ObjectSet, ...]
    planes: Int32s
    """For each plane of the program that is played, the one that it goes into here, or -1."""

    def board(self, board: Board) -> Board:
        bitboards = [0] * len(board.bitboards)
        for alike in self.look_alikes:
            bitboards[next(members(alike))] = sum(board.bitboards[thing] for thing in members(alike))
        return Board(self.program.definition, board.width, board.height, tuple(bitboards))

    def bitboards(self, played: Int64s) -> Int64s:
        """A position, from the lasting planes of the program that is played."""
        tables = self.program.tables
        given = played.reshape(-1, tables.words)
        planes = self.planes[: len(given)]
        merged = np.zeros((tables.lasting_slots // tables.span, tables.words), np.int64)
        # Look-alikes never share a cell. XOR also merges the restart planes, which are differences.
        np.bitwise_xor.at(merged, planes[planes >= 0], given[planes >= 0])
        return merged.reshape(-1)


def simplify(program: Program, never: Set[int] = frozenset()) -> Simplified | None:
    """None if there is nothing to take out, or the argument does not cover the level or the `never` lines."""
    return None if never else _simplify(program)


@lru_cache(maxsize=64)
def _simplify(played: Program) -> Simplified | None:
    if not (plain := undecorated(played.facts, played.live, played.variants)):
        return None
    objects = sum(alike & -alike for alike in plain.look_alikes)
    frequencies = count_objects(played.definition)
    program = assemble(Facts(plain.definition), frequencies, played.width, played.height, objects, True)
    planes = np.full(played.tables.plane_count, -1, np.int32)
    for alike in plain.look_alikes:
        sources = np.array([played.planes.of_fact[thing] for thing in members(alike)])
        planes[sources] = target = program.planes.of_fact[next(members(alike))]
        if program.tables.has_restart_planes:
            planes[sources + played.tables.object_planes] = target + program.tables.object_planes
    planes.setflags(write=False)
    return Simplified(program, plain.look_alikes, planes)
