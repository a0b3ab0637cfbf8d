"""Refuses games written for PuzzleScript Plus or PuzzleScript Next.

Those forks give new meanings to text that the official compiler would skip or misread, so playing
such a game would play a different one. Their settings that only change the look are not listed:
they are unknown settings like any other.
"""

import functools
import re
from collections.abc import Iterator

from puzzlewright.language.diagnostics import CompileError, Severity
from puzzlewright.language.lexer import PRELUDE, Sections
from puzzlewright.language.report import diagnostic, in_source_order, quote
from puzzlewright.language.syntax import Token

_HEADER = r"^ *(tags|mappings) *$"
_FEATURES = {
    PRELUDE: (
        _HEADER,
        r"^ *(sprite_size|case_sensitive|runtime_metadata_twiddling|local_radius|nokeyboard)\b",
        r"^ *(//)",
        r"^ *(mouse_(?:left|drag|up|right|rdrag|rup|clicks))\b",
    ),
    "objects": (
        r"(?<![^ ;])((?:copy|rot|flip|shift|translate|scale|canvas|text):)",
        r"\w(:(?:directions|horizontal|vertical))\b",
    ),
    "legend": (_HEADER,),
    "sounds": (_HEADER,),
    "collisionlayers": (_HEADER,),
    "rules": (
        _HEADER,
        r"^ *(subroutine) ",
        r"^(?=[+\w ]*\[)[+\w ]*?\b(global|once)\b",
        r"(?:\]|->) *(?:(?:again|cancel|checkpoint|restart|win|sfx\d+) +)*(goto|gosub|nosave|undo|quit)\b",
    ),
    "levels": (r"^ *(section|goto|link|level) +[^ ]",),
}
_MESSAGE = re.compile(r"(?<![^ \]>])message\b")
_LISTING_NAMES = ("sounds", "collisionlayers", "rules")
"""Here a word may just be a name that the game has defined."""


def refuse_dialects(sections: Sections) -> None:
    """Raises `CompileError`, naming the first use of each feature."""
    first_uses: dict[str, Token] = {}
    for feature in _features(sections):
        first_uses.setdefault(feature.text, feature)
    if first_uses:
        advice = "belongs to PuzzleScript Plus or Next, which is not supported. Rewrite the game without it."
        found = (
            diagnostic(Severity.ERROR, "unsupported", at, f"{quote(at)} {advice}")
            for at in first_uses.values()
        )
        raise CompileError(in_source_order(found))


def _features(sections: Sections) -> Iterator[Token]:
    @functools.cache
    def is_name(word: str) -> bool:
        named = re.compile(rf"\b{word}\b")
        return any(named.search(line.code) for line in sections["objects"] + sections["legend"])

    for section, patterns in _FEATURES.items():
        pattern = re.compile("|".join(patterns))
        for line in sections[section]:
            if found := pattern.search(_MESSAGE.split(line.code, 1)[0] if section == "rules" else line.code):
                group = found.lastindex or 0
                if not (section in _LISTING_NAMES and is_name(found[group])):
                    yield Token(found[group], line.number, found.start(group) + 1)
