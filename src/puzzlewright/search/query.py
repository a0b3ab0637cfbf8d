"""What is asked about a level, and how the keyword arguments of the searches say it."""

import reprlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, TypeAlias

import numpy as np

from puzzlewright.engine import Game, Move, Rulebook, parse_moves
from puzzlewright.errors import InputError, check_argument
from puzzlewright.search.limits import Limits
from puzzlewright.search.results import Progress

Want = Literal["shortest", "any", "all"]
Listener: TypeAlias = Callable[[Progress], None] | None
"""Called in the caller's thread, about twenty times a second."""


@dataclass(frozen=True)
class Query:
    want: Want = "shortest"
    """`any` stops at the first solution; `all` counts the shortest ones and lists up to `limit`."""
    strategy: Literal["auto", "bfs"] = "auto"
    limit: int = 1000
    """0 for no limit."""
    prune: bool = True
    """False switches off the proofs that let a search skip states. The answers are the same, but slower."""
    seed: str = "1"
    never: tuple[int | str, ...] = ()
    """Lines of rules, or labels. A move in which one of them changes anything is not allowed."""
    without_keys: str = ""
    """Keys that may not be pressed."""

    def __post_init__(self) -> None:
        if self.want not in ("shortest", "any", "all"):
            raise InputError(f"`want` must be 'shortest', 'any' or 'all', not {self.want!r}.")
        if self.strategy not in ("auto", "bfs"):
            raise InputError(f"`strategy` must be 'auto' or 'bfs', not {self.strategy!r}.")
        if not isinstance(self.limit, int | np.integer) or self.limit < 0:
            raise InputError(f"`limit` must be a whole number, or 0 for no limit, not {self.limit!r}.")
        try:
            keys = "".join(parse_moves("".join(self.without_keys))) if self.without_keys else ""
        except (TypeError, InputError) as error:
            raise InputError(f"`without_keys` must be moves, such as 'X': {error}") from None
        never: Any = () if self.never is None else self.never
        is_many = isinstance(never, Iterable) and not isinstance(never, str)
        vars(self).update(seed=str(self.seed), without_keys=keys, never=tuple(never) if is_many else (never,))

    def allowed(self, keys: Iterable[Move]) -> tuple[Move, ...]:
        if not self.without_keys:
            return tuple(keys)
        banned = frozenset(parse_moves(self.without_keys))
        return tuple(key for key in keys if key not in banned)


_FIELDS = {kind: frozenset(field.name for field in fields(kind)) for kind in (Query, Limits)}


def read_options(game: Rulebook, options: dict[str, Any]) -> tuple[Query, Limits, Listener]:
    """From `query`, `limits` and `progress`, and any field of the first two, which takes precedence.

    Raises `InputError`, naming the argument.
    """
    check_argument("game", game, Game, "a Game, as `pw.load` makes one")
    if unknown := options.keys() - _FIELDS[Query] - _FIELDS[Limits] - {"query", "limits", "progress"}:
        raise TypeError(f"unknown option {min(unknown)!r}")
    values: list[Any] = []
    for name, kind in (("query", Query), ("limits", Limits)):
        changes = {field: options[field] for field in options.keys() & _FIELDS[kind]}
        if (value := options.get(name)) is None:
            values.append(kind(**changes))
            continue
        check_argument(name, value, kind, f"a {kind.__name__}")
        values.append(replace(value, **changes) if changes else value)
    if (progress := options.get("progress")) is not None and not callable(progress):
        raise InputError(f"`progress` must be a function, not {reprlib.repr(progress)}.")
    game.rule_lines(values[0].never)
    return values[0], values[1], progress


def checked_limits(game: Rulebook, limits: Limits | None) -> Limits:
    """For a job of many searches, before it starts. None stands for the defaults."""
    return read_options(game, {"limits": limits})[1]
