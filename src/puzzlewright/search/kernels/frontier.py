"""Picks nodes for best-first search: scores the new ones, and takes a share from each queue."""

from puzzlewright.native.kernel import inlined, kernel, lowest_bit
from puzzlewright.search.frontier_memory import (
    CENSUS_SHIFT,
    FAMILIES,
    PAIRS_SHIFT,
    PRIORITIES,
    Frontier,
)
from puzzlewright.search.graph_memory import LOW_HALF, NodeStore, Pause, Round, Workspace
from puzzlewright.search.kernels.bounds import moves_left
from puzzlewright.search.kernels.descriptors import (
    HASH_MASK,
    describe,
    describe_root,
    learn_bits,
    niche_key,
    short_hash,
    word_count,
)
from puzzlewright.search.kernels.estimates import assess, scatter
from puzzlewright.search.kernels.novelty import count_kind, count_pairs, is_repeat
from puzzlewright.search.kernels.queues import LAST_RESORT, mark_of, push, take_shares
from puzzlewright.search.kernels.records import board_start, column, cost_of
from puzzlewright.search.kernels.rounds import is_spent, pick, play_round

_WORK_A_NODE = 64
"""What ranking costs, in the engine's units."""


@inlined
def _is_walk(store: NodeStore, frontier: Frontier, node: int, parent: int) -> bool:
    changed = 0
    for word in range(word_count(store, frontier)):
        before = store.records[board_start(store, parent) + word]
        changed |= (store.records[board_start(store, node) + word] ^ before) & frontier.is_of_others[word]
    return not changed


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
def _admit(store: NodeStore, frontier: Frontier, node: int) -> None:
    """Puts a node in every queue. A repeat goes only to the back of the first."""
    heuristic, queues, changes = frontier.heuristic, frontier.queues, describe(store, frontier, node)
    parent = store.records[node * store.record_words] & LOW_HALF
    store.columns[mark_of(store, queues, node)] = 0
    if frontier.has_look_alikes and is_repeat(frontier):
        bound = PRIORITIES
    else:
        bound = moves_left(frontier.bound, heuristic.board)
    if bound >= PRIORITIES:
        push(store, queues, 0, 0, LAST_RESORT, node)
        return
    assess(heuristic)
    unmet, distance, ragged = heuristic.unmet, min(heuristic.distance, PRIORITIES), scatter(heuristic)
    burden = _burden(frontier) if len(frontier.weights) else 0
    player = heuristic.players[0] + 1 if heuristic.player_count else 0
    census = frontier.hashes + unmet & HASH_MASK
    estimate = unmet << 16 | distance * frontier.splits_by_distance
    pairs, action_pairs = count_pairs(store, frontier, node, parent, estimate)
    if _is_walk(store, frontier, node, parent):
        inherited = store.columns[mark_of(store, queues, parent)]
        census_rank, action_pairs = inherited >> CENSUS_SHIFT & 31, inherited >> PAIRS_SHIFT
    else:
        census_rank = count_kind(frontier, 0, census)
    store.columns[mark_of(store, queues, node)] = action_pairs << PAIRS_SHIFT | census_rank << CENSUS_SHIFT
    census_visits = count_kind(frontier, 1, player << 32 | census)
    chance = short_hash(frontier.seed << 32 | node)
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
            + weights.pairs * (pairs + action_pairs)
            + weights.census * census_rank
            + weights.census_visits * census_visits
            + (weights.noise * chance >> 31)
        )
        priority = min(priority, LAST_RESORT - 1)
        push(store, queues, ranking, niche_key(frontier, weights.niche), priority, node)


@inlined
def _family(store: NodeStore, node: int) -> int:
    return int(store.records[node * store.record_words] & FAMILIES - 1)


@inlined
def _link_siblings(store: NodeStore, frontier: Frontier) -> None:
    """New nodes come key by key. Those of one parent differ little, so are quicker to describe in a row."""
    for node in range(store.size - 1, frontier.admitted - 1, -1):
        family = _family(store, node)
        store.columns[column(store, node, 0)], frontier.siblings[family] = frontier.siblings[family], node + 1


@kernel
def best_first(frontier: Frontier, round: Round, workspace: Workspace) -> int:
    store = round.store
    while not (pause := play_round(round, workspace)):
        if not frontier.admitted:
            describe_root(store, frontier)
        learn_bits(store, frontier)
        workspace.work += _WORK_A_NODE * (store.size - frontier.admitted)
        _link_siblings(store, frontier)
        for first in range(frontier.admitted, store.size):
            family = _family(store, first)
            node, frontier.siblings[family] = frontier.siblings[family], 0
            while node and not workspace.state.stop[0]:
                later = store.columns[column(store, node - 1, 0)]
                _admit(store, frontier, node - 1)
                node = later
            if workspace.state.stop[0]:
                return Pause.TURN_OVER.value
        frontier.admitted = store.size
        if is_spent(round):
            take_shares(frontier.queues, round, min(frontier.round_size, len(round.picked)))
            pick(round, round.picked_count)
            if is_spent(round):
                return Pause.FINISHED.value
    return pause
