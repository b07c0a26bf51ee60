"""Writes code that no file has, placed on a line of the script."""

import ast
import warnings
from itertools import pairwise
from types import CellType, CodeType, FunctionType
from typing import Any

from oddsmith.model.code.source import with_tree
from oddsmith.model.code.syntax import clone, walk


def parsed(text: str, like: ast.AST) -> list[ast.stmt]:
    statements = ast.parse(text).body
    for node in (node for statement in statements for node in ast.walk(statement)):
        ast.copy_location(node, like)
    return statements


def expression(text: str, like: ast.AST) -> ast.expr:
    statement: Any = parsed(text, like)[0]
    return statement.value  # type: ignore[no-any-return]


def quietly_compiled(module: ast.Module, file: str) -> CodeType:
    """Python would warn of the script's style each time that a part of it is compiled."""
    with warnings.catch_warnings(action="ignore"):
        return compile(module, file, "exec", dont_inherit=True)


def compiled(tree: ast.FunctionDef, around: list[str], file: str) -> CodeType:
    """The code of a function that takes the variables `around` it from a closure."""
    outer = parsed(f"def outer({', '.join(filter(str.isidentifier, around))}): pass", tree)[0]
    assert isinstance(outer, ast.FunctionDef)
    outer.body = [*parsed("" if around else f"global {tree.name}", tree), tree]
    code = quietly_compiled(ast.Module([outer], []), file)
    for name in ("outer", tree.name):
        code = next(c for c in code.co_consts if isinstance(c, CodeType) and c.co_name == name)
    return with_tree(code, tree)


def closed_over(
    tree: Any, values: dict[str, Any], file: str, space: dict[str, Any]
) -> FunctionType:
    """The function that a definition makes, with these values around it."""
    code = compiled(tree, sorted(values), file)
    closure = tuple(CellType(values[name]) for name in code.co_freevars)
    return FunctionType(code, space, tree.name, None, closure)


def mangled(body: list[ast.stmt], qualname: str) -> list[ast.stmt]:
    """A copy of a method's statements that means the same outside its class: `self._Urn__draw`."""
    body, parts = [clone(statement) for statement in body], qualname.split(".")
    classes = [a for a, b in pairwise(parts) if "<locals>" not in (a, b)]
    for node in walk(body) if classes else ():
        if isinstance(node, ast.Attribute) and node.attr[:2] == "__" != node.attr[-2:]:
            node.attr = f"_{classes[-1].lstrip('_')}{node.attr}"
    return body
