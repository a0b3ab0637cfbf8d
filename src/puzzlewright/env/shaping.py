"""The solver's estimate of the distance from a win, whose fall is the shaped reward."""

from typing import Any

import numpy as np

from puzzlewright.engine import Board, Play
from puzzlewright.engine.machine import load_bitboards, new_state
from puzzlewright.search.heuristic import LaneEstimates, estimate_lanes, new_heuristic


class Distances:
    """Measures the plays of one game."""

    def __init__(self) -> None:
        self._estimates: dict[Board, LaneEstimates] = {}

    def of(self, play: Play) -> int:
        if play.start not in self._estimates:
            heuristic, state = new_heuristic(play.program, play.start), new_state(play.program, 1)
            self._estimates[play.start] = LaneEstimates(
                heuristic=heuristic, state=state, distances=np.zeros(1, np.int64)
            )
        estimates = self._estimates[play.start]
        load_bitboards(estimates.state, play.position.bitboards, 1)
        estimate_lanes(estimates, 1)
        return int(estimates.distances[0])

    def __reduce__(self) -> tuple[Any, ...]:
        """Structs hold addresses, so a twin builds its own."""
        return Distances, ()
