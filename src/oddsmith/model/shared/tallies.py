"""Finds the shared variables that games add to but never read, such as a count of wins."""

import ast
import re
from argparse import Namespace
from collections import defaultdict
from operator import attrgetter
from types import BuiltinMethodType, FunctionType, SimpleNamespace
from typing import Any

from oddsmith.model.code.additions import addition
from oddsmith.model.code.mentions import names_in
from oddsmith.model.code.source import peek_source
from oddsmith.model.code.syntax import walk
from oddsmith.model.shared.reach import Reach

ANY_ATTRIBUTE = "*"
_FRESH = (ast.Constant, ast.List, ast.Dict, ast.Tuple, ast.UnaryOp)


def find_tallies(reach: Reach) -> dict[str, FunctionType]:
    """The name of each tally, with a function that writes to it."""
    shared = {cell.key for cell in reach.cells}.union(*reach.names.values())
    written: dict[str, FunctionType] = {}
    read: set[str] = set()
    attributes: set[str] = set()
    indirect = {
        word for value in reach.values if type(value) is attrgetter for word in _words(repr(value))
    }
    texts = [cell.get() for cell in reach.cells]
    texts += [value.__self__ for value in reach.values if type(value) is BuiltinMethodType]
    indirect.update(*(_words(text) for text in texts if isinstance(text, str)))
    ways: defaultdict[str, set[str]] = defaultdict(set)
    catches = False
    own = {word for function in reach.functions for word in reach.names[id(function)]}
    for function in reach.functions:
        source = peek_source(function)
        if source is None:
            read |= names_in(function)
            continue
        targets = {_tally_target(own, node) for node in ast.walk(source.tree)}
        for node in ast.walk(source.tree):
            if target := _tally_target(own, node):
                name = getattr(target, "id", None) or getattr(target, "attr", "")
                ways[name].add(_way(node))
            catches |= isinstance(node, ast.Try | ast.With)
        attributes |= {node.attr for node in targets if isinstance(node, ast.Attribute)}
        indirect |= names_in_text(source.tree) | _shown_whole(source.tree, reach)
        for node in ast.walk(source.tree):
            if isinstance(node, ast.Name | ast.Attribute):
                name = node.id if isinstance(node, ast.Name) else node.attr
                if node in targets:
                    written.setdefault(name, function)
                elif isinstance(node.ctx, ast.Load):
                    read.add(name)
    read |= {name for name, found in ways.items() if _is_seen(found, catches)}
    read |= attributes if ANY_ATTRIBUTE in indirect else attributes & indirect
    if read & {"getattr", "vars", "globals", "eval", "__dict__", "asdict", "astuple"}:
        return {}
    return {name: written[name] for name in sorted(written.keys() & shared - read)}


def names_in_text(tree: ast.AST) -> set[str]:
    """The attributes that code may read through a string or a pattern."""
    found: set[str] = set()
    prose = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in prose:
            found.update(_words(node.value))
        elif isinstance(node, ast.MatchClass):
            found.update(node.kwd_attrs, [ANY_ATTRIBUTE] if node.patterns else [])
    return found


def _shown_whole(tree: ast.AST, reach: Reach) -> set[str]:
    """The attributes of each namespace that code uses whole, since its text and `==` read them."""
    owners = {node.value for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    loose = {
        getattr(node, "id", None) or getattr(node, "attr", "")
        for node in ast.walk(tree)
        if node not in owners
    }
    spaces = [value for value in reach.values if isinstance(value, SimpleNamespace | Namespace)]
    return {word for space in spaces if loose & {*reach.names[id(space)]} for word in vars(space)}


def _way(statement: Any) -> str:
    """How a statement writes: to the "whole" or to an "item", and whether it "lends" an object."""
    if isinstance(statement, ast.Assign):
        target, value = statement.targets[0], statement.value
        made = all(isinstance(part, _FRESH) for part in walk([value]))
        how = "sets" if made else "lends"
    else:
        target, how = getattr(statement, "target", None) or statement.value.func.value, "adds"
    inside = isinstance(target, ast.Subscript) and not isinstance(target.slice, ast.Slice)
    return f"{how} {'item' if inside else 'whole'}"


def _is_seen(ways: set[str], catches: bool) -> bool:
    """Whether writes alone can show what a variable holds, by an error or through another name."""
    by_item = ways & {"adds item", "sets item", "lends item"}
    fails = by_item and (catches or ways - by_item)
    return bool(
        fails or {"lends whole", "adds whole"} <= ways or {"lends item", "adds item"} <= ways
    )


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text[:1000])


def _tally_target(own: set[str], node: ast.AST) -> ast.expr | None:
    """The variable that a statement adds to or overwrites without looking at it."""
    match node:
        case ast.AugAssign(target) | ast.Assign([target]):
            pass
        case ast.Expr(ast.Call(ast.Attribute(target, method))) if addition(node):
            if method in own:
                return None
        case _:
            return None
    while isinstance(target, ast.Subscript):
        target = target.value
    return target
