"""The ways in which best-first search is set up. Each solves levels that the others do not."""

from collections.abc import Iterator
from itertools import count
from random import Random

from puzzlewright.search.best_first import SetUp
from puzzlewright.search.frontier_memory import NicheKey, Ranking

MILLISECOND = 100_000
"""About so much work is done in one."""

ESTIMATES = SetUp(
    (
        Ranking(share=2, census=10, pairs=20, unmet=8, distance=2, changes=1),
        Ranking(is_stack=True, pairs=6, unmet=6, distance=2, approach=1, scatter=1),
        Ranking(depth=1, unmet=6, distance=3, approach=1, pairs=12),
        Ranking(is_stack=True, census_visits=30, unmet=4, distance=1),
        Ranking(niche=NicheKey.UNMET, pairs=10, distance=2, approach=1, scatter=2),
    )
)
CONTENTS = SetUp(
    (
        Ranking(pairs=12, unmet=6, distance=2, approach=1),
        Ranking(niche=NicheKey.CONTENTS, share=2, pairs=10, distance=2, approach=1),
        Ranking(niche=NicheKey.PLACES, pairs=10, distance=2, approach=1),
        Ranking(niche=NicheKey.SHAPES, pairs=10, distance=2, approach=1, scatter=1),
    )
)
ACTIONS = SetUp(
    (
        Ranking(share=2, census=10, pairs=20, unmet=8, distance=2, changes=1),
        Ranking(is_stack=True, pairs=6, unmet=6, distance=2, scatter=1),
        Ranking(unmet=2, distance=1, bound=2, pairs=12),
        Ranking(niche=NicheKey.UNMET, pairs=10, distance=2, scatter=2),
    ),
    round_size=64,
)


def weighted() -> Iterator[SetUp]:
    """Ever longer runs, each of which sees first to the cells that the earlier ones left unmet."""
    greedy = Ranking(is_stack=True, pairs=4, unmet=4, burden=1, distance=2, approach=1, scatter=1, noise=3)
    wide = Ranking(niche=NicheKey.UNMET, pairs=6, burden=1, distance=1, approach=1, scatter=2)
    return (SetUp((greedy, wide), 256, run * 120 * MILLISECOND) for run in count(1))


def drawn(seed: int, *, is_in_actions: bool) -> Iterator[SetUp]:
    """Short runs with weights drawn at random, since a greedy search mostly wins at once or never.

    Every second run is twice as long, every fourth three times, and so on.
    """
    choice = Random(seed).choice
    niches = (
        NicheKey.NOTHING,
        NicheKey.CONTENTS,
        NicheKey.SHAPES,
        NicheKey.SHAPES if is_in_actions else NicheKey.PLACES,
    )
    for run in count(1):
        ranking = Ranking(
            is_stack=choice((False, True)),
            unmet=choice((0, 2, 6)),
            distance=choice((1, 2)),
            approach=not is_in_actions,
            scatter=choice((0, 1)),
            bound=choice((1, 1, 2)),
            burden=choice((0, 0, 1)),
            changes=choice((0, 1, 3, 3, 6)),
            pairs=choice((3, 8, 20, 20)),
            noise=3,
        )
        rankings = ranking, ranking._replace(niche=choice(niches), share=8)
        yield SetUp(
            rankings, choice((32, 64)) if is_in_actions else 256, (run & -run).bit_length() * 50 * MILLISECOND
        )
