"""Python's meaning of plain arithmetic, on columns of whole numbers and booleans.

Both sides of an `and` or an `if` are worked out for every row. That is safe because nothing here
has a side effect, and whatever could go wrong on any row raises `NotPlain`.
"""

import ast
import operator
from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any

import numpy as np

from oddsmith.solver.facts.unit import Unit
from oddsmith.solver.shortcuts.bulk.games import LARGEST, Column, Columns, NotPlain, Same

_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.LShift: operator.lshift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_LONGEST_SHIFT = 30


class Arithmetic:
    """Works on its own copy of the variables, so a line that fails half way has changed nothing."""

    def __init__(self, unit: Unit, variables: Columns) -> None:
        self.unit, self.variables = unit, dict(variables)

    def run(self, statements: Iterable[ast.stmt]) -> Columns:
        """The variables after the statements."""
        for statement in statements:
            match statement:
                case ast.Assign([ast.Tuple(targets)], ast.Tuple(items)):
                    self._assign(targets, [self.value(item) for item in items])
                case ast.Assign(targets, value):
                    self._assign(targets, [self.value(value)] * len(targets))
                case ast.AugAssign(ast.Name() as target, sign, amount):
                    self._assign([target], [_binary(sign, self.value(target), self.value(amount))])
                case ast.If(test, body, orelse):
                    self._either(self.truth(test), body, orelse)
                case ast.Pass():
                    pass
                case _:
                    raise NotPlain
        return self.variables

    def truth(self, node: ast.expr) -> Column:
        """Where the expression holds. Unlike its value, this may mix numbers with booleans."""
        if isinstance(node, ast.BoolOp):
            join = operator.and_ if isinstance(node.op, ast.And) else operator.or_
            return reduce(join, map(self.truth, node.values))
        return self.value(node).astype(bool, copy=False)

    def value(self, node: ast.expr) -> Column:
        match node:
            case ast.Name(word) if word in self.unit.locals:
                if isinstance(column := self.variables.get(word), np.ndarray | np.generic):
                    return column
            case ast.Name():
                return _constant(self.unit.value_of(node))
            case ast.Constant(constant):
                return _constant(constant)
            case ast.BinOp(left, sign, right):
                return _binary(sign, self.value(left), self.value(right))
            case ast.UnaryOp(ast.Not(), operand):
                return ~self.truth(operand)
            case ast.UnaryOp(ast.USub(), operand):
                return -_whole(self.value(operand))
            case ast.BoolOp(sign, operands):
                return reduce(
                    _both if isinstance(sign, ast.And) else _one, map(self.value, operands)
                )
            case ast.IfExp(test, yes, no):
                return _chosen(self.truth(test), self.value(yes), self.value(no))
            case ast.Compare(left, [ast.In() | ast.NotIn() as sign], [ast.Tuple(items)]) if items:
                wanted = self.value(left)
                found = reduce(operator.or_, (wanted == self.value(item) for item in items))
                return found if isinstance(sign, ast.In) else ~found
            case ast.Compare(left, signs, rights) if all(type(s) in _COMPARISONS for s in signs):
                sides = [self.value(side) for side in (left, *rights)]
                links = zip(signs, sides, sides[1:], strict=False)
                return reduce(operator.and_, (_COMPARISONS[type(s)](a, b) for s, a, b in links))
            case ast.Call(ast.Name() as callee, arguments, []):
                return _called(self.unit.value_of(callee), [self.value(a) for a in arguments])
        raise NotPlain

    def _assign(self, targets: list[ast.expr], values: list[Column]) -> None:
        if len(targets) != len(values):
            raise NotPlain
        for target, value in zip(targets, values, strict=True):
            if not (isinstance(target, ast.Name) and target.id in self.unit.locals):
                raise NotPlain
            self.variables[target.id] = value

    def _either(self, holds: Column, body: list[ast.stmt], orelse: list[ast.stmt]) -> None:
        yes, no = (Arithmetic(self.unit, self.variables).run(block) for block in (body, orelse))
        # A variable that only one side has was dead before the `if`, so it is dead after it too.
        self.variables = {
            word: column if column is no[word] else _chosen(holds, column, no[word])
            for word, column in yes.items()
            if word in no
        }


def _constant(value: Any) -> Column:
    if type(value) is bool:
        return np.bool_(value)
    if type(value) is int and abs(value) <= LARGEST:
        return np.int64(value)
    raise NotPlain


def _whole(column: Column) -> Column:
    return column.astype(np.int64, copy=False)


def _binary(sign: ast.operator, left: Column, right: Column) -> Column:
    if type(sign) not in _OPERATORS:
        raise NotPlain
    operation = _OPERATORS[type(sign)]
    if isinstance(sign, ast.BitAnd | ast.BitOr | ast.BitXor) and left.dtype == right.dtype == bool:
        return operation(left, right)
    left, right = _whole(left), _whole(right)
    if isinstance(sign, ast.FloorDiv | ast.Mod) and not right.all():
        raise NotPlain
    if isinstance(sign, ast.LShift | ast.RShift) and (
        right.min() < 0 or right.max() > _LONGEST_SHIFT
    ):
        raise NotPlain
    result = operation(left, right)
    if np.maximum.reduce(abs(result), None) > LARGEST:
        raise NotPlain
    return result


def _chosen(holds: Column, yes: Column | Same, no: Column | Same) -> Column:
    """Python can tell 1 from True, and a column has one type."""
    if isinstance(yes, Same) or isinstance(no, Same) or yes.dtype != no.dtype:
        raise NotPlain
    return np.where(holds, yes, no)


def _both(left: Column, right: Column) -> Column:
    return _chosen(left, right, left)


def _one(left: Column, right: Column) -> Column:
    return _chosen(left, left, right)


def _called(function: Any, arguments: list[Column]) -> Column:
    if len(arguments) == 1 and (function is abs or function is int):
        return abs(_whole(arguments[0])) if function is abs else _whole(arguments[0])
    if len(arguments) == 1 and function is bool:
        return arguments[0].astype(bool)
    alike = len(arguments) > 1 and len({argument.dtype for argument in arguments}) == 1
    if alike and (function is min or function is max):
        return reduce(np.minimum if function is min else np.maximum, arguments)
    raise NotPlain
