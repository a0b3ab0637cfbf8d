"""Writes random kernels, whose text also runs as plain Python.

Whatever may overflow is passed through `wrap`, which does nothing in a kernel and keeps 64 bits in Python.
No text divides by zero, shifts by a negative count or indexes out of bounds, which Python would refuse.
Results are odd, since the least integer is how an entry point says that it failed.
"""

import random
from types import SimpleNamespace

import numpy as np

from puzzlewright.native.layout import Bytes, Constant, Int32s, Int64s, LaneArray, Lanes, Struct

EDGES = (0, 1, -1, 2, 3, 7, -8, 63, 64, 65, 255, 1 << 31, 1 << 32, -(1 << 31), (1 << 63) - 1, -(1 << 63))
VARIABLES = ("a", "b", "c", "d")
_WORD = (1 << 64) - 1
_HEADER = """
from puzzlewright.native.kernel import *
from support.random_kernels import Base, Scratch

@inlined
def wrap(value: int) -> int:
    return value

@kernel
def bump(base: Base, by: int) -> int:
    base.total = wrap(base.total * 3 + by)
    return base.total

@kernel
def digest(s: Scratch) -> int:
    total = s.total ^ s.count
    for i in range(8):
        total = wrap(total * 31 + s.large[i] + s.medium[i] + s.small[i] + word_of(s.lanes ^ s.sets[i & 1], i))
    return total | 1
"""


class Base(Struct):
    total: int = 0
    large: Int64s


class Scratch(Base):
    count: int = 0
    scale: Constant = 5
    lanes: Lanes = 0
    small: Bytes
    medium: Int32s
    same: Int64s
    """The same memory as `large`."""
    sets: LaneArray
    inner: Base


def new_scratch():
    large = np.zeros(8, np.int64)
    small, medium, inner = np.zeros(8, np.uint8), np.zeros(8, np.int32), Base(large=large)
    return Scratch(large=large, same=large, small=small, medium=medium, sets=LaneArray(2), inner=inner)


def plain_scratch():
    large = [0] * 8
    inner = SimpleNamespace(total=0, large=large)
    arrays = {"large": large, "same": large, "small": [0] * 8, "medium": [0] * 8, "sets": [0, 0]}
    return SimpleNamespace(total=0, count=0, scale=5, lanes=0, inner=inner, **arrays)


def _wrap(value):
    return (value + (1 << 63) & _WORD) - (1 << 63)


PLAIN_INSTRUCTIONS = {
    "wrap": _wrap,
    "shift_down": lambda bits, count: _wrap((bits & _WORD) >> count),
    "funnel": lambda low, high, count: _wrap((high << 64 | low & _WORD) >> count % 64),
    "count_bits": lambda bits: (bits & _WORD).bit_count(),
    "lowest_bit": lambda bits: (bits & -bits).bit_length() - 1 if bits else 64,
    "highest_bit": lambda bits: (bits & _WORD).bit_length() - 1,
    "repeated": lambda word: sum((word & _WORD) << 64 * index for index in range(8)),
    "one_lane": lambda lane: 1 << lane,
    "word_of": lambda lanes, index: _wrap(lanes >> 64 * index),
    "first_lane": lambda lanes: (lanes & -lanes).bit_length() - 1 if lanes else 512,
    "shift_in": lambda lanes, word: (lanes << 64 | word & _WORD) & (1 << 512) - 1,
}

# In these forms E is an integer, L a set of lanes, V a variable, P a place in memory and K a kernel.
_FORMS = {
    "E": [
        *(f"wrap(E {operator} E)" for operator in "+-*"),
        *(f"(E {operator} E)" for operator in ("&", "|", "^", "and", "or", "<", "<=", "==", "!=", ">", ">=")),
        *("wrap(-E)", "(~E)", "(not E)", "wrap(abs(E))", "min(E, E)", "max(E, E, E)", "(E if E else E)"),
        *("wrap(E // (E or 1))", "(E % (E or -1))", "(E // 8)", "(E % 16)", "wrap(divmod(E, E or 3)[E & 1])"),
        *("wrap(E << (E & 127))", "(E >> (E & 127))", "shift_down(E, E & 127)", "wrap(E << 64)", "(E >> 70)"),
        *("(E < E <= E)", "(E in (E, E, 3))", "(E, E, E, E)[E & 3]", "bool(E)", "funnel(E, E, E)"),
        *("count_bits(E)", "lowest_bit(E)", "highest_bit(E)", "int((E % 1000) * 0.37 - (E & 63) / 7)"),
        *("word_of(L, E & 7)", "first_lane(L)", "bool(L)", "(L == L)", "(V := E)", "K(s, E, E)"),
        *("P", "P", "s.small[E & 7]", "s.medium[E & 7]", "s.scale", "bump(s, E)", "bump(s.inner, E)"),
    ],
    "L": [
        "(L & ~L)",
        "(L | L)",
        "(L ^ L)",
        "(L if E else L)",
        "shift_in(L, E)",
        "repeated(E)",
        "one_lane(E & 511)",
    ],
    "P": ["s.total", "s.count", "s.inner.total", "s.large[E & 7]", "s.same[E & 7]", "s.inner.large[E & 7]"],
}
_STATEMENTS = [
    *("V = E", "V = E", "V, V = E, E", "V ^= E", "V >>= E & 127", "P = E", "P = E", "P ^= E", "P, V = V, P"),
    *("s.small[E & 7] = E & 255", "s.medium[E & 7] = E >> 32", "s.lanes = L", "s.sets[E & 1] ^= L"),
]


class _Writer:
    def __init__(self, seed):
        self._random = random.Random(seed)
        self.helpers = ["first"]

    def _fill(self, form, depth):
        return "".join(self._part(letter, depth) if letter in "ELVPK" else letter for letter in form)

    def _part(self, kind, depth):
        choice = self._random.choice
        if kind in "VK":
            return choice(VARIABLES if kind == "V" else self.helpers)
        if kind != "P" and (depth <= 0 or self._random.random() < 0.2):
            leaves = ["s.lanes", "s.sets[1]"] if kind == "L" else [*VARIABLES, f"wrap({choice(EDGES)})"]
            return choice(leaves)
        return self._fill(choice(_FORMS[kind]), depth - 1)

    def _block(self, depth, is_in_loop):
        lines = []
        for _ in range(self._random.randint(1, 3)):
            kind = self._random.choice(
                ["plain"] * 3 + ["if", "for", "while", "leave"] if depth else ["plain"]
            )
            if kind == "plain":
                lines.append(self._fill(self._random.choice(_STATEMENTS), 3))
            elif kind == "leave":
                way = self._random.choice(["break", "continue"] if is_in_loop else ["return E | 1"])
                lines.append(self._fill(f"if E & 1: {way}", 2))
            else:
                lines += self._compound(kind, depth, is_in_loop)
        return ["    " + line for line in lines]

    def _compound(self, kind, depth, is_in_loop):
        opening = {
            "if": ["if E:"],
            "for": ["for V in range(E % 5, E % 7 - 2, E % 5 - 2 or 1):"],
            "while": [f"n{depth} = 0", f"while n{depth} < 4 and E:", f"    n{depth} += 1"],
        }[kind]
        lines = [self._fill(line, 2) for line in opening] + self._block(depth - 1, is_in_loop or kind != "if")
        return lines + (["else:", *self._block(depth - 1, is_in_loop)] if self._random.random() < 0.5 else [])

    def function(self, name, depth):
        decorator = self._random.choice(["@kernel", "@inlined"])
        opening = [decorator, f"def {name}(s: Scratch, a: int, b: int) -> int:", "    c, d = a ^ b, 0"]
        body = self._block(depth, False) + self._block(depth, False)
        return "\n".join([*opening, *body, "    return wrap(a + 3 * b + 5 * c + 7 * d) | 1", ""])


def random_module(seed, count):
    """The text of a module with the entry points `digest`, and `kernel_0` and on."""
    writer, names = _Writer(seed), [f"kernel_{number}" for number in range(count)]
    parts = [
        _HEADER,
        "@kernel\ndef first(s: Scratch, a: int, b: int) -> int:\n    return s.same[b & 7] ^ a\n",
    ]
    for helper in ("second", "third"):
        parts.append(writer.function(helper, 0))
        writer.helpers.append(helper)
    parts += [writer.function(name, 2) for name in names]
    return "\n".join([*parts, f"ENTRY_POINTS = (digest, {', '.join(names)})\n"])
