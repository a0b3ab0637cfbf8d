"""The keyword arguments of the searches, checked and sorted into a question and its limits."""

import reprlib
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, TypedDict

import numpy as np

from puzzlewright.engine import Board, Game, Move, parse_moves
from puzzlewright.errors import InputError, check_argument
from puzzlewright.search.limits import Limits, Threads
from puzzlewright.search.results import Progress

Want = Literal["shortest", "any", "all"]


class SearchOptions(TypedDict, total=False):
    never: int | str | Iterable[int | str]
    """Lines of rules, or labels. A move in which one of them changes anything is not allowed."""
    without_keys: str
    """Keys that may not be pressed."""
    progress: Callable[[Progress], None] | None
    """Called in the caller's thread, about twenty times a second."""
    limits: Limits | None
    """Each of its fields can also be given by itself, and then takes precedence."""
    time_limit: float | None
    memory_limit: float | None
    threads: Threads
    stop: threading.Event | None
    state_limit: int | None


class Options(SearchOptions, total=False):
    want: Want
    """`any` stops at the first solution; `all` counts the shortest ones and lists up to `limit`."""
    strategy: Literal["auto", "bfs"]
    limit: int
    """1,000, or 0 for no limit."""
    prune: bool
    """False switches off the proofs that let a search skip states. The answers are the same, but slower."""


@dataclass(frozen=True)
class Query:
    """What is asked about a level."""

    want: Want = "shortest"
    strategy: Literal["auto", "bfs"] = "auto"
    limit: int = 1000
    prune: bool = True
    never: frozenset[int] = frozenset()
    without_keys: frozenset[Move] = frozenset()

    def __post_init__(self) -> None:
        if self.want not in ("shortest", "any", "all"):
            raise InputError(f"`want` must be 'shortest', 'any' or 'all', not {self.want!r}.")
        if self.strategy not in ("auto", "bfs"):
            raise InputError(f"`strategy` must be 'auto' or 'bfs', not {self.strategy!r}.")
        if not isinstance(self.limit, int | np.integer) or self.limit < 0:
            raise InputError(f"`limit` must be a whole number, or 0 for no limit, not {self.limit!r}.")

    def keys(self, game: Game, board: Board) -> tuple[Move, ...]:
        return tuple(key for key in game.keys_for(board) if key not in self.without_keys)


def read_options(game: Game, options: SearchOptions, kind: type = Options) -> tuple[Query, Limits]:
    """Raises `InputError`, naming the argument. `kind` says which options there are."""
    check_argument("game", game, Game, "a Game, as `pw.load` makes one")
    given: dict[str, Any] = dict(options)
    if unknown := given.keys() - kind.__annotations__.keys():
        raise TypeError(f"unknown option {min(unknown)!r}")
    limits, keys, progress = (
        given.pop("limits", None),
        given.pop("without_keys", ""),
        given.pop("progress", None),
    )
    check_argument("limits", limits, Limits | None, "a Limits")
    if progress is not None and not callable(progress):
        raise InputError(f"`progress` must be a function, not {reprlib.repr(progress)}.")
    try:
        without_keys = frozenset(parse_moves("".join(keys or "")))
    except (TypeError, InputError) as error:
        raise InputError(f"`without_keys` must be moves, such as 'X': {error}") from None
    overrides = {field.name: given.pop(field.name) for field in fields(Limits) if field.name in given}
    never = game.rule_lines(given.pop("never", ()))
    query = Query(never=never, without_keys=without_keys, **given)
    return query, replace(limits, **overrides) if limits else Limits(**overrides)


def checked_limits(game: Game, limits: Limits | None) -> Limits:
    """For a job of many searches, before it starts. None stands for the defaults."""
    return read_options(game, {"limits": limits})[1]
