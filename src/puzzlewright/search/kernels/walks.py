"""Lists the actions of a batch of nodes: each place that the player can walk to, with a key that may do more.

The walks of all lanes are flooded at once. Each cell has the set of lanes whose player has just reached it,
and a step is an AND of that with the lanes in which the key only walks, ORed into the next cell. So a wave
costs the same for 512 boards as for one, and its number is the length of the walk.
"""

from puzzlewright.engine.kernels.movement import step
from puzzlewright.engine.kernels.slots import is_occupied, occupied_word, read
from puzzlewright.engine.state import State
from puzzlewright.native.kernel import (
    count_bits,
    inlined,
    kernel,
    lowest_bit,
    no_lanes,
    one_lane,
    shift_down,
    word_of,
    zero_words,
)
from puzzlewright.native.layout import VECTOR_WORDS, Int32s, Lanes
from puzzlewright.search.graph_memory import COST_SHIFT, KEY_SHIFT, Path, Round, Workspace
from puzzlewright.search.kernels.packing import bit_for, first_lanes, unpack
from puzzlewright.search.kernels.records import cost_of
from puzzlewright.search.walk_memory import KEY_BITS, REGION_BITS, TriggerList, Walks

_SPREAD = 0x2545F4914F6CDD1D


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
    walks.visited[walks.visited_count] = cell
    walks.visited_count += 1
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
        walks.busy[place], walks.onward[place], walks.came[place] = busy, moving & ~busy, no_lanes()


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
def _add_steps(round: Round, lanes: Lanes, length: int, key: int) -> None:
    """With its lane in place of its node, and only while there is room."""
    count, words = round.node_count, zero_words(lanes) ^ 0xFF
    while words:
        word, words = lowest_bit(words), words & words - 1
        bits = word_of(lanes, word)
        while bits and count < len(round.steps):
            round.nodes[count], round.steps[count] = (
                64 * word + lowest_bit(bits),
                length << COST_SHIFT | key << KEY_SHIFT,
            )
            bits &= bits - 1
            count += 1
    round.node_count = count


@inlined
def _reach(round: Round, state: State, cell: int, lanes: Lanes, walkers: Lanes, half: int, count: int) -> int:
    """Adds lanes to a cell of the wave in one half, which has `count` cells. Returns how many it then has."""
    walks = round.walks
    if not walks.seen[cell]:
        _study(round, state, cell, walkers)
    walks.waves[half + count] = cell
    count += not walks.fronts[half + cell]
    walks.seen[cell] |= lanes
    walks.fronts[half + cell] |= lanes
    return count


@kernel
def _flood(round: Round, state: State, walkers: Lanes, lists_steps: bool) -> None:
    walks, tables, keys = round.walks, state.tables, len(round.key_codes)
    for index in range(walks.visited_count):
        walks.seen[walks.visited[index]] = no_lanes()
    walks.visited_count = half = count = length = 0
    for player in range(len(walks.players)):
        for word in range(tables.words):
            cells = occupied_word(state, walks.players[player], word)
            while cells:
                cell = 64 * word + lowest_bit(cells)
                cells &= cells - 1
                if here := walkers & read(state, walks.players[player] * tables.span + cell):
                    _note(walks.starts, here, player * tables.span + cell)
                    count = _reach(round, state, cell, here, walkers, half, count)
    while count:
        wave, size, length = half, count, length + 1
        half, count = len(walks.waves) // 2 - half, 0
        for index in range(wave, wave + size):
            cell = walks.waves[index]
            here, walks.fronts[wave + cell] = walks.fronts[wave + cell], no_lanes()
            for key in range(keys):
                if lists_steps and (busy := here & walks.busy[cell * keys + key]):
                    _add_steps(round, busy, length, cell + 1 << KEY_BITS | key)
                if going := here & walks.onward[cell * keys + key]:
                    target = cell + step(tables, round.key_codes[key])
                    if new := going & ~walks.seen[target]:
                        count = _reach(round, state, target, new, walkers, half, count)
                        walks.came[target * keys + key] |= new


@kernel
def _repeats(round: Round, state: State, first: int, walkers: Lanes) -> Lanes:
    """The lanes that seem to differ from an earlier node only by a walk."""
    walks, store, repeats, left = round.walks, round.store, no_lanes(), walkers
    for cell in range(state.tables.width * state.tables.height):
        if here := walks.seen[cell] & left:
            _note(walks.firsts, here, cell)
            left ^= here
    for lane in range(round.listing):
        if walkers & one_lane(lane):
            record = round.picked[first + lane] * store.record_words + store.state_start + store.prefix_words
            digest = walks.firsts[lane] << 8 | walks.player_kinds[walks.starts[lane] // state.tables.span]
            for word in range(min(len(walks.others), store.state_words - store.prefix_words)):
                mixed = (store.records[record + word] & walks.others[word]) * (_SPREAD + 2 * word)
                digest += (mixed ^ shift_down(mixed, 29)) * _SPREAD
            digest = (digest ^ shift_down(digest, 32)) * _SPREAD
            place, mark = shift_down(digest, 64 - REGION_BITS), digest >> 14 & 0x7FFFFFFF | 1
            repeats |= one_lane(lane) if walks.regions[place] == mark else no_lanes()
            walks.regions[place] = mark
    return repeats


@kernel
def list_actions(round: Round, workspace: Workspace) -> None:
    """Of the next of the picked nodes: sets `listing` to as many as have room for their steps."""
    walks, store, state, first = round.walks, round.store, workspace.state, round.listed
    count, walkers = min(round.most_lanes, round.picked_count - first), no_lanes()
    while True:
        unpack(round, workspace, round.picked, first, count, False)
        lanes = walkers = first_lanes(count)
        for lane in range(count):
            # No turn has tested the conditions on a root, so they may hold there.
            walkers &= ~no_lanes() if cost_of(store, round.picked[first + lane]) else ~one_lane(lane)
        walkers, round.node_count = _walkers(walks, state, walkers), 0
        for key in range(len(round.key_codes)):
            _add_steps(round, lanes & ~walkers, 1, key)
        _flood(round, state, walkers, True)
        if round.node_count < len(round.steps):
            break
        count = (count + 1) // 2
    round.listing, round.has_steps, steps, span = count, 1, 0, state.tables.span
    repeats = _repeats(round, state, first, walkers) if len(walks.regions) else no_lanes()
    for lane in range(count):
        walks.firsts[lane] = word_of(repeats, lane >> 6) >> (lane & 63) & 1
    for index in range(round.node_count):
        lane, action = round.nodes[index], round.steps[index]
        cell, moved = ((action & (1 << COST_SHIFT) - 1) >> KEY_SHIFT + KEY_BITS) - 1, 0
        if cell >= 0:
            plane = walks.players[walks.starts[lane] // span] * span
            moved = bit_for(store, plane + walks.starts[lane] % span) << 32 | bit_for(store, plane + cell)
        round.nodes[steps], round.steps[steps], round.moved_bits[steps] = (
            round.picked[first + lane],
            action,
            moved,
        )
        steps += 1 - walks.firsts[lane]
    walks.nodes, walks.steps = walks.nodes + count, walks.steps + round.node_count
    for index in range(walks.visited_count):
        for word in range(VECTOR_WORDS):
            walks.places += count_bits(word_of(walks.seen[walks.visited[index]], word))
    round.node_count = steps
    workspace.work += walks.visited_count * len(walks.triggers) + 8 * steps


@kernel
def trace_walk(round: Round, workspace: Workspace, path: Path, node: int, cell: int) -> None:
    """Adds to a path, last first and while they fit, the keys by which a node's player walks to a cell."""
    walks, state, keys = round.walks, workspace.state, len(round.key_codes)
    walks.firsts[0] = node
    unpack(round, workspace, walks.firsts, 0, 1, False)
    _flood(round, state, _walkers(walks, state, one_lane(0)), False)
    while cell != walks.starts[0] % state.tables.span and path.length < len(path.keys):
        key = 0
        while not walks.came[cell * keys + key]:
            key += 1
        path.keys[path.length] = key
        path.length += 1
        cell -= step(state.tables, round.key_codes[key])
