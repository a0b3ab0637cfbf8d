"""A kernel means what the same Python means."""

import itertools
import runpy
import threading

import numpy as np
import pytest
from support import kernels

from puzzlewright.native.layout import address_of
from puzzlewright.native.library import Library
from puzzlewright.native.translation import translate
from puzzlewright.native.values import KernelError


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PUZZLEWRIGHT_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("PUZZLEWRIGHT_CHECK_BOUNDS", "1")
        patch.setattr("puzzlewright.native.library._libraries", [])
        library = Library("support.kernels", "samples")
        library.load()
    return library


@pytest.mark.parametrize("function", kernels.PLAIN_PYTHON, ids=lambda function: function.__name__)
def test_kernel_agrees_with_python(library, function):
    pairs = list(itertools.product(range(-9, 10), repeat=2))
    assert [library.call(function.__name__, *pair) for pair in pairs] == [function(*pair) for pair in pairs]


@pytest.mark.parametrize("argument", [0, 1])
def test_fields_and_elements_change_as_in_python(library, argument):
    compiled, interpreted = kernels.new_sample(), kernels.new_sample()
    assert library.call("fields", compiled, argument) == kernels.fields(interpreted, argument)
    assert compiled.counter.count == interpreted.counter.count
    for name in ("small", "medium", "large"):
        assert getattr(compiled, name).tolist() == getattr(interpreted, name).tolist()


def test_integers_wrap_and_division_by_zero_gives_zero(library):
    exact = kernels.arithmetic(1 << 62, 12345)
    assert library.call("arithmetic", 1 << 62, 12345) == (exact + (1 << 63)) % (1 << 64) - (1 << 63)
    assert library.call("divide", 7, 0) == 0


def test_lanes(library):
    sample = kernels.new_sample()
    assert library.call("lane_sets", sample, 0) == -1
    sample.lanes, sample.large[1] = 1 << 70 | 1 << 450, 1
    assert library.call("lane_sets", sample, 450) == 70
    assert sample.sets[0] == 1 << 70
    assert sample.sets[1] == sum(16 << 64 * word for word in range(8))
    assert sample.sets[2] == sample.lanes | 1 << 64
    assert sample.large[:2].tolist() == [4, 0b01111101]


def test_instructions(library):
    sample = kernels.new_sample()
    library.call("bits", sample, -8)
    assert sample.large.tolist() == [3, 63, 61, 15, 31, 7, 9, 0]


@pytest.mark.parametrize("index", [-1, 2])
def test_checked_index_raises_through_its_callers(library, index):
    assert library.call("element", kernels.new_sample(), 0) == 201
    with pytest.raises(IndexError):
        library.call("element", kernels.new_sample(), index)


def test_call_by_address_reports_failure(library):
    counter = kernels.Counter()
    arguments = (library.address("count_once"), address_of(counter))
    assert [library.call("call_by_address", *arguments) for _ in range(2)] == [0, 1]
    assert counter.count == 2


def test_a_loop_sees_its_stop_flag_change(library):
    waiter = kernels.Waiter(count=4, stop=np.zeros(1, np.int64), has_begun=np.zeros(1, np.int64))
    thread = threading.Thread(target=library.call, args=("wait", waiter), daemon=True)
    thread.start()
    while not waiter.has_begun[0]:
        thread.join(0.01)
    thread.join(0.05)
    assert thread.is_alive()
    waiter.stop[0] = 1
    thread.join(60)
    assert waiter.count == 5


def test_python_may_change_constants_and_arrays_between_calls(library):
    sample = kernels.new_sample()
    library.call("fields", sample, 1)
    sample.scale, sample.medium, sample.counter = 10, np.array([0, 50], np.int32), kernels.Counter()
    library.call("fields", sample, 1)
    assert sample.medium[1] == 40


def test_a_call_with_the_wrong_arguments_is_refused(library):
    sample = kernels.new_sample()
    assert library.call("element", sample, np.int32(1)) == library.call("element", sample, True) == 2
    for wrong in [
        (sample,),
        (sample, 0, 0),
        (0, 0),
        (sample, sample),
        (sample.counter, 0),
        (sample, 0.0),
        (sample, "0"),
        (None, 0),
    ]:
        with pytest.raises(TypeError, match=r"element takes \(support.kernels.Sample, int\)"):
            library.call("element", *wrong)


def test_struct_refuses_fields_that_a_kernel_would_not_see():
    with pytest.raises(TypeError, match="has no field cuont"):
        kernels.Counter(cuont=1)
    with pytest.raises(TypeError, match="counter must be a Counter"):
        kernels.new_sample().counter = kernels.new_sample()
    with pytest.raises(TypeError, match="may only add fields"):
        type("Again", (kernels.Counter,), {"count": 1})


def test_struct_refuses_an_array_that_a_kernel_would_misread():
    sample = kernels.new_sample()
    for wrong in (sample.medium, sample.large[::2]):
        with pytest.raises(TypeError, match="large must be a flat array of int64"):
            sample.large = wrong


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("a = 0.5", "expected integer, not double"),
        ("a = sample.lanes", "expected integer, not lanes"),
        ("a = [a]", "cannot hold"),
        ("a = 1 << 2 if a else 0x8000000000000000", "neither a signed 64-bit integer"),
        ("b += 1", "b is read above its first assignment"),
        ("print(a)", "print is not a kernel"),
        ("wrong(sample, a)", "wrong calls itself"),
        ("sample.scale = 1", "cannot assign scale"),
        ("sample.points[0] = a", "read-only"),
        ("a = sample.missing", "has no field missing"),
        ("for a in sample.small: pass", "only over a range"),
    ],
)
def test_other_python_is_refused_with_its_line(tmp_path, statement, message):
    path = tmp_path / "wrong.py"
    path.write_text(
        f"from support.kernels import *\n@kernel\ndef wrong(sample: Sample, a: int) -> None:\n    {statement}"
    )
    with pytest.raises(KernelError, match=message) as refusal:
        translate([runpy.run_path(str(path))["wrong"]])
    assert refusal.value.__notes__ == [f"{path}:4"]
