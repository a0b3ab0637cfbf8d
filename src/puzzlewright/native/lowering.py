"""Teaches Numba the types of `layout`: their fields, their indexing and the operators of `Lanes`."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import lower_builtin, lower_getattr_generic, lower_setattr_generic
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import models, register_model, type_callable

from puzzlewright.native.layout import VECTOR_BYTES, VECTOR_WORDS, Kind, classify

BYTE, INT32, WORD = ir.IntType(8), ir.IntType(32), ir.IntType(64)
VECTOR = ir.VectorType(WORD, VECTOR_WORDS)
ADDRESS = BYTE.as_pointer()


class LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


class RecordType(types.Type):
    """A pointer to a struct, or to a row of a table."""

    def __init__(self, declaration: Any) -> None:
        self.declaration = declaration
        self.is_row = issubclass(declaration, tuple)
        super().__init__(f"{declaration.__module__}.{declaration.__name__}")


class SpanType(types.Type):
    """A pointer to the address, length and stride of an array or table, inside its struct."""

    def __init__(self, kind: Kind, element: Any) -> None:
        self.kind, self.element = kind, element
        super().__init__(f"{kind.name}({element})")

    @property
    def item(self) -> Any:
        if self.kind is Kind.TABLE:
            return RecordType(self.element)
        return LANES if self.kind is Kind.LANE_ARRAY else types.int64


LANES = LanesType()
register_model(LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))
register_model(RecordType)(models.OpaqueModel)
register_model(SpanType)(models.OpaqueModel)


def _field_type(kind: Kind, element: Any) -> Any:
    if kind in (Kind.INTEGER, Kind.CONSTANT):
        return types.int64
    if kind is Kind.LANES:
        return LANES
    return RecordType(element) if kind is Kind.STRUCT else SpanType(kind, element)


def numba_type(annotation: Any) -> Any:
    """The type that a kernel's annotation stands for."""
    plain = {None: types.void, bool: types.boolean, float: types.float64}
    if annotation in plain:
        return plain[annotation]
    if getattr(annotation, "__origin__", None) is tuple:
        return types.Tuple([numba_type(part) for part in annotation.__args__])
    if isinstance(annotation, type) and issubclass(annotation, tuple):
        return RecordType(annotation)
    return _field_type(*classify(annotation))


def _pointer(builder: Any, base: Any, offset: Any, kind: Any) -> Any:
    offset = WORD(offset) if isinstance(offset, int) else offset
    return builder.bitcast(builder.gep(base, [offset], inbounds=True), kind.as_pointer())


def _load_constant(builder: Any, base: Any, offset: int, kind: Any) -> Any:
    value = builder.load(_pointer(builder, base, offset, kind))
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def _type_field(_: Any, record: RecordType, name: str) -> Any:
    fields = record.declaration._fields
    if name not in fields:
        return None
    return types.int64 if record.is_row else _field_type(fields[name].kind, fields[name].element)


infer_getattr(type("Fields", (AttributeTemplate,), {"key": RecordType, "generic_resolve": _type_field}))


@lower_getattr_generic(RecordType)
def _get_field(context: Any, builder: Any, record: RecordType, base: Any, name: str) -> Any:
    fields = record.declaration._fields
    if record.is_row:
        return builder.sext(_load_constant(builder, base, 4 * fields.index(name), INT32), WORD)
    kind, offset = fields[name].kind, 8 * fields[name].word
    if kind is Kind.CONSTANT:
        return _load_constant(builder, base, offset, WORD)
    if kind is Kind.STRUCT:
        return _load_constant(builder, base, offset, ADDRESS)
    if kind in (Kind.INTEGER, Kind.LANES):
        return builder.load(_pointer(builder, base, offset, VECTOR if kind is Kind.LANES else WORD), align=8)
    return _pointer(builder, base, offset, BYTE)


@lower_setattr_generic(RecordType)
def _set_field(context: Any, builder: Any, signature: Any, arguments: Any, name: str) -> None:
    field = signature.args[0].declaration._fields[name]
    assert field.kind in (Kind.INTEGER, Kind.LANES), f"kernels cannot assign {name}"
    value = context.cast(builder, arguments[1], signature.args[1], _field_type(field.kind, None))
    builder.store(value, _pointer(builder, arguments[0], 8 * field.word, value.type), align=8)


def element_pointer(context: Any, builder: Any, span: SpanType, header: Any, index: Any) -> Any:
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, index, _load_constant(builder, header, 8, WORD))
    if span.kind is Kind.LANE_ARRAY:
        stride, kind = _load_constant(builder, header, 16, WORD), VECTOR
    elif span.kind is Kind.TABLE:
        stride, kind = WORD(4 * len(span.element._fields)), BYTE
    else:
        size = span.element().itemsize
        stride, kind = WORD(size), ir.IntType(8 * size)
    return _pointer(builder, _load_constant(builder, header, 0, ADDRESS), builder.mul(index, stride), kind)


@type_callable(operator.getitem)
def _type_get_item(_: Any) -> Callable[..., Any]:
    return lambda span, index: span.item if isinstance(span, SpanType) else None


@type_callable(operator.setitem)
def _type_set_item(_: Any) -> Callable[..., Any]:
    return lambda span, index, value: types.void if isinstance(span, SpanType) else None


@type_callable(len)
def _type_length(_: Any) -> Callable[..., Any]:
    return lambda span: types.int64 if isinstance(span, SpanType) else None


@lower_builtin(operator.getitem, SpanType, types.Any)
def _get_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    span = signature.args[0]
    index = context.cast(builder, arguments[1], signature.args[1], types.int64)
    pointer = element_pointer(context, builder, span, arguments[0], index)
    if span.kind is Kind.TABLE:
        return pointer
    value = builder.load(pointer, align=1)
    if span.kind is Kind.LANE_ARRAY:
        return value
    return builder.zext(value, WORD) if value.type == BYTE else builder.sext(value, WORD)


@lower_builtin(operator.setitem, SpanType, types.Any, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    span = signature.args[0]
    index = context.cast(builder, arguments[1], signature.args[1], types.int64)
    pointer = element_pointer(context, builder, span, arguments[0], index)
    value = context.cast(builder, arguments[2], signature.args[2], span.item)
    builder.store(
        builder.trunc(value, pointer.type.pointee) if span.kind is Kind.ARRAY else value, pointer, 1
    )
    return context.get_dummy_value()


@lower_builtin(len, SpanType)
def _length(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _load_constant(builder, arguments[0], 8, WORD)


def splat(builder: Any, word: Any) -> Any:
    first = builder.insert_element(VECTOR(ir.Undefined), word, INT32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(INT32, VECTOR_WORDS)(None))


def _is_any(builder: Any, lanes: Any) -> Any:
    whole = builder.bitcast(lanes, ir.IntType(8 * VECTOR_BYTES))
    return builder.icmp_unsigned("!=", whole, whole.type(0))


def _unary(function: Any, result: Any, emit: Callable[[Any, Any], Any]) -> None:
    type_callable(function)(lambda _: lambda lanes: result if lanes == LANES else None)
    lower_builtin(function, LanesType)(lambda context, builder, signature, values: emit(builder, values[0]))


def _binary(functions: tuple[Any, ...], instruction: str) -> None:
    """Lanes combine with lanes. An integer on the right acts on each of the vector's words."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        left, right = arguments
        if signature.args[1] != LANES:
            right = splat(builder, context.cast(builder, right, signature.args[1], types.int64))
        return getattr(builder, instruction)(left, right)

    for function in functions:
        type_callable(function)(lambda _: lambda left, right: LANES if left == LANES else None)
        lower_builtin(function, LanesType, types.Any)(emit)


_unary(bool, types.boolean, _is_any)
_unary(operator.not_, types.boolean, lambda builder, lanes: builder.not_(_is_any(builder, lanes)))
_unary(operator.invert, LANES, lambda builder, lanes: builder.xor(lanes, VECTOR([-1] * VECTOR_WORDS)))
_binary((operator.and_, operator.iand), "and_")
_binary((operator.or_, operator.ior), "or_")
_binary((operator.xor, operator.ixor), "xor")
_binary((operator.add, operator.iadd), "add")
_binary((operator.mul, operator.imul), "mul")
_binary((operator.lshift,), "shl")
_binary((operator.rshift,), "lshr")
