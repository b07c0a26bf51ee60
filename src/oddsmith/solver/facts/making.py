"""Tells the stores that make an object from those that change one."""

import ast
from itertools import pairwise
from types import CodeType, FunctionType, WrapperDescriptorType

from oddsmith.model.code.mentions import Use, uses
from oddsmith.model.code.source import codes_in, is_generated, peek_source
from oddsmith.model.shared.reach import Reach

_SETTING = frozenset({"__init__", "__post_init__", "__setattr__"})


def later_stores(reach: Reach) -> frozenset[str]:
    """The attributes that are assigned or deleted by name, other than on an object being made."""
    again = makes_again(reach)
    found: list[Use] = []
    for code in (function.__code__ for function in reach.functions):
        makes = code.co_name in ("__init__", "__post_init__") and not again
        found += _beside_own(code) if makes else uses(code)
    return frozenset(use.name for use in found if use.is_attribute and use.rebinds)


def makes_again(reach: Reach) -> bool:
    """Whether the code that sets an object up may be run on one that is already in use."""
    renamed = any(
        isinstance(value := cell.get(), FunctionType | WrapperDescriptorType)
        and value.__name__ in _SETTING
        and cell.key not in _SETTING
        for cell in reach.cells
    )
    return renamed or any(_sets_another(f) for f in reach.functions if not is_generated(f))


def _beside_own(code: CodeType) -> list[Use]:
    """A method's mentions, but for those of its own object's attributes while it runs."""
    own, mentions = code.co_varnames[:1], uses(code)
    selves = {use for use in mentions if use.name in own and not use.is_attribute}
    if any(use.rebinds for use in selves):
        return list(mentions)
    later = [use for inner in [*codes_in(code)][1:] for use in uses(inner)]
    return later + [use for by, use in pairwise(mentions) if not (use.chained and by in selves)]


def _sets_another(function: FunctionType) -> bool:
    """Whether a function may set up, or give a class to, anything but the object being made."""
    source, code = peek_source(function), function.__code__
    if source is None:
        return any(use.name in _SETTING for use in uses(code))
    own = ("super()", *code.co_varnames[:1]) if code.co_name in _SETTING else ()
    nodes = list(ast.walk(source.tree))
    usual = {
        node.func
        for node in nodes
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
        if node.func.attr in _SETTING
        if any(_owner(part) in own for part in (node.func.value, *node.args[:1]))
    }
    return any(
        (node.attr in _SETTING and node not in usual)
        or (node.attr == "__class__" and isinstance(node.ctx, ast.Store))
        if isinstance(node, ast.Attribute)
        else isinstance(node, ast.Constant) and node.value in (*_SETTING, "__class__")
        for node in nodes
    )


def _owner(node: ast.expr) -> str:
    match node:
        case ast.Call(ast.Name("super"), [_, instance]):
            return ast.unparse(instance)
    return ast.unparse(node)
