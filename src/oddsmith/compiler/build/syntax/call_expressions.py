"""Call expressions: works out the callee and the arguments, spreading `*` and `**`."""

from __future__ import annotations

import ast
import itertools
from inspect import Parameter, signature
from types import FunctionType
from typing import Any

import numpy as np

from oddsmith.compiler.build import constants, flow
from oddsmith.compiler.build.context import Context
from oddsmith.compiler.build.operations import attributes
from oddsmith.compiler.build.operations.functions import Arguments
from oddsmith.compiler.build.syntax import assignments, comprehensions, printing
from oddsmith.compiler.layout.values import (
    Value,
    fixed,
    is_tuple_record,
    known,
    parts,
    record,
)
from oddsmith.compiler.library.callables import Bound, Keywords, arguments_in
from oddsmith.compiler.library.draws import Draws
from oddsmith.compiler.library.intrinsics import MISSING
from oddsmith.compiler.library.iterables import iterators, reductions
from oddsmith.compiler.refusals import Unsupported
from oddsmith.model.code.effects import Effect, effects_of
from oddsmith.model.code.mentions import signature_of

_SPREAD = {
    id(zip): iterators.transposed,
    id(itertools.chain): iterators.Chain.from_iterable,
    id(min): reductions.least_of_several,
    id(max): reductions.greatest_of_several,
}
"""What stands for `function(*items)` when the number of items varies."""


def call_expression(cx: Context, node: ast.Call) -> Value:
    if not isinstance(node.func, ast.Attribute):
        return _call_with_arguments(cx, cx.evaluate(node.func), node)
    # Each class of receiver gets a call of its own, so that a method meets only its own instances.
    receiver, name = cx.evaluate(node.func.value), node.func.attr
    if printing.is_quiet_log(known(receiver), name, node) or printing.is_idle_set_up(
        known(receiver), node
    ):
        return printing.drop_call(cx, node)
    return flow.split(
        cx,
        receiver,
        lambda one: _call_with_arguments(cx, attributes.attribute(cx, one, name), node),
    )


def _call_with_arguments(cx: Context, callee: Value, node: ast.Call) -> Value:
    function = known(callee)
    if function is print:
        return printing.drop_print(cx, node)
    args: list[Value] = []
    for tree in node.args:
        if isinstance(tree, ast.Starred):
            source = cx.evaluate(tree.value)
            if len(node.args) == 1 and id(function) in _SPREAD and not _has_fixed_length(source):
                callee, args = fixed(_SPREAD[id(function)]), [source]
            else:
                with cx.within(id(tree)):
                    args += _spread(cx, source, _room(callee, node))
        elif function is np.array and isinstance(tree, ast.List) and not tree.elts:
            args.append(record([]))  # known to be empty, which gives the array its type
        elif isinstance(tree, ast.List) and _is_decide(callee) and tree.elts:
            # Options are only read, and a short tuple is made in no memory.
            args.append(cx.evaluate(_as_tuple(cx, tree)))
        elif (inner := _only_listed(cx, tree)) and _ignores_order(function, node):
            args.append(cx.evaluate(inner))
        elif isinstance(tree, ast.ListComp) and _ignores_order(function, node):
            args.append(comprehensions.unordered_list(cx, tree))
        else:
            args.append(cx.evaluate(tree))
    kwargs: Arguments = {}
    for keyword in node.keywords:
        value = cx.evaluate(keyword.value)
        more = {keyword.arg: value} if keyword.arg else _fixed_keywords(cx, value)
        if more is None:
            later = node.keywords[node.keywords.index(keyword) + 1 :]
            named = {*kwargs, *(each.arg for each in later)}
            with cx.within(id(keyword)):
                more = _looked_up(cx, value, _open_parameters(callee, len(args), named))
        if more.keys() & kwargs.keys():
            cx.give_up("an argument is given twice")
        kwargs |= more
    return cx.call(callee, args, kwargs)


def _is_decide(callee: Value) -> bool:
    return callee.type.cls is Bound and known(parts(callee)[0]) is Draws.decide


def _as_tuple(cx: Context, tree: ast.List) -> ast.expr:
    made = ast.copy_location(ast.Tuple(tree.elts, tree.ctx), tree)
    kept: ast.expr = cx.findings.memo.setdefault(("as tuple", tree), made)
    return kept


def _only_listed(cx: Context, tree: ast.expr) -> ast.expr | None:
    """The `set(...)` of `list(set(...))`."""
    match tree:
        case ast.Call(ast.Name() as outer, [ast.Call(ast.Name("set") as inner) as made], []):
            classes = [known(cx.evaluate(name)) for name in (outer, inner)]
            return made if classes[0] is list and classes[1] is set else None
    return None


def _ignores_order(function: Any, node: ast.Call) -> bool:
    has_key = any(keyword.arg in ("key", None) for keyword in node.keywords)
    return len(node.args) == 1 and not has_key and Effect.ORDER_FREE in effects_of(function)


def _has_fixed_length(value: Value) -> bool:
    return is_tuple_record(value) or isinstance(known(value), list | tuple | range | str)


def _room(callee: Value, node: ast.Call) -> int | None:
    """How many items the `*` of a call must hold, if the callee leaves no choice."""
    is_bound = callee.type.cls is Bound
    try:
        parameters = signature_of(known(parts(callee)[0] if is_bound else callee)).parameters
    except (TypeError, ValueError):
        return None
    named = {keyword.arg for keyword in node.keywords}
    open_ = [p for p in parameters.values() if p.name not in named and p.kind < p.KEYWORD_ONLY]
    stars = sum(isinstance(tree, ast.Starred) for tree in node.args)
    if stars > 1 or any(p.default is not p.empty or p.kind is p.VAR_POSITIONAL for p in open_):
        return None
    return max(len(open_) - is_bound - (len(node.args) - 1), 0)


def _spread(cx: Context, value: Value, room: int | None = None) -> list[Value]:
    if is_tuple_record(value):
        return parts(value)
    if _has_fixed_length(value):
        return [constants.constant(cx, item) for item in known(value)]
    if room is not None:
        return parts(flow.split(cx, value, lambda one: assignments.unpack(cx, one, room, None)))
    raise Unsupported(
        "`*` on a sequence whose length is not fixed does not compile", "Pass its items one by one"
    )


def _fixed_keywords(cx: Context, value: Value) -> Arguments | None:
    if Keywords in getattr(value.type.cls, "__mro__", ()):
        return dict(zip(value.type.cls._names, _spread(cx, parts(value)[0]), strict=True))
    if isinstance(mapping := known(value), dict):
        return {name: constants.constant(cx, item) for name, item in mapping.items()}
    return None


def _open_parameters(callee: Value, given: int, named: set[str | None]) -> list[Parameter]:
    """The parameters that a `**` may fill, after `given` arguments and those that are `named`."""
    is_bound = callee.type.cls is Bound
    function = known(parts(callee)[0] if is_bound else callee)
    if isinstance(function, type):
        maker = "__new__" if issubclass(function, tuple) else "__init__"
        function, is_bound = getattr(function, maker), True
    if isinstance(function, FunctionType) and None not in named:
        every = list(signature(function, follow_wrapped=False).parameters.values())
        if not any(p.kind is p.VAR_KEYWORD for p in every):
            placed = [p.name for p in every if p.kind < p.VAR_POSITIONAL][: given + is_bound]
            by_name = [p for p in every if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]
            return [p for p in by_name if p.name not in placed and p.name not in named]
    raise Unsupported("`**` on a dict that changes does not compile here", "Name the arguments")


def _looked_up(cx: Context, table: Value, parameters: list[Parameter]) -> Arguments:
    """A value for each parameter, from a dict whose keys are known only as the game runs."""

    def wanted(parameter: Parameter) -> Value:
        default = parameter.default
        # A dataclass's factory shows here as an object of its module's, which is no value.
        has_none = default is parameter.empty or type(default).__module__ == "dataclasses"
        pair = (parameter.name, MISSING if has_none else default)
        return record([constants.constant(cx, part) for part in pair])

    found = cx.call_library(arguments_in, table, record(list(map(wanted, parameters))))
    return {parameter.name: item for parameter, item in zip(parameters, parts(found), strict=True)}
