"""Expressions, in Python's order of evaluation."""

from __future__ import annotations

import ast
from collections.abc import Sequence
from typing import Any

from oddsmith.compiler.build import constants, flow, frames, memory
from oddsmith.compiler.build.context import Context
from oddsmith.compiler.build.operations import (
    attributes,
    comparisons,
    functions,
    iteration,
    operators,
    subscripts,
)
from oddsmith.compiler.build.syntax import call_expressions, comprehensions, constant_lists
from oddsmith.compiler.layout import types
from oddsmith.compiler.layout.types import Row
from oddsmith.compiler.layout.values import (
    FALSE,
    NONE,
    TRUE,
    UNKNOWN,
    Value,
    fixed,
    is_tuple_record,
    known,
    parts,
    record,
)
from oddsmith.compiler.library import intrinsics
from oddsmith.compiler.library.containers import dicts, sequences, sets, strings
from oddsmith.compiler.refusals import Unsupported

_MAX_MIXED = 32


def evaluate(cx: Context, node: ast.expr) -> Value:
    value: Value = frames.visit(cx, node, _HANDLERS)
    return value


def test(cx: Context, node: ast.expr) -> Value:
    """The truth of an expression, without working out which operand it would have given."""
    match node:
        case ast.BoolOp(op, operands):
            return _test_all(cx, operands, isinstance(op, ast.And))
        case ast.UnaryOp(ast.Not(), operand):
            return operators.negation(cx, test(cx, operand))
    value = evaluate(cx, node)
    with cx.within(id(node)):
        return operators.truth(cx, value)


def tuple_of(cx: Context, items: Sequence[Value]) -> Value:
    short = record(items)
    if len(items) <= types.MAX_RECORD:
        return short
    if known(short) is not UNKNOWN:
        return constants.constant(cx, known(short))
    if len({item.type.shape for item in items}) > 1 and len(items) <= _MAX_MIXED:
        return short  # in a row, items with nothing in common would have to share one type
    return cx.convert(short, Row(types.join_all(short.type.inner)))


def _test_all(cx: Context, operands: list[ast.expr], every: bool) -> Value:
    first = test(cx, operands[0])
    if len(operands) == 1:
        return first
    if every:
        return flow.choose(cx, first, lambda: _test_all(cx, operands[1:], every), lambda: FALSE)
    return flow.choose(cx, first, lambda: TRUE, lambda: _test_all(cx, operands[1:], every))


def _bool_op(cx: Context, node: ast.BoolOp, start: int = 0) -> Value:
    value = evaluate(cx, node.values[start])
    if start + 1 == len(node.values):
        return value
    with cx.within(start):
        holds = operators.truth(cx, value)
    arms = [lambda: _bool_op(cx, node, start + 1), lambda: value]
    return flow.choose(cx, holds, *(arms if isinstance(node.op, ast.And) else arms[::-1]))


def _unary(cx: Context, node: ast.UnaryOp) -> Value:
    if isinstance(node.op, ast.Not):
        return test(cx, node)
    name = {ast.USub: "neg", ast.UAdd: "pos", ast.Invert: "invert"}[type(node.op)]
    return operators.unary(cx, name, evaluate(cx, node.operand))


def _binary(cx: Context, node: ast.BinOp) -> Value:
    left, right = evaluate(cx, node.left), evaluate(cx, node.right)
    return operators.binary(cx, operators.NAMES[type(node.op)], left, right)


def _compare(cx: Context, node: ast.Compare, at: int = 0, left: Value | None = None) -> Value:
    left = left or evaluate(cx, node.left)
    op, tree, is_last = node.ops[at], node.comparators[at], at + 1 == len(node.ops)
    searched = is_last and isinstance(op, ast.In | ast.NotIn)
    if searched and isinstance(tree, ast.List | ast.Set) and not _has_star(tree.elts):
        items = [evaluate(cx, item) for item in tree.elts]
        right = tuple_of(cx, items)
        if isinstance(tree, ast.Set) and cx.cuts is not None:  # an exact answer loses no error
            for number, key in enumerate((left, *items)):
                with cx.within(("key", at, number)):
                    comparisons.hash_of(cx, key)
    else:
        right = evaluate(cx, tree)
    with cx.within(at):
        result = comparisons.by_operator(cx, op, left, right)
        if is_last:
            return result
        holds = operators.truth(cx, result)
    return flow.choose(cx, holds, lambda: _compare(cx, node, at + 1, right), lambda: result)


def _if(cx: Context, node: ast.IfExp) -> Value:
    holds = test(cx, node.test)
    return flow.choose(
        cx, holds, lambda: evaluate(cx, node.body), lambda: evaluate(cx, node.orelse)
    )


def _has_star(trees: list[ast.expr]) -> bool:
    return any(isinstance(tree, ast.Starred) for tree in trees)


def _display(cx: Context, node: ast.Tuple | ast.List | ast.Set) -> Value:
    items: list[Value] = []
    growing: Value | None = None  # a list, from the first `*` whose length is not fixed
    for number, tree in enumerate(node.elts):
        starred = isinstance(tree, ast.Starred)
        value = evaluate(cx, tree.value if isinstance(tree, ast.Starred) else tree)
        if growing is None and (not starred or is_tuple_record(value)):
            items += parts(value) if starred else [value]
            continue
        growing = growing or memory.list_of(cx, items)
        with cx.within(number):
            cx.call_library(sequences.push_all if starred else sequences.push, growing, value)
    if isinstance(node, ast.List):
        return growing or memory.list_of(cx, items)
    if isinstance(node, ast.Set):
        return cx.call_library(sets.make_set, growing or tuple_of(cx, items))
    return cx.call_library(intrinsics.frozen, growing) if growing else tuple_of(cx, items)


def _dict(cx: Context, node: ast.Dict) -> Value:
    table = cx.call(fixed(dicts.Dict), [])
    pairs: list[Value] = []

    def flush() -> None:
        if pairs:
            cx.call_library(dicts.put_pairs, table, tuple_of(cx, pairs))
            pairs.clear()

    for key, tree in zip(node.keys, node.values, strict=True):
        if key:
            pairs.append(record([evaluate(cx, key), evaluate(cx, tree)]))
        else:
            flush()
            with cx.within(id(tree)):
                cx.call_library(dicts.put_all, table, evaluate(cx, tree))
    flush()
    return table


def _comprehension(cx: Context, node: ast.ListComp | ast.SetComp | ast.DictComp) -> Value:
    if isinstance(node, ast.ListComp) and (copied := constant_lists.copy_of(cx, node)):
        return copied
    makers: dict[type, Any] = {ast.ListComp: list, ast.SetComp: set, ast.DictComp: dict}
    return cx.call(fixed(makers[type(node)]), [comprehensions.generator(cx, node)])


def _f_string(cx: Context, node: ast.JoinedStr) -> Value:
    pieces = record([evaluate(cx, piece) for piece in node.values])
    return cx.call_library(strings.concatenated, pieces)


def _formatted(cx: Context, node: ast.FormattedValue) -> Value:
    if node.format_spec or node.conversion not in (-1, ord("s")):
        raise Unsupported(
            "a format or !r in an f-string does not compile", "Return the values themselves"
        )
    return cx.call_library(strings.text_of, evaluate(cx, node.value))


def _named(cx: Context, node: ast.NamedExpr) -> Value:
    value = evaluate(cx, node.value)
    frames.write_name(cx, node.target.id, value)
    return value


def _slice(cx: Context, node: ast.Slice) -> Value:
    bounds = [evaluate(cx, tree) if tree else NONE for tree in (node.lower, node.upper, node.step)]
    return record(bounds, sequences.Slice)


def _yield(cx: Context, node: ast.Yield | ast.YieldFrom) -> Value:
    value, consumer = evaluate(cx, node.value) if node.value else NONE, cx.frame.consumer
    assert consumer
    if isinstance(node, ast.Yield):
        consumer(value)
    else:
        iteration.iterate(cx, value, consumer)
    return NONE


_HANDLERS: dict[type, Any] = {
    ast.Constant: lambda cx, node: constants.constant(cx, node.value),
    ast.Name: lambda cx, node: frames.read_name(cx, node.id),
    ast.Attribute: lambda cx, node: attributes.attribute(cx, evaluate(cx, node.value), node.attr),
    ast.Subscript: lambda cx, node: subscripts.get(
        cx, evaluate(cx, node.value), evaluate(cx, node.slice)
    ),
    ast.Call: lambda cx, node: call_expressions.call_expression(cx, node),
    ast.Lambda: lambda cx, node: functions.make_closure(cx, node),
    ast.GeneratorExp: lambda cx, node: comprehensions.generator(cx, node),
    ast.BoolOp: _bool_op,
    ast.UnaryOp: _unary,
    ast.BinOp: _binary,
    ast.Compare: _compare,
    ast.IfExp: _if,
    ast.Dict: _dict,
    ast.JoinedStr: _f_string,
    ast.FormattedValue: _formatted,
    ast.NamedExpr: _named,
    ast.Slice: _slice,
    **dict.fromkeys((ast.Tuple, ast.List, ast.Set), _display),
    **dict.fromkeys((ast.ListComp, ast.SetComp, ast.DictComp), _comprehension),
    **dict.fromkeys((ast.Yield, ast.YieldFrom), _yield),
}
