"""How large a game may be. Each limit is checked before the work that it bounds is done."""

from typing import NamedTuple

from puzzlewright.language.diagnostics import GameTooLargeError, sole_error


class Limit(NamedTuple):
    most: int
    unit: str
    advice: str

    def check(self, amount: int, line: int | None = None) -> None:
        if amount > self.most:
            message = f"This is past the limit of {self.most:,} {self.unit}. {self.advice}"
            raise GameTooLargeError(sole_error(message, line, "too-large"))


class RunningTotal:
    """A running total under a limit."""

    def __init__(self, limit: Limit) -> None:
        self._limit = limit
        self._spent = 0

    def spend(self, amount: int, line: int | None) -> None:
        self._spent += amount
        self._limit.check(self._spent, line)


_FEWER_COMBINATIONS = (
    "Each property and each word such as `moving` on a rule's left multiplies its expansions: "
    "split the rule, or use properties that lie on one layer."
)

SOURCE = Limit(8 * 2**20, "bytes (8 MB) of source", "Check that this is the right file, or split the game.")
OBJECTS = Limit(5_000, "objects", "Remove some, or split the game.")
NAMES = Limit(100_000, "entries in the legend", "Remove some.")
LABELLED = Limit(2_000_000, "labels on rules in all", "Give each rule fewer labels.")
LAYERS = Limit(1_000, "collision layers", "Put objects that never meet on one layer.")
MEMBERS = Limit(2_000_000, "members of properties and aggregates in all", "Define fewer large ones.")
LOWERED_RULES = Limit(200_000, "lowered rules", _FEWER_COMBINATIONS)
LOWERED_SIZE = Limit(10_000_000, "cells and terms in all lowered rules", _FEWER_COMBINATIONS)
TAGGED_NAMES = Limit(20_000, "names that one name with tags stands for", "Use fewer tags in it.")
TAGGED_TEXT = Limit(
    50_000_000, "characters in names with their tags written out", "Use fewer or shorter tags."
)
COPIED_TERMS = Limit(1_000_000, "cells and terms in the copies of rules with tags", "Use fewer prefixes.")
STATEMENTS = Limit(100, "`;` on a line of OBJECTS", "Break the line.")
PIXELS = Limit(20_000_000, "pixels drawn for all sprites", "Make the sprites smaller, or fewer.")
LEVEL_CELLS = Limit(250_000, "cells in a level", "Make it smaller; a blank line starts the next level.")
GAME_CELLS = Limit(10_000_000, "cells in all levels", "Split the game.")
