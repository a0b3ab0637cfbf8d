"""The solver's estimate of the distance from a win, whose fall is the shaped reward."""

from typing import Any

import numpy as np

from puzzlewright.engine import Play
from puzzlewright.engine.machine import load_bitboards, new_state
from puzzlewright.search.guide import measure, new_guide
from puzzlewright.search.guide_memory import Gauge


class Distances:
    """Measures the plays of one game."""

    def __init__(self) -> None:
        self._gauges: dict[int, Gauge] = {}

    def of(self, play: Play) -> int:
        if play.level not in self._gauges:
            guide, state = new_guide(play.program), new_state(play.program, 1)
            self._gauges[play.level] = Gauge(guide=guide, state=state, distances=np.zeros(1, np.int64))
        gauge = self._gauges[play.level]
        load_bitboards(gauge.state, play.position.bitboards, 1)
        measure(gauge, 1)
        return int(gauge.distances[0])

    def __reduce__(self) -> tuple[Any, ...]:
        """Structs hold addresses, so a twin builds its own."""
        return Distances, ()
