"""What kernels are written with: the decorators, and the instructions that Python has no word for.

The instructions are LLVM's own, so they exist on any processor.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from puzzlewright.native.layout import FAILED, Lanes, Struct

Function = TypeVar("Function", bound=Callable[..., Any])
AnyStruct = TypeVar("AnyStruct", bound=Struct)


class KernelOptions(NamedTuple):
    is_inlined: bool
    assembly: str | None = None
    """An instruction's body. Its arguments are registers of the same names, and it sets `%result`."""
    takes_element: bool = False
    """Whether the first two arguments, an array and an index, arrive as one pointer, `%array`."""


KERNEL_OPTIONS: dict[Callable[..., Any], KernelOptions] = {}


def kernel(function: Function) -> Function:
    """Marks a function to compile, for the types in its annotations. It can call only other kernels."""
    KERNEL_OPTIONS[function] = KernelOptions(is_inlined=False)
    return function


def inlined(function: Function) -> Function:
    """A kernel that is copied into each of its callers."""
    KERNEL_OPTIONS[function] = KernelOptions(is_inlined=True)
    return function


def _instruction(*lines: str, takes_element: bool = False) -> Callable[[Function], Function]:
    def define(declaration: Function) -> Function:
        KERNEL_OPTIONS[declaration] = KernelOptions(True, "\n".join(lines), takes_element)
        return declaration

    return define


def struct_at(kind: type[AnyStruct], address: int) -> AnyStruct:
    """The struct that `layout.address_of` gave this address for."""
    raise NotImplementedError


@_instruction(
    "%first = insertelement <8 x i64> poison, i64 %word, i64 0",
    "%result = shufflevector <8 x i64> %first, <8 x i64> poison, <8 x i32> zeroinitializer",
)
def repeated(word: int) -> Lanes:
    """The vector with `word` in each of its words."""
    raise NotImplementedError


@inlined
def no_lanes() -> Lanes:
    """The empty set of lanes."""
    return repeated(0)


@_instruction("%place = and i64 %index, 7", "%result = extractelement <8 x i64> %lanes, i64 %place")
def word_of(lanes: Lanes, index: int) -> int:
    """Lanes `64 * index` to `64 * index + 63`."""
    raise NotImplementedError


@_instruction("%result = insertelement <8 x i64> zeroinitializer, i64 %word, i64 %index")
def _one_word(word: int, index: int) -> Lanes:
    raise NotImplementedError


@_instruction(
    "%first = insertelement <8 x i64> poison, i64 %word, i64 0",
    "%result = shufflevector <8 x i64> %lanes, <8 x i64> %first,"
    " <8 x i32> <i32 8, i32 0, i32 1, i32 2, i32 3, i32 4, i32 5, i32 6>",
)
def shift_in(lanes: Lanes, word: int) -> Lanes:
    """The vector with `word` first, and its own words one place later."""
    raise NotImplementedError


@inlined
def one_lane(lane: int) -> Lanes:
    return _one_word(1 << (lane & 63), lane >> 6 & 7)


@_instruction(
    "%whole = bitcast <8 x i64> %lanes to i512",
    "%zeros = call i512 @llvm.cttz.i512(i512 %whole, i1 false)",
    "%result = trunc i512 %zeros to i64",
)
def first_lane(lanes: Lanes) -> int:
    raise NotImplementedError


@_instruction(
    "%each = icmp eq <8 x i64> %lanes, zeroinitializer",
    "%bits = bitcast <8 x i1> %each to i8",
    "%result = zext i8 %bits to i64",
)
def zero_words(lanes: Lanes) -> int:
    """A bit for each of the vector's words that is 0."""
    raise NotImplementedError


@_instruction("%result = call i64 @llvm.cttz.i64(i64 %bits, i1 false)")
def lowest_bit(bits: int) -> int:
    """The position of the lowest set bit."""
    raise NotImplementedError


@_instruction("%zeros = call i64 @llvm.ctlz.i64(i64 %bits, i1 false)", "%result = sub i64 63, %zeros")
def highest_bit(bits: int) -> int:
    """The position of the highest set bit."""
    raise NotImplementedError


@_instruction("%result = call i64 @llvm.ctpop.i64(i64 %bits)")
def count_bits(bits: int) -> int:
    raise NotImplementedError


@_instruction(
    "%shifted = lshr i64 %bits, %count",
    "%is_within = icmp ult i64 %count, 64",
    "%result = select i1 %is_within, i64 %shifted, i64 0",
)
def shift_down(bits: int, count: int) -> int:
    """`bits >> count`, shifting zeros in."""
    raise NotImplementedError


@_instruction("%result = call i64 @llvm.fshr.i64(i64 %high, i64 %low, i64 %count)")
def funnel(low: int, high: int, count: int) -> int:
    """The 64 bits of `high:low` that start at bit `count % 64`."""
    raise NotImplementedError


@_instruction("%result = sdiv i64 %dividend, %divisor")
def _truncated_quotient(dividend: int, divisor: int) -> int:
    raise NotImplementedError


@inlined
def floor_divide(dividend: int, divisor: int) -> int:
    """What `//` means in a kernel: as in Python, but 0 for a divisor of 0."""
    if not divisor:
        return 0
    if divisor == -1:  # The least integer has no negative, and the processor would trap.
        return -dividend
    quotient = _truncated_quotient(dividend, divisor)
    remainder = dividend - quotient * divisor
    return quotient - ((remainder != 0) & (remainder ^ divisor < 0))


@inlined
def modulo(dividend: int, divisor: int) -> int:
    """What `%` means in a kernel: as in Python, but 0 for a divisor of 0."""
    if divisor in (0, -1):
        return 0
    remainder = dividend - _truncated_quotient(dividend, divisor) * divisor
    return remainder + divisor if (remainder != 0) & (remainder ^ divisor < 0) else remainder


@_instruction(
    "%function = inttoptr i64 %address to ptr",
    "%answer = call i64 %function(ptr %struct)",
    f"%failed = icmp eq i64 %answer, {FAILED}",
    "%result = zext i1 %failed to i64",
)
def call(address: int, struct: Struct) -> int:
    """Calls an entry point of another library by its address. Anything but 0 means that it failed."""
    raise NotImplementedError


@_instruction("call void @llvm.prefetch.p0(ptr %array, i32 0, i32 3, i32 1)", takes_element=True)
def prefetch(array: Any, index: int) -> None:
    """Starts to bring `array[index]` into the cache."""
    raise NotImplementedError


@_instruction("%result = load <8 x i64>, ptr %array, align 8", takes_element=True)
def vector_at(array: Any, index: int) -> Lanes:
    """The eight 64-bit integers from `array[index]` on."""
    raise NotImplementedError


@_instruction("%result = atomicrmw xchg ptr %array, i64 %value seq_cst, align 8", takes_element=True)
def exchange(array: Any, index: int, value: int) -> int:
    """Atomically stores a value in an array of 64-bit integers, and returns the old one."""
    raise NotImplementedError


@_instruction("%result = atomicrmw add ptr %array, i64 %value seq_cst, align 8", takes_element=True)
def fetch_add(array: Any, index: int, value: int) -> int:
    """Atomically adds to an element of an array of 64-bit integers, and returns the old value."""
    raise NotImplementedError
