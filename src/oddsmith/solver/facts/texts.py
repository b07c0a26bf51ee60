"""Tells whether the user's `__str__` and the like only put text together, or read it as well."""

import ast
from typing import Any

from oddsmith.model.code.effects import Effect, effects_of, method_effects
from oddsmith.model.code.syntax import parents_in, walk
from oddsmith.solver.facts.classes import SHOWING
from oddsmith.solver.facts.unit import Unit

_JOINING = (ast.JoinedStr, ast.FormattedValue, ast.List, ast.Tuple, ast.ListComp, ast.GeneratorExp)
_RESHAPING = ("upper", "lower", "title", "strip", "rstrip", "replace", "center", "ljust", "rjust")


def reads_its_text(unit: Unit) -> bool:
    """Whether a stand-in's made-up text could decide what a method that shows it goes on to do."""
    survey = unit.survey
    hooks = [survey.functions.get(c) for word in SHOWING for c in survey.hooks.get(word, ())]
    functions = {function for hook in hooks for function in survey.classes.called_by(hook)}
    others = [other for function in functions if (other := unit.other(function))]
    makers: set[str] = set()
    while more := {
        word
        for other in others
        if any(_makes_text(other, node, makers) for node in walk(other.body))
        for word in survey.reach.names[id(other.function)]
        if word not in makers
    }:
        makers |= more
    for other in others:
        parents = parents_in(ast.Module(other.body, []))
        made = [node for node in parents if _makes_text(other, node, makers)]
        if not all(_is_only_joined(other, node, parents, set()) for node in made):
            return True
    return False


def _makes_text(unit: Unit, node: Any, makers: set[str]) -> bool:
    match node:
        case ast.Name(word):
            return word in makers or Effect.SHOWS in effects_of(unit.value_of(node))
        case ast.Attribute(_, word):
            return word in makers or Effect.SHOWS in method_effects(word)
        case ast.BinOp(_, ast.Mod(), right):
            return not isinstance(right, ast.Constant)
    return isinstance(node, ast.FormattedValue)


def _is_only_joined(unit: Unit, node: Any, parents: dict[Any, Any], seen: set[str]) -> bool:
    """Whether a text only becomes part of the one that is returned."""
    match parent := parents[node]:
        case ast.Return():
            return True
        case (
            ast.Assign([ast.Name(word)])
            | ast.AugAssign(ast.Name(word), ast.Add())
            | ast.Call(ast.Attribute(ast.Name(word), "append"))
        ):
            loads = [
                part
                for part in parents
                if type(part) is ast.Name and part.id == word and type(part.ctx) is ast.Load
                if word not in seen and getattr(parents[part], "attr", "") != "append"
            ]
            return all(_is_only_joined(unit, load, parents, seen | {word}) for load in loads)
        case ast.Call(callee):
            joins = getattr(callee, "attr", "") in ("join", "format")
            fine = callee is node or joins or unit.library_name(parent) in ("str", "map")
        case ast.Attribute(_, word):
            fine = word in _RESHAPING
        case ast.Subscript(_, ast.Slice()) | ast.BinOp(_, ast.Add() | ast.Mod()):
            fine = True
        case ast.IfExp(test):
            fine = test is not node
        case _:
            fine = isinstance(parent, _JOINING)
    return fine and _is_only_joined(unit, parent, parents, seen)
