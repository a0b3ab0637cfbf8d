"""The distance from a win, whose fall is the shaped reward."""

import numpy as np

from puzzlewright.engine import Play
from puzzlewright.engine.machine import load_bitboards, new_state
from puzzlewright.engine.state import State
from puzzlewright.env.library import KERNELS
from puzzlewright.env.memory import Gauge
from puzzlewright.native.layout import Int64s, LaneArray


def new_gauge(state: State, distances: Int64s) -> Gauge:
    """With no `distances` to fill, it takes no room."""
    cells = state.tables.width * state.tables.height if len(distances) else 0
    return Gauge(
        state=state,
        distances=distances,
        waiting=LaneArray(cells),
        wave=LaneArray(cells),
        column=LaneArray(state.tables.height),
    )


def distance(play: Play) -> int:
    state = new_state(play.program, 1)
    load_bitboards(state, play.position.bitboards, 1)
    gauge = new_gauge(state, np.zeros(1, np.int64))
    gauge.lanes = 1
    KERNELS.call("measure", gauge)
    return int(gauge.distances[0])
