"""The kinds of button, and how each is written: as a token for programs and as the game's label."""

import re
from dataclasses import dataclass, replace

from puzzlewright.errors import InputError, LimitError

DISPLAY_DIGITS = 6
# With `MAX_MOVES`, this keeps the sum of all [+] presses within its bits of a packed state.
MAX_RAISE = 9_999

PLACE_NAMES = ("ones", "tens", "hundreds", "thousands", "ten-thousands", "hundred-thousands", "millions")


@dataclass(frozen=True)
class Operand:
    """What may be written on a button."""

    pattern: str
    description: str
    is_text: bool = False  # leading zeros matter


NUMBER = Operand(r"[-+]?[0-9]+", "a whole number")
NATURAL = Operand(r"[0-9]+", "a whole number without a sign")
DIGITS = Operand(r"[0-9]+", "digits", is_text=True)
DIGIT = Operand(r"[0-9]", "one digit")


@dataclass(frozen=True)
class ButtonKind:
    """A kind of button. `label` has a `{}` for each operand."""

    name: str
    label: str
    meaning: str
    operands: tuple[Operand, ...] = ()
    game: int = 1  # the first game that has it
    raisable: bool = False  # by [+]
    places: range | None = None  # what the player may choose with each press


_ANY_DIGIT = range(DISPLAY_DIGITS)
_ABOVE_ONES = range(1, DISPLAY_DIGITS)

KINDS = {
    kind.name: kind
    for kind in (
        ButtonKind("add", "+{}", "add", (NUMBER,), raisable=True),
        ButtonKind("sub", "-{}", "subtract", (NUMBER,), raisable=True),
        ButtonKind("mul", "x{}", "multiply", (NUMBER,), raisable=True),
        ButtonKind("div", "/{}", "divide exactly", (NUMBER,), raisable=True),
        ButtonKind("ndg", "{}", "append digits", (DIGITS,), raisable=True),
        ButtonKind("pow", "x^{}", "raise to a power", (NATURAL,)),
        ButtonKind("rep", "{}=>{}", "replace digits", (DIGITS, DIGITS)),
        ButtonKind("ext", "[+]{}", "raise the numbers on other buttons", (NATURAL,)),
        ButtonKind("sig", "+/-", "change the sign"),
        ButtonKind("del", "<<", "drop the last digit"),
        ButtonKind("rev", "Reverse", "write the digits backwards"),
        ButtonKind("sum", "SUM", "add the digits up"),
        ButtonKind("shl", "<Shift", "move the first digit to the back"),
        ButtonKind("shr", "Shift>", "move the last digit to the front"),
        ButtonKind("mir", "Mirror", "append the digits backwards"),
        ButtonKind("inv", "Inv10", "take each digit from 10"),
        ButtonKind("sto", "Store", "hold to store the display, tap to append it"),
        ButtonKind("abc", "ABC", "spell the display as a word", game=2),
        ButtonKind("asc", "Sort>", "sort the digits, smallest first", game=2),
        ButtonKind("dsc", "Sort<", "sort the digits, largest first", game=2),
        ButtonKind("cut", "CUT{}", "remove every match", (DIGITS,), game=2, raisable=True),
        ButtonKind("rem", "DELETE", "delete a digit", game=2, places=_ANY_DIGIT),
        ButtonKind("ins", "INSERT{}", "insert digits", (DIGITS,), game=2, raisable=True, places=_ANY_DIGIT),
        ButtonKind("rnd", "ROUND", "round at a digit", game=2, places=_ABOVE_ONES),
        ButtonKind(
            "dad", "DIGIT+{}", "add to one digit", (NATURAL,), game=2, raisable=True, places=_ANY_DIGIT
        ),
        ButtonKind(
            "dsb", "DIGIT-{}", "take from one digit", (NATURAL,), game=2, raisable=True, places=_ANY_DIGIT
        ),
        ButtonKind("rot", "SHIFT", "rotate the digits by any distance", game=2, places=_ABOVE_ONES),
        ButtonKind("set", "REPLACE{}", "overwrite a digit", (DIGIT,), game=2, places=_ANY_DIGIT),
        ButtonKind("lck", "LOCK", "keep a digit through the next press", game=2, places=_ANY_DIGIT),
    )
}


@dataclass(frozen=True)
class Button:
    """A button as it reads at one moment, with the place chosen for it if it takes one.

    A level's buttons come from `make_button`. In a solution, the operand is the raised one, and
    Store's operand is the number that it appends.
    """

    name: str
    operands: tuple[str, ...] = ()
    place: int | None = None

    @property
    def kind(self) -> ButtonKind:
        return KINDS[self.name]

    @property
    def token(self) -> str:
        """Such as `add_2`, `sto_12` or `ins_7@2`."""
        return "_".join((self.name, *self.operands)) + ("" if self.place is None else f"@{self.place}")

    @property
    def label(self) -> str:
        """Such as `+2`, `Store 12` or `INSERT7 at hundreds`."""
        label = self.kind.label.format(*self.operands)
        if self.name == "sto":
            return " ".join((label, *self.operands))
        if self.place is None:
            return label
        if self.name == "rot":
            return f"{label} left {self.place}"
        return f"{label} {'to' if self.name == 'rnd' else 'at'} {PLACE_NAMES[self.place]}"

    @property
    def is_raisable(self) -> bool:
        """Whether [+] changes it. Digits with a leading zero are no number, so they stay."""
        return self.kind.raisable and self.operands[0] == str(int(self.operands[0]))

    def showing(self, raised: int, stored: int | None) -> "Button":
        """How a level's button reads after [+] has added `raised`, with `stored` in Store."""
        if self.name == "sto" and stored is not None:
            return replace(self, operands=(str(stored),))
        if raised and self.is_raisable:
            number = int(self.operands[0])
            return replace(self, operands=(str(number - raised if number < 0 else number + raised),))
        return self

    def __str__(self) -> str:
        return self.label


def make_button(name: str, *operands: str) -> Button:
    """A checked button of the kind `name`, with its numbers in their plain spelling."""
    kind = KINDS[name]
    if len(operands) != len(kind.operands):
        wanted = ("no number", "one number", "two numbers")[len(kind.operands)]
        example = "_".join((name, *"12"[: len(kind.operands)]))
        raise InputError(f"{name} takes {wanted}, as in {example}")
    checked = []
    for text, operand in zip(operands, kind.operands, strict=True):
        if not re.fullmatch(operand.pattern, text):
            raise InputError(f"{name} takes {operand.description}")
        if len(text.lstrip("+-")) > DISPLAY_DIGITS:
            raise InputError(f"its number is too big for the display, which has {DISPLAY_DIGITS} digits")
        checked.append(text if operand.is_text else str(int(text)))
    if name == "ext" and int(checked[0]) > MAX_RAISE:
        raise LimitError(f"[+] can add at most {MAX_RAISE}")
    return Button(name, tuple(checked))
