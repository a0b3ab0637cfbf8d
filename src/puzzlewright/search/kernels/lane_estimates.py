"""Assesses boards that are in an engine's lanes instead of a search's records."""

from puzzlewright.engine.kernels.slots import occupied_word, read
from puzzlewright.native.kernel import first_lane, kernel, lowest_bit, one_lane
from puzzlewright.search.heuristic_memory import LaneEstimates
from puzzlewright.search.kernels.estimates import assess


@kernel
def estimate_lanes(estimates: LaneEstimates) -> None:
    """Sets `distances` for `lanes`."""
    heuristic, state, lanes = estimates.heuristic, estimates.state, estimates.lanes
    words, span = heuristic.tables.words, heuristic.tables.span
    while lanes:
        lane = first_lane(lanes)
        lanes ^= one_lane(lane)
        for index in range(len(heuristic.watched) * words):
            plane, word = heuristic.watched[index // words], index % words
            cells, bits = occupied_word(state, plane, word), 0
            while cells:
                if read(state, plane * span + 64 * word + lowest_bit(cells)) & one_lane(lane):
                    bits |= cells & -cells
                cells &= cells - 1
            heuristic.board[plane * words + word] = bits
        assess(heuristic)
        estimates.distances[lane] = (
            heuristic.unmet + heuristic.distance + heuristic.approach if heuristic.unmet else 0
        )
