"""Proves that an expression changes nothing and draws nothing, so its order cannot matter."""

import ast
from inspect import CO_GENERATOR
from types import FunctionType
from typing import Any

from oddsmith.model.code.cells import ABSENT
from oddsmith.model.code.effects import Effect, effects_of, method_effects
from oddsmith.model.code.source import is_generated
from oddsmith.model.code.syntax import children, walk
from oddsmith.solver.facts.classes import SHOWING
from oddsmith.solver.facts.constants import known_value, numeric_variables
from oddsmith.solver.facts.iteration import gone_through, uses_up
from oddsmith.solver.facts.unit import Unit

# Only a store, a call or a `with` runs these, and none of those is taken for pure.
_NEVER_IMPLIED = frozenset(
    {"__setitem__", "__delitem__", "__setattr__", "__delattr__", "__call__", "__next__"}
    | {"__iadd__", "__isub__", "__enter__", "__exit__", "__copy__", "__deepcopy__"}
)
_LOOKING = (
    *(ast.Constant, ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.Compare, ast.IfExp, ast.Slice),
    *(ast.Tuple, ast.List, ast.Set, ast.Dict, ast.Starred, ast.JoinedStr, ast.FormattedValue),
    *(ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.comprehension, ast.keyword),
    *(ast.Lambda, ast.arguments, ast.arg, ast.Name, ast.Attribute, ast.Subscript, ast.Call),
    *(ast.Return, ast.Expr, ast.Assign, ast.AnnAssign, ast.AugAssign, ast.If, ast.For, ast.While),
    *(ast.Break, ast.Continue, ast.Pass, ast.Raise, ast.Assert, ast.Try, ast.ExceptHandler),
    *(ast.Match, ast.match_case, ast.pattern),
)
_ITERATING = frozenset({"pool", "deal", "elements", "from_iterable", "flat"})
_DEEPEST = 4


def is_pure(unit: Unit, *nodes: ast.AST) -> bool:
    """Whether `nodes` only look at things, as do the properties and operators that they may run."""
    acting = acting_hooks(unit)
    return not operators_act(unit) and _only_looks(unit, list(nodes), acting, 0)


def runs_code_unseen(unit: Unit) -> bool:
    """Whether a statement with no call in it may run code of the user's that changes something."""
    survey = unit.survey
    pauses = any(
        code.co_flags & CO_GENERATOR
        for codes in survey.defined.values()
        for code in codes
        if code.co_name != "<genexpr>"
    )
    return bool(
        acting_hooks(unit)
        or survey.hooks.keys() & _NEVER_IMPLIED
        or survey.lookups_have_effects  # a factory, or the making of an exception
        or pauses
        or _keeps_iterators(unit)
    )


def operators_act(unit: Unit) -> bool:
    """Whether a comparison, a truth test or the like may change something or draw."""
    return any(word.startswith("__") for word in acting_hooks(unit) - SHOWING)


def acting_hooks(unit: Unit) -> frozenset[str]:
    """The user's properties and special methods that are not proved to be pure."""
    context = unit.context
    if context.acting is None:
        hooks = {w: codes for w, codes in context.survey.hooks.items() if w not in _NEVER_IMPLIED}
        acting = context.survey.descriptors.intersection(context.survey.reach.mentioned) - {*hooks}
        while more := {
            word
            for word, codes in hooks.items()
            if word not in acting and not all(_is_pure_hook(unit, c, acting) for c in codes)
        }:
            acting |= more
        context.acting = acting
    return context.acting


def may_fail(node: ast.AST) -> bool:
    """Whether an expression looks something up or divides by what may be zero."""
    return any(
        isinstance(part, ast.Subscript | ast.Call | ast.Attribute)
        or (
            isinstance(part, ast.BinOp)
            and isinstance(part.op, ast.Div | ast.FloorDiv | ast.Mod)
            and not isinstance(part.right, ast.Constant)
        )
        for part in walk([node])
    )


def _callees(unit: Unit, node: ast.Call) -> list[Unit] | None:
    """The user's functions that a call may run, unless it may run anything else."""
    survey = unit.survey
    functions: list[Any] = [unit.value_of(node.func)]
    if functions[0] is ABSENT and isinstance(node.func, ast.Attribute):
        word = node.func.attr
        built_in = method_effects(word) or hasattr(list, word) or hasattr(dict, word)
        if survey.reflects or word in survey.stored or word in survey.descriptors or built_in:
            return None
        functions = [survey.functions.get(code) for code in survey.defined.get(word, ())]
    units = [unit.other(f) if isinstance(f, FunctionType) else None for f in functions]
    return [other for other in units if other] if units and all(units) else None


def _is_pure_hook(unit: Unit, code: Any, acting: frozenset[str]) -> bool:
    function = unit.survey.functions.get(code)
    other = function and unit.other(function)
    if not other:
        return False
    match code.co_name, other.body[-1:]:
        case "__iter__", [ast.Return(ast.Call(_, [items]) as made)] if (
            other.library_name(made) == "iter"
        ):
            return _only_looks(other, [*other.body[:-1], items], acting, 1)
        case "__iter__", [ast.Expr(ast.YieldFrom(items))]:
            return _only_looks(other, [*other.body[:-1], items], acting, 1)
    return _only_looks(other, list(other.body), acting, 1)


def _only_looks(unit: Unit, nodes: list[Any], acting: frozenset[str], depth: int) -> bool:
    text_acts = not acting.isdisjoint(SHOWING)
    for node in walk(nodes):
        match node:
            case ast.Attribute(ctx=ast.Store()) | ast.Subscript(ctx=ast.Store()):
                return False
            case ast.Attribute(_, word) if word in acting:
                return False
            case ast.MatchClass() if acting:
                return False
            case ast.AugAssign(ast.Name(variable)) if not _is_total(unit, variable):
                return False
            case ast.FormattedValue() | ast.BinOp(ast.Constant(str()), ast.Mod()) if text_acts:
                return False
            case ast.Call() if not _is_pure_call(unit, node, acting, depth):
                return False
        if not isinstance(node, _LOOKING) or _may_use_up(unit, node):
            return False
    return True


def _is_total(unit: Unit, variable: str) -> bool:
    """Whether a variable starts as a number or a text, and cannot become a changing object."""
    own = variable in numeric_variables(unit) | numeric_variables(unit, str)
    return own and not unit.survey.hooks.keys() & {"__iadd__", "__isub__"}


def _is_pure_call(unit: Unit, node: ast.Call, acting: frozenset[str], depth: int) -> bool:
    if unit.is_named_for_drawing(node):
        return False
    if Effect.PURE in (effects := unit.effects(node)):
        keys = [part.value for part in node.keywords if part.arg in ("key", None)]
        shows = Effect.SHOWS in effects and not acting.isdisjoint(SHOWING)
        reaches = Effect.REFLECTS in effects and acting
        return not (shows or reaches) and all(isinstance(key, ast.Lambda) for key in keys)
    callee = unit.value_of(node.func)
    if isinstance(callee, type) and issubclass(callee, Exception):
        return callee.__module__ == "builtins"
    inner = _callees(unit, node) if depth < _DEEPEST else None
    return bool(inner) and all(
        _only_looks(other, list(other.body), acting, depth + 1) for other in inner or ()
    )


def _may_use_up(unit: Unit, node: Any) -> bool:
    """Whether `node` goes through something that may be an iterator with a life of its own."""
    return any(
        not isinstance(part, ast.Constant | ast.Tuple | ast.List | ast.Set | ast.GeneratorExp)
        and not unit.library_name(part)
        and known_value(unit, part) is ABSENT
        and _keeps_iterators(unit)
        for part in gone_through(unit, node)
    )


def _keeps_iterators(unit: Unit) -> bool:
    """Whether any code of the model makes an iterator, and does not go through it on the spot."""
    context, survey = unit.context, unit.survey
    if context.keeps_iterators is None:
        written = [function for function in survey.functions.values() if not is_generated(function)]
        others = [unit.other(function) for function in written if function.__name__ != "__iter__"]
        context.keeps_iterators = (
            bool(survey.unknown or survey.holds_iterators or "__next__" in survey.defined)
            or not all(others)
            or any(_lets_one_go(other) for other in others if other)
        )
    return context.keeps_iterators


def _lets_one_go(unit: Unit) -> bool:
    """Whether an iterator, or a way to make one, is anywhere but where it is used up."""
    parents = {node: parent for parent in walk(unit.body) for node in children(parent)}
    for node, parent in parents.items():
        if isinstance(node, ast.GeneratorExp):
            made = node
        elif not _makes_iterators(unit, node) or _makes_iterators(unit, parent):
            continue
        elif getattr(parent, "func", None) is node and unit.library_name(parent) != "groupby":
            made = parent
        else:
            return True
        if not uses_up(unit, parents[made], made):
            return True
    return False


def _makes_iterators(unit: Unit, node: ast.AST) -> bool:
    if not isinstance(node, ast.Name | ast.Attribute):
        return False
    word = node.id if isinstance(node, ast.Name) else node.attr
    return (
        Effect.LAZY in effects_of(unit.value_of(node))
        or (isinstance(node, ast.Attribute) and word in _ITERATING)
        or any(code.co_flags & CO_GENERATOR for code in unit.survey.defined.get(word, ()))
    )
