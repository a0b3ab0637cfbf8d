"""The solver's estimate of the distance from a win, whose fall is the shaped reward."""

from functools import lru_cache
from typing import Any

import numpy as np

from puzzlewright.engine import Board, Game, Play
from puzzlewright.engine.machine import load_bitboards, new_state
from puzzlewright.engine.program import Program
from puzzlewright.engine.state import State
from puzzlewright.native.layout import Int64s
from puzzlewright.search.heuristic import LaneEstimates, estimate_lanes, new_heuristic


def new_estimates(program: Program, start: Board, state: State, distances: Int64s) -> LaneEstimates:
    return LaneEstimates(heuristic=new_heuristic(program, start), state=state, distances=distances)


class Distances:
    """Measures the plays of one game."""

    def __init__(self) -> None:
        self._estimates = lru_cache(256)(_for_one_lane)

    def of(self, play: Play) -> int:
        estimates = self._estimates(play.game, play.start)
        load_bitboards(estimates.state, play.position.bitboards, 1)
        estimate_lanes(estimates, 1)
        return int(estimates.distances[0])

    def __reduce__(self) -> tuple[Any, ...]:
        """Structs hold addresses, so a twin builds its own."""
        return Distances, ()


def _for_one_lane(game: Game, start: Board) -> LaneEstimates:
    program = game.program(start)
    return new_estimates(program, start, new_state(program, 1), np.zeros(1, np.int64))
