"""Writes a routine's statements, and joins it with those that it calls into one LLVM module."""

import ast
from types import FunctionType

from oddsmith.compiler.refusals import NotCompilable
from oddsmith.compiler.routines.expressions import Expressions
from oddsmith.compiler.routines.types import FLOAT, INT, Group, Type, Value
from oddsmith.model.code.source import peek_source

_INLINED = 120  # lines of LLVM
_ANNOTATED: dict[str, Type] = {"int": INT, "bool": INT, "float": FLOAT}


def write_module(function: FunctionType, types: tuple[Type, ...]) -> tuple[str, Type | None]:
    """The text of `@routine`, which takes the address of the arguments' words, and its result."""
    module = _Module()
    entry = Expressions(function, module.link)
    names = tuple(map(str, range(len(types))))
    block = Value(Group(names, types), ("%words",))
    result = entry.invoke(function, [entry.field(block, name) for name in names])
    word = entry.op(f"bitcast {result.typed} to i64") if result else "0"
    lines = ["define i64 @routine(ptr %words) nounwind {", *entry.lines, f"ret i64 {word}", "}"]
    return "\n".join([*module.texts, *lines, "!0 = !{}"]), result.type if result else None


class _Module:
    def __init__(self) -> None:
        self.texts: list[str] = []
        self._bodies: dict[object, tuple[str, _Body]] = {}

    def link(self, function: FunctionType, types: tuple[Type, ...]) -> tuple[str, Type | None]:
        if (function, types) not in self._bodies:
            symbol = f"@{function.__name__}.{len(self._bodies)}"
            self._bodies[function, types] = symbol, _Body(function, self.link)
            self.texts.append(self._bodies[function, types][1].text(symbol, types))
        symbol, body = self._bodies[function, types]
        return symbol, body.result


class _Body(Expressions):
    result: Type | None = None

    def text(self, symbol: str, types: tuple[Type, ...]) -> str:
        source = peek_source(self.function)
        if source is None:
            raise NotCompilable(*self.home, "oddsmith's own source has changed. Restart Python.")
        tree = source.tree
        self.result = _ANNOTATED.get(ast.unparse(tree.returns or ast.Constant(None)))
        self._loops: list[tuple[str, str]] = []
        given = [Value(t, tuple(f"%{self.label()}" for _ in t.registers)) for t in types]
        for parameter, value in zip(tree.args.args, given, strict=True):
            self._assign(ast.Name(parameter.arg), value)
        self._run(tree.body)
        kind = self.result.registers[0] if self.result else "void"
        traits = "alwaysinline" if len(self.lines) < _INLINED else ""
        head = f"{kind} {symbol}({', '.join(value.typed for value in given)}) nounwind {traits}"
        last = "unreachable" if self.result else "ret void"
        return "\n".join([f"define internal {head} {{", *self.entry, *self.lines, last, "}"])

    def _run(self, body: list[ast.stmt]) -> None:
        for node in body:
            self._statement(node)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr(ast.Constant()) | ast.Pass():
                pass
            case ast.Expr(ast.Call(keywords=[]) as call):
                self.call(call)
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(parts)):
                for target, value in zip(targets, list(map(self.value, parts)), strict=True):
                    self._assign(target, value)
            case ast.Assign(targets, source):
                value = self.value(source)
                for target in targets:
                    self._assign(target, value)
            case ast.AnnAssign(target, _, ast.expr() as source):
                self._assign(target, self.value(source))
            case ast.AugAssign(ast.Subscript() as target, op, source):
                vector, address = self.item(target)
                value = self.arithmetic(node, op, self.read(vector, address), self.value(source))
                self._store(target, vector.item, address, value)
            case ast.AugAssign(target, op, source):
                old = self.value(target)
                self._assign(target, self.arithmetic(node, op, old, self.value(source)))
            case ast.If(test, then, otherwise):
                yes, no, done = self.label(), self.label(), self.label()
                self.branch(test, yes, no, yes)
                self._run(then)
                self.go(done, no)
                self._run(otherwise)
                self.go(done, done)
            case ast.While(test, body, []):
                head, inside, done = self.label(), self.label(), self.label()
                self.go(head, head)
                self.branch(test, inside, done, inside)
                self._loop(body, head, done)
            case ast.For(target, ast.Call(ast.Name("range"), bounds), body, []):
                self._count_through(target, list(map(self.value, bounds)), bounds, body)
            case ast.Break() | ast.Continue():
                self.go(self._loops[-1][isinstance(node, ast.Break)])
            case ast.Return(None):
                self.lines += ["ret void", f"{self.label()}:"]
            case ast.Return(ast.expr() as source):
                value = self.value(source)
                self.result = self.result or value.type
                value = self._as(self.result, value, node)
                self.lines += [f"ret {value.typed}", f"{self.label()}:"]
            case _:
                self.fail(node)

    def _loop(self, body: list[ast.stmt], head: str, done: str) -> None:
        self._loops.append((head, done))
        self._run(body)
        self._loops.pop()
        self.go(head, done)

    def _count_through(
        self, target: ast.expr, values: list[Value], bounds: list[ast.expr], body: list[ast.stmt]
    ) -> None:
        start, stop = values[:2] if len(values) > 1 else (Value(INT, ("0",)), values[0])
        step = ast.literal_eval(bounds[2]) if len(bounds) > 2 else 1
        cell, head, inside, done = self.cell("i64"), self.label(), self.label(), self.label()
        self.lines.append(f"store {start.typed}, ptr {cell}")
        self.go(head, head)
        index = Value(INT, (self.op(f"load i64, ptr {cell}"),))
        bit = self.compare(ast.Lt if step > 0 else ast.Gt, index, stop)
        self.lines += [f"br i1 {bit}, label %{inside}, label %{done}", f"{inside}:"]
        self.lines.append(f"store i64 {self.op(f'add nsw {index.typed}, {step}')}, ptr {cell}")
        self._assign(target, index)
        self._loop(body, head, done)

    def _assign(self, target: ast.expr, value: Value) -> None:
        if isinstance(target, ast.Subscript):
            vector, address = self.item(target)
            self._store(target, vector.item, address, value)
            return
        name = target.id if isinstance(target, ast.Name) else self.fail(target)
        if name not in self.variables:
            self.variables[name] = Value(value.type, tuple(map(self.cell, value.type.registers)))
        held = self.variables[name]
        parts = self._as(held.type, value, target).registers
        for kind, part, cell in zip(held.type.registers, parts, held.registers, strict=True):
            self.lines.append(f"store {kind} {part}, ptr {cell}")

    def _store(self, target: ast.expr, kind: str, address: str, value: Value) -> None:
        value = self._as(FLOAT if kind == "double" else INT, value, target)
        is_narrow = kind in ("i8", "i32")
        item = self.op(f"trunc {value.typed} to {kind}") if is_narrow else value.registers[0]
        self.lines.append(f"store {kind} {item}, ptr {address}")

    def _as(self, typ: Type, value: Value, node: ast.AST) -> Value:
        if (typ, value.type) == (FLOAT, INT):
            return Value(FLOAT, (self.real(value),))
        return value if value.type == typ else self.fail(node, "is given values of two types")
