"""Seeded chance: RC4, read seven bytes to a draw.

In a search the lanes share one generator, and each only counts its draws. Lanes with equal counts get equal
numbers, so they form a *cohort* and draw once for all. Cohorts last for as long as the same lanes draw.
"""

from puzzlewright.engine.state import COHORT_BUCKETS, GENERATOR_BYTES, State
from puzzlewright.native.kernel import inlined, kernel, lowest_bit, no_lanes, one_lane, word_of
from puzzlewright.native.layout import VECTOR_WORDS, Lanes


@kernel
def _generate(state: State, generator: int) -> int:
    memory, base = state.generators, generator * GENERATOR_BYTES
    i, j, value = memory[base + 256], memory[base + 257], 0
    for _ in range(7):
        i = (i + 1) & 255
        first = memory[base + i]
        j = (j + first) & 255
        second = memory[base + j]
        memory[base + i], memory[base + j] = second, first
        value = value << 8 | memory[base + ((first + second) & 255)]
    memory[base + 256], memory[base + 257] = i, j
    return value


@kernel
def disband(state: State) -> None:
    """Ends the cohorts, and brings `draws` up to date."""
    for word in range(VECTOR_WORDS):
        bits = word_of(state.drawing, word)
        while bits:
            state.draws[64 * word + lowest_bit(bits)] += state.drawn
            bits &= bits - 1
    state.drawing, state.drawn = no_lanes(), 0


@kernel
def form_cohorts(state: State, lanes: Lanes) -> None:
    """Two counts that share a bucket may each get several cohorts, which only costs time."""
    disband(state)
    count = 0
    for word in range(VECTOR_WORDS):
        bits = word_of(lanes, word)
        while bits:
            lane = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            draws = state.draws[lane]
            bucket = (draws ^ draws >> 10) & COHORT_BUCKETS - 1
            cohort = state.cohort_buckets[bucket]
            if len(state.tape) and cohort < count and state.draws[state.cohort_leaders[cohort]] == draws:
                state.cohort_lanes[cohort] |= one_lane(lane)
            else:
                state.cohort_buckets[bucket], state.cohort_leaders[count] = count, lane
                state.cohort_lanes[count] = one_lane(lane)
                count += 1
    state.drawing, state.cohort_count = lanes, count


@inlined
def choose(state: State, lane: int, ahead: int, count: int) -> int:
    """One of `count`, by the lane's draw that lies `ahead` of its `draws`. The caller counts the draw."""
    index = state.draws[lane] + ahead
    state.work += 4
    if not len(state.tape):
        value = _generate(state, lane)
    elif index < len(state.tape):
        while state.taped <= index:
            state.tape[state.taped] = _generate(state, 0)
            state.taped += 1
        value = state.tape[index]
    else:
        state.work = state.budget + 1
        return 0
    # Rounding to a double can give exactly 1.
    return min(int(float(value) / 2.0**56 * count), count - 1)
