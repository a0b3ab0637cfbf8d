"""Data that Python and the kernels both read, declared once with named fields."""

import contextlib
import ctypes
import mmap
from collections.abc import Sequence
from enum import Enum, auto
from itertools import chain
from typing import (
    Annotated,
    Any,
    ClassVar,
    Generic,
    NamedTuple,
    TypeAlias,
    TypeVar,
    dataclass_transform,
    get_args,
    get_origin,
)

import numpy as np
from numpy.typing import NDArray

MAX_LANES = 512
VECTOR_BYTES = MAX_LANES // 8
VECTOR_WORDS = MAX_LANES // 64

_OWN_MAPPING_BYTES = 1 << 19
_HUGE_PAGE_BYTES = 2 << 20


class Kind(Enum):
    INTEGER = auto()
    CONSTANT = auto()
    LANES = auto()
    ARRAY = auto()
    LANE_ARRAY = auto()
    TABLE = auto()
    STRUCT = auto()


Constant: TypeAlias = Annotated[int, Kind.CONSTANT]
"""An integer that no kernel changes, so that the compiler may keep it in a register."""

Lanes: TypeAlias = Annotated[int, Kind.LANES]
"""A set of up to 512 lanes: an int in Python, a vector register in a kernel."""

# A kernel reads every element as a 64-bit integer, and has no negative indexes.
Bytes: TypeAlias = Annotated[NDArray[np.uint8], np.uint8]
Int32s: TypeAlias = Annotated[NDArray[np.int32], np.int32]
Int64s: TypeAlias = Annotated[NDArray[np.int64], np.int64]

Row = TypeVar("Row", bound=tuple[int, ...])


def _mapped(size: int) -> Bytes:
    """Straight from the system, since `malloc` would keep what is freed and so overrun a memory limit."""
    try:
        mapping = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    except OSError as error:
        raise MemoryError from error
    # A small search touches only the start, and should not wait for a huge page to be cleared.
    if size > _HUGE_PAGE_BYTES and hasattr(mmap, "MADV_HUGEPAGE"):
        with contextlib.suppress(OSError):
            mapping.madvise(mmap.MADV_HUGEPAGE, _HUGE_PAGE_BYTES)
    return np.frombuffer(mapping, np.uint8)


def aligned_zeros(size: int) -> Bytes:
    """Zeroed bytes that start on a cache line. Many of them take no memory until they are written."""
    if size >= _OWN_MAPPING_BYTES:
        return _mapped(size)
    memory = np.zeros(size + VECTOR_BYTES, np.uint8)
    start = -memory.ctypes.data % VECTOR_BYTES
    return memory[start : start + size]


class LaneArray:
    """Sets of lanes, `stride` bytes apart.

    A kernel always moves a whole vector, so with a narrow stride the entries overlap: a load brings the
    following entries along as its high lanes, which the caller masks off, and a store is safe only at
    the end of a list or as `array[i] ^= lanes`. In return one compiled engine serves every width.
    """

    def __init__(self, length: int, stride: int = VECTOR_BYTES) -> None:
        self.length = length
        self.stride = stride
        self.memory = aligned_zeros(length * stride + VECTOR_BYTES)

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int) -> Lanes:
        return int.from_bytes(self.memory[index * self.stride :][: self.stride], "little")

    def __setitem__(self, index: int, lanes: Lanes) -> None:
        self.memory[index * self.stride :][: self.stride] = bytearray(lanes.to_bytes(self.stride, "little"))


class Table(Generic[Row]):
    """Read-only rows of 32-bit integers, whose fields a kernel reads by name."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        # NumPy refuses a Python integer that does not fit, so no index is ever truncated.
        self.memory = np.fromiter(chain.from_iterable(rows), np.int32)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: int) -> Row:
        return self.rows[index]


class Field(NamedTuple):
    kind: Kind
    word: int
    """Where it starts in its struct, in 64-bit words."""
    element: Any
    """An array's dtype, a table's row class or a struct's class."""


_WORDS = {Kind.LANES: VECTOR_WORDS, Kind.ARRAY: 2, Kind.TABLE: 2, Kind.LANE_ARRAY: 3}


def classify(annotation: Any) -> tuple[Kind, Any]:
    if get_origin(annotation) is Annotated:
        tag = annotation.__metadata__[0]
        return (tag, None) if isinstance(tag, Kind) else (Kind.ARRAY, tag)
    if get_origin(annotation) is Table:
        return Kind.TABLE, get_args(annotation)[0]
    if annotation is LaneArray:
        return Kind.LANE_ARRAY, None
    return (Kind.STRUCT, annotation) if issubclass(annotation, Struct) else (Kind.INTEGER, None)


@dataclass_transform(kw_only_default=True)
class Struct:
    """A block of memory with the annotated fields. A kernel gets it as one pointer.

    Arrays are held by address and length, so kernels count no references. The struct keeps them alive.
    """

    _fields: ClassVar[dict[str, Field]]
    _defaults: ClassVar[dict[str, Any]]
    _size: ClassVar[int]

    def __init_subclass__(cls) -> None:
        cls._fields, cls._defaults, cls._size = {}, {}, 0
        kinds = {name: classify(annotation) for name, annotation in cls.__annotations__.items()}
        # Vectors come first, so that each lies in one cache line.
        for name in sorted(kinds, key=lambda name: kinds[name][0] is not Kind.LANES):
            kind, element = kinds[name]
            cls._fields[name] = Field(kind, cls._size, element)
            cls._size += _WORDS.get(kind, 1)
            if name in vars(cls):
                cls._defaults[name] = vars(cls)[name]
            setattr(cls, name, _accessor(name, cls._fields[name]))

    def __init__(self, **values: Any) -> None:
        self._bytes = aligned_zeros(8 * self._size).data
        self._words = self._bytes.cast("q")
        self._held: dict[str, Any] = {}
        self._as_parameter_ = ctypes.c_void_p(ctypes.addressof(ctypes.c_char.from_buffer(self._bytes)))
        values = self._defaults | values
        for name in self._fields:
            setattr(self, name, values[name])


def _accessor(name: str, field: Field) -> property:
    kind, word, element = field
    vector = slice(8 * word, 8 * word + VECTOR_BYTES)

    def set_integer(struct: Struct, value: int) -> None:
        struct._words[word] = value

    def set_lanes(struct: Struct, value: int) -> None:
        struct._bytes[vector] = value.to_bytes(VECTOR_BYTES, "little")

    def set_reference(struct: Struct, value: Any) -> None:
        struct._held[name] = value
        if kind is Kind.STRUCT:
            struct._words[word] = value._as_parameter_.value
            return
        if kind is Kind.ARRAY and (value.dtype != element or value.strides not in ((value.itemsize,), (0,))):
            raise TypeError(f"{name} must be a flat array of {element.__name__}")
        struct._words[word] = (value if kind is Kind.ARRAY else value.memory).ctypes.data
        struct._words[word + 1] = len(value)
        if kind is Kind.LANE_ARRAY:
            struct._words[word + 2] = value.stride

    if kind in (Kind.INTEGER, Kind.CONSTANT):
        return property(lambda struct: struct._words[word], set_integer)
    if kind is Kind.LANES:
        return property(lambda struct: int.from_bytes(struct._bytes[vector], "little"), set_lanes)
    return property(lambda struct: struct._held[name], set_reference)
