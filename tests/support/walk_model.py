"""What the triggers of `analysis/walks.py` say of some positions, for boards of one word."""

from functools import cache

import numpy as np

from puzzlewright.analysis.facts import DIRECTIONS
from puzzlewright.analysis.grid import cell_step, shifted, starts_with_room
from puzzlewright.language.rules import members


def predicted_walks(program, triggers, positions, keys):
    """For each key: on which positions it only walks, and the positions that it then leads to."""
    size, players = (program.width, program.height), program.definition.player.objects & program.live

    @cache
    def holding(things):
        planes = [program.planes.of_fact[thing] for thing in members(things & program.live)]
        return np.bitwise_or.reduce(positions[:, planes], axis=1)

    @cache
    def starts(run):
        cells = np.full(len(positions), starts_with_room(run.direction, run.length, *size))
        for place, objects, is_wanted, _ in run.tests:
            held = shifted(holding(objects), -place * cell_step(run.direction, program.height))
            cells &= held if is_wanted else ~held
        return cells

    def triggered(some):
        """The cells, for each position."""
        cells = np.zeros(len(positions), np.int64)
        for elsewhere, run, anchor, worn in some:
            here = np.full(len(positions), -1)
            if run:
                here = shifted(starts(run), anchor * cell_step(run.direction, program.height))
                here = here * (holding(worn) != 0)
            for other in elsewhere:
                here = here * (starts(other) != 0)
            cells |= here
        return cells

    player, blockers = holding(players), holding(program.facts.rivals(next(members(players))))
    may_walk = (player != 0) & (player & player - 1 == 0) & (triggered(triggers.anywhere) == 0)
    arriving, leaving = triggered(triggers.arriving), triggered(triggers.leaving)
    for key, pressing in zip(keys, triggers.pressing, strict=True):
        end = player
        if key.movement in DIRECTIONS:
            inside = player & starts_with_room(key.movement, 2, *size)
            end = shifted(inside, cell_step(key.movement, program.height)) & ~blockers
            end = np.where(end != 0, end, player)
        is_busy = player & triggered(pressing) | end & arriving | player & leaving * (end != player)
        expected = positions.copy()
        for plane in (program.planes.of_fact[thing] for thing in members(players)):
            expected[:, plane] = np.where(positions[:, plane] != 0, end, 0)
        yield may_walk & (is_busy == 0), expected
