"""Finds a special method that a model asks for by name, of a value that may be a stand-in.

A stand-in's `__lt__` is the whole of `<`, where a real one may decline, and a stand-in has methods
that the real value lacks.
"""

import ast
from collections.abc import Container
from types import FunctionType

from oddsmith.model.code.source import codes_in, look_up, peek_source

_READ_ALIKE = frozenset({"__name__", "__class__", "__members__"})
_CALLED_ALIKE = frozenset(
    {"__len__", "__contains__", "__getitem__", "__setitem__", "__delitem__", "__reversed__"}
    | {"__iter__", "__next__", "__str__", "__repr__"}
)


def is_special(word: str) -> bool:
    """Whether a name is written as Python's special ones are."""
    return word.startswith("__") and word.endswith("__")


def unlike_specials(function: FunctionType, methods: Container[str]) -> set[str]:
    """The special names in `function` that a stand-in may not answer as the real value does.

    `methods` has the qualified names of the user's own.
    """
    codes = list(codes_in(function.__code__))
    named = {word for code in codes for word in code.co_names if is_special(word)} - _READ_ALIKE
    if not (named and (source := peek_source(function))):
        return named
    local = {word for code in codes for word in (*code.co_varnames, *code.co_cellvars)}
    own_class = function.__code__.co_qualname.rpartition(".")[0]

    def is_alike(owner: ast.expr, word: str) -> bool:
        match owner:
            case ast.Call(ast.Name(name)) if name not in local:
                return look_up(function, name) is super
            case ast.Name(name) if name not in local:
                return isinstance(look_up(function, name), type)
            case ast.Name(name):
                return name in codes[0].co_varnames[:1] and f"{own_class}.{word}" in methods
        return False

    nodes = list(ast.walk(source.tree))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    return named & {
        node.attr
        for node in nodes
        if isinstance(node, ast.Attribute)
        and not (node in called and node.attr in _CALLED_ALIKE)
        and not is_alike(node.value, node.attr)
    }
