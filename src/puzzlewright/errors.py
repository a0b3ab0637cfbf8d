"""The failures that are the input's fault, and so deserve a message instead of a traceback."""

import reprlib
from types import UnionType

HOW_TO_SAVE = (
    "Open the game in your browser. If the page has a `hack` link, follow it and copy the editor's text "
    "into a file. Otherwise save the page that runs the game (on itch.io, the frame inside the page)."
)


class InputError(ValueError):
    """A file, a level or an argument cannot be used. The message says why."""


class LimitError(InputError):
    """The input is past one of the documented limits."""


def check_argument(name: str, value: object, kind: type | UnionType, wanted: str) -> None:
    if not isinstance(value, kind):
        raise InputError(f"`{name}` must be {wanted}, not {reprlib.repr(value)}.")
