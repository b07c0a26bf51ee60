"""Tells whether a game could see the keys that earlier games' look-ups left in a `defaultdict`."""

import ast
from types import CodeType, FunctionType
from typing import Any

from oddsmith.model.code.mentions import names_in, uses
from oddsmith.model.code.source import is_generated, look_up, peek_source
from oddsmith.model.shared.reach import Reach


def only_looks_up(reach: Reach, table: Any) -> bool:
    """Whether all that is done with a table, under any name that it is given, is `table[key]`."""
    direct = {cell.key for cell in reach.cells if cell.get() is table}
    # A local variable is met again below, where it is assigned.
    direct.update(
        use.name
        for function in reach.functions
        for use in uses(function.__code__)
        if use.operation.startswith("STORE_FAST")
    )
    inside = any(
        item is table
        for value in reach.values
        if type(value) in (list, tuple, dict)
        for item in (value.values() if type(value) is dict else value)
    )
    # Each name, with the number of subscripts that lead from it to an entry.
    names = [(word, 1 + (inside and word not in direct)) for word in reach.names[id(table)]]
    for word, depth in names:
        for function in reach.functions:
            if word not in names_in(function) or is_generated(function):
                continue
            if not (source := peek_source(function)):
                return False
            parents = {c: n for n in ast.walk(source.tree) for c in ast.iter_child_nodes(n)}
            for mention in parents:
                if _word(mention) == word and isinstance(getattr(mention, "ctx", 0), ast.Load):
                    node, left = mention, depth
                    while left and isinstance(outer := parents[node], ast.Subscript):
                        if outer.value is not node:
                            return False
                        node, left = outer, left - 1
                    aliases = _aliases(reach, function, parents, node) if left else set()
                    if left and not aliases:
                        return False
                    names += [(alias, left) for alias in aliases if (alias, left) not in names]
    return True


def _aliases(reach: Reach, function: FunctionType, parents: dict[Any, Any], node: Any) -> set[str]:
    """The variables, attributes or parameters that a value is handed to, if all are known."""
    match parent := parents[node]:
        case ast.Assign([target]) | ast.AnnAssign(target):
            return {_word(target)} - {""}
        case ast.keyword(str(word)):
            called = _callees(reach, function, parents[parent].func)
            named = [c.co_varnames[: c.co_argcount + c.co_kwonlyargcount] for c, _ in called]
            return {word} if named and all(word in names for names in named) else set()
        case ast.Call(callee, args) if node in args and ast.Starred not in map(type, args):
            called, at = _callees(reach, function, callee), args.index(node)
            named = [code.co_varnames[skipped + at : code.co_argcount] for code, skipped in called]
            return {names[0] for names in named} if all(named) else set()
    return set()


def _callees(reach: Reach, function: FunctionType, callee: ast.expr) -> list[tuple[CodeType, int]]:
    """Each function of the user's that a call may run, and 1 if it is handed `self` first."""
    word = _word(callee)
    if isinstance(callee, ast.Name):
        value = look_up(function, word)
        is_method = isinstance(value, type)
        found = [value.__init__ if is_method else value]
    else:
        is_method = True
        found = [
            vars(kind)[word]
            for kind in reach.values
            if isinstance(kind, type) and word in vars(kind)
        ]
        if any(hasattr(kind, word) for kind in (dict, list, set, str)) or word in _stored(reach):
            return []
    if not all(type(each) is FunctionType and each in reach.functions for each in found):
        return []
    return [(each.__code__, is_method) for each in found]


def _stored(reach: Reach) -> set[str]:
    return {u.name for f in reach.functions for u in uses(f.__code__) if u.rebinds}


def _word(node: ast.AST) -> str:
    return getattr(node, "id", None) or getattr(node, "attr", "")
