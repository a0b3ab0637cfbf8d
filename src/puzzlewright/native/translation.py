"""Translates kernels from Python to LLVM's IR, which names no processor and no system.

Nothing is inferred: annotations give the types of parameters and results, a struct those of its fields,
and a variable takes that of its first value. So one pass over each function's syntax does it, and every
optimisation is left to LLVM. What the language holds is in docs/architecture.md.

A kernel fails by `raise`, or by an index out of bounds when those are checked. Only the functions that can
fail return a flag beside their result, and an entry point turns that flag into `FAILED`.
"""

import ast
import importlib
import inspect
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from puzzlewright.native.expressions import Callee, ExpressionTranslator
from puzzlewright.native.kernel import KERNEL_OPTIONS
from puzzlewright.native.layout import FAILED, Kind
from puzzlewright.native.values import (
    INTEGER,
    NOTHING,
    POINTER,
    KernelError,
    Value,
    ValueType,
    annotated_type,
    literal,
)


def entry_points(package: str) -> tuple[Any, ...]:
    return tuple(importlib.import_module(package).ENTRY_POINTS)


def translate(functions: Iterable[Any], *, checks_bounds: bool = False) -> str:
    """A module that exports each kernel under its name, as `i64 name(structs and integers)`."""
    module = _ModuleTranslator(checks_bounds)
    for function in functions:
        module.export(function)
    return "\n".join(module.definitions)


def _definition(header: str, parameters: dict[str, ValueType], attributes: str, body: str) -> str:
    declared = ", ".join(f"{kind.llvm} %{name}" for name, kind in parameters.items())
    return f"define {header}({declared}) nounwind {attributes} {{\n{body}\n}}"


class _ModuleTranslator:
    def __init__(self, checks_bounds: bool) -> None:
        self.definitions: list[str] = []
        self._checks_bounds = checks_bounds
        self._callees: dict[Any, Callee | None] = {}
        self._syntax: dict[str, dict[str, ast.FunctionDef]] = {}

    def export(self, function: Any) -> None:
        callee = self._link(function)
        takes_plain_values = all(
            kind.kind in (Kind.INTEGER, Kind.STRUCT) for kind in callee.parameters.values()
        )
        if not takes_plain_values or callee.result not in (INTEGER, NOTHING):
            raise KernelError(f"the entry point {function.__name__} may use only structs and integers")
        expressions = ExpressionTranslator({}, set(), self._link, self._checks_bounds)
        arguments = {name: Value(kind, f"%{name}") for name, kind in callee.parameters.items()}
        result = expressions.call_kernel(function, **arguments)
        expressions.writer.write(f"ret {literal(0) if result.type == NOTHING else result}")
        expressions.writer.write(f"b.failed:\nret i64 {FAILED}")
        header = f"i64 @{function.__name__}"
        self.definitions.append(_definition(header, callee.parameters, "", expressions.writer.text()))

    def _link(self, function: Any) -> Callee:
        if function not in self._callees:
            self._callees[function] = None
            self._callees[function] = self._define(function)
        if callee := self._callees[function]:
            return callee
        raise KernelError(f"{function.__name__} calls itself")

    def _define(self, function: Any) -> Callee:
        options, signature = KERNEL_OPTIONS[function], inspect.signature(function, eval_str=True)
        annotations = {name: parameter.annotation for name, parameter in signature.parameters.items()}
        parameters = {name: annotated_type(annotation) for name, annotation in annotations.items()}
        if options.takes_element:
            parameters["array"] = POINTER
        result = annotated_type(signature.return_annotation)
        if options.assembly is None:
            body = _BodyTranslator(function, self._syntax_of(function), self._link, self._checks_bounds)
            text, can_fail = body.translate(parameters, result, signature.return_annotation)
        else:
            returned = literal(None) if result == NOTHING else Value(result, "%result")
            text, can_fail = f"{options.assembly}\nret {returned}", False
        callee = Callee(
            f'@"{function.__module__}.{function.__name__}"', signature, parameters, result, can_fail
        )
        header = f"internal {callee.returned.llvm} {callee.symbol}"
        self.definitions.append(_definition(header, parameters, "alwaysinline" * options.is_inlined, text))
        return callee

    def _syntax_of(self, function: Any) -> ast.FunctionDef:
        path = inspect.getfile(function)
        if path not in self._syntax:
            statements = ast.parse(Path(path).read_bytes(), path).body
            self._syntax[path] = {node.name: node for node in statements if isinstance(node, ast.FunctionDef)}
        return self._syntax[path][function.__name__]


class _BodyTranslator:
    def __init__(self, function: Any, syntax: ast.FunctionDef, link: Any, checks_bounds: bool) -> None:
        self._function = function
        self._syntax = syntax
        local_names = set(function.__code__.co_varnames)
        self._expressions = ExpressionTranslator(function.__globals__, local_names, link, checks_bounds)
        self._writer = self._expressions.writer
        self._loops: list[tuple[str, str]] = []
        """For each loop that is open, where `continue` and `break` go."""

    def translate(
        self, parameters: dict[str, ValueType], result: ValueType, annotation: Any
    ) -> tuple[str, bool]:
        """The body's text, and whether it can fail."""
        writer = self._writer
        self._result, self._annotation = writer.new_slot(result), annotation
        for name, kind in parameters.items():
            self._expressions.set_variable(name, Value(kind, f"%{name}"))
        self._statements(self._syntax.body)
        writer.start("b.return")
        returned = writer.load(self._result)
        if writer.can_fail:
            writer.write(f"ret {writer.pack([literal(0), returned])}\nb.failed:")
            returned = writer.pack([literal(1), Value(result, "zeroinitializer")])
        writer.write(f"ret {returned}")
        return writer.text(), writer.can_fail

    def _statements(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            try:
                self._statement(statement)
            except Exception as error:
                if not hasattr(error, "__notes__"):
                    error.add_note(f"{inspect.getfile(self._function)}:{statement.lineno}")
                raise

    def _statement(self, node: ast.stmt) -> None:
        expressions, writer = self._expressions, self._writer
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()) | ast.AnnAssign(value=None):
                pass
            case ast.Expr(expression):
                expressions.value(expression)
            case ast.Assign(targets, expression):
                value = expressions.value(expression)
                for target in targets:
                    self._assign(target, value)
            case ast.AnnAssign(target, _, ast.expr() as expression):
                self._assign(target, expressions.value(expression))
            case ast.AugAssign():
                self._update(node)
            case ast.If(test, body, orelse):
                if_true, if_false, end = (writer.new_label() for _ in range(3))
                expressions.branch(test, if_true, if_false)
                with writer.block(if_true, end):
                    self._statements(body)
                with writer.block(if_false, end):
                    self._statements(orelse)
                writer.start(end)
            case ast.While() | ast.For():
                self._loop(node)
            case ast.Continue() | ast.Break():
                writer.jump(self._loops[-1][isinstance(node, ast.Break)])
            case ast.Return(returned):
                if returned:
                    value = expressions.value(returned)
                    writer.store(
                        self._result, expressions.as_annotated(value, self._annotation, self._result.type)
                    )
                writer.jump("b.return")
            case ast.Raise():
                writer.fail_if("true")
            case _:
                raise KernelError(f"a kernel cannot hold {type(node).__name__}")

    def _assign(self, target: ast.expr, value: Value) -> None:
        expressions = self._expressions
        match target:
            case ast.Name(name):
                expressions.set_variable(name, value)
            case ast.Attribute(record, name):
                expressions.memory.set_field(expressions.value(record), name, value)
            case ast.Subscript(array, index):
                expressions.memory.set_item(expressions.value(array), expressions.value(index), value)
            case ast.Tuple(targets):
                for part_target, part in zip(targets, self._writer.unpack(value), strict=True):
                    self._assign(part_target, part)
            case _:
                raise KernelError(f"a kernel cannot assign {ast.unparse(target)}")

    def _update(self, node: ast.AugAssign) -> None:
        expressions, memory = self._expressions, self._expressions.memory

        def updated(old: Value) -> Value:
            return expressions.operate(old, node.op, expressions.value(node.value))

        match node.target:
            case ast.Name(name):
                expressions.set_variable(name, updated(expressions.value(node.target)))
            case ast.Attribute(owner, name):
                record = expressions.value(owner)
                memory.set_field(record, name, updated(memory.get_field(record, name)))
            case ast.Subscript(sequence, position):
                array, index = expressions.value(sequence), expressions.value(position)
                memory.set_item(array, index, updated(memory.get_item(array, index)))

    def _loop(self, node: ast.While | ast.For) -> None:
        writer = self._writer
        test, body, exhausted, end = (writer.new_label() for _ in range(4))
        if isinstance(node, ast.While):
            writer.start(test)
            self._expressions.branch(node.test, body, exhausted)
            writer.start(body)
        else:
            start, stop, step = self._range(node.iter)
            counter = writer.new_slot(INTEGER)
            writer.store(counter, start)
            writer.start(test)
            index, rises = writer.load(counter), writer.register(f"icmp sgt {step}, 0")
            below, above = (writer.register(f"icmp {order} {index}, {stop.code}") for order in ("slt", "sgt"))
            writer.branch(writer.register(f"select i1 {rises}, i1 {below}, i1 {above}"), body, exhausted)
            writer.start(body)
            writer.store(counter, writer.compute(INTEGER, f"add nsw {index}, {step.code}"))
            self._assign(node.target, index)
        self._loops.append((test, end))
        self._statements(node.body)
        self._loops.pop()
        writer.jump(test)
        writer.start(exhausted)
        self._statements(node.orelse)
        writer.start(end)

    def _range(self, node: ast.expr) -> list[Value]:
        if not isinstance(node, ast.Call) or self._expressions.constant(node.func) is not range:
            raise KernelError("a kernel's `for` runs only over a range")
        bounds = [self._writer.convert(self._expressions.value(bound), INTEGER) for bound in node.args]
        return [literal(0), *bounds, literal(1)] if len(bounds) == 1 else [*bounds, literal(1)][:3]
