"""Which variables a piece of syntax reads and writes, with Python's rules of scope."""

import ast
from collections.abc import Iterable
from typing import Any

from oddsmith.model.code.syntax import COMPREHENSIONS, FUNCTIONS, SCOPES, children, walk

_NESTED = (*SCOPES, *COMPREHENSIONS)


def reads(*nodes: ast.AST) -> set[str]:
    """The names that `nodes` may read from the scope that they are in."""
    found = set()
    for node in walk(nodes, _NESTED):
        kind = type(node)
        if kind is ast.Name:
            if type(node.ctx) is not ast.Store:
                found.add(node.id)
        elif kind is ast.AugAssign:
            if type(node.target) is ast.Name:
                found.add(node.target.id)
        elif kind in _NESTED:
            found |= reads(*outside(node)) | captures(node)
    return found


def writes(*nodes: ast.AST) -> list[str]:
    """The names that `nodes` may bind in the scope that they are in, once for each binding."""
    found = []
    for node in walk(nodes, (*SCOPES, ast.comprehension)):
        kind = type(node)
        if kind is ast.Name:
            if type(node.ctx) is not ast.Load:
                found.append(node.id)
        elif kind is ast.comprehension:
            found += writes(*node.ifs)
        elif kind is ast.alias:
            found.append(node.asname or node.name.partition(".")[0])
        elif kind is ast.MatchMapping:
            found += [node.rest] if node.rest else []
        elif kind is not ast.Lambda and isinstance(getattr(node, "name", None), str):
            found.append(node.name)
    return found


def unnamed_writes(*nodes: ast.AST) -> set[str]:
    """The names that are bound with no `ast.Name` to show it, as by a `case` or an `import`."""
    found = set()
    for node in walk(nodes, SCOPES):
        if isinstance(node, ast.alias):
            found.update(writes(node))
        elif isinstance(word := getattr(node, "name", None) or getattr(node, "rest", None), str):
            found.add(word)
    return found


def outside(scope: Any) -> list[ast.expr]:
    """The parts of a function, class or comprehension that are evaluated where it is written."""
    if isinstance(scope, COMPREHENSIONS):
        return [scope.generators[0].iter]
    decorators: list[ast.expr] = getattr(scope, "decorator_list", [])
    if isinstance(scope, ast.ClassDef):
        return [*decorators, *scope.bases, *(keyword.value for keyword in scope.keywords)]
    return [*decorators, *scope.args.defaults, *filter(None, scope.args.kw_defaults)]


def bound_by(scope: Any) -> set[str]:
    """The names that are a nested scope's own."""
    if isinstance(scope, COMPREHENSIONS):
        return set(writes(*(part.target for part in scope.generators)))
    body = _body(scope)
    own = {*writes(*body), *declared(body, ast.Global)}
    if isinstance(scope, FUNCTIONS):
        own.update(node.arg for node in children(scope.args) if isinstance(node, ast.arg))
        return own - declared(body, ast.Nonlocal)
    return set()  # the methods of a class do not see its names


def captures(scope: Any) -> set[str]:
    """The names that the inside of a function, class or comprehension takes from around it."""
    if isinstance(scope, COMPREHENSIONS):
        first, *rest = scope.generators
        parts = [child for child in children(scope) if child is not first]
        return reads(*parts, first.target, *first.ifs, *rest) - bound_by(scope)
    body = _body(scope)
    return (reads(*body) | declared(body, ast.Nonlocal)) - bound_by(scope)


def declared(body: Iterable[ast.AST], kind: type[ast.Global | ast.Nonlocal]) -> set[str]:
    """The names in the `global` or the `nonlocal` statements of a function's body."""
    nodes = walk(body, (*SCOPES, ast.expr))
    return {name for node in nodes if isinstance(node, kind) for name in node.names}


def _body(scope: Any) -> list[ast.AST]:
    return [scope.body] if isinstance(scope, ast.Lambda) else list(scope.body)
