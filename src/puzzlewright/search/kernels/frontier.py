"""Ranks new nodes, and chooses the next to expand."""

from puzzlewright.native.kernel import highest_bit, inlined, kernel, lowest_bit, shift_down
from puzzlewright.search.heuristic_memory import COUNTER_BITS, PRIORITIES, Frontier, Heuristic, Score
from puzzlewright.search.kernels.estimates import assess
from puzzlewright.search.memory import DEPTH_SHIFT, NodeStore, StoreCounter

_COLUMNS = len(Score)
_SCATTER = 0x2545F4914F6CDD1D


@kernel
def begin_admission(store: NodeStore, frontier: Frontier, first: int) -> None:
    span, bits = frontier.span, store.counters[StoreCounter.BITS.value]
    for bit in range(frontier.known_bits, bits):
        slot = store.codebook.slot_of_bit[bit]
        watch = frontier.watch_of_plane[slot // span]
        frontier.board_bit[bit] = watch * span + slot % span if watch >= 0 else -1
    frontier.known_bits, frontier.first_new = bits, first


@inlined
def _first_word(store: NodeStore, node: int) -> int:
    return node * store.record_words + store.state_start + store.prefix_words


@kernel
def score_nodes(store: NodeStore, frontier: Frontier, heuristic: Heuristic, first: int, end: int) -> None:
    for node in range(first, end):
        if frontier.stop[0]:
            return
        for word in range(len(heuristic.board)):
            heuristic.board[word] = frontier.origin[word]
        for word in range(store.state_words - store.prefix_words):
            bits = store.records[_first_word(store, node) + word]
            while bits:
                bit = frontier.board_bit[64 * word + lowest_bit(bits)]
                bits &= bits - 1
                if bit >= 0:
                    heuristic.board[bit >> 6] ^= 1 << (bit & 63)
        assess(heuristic)
        row = (node - frontier.first_new) * _COLUMNS
        frontier.scores[row + Score.UNMET.value] = heuristic.unmet
        frontier.scores[row + Score.DISTANCE.value] = min(heuristic.distance, PRIORITIES)
        frontier.scores[row + Score.APPROACH.value] = heuristic.approach
        frontier.scores[row + Score.PLAYER.value] = heuristic.players[0] if heuristic.player_count else -1


@inlined
def _counter_index(kind: int) -> int:
    return shift_down(kind * _SCATTER, 64 - COUNTER_BITS)


@inlined
def _staleness(store: NodeStore, frontier: Frontier, node: int, unmet: int) -> int:
    rarest, first = 1 << 30, _counter_index(unmet)
    for word in range(store.state_words - store.prefix_words):
        bits = store.records[_first_word(store, node) + word]
        while bits:
            place = first + 64 * word + lowest_bit(bits) & (1 << COUNTER_BITS) - 1
            bits &= bits - 1
            seen = min(frontier.sightings[place], 1 << 30)
            frontier.sightings[place] = seen + 1
            rarest = min(rarest, seen)
    return highest_bit(rarest + 1)


@inlined
def _enqueue(frontier: Frontier, node: int, ranking: int, priority: int) -> None:
    bucket, rankings = ranking * PRIORITIES + priority, len(frontier.rankings)
    frontier.links[node * rankings + ranking] = 0
    if frontier.heads[bucket]:
        frontier.links[frontier.tails[bucket] * rankings + ranking] = node + 1
    else:
        frontier.heads[bucket] = node + 1
    frontier.tails[bucket] = node
    frontier.lowest[ranking] = min(frontier.lowest[ranking], priority)


@kernel
def admit(store: NodeStore, frontier: Frontier, end: int) -> None:
    """Puts the nodes that have been scored in every queue."""
    for node in range(frontier.first_new, end):
        row = (node - frontier.first_new) * _COLUMNS
        unmet, distance = (
            frontier.scores[row + Score.UNMET.value],
            frontier.scores[row + Score.DISTANCE.value],
        )
        approach, player = (
            frontier.scores[row + Score.APPROACH.value],
            frontier.scores[row + Score.PLAYER.value],
        )
        depth = shift_down(store.records[node * store.record_words], DEPTH_SHIFT)
        staleness = _staleness(store, frontier, node, unmet)
        crowd = _counter_index(player << 40 ^ unmet << 20 ^ distance)
        frontier.crowds[crowd] += 1
        crowding = highest_bit(frontier.crowds[crowd])
        frontier.is_taken[node] = 0
        for ranking in range(len(frontier.rankings)):
            weights = frontier.rankings[ranking]
            priority = weights.depth * depth + weights.unmet * unmet + weights.distance * distance
            priority += (
                weights.approach * approach + weights.staleness * staleness + weights.crowding * crowding
            )
            _enqueue(frontier, node, ranking, min(priority, PRIORITIES - 1))


@kernel
def choose_nodes(frontier: Frontier, wanted: int) -> int:
    """Fills `chosen` with an equal share from each queue. Returns how many, which is 0 only at the end."""
    count, rankings = 0, len(frontier.rankings)
    for index in range(rankings):
        priority = frontier.lowest[index]
        while count < wanted * (index + 1) // rankings and priority < PRIORITIES:
            node = frontier.heads[index * PRIORITIES + priority] - 1
            if node < 0:
                priority += 1
                continue
            frontier.heads[index * PRIORITIES + priority] = frontier.links[node * rankings + index]
            if not frontier.is_taken[node]:
                frontier.is_taken[node] = 1
                frontier.chosen[count] = node
                count += 1
        frontier.lowest[index] = priority
    return count
