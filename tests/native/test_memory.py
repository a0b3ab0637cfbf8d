import os
import subprocess
import sys

import numpy as np
import psutil
import pytest

from puzzlewright.native.layout import VECTOR_BYTES, aligned_zeros
from puzzlewright.native.memory import commit, reserve


def test_reserved_array_takes_memory_only_as_it_grows():
    process = psutil.Process()
    before = process.memory_info().rss
    array = reserve(1 << 30).view(np.int64)
    for length in (1, 1000, 300_000):
        commit(array, 8 * length)
        assert array[length - 1] == 0
        array[length - 1] = length
    assert array[[0, 999, 299_999]].tolist() == [1, 1000, 300_000]
    assert process.memory_info().rss - before < 32 << 20


def test_view_keeps_its_reservation_and_commits_from_its_own_start():
    tail = reserve(1 << 22)[1 << 21 :]
    commit(tail, 1 << 30)
    tail[:] = 1
    assert tail.sum() == 1 << 21


@pytest.mark.parametrize(("index", "survives"), [(99_999, True), (200_000, False)])
def test_with_bounds_checks_a_missing_commit_is_fatal_on_every_system(index, survives):
    program = (
        "from puzzlewright.native.memory import commit, reserve\n"
        f"array = reserve(1 << 20); commit(array, 10); commit(array[:], 100_000); array[{index}] = 1"
    )
    environment = os.environ | {"PUZZLEWRIGHT_CHECK_BOUNDS": "1"}
    child = subprocess.run([sys.executable, "-c", program], env=environment, capture_output=True)
    assert (child.returncode == 0) is survives
    assert b"Traceback" not in child.stderr


def test_too_much_is_a_memory_error():
    with pytest.raises(MemoryError):
        reserve(1 << 60)


@pytest.mark.parametrize("size", [1, 100, 1 << 20])
def test_aligned_zeros(size):
    memory = aligned_zeros(size)
    assert (len(memory), memory.any(), memory.ctypes.data % VECTOR_BYTES) == (size, False, 0)
