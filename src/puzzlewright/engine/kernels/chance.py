"""Seeded chance: RC4, read seven bytes to a draw."""

from puzzlewright.engine.state import GENERATOR_BYTES, State
from puzzlewright.native.kernel import kernel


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
def choose(state: State, lane: int, count: int) -> int:
    """Draws one of `count` for a lane."""
    index = state.draws[lane]
    state.draws[lane] = index + 1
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
