"""What a level cannot be won without.

A mechanic is *essential* to a level that can be won, and cannot once the mechanic's lines are deleted.

A *need* is a label (`drift`), the number of a rule's line (`38`), or a key (`key X`). A level has it if
it cannot be won by moves in which those lines never fire, or without that key. So a rule that
only sweeps up after every solution is needed, and not essential.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from puzzlewright.design.deadline import Deadline
from puzzlewright.design.mechanics import Mechanics, find_mechanics, without_lines
from puzzlewright.engine import Board, Game, Move
from puzzlewright.engine.replay import Replay, replay
from puzzlewright.errors import InputError
from puzzlewright.language.labels import LABEL_NAME
from puzzlewright.search import Limits, Reason, Result, Verdict, checked_limits, solve, solve_many

_FIRST_SHARE = 0.25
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


def solve_without(
    game: Game, boards: Iterable[Board], need: str, limits: Limits, seed: str
) -> Iterator[Result]:
    """Looks on each board for any solution that does without a need."""
    key = need.removeprefix(_KEY) if need.startswith(_KEY) else ""
    return solve_many(
        game, boards, limits=limits, seed=seed, want="any", never=() if key else need, without_keys=key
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
        checks.append(_as_check(need, result, deadline))
    return tuple(checks)


def check_essential(
    game: Game,
    start: int | Board,
    limits: Limits | None = None,
    *,
    moves: str | None = None,
    seed: str = "1",
    mechanics: Mechanics | None = None,
) -> tuple[NeedCheck, ...]:
    """Whether each mechanic is essential, all within one time limit. None is, to a level that cannot be won.

    `moves` is a known solution, which saves looking for one. `mechanics` are by default all of the game's.
    """
    deadline, board = Deadline(checked_limits(game, limits)), game.board(start)
    wanted = find_mechanics(game) if mechanics is None else mechanics
    known = replay(game, board, moves or "", seed)
    if wanted and not known.won:
        result = solve(game, board, limits=deadline.limits(1 / 2), seed=seed, want="any")
        if result.moves is None:
            answer = None if result.verdict == Verdict.UNKNOWN else False
            return tuple(NeedCheck(name, answer, reason=deadline.reason(result)) for name in wanted)
        known = replay(game, board, result.moves, seed)
    checks = {name: NeedCheck(name, None, reason=Reason.TIME_LIMIT) for name in wanted}
    able = {variant.line for variant in game.program(board).variants} if wanted else set()
    checks |= {name: NeedCheck(name, False, known.moves) for name in wanted if able.isdisjoint(wanted[name])}
    # Most mechanics take a moment, so a first round keeps the time for those that take more.
    for share in (_FIRST_SHARE, 1):
        left = [name for name, check in checks.items() if check.needed is None]
        for done, name in enumerate(left):
            if not deadline.is_set():
                rest, limit = without_lines(game, wanted[name]), deadline.limits(share / (len(left) - done))
                if (again := replay(rest, board, known.moves, seed)).won:
                    checks[name] = NeedCheck(name, False, again.moves)
                else:
                    result = solve(rest, board, limits=limit, seed=seed, want="any")
                    checks[name] = _as_check(name, result, deadline)
    return tuple(checks.values())


def essential_many(
    game: Game,
    boards: Sequence[Board],
    solutions: Sequence[str],
    limits: Limits | None = None,
    *,
    seed: str = "1",
    mechanics: Mechanics | None = None,
) -> list[dict[str, bool | None]]:
    """For each board and its solution, whether each mechanic is essential; None where a limit came first.

    One that the solution never fires is taken not to be. The limits are for each search.
    """
    fired = [replay(game, board, moves, seed).fired for board, moves in zip(boards, solutions, strict=True)]
    wanted = find_mechanics(game) if mechanics is None else mechanics
    answers: list[dict[str, bool | None]] = [dict.fromkeys(wanted, False) for _ in boards]
    for name, lines in wanted.items():
        used = [at for at in range(len(boards)) if fired[at] & lines]
        results = solve_many(
            without_lines(game, lines), [boards[at] for at in used], limits=limits, seed=seed, want="any"
        )
        for at, result in zip(used, results, strict=True):
            answers[at][name] = None if result.verdict == Verdict.UNKNOWN else result.moves is None
    return answers


def _as_check(need: str, without: Result, deadline: Deadline) -> NeedCheck:
    if without.verdict == Verdict.UNKNOWN:
        return NeedCheck(need, None, reason=deadline.reason(without))
    return NeedCheck(need, without.moves is None, without.moves)
