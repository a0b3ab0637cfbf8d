"""Kernels that between them use the whole language. Most are also plain Python, which says what is right."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from puzzlewright.native.kernel import (
    call,
    count_bits,
    exchange,
    fetch_add,
    first_lane,
    funnel,
    highest_bit,
    inlined,
    kernel,
    lowest_bit,
    no_lanes,
    one_lane,
    prefetch,
    repeated,
    shift_down,
    struct_at,
    vector_at,
    word_of,
    zero_words,
)
from puzzlewright.native.layout import (
    Bytes,
    Constant,
    Int32s,
    Int64s,
    LaneArray,
    Lanes,
    StopFlag,
    Struct,
    Table,
)

PRIMES = (2, 3, 5, 7)


class Colour(IntEnum):
    RED = 1
    BLUE = 4


class Point(NamedTuple):
    x: int
    y: int


class Counter(Struct):
    count: int = 0


class Waiter(Counter):
    stop: StopFlag
    has_begun: Int64s


class Sample(Struct):
    scale: Constant = 3
    lanes: Lanes = 0
    small: Bytes
    medium: Int32s
    large: Int64s
    sets: LaneArray
    points: Table[Point]
    counter: Counter


def new_sample():
    return Sample(
        small=np.array([200, 1], np.uint8),
        medium=np.array([-5, 2], np.int32),
        large=np.zeros(8, np.int64),
        sets=LaneArray(3),
        points=Table([Point(1, -2), Point(30, 40)]),
        counter=Counter(),
    )


@kernel
def arithmetic(a: int, b: int) -> int:
    return (a + b) * (a - b) + (-a ^ ~b) + (a & 12 | b >> 1) + (a << 3) + 2**5


@kernel
def division(a: int, b: int) -> int:
    if not b:
        return a // 4 * 100 + a % 4
    quotient, remainder = divmod(a, b)
    return a // b * 1000000 + a % b * 10000 + quotient * 100 + remainder + a // 3 + a % -4


@kernel
def comparisons(a: int, b: int) -> int:
    plain = (a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * (a != b) + 16 * (a > b) + 32 * (a >= b)
    return plain + 64 * (-2 < a <= b < 7) + 128 * (a in PRIMES) + 256 * (b not in (a, Colour.RED))


@kernel
def logic(a: int, b: int) -> int:
    total = (a and b) + 100 * (a or b or 9) + 10000 * (not a) + (a if a > b else 2 * b)
    if (a > 0 and not b > 0) or (doubled := 2 * a) == b:
        return -total
    return total + doubled


@kernel
def builtins(a: int, b: int) -> int:
    return (
        min(a, b) + 100 * max(a, b, 1) + 10000 * abs(a) + bool(b) + len(Colour) + PRIMES[a & 3] * PRIMES[-1]
    )


@kernel
def floats(a: int, b: int) -> int:
    mean = (float(a) * 1.5 + b) / 2
    return int(min(mean, 4) * 10) + (mean > b) + int(a / 4 * 1000)


@kernel
def loops(a: int, b: int) -> int:
    total = 0
    for index in range(a, b):
        if index == 2:
            continue
        for inner in range(b, a, -2):
            if inner < 0:
                break
            total += inner * index
        else:
            total += 1000
    for index in range(0, a, b or 1):
        total += index
    while a < b:
        a += 3
        if a == 1:
            break
    else:
        total ^= 64
    return total + a


@inlined
def _ordered(a: int, b: int, is_reversed: bool = False) -> tuple[int, int]:
    if (a > b) != is_reversed:
        a, b = b, a
    return a, b


@kernel
def calls(a: int, b: int) -> int:
    low, high = _ordered(a, b)
    pair = _ordered(b=b, a=a, is_reversed=True)
    return low + 100 * high + 10000 * pair[0]


@kernel
def _next(counter: Counter) -> int:
    counter.count += 1
    return counter.count


@kernel
def fields(sample: Sample, a: int) -> int:
    """The count shows that each operand is worked out once, in Python's order, and only if it is needed."""
    counter = sample.counter
    sample.large[_next(counter)] += 10 * _next(counter)
    sample.large[_next(counter)] = _next(counter)
    if a and _next(counter):
        sample.medium[1] -= sample.scale
    sample.small[0], sample.small[1] = sample.small[1], sample.small[0]
    return int(sample.small[1]) + int(sample.medium[0]) + sample.points[a].y * len(sample.points)


@kernel
def lane_sets(sample: Sample, lane: int) -> int:
    sample.sets[0] = sample.lanes & ~one_lane(lane)
    sample.sets[1] = (repeated(-1) >> 60) + 1
    sample.sets[2] = sample.lanes ^ vector_at(sample.large, 0)
    if not sample.lanes or sample.lanes == no_lanes():
        return -1
    sample.large[0], sample.large[1] = word_of(sample.lanes, 7), zero_words(sample.lanes)
    return first_lane(sample.lanes)


@kernel
def bits(sample: Sample, word: int) -> None:
    large = sample.large
    prefetch(large, 0)
    large[0], large[1], large[2] = lowest_bit(word), highest_bit(word), count_bits(word)
    large[3], large[4] = shift_down(word, 60), funnel(word, 1, 60)
    large[5] = exchange(large, 6, 7) + fetch_add(large, 6, 2)


@kernel
def divide(a: int, b: int) -> int:
    return a // b + a % b


@inlined
def _element(sample: Sample, index: int) -> int:
    return sample.small[index]


@kernel
def element(sample: Sample, index: int) -> int:
    return _element(sample, index) + 1


@kernel
def count_once(counter: Counter) -> None:
    if _next(counter) > 1:
        raise IndexError


@kernel
def call_by_address(function: int, counter: int) -> int:
    return call(function, struct_at(Counter, counter))


@kernel
def wait(waiter: Waiter) -> int:
    exchange(waiter.has_begun, 0, 1)
    while not waiter.stop[0]:
        pass
    return _next(waiter)


PLAIN_PYTHON = (arithmetic, division, comparisons, logic, builtins, floats, loops, calls)
ENTRY_POINTS = (*PLAIN_PYTHON, fields, lane_sets, bits, divide, element, count_once, call_by_address, wait)
