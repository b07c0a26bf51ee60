"""Builds, walks and copies syntax trees."""

import ast
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

N = TypeVar("N", bound=ast.AST)

COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
SCOPES = (*FUNCTIONS, ast.ClassDef)
LOAD, STORE = ast.Load(), ast.Store()
_NOT_CHILDREN = frozenset({"ctx", "op", "ops", "id", "attr", "kind", "type_comment"})
_LEAVES = frozenset({ast.Name, ast.Constant})
_fields: dict[type, tuple[str, ...]] = {ast.Constant: ()}


def child_fields(node: ast.AST) -> tuple[str, ...]:
    """The fields of a node that can hold other nodes."""
    kind = type(node)
    if kind not in _fields:
        _fields[kind] = tuple(field for field in kind._fields if field not in _NOT_CHILDREN)
    return _fields[kind]


def children(node: ast.AST) -> list[Any]:
    """The nodes directly inside `node`."""
    found = []
    for field in _fields.get(type(node)) or child_fields(node):
        value = getattr(node, field, None)
        if type(value) is list:
            for item in value:
                if isinstance(item, ast.AST):
                    found.append(item)
        elif isinstance(value, ast.AST):
            found.append(value)
    return found


def parents_in(top: ast.AST) -> dict[Any, Any]:
    """The parent of each node inside `top`."""
    return {child: node for node in walk([top]) for child in children(node)}


def walk(nodes: Iterable[ast.AST], stop: tuple[type, ...] = ()) -> list[Any]:
    """The nodes and all inside them, but for what is inside those of the `stop` types."""
    found = list(nodes)
    for node in found:
        if type(node) not in _LEAVES and not (stop and isinstance(node, stop)):
            found += children(node)
    return found


def rewrite(node: N, change: Callable[[Any], Any]) -> N:
    """Replace each node directly inside `node` by `change` of it; a statement by any number."""
    for field in child_fields(node):
        value = getattr(node, field, None)
        if type(value) is list:
            items: list[Any] = []
            for item in value:
                new = change(item) if isinstance(item, ast.AST) else item
                items += new if type(new) is list else [new]
            if value and not items:
                items = [ast.copy_location(ast.Pass(), value[0])]
            setattr(node, field, items)
        elif isinstance(value, ast.AST):
            setattr(node, field, change(value))
    return node


def clone(node: N) -> N:
    """A deep copy."""
    twin: N = type(node).__new__(type(node))
    vars(twin).update(vars(node))
    rewrite(twin, clone)
    return twin


def blocks(statement: ast.stmt) -> Iterator[list[ast.stmt]]:
    """The lists of statements that belong to a compound statement, but not to a definition."""
    if isinstance(statement, SCOPES):
        return
    for part in (statement, *getattr(statement, "handlers", ()), *getattr(statement, "cases", ())):
        for field in ("body", "orelse", "finalbody"):
            if block := getattr(part, field, None):
                yield block


def statements_in(body: Iterable[ast.stmt]) -> list[Any]:
    """The statements of `body`, at any depth."""
    found = list(body)
    for statement in found:
        for block in blocks(statement):
            found += block
    return found


def placed(node: N, like: Any) -> N:
    """`node`, with the place of `like` for each part that has none."""
    if "lineno" in node._attributes:
        if hasattr(node, "lineno"):
            return node
        ast.copy_location(node, like)
    for child in children(node):
        placed(child, like)
    return node


def mark(node: ast.AST, **facts: Any) -> None:
    """Note facts on a node, for a later pass."""
    vars(node).update(facts)


def name(identifier: str) -> ast.Name:
    return ast.Name(identifier, LOAD)


def call(function: str | ast.expr, *args: ast.expr) -> ast.Call:
    return ast.Call(name(function) if isinstance(function, str) else function, list(args), [])


def assign(target: str | ast.expr, value: ast.expr, like: Any) -> ast.stmt:
    stored = ast.Name(target, STORE) if isinstance(target, str) else target
    return placed(ast.Assign([stored], value), like)


def branch(test: ast.expr, body: list[ast.stmt], orelse: list[ast.stmt], like: Any) -> ast.stmt:
    return placed(ast.If(test, body or [ast.Pass()], orelse), like)


def negated(test: ast.expr) -> ast.expr:
    return ast.UnaryOp(ast.Not(), test)


def is_same(a: ast.expr, b: ast.expr) -> ast.expr:
    return ast.Compare(a, [ast.Is()], [b])


def arguments(names: Iterable[str]) -> ast.arguments:
    return ast.arguments([], [ast.arg(name) for name in names], None, [], [], None, [])
