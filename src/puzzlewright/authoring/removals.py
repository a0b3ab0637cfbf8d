"""Which parts a level needs: take one away, and solve again."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from puzzlewright.authoring.limits import Limits
from puzzlewright.authoring.parts import Part, Rule, without
from puzzlewright.authoring.trail import walk
from puzzlewright.engine import Game

SHORTEST_TRIAL_SECONDS = 0.25


class Effect(StrEnum):
    """What becomes of a level without a part."""

    SAME = "same"
    """The shortest solution is as long as before."""
    SHORTER = "shorter"
    LONGER = "longer"
    SOLVABLE = "solvable"
    """It can be won, and a limit left open how the shortest length changes."""
    UNSOLVABLE = "unsolvable"
    UNKNOWN = "unknown"

    @property
    def is_settled(self) -> bool:
        return self not in (Effect.SOLVABLE, Effect.UNKNOWN)


@dataclass(frozen=True)
class Removal:
    part: Part
    effect: Effect = Effect.UNKNOWN
    moves: str | None = None
    """The best solution found without the part."""
    is_idle: bool = False
    """It is a rule that cannot fire in this level, which needs no search."""


@dataclass(frozen=True)
class Baseline:
    """A level with all its parts, and its best solution."""

    game: Game
    level: int
    seed: str
    moves: str
    shortest: bool


def try_removals(
    baseline: Baseline, parts: Sequence[Part], limits: Limits, progress: Callable[[int, int], None]
) -> tuple[Removal, ...]:
    """One removal per part, all within one time limit. `progress` is told (finished, total).

    Most removals are settled at once and a few never, so every part first gets an equal share of the
    time, and those that ran out of it then share what is left.
    """
    deadline = time.monotonic() + limits.time_limit
    program = baseline.game.program(baseline.game.board(baseline.level))
    live_lines = {variant.line for variant in program.variants}
    removals = [
        Removal(part, Effect.SAME, baseline.moves, is_idle=True)
        if isinstance(part, Rule) and part.line not in live_lines
        else Removal(part)
        for part in parts
    ]
    # The share that a part must be offered before another try can get further.
    wanted = [math.inf if removal.is_idle else 0.0 for removal in removals]
    for _ in range(2):
        waiting = [index for index, seconds in enumerate(wanted) if seconds < math.inf]
        for done, index in enumerate(waiting):
            started = time.monotonic()
            left = deadline - started
            if left <= 0 or (limits.stop and limits.stop.is_set()):
                return tuple(removals)
            share = min(left, max(SHORTEST_TRIAL_SECONDS, left / (len(waiting) - done)))
            if share > wanted[index]:
                progress(wanted.count(math.inf), len(parts))
                removals[index] = _try(baseline, removals[index], replace(limits, time_limit=share))
                ran_out = not removals[index].effect.is_settled and time.monotonic() - started >= share
                wanted[index] = 1.5 * share if ran_out else math.inf
    return tuple(removals)


def _try(baseline: Baseline, known: Removal, limits: Limits) -> Removal:
    definition = baseline.game.definition
    game = Game(without(definition, definition.levels[baseline.level - 1], known.part), baseline.game.name)
    result = limits.solve(game, 1, baseline.seed)
    replayed = walk(game, 1, baseline.moves, baseline.seed)
    found = [result.moves, known.moves, replayed.moves if replayed.won else None]
    moves = min((moves for moves in found if moves is not None), key=len, default=None)
    if moves is None:
        return Removal(known.part, Effect.UNSOLVABLE if result.verdict == "unsolvable" else Effect.UNKNOWN)
    before = len(baseline.moves)
    at_least = len(moves) if result.shortest else result.at_least
    if at_least > before:
        effect = Effect.LONGER
    elif baseline.shortest and len(moves) < before:
        effect = Effect.SHORTER
    elif baseline.shortest and at_least == len(moves):
        effect = Effect.SAME
    else:
        effect = Effect.SOLVABLE
    return Removal(known.part, effect, moves)
