"""The ways in which best-first search is set up. Each solves levels that the others do not."""

from collections.abc import Iterator
from itertools import count
from random import Random

from puzzlewright.search.best_first import SetUp
from puzzlewright.search.frontier_memory import NicheKey, Ranking

MILLISECOND = 100_000
"""About so much work is done in one."""

_NOVEL = Ranking(census=10, pairs=10, unmet=8, distance=2, changes=1)
ESTIMATES = SetUp(
    (
        _NOVEL._replace(share=2),
        Ranking(is_stack=True, pairs=3, unmet=6, distance=2, approach=2, scatter=1),
        Ranking(depth=1, unmet=6, distance=3, approach=1, pairs=6),
        Ranking(is_stack=True, census_visits=30, unmet=4, distance=1),
        Ranking(niche=NicheKey.UNMET, pairs=5, distance=2, approach=2, scatter=2),
    ),
    round_size=128,
)
CONTENTS = SetUp(
    (
        Ranking(pairs=6, unmet=6, distance=2, approach=1),
        Ranking(niche=NicheKey.CONTENTS, share=2, pairs=5, distance=2, approach=1),
        Ranking(niche=NicheKey.PLACES, pairs=5, distance=2, approach=1),
        Ranking(niche=NicheKey.SHAPES, pairs=5, distance=2, approach=1, scatter=1),
    ),
    round_size=128,
    splits_by_distance=True,
)
ACTIONS = SetUp(
    (
        _NOVEL,
        Ranking(is_stack=True, pairs=1, unmet=16, distance=2, scatter=1, changes=10),
        Ranking(niche=NicheKey.UNMET, pairs=5, distance=2, scatter=2),
        Ranking(niche=NicheKey.CONTENTS, pairs=3, distance=2, changes=1),
        Ranking(niche=NicheKey.SHAPES, pairs=2, unmet=10, distance=2, scatter=1, changes=6),
    ),
    round_size=32,
)


def weighted() -> Iterator[SetUp]:
    """Ever longer runs, each of which sees first to the cells that the earlier ones left unmet."""
    greedy = Ranking(is_stack=True, pairs=2, unmet=4, burden=1, distance=2, approach=1, scatter=1, noise=3)
    wide = Ranking(niche=NicheKey.UNMET, pairs=3, burden=1, distance=1, approach=1, scatter=2)
    return (SetUp((greedy, wide), 128, run * 100 * MILLISECOND, bool(run % 2)) for run in count(1))


def drawn(seed: int, *, is_in_actions: bool) -> Iterator[SetUp]:
    """Short runs with weights drawn at random, since a greedy search mostly wins at once or never.

    Every second run is twice as long, every fourth three times, and so on.
    """
    choice = Random(seed).choice
    for run in count(1):
        ranking = Ranking(
            is_stack=choice((False, True)),
            unmet=choice((4, 10, 24)),
            distance=choice((1, 2, 2)),
            approach=not is_in_actions,
            scatter=choice((1, 4)),
            bound=choice((0, 0, 1)),
            burden=choice((0, 1)),
            changes=choice((0, 4, 4, 10, 10) if is_in_actions else (0, 0, 2, 4)),
            pairs=choice((0, 1, 1, 3)),
            noise=3,
        )
        niche = choice((NicheKey.UNMET, NicheKey.CONTENTS, NicheKey.SHAPES))
        yield SetUp(
            (ranking, ranking._replace(niche=niche, share=choice((1, 1, 8)))),
            round_size=32 if is_in_actions else 128,
            work=(run & -run).bit_length() * 120 * MILLISECOND,
        )
