"""Which parts a level needs: take one away, and solve again."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from operator import xor

from puzzlewright.authoring.parts import Part, Rule, object_of, without
from puzzlewright.design.deadline import Deadline
from puzzlewright.design.roles import Piece, goal_objects, holds
from puzzlewright.design.trials import Effect, try_boards
from puzzlewright.engine import Board, Game, count_moves
from puzzlewright.engine.replay import Replay, replay
from puzzlewright.search import Limits

SHORTEST_TRIAL_SECONDS = 0.25


@dataclass(frozen=True)
class Removal:
    part: Part
    effect: Effect = Effect.UNKNOWN
    moves: str | None = None
    """The best solution found without the part."""
    is_idle: bool = False
    """It is a rule that cannot fire in this level, which needs no search."""
    is_obvious: bool = False
    """Anyone could have told, as that a level is shorter without its only target."""


@dataclass(frozen=True)
class Baseline:
    """A level with all its parts, and its best solution."""

    game: Game
    board: Board
    seed: str
    solution: Replay
    shortest: bool


def try_removals(
    baseline: Baseline, parts: Sequence[Part], limits: Limits, progress: Callable[[int, int], None]
) -> tuple[Removal, ...]:
    """One removal per part, all within one time limit. `progress` is told (finished, total).

    Most removals are settled at once and a few never, so every part first gets an equal share of the
    time, and those that ran out of it then share what is left.
    """
    deadline = Deadline(limits)
    live_lines = {variant.line for variant in baseline.game.program(baseline.board).variants}
    removals = [
        Removal(part, Effect.SAME, baseline.solution.moves, is_idle=True)
        if isinstance(part, Rule) and part.line not in live_lines
        else Removal(part)
        for part in parts
    ]
    # The share that a part must be offered before another try can get further.
    wanted = [math.inf if removal.is_idle else 0.0 for removal in removals]
    for _ in range(2):
        waiting = [index for index, seconds in enumerate(wanted) if seconds < math.inf]
        for done, index in enumerate(waiting):
            started, left = time.monotonic(), deadline.left
            if deadline.is_set():
                return tuple(removals)
            share = min(left, max(SHORTEST_TRIAL_SECONDS, left / (len(waiting) - done)))
            if share > wanted[index]:
                progress(wanted.count(math.inf), len(parts))
                removals[index] = _try(baseline, removals[index], replace(limits, time_limit=share))
                ran_out = not removals[index].effect.is_settled and time.monotonic() - started >= share
                wanted[index] = 1.5 * share if ran_out else math.inf
    return tuple(removals)


def _try(baseline: Baseline, known: Removal, limits: Limits) -> Removal:
    part, solution = known.part, baseline.solution
    game, board = without(baseline.game, baseline.board, part)
    replayed = replay(game, board, solution.moves, baseline.seed)
    found = [moves for moves in (replayed.moves if replayed.won else None, known.moves) if moves is not None]
    ((effect, moves, _),) = try_boards(
        game,
        [board],
        len(solution.pressed),
        was_shortest=baseline.shortest,
        known=min(found, key=count_moves, default=None),
        seed=baseline.seed,
        limits=limits,
    )
    if effect == Effect.EQUAL and replayed.won:
        effect = Effect.INCIDENTAL if _is_used(part, solution, replayed) else Effect.SAME
        moves = replayed.moves
    return _removal(baseline, part, effect, moves)


def _removal(baseline: Baseline, part: Part, effect: Effect, moves: str | None) -> Removal:
    return Removal(
        part, effect, moves, is_obvious=isinstance(part, Piece) and _is_obvious(baseline, part, effect)
    )


def _is_used(part: Part, solution: Replay, other: Replay) -> bool:
    """`other` is the same moves without the part."""
    if isinstance(part, Rule):
        return part.line in solution.fired
    if solution.fired != other.fired:
        return True
    # A piece that stays put, and to which nothing reacts, makes the same difference to every board.
    pairs = zip(solution.boards, other.boards, strict=True)
    if len({tuple(map(xor, mine.bitboards, theirs.bitboards)) for mine, theirs in pairs}) > 1:
        return True
    # But so does a target, which the solution uses by bringing something to it.
    first, last = solution.boards[0], solution.boards[-1]
    goals = goal_objects(first.definition)
    cells = [x * first.height + y for x, y in part.cells]
    is_goal = goals >> object_of(first.definition, part) & 1
    return bool(is_goal) and any((first.cells[index] ^ last.cells[index]) & goals for index in cells)


def _is_obvious(baseline: Baseline, piece: Piece, effect: Effect) -> bool:
    board, definition = baseline.board, baseline.game.definition
    if len(piece.cells) > 1:
        is_frame = all(x in (0, board.width - 1) or y in (0, board.height - 1) for x, y in piece.cells)
        return is_frame or effect == Effect.SHORTER
    thing = 1 << object_of(definition, piece)
    for condition in definition.win_conditions:
        sides = [side for side in (condition.subject, condition.on) if side]
        counts = [sum(holds(cell, side) for cell in board.cells) for side in sides]
        are_paired = condition.quantifier == "all" and len(counts) == 2 and counts[0] == counts[1]
        for side, count in zip(sides, counts, strict=True):
            # With one fewer to cover it is quicker, and with one too few to cover them it is hopeless.
            if side.objects & thing and (count == 1 or are_paired):
                return effect in (Effect.SHORTER, Effect.UNSOLVABLE) or (count == 1 and effect.is_settled)
    return False
