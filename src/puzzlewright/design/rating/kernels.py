"""Finds what a player could do next: floods the places to walk to, and plays every key in each."""

from puzzlewright.design.rating.memory import NOWHERE, OptionStore, PlaneRole
from puzzlewright.engine.kernels.selectors import press_key, release_keys
from puzzlewright.engine.kernels.slots import flip_unrecorded, read, roll_back
from puzzlewright.engine.tables import Quantifier, SelectorRow
from puzzlewright.native.kernel import (
    call,
    count_bits,
    inlined,
    kernel,
    lowest_bit,
    no_lanes,
    one_lane,
    word_of,
)
from puzzlewright.search.kernels.hashing import chained

_UNMET = 2
"""To put a thing in its place looks as good as to bring it so many steps nearer."""
_MOST_PAIRS = 400


@inlined
def _selected(store: OptionStore, node: int, selector: SelectorRow, word: int, skips_spare: bool) -> int:
    tables, some, every = store.state.tables, 0, -1
    for index in range(selector.planes, selector.planes_end):
        at = tables.planes[index] * tables.words + word
        cells = store.bitboards[node * store.words + at] & ~(store.spare[at] if skips_spare else 0)
        some, every = some | cells, every & cells
    return every if selector.needs_all else some


@inlined
def _list_cells(store: OptionStore, end: int, word: int, cells: int) -> int:
    while cells:
        store.cells[end] = 64 * word + lowest_bit(cells)
        end, cells = end + 1, cells & cells - 1
    return end


@kernel
def _remoteness(store: OptionStore, node: int) -> int:
    """For each thing that is not yet as a win condition wants it, some steps, and those to a free place."""
    tables, total = store.state.tables, 0
    for index in range(len(tables.conditions)):
        condition, met, things, places = tables.conditions[index], 0, 0, tables.span
        for word in range(tables.words):
            subject = _selected(store, node, tables.selectors[condition.subject], word, False)
            on = _selected(store, node, tables.selectors[condition.on], word, False)
            if on != -1:
                free = _selected(store, node, tables.selectors[condition.on], word, True) & ~subject
                places = _list_cells(store, places, word, free)
            met += count_bits(subject & on)
            things = _list_cells(store, things, word, subject & ~on)
        if condition.quantifier == Quantifier.NO.value:
            total += _UNMET * met
        elif condition.quantifier == Quantifier.ALL.value or not met:
            least, summed, height = 0, 0, tables.height
            has_pairs = 0 < things * (places - tables.span) <= _MOST_PAIRS
            for thing in range(things if has_pairs else 0):
                x, y = divmod(store.cells[thing], height)
                nearest = tables.span
                for place in range(tables.span, places):
                    column, line = divmod(store.cells[place], height)
                    nearest = min(nearest, abs(column - x) + abs(line - y))
                least, summed = min(least, nearest) if thing else nearest, summed + nearest
            total += (
                _UNMET * things + summed if condition.quantifier == Quantifier.ALL.value else _UNMET + least
            )
    return total


@kernel
def measure(store: OptionStore, node: int) -> None:
    if store.remoteness[node] < 0:
        store.remoteness[node] = 0 if store.won[node] else _remoteness(store, node)


@kernel
def add_node(store: OptionStore, lane: int, won: int, draws: int) -> int:
    """The node of a lane's row of `played`."""
    row, plane_words = lane * store.words, store.state.tables.words
    substance, walkers, players, places = 0, won, 0, 0
    for word in range(plane_words):
        cells = 0
        for index in range(len(store.watched)):
            watched = store.watched[index]
            cells |= store.played[row + watched.plane * plane_words + word]
            if watched.ends_class:
                if watched.role == PlaneRole.SUBSTANCE.value:
                    substance = chained(substance, cells)
                else:
                    walkers = chained(walkers, cells)
                while cells and watched.role == PlaneRole.PLAYER.value:
                    players, places = players + 1, places + 64 * word + lowest_bit(cells)
                    cells &= cells - 1
                cells = 0
    identity = chained(chained(substance, 0), walkers)
    at = identity & len(store.table) - 1
    while store.table[at]:
        if store.identity[store.table[at] - 1] == identity:
            return int(store.table[at] - 1)
        at = at + 1 & len(store.table) - 1
    node = store.count
    if node >= store.room:
        return NOWHERE
    store.count = store.table[at] = node + 1
    store.identity[node], store.substance[node], store.won[node] = identity, substance, won
    store.players[node], store.places[node], store.draws[node] = players, places, draws
    store.is_queued[node], store.visits[node], store.remoteness[node] = 0, 0, -1
    for word in range(store.words):
        store.bitboards[node * store.words + word] = store.played[row + word]
    for key in range(len(store.key_codes)):
        store.edges[node * len(store.key_codes) + key] = NOWHERE
    return node


@kernel
def is_step(store: OptionStore, node: int, shift: int, target: int) -> bool:
    """A plain step, by a key with that `key_steps`. A slide or a fall takes thought, and is an option."""
    if store.won[target] or store.substance[target] != store.substance[node]:
        return False
    players, moved = store.players[node], store.places[target] - store.places[node]
    return bool(store.players[target] == players and (not moved or moved == players * shift))


@inlined
def _load(store: OptionStore, lane: int, node: int) -> None:
    for word in range(store.words):
        wanted = store.bitboards[node * store.words + word]
        cells = wanted ^ store.loaded[lane * store.words + word]
        store.loaded[lane * store.words + word] = wanted
        while cells:
            flip_unrecorded(store.state, 64 * word + lowest_bit(cells), one_lane(lane))
            cells &= cells - 1


@inlined
def _read_back(store: OptionStore, count: int) -> None:
    """Fills `played` from `loaded` and the journal of the move."""
    state, journal = store.state, store.state.move
    for word in range(count * store.words):
        store.played[word] = store.loaded[word]
    for entry in range(journal.count):
        slot = journal.slots[entry]
        changed = (read(state, slot) ^ journal.before[entry]) & state.lanes
        for word in range((count + 63) >> 6):
            lanes = word_of(changed, word)
            while lanes:
                store.played[(64 * word + lowest_bit(lanes)) * store.words + (slot >> 6)] ^= 1 << (slot & 63)
                lanes &= lanes - 1


@kernel
def _expand(store: OptionStore, first: int, count: int, end: int) -> int:
    """Plays every key on some of the queue, and queues the places walked to. Returns the queue's new end."""
    state, lanes = store.state, no_lanes()
    for lane in range(count):
        _load(store, lane, store.queue[first + lane])
        lanes |= one_lane(lane)
    for key in range(len(store.key_codes)):
        release_keys(state)
        press_key(state, store.key_codes[key], lanes)
        for lane in range(count):
            state.draws[lane] = store.draws[store.queue[first + lane]]
        state.active = lanes
        if call(store.play_move, state):
            raise IndexError
        store.work -= state.work + count * store.words
        _read_back(store, count)
        ended = ~(state.pending | state.left | state.cut)
        for lane in range(count):
            node, won = store.queue[first + lane], word_of(state.won, lane >> 6) >> (lane & 63) & 1
            if word_of(ended, lane >> 6) >> (lane & 63) & 1:
                target = add_node(store, lane, won, state.draws[lane])
                if target != NOWHERE and target != node:
                    store.edges[node * len(store.key_codes) + key] = target
                    if is_step(store, node, store.key_steps[key], target) and not store.is_queued[target]:
                        store.is_queued[target], store.queue[end] = 1, target
                        end += 1
        roll_back(state, state.move, lanes)
        if store.work <= 0:
            break
    return end


@kernel
def _flood(store: OptionStore, sources: int) -> None:
    """Expands the first `sources`, and all that walks from them reach, the nearest first."""
    first = end = 0
    for index in range(sources):
        node = store.sources[index]
        if not store.is_queued[node] and not store.won[node]:
            store.is_queued[node], store.queue[end] = 1, node
            end += 1
    while first < end and store.work > 0:
        count = min(store.lanes, end - first)
        end = _expand(store, first, count, end)
        first += count


@inlined
def _is_idle(store: OptionStore, node: int, target: int) -> bool:
    """The move disturbs pieces that the solution leaves alone, and no others."""
    idle = busy = 0
    plane_words = store.state.tables.words
    for index in range(len(store.watched)):
        watched = store.watched[index]
        for word in range(plane_words if watched.role == PlaneRole.SUBSTANCE.value else 0):
            at = watched.plane * plane_words + word
            gone = store.bitboards[node * store.words + at] & ~store.bitboards[target * store.words + at]
            idle, busy = idle | gone & store.idle[at], busy | gone & ~store.idle[at]
    return bool(idle and not busy and not store.won[target])


@kernel
def list_options(store: OptionStore, sources: int) -> int:
    """Lists the moves that end a walk from each of the first `sources`. Returns how many there are."""
    _flood(store, sources)
    found = 0
    for owner in range(sources):
        store.visit += 1
        source, first, end = store.sources[owner], 0, 1
        store.queue[0], store.steps[0], store.visits[source] = source, 0, store.visit
        while first < end:
            node = store.queue[first]
            for key in range(len(store.key_codes)):
                target = store.edges[node * len(store.key_codes) + key]
                if target != NOWHERE and store.visits[target] != store.visit:
                    store.visits[target] = store.visit
                    if is_step(store, node, store.key_steps[key], target):
                        store.queue[end], store.steps[end] = target, store.steps[first] + 1
                        end += 1
                    elif found < len(store.targets) and not _is_idle(store, node, target):
                        measure(store, target)
                        store.owners[found], store.targets[found] = owner, target
                        store.walks[found] = store.steps[first]
                        found += 1
            first += 1
    return found


ENTRY_POINTS = (add_node, is_step, list_options, measure)
