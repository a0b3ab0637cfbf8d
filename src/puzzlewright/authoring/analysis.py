"""A level's figures: its states, its dead ends, and what it needs."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from puzzlewright.authoring import parts
from puzzlewright.authoring.limits import Limits
from puzzlewright.authoring.removals import Baseline, Removal, try_removals
from puzzlewright.authoring.trail import walk
from puzzlewright.engine import Game
from puzzlewright.engine.trace import Fired
from puzzlewright.resources import default_memory_limit

DEFAULT_MEGABYTES = 1600
"""Keeps a report within 2 GB. Many a level has more states than any memory holds, and would fill it all."""


@dataclass(frozen=True)
class Analysis:
    level: int
    complete: bool
    """Every reachable state was seen. If not, `reason` names the limit and `states` is a lower bound."""
    reason: str | None
    states: int
    dead_states: int | None
    states_per_depth: tuple[int, ...]
    shortest: int | None
    """A proved number of moves."""
    shortest_count: int | None
    moves: str | None
    """The best solution found. It is a shortest one if `shortest` is set."""
    earliest_fatal: str | None
    """The fewest moves that end in a state from which no win is possible."""
    seed: str
    rules_used: tuple[parts.Rule, ...] = ()
    """Those that fire along `moves`."""
    removals: tuple[Removal, ...] = ()
    """One for each piece and each rule, if the level has a solution."""

    @property
    def dead_share(self) -> float | None:
        return self.dead_states / self.states if self.dead_states is not None and self.states else None


def analyze(
    game: Game,
    level: int = 1,
    limits: Limits | None = None,
    *,
    seed: str = "1",
    removals: bool = True,
    progress: Callable[[str, float], None] = lambda activity, done: None,
) -> Analysis:
    """Measure a level. `progress` is told what is going on, and the share of the work that is done.

    The time limit holds for each stage: the exploration, a search for any solution if that stopped
    short of one, and all the removals together.
    """
    limits = limits or Limits()
    if limits.memory_limit is None:
        limits = replace(limits, memory_limit=min(DEFAULT_MEGABYTES, default_memory_limit()))
    found = limits.explore(
        game, level, seed, lambda seen: progress(f"exploring, {seen.states:,} states", 0.0)
    )
    analysis = Analysis(
        level=level,
        complete=found.complete,
        reason=found.reason,
        states=found.states,
        dead_states=found.dead_states,
        states_per_depth=found.states_per_depth,
        shortest=found.shortest,
        shortest_count=found.shortest_count,
        moves=found.moves,
        earliest_fatal=found.earliest_fatal,
        seed=seed,
    )
    if analysis.moves is None and not analysis.complete:
        progress("solving", 0.25)
        result = limits.solve(game, level, seed)
        shortest = len(result.moves) if result.moves is not None and result.shortest else None
        analysis = replace(analysis, moves=result.moves, shortest=shortest)
    moves = analysis.moves
    if moves is None:
        return analysis

    definition = game.definition
    rules = parts.rules(definition)
    fired = _lines_fired(game, level, seed, moves)
    analysis = replace(analysis, rules_used=tuple(rule for rule in rules if rule.line in fired))
    if not removals:
        return analysis

    boards = [board.cells for board in walk(game, level, moves, seed).boards]
    pieces = parts.pieces(definition, definition.levels[level - 1], boards)
    tried = try_removals(
        Baseline(game, level, seed, moves, analysis.shortest is not None),
        [*pieces, *rules],
        limits,
        lambda finished, total: progress(
            f"removing parts, {finished} of {total}", 0.5 + finished / total / 2
        ),
    )
    return replace(analysis, removals=tried)


def _lines_fired(game: Game, level: int, seed: str, moves: str) -> set[int]:
    play = game.play(level, seed, explain=True)
    turns = [*play.opening, *(turn for move in moves for turn in play.press(move))]
    return {event.line for turn in turns for event in turn.trace if isinstance(event, Fired)}
