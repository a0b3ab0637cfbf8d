"""Translates the expressions of a kernel."""

import ast
import functools
import inspect
from collections.abc import Callable
from typing import Any, NamedTuple

from puzzlewright.native.access import CALL_TAG, MemoryAccess
from puzzlewright.native.kernel import KERNEL_OPTIONS, floor_divide, modulo, repeated, struct_at
from puzzlewright.native.layout import VECTOR_WORDS, Kind
from puzzlewright.native.values import (
    FLOAT,
    INTEGER,
    LANES,
    FunctionWriter,
    KernelError,
    Value,
    ValueType,
    annotated_type,
    literal,
    tuple_type,
)

_WORD_OPERATORS: dict[type[ast.operator], str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.LShift: "shl",
}
_OPERATORS = {
    INTEGER: _WORD_OPERATORS | {ast.RShift: "ashr"},
    LANES: _WORD_OPERATORS | {ast.RShift: "lshr"},
    FLOAT: {ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv"},
}
_COMPARISONS: dict[type[ast.cmpop], tuple[str, str]] = {
    ast.Eq: ("icmp eq", "fcmp oeq"),
    ast.NotEq: ("icmp ne", "fcmp une"),
    ast.Lt: ("icmp slt", "fcmp olt"),
    ast.LtE: ("icmp sle", "fcmp ole"),
    ast.Gt: ("icmp sgt", "fcmp ogt"),
    ast.GtE: ("icmp sge", "fcmp oge"),
}


class Callee(NamedTuple):
    symbol: str
    signature: inspect.Signature
    parameters: dict[str, ValueType]
    result: ValueType
    can_fail: bool
    """If so, it returns a pair: whether it failed, and the result."""

    @property
    def returned(self) -> ValueType:
        return tuple_type([INTEGER, self.result]) if self.can_fail else self.result


class ExpressionTranslator:
    """`link` gives the compiled form of a kernel that is called. Other global names are constants."""

    def __init__(
        self,
        namespace: dict[str, Any],
        local_names: set[str],
        link: Callable[[Any], Callee],
        checks_bounds: bool,
    ) -> None:
        self.writer = FunctionWriter()
        self.memory = MemoryAccess(self.writer, checks_bounds)
        self._namespace = namespace
        self._local_names = local_names
        self._link = link
        self._variables: dict[str, Value] = {}

    def set_variable(self, name: str, value: Value) -> None:
        """A variable has the type of the first value that the text gives it."""
        if name == "_":
            return
        if name not in self._variables:
            self._variables[name] = self.writer.new_slot(value.type)
        self.writer.store(self._variables[name], value)

    def constant(self, node: ast.expr) -> Any:
        if not self._is_constant(node):
            raise KernelError(f"{ast.unparse(node)} must be a constant")
        if isinstance(node, ast.Name) and node.id in self._namespace:
            return self._namespace[node.id]
        return eval(compile(ast.Expression(node), "<kernel>", "eval"), self._namespace)

    def _is_constant(self, node: ast.expr) -> bool:
        return not any(
            isinstance(part, ast.Call) or (isinstance(part, ast.Name) and part.id in self._local_names)
            for part in ast.walk(node)
        )

    def value(self, node: ast.expr) -> Value:
        writer = self.writer
        match node:
            case ast.Constant(constant):
                return literal(constant)
            case ast.Name(name) if name in self._variables:
                return writer.load(self._variables[name])
            case _ if self._is_constant(node):
                return literal(self.constant(node))
            case ast.Name(name):
                raise KernelError(f"{name} is read above its first assignment")
            case ast.NamedExpr(ast.Name(name), assigned):
                self.set_variable(name, value := self.value(assigned))
                return value
            case ast.Attribute(record, name):
                return self.memory.get_field(self.value(record), name)
            case ast.Subscript(sequence, index):
                return self._item(self.value(sequence), self.value(index))
            case ast.Tuple(parts):
                return writer.pack([self.value(part) for part in parts])
            case ast.BinOp(left, operator, right):
                return self.operate(self.value(left), operator, self.value(right))
            case ast.UnaryOp(ast.USub(), operand):
                return self.operate(literal(0), ast.Sub(), self.value(operand))
            case ast.UnaryOp(ast.Invert(), operand):
                return self.operate(self.value(operand), ast.BitXor(), literal(-1))
            case ast.UnaryOp(ast.Not(), operand):
                return writer.boolean(writer.register(f"xor i1 {writer.is_true(self.value(operand))}, true"))
            case ast.Compare():
                return self._comparison(node)
            case ast.BoolOp():
                return self._short_circuit(node)
            case ast.IfExp():
                return self._conditional(node)
            case ast.Call():
                return self._call(node)
        raise KernelError(f"a kernel cannot hold {ast.unparse(node)}")

    def branch(self, test: ast.expr, if_true: str, if_false: str) -> None:
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                self.branch(operand, if_false, if_true)
            case ast.BoolOp(operator, [*operands, last]):
                for operand in operands:
                    undecided = self.writer.new_label()
                    labels = (undecided, if_false) if isinstance(operator, ast.And) else (if_true, undecided)
                    self.branch(operand, *labels)
                    self.writer.start(undecided)
                self.branch(last, if_true, if_false)
            case _:
                self.writer.branch(self.writer.is_true(self.value(test)), if_true, if_false)

    def operate(self, left: Value, operator: ast.operator, right: Value) -> Value:
        if isinstance(operator, ast.FloorDiv | ast.Mod):
            return self._divide(left, right, wants_remainder=isinstance(operator, ast.Mod))
        if isinstance(operator, ast.Div):
            left = self.writer.convert(left, FLOAT)
        left, right = self._unify(left, right)
        instruction = _OPERATORS.get(left.type, {}).get(type(operator))
        if instruction is None:
            raise KernelError(f"{left.type} has no operator {type(operator).__name__}")
        if isinstance(operator, ast.LShift | ast.RShift):
            return self._shift(instruction, left, right)
        return self.writer.compute(left.type, f"{instruction} {left}, {right.code}")

    def _shift(self, instruction: str, bits: Value, count: Value) -> Value:
        """LLVM leaves a count above 63 undefined. It drops this test where it knows the range."""
        writer, (_, last) = self.writer, self._unify(bits, literal(63))
        is_within = writer.register(f"icmp ule {count}, {last.code}")
        condition = f"<{VECTOR_WORDS} x i1> {is_within}" if bits.type == LANES else f"i1 {is_within}"
        shifted = writer.compute(bits.type, f"{instruction} {bits}, {count.code}")
        beyond = writer.register(f"ashr {bits}, 63") if instruction == "ashr" else "zeroinitializer"
        return writer.compute(bits.type, f"select {condition}, {shifted}, {Value(bits.type, beyond)}")

    def _divide(self, dividend: Value, divisor: Value, wants_remainder: bool) -> Value:
        if (
            dividend.type == INTEGER
            and divisor.code.isdigit()
            and (power := int(divisor.code)).bit_count() == 1
        ):
            if wants_remainder:
                return self.operate(dividend, ast.BitAnd(), literal(power - 1))
            return self.operate(dividend, ast.RShift(), literal(power.bit_length() - 1))
        return self.call_kernel(modulo if wants_remainder else floor_divide, dividend, divisor)

    def _unify(self, left: Value, right: Value) -> tuple[Value, Value]:
        """Beside lanes, an integer acts on each of the vector's words."""
        if {left.type, right.type} == {LANES, INTEGER}:
            left, right = (v if v.type == LANES else self.call_kernel(repeated, v) for v in (left, right))
        common = right.type if left.type == INTEGER else left.type
        return self.writer.convert(left, common), self.writer.convert(right, common)

    def _compare(self, left: Value, operator: ast.cmpop, right: Value) -> str:
        writer = self.writer
        if isinstance(operator, ast.In | ast.NotIn):
            is_in = "false"
            for part in writer.unpack(right):
                is_in = writer.register(f"or i1 {is_in}, {self._compare(left, ast.Eq(), part)}")
            return is_in if isinstance(operator, ast.In) else writer.register(f"xor i1 {is_in}, true")
        if LANES in (left.type, right.type) and isinstance(operator, ast.Eq | ast.NotEq):
            difference = self.operate(writer.convert(left, LANES), ast.BitXor(), writer.convert(right, LANES))
            left, right = writer.boolean(writer.is_true(difference)), literal(0)
        left, right = self._unify(left, right)
        if left.type not in (INTEGER, FLOAT) or type(operator) not in _COMPARISONS:
            raise KernelError(f"{left.type} has no operator {type(operator).__name__}")
        return writer.register(f"{_COMPARISONS[type(operator)][left.type == FLOAT]} {left}, {right.code}")

    def _comparison(self, node: ast.Compare) -> Value:
        writer, left = self.writer, self.value(node.left)
        if len(node.ops) == 1:
            return writer.boolean(self._compare(left, node.ops[0], self.value(node.comparators[0])))
        result, end = writer.new_slot(INTEGER), writer.new_label()
        for operator, operand in zip(node.ops, node.comparators, strict=True):
            right, undecided = self.value(operand), writer.new_label()
            holds = self._compare(left, operator, right)
            writer.store(result, writer.boolean(holds))
            writer.branch(holds, undecided, end)
            writer.start(undecided)
            left = right
        writer.start(end)
        return writer.load(result)

    def _short_circuit(self, node: ast.BoolOp) -> Value:
        """The operand that decides, as in Python; but only its truth if the operands' types differ."""
        writer = self.writer
        slots: dict[ValueType, Value] = {}
        truth, end = writer.new_slot(INTEGER), writer.new_label()
        for operand in node.values:
            value, undecided = self.value(operand), writer.new_label()
            if value.type not in slots:
                slots[value.type] = writer.new_slot(value.type)
            holds = writer.is_true(value)
            writer.store(slots[value.type], value)
            writer.store(truth, writer.boolean(holds))
            writer.branch(holds, *((undecided, end) if isinstance(node.op, ast.And) else (end, undecided)))
            writer.start(undecided)
        writer.start(end)
        return writer.load(slots[value.type] if len(slots) == 1 else truth)

    def _conditional(self, node: ast.IfExp) -> Value:
        writer = self.writer
        if_true, if_false, end = (writer.new_label() for _ in range(3))
        self.branch(node.test, if_true, if_false)
        with writer.block(if_true, end):
            value = self.value(node.body)
            result = writer.new_slot(value.type)
            writer.store(result, value)
        with writer.block(if_false, end):
            writer.store(result, self.value(node.orelse))
        writer.start(end)
        return writer.load(result)

    def _select(self, condition: str, if_true: Value, if_false: Value) -> Value:
        if_true, if_false = self._unify(if_true, if_false)
        return self.writer.compute(if_true.type, f"select i1 {condition}, {if_true}, {if_false}")

    def _item(self, sequence: Value, index: Value) -> Value:
        if sequence.type.kind is not Kind.TUPLE:
            return self.memory.get_item(sequence, index)
        parts = self.writer.unpack(sequence)
        if not index.code.startswith("%"):
            return parts[int(index.code)]
        self.memory.check_index(index, literal(len(parts)))
        item = parts[0]
        for position, part in enumerate(parts[1:], 1):
            item = self._select(self._compare(index, ast.Eq(), literal(position)), part, item)
        return item

    def _call(self, node: ast.Call) -> Value:
        function, writer = self.constant(node.func), self.writer
        if function is struct_at:
            kind, address = annotated_type(self.constant(node.args[0])), self.value(node.args[1])
            return writer.compute(kind, f"inttoptr {writer.convert(address, INTEGER)} to ptr")
        if function is len and self._is_constant(node.args[0]):
            return literal(len(self.constant(node.args[0])))
        arguments = [self.value(argument) for argument in node.args]
        keywords = {str(keyword.arg): self.value(keyword.value) for keyword in node.keywords}
        if function in KERNEL_OPTIONS:
            return self.call_kernel(function, *arguments, **keywords)
        match function.__name__, arguments:
            case "len", [sequence]:
                return self.memory.length(sequence)
            case "bool", [value]:
                return writer.boolean(writer.is_true(value))
            case "int", [value] if value.type == FLOAT:
                return writer.compute(INTEGER, f"call i64 @llvm.fptosi.sat.i64.f64({value})")
            case "int" | "float" as name, [value]:
                return writer.convert(value, INTEGER if name == "int" else FLOAT)
            case "abs", [value]:
                return self._extreme(ast.Gt(), value, self.operate(literal(0), ast.Sub(), value))
            case "min" | "max" as name, [_, _, *_] if not keywords:
                order = ast.Lt() if name == "min" else ast.Gt()
                return functools.reduce(functools.partial(self._extreme, order), arguments)
            case "divmod", [dividend, divisor]:
                return writer.pack([self._divide(dividend, divisor, part) for part in (False, True)])
        raise KernelError(f"{ast.unparse(node.func)} is not a kernel")

    def _extreme(self, order: ast.cmpop, first: Value, second: Value) -> Value:
        return self._select(self._compare(second, order, first), second, first)

    def call_kernel(self, function: Any, /, *arguments: Value, **keywords: Value) -> Value:
        writer, callee = self.writer, self._link(function)
        given = callee.signature.bind(*arguments, **keywords).arguments
        if KERNEL_OPTIONS[function].takes_element:
            given["array"] = self.memory.element_pointer(given["array"], given["index"])
        passed = []
        for name, wanted in callee.parameters.items():
            declared = callee.signature.parameters[name]
            value = given[name] if name in given else literal(declared.default)
            passed.append(str(self.as_annotated(value, declared.annotation, wanted)))
        result = writer.compute(
            callee.returned, f"call {callee.returned.llvm} {callee.symbol}({', '.join(passed)}), {CALL_TAG}"
        )
        if callee.can_fail:
            failed, result = writer.unpack(result)
            writer.fail_if(writer.is_true(failed))
        return result

    def as_annotated(self, value: Value, annotation: Any, wanted: ValueType) -> Value:
        if annotation is bool:
            return self.writer.boolean(self.writer.is_true(value))
        return self.writer.convert(value, wanted)
