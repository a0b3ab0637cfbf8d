"""The queues of best-first search. Each has niches, and each niche a list for each priority."""

from puzzlewright.native.kernel import highest_bit, inlined, kernel
from puzzlewright.search.frontier_memory import NICHE_STRIDE, NICHES, PRIORITIES, VISIT_LEVELS, Queues
from puzzlewright.search.graph_memory import NodeStore, Round
from puzzlewright.search.kernels.records import column

LAST_RESORT = PRIORITIES - 1
"""A priority in the first queue, whose nodes wait until nothing else is left."""


@inlined
def mark_of(store: NodeStore, queues: Queues, node: int) -> int:
    """Its place in `store.columns`."""
    return column(store, node, len(queues.rankings))


@inlined
def _list_of(queues: Queues, niche: int, priority: int) -> int:
    return int(queues.first_lists[niche // NICHES] + (niche & NICHES - 1) * NICHE_STRIDE + priority)


@inlined
def _line_up(queues: Queues, niche: int) -> None:
    level = niche // NICHES * VISIT_LEVELS + highest_bit(queues.visits[niche] + 1)
    if queues.first_niches[level]:
        queues.later_niches[queues.last_niches[level] - 1] = niche + 1
    else:
        queues.first_niches[level] = niche + 1
    queues.later_niches[niche], queues.last_niches[level] = 0, niche + 1


@inlined
def push(store: NodeStore, queues: Queues, ranking: int, key: int, priority: int, node: int) -> None:
    niche = ranking * NICHES + (key & NICHES - 1)
    place = _list_of(queues, niche, priority)
    if queues.rankings[ranking].is_stack or not queues.heads[place]:
        store.columns[column(store, node, ranking)], queues.heads[place] = queues.heads[place], node + 1
    else:
        store.columns[column(store, node, ranking)] = 0
        store.columns[column(store, queues.tails[place] - 1, ranking)] = node + 1
    queues.tails[place] = node + 1
    if not queues.highest[niche]:
        queues.lowest[niche] = priority
        if queues.rankings[ranking].niche:
            _line_up(queues, niche)
    queues.lowest[niche] = min(queues.lowest[niche], priority)
    queues.highest[niche] = max(queues.highest[niche], priority + 1)


@inlined
def _take(queues: Queues, round: Round, niche: int, wanted: int, end: int) -> None:
    """Adds a niche's best to the picked nodes, until there are `wanted`."""
    store, priority = round.store, queues.lowest[niche]
    while round.picked_count < wanted and priority < min(end, queues.highest[niche]):
        place = _list_of(queues, niche, priority)
        if (node := queues.heads[place] - 1) < 0:
            priority += 1
            continue
        queues.heads[place] = store.columns[column(store, node, niche // NICHES)]
        if not store.columns[mark_of(store, queues, node)] & 1:
            store.columns[mark_of(store, queues, node)] |= 1
            round.picked[round.picked_count] = node
            round.picked_count += 1
    queues.lowest[niche] = priority


@inlined
def _take_from_niches(queues: Queues, round: Round, ranking: int, wanted: int) -> None:
    level = ranking * VISIT_LEVELS
    while round.picked_count < wanted and level < (ranking + 1) * VISIT_LEVELS:
        if (niche := queues.first_niches[level] - 1) < 0:
            level += 1
            continue
        queues.first_niches[level], before = queues.later_niches[niche], round.picked_count
        _take(queues, round, niche, before + 1, PRIORITIES)
        if round.picked_count > before:
            queues.visits[niche] += 1
            _line_up(queues, niche)
        else:
            queues.highest[niche] = 0


@kernel
def take_shares(queues: Queues, round: Round, wanted: int) -> None:
    """What a queue cannot fill passes on to the first, which has no niches and is sure to hold every node."""
    shares = given = 0
    for ranking in range(len(queues.rankings)):
        shares += queues.rankings[ranking].share
    for ranking in range(len(queues.rankings) - 1, -1, -1):
        given += queues.rankings[ranking].share
        if queues.rankings[ranking].niche:
            _take_from_niches(queues, round, ranking, wanted * given // shares)
        else:
            _take(queues, round, ranking * NICHES, wanted * given // shares, LAST_RESORT)
    if not round.picked_count:
        _take(queues, round, 0, wanted, PRIORITIES)
