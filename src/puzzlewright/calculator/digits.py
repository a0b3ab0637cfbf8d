"""Work on the decimal digits of many numbers at once. No number here is negative.

A place counts from the right, from 0. Results may be too long for the display; the caller refuses those.
"""

import numpy as np
from numpy.typing import NDArray

from puzzlewright.calculator.buttons import DISPLAY_DIGITS

Numbers = NDArray[np.int64]

TENS: Numbers = 10 ** np.arange(2 * DISPLAY_DIGITS + 2, dtype=np.int64)
TOO_BIG: int = 10**DISPLAY_DIGITS
_LEAST_SHOWING: Numbers = np.array([[0], *TENS[1:DISPLAY_DIGITS, np.newaxis]])
"""For each place, the least number that has a digit there."""


def length(numbers: Numbers) -> Numbers:
    """How many digits each number has; 0 has one."""
    return TENS[1:].searchsorted(numbers, side="right") + 1


def digit_at(numbers: Numbers, place: int | Numbers) -> Numbers:
    return numbers // TENS[place] % 10


def with_digit(numbers: Numbers, place: int | Numbers, digit: Numbers) -> Numbers:
    return numbers + (digit - digit_at(numbers, place)) * TENS[place]


def split(numbers: Numbers) -> Numbers:
    """One row for each place of the display, the ones first, padded with zeros."""
    heads: Numbers = numbers // TENS[: DISPLAY_DIGITS + 1, np.newaxis]
    return heads[:-1] - 10 * heads[1:]


def join(digits: Numbers) -> Numbers:
    return (digits * TENS[:DISPLAY_DIGITS, np.newaxis]).sum(axis=0)  # type: ignore[no-any-return]


def reverse(numbers: Numbers) -> Numbers:
    return _unpad(join(split(numbers)[::-1]), numbers)


def sort_ascending(numbers: Numbers) -> Numbers:
    return join(np.sort(split(numbers), axis=0)[::-1])


def sort_descending(numbers: Numbers) -> Numbers:
    return _unpad(join(np.sort(split(numbers), axis=0)), numbers)


def _unpad(padded: Numbers, numbers: Numbers) -> Numbers:
    """Drops the zeros that `split` padded `numbers` with, once they have moved to the right end."""
    return padded // TENS[DISPLAY_DIGITS - length(numbers)]


def shift_left(numbers: Numbers) -> Numbers:
    unit = TENS[length(numbers) - 1]
    rest: Numbers = numbers % unit
    return rest * 10 + numbers // unit


def shift_right(numbers: Numbers) -> Numbers:
    return numbers % 10 * TENS[length(numbers) - 1] + numbers // 10


def remove(numbers: Numbers, place: int) -> Numbers:
    unit: int = 10**place
    return numbers // (10 * unit) * unit + numbers % unit


def insert(numbers: Numbers, place: int, new: Numbers, width: Numbers) -> Numbers:
    """Puts in `new`, written with `width` digits, leaving `place` digits to its right."""
    unit: int = 10**place
    head: Numbers = numbers // unit * TENS[width] + new
    return head * unit + numbers % unit


def replace(numbers: Numbers, old: Numbers, width: Numbers, new: str) -> Numbers:
    """Writes `new` for every match of `old` (which has `width` digits), left to right, without overlap."""
    if width.size == len(new) == width.max() == 1:
        # The usual case, in which every digit keeps its place.
        places = split(numbers)
        is_shown = numbers >= _LEAST_SHOWING
        return join(np.where((places == old) & is_shown, int(new), places))
    result = np.zeros_like(numbers)
    unread = length(numbers)
    scale, value = 10 ** len(new), int(new or "0")
    for place in reversed(range(unread.max(initial=0))):
        here = unread == place + 1
        last = place + 1 - width
        match = here & (last >= 0) & (numbers // TENS[np.maximum(last, 0)] % TENS[width] == old)
        copied = np.where(here, result * 10 + digit_at(numbers, place), result)
        # Capped, as six long replacements would overflow.
        result = np.minimum(np.where(match, result * scale + value, copied), TOO_BIG)
        unread = np.where(match, last, unread - here)
    return result
