"""What kernels are written with: the decorators, and the instructions that Python has no word for.

Every integer is a signed 64-bit one. The instructions are LLVM's own, so they exist on any processor.
"""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from puzzlewright.native.layout import MAX_LANES, VECTOR_WORDS, Lanes, Struct
from puzzlewright.native.lowering import ADDRESS, INT32, VECTOR, WORD, element_pointer, numba_type, splat

Function = TypeVar("Function", bound=Callable[..., Any])

_ALL_LANES = ir.IntType(MAX_LANES)


def _signature(function: Callable[..., Any]) -> Any:
    *parameters, result = function.__annotations__.values()
    return numba_type(result)(*map(numba_type, parameters))


def _compile(function: Function, inline: bool) -> Function:
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False, "error_model": "numpy"}
    return cast(Function, numba.njit(_signature(function), forceinline=inline, **options)(function))


def kernel(function: Function) -> Function:
    """Compiles a function for the types in its annotations. It can neither allocate nor call Python."""
    return _compile(function, inline=False)


def inlined(function: Function) -> Function:
    """A kernel that is copied into each of its callers."""
    return _compile(function, inline=True)


def _instruction(emit: Callable[..., Any]) -> Callable[[Function], Function]:
    """Gives a declaration the body that `emit(builder, *arguments)` builds."""

    def define(declaration: Function) -> Function:
        def typer(*_: Any) -> Any:
            return _signature(declaration), lambda context, builder, _, values: emit(builder, *values)

        context = inspect.Parameter("context", inspect.Parameter.POSITIONAL_OR_KEYWORD)
        parameters = inspect.signature(declaration).parameters.values()
        typer.__dict__["__signature__"] = inspect.Signature([context, *parameters])
        typer.__name__ = declaration.__name__
        return cast(Function, intrinsic(typer))

    return define


def _call_llvm(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


@_instruction(lambda builder: VECTOR(None))
def no_lanes() -> Lanes:
    """The empty set of lanes."""
    raise NotImplementedError


@_instruction(splat)
def repeated(word: int) -> Lanes:
    """The vector with `word` in each of its words."""
    raise NotImplementedError


@_instruction(lambda builder, lanes, index: builder.extract_element(lanes, index))
def word_of(lanes: Lanes, index: int) -> int:
    """Lanes `64 * index` to `64 * index + 63`."""
    raise NotImplementedError


@_instruction(
    lambda builder, lane: builder.insert_element(
        VECTOR(None), builder.shl(WORD(1), builder.and_(lane, WORD(63))), builder.lshr(lane, WORD(6))
    )
)
def one_lane(lane: int) -> Lanes:
    raise NotImplementedError


@_instruction(
    lambda builder, lanes: builder.trunc(
        builder.cttz(builder.bitcast(lanes, _ALL_LANES), cgutils.false_bit), WORD
    )
)
def first_lane(lanes: Lanes) -> int:
    raise NotImplementedError


@_instruction(
    lambda builder, lanes: builder.zext(
        builder.bitcast(builder.icmp_unsigned("==", lanes, VECTOR(None)), ir.IntType(VECTOR_WORDS)), WORD
    )
)
def zero_words(lanes: Lanes) -> int:
    """A bit for each of the vector's words that is 0."""
    raise NotImplementedError


@_instruction(lambda builder, bits: builder.cttz(bits, cgutils.false_bit))
def lowest_bit(bits: int) -> int:
    """The position of the lowest set bit."""
    raise NotImplementedError


@_instruction(lambda builder, bits: builder.sub(WORD(63), builder.ctlz(bits, cgutils.false_bit)))
def highest_bit(bits: int) -> int:
    """The position of the highest set bit."""
    raise NotImplementedError


@_instruction(lambda builder, bits: builder.ctpop(bits))
def count_bits(bits: int) -> int:
    raise NotImplementedError


@_instruction(lambda builder, bits, count: builder.lshr(bits, count))
def shift_down(bits: int, count: int) -> int:
    """`bits >> count`, shifting zeros in."""
    raise NotImplementedError


@_instruction(lambda builder, low, high, count: _call_llvm(builder, "llvm.fshr.i64", WORD, high, low, count))
def funnel(low: int, high: int, count: int) -> int:
    """The 64 bits of `high:low` that start at bit `count % 64`."""
    raise NotImplementedError


def _emit_call(builder: Any, address: Any, struct: Any) -> Any:
    # Numba's convention: a status comes back, and the first two arguments receive a result or an exception.
    kind = ir.FunctionType(INT32, [ADDRESS] * 3)
    outputs = [builder.bitcast(cgutils.alloca_once(builder, WORD), ADDRESS) for _ in range(2)]
    status = builder.call(builder.inttoptr(address, kind.as_pointer()), [*outputs, struct])
    return builder.sext(status, WORD)


def _type_call(context: Any, address: Any, struct: Any) -> Any:
    return types.int64(types.int64, struct), lambda _, builder, __, values: _emit_call(builder, *values)


def _type_prefetch(context: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = builder.bitcast(element_pointer(context, builder, array, *values), ADDRESS)
        to_read, keep_near, as_data = INT32(0), INT32(3), INT32(1)
        _call_llvm(builder, "llvm.prefetch.p0", ir.VoidType(), pointer, to_read, keep_near, as_data)
        return context.get_dummy_value()

    return types.void(array, types.int64), emit


def _type_vector_at(context: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = element_pointer(context, builder, array, *values)
        return builder.load(builder.bitcast(pointer, VECTOR.as_pointer()), align=8)

    return numba_type(Lanes)(array, types.int64), emit


def _atomic(operation: str) -> Any:
    def typer(context: Any, array: Any, index: Any, value: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            pointer = element_pointer(context, builder, array, *values[:2])
            return builder.atomic_rmw(operation, pointer, values[2], "seq_cst")

        return types.int64(array, types.int64, types.int64), emit

    return intrinsic(typer)


call: Callable[[int, Struct], int] = intrinsic(_type_call)
"""Calls an entry point of another library by its address. Anything but 0 means that it failed."""

prefetch: Callable[[Any, int], None] = intrinsic(_type_prefetch)
"""Starts to bring `array[index]` into the cache."""

vector_at: Callable[[Any, int], Lanes] = intrinsic(_type_vector_at)
"""The eight 64-bit integers from `array[index]` on."""

exchange: Callable[[Any, int, int], int] = _atomic("xchg")
"""Atomically stores a value in an array of 64-bit integers, and returns the old one."""

fetch_add: Callable[[Any, int, int], int] = _atomic("add")
"""Atomically adds to an element of an array of 64-bit integers, and returns the old value."""
