"""How far boards are from their win conditions, in all lanes at once.

For `X on Y`, a wave spreads from every Y, one cell a round and through walls. The round in which it reaches
an X is that X's Manhattan distance from the nearest Y. `all` sums those, `some` takes the least, and `no`
counts the cells that have both. What the wave never reaches counts as width + height.
"""

from puzzlewright.engine.kernels.selectors import _selected
from puzzlewright.engine.tables import Condition, Quantifier
from puzzlewright.env.memory import Gauge
from puzzlewright.native.kernel import first_lane, kernel, no_lanes, one_lane
from puzzlewright.native.layout import Lanes


@kernel
def _add(gauge: Gauge, lanes: Lanes, amount: int) -> None:
    while lanes:
        lane = first_lane(lanes)
        lanes ^= one_lane(lane)
        gauge.distances[lane] += amount


@kernel
def _spread(gauge: Gauge) -> None:
    """Each cell's old value is used by the next cell and the next column, so it is kept in `column`."""
    height, cells = gauge.state.tables.height, len(gauge.wave)
    for cell in range(cells):
        y, here = cell % height, gauge.wave[cell]
        reached = here
        if y > 0:
            reached |= gauge.column[y - 1]
        if y + 1 < height:
            reached |= gauge.wave[cell + 1]
        if cell >= height:
            reached |= gauge.column[y]
        if cell + height < cells:
            reached |= gauge.wave[cell + height]
        gauge.wave[cell], gauge.column[y] = reached, here


@kernel
def _measure_condition(gauge: Gauge, condition: Condition, lanes: Lanes) -> None:
    state, tables = gauge.state, gauge.state.tables
    for cell in range(len(gauge.wave)):
        gauge.waiting[cell] = _selected(state, tables.selectors[condition.subject], cell) & lanes
        gauge.wave[cell] = _selected(state, tables.selectors[condition.on], cell)
    if condition.quantifier == Quantifier.NO.value:
        for cell in range(len(gauge.wave)):
            _add(gauge, gauge.waiting[cell] & gauge.wave[cell], 1)
        return
    wants_all, farthest = condition.quantifier == Quantifier.ALL.value, tables.width + tables.height
    for distance in range(farthest + 1):
        arrived, left = no_lanes(), no_lanes()
        for cell in range(len(gauge.wave)):
            waiting = gauge.waiting[cell]
            reached = waiting & gauge.wave[cell] if distance < farthest else waiting
            if wants_all and distance and reached:
                _add(gauge, reached, distance)
            gauge.waiting[cell] = waiting ^ reached
            arrived |= reached
            left |= waiting ^ reached
        if not wants_all:
            left = lanes & ~arrived if distance < farthest else no_lanes()
            _add(gauge, lanes ^ left, distance)
        lanes = left
        if not lanes:
            break
        _spread(gauge)


@kernel
def measure(gauge: Gauge) -> None:
    """Sets `distances` for `lanes`."""
    lanes = gauge.lanes
    while lanes:
        gauge.distances[first_lane(lanes)] = 0
        lanes ^= one_lane(first_lane(lanes))
    conditions = gauge.state.tables.conditions
    for index in range(len(conditions)):
        _measure_condition(gauge, conditions[index], gauge.lanes)
