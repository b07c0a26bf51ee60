"""Tells whether a game could see the keys that earlier games' look-ups left in a `defaultdict`."""

import ast
from types import FunctionType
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
                    alias = _alias(function, parents[node], node)
                    if left and not alias:
                        return False
                    if left and (alias, left) not in names:
                        names.append((alias, left))
    return True


def _alias(function: FunctionType, parent: ast.AST, node: ast.AST) -> str:
    """The variable, attribute or parameter that a value is handed to, if any."""
    match parent:
        case ast.Assign([target]):
            return _word(target)
        case ast.Call(ast.Name(callee), args) if node in args:
            helper, at = look_up(function, callee), [part is node for part in args].index(True)
            spread = any(isinstance(part, ast.Starred) for part in args)
            if type(helper) is FunctionType and not spread and at < helper.__code__.co_argcount:
                return helper.__code__.co_varnames[at]
    return ""


def _word(node: ast.AST) -> str:
    return getattr(node, "id", None) or getattr(node, "attr", "")
