"""Large blocks of zeroed memory, straight from the system.

`malloc` would keep what is freed, and so overrun a memory limit.

Linux and macOS give a page memory when it is first written. Windows does too, but it refuses to promise
more pages than its memory and page file hold. So an array that may grow large is reserved, which promises
nothing, and committed as it grows. With bounds checks the other systems insist on that too, so that a
missing `commit` shows in their tests.
"""

import contextlib
import ctypes
import mmap
import os
import sys
import types
import weakref
from typing import Any

import numpy as np
from numpy.typing import NDArray

_HUGE_PAGE_BYTES = 2 << 20


def checks_bounds() -> bool:
    return os.environ.get("PUZZLEWRIGHT_CHECK_BOUNDS") == "1"


_NEEDS_COMMIT = sys.platform == "win32" or checks_bounds()
_committed: dict[int, dict[int, int]] = {}
"""For each reservation, by its array's id: where each committed range starts, and its size."""


def mapped_zeros(size: int) -> NDArray[np.uint8]:
    """Usable at once, in full."""
    try:
        mapping = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    except OSError as error:
        raise MemoryError from error
    # A small search touches only the start, and should not wait for a huge page to be cleared.
    if sys.platform == "linux" and size > _HUGE_PAGE_BYTES and hasattr(mmap, "MADV_HUGEPAGE"):
        with contextlib.suppress(OSError):
            mapping.madvise(mmap.MADV_HUGEPAGE, _HUGE_PAGE_BYTES)
    return np.frombuffer(mapping, np.uint8)


def reserve(size: int) -> NDArray[np.uint8]:
    """Addresses for an array to grow into, at no cost. Touch only what has been passed to `commit`."""
    if not _NEEDS_COMMIT:
        return mapped_zeros(max(size, 1))
    array = _reserve_pages(max(size, 1))
    _committed[id(array)] = {}
    weakref.finalize(array, _committed.pop, id(array)).atexit = False
    return array


def commit(array: NDArray[Any], used_bytes: int) -> None:
    """Makes the start of a reserved array, or of a view of one, usable. Raises MemoryError if it cannot."""
    if not _NEEDS_COMMIT:
        return
    # Committing takes time for every page, so each is asked for once.
    ranges = _committed[id(array.base if isinstance(array.base, np.ndarray) else array)]
    start, size = array.ctypes.data, min(used_bytes, array.nbytes)
    if size > (done := ranges.get(start, 0)):
        _commit_pages(start + done, size - done)
        ranges[start] = size


if sys.platform == "win32":
    _MEM_COMMIT, _MEM_RESERVE, _MEM_RELEASE, _PAGE_READWRITE = 0x1000, 0x2000, 0x8000, 4
    _kernel32 = ctypes.WinDLL("kernel32")
    _kernel32.VirtualAlloc.argtypes = (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_uint32, ctypes.c_uint32)
    _kernel32.VirtualAlloc.restype = ctypes.c_void_p
    _kernel32.VirtualFree.argtypes = (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_uint32)

    def _reserve_pages(size: int) -> NDArray[np.uint8]:
        if not (address := _kernel32.VirtualAlloc(None, size, _MEM_RESERVE, _PAGE_READWRITE)):
            raise MemoryError
        # ctypes would keep a new type for every length, so the interface of NumPy describes the block.
        description = {"version": 3, "typestr": "u1", "shape": (size,), "data": (address, False)}
        array = np.asarray(types.SimpleNamespace(__array_interface__=description))
        weakref.finalize(array, _kernel32.VirtualFree, address, 0, _MEM_RELEASE).atexit = False
        return array

    def _commit_pages(address: int, size: int) -> None:
        if not _kernel32.VirtualAlloc(address, size, _MEM_COMMIT, _PAGE_READWRITE):
            raise MemoryError

else:

    def _protect(address: int, size: int, access: int) -> None:
        excess = address % mmap.PAGESIZE
        if ctypes.pythonapi.mprotect(
            ctypes.c_void_p(address - excess), ctypes.c_size_t(size + excess), access
        ):
            raise MemoryError

    def _reserve_pages(size: int) -> NDArray[np.uint8]:
        array = mapped_zeros(size)
        _protect(array.ctypes.data, size, 0)
        return array

    def _commit_pages(address: int, size: int) -> None:
        _protect(address, size, mmap.PROT_READ | mmap.PROT_WRITE)
