"""Work on the decimal digits of many numbers at once. No number here is negative.

A place counts from the right, from 0. Results may be too long for the display; the caller refuses those.
"""

import numpy as np
from numpy.typing import NDArray

from puzzlewright.calculator.buttons import DISPLAY_DIGITS

Numbers = NDArray[np.int64]

TENS: Numbers = 10 ** np.arange(2 * DISPLAY_DIGITS + 2, dtype=np.int64)
TOO_BIG: int = 10**DISPLAY_DIGITS
_UNITS = TENS[:DISPLAY_DIGITS]
"""Of each place of the display."""
_FEW = 40


def length(numbers: Numbers) -> Numbers:
    """How many digits each number has; 0 has one."""
    return TENS[1:].searchsorted(numbers, side="right") + 1


def digit_at(numbers: Numbers, place: int | Numbers) -> Numbers:
    return numbers // TENS[place] % 10


def with_digit(numbers: Numbers, place: int | Numbers, digit: Numbers | int) -> Numbers:
    return numbers + (digit - digit_at(numbers, place)) * TENS[place]


def split(numbers: Numbers) -> Numbers:
    """One row for each place of the display, the ones first, padded with zeros."""
    heads: Numbers = numbers // TENS[: DISPLAY_DIGITS + 1, np.newaxis]
    return heads[:-1] - 10 * heads[1:]


def join(digits: Numbers) -> Numbers:
    return _UNITS @ digits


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
    return numbers // (10 * unit) * unit + numbers % unit if place else numbers // 10


def insert(numbers: Numbers, place: int, new: Numbers | int, width: Numbers | int) -> Numbers:
    """Puts in `new`, written with `width` digits, leaving `place` digits to its right."""
    scale: Numbers = TENS[width]
    if not place:
        return numbers * scale + new
    unit: int = 10**place
    head: Numbers = numbers // unit * scale + new
    return head * unit + numbers % unit


def replace(numbers: Numbers, old: str, new: str) -> Numbers:
    """Writes `new` for every match of `old`, left to right, without overlap."""
    result, chosen = numbers.copy(), np.arange(len(numbers))
    if len(numbers) > _FEW:
        # Text is slow, so those that cannot match are left out.
        heads, scale = numbers // _UNITS[:, np.newaxis], 10 ** len(old)
        chosen = chosen[(heads - heads // scale * scale == int(old)).any(axis=0)]
    texts = map(str, numbers[chosen].tolist())
    result[chosen] = [min(int(text.replace(old, new) or 0), TOO_BIG) for text in texts]
    return result
