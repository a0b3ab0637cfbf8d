"""Reading and writing slots, with the bitboards and journals that follow them."""

from puzzlewright.engine.state import Journal, State
from puzzlewright.native.kernel import funnel, inlined, kernel, no_lanes
from puzzlewright.native.layout import Lanes


@inlined
def read(state: State, slot: int) -> Lanes:
    """May hold stray lanes beyond those that exist."""
    # The skew keeps the planes of one cell out of the same cache set.
    return state.slots[slot + (slot >> 6)]


@inlined
def is_occupied(state: State, slot: int) -> bool:
    return bool(state.occupied[1 + (slot >> 6)] >> (slot & 63) & 1)


@inlined
def occupied_word(state: State, plane: int, word: int) -> int:
    return int(state.occupied[1 + plane * state.tables.words + word])


@inlined
def occupied_from(state: State, slot: int) -> int:
    """One bit for each of the 64 slots from this one on."""
    word = 1 + (slot >> 6)
    return funnel(state.occupied[word], state.occupied[word + 1], slot)


@inlined
def flip_unrecorded(state: State, slot: int, lanes: Lanes) -> None:
    after = read(state, slot) ^ lanes
    state.slots[slot + (slot >> 6)] = after
    word, bit = slot >> 6, slot & 63
    bits = state.occupied[1 + word]
    was, now = bits >> bit & 1, 1 if after & state.lanes else 0
    state.occupied[1 + word] = bits ^ (was ^ now) << bit
    state.population[state.tables.plane_of_word[word]] += now - was


@inlined
def note(journal: Journal, slot: int, before: Lanes) -> None:
    if not journal.is_noted[slot]:
        count = journal.count
        journal.is_noted[slot] = 1
        journal.slots[count] = slot
        journal.before[count] = before
        journal.count = count + 1


@inlined
def flip(state: State, slot: int, lanes: Lanes) -> None:
    if slot < state.tables.lasting_slots:
        note(state.turn, slot, read(state, slot))
    flip_unrecorded(state, slot, lanes)


@kernel
def forget(journal: Journal) -> None:
    for entry in range(journal.count):
        journal.is_noted[journal.slots[entry]] = 0
    journal.count = 0


@kernel
def roll_back(state: State, journal: Journal, lanes: Lanes) -> None:
    for entry in range(journal.count):
        slot = journal.slots[entry]
        flip_unrecorded(state, slot, (read(state, slot) ^ journal.before[entry]) & lanes)


@kernel
def differing(state: State, journal: Journal, slots_end: int) -> Lanes:
    """The lanes in which a slot below `slots_end` is not what it was."""
    lanes = no_lanes()
    for entry in range(journal.count):
        slot = journal.slots[entry]
        if slot < slots_end:
            lanes |= read(state, slot) ^ journal.before[entry]
    return lanes & state.lanes


@inlined
def is_exhausted(state: State) -> bool:
    return bool(state.work > state.budget or state.stop[0])
