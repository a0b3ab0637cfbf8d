"""The one place where a verdict is made: from what the searches know, and what they left out."""

from typing import NamedTuple

from puzzlewright.engine import Board, Rulebook, count_moves
from puzzlewright.engine.program import Program
from puzzlewright.search.pruning import simplify
from puzzlewright.search.query import Query, Want
from puzzlewright.search.results import Finding, Reason, Result, Verdict
from puzzlewright.search.rewinding import can_rewinding_help

ONLY_FORWARD = "there is no way on from here, but undo or restart may help"


class Coverage(NamedTuple):
    """How the moves that a search tries differ from a player's, and for which seeds its answer holds."""

    key_count: int = 0
    has_gestures: bool = False
    """A player may drag, or let go of a button on another cell. A search only clicks, and proves nothing."""
    has_exits: bool = False
    """A move may leave the level. A search does not follow it, and that may be how the level should end."""
    may_refuse: bool = False
    """A search tries moves that a player may lack. Its proofs hold, but a solution needs checking."""
    can_rewinding_help: bool = False
    """`analysis/rewinding.py` has the argument."""
    is_forward_only: bool = False
    """The question is only whether there is a way on, since moves have been made."""
    seed: str | None = None
    """In a game of chance."""
    draws_are_idle: bool = False
    """It is proved that no draw bears on a win."""


def has_gestures(game: Rulebook) -> bool:
    return any(button.has_gestures for button in game.definition.mouse)


def coverage_of(
    game: Rulebook, program: Program, board: Board, query: Query, played: str = "", is_endless: bool = False
) -> Coverage:
    """Of a search from where the moves `played` have led. `is_endless` if that is in an endless chain."""
    plain = query.prune and program.tables.uses_chance and simplify(program, game.rule_lines(query.never))
    essential = plain.program if plain else program
    # Only a move that changed the board can be undone, so after an undo even decoration has had its say.
    has_undone = program.tables.uses_chance and "Z" in played
    return Coverage(
        len(query.allowed(game.keys_for(board))),
        has_gestures(game),
        program.has_exits,
        game.may_refuse(board),
        not played and can_rewinding_help(essential, query, opening_is_endless=is_endless),
        bool(played),
        query.seed if game.uses_chance else None,
        game.uses_chance and not essential.tables.uses_chance and not has_undone,
    )


def left_out(found: Finding, coverage: Coverage) -> Reason | None:
    """Why, if no solution was found, there may still be one."""
    if found.reason or coverage.has_gestures:
        return found.reason or Reason.GESTURES
    if found.route is not None:
        return Reason.EXITS
    return Reason.UNSETTLED if coverage.can_rewinding_help and not found.has_rewound else None


def verdict(found: Finding, coverage: Coverage, want: Want, expanded: int, seconds: float) -> Result:
    """A solution must have been replayed, with the moves that a player has."""
    moves, note, reason = found.solution, found.note, left_out(found, coverage)
    at_least, count = (0, None) if coverage.has_gestures else (found.at_least, found.solution_count)
    is_shortest = moves is not None and not found.has_rewound and count_moves(moves) == at_least
    if moves is not None:
        answer = Verdict.SOLVED
        if {"any": True, "shortest": is_shortest, "all": count is not None and not found.reason}[want]:
            reason = None
        elif found.has_rewound:
            reason = Reason.NEEDS_REWINDING
        note = Reason.STAYS_INSIDE.value if is_shortest and moves and coverage.has_exits else note
    elif found.is_exhausted and not reason:
        answer, count = Verdict.UNSOLVABLE, 0 if want == "all" else None
        note = ONLY_FORWARD if coverage.is_forward_only else note
    else:
        answer = Verdict.UNKNOWN
    line, objection = found.objection or (None, None)
    return Result(
        answer,
        moves,
        is_shortest,
        expanded,
        expanded * coverage.key_count,
        seconds,
        reason,
        at_least,
        coverage.seed,
        count,
        found.solutions,
        note,
        coverage.draws_are_idle and not found.has_rewound,
        found.route,
        objection,
        line,
    )
