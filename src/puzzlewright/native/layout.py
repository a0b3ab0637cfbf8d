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
_NO_BYTES = np.zeros(0, np.uint8)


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
    return _aligned(np.zeros(size + VECTOR_BYTES, np.uint8))


def _aligned(memory: Bytes) -> Bytes:
    start = -_start(memory) % VECTOR_BYTES
    return memory[start : start + len(memory) - VECTOR_BYTES]


def zeros(length: int, stride: int = VECTOR_BYTES) -> Any:
    """Stands for a new array or `LaneArray`, as a field of a struct that is being made.

    The struct then allocates all such fields at once, which takes a tenth of the time.
    """
    return length, stride


class LaneArray:
    """Sets of lanes, `stride` bytes apart.

    A kernel always moves a whole vector, so with a narrow stride the entries overlap: a load brings the
    following entries along as its high lanes, which the caller masks off, and a store is safe only at
    the end of a list or as `array[i] ^= lanes`. In return one compiled engine serves every width.
    """

    def __init__(self, length: int, stride: int = VECTOR_BYTES, memory: Bytes | None = None) -> None:
        self.length = length
        self.stride = stride
        self.memory = aligned_zeros(length * stride + VECTOR_BYTES) if memory is None else memory
        self.address = _start(self.memory)

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: int) -> Lanes:
        return int.from_bytes(self.memory[index * self.stride :][: self.stride], "little")

    def __setitem__(self, index: int, lanes: Lanes) -> None:
        self.memory[index * self.stride :][: self.stride] = bytearray(lanes.to_bytes(self.stride, "little"))


def scratch_lanes(length: int, stride: int) -> LaneArray:
    """For a list whose entries are written before they are read. To clear them all would take long."""
    size = length * stride + VECTOR_BYTES
    if size >= _OWN_MAPPING_BYTES:
        return LaneArray(length, stride)
    return LaneArray(length, stride, _aligned(np.empty(size + VECTOR_BYTES, np.uint8)))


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
    _size: ClassVar[int] = 0
    _required: ClassVar[frozenset[str]] = frozenset()
    _defaults: ClassVar[dict[str, Any]] = {}
    """But for zeros."""
    _setters: ClassVar[dict[str, Callable[[Any, Any], None]]] = {}
    _arrays: ClassVar[dict[str, tuple[int, int]]] = {}
    """The word of each, and the size of its elements, or 0 for a `LaneArray`."""

    def __init_subclass__(cls) -> None:
        if len(cls.__bases__) > 1 or not cls._fields.keys().isdisjoint([*cls.__annotations__, *vars(cls)]):
            raise TypeError(f"{cls.__name__} may only add fields to one struct")
        cls._fields, cls._defaults = dict(cls._fields), dict(cls._defaults)
        cls._setters, cls._arrays = dict(cls._setters), dict(cls._arrays)
        kinds = {name: classify(annotation) for name, annotation in cls.__annotations__.items()}
        cls._required |= kinds.keys() - vars(cls).keys()
        # Vectors come first, so that each lies in one cache line.
        for name in sorted(kinds, key=lambda name: kinds[name][0] is not Kind.LANES):
            kind, element = kinds[name]
            cls._fields[name] = Field(kind, cls._size, element)
            if kind in (Kind.ARRAY, Kind.LANE_ARRAY):
                cls._arrays[name] = cls._size, np.dtype(element).itemsize if element else 0
            cls._size += _WORDS.get(kind, 1)
            if name in vars(cls) and not (isinstance(vars(cls)[name], int) and vars(cls)[name] == 0):
                cls._defaults[name] = vars(cls)[name]
            accessor: Any = _accessor(name, cls._fields[name])
            setattr(cls, name, accessor)
            cls._setters[name] = accessor.fset

    def __init__(self, **values: Any) -> None:
        setters, arrays = self._setters, self._arrays
        if not self._required <= values.keys() <= setters.keys():
            if unknown := values.keys() - setters:
                raise TypeError(f"{type(self).__name__} has no field {min(unknown)}")
            raise TypeError(f"{type(self).__name__} needs a value for {min(self._required - values.keys())}")
        memory = bytearray(8 * self._size + VECTOR_BYTES)
        address = _start(memory)
        padding = -address % VECTOR_BYTES
        self._bytes = memoryview(memory)[padding : padding + 8 * self._size]
        self._words = words = self._bytes.cast("q")
        self._held: dict[str, Any] = {}
        self._as_parameter_ = ctypes.c_void_p(address + padding)
        starts, end = [], 0
        for name, value in (self._defaults | values).items():
            if type(value) is not tuple:
                setters[name](self, value)
                continue
            (length, stride), (word, width) = value, arrays[name]
            size = length * width if width else length * stride + VECTOR_BYTES
            if size >= _OWN_MAPPING_BYTES:
                setters[name](self, self._wrap(name, mapped_zeros(size), length, stride))
            elif size:
                words[word + 1] = length
                if not width:
                    words[word + 2] = stride
                starts.append((word, end))
                end += size + -size % VECTOR_BYTES
        self._block = aligned_zeros(end) if end else _NO_BYTES
        address = end and _start(self._block)
        for word, start in starts:
            words[word] = address + start

    def _wrap(self, name: str, memory: Bytes, length: int, stride: int) -> Any:
        """The value of a field that lies at the start of this memory."""
        if width := self._arrays[name][1]:
            return memory[: length * width].view(self._fields[name].element)
        return LaneArray(length, stride, memory[: length * stride + VECTOR_BYTES])

    def _view(self, name: str) -> Any:
        """Of a field that was given as `zeros`. Python never looks at most of them."""
        word, width = self._arrays[name]
        address, length = self._words[word : word + 2]
        memory = self._block[address and address - _start(self._block) :]
        return self._held.setdefault(name, self._wrap(name, memory, length, width or self._words[word + 2]))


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
    setter = {Kind.ARRAY: set_array, Kind.STRUCT: set_struct}.get(kind, set_table)
    return property(lambda struct: struct._held[name] if name in struct._held else struct._view(name), setter)
