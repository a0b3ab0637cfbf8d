"""What the win conditions ask of the objects that can move, and how those can get about.

A condition asks something of a set of objects on one layer, here called *tokens*:

- `all A on B`, `no A on B` and `no A`: each A has to end on a *goal* cell, or be removed.
- `all A on B`, where some cells hold A for ever: as many B have to end on those.
- `some A on B`: one A has to end where a B can be, and one B where an A can be.

The last two hold a board to a count, so they are used only if no rule adds to the number of tokens.

This assumes that the conditions are the only way to win, and that boards change only as `motion.py` says.
"""

from collections.abc import Iterator
from typing import NamedTuple

from puzzlewright.analysis import motion
from puzzlewright.analysis.grid import Cells, closure, merged, shifted
from puzzlewright.analysis.motion import LayerRules, Way
from puzzlewright.analysis.regions import Regions
from puzzlewright.language.definition import Selector, WinCondition
from puzzlewright.language.rules import ObjectSet

COVERS = motion.COVERS - {"win"}

_MOST_RULE_CELLS = 50_000
"""Over the ways of all demands. Any further demand is left out, which keeps the tables to a few megabytes."""


class Route(NamedTuple):
    """A way, on one level."""

    way: Way
    sources: Cells
    step: int


class Demand(NamedTuple):
    tokens: ObjectSet
    goals: Cells
    needed: int | None
    """How many have to end on the goals, or None for all that are not removed."""
    cells: Cells
    """No token will ever be elsewhere."""
    most: int
    """Nor will there ever be more."""
    routes: list[Route]
    jumps: Cells
    """From these a token may get anywhere."""
    removals: Cells


def find_demands(regions: Regions) -> list[Demand]:
    """Every win that can follow the boards meets them all."""
    rules = regions.rules
    if not rules.is_within(COVERS):
        return []
    conditions = rules.facts.definition.win_conditions
    asked = dict.fromkeys(each for condition in conditions for each in _asked_by(condition, regions))
    demands, room = {}, _MOST_RULE_CELLS
    for tokens, goals, needed in asked:
        (layer,) = rules.layers_of(tokens)
        if not layer.is_understood or (needed and layer.motion(tokens).can_multiply):
            continue
        size = sum([len(way.site.run) if way.site else 1 for way in layer.motion(tokens).ways]) + 1
        if size <= room:
            room -= size
            demand = _demand(regions, layer, tokens, goals, needed)
            demands[tokens, goals, demand.needed] = demand
    return list(demands.values())


def _asked_by(condition: WinCondition, regions: Regions) -> Iterator[tuple[ObjectSet, Cells, int | None]]:
    def by_layer(name: Selector | None) -> list[ObjectSet]:
        """Nothing for an aggregate, whose members can be apart."""
        if name is None or (name.needs_all and name.objects.bit_count() > 1):
            return []
        return [name.objects & layer.objects for layer in regions.rules.layers_of(name.objects)]

    def on_one_layer(name: Selector | None) -> list[ObjectSet]:
        parts = by_layer(name)
        return parts if len(parts) == 1 else []

    subject, on = condition.subject, condition.on
    if condition.quantifier == "some":
        yield from ((tokens, regions.of(on), 1) for tokens in on_one_layer(subject))
        yield from ((tokens, regions.of(subject), 1) for tokens in on_one_layer(on))
        return
    is_all = condition.quantifier == "all"
    goals = regions.of(on) if is_all else regions.everywhere & ~regions.of(on, surely=True)
    yield from ((tokens, goals, None) for tokens in by_layer(subject))
    if is_all and (places := regions.of(subject, surely=True)):
        yield from ((tokens, places, places.bit_count()) for tokens in on_one_layer(on))


def _demand(
    regions: Regions, layer: LayerRules, tokens: ObjectSet, goals: Cells, needed: int | None
) -> Demand:
    moves = layer.motion(tokens)
    routes = [route for way in moves.ways if (route := _route(regions, layer, way)).sources]
    jumps = removals = 0
    for site in moves.jumps:
        jumps |= regions.matching(site)
    for site in moves.removals:
        removals |= regions.matching(site)
    cells = regions.possible(tokens)
    if not moves.can_multiply and not jumps:
        cells &= closure(regions.now(tokens), merged([(route.sources, route.step) for route in routes]))
    most = cells.bit_count() if moves.can_multiply else regions.most(tokens)
    is_each_needed = most == needed and not jumps | removals
    return Demand(tokens, goals, None if is_each_needed else needed, cells, most, routes, jumps, removals)


def _route(regions: Regions, layer: LayerRules, way: Way) -> Route:
    step = regions.step(way.direction) * way.distance
    sources = regions.matching(way.site) if way.site else regions.everywhere
    if way.needs_room:
        sources &= regions.with_room(way.direction, 2) & ~shifted(regions.certain(layer.objects), -step)
    return Route(way, sources, step)
