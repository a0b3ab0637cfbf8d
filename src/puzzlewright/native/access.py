"""The instructions by which a kernel reads and writes the structs, arrays and tables of `layout`.

Each access is tagged for LLVM's type-based alias analysis, so that a value may stay in a register across
whatever cannot change it. Two accesses may overlap only if one's tag is the other's, or lies above it:

    memory -+- fixed       constants, tables' rows, and where a struct's arrays and structs are
            +- writable    all that a call of another kernel may change
                 +- element      of any array, since two may be views of one buffer
                 +- a field      one tag for each name

The tags promise only what kernels do, so Python may change anything between two calls.
"""

from puzzlewright.native.layout import Field, Kind, Shared
from puzzlewright.native.values import (
    INTEGER,
    LANES,
    POINTER,
    SEQUENCE_KINDS,
    FunctionWriter,
    KernelError,
    Value,
    ValueType,
    field_type,
)

_INT32 = ValueType("i32")
_ADDRESS_OFFSET, _LENGTH_OFFSET, _STRIDE_OFFSET = 0, 8, 16


def _tag(*path: str) -> str:
    node = '!{!"memory"}'
    for name in path:
        node = f'!{{!"{name}", {node}, i64 0}}'
    return f"!tbaa !{{{node}, {node}, i64 0}}"


CALL_TAG = _tag("writable")
_FIXED_TAG, _ELEMENT_TAG = _tag("fixed"), _tag("writable", "element")


def _field_tag(name: str) -> str:
    return _tag("writable", f".{name}")


class MemoryAccess:
    def __init__(self, writer: FunctionWriter, checks_bounds: bool) -> None:
        self._writer = writer
        self._checks_bounds = checks_bounds

    def get_field(self, record: Value, name: str) -> Value:
        if record.type.kind is Kind.ROW and name in record.type.element._fields:
            number = self._constant(record, 4 * record.type.element._fields.index(name), _INT32)
            return self._writer.compute(INTEGER, f"sext {number} to i64")
        kind, word, element = _field(record, name)
        held = field_type(kind, element)
        if kind in (Kind.CONSTANT, Kind.STRUCT):
            return self._constant(record, 8 * word, held)
        pointer = self._offset(record, 8 * word)
        if kind in SEQUENCE_KINDS:
            return Value(held, pointer.code)
        return self._writer.compute(held, f"load {held.llvm}, {pointer}, align 8, {_field_tag(name)}")

    def set_field(self, record: Value, name: str, value: Value) -> None:
        kind, word, _ = _field(record, name)
        if kind not in (Kind.INTEGER, Kind.LANES):
            raise KernelError(f"kernels cannot assign {name}")
        value = self._writer.convert(value, field_type(kind, None))
        self._writer.write(f"store {value}, {self._offset(record, 8 * word)}, align 8, {_field_tag(name)}")

    def length(self, sequence: Value) -> Value:
        if sequence.type.kind not in SEQUENCE_KINDS:
            raise KernelError(f"expected an array or a table, not {sequence.type}")
        return self._constant(sequence, _LENGTH_OFFSET, INTEGER)

    def check_index(self, index: Value, length: Value) -> None:
        if self._checks_bounds:
            self._writer.fail_if(self._writer.register(f"icmp uge {index}, {length.code}"))

    def element_pointer(self, sequence: Value, index: Value) -> Value:
        index = self._writer.convert(index, INTEGER)
        self.check_index(index, self.length(sequence))
        _, kind, element = sequence.type
        if kind is Kind.LANE_ARRAY:
            stride = self._constant(sequence, _STRIDE_OFFSET, INTEGER).code
        else:
            stride = str(4 * len(element._fields) if kind is Kind.TABLE else element().itemsize)
        start = self._constant(sequence, _ADDRESS_OFFSET, POINTER)
        return self._offset(start, self._writer.register(f"mul {index}, {stride}"))

    def get_item(self, sequence: Value, index: Value) -> Value:
        writer, pointer = self._writer, self.element_pointer(sequence, index)
        _, kind, element = sequence.type
        if kind is Kind.TABLE:
            return Value(ValueType("ptr", Kind.ROW, element), pointer.code)
        stored = _stored_type(sequence)
        load = "load volatile" if element is Shared else "load"
        alignment = 8 if element is Shared else 1
        value = writer.compute(stored, f"{load} {stored.llvm}, {pointer}, align {alignment}, {_ELEMENT_TAG}")
        if stored in (INTEGER, LANES):
            return value
        return writer.compute(INTEGER, f"{'zext' if element().dtype.kind == 'u' else 'sext'} {value} to i64")

    def set_item(self, sequence: Value, index: Value, value: Value) -> None:
        if sequence.type.kind is Kind.TABLE:
            raise KernelError("tables are read-only")
        writer, pointer = self._writer, self.element_pointer(sequence, index)
        stored = _stored_type(sequence)
        value = writer.convert(value, LANES if stored == LANES else INTEGER)
        if stored != value.type:
            value = writer.compute(stored, f"trunc {value} to {stored.llvm}")
        writer.write(f"store {value}, {pointer}, align 1, {_ELEMENT_TAG}")

    def _offset(self, base: Value, size: int | str) -> Value:
        return self._writer.compute(POINTER, f"getelementptr inbounds i8, {base}, i64 {size}")

    def _constant(self, base: Value, offset: int, held: ValueType) -> Value:
        return self._writer.compute(held, f"load {held.llvm}, {self._offset(base, offset)}, {_FIXED_TAG}")


def _field(record: Value, name: str) -> Field:
    if record.type.kind is not Kind.STRUCT or name not in record.type.element._fields:
        raise KernelError(f"{record.type} has no field {name}")
    field: Field = record.type.element._fields[name]
    return field


def _stored_type(array: Value) -> ValueType:
    if array.type.kind is Kind.LANE_ARRAY:
        return LANES
    bits = 8 * array.type.element().itemsize
    return INTEGER if bits == 64 else ValueType(f"i{bits}")
