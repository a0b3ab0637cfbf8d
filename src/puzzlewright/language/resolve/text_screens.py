"""Whether a text fits the screen that the official player shows it on."""

import textwrap

from puzzlewright.language.report import Reporter
from puzzlewright.language.syntax import LevelCommand, Token

_COLUMNS = 34
_MESSAGE_ROWS = 12
_TITLE_ROWS = 5
_AUTHOR_ROWS = 3


def check_message(message: LevelCommand, report: Reporter) -> None:
    if _overflows(message.text, _MESSAGE_ROWS):
        room = f"{_MESSAGE_ROWS} lines of {_COLUMNS} characters"
        report.warning(
            "text-too-long",
            message.keyword,
            f"The screen holds {room}, and this message needs more. Split it.",
        )


def check_title_screen(title: Token | None, author: Token | None, report: Reporter) -> None:
    if title and _overflows(title.text, _TITLE_ROWS):
        report.warning(
            "text-too-long", title, "The title is too long for the title screen, and will be cut. Shorten it."
        )
    if author and _overflows(f"by {author.text}", _AUTHOR_ROWS):
        report.warning(
            "text-too-long",
            author,
            "The author is too long for the title screen, and will be cut. Shorten it.",
        )


def _overflows(text: str, rows: int) -> bool:
    # Two lines in a row always hold more than a line's worth, so short texts need no wrapping.
    if len(text) <= _COLUMNS * rows // 2:
        return False
    return (
        len(text) > (_COLUMNS + 1) * rows or len(textwrap.wrap(text, _COLUMNS, break_on_hyphens=False)) > rows
    )
