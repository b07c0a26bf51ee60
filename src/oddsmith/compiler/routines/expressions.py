"""Writes a routine's expressions."""

import ast
from collections.abc import Callable
from types import FunctionType
from typing import Any, NoReturn

from oddsmith.compiler.llvm.code import float_word
from oddsmith.compiler.routines.types import FLOAT, INT, Group, Type, Value, Vector
from oddsmith.model.code.source import place, resolve

_WHOLE = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.LShift: "shl", ast.RShift: "ashr"}
_WHOLE |= {ast.BitAnd: "and", ast.BitOr: "or", ast.BitXor: "xor"}
_REAL = {ast.Add: "fadd", ast.Sub: "fsub", ast.Mult: "fmul", ast.Div: "fdiv"}
_TESTS: dict[type, tuple[str, str]] = {
    ast.Eq: ("eq", "oeq"),
    ast.NotEq: ("ne", "une"),
    ast.Lt: ("slt", "olt"),
    ast.LtE: ("sle", "ole"),
    ast.Gt: ("sgt", "ogt"),
    ast.GtE: ("sge", "oge"),
}

Link = Callable[[FunctionType, tuple[Type, ...]], tuple[str, Type | None]]
"""From a routine and the types of its arguments to its symbol and the type of its result."""


def call_address(address: int, words: Any) -> int:
    """Call the machine code at `address` with the address of a vector. Only a routine can."""
    raise TypeError("call_address() works only in compiled code")


class Expressions:
    """The instructions of one function so far."""

    def __init__(self, function: FunctionType, link: Link) -> None:
        self.function, self._link = function, link
        self.home = function.__code__.co_filename, function.__code__.co_firstlineno
        self.entry: list[str] = []
        self.lines: list[str] = []
        self.variables: dict[str, Value] = {}
        """The registers of each are the addresses of its cells."""
        self._count = 0

    def fail(self, node: Any, what: str = "cannot be in a routine") -> NoReturn:
        where = place(self.home[0], node.lineno)
        raise TypeError(f"{where}: `{ast.unparse(node).splitlines()[0]}` {what}")

    def label(self) -> str:
        self._count += 1
        return f"n{self._count}"

    def op(self, text: str) -> str:
        register = f"%{self.label()}"
        self.lines.append(f"{register} = {text}")
        return register

    def cell(self, kind: str) -> str:
        register = f"%{self.label()}"
        self.entry.append(f"{register} = alloca {kind}")
        return register

    def go(self, target: str, onward: str | None = None) -> None:
        """Jump, and begin the block `onward`."""
        self.lines += [f"br label %{target}", f"{onward or self.label()}:"]

    def branch(self, node: ast.expr, yes: str, no: str, onward: str) -> None:
        """Jump by the truth of an expression, and begin the block `onward`."""
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                self.branch(operand, no, yes, onward)
            case ast.BoolOp(op, [*first, last]):
                for part in first:
                    rest = self.label()
                    ways = (rest, no) if isinstance(op, ast.And) else (yes, rest)
                    self.branch(part, *ways, rest)
                self.branch(last, yes, no, onward)
            case ast.Compare(left, ops, rights):
                before = self.value(left)
                for number, (test, right) in enumerate(zip(ops, rights, strict=True), 1):
                    rest, after = self.label(), self.value(right)
                    ways = (yes, onward) if number == len(ops) else (rest, rest)
                    bit = self.compare(type(test), before, after)
                    self.lines += [f"br i1 {bit}, label %{ways[0]}, label %{no}", f"{ways[1]}:"]
                    before = after
            case _:
                bit = self.compare(ast.NotEq, self.value(node), Value(INT, ("0",)))
                self.lines += [f"br i1 {bit}, label %{yes}, label %{no}", f"{onward}:"]

    def compare(self, test: type, left: Value, right: Value) -> str:
        if left.type == right.type == INT:
            return self.op(f"icmp {_TESTS[test][0]} {left.typed}, {right.registers[0]}")
        return self.op(f"fcmp {_TESTS[test][1]} double {self.real(left)}, {self.real(right)}")

    def real(self, value: Value) -> str:
        if value.type == FLOAT:
            return value.registers[0]
        return self.op(f"sitofp {value.typed} to double")

    def value(self, node: ast.expr) -> Value:
        match node:
            case ast.Name(name) if name in self.variables:
                held = self.variables[name]
                cells = zip(held.type.registers, held.registers, strict=True)
                return Value(held.type, tuple(self.op(f"load {k}, ptr {at}") for k, at in cells))
            case ast.Attribute(owner, name) if not self._is_global(owner):
                return self.field(self.value(owner), name)
            case ast.Constant() | ast.Name() | ast.Attribute():
                return self._number(node)
            case ast.Subscript():
                return self.read(*self.item(node))
            case ast.BinOp(left, op, right):
                return self.arithmetic(node, op, self.value(left), self.value(right))
            case ast.UnaryOp(ast.USub(), operand):
                return self.arithmetic(node, ast.Mult(), Value(INT, ("-1",)), self.value(operand))
            case ast.IfExp(test, then, otherwise):
                return self._either(test, then, otherwise)
            case ast.Compare() | ast.BoolOp() | ast.UnaryOp(ast.Not()):
                return self._either(node, ast.Constant(1), ast.Constant(0))
            case ast.Call(keywords=[]):
                return self.call(node) or self.fail(node, "gives no value")
        return self.fail(node)

    def field(self, group: Value, name: str) -> Value:
        assert isinstance(group.type, Group)
        at = group.type.names.index(name)
        typ, offset = group.type.fields[at], sum(each.words for each in group.type.fields[:at])
        places = [
            self.op(f"getelementptr i64, {group.typed}, i64 {offset + part}")
            for part in range(len(typ.registers))
        ]
        if isinstance(typ, Group):
            return Value(typ, (places[0],))
        cells = zip(typ.registers, places, strict=True)
        return Value(
            typ, tuple(self.op(f"load {k}, ptr {p}, !invariant.load !0") for k, p in cells)
        )

    def item(self, node: ast.Subscript) -> tuple[Vector, str]:
        """The type of the vector, and the address of the item."""
        vector, index = self.value(node.value), self.value(node.slice)
        if not isinstance(vector.type, Vector) or index.type != INT:
            self.fail(node)
        start = f"{vector.type.item}, ptr {vector.registers[0]}"
        return vector.type, self.op(f"getelementptr {start}, {index.typed}")

    def read(self, vector: Vector, address: str) -> Value:
        item = self.op(f"load {vector.item}, ptr {address}")
        if vector.item in ("i8", "i32"):
            item = self.op(
                f"{'zext' if vector.dtype == 'uint8' else 'sext'} {vector.item} {item} to i64"
            )
        return Value(FLOAT if vector.item == "double" else INT, (item,))

    def arithmetic(self, node: ast.AST, op: ast.operator, left: Value, right: Value) -> Value:
        kind, b = type(op), right.registers[0]
        if left.type == right.type == INT and kind in _WHOLE:
            return Value(INT, (self.op(f"{_WHOLE[kind]} {left.typed}, {b}"),))
        if left.type == right.type == INT and kind in (ast.FloorDiv, ast.Mod):  # by a b above 0
            rest = self.op(f"srem {left.typed}, {b}")
            sign = self.op(f"ashr i64 {rest}, 63")
            if kind is ast.Mod:
                return Value(INT, (self.op(f"add i64 {rest}, {self.op(f'and i64 {sign}, {b}')}"),))
            return Value(INT, (self.op(f"add i64 {self.op(f'sdiv {left.typed}, {b}')}, {sign}"),))
        if kind not in _REAL:
            self.fail(node)
        text = f"{_REAL[kind]} double {self.real(left)}, {self.real(right)}"
        return Value(FLOAT, (self.op(text),))

    def call(self, node: ast.Call) -> Value | None:
        callee, args = self._global(node.func), [self.value(arg) for arg in node.args]
        if callee is len:
            return Value(INT, args[0].registers[1:])
        if callee is float:
            return Value(FLOAT, (self.real(args[0]),))
        if callee is int:
            is_whole = args[0].type == INT
            return args[0] if is_whole else Value(INT, (self.op(f"fptosi {args[0].typed} to i64"),))
        if callee is abs:
            opposite = self.arithmetic(node, ast.Sub(), Value(INT, ("0",)), args[0])
            return self._extreme(ast.Gt, [args[0], opposite])
        if callee is min or callee is max:
            return self._extreme(ast.Lt if callee is min else ast.Gt, args)
        if callee is call_address:
            address = self.op(f"inttoptr {args[0].typed} to ptr")
            return Value(INT, (self.op(f"call i64 {address}(ptr {args[1].registers[0]})"),))
        if not isinstance(callee, FunctionType) or len(args) != callee.__code__.co_argcount:
            self.fail(node)
        return self.invoke(callee, args)

    def invoke(self, callee: FunctionType, args: list[Value]) -> Value | None:
        symbol, result = self._link(callee, tuple(arg.type for arg in args))
        text = f"{symbol}({', '.join(arg.typed for arg in args)})"
        if result is None:
            self.lines.append(f"call void {text}")
            return None
        return Value(result, (self.op(f"call {result.registers[0]} {text}"),))

    def _extreme(self, test: type, values: list[Value]) -> Value:
        if any(value.type == FLOAT for value in values):
            values = [Value(FLOAT, (self.real(value),)) for value in values]
        best = values[0]
        for value in values[1:]:
            bit = self.compare(test, value, best)
            best = Value(best.type, (self.op(f"select i1 {bit}, {value.typed}, {best.typed}"),))
        return best

    def _either(self, test: ast.expr, then: ast.expr, otherwise: ast.expr) -> Value:
        yes, no, yes_end, no_end, done = (self.label() for _ in range(5))
        self.branch(test, yes, no, yes)
        first = self.value(then)
        self.go(yes_end, no)
        second = self.value(otherwise)
        typ, arms = FLOAT if FLOAT in (first.type, second.type) else first.type, []
        self.go(no_end, yes_end)
        for value, end, onward in ((first, yes_end, no_end), (second, no_end, done)):
            registers = (self.real(value),) if typ == FLOAT else value.registers
            arms.append([f"[{register}, %{end}]" for register in registers])
            self.go(done, onward)
        columns = zip(typ.registers, *arms, strict=True)
        return Value(typ, tuple(self.op(f"phi {kind} {a}, {b}") for kind, a, b in columns))

    def _is_global(self, node: ast.expr) -> bool:
        if isinstance(node, ast.Attribute):
            return self._is_global(node.value)
        return isinstance(node, ast.Name) and node.id not in self.function.__code__.co_varnames

    def _global(self, node: ast.expr) -> Any:
        if not self._is_global(node):
            self.fail(node, "is read before it has a value")
        if isinstance(node, ast.Attribute):
            return getattr(self._global(node.value), node.attr)
        return resolve(self.function, ast.unparse(node))

    def _number(self, node: ast.expr) -> Value:
        number = node.value if isinstance(node, ast.Constant) else self._global(node)
        if isinstance(number, float):
            return Value(FLOAT, (f"0x{float_word(number) % 2**64:016X}",))
        return Value(INT, (str(int(number)),)) if isinstance(number, int) else self.fail(node)
