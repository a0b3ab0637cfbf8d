"""The types of a kernel's values, and a writer of the LLVM instructions that work on them."""

import itertools
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, get_args, get_origin

from puzzlewright.native.layout import MAX_LANES, VECTOR_WORDS, Kind, classify


class KernelError(Exception):
    """A kernel uses Python that cannot be compiled. The notes give the file and line."""


class ValueType(NamedTuple):
    llvm: str
    kind: Kind | None = None
    element: Any = None
    """As in a `Field`; for a row its class, and for a tuple its parts' types."""

    def __str__(self) -> str:
        name = self.kind.name.lower() if self.kind else self.llvm
        return f"{name} {getattr(self.element, '__name__', '')}".strip()


NOTHING = ValueType("{}")
INTEGER = ValueType("i64", Kind.INTEGER)
FLOAT = ValueType("double")
LANES = ValueType(f"<{VECTOR_WORDS} x i64>", Kind.LANES)
POINTER = ValueType("ptr")
SEQUENCE_KINDS = (Kind.ARRAY, Kind.LANE_ARRAY, Kind.TABLE)
"""Such a value points to an address, a length and perhaps a stride, inside a struct."""


class Value(NamedTuple):
    type: ValueType
    code: str
    """A register, or a literal."""

    def __str__(self) -> str:
        return f"{self.type.llvm} {self.code}"


def tuple_type(parts: list[ValueType]) -> ValueType:
    return ValueType("{" + ", ".join(part.llvm for part in parts) + "}", Kind.TUPLE, tuple(parts))


def field_type(kind: Kind, element: Any) -> ValueType:
    if kind in (Kind.INTEGER, Kind.CONSTANT):
        return INTEGER
    return LANES if kind is Kind.LANES else ValueType("ptr", kind, element)


def annotated_type(annotation: Any) -> ValueType:
    """The type that an annotation stands for. Booleans and enumerations are integers."""
    if annotation is None or annotation is float:
        return FLOAT if annotation else NOTHING
    if get_origin(annotation) is tuple:
        return tuple_type([annotated_type(part) for part in get_args(annotation)])
    if isinstance(annotation, type) and issubclass(annotation, tuple):
        return ValueType("ptr", Kind.ROW, annotation)
    return field_type(*classify(annotation))


def literal(constant: Any) -> Value:
    if constant is None:
        return Value(NOTHING, "zeroinitializer")
    if isinstance(constant, float):
        return Value(FLOAT, "0x" + struct.pack(">d", constant).hex())
    if isinstance(constant, int) and -(1 << 63) <= constant < 1 << 63:
        return Value(INTEGER, str(int(constant)))
    if isinstance(constant, tuple):
        parts = [literal(part) for part in constant]
        return Value(tuple_type([part.type for part in parts]), "{" + ", ".join(map(str, parts)) + "}")
    raise KernelError(f"{constant!r} is neither a signed 64-bit integer, a float nor a tuple of them")


class FunctionWriter:
    """The body of one function. Variables are slots on the stack, which LLVM turns into registers."""

    def __init__(self) -> None:
        self._slots: list[str] = []
        self._lines: list[str] = []
        self._numbers = itertools.count()
        self.can_fail = False
        """Whether any path leads to the label `b.failed`."""

    def text(self) -> str:
        return "\n".join([*self._slots, *self._lines])

    def write(self, line: str) -> None:
        self._lines.append(line)

    def register(self, instruction: str) -> str:
        name = f"%r.{next(self._numbers)}"
        self.write(f"{name} = {instruction}")
        return name

    def compute(self, result: ValueType, instruction: str) -> Value:
        return Value(result, self.register(instruction))

    def new_label(self) -> str:
        return f"b.{next(self._numbers)}"

    def start(self, label: str) -> None:
        """Begins a block, which the one before it falls into."""
        self.write(f"br label %{label}\n{label}:")

    def jump(self, label: str) -> None:
        """Whatever is written next, up to a `start`, is never reached."""
        self.write(f"br label %{label}\n{self.new_label()}:")

    def branch(self, condition: str, if_true: str, if_false: str) -> None:
        self.write(f"br i1 {condition}, label %{if_true}, label %{if_false}\n{self.new_label()}:")

    @contextmanager
    def block(self, label: str, following: str) -> Iterator[None]:
        self.start(label)
        yield
        self.jump(following)

    def fail_if(self, condition: str) -> None:
        self.can_fail = True
        label = self.new_label()
        self.write(f"br i1 {condition}, label %b.failed, label %{label}\n{label}:")

    def new_slot(self, held: ValueType) -> Value:
        """A place that starts as 0. Its type is that of what it holds."""
        name = f"%s.{next(self._numbers)}"
        self._slots.append(f"{name} = alloca {held.llvm}\nstore {held.llvm} zeroinitializer, ptr {name}")
        return Value(held, name)

    def load(self, slot: Value) -> Value:
        return self.compute(slot.type, f"load {slot.type.llvm}, ptr {slot.code}")

    def store(self, slot: Value, value: Value) -> None:
        self.write(f"store {self.convert(value, slot.type)}, ptr {slot.code}")

    def pack(self, parts: list[Value]) -> Value:
        whole = Value(tuple_type([part.type for part in parts]), "poison")
        for index, part in enumerate(parts):
            whole = self.compute(whole.type, f"insertvalue {whole}, {part}, {index}")
        return whole

    def unpack(self, whole: Value) -> list[Value]:
        if whole.type.kind is not Kind.TUPLE:
            raise KernelError(f"expected a tuple, not {whole.type}")
        return [self.compute(part, f"extractvalue {whole}, {n}") for n, part in enumerate(whole.type.element)]

    def convert(self, value: Value, wanted: ValueType) -> Value:
        """Makes only those conversions that Python makes unasked."""
        given = value.type
        if given == wanted:
            return value
        if (given, wanted) == (INTEGER, FLOAT):
            return self.compute(FLOAT, f"sitofp {value} to double")
        if (value, wanted) == (literal(0), LANES):
            return Value(LANES, "zeroinitializer")
        if given.kind is wanted.kind is Kind.STRUCT and issubclass(given.element, wanted.element):
            return value
        if given.kind is wanted.kind is Kind.TUPLE and len(given.element) == len(wanted.element):
            return self.pack(list(map(self.convert, self.unpack(value), wanted.element)))
        raise KernelError(f"expected {wanted}, not {given}")

    def is_true(self, value: Value) -> str:
        if value.type == LANES:
            whole = self.register(f"bitcast {value} to i{MAX_LANES}")
            return self.register(f"icmp ne i{MAX_LANES} {whole}, 0")
        if value.type == FLOAT:
            return self.register(f"fcmp une {value}, 0.0")
        return self.register(f"icmp ne {self.convert(value, INTEGER)}, 0")

    def boolean(self, condition: str) -> Value:
        return self.compute(INTEGER, f"zext i1 {condition} to i64")
