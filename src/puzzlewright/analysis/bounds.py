"""A lower bound on the moves that are left, from the demands of the win conditions (`demands.py`).

One move can take many objects many cells, so only some routes are *counted*: those of which a token takes
at most one in a move. A step is such a route, since a turn moves an object once, if

- a move is one turn; or
- the step *follows a key*: it is the player's own, or its rule needs a player that carries a direction, and
  only keys give players directions. Then it happens in a move's first turn alone.

Every other route costs nothing. A token's *distance* from a target is the fewest counted routes that take
it there. That gives two bounds:

1. The distance that some token has to go.
2. The least sum of distances over all ways to match tokens with targets, divided by the *pace*: the most
   tokens that take a counted route in one move. If all of those follow a key, each player moves one token
   for each place that the rules give it beside the player. In Sokoban that makes a pace of 1.

One move lowers neither bound by more than 1, so they are consistent, as A* needs. Where no matching exists,
the board is dead.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from puzzlewright.analysis.constructs import BASICS, SCHEDULING, fields_named
from puzzlewright.analysis.demands import Demand
from puzzlewright.analysis.facts import DIRECTIONS
from puzzlewright.analysis.grid import Cells, Hop, after_one, backwards, closure
from puzzlewright.analysis.motion import LayerRules, LevelRules, Way
from puzzlewright.analysis.regions import Regions
from puzzlewright.language.rules import Movement, ObjectSet, members

ONE_TURN_COVERS = (BASICS | SCHEDULING) - {"again"} - fields_named("Prelude", "throttle_movement")
"""With no others, a move is one turn."""

MOST_TARGETS = 64


class Pairing(IntEnum):
    EACH_TOKEN = 0
    """Needs a target of its own."""
    EACH_TARGET = 1
    """Needs a token of its own."""
    SHARED = 2
    """Every token has to reach the one target."""


class Assignment(NamedTuple):
    tokens: ObjectSet
    pairing: Pairing
    targets: list[list[Cells]]
    """For each, the cells at distance 0, 1, 2 and so on. From any other it cannot be reached."""
    pace: int


class _Lead(NamedTuple):
    """Where a token has to be, from a player, for a key to move it."""

    key: Movement
    direction: Movement
    distance: int


def assignments(regions: Regions, demands: Sequence[Demand]) -> Iterator[Assignment]:
    """Leaves out those that count no route."""
    rules = regions.rules
    is_one_turn, players = rules.is_within(ONE_TURN_COVERS), _led_by_keys(rules)
    for demand in demands:
        counted, free, leads = [], [], set()
        for way, sources, step in demand.routes:
            lead = players and _lead(rules, players, way)
            if way.needs_room and (lead or is_one_turn):
                counted.append((sources, step))
                leads.add(lead)
            else:
                free.append((sources, step))
        if not counted:
            continue
        pace = max(1, min(demand.most, demand.needed or demand.most))
        if all(leads):
            at_once = max(Counter(lead.key for lead in leads if lead).values())
            pace = max(1, min(pace, at_once * regions.most(rules.facts.definition.player.objects)))
        pairing, targets = _targets(demand)
        counted, free = backwards(counted), backwards(free)
        yield Assignment(demand.tokens, pairing, [_rings(cells, counted, free) for cells in targets], pace)


def _targets(demand: Demand) -> tuple[Pairing, list[Cells]]:
    """Nothing is claimed of a token once it has got to where it may jump, or be removed."""
    goals, jumps = demand.goals & demand.cells, demand.jumps
    if demand.needed == 1:
        return Pairing.EACH_TARGET, [goals | jumps]
    if demand.needed:
        return Pairing.EACH_TARGET, [1 << goal | jumps for goal in members(demand.goals)][:MOST_TARGETS]
    if jumps or demand.removals or demand.most < 2 or goals.bit_count() > MOST_TARGETS:
        return Pairing.SHARED, [goals | jumps | demand.removals]
    return Pairing.EACH_TOKEN, [1 << goal for goal in members(goals)]


def _rings(target: Cells, counted: Sequence[Hop], free: Sequence[Hop]) -> list[Cells]:
    rings, seen, ring = [], 0, target
    while ring := (closure(ring, free) if free else ring) & ~seen:
        rings.append(ring)
        seen |= ring
        ring = after_one(ring, counted)
    return rings


def _led_by_keys(rules: LevelRules) -> LayerRules | None:
    """The players' layer, if they get no more numerous, and only a key gives one a direction."""
    players = rules.facts.definition.player.objects
    layers = rules.layers_of(players)
    if len(layers) != 1 or not layers[0].is_understood:
        return None
    moves = layers[0].motion(players & layers[0].objects)
    return None if moves.can_multiply or any(way.site and way.needs_room for way in moves.ways) else layers[0]


def _lead(rules: LevelRules, layer: LayerRules, way: Way) -> _Lead | None:
    """None unless the way follows a key."""
    if way.site is None:
        return _Lead(way.direction, Movement.DOWN, 0)
    players = rules.facts.definition.player.objects & layer.objects
    for at, cell in enumerate(way.site.run):
        if cell.needs & players or any(not choice & rules.live & ~players for choice in cell.choices):
            for key in DIRECTIONS:
                if cell.needs & layer.directions[key]:
                    distance = way.site.at - at
                    return _Lead(key, way.site.direction if distance else Movement.DOWN, distance)
    return None
