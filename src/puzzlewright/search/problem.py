"""What is searched: a position, the keys to try, and the rules that play them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from puzzlewright.engine import Board, Move, Play
from puzzlewright.engine.machine import load_bitboards, new_state
from puzzlewright.engine.program import Program
from puzzlewright.engine.state import State
from puzzlewright.native.layout import MAX_LANES, Int64s
from puzzlewright.search.options import Query
from puzzlewright.search.pruning.memory import Deadlocks

_MAX_BOARD_BYTES = 64 << 20
"""A huge level gets fewer lanes, so that all of them fit in this."""


@dataclass(frozen=True, eq=False)
class Problem:
    program: Program
    start: Board
    """What a restart goes back to, until a checkpoint."""
    origin: Int64s
    """The position to search from, as the bitboards of the program's lasting planes."""
    generator: bytes
    keys: tuple[Move, ...]
    never: frozenset[int] = frozenset()
    """A move in which a rule of these lines fires is not allowed."""
    deadlocks: Deadlocks | None = None
    """The boards that these prove dead are left out."""

    @classmethod
    def from_play(cls, play: Play, query: Query | None = None) -> "Problem":
        query, program, position = query or Query(), play.game.program(play.origin), play.position
        origin = _translate(position.bitboards, play.program, program)
        keys = query.keys(play.game, play.origin)
        return cls(program, play.origin, origin, position.generator, keys, query.never)

    @cached_property
    def board(self) -> Board:
        """At the origin."""
        return self.program.planes.to_board(self.origin)

    @property
    def slots(self) -> int:
        return self.program.tables.plane_count * self.program.tables.span

    @cached_property
    def lanes(self) -> int:
        return min(MAX_LANES, 8 * max(1, _MAX_BOARD_BYTES // max(self.slots, 1)))

    def empty_state(self, lanes: int, stop_flag: Int64s) -> State:
        state = new_state(
            self.program,
            lanes,
            start=self.program.planes.from_board(self.start),
            watched_lines=self.never,
            shares_generator=True,
            has_restart_key=False,
            stop=stop_flag,
        )
        state.generators[:] = np.frombuffer(self.generator, np.uint8)
        return state

    def state_at_origin(self, lanes: int, stop_flag: Int64s) -> State:
        state = self.empty_state(lanes, stop_flag)
        load_bitboards(state, self.origin, state.lanes)
        return state


def _translate(bitboards: Int64s, source: Program, target: Program) -> Int64s:
    """A play that explains itself keeps planes that a search leaves out."""
    if source is target:
        return bitboards
    words = source.planes.words
    given = bitboards.reshape(-1, words)
    wanted = np.zeros((target.tables.lasting_slots // target.planes.span, words), np.int64)
    for fact, plane in target.planes.of_fact.items():
        if plane < len(wanted):
            wanted[plane] = given[source.planes.of_fact[fact]]
    if target.tables.has_restart_planes:
        for plane, thing in enumerate(target.planes.objects, target.tables.object_planes):
            wanted[plane] = given[source.planes.of_fact[thing] + source.tables.object_planes]
    return wanted.reshape(-1)
