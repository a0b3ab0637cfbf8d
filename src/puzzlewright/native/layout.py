"""Data that Python and the kernels both read, declared once with named fields."""

import ctypes
from collections.abc import Callable, Sequence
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

from puzzlewright.native.memory import mapped_zeros

MAX_LANES = 512
VECTOR_BYTES = MAX_LANES // 8
VECTOR_WORDS = MAX_LANES // 64

FAILED = -(1 << 63)
"""What an entry point returns if it raised, or went out of bounds."""

_OWN_MAPPING_BYTES = 1 << 19


class Kind(Enum):
    INTEGER = auto()
    CONSTANT = auto()
    LANES = auto()
    ARRAY = auto()
    LANE_ARRAY = auto()
    TABLE = auto()
    STRUCT = auto()
    # Only a kernel's values are of these kinds, and no field.
    ROW = auto()
    TUPLE = auto()


Constant: TypeAlias = Annotated[int, Kind.CONSTANT]
"""An integer that no kernel changes, so that the compiler may keep it in a register."""

Lanes: TypeAlias = Annotated[int, Kind.LANES]
"""A set of up to 512 lanes: an int in Python, a vector register in a kernel."""

# A kernel reads every element as a 64-bit integer, and has no negative indexes.
Bytes: TypeAlias = Annotated[NDArray[np.uint8], np.uint8]
Int32s: TypeAlias = Annotated[NDArray[np.int32], np.int32]
Int64s: TypeAlias = Annotated[NDArray[np.int64], np.int64]


class Shared(np.int64):
    """An integer that another thread may change while a kernel runs, so that every read goes to memory."""


StopFlag: TypeAlias = Annotated[NDArray[np.int64], Shared]
"""One element, which any thread sets to end a kernel's loop."""

Row = TypeVar("Row", bound=tuple[int, ...])


def _start(memory: Any) -> int:
    """A buffer's address. NumPy's own way takes four times as long, but ctypes refuses some buffers."""
    try:
        return ctypes.addressof(ctypes.c_char.from_buffer(memory))
    except (TypeError, ValueError):
        return int(memory.ctypes.data)


def aligned_zeros(size: int) -> Bytes:
    """Zeroed bytes that start on a cache line. Many of them take no memory until they are written."""
    if size >= _OWN_MAPPING_BYTES:
        return mapped_zeros(size)
    memory = np.zeros(size + VECTOR_BYTES, np.uint8)
    start = -_start(memory) % VECTOR_BYTES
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
        self.address = _start(self.memory)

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

    @property
    def address(self) -> int:
        return len(self.memory) and _start(self.memory)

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
    A subclass adds its fields after those of its base, so it can go wherever the base does.
    """

    _fields: ClassVar[dict[str, Field]] = {}
    _defaults: ClassVar[dict[str, Any]] = {}
    _setters: ClassVar[dict[str, Callable[[Any, Any], None]]] = {}
    _size: ClassVar[int] = 0

    def __init_subclass__(cls) -> None:
        if len(cls.__bases__) > 1 or not cls._fields.keys().isdisjoint([*cls.__annotations__, *vars(cls)]):
            raise TypeError(f"{cls.__name__} may only add fields to one struct")
        cls._fields, cls._defaults, cls._setters = dict(cls._fields), dict(cls._defaults), dict(cls._setters)
        kinds = {name: classify(annotation) for name, annotation in cls.__annotations__.items()}
        # Vectors come first, so that each lies in one cache line.
        for name in sorted(kinds, key=lambda name: kinds[name][0] is not Kind.LANES):
            kind, element = kinds[name]
            cls._fields[name] = Field(kind, cls._size, element)
            cls._size += _WORDS.get(kind, 1)
            if name in vars(cls):
                cls._defaults[name] = vars(cls)[name]
            accessor: Any = _accessor(name, cls._fields[name])
            setattr(cls, name, accessor)
            cls._setters[name] = accessor.fset

    def __init__(self, **values: Any) -> None:
        memory = bytearray(8 * self._size + VECTOR_BYTES)
        address = _start(memory)
        padding = -address % VECTOR_BYTES
        self._bytes = memoryview(memory)[padding : padding + 8 * self._size]
        self._words = self._bytes.cast("q")
        self._held: dict[str, Any] = {}
        self._as_parameter_ = ctypes.c_void_p(address + padding)
        values = self._defaults | values
        for name, set_field in self._setters.items():
            set_field(self, values[name])
        if len(values) > len(self._setters):
            raise TypeError(f"{type(self).__name__} has no field {min(values.keys() - self._setters)}")


def address_of(struct: Struct) -> int:
    """What a kernel's `struct_at` takes. It holds while the struct is alive."""
    return struct._as_parameter_.value or 0


def _accessor(name: str, field: Field) -> property:
    kind, word, element = field
    vector = slice(8 * word, 8 * word + VECTOR_BYTES)

    def set_integer(struct: Struct, value: int) -> None:
        struct._words[word] = value

    def set_lanes(struct: Struct, value: int) -> None:
        struct._bytes[vector] = value.to_bytes(VECTOR_BYTES, "little")

    def set_struct(struct: Struct, value: Struct) -> None:
        if not isinstance(value, element):
            raise TypeError(f"{name} must be a {element.__name__}")
        struct._held[name] = value
        struct._words[word] = address_of(value)

    def set_array(struct: Struct, value: Any) -> None:
        if value.dtype != dtype or value.strides not in flat_strides:
            raise TypeError(f"{name} must be a flat array of {dtype}")
        struct._held[name] = value
        words = struct._words
        words[word + 1] = length = len(value)
        words[word] = length and _start(value)

    def set_table(struct: Struct, value: Any) -> None:
        struct._held[name] = value
        words = struct._words
        words[word], words[word + 1] = value.address, len(value)
        if kind is Kind.LANE_ARRAY:
            words[word + 2] = value.stride

    if kind in (Kind.INTEGER, Kind.CONSTANT):
        return property(lambda struct: struct._words[word], set_integer)
    if kind is Kind.LANES:
        return property(lambda struct: int.from_bytes(struct._bytes[vector], "little"), set_lanes)
    if kind is Kind.ARRAY:
        dtype = np.dtype(element)
        flat_strides = ((dtype.itemsize,), (0,))
        return property(lambda struct: struct._held[name], set_array)
    return property(lambda struct: struct._held[name], set_struct if kind is Kind.STRUCT else set_table)
