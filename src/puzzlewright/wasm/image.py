"""Lays structs out in a WebAssembly memory, with all that they point to.

    | the module's constants ... the stack | structs and arrays, each on a cache line |

Each image gets a memory of its own, so its addresses are final, and the page only copies blobs into place.
"""

from collections.abc import Container
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from puzzlewright.native.layout import VECTOR_BYTES, Kind, Struct

STACK_TOP = 1 << 18


class Image(TypedDict):
    size: int
    root: int
    """The address of the first struct, which is also the top of the stack."""
    blobs: list[tuple[int, int]]
    """(address, index). All other memory is zero."""


class Blobs:
    """Byte strings by index, with equal ones stored once."""

    def __init__(self) -> None:
        self.indexes: dict[bytes, int] = {}

    def add(self, blob: bytes) -> int:
        return self.indexes.setdefault(blob, len(self.indexes))


def field_offsets(*classes: type[Struct]) -> dict[str, dict[str, int]]:
    return {cls.__name__: {name: 8 * field.word for name, field in cls._fields.items()} for cls in classes}


class _ImageWriter:
    def __init__(self, blobs: Blobs, blank: Container[type[Struct]]) -> None:
        self._blobs, self._blank = blobs, blank
        self._addresses: dict[tuple[int, int], int] = {}
        self.image = Image(size=STACK_TOP, root=STACK_TOP, blobs=[])

    def _allocate(self, start: int, size: int) -> tuple[int, bool]:
        """The address for some native memory, and whether it is new: two fields may share theirs."""
        is_new = (start, size) not in self._addresses
        if is_new:
            self._addresses[start, size] = self.image["size"]
            self.image["size"] += -(-size // VECTOR_BYTES) * VECTOR_BYTES
        return self._addresses[start, size], is_new

    def _add_array(self, array: NDArray[Any], has_contents: bool) -> int:
        address, is_new = self._allocate(array.ctypes.data, array.nbytes)
        if is_new and has_contents and array.any():
            self.image["blobs"].append((address, self._blobs.add(array.tobytes())))
        return address

    def add_struct(self, struct: Struct) -> int:
        address, is_new = self._allocate(id(struct), 8 * struct._size)
        if is_new:
            words = np.array(struct._words, "<i8")
            for name, (kind, word, _) in struct._fields.items():
                value = getattr(struct, name)
                if kind is Kind.STRUCT:
                    words[word] = self.add_struct(value)
                elif not isinstance(value, int):
                    array = value if kind is Kind.ARRAY else value.memory
                    is_constant = kind is Kind.TABLE or not array.flags.writeable
                    words[word] = self._add_array(array, is_constant or type(struct) not in self._blank)
            self.image["blobs"].append((address, self._blobs.add(words.tobytes())))
        return address


def write_image(root: Struct, blobs: Blobs, blank: Container[type[Struct]]) -> Image:
    """The arrays of `blank` structs start as zeros, but for tables and those that are read-only."""
    writer = _ImageWriter(blobs, blank)
    writer.add_struct(root)
    return writer.image
