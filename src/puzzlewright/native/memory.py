"""Large blocks of zeroed memory, straight from the system.

`malloc` would keep what is freed, and so overrun a memory limit.
"""

import contextlib
import ctypes
import mmap
import sys
import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray

_HUGE_PAGE_BYTES = 2 << 20


def mapped_zeros(size: int) -> NDArray[np.uint8]:
    """Pages take no memory until they are written, but Windows counts them all against its commit limit."""
    try:
        mapping = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    except OSError as error:
        raise MemoryError from error
    # A small search touches only the start, and should not wait for a huge page to be cleared.
    if size > _HUGE_PAGE_BYTES and hasattr(mmap, "MADV_HUGEPAGE"):
        with contextlib.suppress(OSError):
            mapping.madvise(mmap.MADV_HUGEPAGE, _HUGE_PAGE_BYTES)
    return np.frombuffer(mapping, np.uint8)


def reserve(size: int) -> NDArray[np.uint8]:
    """Addresses for an array to grow into, at no cost. Touch only what has been passed to `commit`."""
    size = max(size, 1)
    if sys.platform == "win32":
        address = _allocate(None, size, _MEM_RESERVE)
        block = (ctypes.c_uint8 * size).from_address(address)
        weakref.finalize(block, _kernel32.VirtualFree, address, 0, _MEM_RELEASE).atexit = False
        return np.frombuffer(block, np.uint8)
    return mapped_zeros(size)


def commit(array: NDArray[Any], used_bytes: int) -> None:
    """Makes the start of a reserved array, or of a view of one, usable. Raises MemoryError if it cannot."""
    if sys.platform == "win32" and (size := min(used_bytes, array.nbytes)) > 0:
        _allocate(array.ctypes.data, size, _MEM_COMMIT)


if sys.platform == "win32":
    _MEM_COMMIT, _MEM_RESERVE, _MEM_RELEASE, _PAGE_READWRITE = 0x1000, 0x2000, 0x8000, 4
    _kernel32 = ctypes.WinDLL("kernel32")
    _kernel32.VirtualAlloc.argtypes = (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_uint32, ctypes.c_uint32)
    _kernel32.VirtualAlloc.restype = ctypes.c_void_p
    _kernel32.VirtualFree.argtypes = (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_uint32)

    def _allocate(address: int | None, size: int, action: int) -> int:
        start: int | None = _kernel32.VirtualAlloc(address, size, action, _PAGE_READWRITE)
        if not start:
            raise MemoryError
        return start
