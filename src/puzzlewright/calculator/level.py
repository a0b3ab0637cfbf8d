"""A level: where it starts, its goal, its buttons, and the limits on all of them."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from puzzlewright.calculator.buttons import DISPLAY_DIGITS, PLACE_NAMES, Button
from puzzlewright.errors import InputError, LimitError

MAX_DISPLAY: int = 10**DISPLAY_DIGITS - 1
MAX_MOVES = 50
MAX_BUTTONS = 32


class Portal(NamedTuple):
    """Two digit places, counted from the right from 0: a digit drops in at one and is added at the other."""

    entrance: int
    exit: int


@dataclass(frozen=True)
class CalculatorLevel:
    """One goal to reach. Making a level that the game cannot have raises `InputError`."""

    start: int
    goal: int | str  # a word is in capitals
    moves: int
    buttons: tuple[Button, ...]
    portal: Portal | None = None
    paid_store: bool = False  # holding Store costs a move

    def __post_init__(self) -> None:
        if isinstance(self.goal, str):
            if not (self.goal.isascii() and self.goal.isalpha() and self.goal.isupper()):
                raise InputError("goal: a word is made of the capitals A to Z")
            if not self.has("abc"):
                raise InputError("goal: it is a word, which needs the ABC button")
            if len(self.goal) > DISPLAY_DIGITS:
                raise InputError(f"goal: the word is too big for the display's {DISPLAY_DIGITS} places")
        for field, number in (("start", self.start), ("goal", self.goal_number)):
            if abs(number) > MAX_DISPLAY:
                raise InputError(f"{field}: {number} is too big for the display's {DISPLAY_DIGITS} digits")
        if self.moves < 0:
            raise InputError("moves: cannot be negative")
        if self.moves > MAX_MOVES:
            raise LimitError(f"moves: {self.moves} is past the limit of {MAX_MOVES}")
        if len(self.buttons) > MAX_BUTTONS:
            raise LimitError(f"buttons: {len(self.buttons)} is past the limit of {MAX_BUTTONS}")
        if self.portal:
            pin, pot = self.portal
            if not (0 <= pin <= DISPLAY_DIGITS and 0 <= pot <= DISPLAY_DIGITS):
                raise InputError(f"portal: its ends are digit places, from 0 to {DISPLAY_DIGITS}")
            if pin <= pot:
                raise InputError(
                    f"portal: its entrance, at the {PLACE_NAMES[pin]}, must be to the left of its exit, "
                    f"at the {PLACE_NAMES[pot]}"
                )

    @cached_property
    def goal_number(self) -> int:
        """The number to reach. For a word, the one that spells it: ABC is 1, DEF is 2, up to YZ, 9."""
        if isinstance(self.goal, int):
            return self.goal
        return int("".join(str((ord(letter) - ord("A")) // 3 + 1) for letter in self.goal))

    @cached_property
    def choices(self) -> tuple[Button, ...]:
        """Everything a player can choose to press: each button once, at each of its places."""
        return tuple(
            button if place == button.place else Button(button.name, button.operands, place)
            for button in dict.fromkeys(self.buttons)
            for place in button.kind.places or (None,)
        )

    def has(self, name: str) -> bool:
        """Whether there is a button of the kind `name`."""
        return name in self._kinds

    @cached_property
    def _kinds(self) -> frozenset[str]:
        return frozenset(button.name for button in self.buttons)

    def __str__(self) -> str:
        """The level in the semicolon format, which does not say whether storing is paid."""
        buttons = ("_".join((button.name, *button.operands, "", "")[:3]) for button in self.buttons)
        fields = (self.start, self.goal, self.moves, *(self.portal or ("", "")), len(self.buttons), *buttons)
        return "".join(f"{field};" for field in fields)
