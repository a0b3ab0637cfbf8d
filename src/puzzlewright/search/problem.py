"""A position to search from, and the engines that play on from it."""

import numpy as np

from puzzlewright.engine import Play
from puzzlewright.engine.machine import KERNELS as ENGINE
from puzzlewright.engine.machine import load_bitboards, new_state
from puzzlewright.engine.program import Program
from puzzlewright.engine.state import State
from puzzlewright.native.layout import MAX_LANES, VECTOR_BYTES, Int64s
from puzzlewright.search.effort import Effort
from puzzlewright.search.library import KERNELS

_MAX_BOARD_BYTES = 64 << 20
"""A huge level gets fewer lanes, so that all of them fit in this."""


def prepare() -> None:
    """Loads the kernels, compiling them if this is the first time, so that no search is timed with it."""
    ENGINE.load()
    KERNELS.load()


class Problem:
    def __init__(self, play: Play, effort: Effort) -> None:
        self.play = play
        self.effort = effort
        self.keys = play.game.keys
        self.program = play.game.program(play.origin)
        position = play.position
        self._generator = position.generator
        self.origin = _translate(position.bitboards, play.program, self.program)
        self.slots = self.program.tables.plane_count * self.program.tables.span
        self.lanes = min(MAX_LANES, 8 * max(1, _MAX_BOARD_BYTES // max(self.slots, 1)))

    def new_state(self) -> State:
        """With the origin in every lane."""
        state = new_state(
            self.program,
            self.lanes,
            start=self.program.planes.from_board(self.play.origin),
            shares_generator=True,
            has_restart_key=False,
            stop=self.effort.stop,
        )
        state.generators[:] = np.frombuffer(self._generator, np.uint8)
        load_bitboards(state, self.origin, state.lanes)
        return state

    @property
    def state_bytes(self) -> int:
        """Roughly what one of those touches: its slots, and as much again in journals."""
        return 2 * self.slots * min(VECTOR_BYTES, self.lanes // 8)

    def confirm(self, moves: str) -> None:
        """Replays a solution on a play of its own."""
        play = self.play.copy()
        pressed = sum(bool(play.press(move)) for move in moves)
        if not play.won or pressed != len(moves):
            raise RuntimeError(f"The search and the engine disagree about {moves!r}. Please report this.")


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
