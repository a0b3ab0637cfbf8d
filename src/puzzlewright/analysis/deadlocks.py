"""Proves that some boards can never meet the demands of the win conditions (`demands.py`).

A token is *lost* if it can do its part no more, for one of two reasons:

1. It is on a *dead cell*: no chain of routes leads from there to a goal.
2. It is off the goals and *frozen*: it is one of a set of tokens, each of whose routes needs a cell of
   another to be free of tokens. None of them can be the first to leave.

A board is dead if it has too few tokens that are not lost. Where none can be spared, a route onto a dead
cell is no way out either, since no winning line takes it. And then each token needs a goal of its own, so a
board is also dead if the tokens that can reach only certain goals outnumber them.

This covers what `demands.py` does, and looks at no construct itself.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from puzzlewright.analysis.demands import Demand, Route
from puzzlewright.analysis.grid import Cells, Hop, backwards, closure, shifted
from puzzlewright.analysis.regions import Regions
from puzzlewright.language.rules import ObjectSet, members

_MOST_GOALS, _MOST_ZONES = 64, 24
"""For which tokens are counted against goals."""


class LossTest(NamedTuple):
    """A board is dead if fewer tokens are left than it `needed`, or it `spares_none` and one is lost."""

    tokens: ObjectSet
    goals: Cells
    dead: Cells
    freezing: Cells
    """Those on which a token may be frozen."""
    exits: dict[frozenset[int], Cells]
    """For each set of offsets, the cells with a route that a token at any of those offsets shuts."""
    needed: int
    spares_none: bool


class Zone(NamedTuple):
    """A board is dead if more than `most` tokens are on these cells."""

    tokens: ObjectSet
    cells: Cells
    most: int


def deadlock_tests(regions: Regions, demands: Sequence[Demand]) -> Iterator[LossTest | Zone]:
    """Leaves out those that no board could fail."""
    for demand in demands:
        tokens, goals, needed, cells, most, routes, jumps, removals = demand
        hops = backwards([(route.sources, route.step) for route in routes])
        alive = cells & closure(goals | jumps | (0 if needed else removals), hops)
        spares_none = not needed or most <= needed
        exits: dict[frozenset[int], Cells] = {}
        for route in routes:
            blockers = _blockers(regions, route, tokens)
            sources = route.sources & shifted(alive, -route.step) if spares_none else route.sources
            exits[blockers] = exits.get(blockers, 0) | sources
        free = exits.pop(frozenset(), 0) | jumps | (0 if spares_none and needed else removals)
        # Where none can be spared, a token on a dead cell settles the matter, and need not freeze others.
        freezing = (alive if spares_none else cells) & ~free if most > 1 else 0
        can_run_short = needed and (jumps or removals or most < needed)
        if can_run_short or cells & ~alive or freezing & ~goals:
            yield LossTest(tokens, goals, cells & ~alive, freezing, exits, needed or 0, spares_none)
        if spares_none and most > 1 and not jumps | removals:
            yield from _zones(demand, alive, hops)


def _blockers(regions: Regions, route: Route, tokens: ObjectSet) -> frozenset[int]:
    """The cells, counted from the source, that have to be free of tokens."""
    blockers = [route.step] if route.way.needs_room else []
    if site := route.way.site:
        along = regions.step(site.direction)
        others = (at for at, effect in enumerate(site.effects) if not effect.found & tokens)
        blockers += [(at - site.at) * along for at in others if at != site.at]
    return frozenset(blockers)


def _zones(demand: Demand, alive: Cells, hops: Sequence[Hop]) -> Iterator[Zone]:
    goals = demand.goals & demand.cells
    if goals.bit_count() > _MOST_GOALS:
        return
    # For each set of goals, the cells from which just those can be reached.
    reaching = {0: alive}
    for goal in members(goals):
        basin = closure(1 << goal, hops)
        reaching = {
            key: part
            for some, cells in reaching.items()
            for key, part in ((some | 1 << goal, cells & basin), (some, cells & ~basin))
            if part
        }
    scarce = sorted((some.bit_count(), some) for some in reaching if some.bit_count() < demand.most)
    for count, some in scarce[:_MOST_ZONES]:
        zone = sum([cells for others, cells in reaching.items() if not others & ~some])
        if zone.bit_count() > count:
            yield Zone(demand.tokens, zone, count)
