"""Ranks new nodes, and chooses the next to expand."""

from puzzlewright.native.kernel import (
    count_bits,
    highest_bit,
    inlined,
    kernel,
    lowest_bit,
    no_lanes,
    prefetch,
    repeated,
    shift_down,
    shift_in,
    zero_words,
)
from puzzlewright.native.layout import VECTOR_WORDS
from puzzlewright.search.frontier_memory import (
    BAND_WIDTH,
    BANDS,
    CHUNK,
    COUNTER_BITS,
    PAIR_BITS,
    PRIORITIES,
    SIGNATURE_BITS,
    Frontier,
    Score,
)
from puzzlewright.search.heuristic_memory import Heuristic
from puzzlewright.search.kernels.buckets import pop, push
from puzzlewright.search.kernels.estimates import assess, scatter
from puzzlewright.search.memory import DEPTH_SHIFT, LOW_HALF, NodeStore, StoreCounter

_COLUMNS = len(Score)
_SPREAD = 0x2545F4914F6CDD1D
_HASH = (1 << 31) - 1
_MOST_NEW_BITS = 6
"""Of one move, for which pairs are counted."""


@inlined
def _hash(value: int) -> int:
    mixed = (value + 1) * _SPREAD
    return shift_down((mixed ^ shift_down(mixed, 32)) * _SPREAD, 33)


@kernel
def begin_admission(store: NodeStore, frontier: Frontier, first: int) -> None:
    span, bits = frontier.span, store.counters[StoreCounter.BITS.value]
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
    frontier.known_bits, frontier.first_new = bits, first


@inlined
def _first_word(store: NodeStore, node: int) -> int:
    return node * store.record_words + store.state_start + store.prefix_words


@inlined
def _word_count(store: NodeStore, frontier: Frontier) -> int:
    return min(store.state_words - store.prefix_words, (frontier.known_bits + 63) >> 6)


@kernel
def score_nodes(store: NodeStore, frontier: Frontier, heuristic: Heuristic, first: int, end: int) -> None:
    """The part of ranking that depends on no other node, so that threads can share it."""
    for node in range(first, end):
        if frontier.stop[0]:
            return
        for word in range(len(heuristic.board)):
            heuristic.board[word] = frontier.origin[word]
        changes = hashes = 0
        for word in range(_word_count(store, frontier)):
            bits = store.records[_first_word(store, node) + word] & frontier.matters[word]
            changes += count_bits(bits)
            while bits:
                bit = 64 * word + lowest_bit(bits)
                bits &= bits - 1
                hashes += frontier.terms[bit]
                if (on_board := frontier.board_bit[bit]) >= 0:
                    heuristic.board[on_board >> 6] ^= 1 << (on_board & 63)
        assess(heuristic)
        scores, row = frontier.scores, (node - frontier.first_new) * _COLUMNS
        scores[row + Score.UNMET.value] = heuristic.unmet
        scores[row + Score.DISTANCE.value] = min(heuristic.distance, PRIORITIES)
        scores[row + Score.APPROACH.value] = heuristic.approach
        scores[row + Score.SCATTER.value] = scatter(heuristic)
        scores[row + Score.PLAYER.value] = heuristic.players[0] + 1 if heuristic.player_count else 0
        scores[row + Score.CHANGES.value] = changes
        scores[row + Score.CENSUS.value] = hashes + heuristic.unmet & _HASH
        scores[row + Score.SIGNATURE.value] = hashes >> 32 & _HASH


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
def _admit_node(store: NodeStore, frontier: Frontier, node: int) -> None:
    scores, row = frontier.scores, (node - frontier.first_new) * _COLUMNS
    header = store.records[node * store.record_words]
    parent, depth = header & LOW_HALF, shift_down(header, DEPTH_SHIFT)
    census_rank = frontier.census_ranks[parent]
    if frontier.has_look_alikes and _is_repeat(frontier, scores[row + Score.SIGNATURE.value]):
        push(frontier.buckets, 0, 0, PRIORITIES - 1, node, frontier.rankings[0].is_stack)
        return
    unmet, distance = scores[row + Score.UNMET.value], scores[row + Score.DISTANCE.value]
    player, census = scores[row + Score.PLAYER.value], scores[row + Score.CENSUS.value]
    pairs = _count_pairs(store, frontier, node, parent, unmet << 16 | distance)
    if not _is_walk(store, frontier, node, parent):
        census_rank = _count(frontier, 0, census)
    frontier.census_ranks[node] = census_rank
    census_visits = _count(frontier, 1, player << 32 | census)
    for ranking in range(len(frontier.rankings)):
        weights = frontier.rankings[ranking]
        priority = (
            weights.depth * depth
            + weights.unmet * unmet
            + weights.distance * distance
            + weights.approach * scores[row + Score.APPROACH.value]
            + weights.scatter * scores[row + Score.SCATTER.value]
            + weights.changes * scores[row + Score.CHANGES.value]
            + weights.pairs * pairs
            + weights.census * census_rank
            + weights.census_visits * census_visits
        )
        band = unmet % BANDS if weights.is_cyclic else 0
        if weights.is_cyclic:
            priority = band * BAND_WIDTH + min(priority, BAND_WIDTH - 1)
        push(frontier.buckets, ranking, band, min(priority, PRIORITIES - 2), node, weights.is_stack)


@kernel
def entries_needed(frontier: Frontier, nodes: int) -> int:
    """The most of `Buckets.entries` that can be in use once this many more nodes are admitted."""
    new_lists = min(nodes, PRIORITIES)
    return frontier.buckets.used + len(frontier.rankings) * CHUNK * (new_lists + nodes // (CHUNK - 1) + 1)


@kernel
def admit(store: NodeStore, frontier: Frontier, end: int) -> None:
    """Puts the nodes that have been scored in every queue. A repeat goes only to the back of the first."""
    for node in range(frontier.first_new, end):
        if frontier.has_look_alikes:
            ahead = (min(node + 8, end - 1) - frontier.first_new) * _COLUMNS + Score.SIGNATURE.value
            prefetch(frontier.signatures, frontier.scores[ahead] & (1 << SIGNATURE_BITS) - 1)
        _admit_node(store, frontier, node)


@inlined
def _take(frontier: Frontier, ranking: int, band: int, count: int, wanted: int, last: int) -> int:
    """Adds a queue's best to the `count` that are chosen, until there are `wanted`."""
    buckets, is_stack = frontier.buckets, frontier.rankings[ranking].is_stack
    priority = buckets.lowest[ranking * BANDS + band]
    while count < wanted and priority <= min(last, buckets.highest[ranking * BANDS + band]):
        node = pop(buckets, ranking, priority, is_stack)
        if node < 0:
            priority += 1
        elif not frontier.is_taken[node]:
            frontier.is_taken[node], frontier.chosen[count] = 1, node
            count += 1
    buckets.lowest[ranking * BANDS + band] = priority
    return count


@inlined
def _take_in_turn(frontier: Frontier, ranking: int, count: int, wanted: int) -> int:
    band, idle = frontier.last_band[ranking], 0
    while count < wanted and idle < BANDS:
        before, band = count, (band + 1) % BANDS
        count = _take(frontier, ranking, band, count, count + 1, PRIORITIES)
        idle = 0 if count > before else idle + 1
    frontier.last_band[ranking] = band
    return count


@kernel
def choose_nodes(frontier: Frontier, wanted: int) -> int:
    """Fills `chosen` with a share from each queue. Returns how many, which is 0 only at the end."""
    count = shares = given = 0
    for ranking in range(len(frontier.rankings)):
        shares += frontier.rankings[ranking].share
    # What a queue cannot fill passes on to the first, which is sure to hold every node.
    for ranking in range(len(frontier.rankings) - 1, -1, -1):
        given += frontier.rankings[ranking].share
        if frontier.rankings[ranking].is_cyclic:
            count = _take_in_turn(frontier, ranking, count, wanted * given // shares)
        else:
            count = _take(frontier, ranking, 0, count, wanted * given // shares, PRIORITIES - 2)
    # Repeats wait until nothing else is left.
    return count if count else _take(frontier, 0, 0, 0, wanted, PRIORITIES - 1)
