"""A struct's own arrays."""

import numpy as np
import pytest

from puzzlewright.native.layout import VECTOR_BYTES, Bytes, Int32s, LaneArray, Struct, zeros


class Mixed(Struct):
    flags: Bytes
    lanes: LaneArray
    numbers: Int32s
    count: int = 3


@pytest.mark.parametrize("length", [0, 1, 70, 1 << 20])
def test_fields_given_as_zeros_are_aligned_and_apart(length):
    mixed = Mixed(flags=zeros(length), lanes=zeros(length, 2), numbers=zeros(5))
    assert (len(mixed.flags), len(mixed.lanes), mixed.lanes.stride, mixed.count) == (length, length, 2, 3)
    assert len(mixed.lanes.memory) == 2 * length + VECTOR_BYTES
    assert mixed.lanes.address % VECTOR_BYTES == mixed.numbers.ctypes.data % VECTOR_BYTES == 0
    mixed.flags[:] = 1
    assert not mixed.lanes.memory.any()
    mixed.lanes.memory[:] = 2
    assert mixed.flags.sum() == length
    assert (mixed.numbers.dtype, mixed.numbers.tolist()) == (np.int32, [0] * 5)


def test_a_missing_or_unknown_field_is_named():
    with pytest.raises(TypeError, match="needs a value for numbers"):
        Mixed(flags=zeros(1), lanes=zeros(1))
    with pytest.raises(TypeError, match="no field other"):
        Mixed(flags=zeros(1), lanes=zeros(1), numbers=zeros(1), other=1)
