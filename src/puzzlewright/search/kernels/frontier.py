"""Picks nodes for best-first search: scores the new ones, and takes a share from each queue."""

from puzzlewright.engine.kernels.movement import step
from puzzlewright.native.kernel import (
    count_bits,
    highest_bit,
    inlined,
    kernel,
    lowest_bit,
    no_lanes,
    repeated,
    shift_down,
    shift_in,
    zero_words,
)
from puzzlewright.native.layout import VECTOR_WORDS
from puzzlewright.search.frontier_memory import (
    COUNTER_BITS,
    PAIR_BITS,
    PRIORITIES,
    SIGNATURE_BITS,
    Frontier,
    NicheKey,
)
from puzzlewright.search.graph_memory import LOW_HALF, NodeStore, Pause, Round, StoreCounter, Workspace
from puzzlewright.search.kernels.bounds import moves_left
from puzzlewright.search.kernels.estimates import assess, scatter
from puzzlewright.search.kernels.queues import LAST_RESORT, mark_of, push, take_shares
from puzzlewright.search.kernels.records import cost_of
from puzzlewright.search.kernels.rounds import is_spent, pick, play_round

_SPREAD = 0x2545F4914F6CDD1D
_HASH = (1 << 31) - 1
_MOST_NEW_BITS = 6
"""Of one move, for which pairs are counted."""
_DISTRICT = 3
"""For a niche, the player's place is one of the squares of this size."""
_WORK_A_NODE = 64
"""What ranking costs, in the engine's units."""
_ROUNDS_TO_GROW = 1024
"""Short rounds follow a good lead soonest, and long ones cost less. So they grow with the search."""


@inlined
def _hash(value: int) -> int:
    mixed = (value + 1) * _SPREAD
    return shift_down((mixed ^ shift_down(mixed, 32)) * _SPREAD, 33)


@kernel
def _show_root(store: NodeStore, frontier: Frontier) -> None:
    heuristic = frontier.heuristic
    for word in range(len(heuristic.board)):
        cells = heuristic.board[word] = store.codebook.origin[word]
        kind = frontier.class_of_plane[word // heuristic.tables.words]
        while cells and len(frontier.cell_contents) and kind >= frontier.player_classes:
            cell = word % heuristic.tables.words * 64 + lowest_bit(cells)
            cells &= cells - 1
            frontier.cell_contents[cell] = frontier.first_contents[cell] = frontier.cell_contents[
                cell
            ] ^ _hash(-2 - kind)


@kernel
def _learn_bits(store: NodeStore, frontier: Frontier) -> None:
    span, bits = frontier.heuristic.tables.span, store.counters[StoreCounter.BITS.value]
    for bit in range(frontier.known_bits, bits):
        slot = store.codebook.slot_of_bit[bit]
        plane, cell = divmod(slot, span)
        kind = frontier.class_of_plane[plane]
        # A bit says that an object has come or, where the root has it, gone.
        sign = 1 - 2 * (store.codebook.origin[slot >> 6] >> (slot & 63) & 1)
        frontier.terms[bit] = sign * (_hash(kind * span + cell) << 32 | _hash(-2 - kind))
        frontier.matters[bit >> 6] |= int(kind >= 0) << (bit & 63)
        frontier.is_of_others[bit >> 6] |= int(kind >= frontier.player_classes) << (bit & 63)
    frontier.known_bits = bits


@inlined
def _first_word(store: NodeStore, node: int) -> int:
    return node * store.record_words + store.state_start + store.prefix_words


@inlined
def _word_count(store: NodeStore, frontier: Frontier) -> int:
    return min(store.state_words - store.prefix_words, (frontier.known_bits + 63) >> 6)


@inlined
def _change_cell(frontier: Frontier, slot: int, kind: int) -> None:
    """An object of a class, by its hash, comes or goes."""
    tables = frontier.heuristic.tables
    cell = slot - tables.plane_of_word[slot >> 6] * tables.span
    before = frontier.cell_contents[cell]
    after = frontier.cell_contents[cell] = before ^ kind
    frontier.contents += _hash(after) - _hash(before)
    change = int(after != frontier.first_contents[cell]) - int(before != frontier.first_contents[cell])
    for direction in range(4 if change else 0):
        if tables.fits[direction * tables.words + (cell >> 6)] >> (cell & 63) & 1:
            beside = cell + step(tables, direction)
            frontier.shapes += change * (frontier.cell_contents[beside] != frontier.first_contents[beside])


@inlined
def _show(store: NodeStore, frontier: Frontier, node: int) -> int:
    """Brings the heuristic's board and the hashes to a node. Returns its differences from the root."""
    changes = 0
    for word in range(_word_count(store, frontier)):
        state = store.records[_first_word(store, node) + word] & frontier.matters[word]
        bits, frontier.last_state[word] = state ^ frontier.last_state[word], state
        changes += count_bits(state)
        while bits:
            bit = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            frontier.hashes += frontier.terms[bit] * (2 * (state >> (bit & 63) & 1) - 1)
            slot = store.codebook.slot_of_bit[bit]
            frontier.heuristic.board[slot >> 6] ^= 1 << (slot & 63)
            if len(frontier.cell_contents) and frontier.is_of_others[word] >> (bit & 63) & 1:
                _change_cell(frontier, slot, abs(frontier.terms[bit]) & _HASH)
    return changes


@inlined
def _count(frontier: Frontier, table: int, kind: int) -> int:
    """Counts one more of a kind, and returns how often its count has doubled."""
    index = table << COUNTER_BITS | shift_down(kind * _SPREAD, 64 - COUNTER_BITS)
    frontier.counts[index] += 1
    return highest_bit(frontier.counts[index])


@inlined
def _count_pairs(store: NodeStore, frontier: Frontier, node: int, parent: int, estimate: int) -> int:
    """Counts the last move's pairs among the nodes of one estimate. Returns the doublings of the rarest.

    These are Morris counters: one that has doubled k times does so again with a chance of 2^-k. A vector
    holds those of one new bit with a whole word of a state, and its word k says which have passed k.
    """
    count, words, first = 0, _word_count(store, frontier), _first_word(store, node)
    for word in range(words):
        frontier.busy_words[count] = word
        count += bool(store.records[first + word] & frontier.matters[word])
    may_rise, short, left = no_lanes(), no_lanes(), _MOST_NEW_BITS
    for _ in range(1 + lowest_bit(_hash(node) | 1 << VECTOR_WORDS)):
        may_rise = shift_in(may_rise, -1)
    for word in range(words):
        bits = store.records[first + word] & frontier.matters[word]
        bits &= ~store.records[_first_word(store, parent) + word]
        while bits and left:
            row = _hash(estimate << 32 | 64 * word + lowest_bit(bits))
            bits &= bits - 1
            left -= 1
            for index in range(count):
                other = frontier.busy_words[index]
                partners = repeated(store.records[first + other] & frontier.matters[other])
                place = row + other & (1 << PAIR_BITS) - 1
                passed = frontier.pair_counts[place]
                short |= partners & ~passed
                frontier.pair_counts[place] = passed | partners & shift_in(passed, -1) & may_rise
    return count_bits(zero_words(short))


@inlined
def _is_walk(store: NodeStore, frontier: Frontier, node: int, parent: int) -> bool:
    changed = 0
    for word in range(_word_count(store, frontier)):
        before = store.records[_first_word(store, parent) + word]
        changed |= (store.records[_first_word(store, node) + word] ^ before) & frontier.is_of_others[word]
    return not changed


@inlined
def _is_repeat(frontier: Frontier, signature: int) -> bool:
    """Whether a recent node seems to have differed from this one only in looks and draws."""
    place = signature & (1 << SIGNATURE_BITS) - 1
    is_repeat = bool(frontier.signatures[place] == ~signature)
    frontier.signatures[place] = ~signature
    return is_repeat


@inlined
def _burden(frontier: Frontier) -> int:
    """Of the board just assessed. If it is one of the nearest misses, its unmet cells are counted."""
    heuristic, total = frontier.heuristic, 0
    if heuristic.unmet < frontier.fewest_unmet:
        frontier.fewest_unmet, frontier.near_misses = heuristic.unmet, frontier.near_misses >> 2
        for cell in range(len(frontier.weights)):
            frontier.times_unmet[cell] >>= 2
    is_near = int(heuristic.unmet <= frontier.fewest_unmet + 1)
    frontier.near_misses += is_near
    for word in range(heuristic.tables.words):
        cells = heuristic.open_cells[(len(heuristic.open_cells) - heuristic.tables.words >> 1) + word]
        while cells:
            total += frontier.weights[64 * word + lowest_bit(cells)]
            frontier.times_unmet[64 * word + lowest_bit(cells)] += is_near
            cells &= cells - 1
    return total


@inlined
def _niche_key(frontier: Frontier, kind: int) -> int:
    heuristic, key = frontier.heuristic, frontier.contents
    if kind <= NicheKey.UNMET.value:
        return heuristic.unmet if kind else 0
    if kind == NicheKey.PLACES.value and heuristic.player_count:
        key += (
            heuristic.columns[heuristic.players[0]] // _DISTRICT << 8
            | heuristic.rows[heuristic.players[0]] // _DISTRICT
        )
    return _hash(key + frontier.shapes if kind == NicheKey.SHAPES.value else key)


@inlined
def _admit(store: NodeStore, frontier: Frontier, node: int) -> None:
    """Puts a node in every queue. A repeat goes only to the back of the first."""
    heuristic, queues, changes = frontier.heuristic, frontier.queues, _show(store, frontier, node)
    parent = store.records[node * store.record_words] & LOW_HALF
    store.columns[mark_of(store, queues, node)] = 0
    is_repeat = frontier.has_look_alikes and _is_repeat(frontier, frontier.hashes >> 32 & _HASH)
    bound = 0 if is_repeat else moves_left(frontier.bound, heuristic.board)
    if is_repeat or bound >= PRIORITIES:
        push(store, queues, 0, 0, LAST_RESORT, node)
        return
    assess(heuristic)
    unmet, distance, ragged = heuristic.unmet, min(heuristic.distance, PRIORITIES), scatter(heuristic)
    burden = _burden(frontier) if len(frontier.weights) else 0
    player, census = (
        heuristic.players[0] + 1 if heuristic.player_count else 0,
        frontier.hashes + unmet & _HASH,
    )
    pairs = _count_pairs(store, frontier, node, parent, unmet << 16 | distance)
    census_rank = store.columns[mark_of(store, queues, parent)] >> 1
    if not _is_walk(store, frontier, node, parent):
        census_rank = _count(frontier, 0, census)
    store.columns[mark_of(store, queues, node)] = 2 * census_rank
    census_visits, chance = _count(frontier, 1, player << 32 | census), _hash(frontier.seed << 32 | node)
    for ranking in range(len(queues.rankings)):
        weights = queues.rankings[ranking]
        priority = (
            weights.depth * cost_of(store, node)
            + weights.unmet * unmet
            + weights.distance * distance
            + weights.approach * heuristic.approach
            + weights.scatter * ragged
            + weights.bound * bound
            + weights.burden * burden
            + weights.changes * changes
            + weights.pairs * pairs
            + weights.census * census_rank
            + weights.census_visits * census_visits
            + (weights.noise * chance >> 31)
        )
        push(
            store, queues, ranking, _niche_key(frontier, weights.niche), min(priority, LAST_RESORT - 1), node
        )


@kernel
def best_first(frontier: Frontier, round: Round, workspace: Workspace) -> int:
    store = round.store
    while not (pause := play_round(round, workspace)):
        if not frontier.admitted:
            _show_root(store, frontier)
        _learn_bits(store, frontier)
        workspace.work += _WORK_A_NODE * (store.size - frontier.admitted)
        while frontier.admitted < store.size:
            _admit(store, frontier, frontier.admitted)
            frontier.admitted += 1
            if workspace.state.stop[0]:
                return Pause.TURN_OVER.value
        if is_spent(round):
            rounds = 1 + round.expanded // (_ROUNDS_TO_GROW * frontier.round_size)
            take_shares(frontier.queues, round, min(rounds * frontier.round_size, len(round.picked)))
            pick(round, round.picked_count)
            if is_spent(round):
                return Pause.FINISHED.value
    return pause
