"""Assesses boards that are in an engine's lanes instead of a search's records."""

from puzzlewright.engine.kernels.slots import occupied_word, read
from puzzlewright.native.kernel import first_lane, kernel, lowest_bit, one_lane
from puzzlewright.search.guide_memory import Gauge
from puzzlewright.search.kernels.estimates import assess


@kernel
def measure(gauge: Gauge) -> None:
    """Sets `distances` for `lanes`."""
    guide, state, lanes = gauge.guide, gauge.state, gauge.lanes
    words, span = guide.tables.words, guide.tables.span
    while lanes:
        lane = first_lane(lanes)
        lanes ^= one_lane(lane)
        for index in range(len(guide.board)):
            plane, word = guide.watched[index // words], index % words
            cells, bits = occupied_word(state, plane, word), 0
            while cells:
                if read(state, plane * span + 64 * word + lowest_bit(cells)) & one_lane(lane):
                    bits |= cells & -cells
                cells &= cells - 1
            guide.board[index] = bits
        assess(guide)
        gauge.distances[lane] = guide.unmet + guide.distance + guide.approach if guide.unmet else 0
