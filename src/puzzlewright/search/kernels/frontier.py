"""Picks nodes for best-first search: ranks the new ones, and takes a share from each queue."""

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
    BAND_WIDTH,
    BANDS,
    COUNTER_BITS,
    PAIR_BITS,
    PRIORITIES,
    SIGNATURE_BITS,
    Frontier,
)
from puzzlewright.search.graph_memory import LOW_HALF, NodeStore, Pause, Round, StoreCounter, Workspace
from puzzlewright.search.kernels.estimates import assess, scatter
from puzzlewright.search.kernels.records import column, cost_of
from puzzlewright.search.kernels.rounds import is_spent, pick, play_round

_SPREAD = 0x2545F4914F6CDD1D
_HASH = (1 << 31) - 1
_MOST_NEW_BITS = 6
"""Of one move, for which pairs are counted."""
_BATCHES_TO_GROW = 1024
"""Short rounds follow a good lead soonest, and long ones cost less. So they grow with the search."""


@inlined
def _hash(value: int) -> int:
    mixed = (value + 1) * _SPREAD
    return shift_down((mixed ^ shift_down(mixed, 32)) * _SPREAD, 33)


@kernel
def _learn_bits(store: NodeStore, frontier: Frontier) -> None:
    heuristic, bits = frontier.heuristic, store.counters[StoreCounter.BITS.value]
    span, words = heuristic.tables.span, heuristic.tables.words
    for index in range(0 if frontier.admitted else len(heuristic.board)):
        heuristic.board[index] = store.codebook.origin[
            heuristic.watched[index // words] * words + index % words
        ]
    for bit in range(frontier.known_bits, bits):
        slot = store.codebook.slot_of_bit[bit]
        plane, cell = divmod(slot, span)
        watch, kind = frontier.watch_of_plane[plane], frontier.class_of_plane[plane]
        frontier.board_bit[bit] = watch * span + cell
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
            if (on_board := frontier.board_bit[bit]) >= 0:
                frontier.heuristic.board[on_board >> 6] ^= 1 << (on_board & 63)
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
def _mark(store: NodeStore, frontier: Frontier, node: int) -> int:
    return column(store, node, len(frontier.rankings))


@inlined
def _push(store: NodeStore, frontier: Frontier, ranking: int, band: int, priority: int, node: int) -> None:
    place, queue = ranking * PRIORITIES + priority, ranking * BANDS + band
    if frontier.rankings[ranking].is_stack or not frontier.heads[place]:
        store.columns[column(store, node, ranking)], frontier.heads[place] = frontier.heads[place], node + 1
    else:
        store.columns[column(store, node, ranking)] = 0
        store.columns[column(store, frontier.tails[place] - 1, ranking)] = node + 1
    frontier.tails[place] = node + 1
    frontier.lowest[queue] = min(frontier.lowest[queue], priority)
    frontier.highest[queue] = max(frontier.highest[queue], priority)


@inlined
def _admit(store: NodeStore, frontier: Frontier, node: int) -> None:
    """Puts a node in every queue. A repeat goes only to the back of the first."""
    heuristic, changes = frontier.heuristic, _show(store, frontier, node)
    parent = store.records[node * store.record_words] & LOW_HALF
    store.columns[_mark(store, frontier, node)] = 0
    if frontier.has_look_alikes and _is_repeat(frontier, frontier.hashes >> 32 & _HASH):
        _push(store, frontier, 0, 0, PRIORITIES - 1, node)
        return
    assess(heuristic)
    unmet, distance, ragged = heuristic.unmet, min(heuristic.distance, PRIORITIES), scatter(heuristic)
    player, census = (
        heuristic.players[0] + 1 if heuristic.player_count else 0,
        frontier.hashes + unmet & _HASH,
    )
    pairs = _count_pairs(store, frontier, node, parent, unmet << 16 | distance)
    census_rank = store.columns[_mark(store, frontier, parent)] >> 1
    if not _is_walk(store, frontier, node, parent):
        census_rank = _count(frontier, 0, census)
    store.columns[_mark(store, frontier, node)] = 2 * census_rank
    census_visits = _count(frontier, 1, player << 32 | census)
    for ranking in range(len(frontier.rankings)):
        weights = frontier.rankings[ranking]
        priority = (
            weights.depth * cost_of(store, node)
            + weights.unmet * unmet
            + weights.distance * distance
            + weights.approach * heuristic.approach
            + weights.scatter * ragged
            + weights.changes * changes
            + weights.pairs * pairs
            + weights.census * census_rank
            + weights.census_visits * census_visits
        )
        band = unmet % BANDS if weights.is_cyclic else 0
        if weights.is_cyclic:
            priority = band * BAND_WIDTH + min(priority, BAND_WIDTH - 1)
        _push(store, frontier, ranking, band, min(priority, PRIORITIES - 2), node)


@inlined
def _take(frontier: Frontier, round: Round, ranking: int, band: int, wanted: int, last: int) -> None:
    """Adds a queue's best to the round's nodes, until there are `wanted`."""
    store, queue = round.store, ranking * BANDS + band
    priority = frontier.lowest[queue]
    while round.picked_count < wanted and priority <= min(last, frontier.highest[queue]):
        node = frontier.heads[ranking * PRIORITIES + priority] - 1
        if node < 0:
            priority += 1
            continue
        frontier.heads[ranking * PRIORITIES + priority] = store.columns[column(store, node, ranking)]
        if not store.columns[_mark(store, frontier, node)] & 1:
            store.columns[_mark(store, frontier, node)] |= 1
            round.picked[round.picked_count] = node
            round.picked_count += 1
    frontier.lowest[queue] = priority


@inlined
def _take_in_turn(frontier: Frontier, round: Round, ranking: int, wanted: int) -> None:
    band, idle = frontier.last_band[ranking], 0
    while round.picked_count < wanted and idle < BANDS:
        before, band = round.picked_count, (band + 1) % BANDS
        _take(frontier, round, ranking, band, before + 1, PRIORITIES)
        idle = 0 if round.picked_count > before else idle + 1
    frontier.last_band[ranking] = band


@kernel
def _pick_shares(frontier: Frontier, round: Round) -> None:
    batches = 1 + round.expanded // (_BATCHES_TO_GROW * round.most_lanes)
    wanted, shares, given = min(batches * round.most_lanes, len(round.picked)), 0, 0
    for ranking in range(len(frontier.rankings)):
        shares += frontier.rankings[ranking].share
    # What a queue cannot fill passes on to the first, which is sure to hold every node.
    for ranking in range(len(frontier.rankings) - 1, -1, -1):
        given += frontier.rankings[ranking].share
        if frontier.rankings[ranking].is_cyclic:
            _take_in_turn(frontier, round, ranking, wanted * given // shares)
        else:
            _take(frontier, round, ranking, 0, wanted * given // shares, PRIORITIES - 2)
    if not round.picked_count:
        _take(frontier, round, 0, 0, wanted, PRIORITIES - 1)
    pick(round, round.picked_count)


@kernel
def best_first(frontier: Frontier, round: Round, workspace: Workspace) -> int:
    store = round.store
    while not (pause := play_round(round, workspace)):
        _learn_bits(store, frontier)
        while frontier.admitted < store.size:
            if workspace.state.stop[0]:
                return Pause.TURN_OVER.value
            _admit(store, frontier, frontier.admitted)
            frontier.admitted += 1
        if is_spent(round):
            _pick_shares(frontier, round)
            if is_spent(round):
                return Pause.FINISHED.value
    return pause
