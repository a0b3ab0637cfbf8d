"""What a press does. Play and search both come here, with one state or with a million."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzlewright.calculator import digits
from puzzlewright.calculator.buttons import Button
from puzzlewright.calculator.digits import TENS, TOO_BIG, Numbers
from puzzlewright.calculator.level import MAX_DISPLAY, CalculatorLevel, Portal

Flags = NDArray[np.bool_]

NOTHING = -1  # in Store, or locked


class States(NamedTuple):
    """Many states of the calculator, one array for each part. All but the display may be broadcast."""

    display: Numbers
    stored: Numbers
    raised: Numbers  # the sum of the [+] presses so far
    lock: Numbers  # the locked place


class PressOutcome(NamedTuple):
    """Presses on many states, with a row for each button. Where one is not allowed, `after` means nothing.

    A part of `after` that no button changes has no rows, and is broadcast.
    """

    after: States
    allowed: Flags
    won: Flags


def press(level: CalculatorLevel, buttons: Sequence[Button], before: States) -> PressOutcome:
    """Presses some of `level.choices`: the button, the display's limit, the lock, the portal, the goal.

    Most levels have so few states that each call of NumPy counts, so all buttons share the later steps.
    """
    display = np.empty((len(buttons), len(before.display)), np.int64)
    numbers, raised = np.abs(before.display), before.raised if np.count_nonzero(before.raised) else None
    signs = np.sign(before.display | 1) if np.count_nonzero(numbers - before.display) else None
    for row, button in enumerate(buttons):
        if (result := _calculate(button, before.display, raised)) is None:
            result = _apply_to_digits(button, numbers, before.stored, raised)
            result = result if signs is None else result * signs
        display[row] = result
    allowed = np.abs(display) <= MAX_DISPLAY
    if placed := [(row, button) for row, button in enumerate(buttons) if button.place is not None]:
        length = digits.length(numbers)
        for row, button in placed:
            # Digits can also go in before the first one.
            allowed[row] &= length > (button.place or 0) - (button.name == "ins")
    display *= allowed

    lock, total_raised = before.lock, before.raised
    if level.has("lck"):
        display = _put_back_locked_digit(display, before)
        lock = np.array([[button.place if button.name == "lck" else NOTHING] for button in buttons])
    if level.portal:
        display = np.sign(display) * _through_portal(np.abs(display), level.portal)
    if level.has("ext"):
        raises = [[int(button.operands[0]) if button.name == "ext" else 0] for button in buttons]
        total_raised = total_raised + np.array(raises, np.int64)

    won = display == level.goal if isinstance(level.goal, int) else np.zeros_like(allowed)
    for row, button in enumerate(buttons):
        if button.name == "abc":
            allowed[row] = won[row] = (before.display == level.goal_number) & isinstance(level.goal, str)
            display[row] = before.display
    return PressOutcome(States(display, before.stored, total_raised, lock), allowed, won & allowed)


def _calculate(button: Button, display: Numbers, raised: Numbers | None) -> Numbers | None:
    """The display after the button alone, too big where the button refuses. None if it works on digits."""
    match button.name:
        case "add":
            return display + _operand(button, raised)
        case "sub":
            return display - _operand(button, raised)
        case "mul":
            return display * _operand(button, raised)
        case "div":
            divisor = _operand(button, raised)
            quotient, remainder = np.divmod(display, divisor + (divisor == 0))
            quotient[(remainder | (divisor == 0)).nonzero()] = TOO_BIG
            return quotient
        case "pow":
            return _power(display, int(button.operands[0]))
        case "sig":
            return -display
        case "ext" | "lck" | "abc":
            return display
    return None


def _apply_to_digits(button: Button, numbers: Numbers, stored: Numbers, raised: Numbers | None) -> Numbers:
    """The same, for the numbers without their signs."""
    place = button.place or 0
    match button.name:
        case "del" | "rem":
            return digits.remove(numbers, place)
        case "ndg" | "ins":
            return digits.insert(numbers, place, *_text_operand(button, raised))
        case "sto":
            appended = digits.insert(numbers, 0, stored, digits.length(stored))
            return np.where(stored < 0, TOO_BIG, appended)
        case "rep":
            return digits.replace(numbers, *button.operands)
        case "cut":
            return _cut(button, numbers, raised)
        case "rev":
            return digits.reverse(numbers)
        case "mir":
            return digits.insert(numbers, 0, digits.reverse(numbers), digits.length(numbers))
        case "sum":
            return np.add.reduce(digits.split(numbers))  # type: ignore[no-any-return]
        case "inv":
            return digits.join(-digits.split(numbers) % 10)
        case "shl":
            return digits.shift_left(numbers)
        case "shr":
            return digits.shift_right(numbers)
        case "rot":
            for _ in range(place):
                numbers = digits.shift_left(numbers)
            return numbers
        case "asc":
            return digits.sort_ascending(numbers)
        case "dsc":
            return digits.sort_descending(numbers)
        case "rnd":
            unit = int(TENS[place])
            return (numbers + unit // 2) // unit * unit
        case "dad" | "dsb":
            change = _operand(button, raised) * (1 if button.name == "dad" else -1)
            return digits.with_digit(numbers, place, (digits.digit_at(numbers, place) + change) % 10)
        case "set":
            return digits.with_digit(numbers, place, _operand(button, raised))
    raise AssertionError(f"no rule for {button.name}")


def _operand(button: Button, raised: Numbers | None) -> Numbers | int:
    """The button's first number in each state, or just one number where nothing has been raised."""
    number = int(button.operands[0])
    if raised is not None and button.is_raisable:
        return number - raised if number < 0 else number + raised
    return number


def _text_operand(button: Button, raised: Numbers | None) -> tuple[Numbers | int, Numbers | int]:
    """The operand and its count of digits, leading zeros included."""
    number, width = _operand(button, raised), len(button.operands[0])
    return number, width if isinstance(number, int) else np.maximum(digits.length(number), width)


def _cut(button: Button, numbers: Numbers, raised: Numbers | None) -> Numbers:
    if raised is None:
        return digits.replace(numbers, button.operands[0], "")
    result = np.empty_like(numbers)
    for amount in np.unique(raised).tolist():
        chosen = np.broadcast_to(raised == amount, numbers.shape)
        result[chosen] = digits.replace(numbers[chosen], button.showing(amount, None).operands[0], "")
    return result


def _power(display: Numbers, exponent: int) -> Numbers:
    # From here on only -1, 0 and 1 have a power that fits, so the parity is all that matters.
    steep = TOO_BIG.bit_length()
    result = np.ones_like(display)
    for _ in range(min(exponent, steep + (exponent - steep) % 2)):
        result = np.minimum(np.maximum(result * display, -TOO_BIG), TOO_BIG)
    return result


def _put_back_locked_digit(display: Numbers, before: States) -> Numbers:
    place = np.maximum(before.lock, 0)
    restored = digits.with_digit(np.abs(display), place, digits.digit_at(np.abs(before.display), place))
    return np.where(before.lock == NOTHING, display, np.where(display < 0, -restored, restored))


def _through_portal(numbers: Numbers, portal: Portal) -> Numbers:
    # A number that is too short has a 0 at the entrance and nothing beyond it, so a pass leaves it alone.
    while np.count_nonzero(numbers >= TENS[portal.entrance]):
        dropped = digits.digit_at(numbers, portal.entrance)
        numbers = digits.remove(numbers, portal.entrance) + dropped * TENS[portal.exit]
    return numbers
