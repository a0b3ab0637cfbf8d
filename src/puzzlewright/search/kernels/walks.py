"""Lists the actions of a batch of nodes: each place that the player can walk to, with a key that may do more.

The walks of all lanes are flooded at once. Each cell has the set of lanes whose player has just reached it,
and a step is an AND of that with the lanes in which the key only walks, ORed into the next cell. So a wave
costs the same for 512 boards as for one, and its number is the length of the walk. Each cell keeps that
number in binary: for every 64 lanes a vector, with a word for each digit.
"""

from puzzlewright.engine.kernels.movement import step
from puzzlewright.engine.kernels.slots import is_occupied, occupied_word, read
from puzzlewright.engine.state import State
from puzzlewright.native.kernel import (
    highest_bit,
    inlined,
    kernel,
    lowest_bit,
    no_lanes,
    one_lane,
    repeated,
    shift_down,
    shift_in,
    word_of,
    zero_words,
)
from puzzlewright.native.layout import VECTOR_WORDS, Int32s, Lanes
from puzzlewright.search.graph_memory import COST_SHIFT, KEY_SHIFT, Path, Round, Workspace
from puzzlewright.search.kernels.hashing import chained, mixed_word
from puzzlewright.search.kernels.packing import bit_for, first_lanes, unpack
from puzzlewright.search.kernels.records import board_start
from puzzlewright.search.walk_memory import KEY_BITS, REGION_BITS, TriggerList, Walks

_LONGEST_WALK = (1 << VECTOR_WORDS) - 1
"""From there on, each move is played."""


@inlined
def _passing(walks: Walks, state: State, test: int, cell: int, lanes: Lanes) -> Lanes:
    row, held = walks.tests[test], no_lanes()
    for index in range(row.slots, row.slots_end):
        if is_occupied(state, walks.lists[index] + cell):
            held |= read(state, walks.lists[index] + cell)
    return lanes & held if row.is_wanted else lanes & ~held


@inlined
def _matching(walks: Walks, state: State, run: int, cell: int, lanes: Lanes) -> Lanes:
    row = walks.runs[run]
    if not walks.bitboards[row.cells + (cell >> 6)] >> (cell & 63) & 1:
        return no_lanes()
    for test in range(row.tests, row.tests_end):
        lanes = _passing(walks, state, test, cell, lanes)
        if not lanes:
            break
    return lanes


@kernel
def _triggered(walks: Walks, state: State, which: int, cell: int, lanes: Lanes) -> Lanes:
    triggered = no_lanes()
    for index in range(walks.trigger_lists[which].start, walks.trigger_lists[which].end):
        trigger, holding = walks.triggers[index], lanes & ~triggered
        for place in range(trigger.elsewhere, trigger.elsewhere_end):
            holding &= walks.matches[walks.lists[place]]
        if holding and trigger.run >= 0:
            holding = _matching(walks, state, trigger.run, cell, holding)
            for player in range(len(walks.players) if holding else 0):
                holding &= ~no_lanes() if trigger.players >> player & 1 else ~walks.worn[player]
        triggered |= holding
    return triggered


@kernel
def _study(round: Round, state: State, cell: int, lanes: Lanes) -> None:
    """Finds what each key does in a cell, when the flood first reaches it."""
    walks, tables = round.walks, state.tables
    walks.visited[walks.visited_count], walks.is_visited[cell] = cell, 1
    walks.visited_count += 1
    for word in range(VECTOR_WORDS):
        walks.lengths[cell * VECTOR_WORDS + word] = no_lanes()
    staying = _triggered(walks, state, TriggerList.ARRIVING.value, cell, lanes)
    leaving = _triggered(walks, state, TriggerList.LEAVING.value, cell, lanes)
    for key in range(len(round.key_codes)):
        code, moving = round.key_codes[key], no_lanes()
        busy = _triggered(walks, state, TriggerList.PRESSING.value + key, cell, lanes)
        if 0 <= code < 4 and tables.fits[code * tables.words + (cell >> 6)] >> (cell & 63) & 1:
            moving = _passing(walks, state, 0, cell + step(tables, code), lanes & ~busy)
            if moving:
                busy |= _triggered(
                    walks, state, TriggerList.ARRIVING.value, cell + step(tables, code), moving
                )
        busy |= moving & leaving | staying & ~moving
        place = cell * len(round.key_codes) + key
        walks.busy[place], walks.onward[place] = busy, moving & ~busy
        walks.next_cells[place] = cell + step(tables, code) if moving else cell


@kernel
def _walkers(walks: Walks, state: State, lanes: Lanes) -> Lanes:
    """The lanes with one player, and no trigger that holds wherever it is."""
    tables, once, twice = state.tables, no_lanes(), no_lanes()
    for player in range(len(walks.players)):
        walks.worn[player] = no_lanes()
        for word in range(tables.words):
            cells = occupied_word(state, walks.players[player], word)
            while cells:
                here = read(state, walks.players[player] * tables.span + 64 * word + lowest_bit(cells))
                cells &= cells - 1
                once, twice, walks.worn[player] = once | here, twice | once & here, walks.worn[player] | here
    lanes &= once & ~twice
    for run in range(len(walks.matches)):
        found = no_lanes()
        for cell in range(tables.width * tables.height):
            found |= _matching(walks, state, run, cell, lanes)
        walks.matches[run] = found
    return lanes & ~_triggered(walks, state, TriggerList.ANYWHERE.value, 0, lanes)


@inlined
def _note(values: Int32s, lanes: Lanes, value: int) -> None:
    words = zero_words(lanes) ^ 0xFF
    while words:
        word, words = lowest_bit(words), words & words - 1
        bits = word_of(lanes, word)
        while bits:
            values[64 * word + lowest_bit(bits)] = value
            bits &= bits - 1


@inlined
def _reach(walks: Walks, cell: int, lanes: Lanes, half: int, count: int) -> int:
    """Adds lanes to a cell of the wave in one half, which has `count` cells. Returns how many it then has.

    It has no branch, since the processor could not guess one.
    """
    before = walks.fronts[half + cell]
    walks.waves[half + count], walks.fronts[half + cell] = cell, before | lanes
    walks.seen[cell] |= lanes
    return count + (bool(lanes) & (not before))


@inlined
def _digits(length: int) -> Lanes:
    """A word of ones for each 1 in a number."""
    digits = no_lanes()
    for digit in range(VECTOR_WORDS - 1, -1, -1):
        digits = shift_in(digits, -(length >> digit & 1))
    return digits


@inlined
def _length(walks: Walks, cell: int, lane: int) -> int:
    return zero_words(walks.lengths[cell * VECTOR_WORDS + (lane >> 6)] & 1 << (lane & 63)) ^ _LONGEST_WALK


@kernel
def _flood(round: Round, state: State, walkers: Lanes) -> None:
    walks, tables, keys = round.walks, state.tables, len(round.key_codes)
    for index in range(walks.visited_count):
        walks.seen[walks.visited[index]], walks.is_visited[walks.visited[index]] = no_lanes(), 0
    walks.visited_count = half = count = length = 0
    for player in range(len(walks.players)):
        for word in range(tables.words):
            cells = occupied_word(state, walks.players[player], word)
            while cells:
                cell = 64 * word + lowest_bit(cells)
                cells &= cells - 1
                slot = walks.players[player] * tables.span + cell
                if here := walkers & read(state, slot):
                    _note(walks.starts, here, bit_for(round.store, slot))
                    count = _reach(walks, cell, here, half, count)
    words = highest_bit(zero_words(walkers) ^ 0xFF | 1) + 1
    while count:
        wave, size, digits = half, count, _digits(length)
        half, count = len(walks.waves) // 2 - half, 0
        for index in range(wave, wave + size):
            cell = walks.waves[index]
            here, walks.fronts[wave + cell] = walks.fronts[wave + cell], no_lanes()
            if not walks.is_visited[cell]:
                _study(round, state, cell, walkers)
            for word in range(words):
                walks.lengths[cell * VECTOR_WORDS + word] |= digits & repeated(word_of(here, word))
            for place in range(cell * keys, (cell + 1) * keys):
                going, target = here & walks.onward[place], walks.next_cells[place]
                if length == _LONGEST_WALK:
                    walks.busy[place] |= going
                else:
                    count = _reach(walks, target, going & ~walks.seen[target], half, count)
        length += 1


@inlined
def _add_actions(round: Round, cell: int, key: int, lanes: Lanes, player_bit: int) -> None:
    walks, count, words = round.walks, round.node_count, zero_words(lanes) ^ 0xFF
    action, first = 1 << COST_SHIFT | (cell + 1 << KEY_BITS | key) << KEY_SHIFT, round.listed
    while words:
        word, words = lowest_bit(words), words & words - 1
        bits = word_of(lanes, word)
        while bits:
            lane = 64 * word + lowest_bit(bits)
            round.nodes[count] = round.picked[first + lane]
            round.steps[count] = action + (_length(walks, cell, lane) << COST_SHIFT)
            round.moved_bits[count] = walks.starts[lane] << 32 | player_bit
            bits, count = bits & bits - 1, count + 1
    round.node_count = count


@inlined
def _add_moves(round: Round, key: int, lanes: Lanes) -> None:
    """For the boards that have no walks."""
    count = round.node_count
    for word in range(VECTOR_WORDS):
        bits = word_of(lanes, word)
        while bits:
            round.nodes[count] = round.picked[round.listed + 64 * word + lowest_bit(bits)]
            round.steps[count], round.moved_bits[count] = 1 << COST_SHIFT | key << KEY_SHIFT, 0
            bits, count = bits & bits - 1, count + 1
    round.node_count = count


@kernel
def _repeats(round: Round, state: State, walkers: Lanes) -> Lanes:
    """The lanes that seem to differ from an earlier node only by a walk."""
    walks, store, repeats, left = round.walks, round.store, no_lanes(), walkers
    for cell in range(state.tables.width * state.tables.height):
        if here := walks.seen[cell] & left:
            _note(walks.firsts, here, cell)
            left ^= here
    for player in range(len(walks.players)):
        _note(walks.kinds, walks.worn[player], walks.player_kinds[player])
    for lane in range(round.listing):
        if walkers & one_lane(lane):
            record = board_start(store, round.picked[round.listed + lane])
            digest = chained(0, walks.firsts[lane] << 8 | walks.kinds[lane])
            for word in range(min(len(walks.others), store.state_words - store.prefix_words)):
                digest += mixed_word(store.records[record + word] & walks.others[word], word + 1)
            place, mark = shift_down(digest, 64 - REGION_BITS), digest >> 14 & 0x7FFFFFFF | 1
            repeats |= one_lane(lane) if walks.regions[place] == mark else no_lanes()
            walks.regions[place] = mark
    return repeats


@inlined
def _count_each(lanes: Lanes) -> Lanes:
    """The bits in each word: those of each pair, then of four, of a byte, and of all bytes."""
    lanes -= lanes >> 1 & 0x5555555555555555
    lanes = (lanes & 0x3333333333333333) + (lanes >> 2 & 0x3333333333333333)
    return (lanes + (lanes >> 4) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56


@inlined
def _sum(words: Lanes) -> int:
    total = 0
    for word in range(VECTOR_WORDS):
        total += word_of(words, word)
    return total


@inlined
def _count_steps(walks: Walks, keys: int, without_walks: Lanes) -> tuple[int, int]:
    """Of the last flood; and the places that it reached."""
    steps, places = _count_each(without_walks) * keys, no_lanes()
    for index in range(walks.visited_count):
        cell = walks.visited[index]
        places += _count_each(walks.seen[cell])
        for place in range(cell * keys, (cell + 1) * keys):
            steps += _count_each(walks.seen[cell] & walks.busy[place])
    return _sum(steps), _sum(places)


@kernel
def list_actions(round: Round, workspace: Workspace) -> None:
    """Of the next of the picked nodes: sets `listing` to as many as have room for their steps.

    The steps come key by key, so that a batch needs few of the rules.
    """
    walks, state, keys = round.walks, workspace.state, len(round.key_codes)
    count = min(round.most_lanes, round.picked_count - round.listed)
    while True:
        unpack(round, workspace, round.picked, round.listed, count, False)
        lanes = walkers = first_lanes(count)
        for lane in range(count):
            # No turn has tested the conditions on a root, so they may hold there.
            if round.picked[round.listed + lane] < round.store.root_count:
                walkers ^= one_lane(lane)
        walkers = _walkers(walks, state, walkers)
        _flood(round, state, walkers)
        steps, places = _count_steps(walks, keys, lanes & ~walkers)
        if steps <= len(round.steps):
            break
        count = (count + 1) // 2
    round.listing, round.has_steps, round.node_count = count, 1, 0
    walks.nodes, walks.places, walks.steps = walks.nodes + count, walks.places + places, walks.steps + steps
    wanted = ~_repeats(round, state, walkers) if len(walks.regions) else walkers
    for key in range(keys):
        _add_moves(round, key, lanes & ~walkers)
        for player in range(len(walks.players)):
            wearing, plane = wanted & walks.worn[player], walks.players[player] * state.tables.span
            for index in range(walks.visited_count if wearing else 0):
                cell = walks.visited[index]
                if busy := wearing & walks.seen[cell] & walks.busy[cell * keys + key]:
                    _add_actions(round, cell, key, busy, bit_for(round.store, plane + cell))
    workspace.work += walks.visited_count * len(walks.triggers) + 8 * round.node_count


@kernel
def trace_walk(round: Round, workspace: Workspace, path: Path, node: int, cell: int) -> None:
    """Adds to a path, last first and while they fit, the keys by which a node's player walks to a cell."""
    walks, state, keys = round.walks, workspace.state, len(round.key_codes)
    walks.firsts[0] = node
    unpack(round, workspace, walks.firsts, 0, 1, False)
    _flood(round, state, _walkers(walks, state, one_lane(0)))
    length = _length(walks, cell, 0)
    # Cells were visited in the order of their lengths.
    for index in range(walks.visited_count - 1, -1, -1):
        before = walks.visited[index]
        for key in range(keys if path.length < len(path.keys) else 0):
            leads_there = walks.next_cells[before * keys + key] == cell and bool(
                walks.onward[before * keys + key]
            )
            if leads_there and _length(walks, before, 0) == length - 1:
                path.keys[path.length], cell, length = key, before, length - 1
                path.length += 1
