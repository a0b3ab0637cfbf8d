"""Design, prove and publish turn-based puzzles.

The public names are those of `puzzlewright.api`. They load on first use, so that commands that need no
engine start at once.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from puzzlewright.api import *  # noqa: F403

__all__ = [  # noqa: F405
    "Board",
    "CompileError",
    "Diagnostic",
    "Exploration",
    "Game",
    "InputError",
    "LimitError",
    "Limits",
    "Move",
    "Play",
    "Progress",
    "Query",
    "Reason",
    "Result",
    "Turn",
    "Verdict",
    "explore",
    "load",
    "loads",
    "parse_moves",
    "solve",
    "solve_from",
    "solve_many",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module("puzzlewright.api"), name)


def __dir__() -> list[str]:
    return [*__all__]
