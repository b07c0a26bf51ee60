"""Works out while compiling a list comprehension that gives the same items in each game.

Such is the pack that most card games build first: `[(r, s) for r in RANKS for s in "cdhs"]`.
"""

from __future__ import annotations

import ast
import copy
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from oddsmith.compiler.build import constants, frames
from oddsmith.compiler.build.context import Context
from oddsmith.compiler.layout.values import Value, fixed
from oddsmith.model.code import scopes

_MOST_TURNS = 2000
_FUNCTIONS = frozenset(map(id, (range, str, len, abs)))
_SYNTAX = (
    *(ast.comprehension, ast.Name, ast.Constant, ast.Tuple, ast.List, ast.Subscript, ast.Call),
    *(ast.BinOp, ast.Add, ast.Sub, ast.FloorDiv, ast.Mod, ast.UnaryOp, ast.unaryop),
    *(ast.Compare, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn),
    *(ast.IfExp, ast.BoolOp, ast.boolop, ast.JoinedStr, ast.FormattedValue, ast.expr_context),
)
"""On plain values, none of these acts, or makes a value much larger than its operands."""


def copy_of(cx: Context, node: ast.ListComp) -> Value | None:
    """A new list of the items, if they are plain and are made from plain constants alone."""
    if not _is_simple(node):
        return None
    given = {name: frames.known_value(cx, name) for name in sorted(scopes.reads(node))}
    items: list[Any] = []
    memo = cx.findings.memo
    with suppress(Exception):  # the compiled loop will meet the same fault
        if all(id(obj) in _FUNCTIONS or _is_plain(obj, list, range) for obj in given.values()):
            key = (id(node), repr(given))
            items = memo[key] = memo.get(key) or _worked_out(node, given)
    if not (items and all(map(_is_plain, items))):
        return None
    return cx.call(fixed(list), [constants.constant(cx, items)])


def _is_simple(node: ast.ListComp) -> bool:
    parts = [part for part in ast.walk(node) if part is not node]
    sets_item = any(isinstance(p, ast.Subscript) and isinstance(p.ctx, ast.Store) for p in parts)
    return not sets_item and all(isinstance(part, _SYNTAX) for part in parts)


def _is_plain(obj: Any, *more: type) -> bool:
    if type(obj) in (tuple, *more):
        return len(obj) <= _MOST_TURNS and all(_is_plain(item, *more) for item in obj)
    return type(obj) in (int, bool, str, type(None))


def _worked_out(node: ast.ListComp, given: dict[str, Any]) -> list[Any]:
    turns = iter(range(_MOST_TURNS))

    def counted(source: Any) -> Iterator[Any]:
        for item in source:
            next(turns)  # which raises when they run out
            yield item

    tree = copy.deepcopy(node)
    for clause in tree.generators:
        clause.iter = ast.Call(ast.Name("<counted>", ast.Load()), [clause.iter], [])
    code = compile(ast.fix_missing_locations(ast.Expression(tree)), __file__, "eval")
    items: list[Any] = eval(code, {**given, "<counted>": counted})
    return items
