"""What a level cannot be won without.

A *need* is a label (`drift`), the number of a rule's line (`38`), or a key (`key X`). A level has it if
it cannot be won by moves in which those lines never fire, or without that key.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from puzzlewright.design.deadline import Deadline
from puzzlewright.engine import Board, Game, Move
from puzzlewright.engine.replay import Replay, replay
from puzzlewright.errors import InputError
from puzzlewright.language.labels import LABEL_NAME
from puzzlewright.language.rules import Phase
from puzzlewright.search import Limits, Result, Verdict, checked_limits, solve_many

_KEY = "key "
_NEED = re.compile(rf"key\s+([udlrxt])|(?:line\s+)?([0-9]{{1,9}})|({LABEL_NAME})")


@dataclass(frozen=True)
class NeedCheck:
    need: str
    needed: bool | None
    """Proved either way, or None if a limit came first."""
    moves: str | None = None
    """A solution that does without it."""
    reason: str | None = None
    """The limit."""


def parse_need(text: str | int) -> str:
    """The need in its one spelling. Raises InputError."""
    found = _NEED.fullmatch(str(text).strip().lower())
    if not found:
        raise InputError(
            f"{str(text).strip()[:40]!r} is not a label, a line's number or a key such as `key X`; "
            "put commas between several"
        )
    return _KEY + found[1].upper() if found[1] else str(int(found[2])) if found[2] else found[3]


def known_needs(game: Game, needs: Iterable[str | int] | None) -> tuple[str, ...]:
    """Raises InputError for one that names no rule. None stands for every label, and the action key."""
    if needs is None:
        return (*game.definition.labels, *([_KEY + Move.ACTION] if Move.ACTION in game.keys else []))
    parsed = tuple(dict.fromkeys(map(parse_need, [needs] if isinstance(needs, str | int) else needs)))
    game.rule_lines(need for need in parsed if not need.startswith(_KEY))
    return parsed


def describe_need(need: str) -> str:
    return f"line {need}" if need.isdecimal() else need


def lines_of(game: Game, need: str) -> frozenset[int]:
    """There are none for a key."""
    return frozenset() if need.startswith(_KEY) else game.rule_lines(need)


def uses(game: Game, solution: Replay, need: str) -> bool:
    if need.startswith(_KEY):
        return need.removeprefix(_KEY) in solution.pressed
    return not solution.fired.isdisjoint(lines_of(game, need))


def without_lines(game: Game, lines: Collection[int]) -> Game:
    """The game in which those lines never match. Groups and loops keep their places, even if left empty."""

    def rest(phase: Phase) -> Phase:
        groups = (
            group._replace(variants=tuple(variant for variant in group.variants if variant.line not in lines))
            for group in phase.groups
        )
        return phase._replace(groups=tuple(groups))

    whole = game.definition
    return Game(replace(whole, rules=rest(whole.rules), late_rules=rest(whole.late_rules)), game.name)


def solve_without(
    game: Game, boards: Iterable[Board], need: str, limits: Limits, seed: str
) -> Iterator[Result]:
    """Looks on each board for any solution that does without a need."""
    key = need.removeprefix(_KEY) if need.startswith(_KEY) else ""
    return solve_many(
        game, boards, limits=limits, seed=seed, want="any", never=lines_of(game, need), without_keys=key
    )


def check_needs(
    game: Game,
    start: int | Board,
    needs: Iterable[str | int] | None = None,
    limits: Limits | None = None,
    *,
    moves: str | None = None,
    seed: str = "1",
) -> tuple[NeedCheck, ...]:
    """Whether a level has each need, all within one time limit. One that cannot be won has them all.

    `moves` is a known solution: what it does not use takes no search.
    """
    deadline, board = Deadline(checked_limits(game, limits)), game.board(start)
    wanted = known_needs(game, needs)
    known = replay(game, board, moves, seed) if moves is not None and wanted else None
    checks = []
    for done, need in enumerate(wanted):
        if known and known.won and not uses(game, known, need):
            checks.append(NeedCheck(need, False, known.moves))
            continue
        (result,) = solve_without(game, [board], need, deadline.limits(1 / (len(wanted) - done)), seed)
        if result.verdict == Verdict.UNKNOWN:
            checks.append(NeedCheck(need, None, reason=deadline.reason(result)))
        else:
            checks.append(NeedCheck(need, result.moves is None, result.moves))
    return tuple(checks)
