"""Drops text that nobody will read: `print`, disabled logging, and an exception's message."""

from __future__ import annotations

import ast
import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from oddsmith.compiler.build.context import Context
from oddsmith.compiler.build.operations import attributes, iteration
from oddsmith.compiler.build.syntax import print_effects
from oddsmith.compiler.layout import types
from oddsmith.compiler.layout.values import NONE, Value, known
from oddsmith.compiler.library.containers import strings
from oddsmith.compiler.refusals import Unsupported

_LEVELS = {"debug": logging.DEBUG, "info": logging.INFO}
_PLAIN = (bool, int, float, str, type(None), tuple, list, dict, set)
_TEXT = {str, type(None)}
_OPTIONS: dict[str | None, set[Any]] = {"sep": _TEXT, "end": _TEXT, "flush": {bool, int}}


def is_quiet_log(receiver: Any, name: str, node: ast.Call) -> bool:
    logger = logging.root if receiver is logging else receiver
    return (
        name in _LEVELS
        and bool(node.args) != any(keyword.arg == "msg" for keyword in node.keywords)
        and type(logger) in (logging.Logger, logging.RootLogger)
        and not logger.isEnabledFor(_LEVELS[name])
    )


def is_idle_set_up(receiver: Any, node: ast.Call) -> bool:
    """Whether this is a `logging.basicConfig` that does nothing, as logging is set up."""
    is_forced = any(keyword.arg == "force" for keyword in node.keywords)
    is_set_up = receiver is logging and getattr(node.func, "attr", "") == "basicConfig"
    return is_set_up and bool(logging.root.handlers) and not is_forced


def drop_call(cx: Context, node: ast.Call) -> Value:
    if any(keyword.arg in ("file", None) for keyword in node.keywords):
        raise Unsupported("printing to a file does not compile", "Return the value instead")
    discard(cx, [*node.args, *(keyword.value for keyword in node.keywords)])
    return NONE


def drop_print(cx: Context, node: ast.Call) -> Value:
    if cx.cuts is None:
        return drop_call(cx, node)
    discard(cx, node.args)
    for keyword in node.keywords:
        kinds = map(attributes.python_class, types.members(cx.evaluate(keyword.value).type))
        if not set(kinds) <= _OPTIONS.get(keyword.arg, set()):
            raise Unsupported("this option of print is not explored in compiled code", "")
    return NONE


def discard(cx: Context, trees: Sequence[ast.expr]) -> None:
    """Work out the values that go into some text, as they may draw or change things."""
    for tree in trees:
        if cx.cuts is not None:
            _discard_surely(cx, tree)
            continue
        if not _is_text(tree):
            is_spread = isinstance(tree, ast.Starred)
            value = cx.evaluate(tree.value if isinstance(tree, ast.Starred) else tree)
            if is_spread and isinstance(value.type, iteration.Lazy):
                iteration.iterate(cx, value, lambda item: print_effects.check_harmless(item.type))
            print_effects.check_harmless(value.type)
            continue
        match tree:
            case ast.JoinedStr(pieces) | ast.Call(ast.Name(), pieces):
                discard(cx, pieces)
            case ast.Call(ast.Attribute(_, "join"), [source]):
                for_each = cx.evaluate(source)
                if isinstance(for_each.type, iteration.Lazy):
                    iteration.iterate(cx, for_each, lambda item: None)
            case ast.Call(_, args, keywords):
                discard(cx, [*args, *(keyword.value for keyword in keywords)])
            case ast.FormattedValue(shown, _, ast.JoinedStr() as layout):
                discard(cx, [shown, layout])
            case ast.FormattedValue(shown) | ast.BinOp(_, ast.Mod(), shown):
                discard(cx, [shown])
            case ast.BinOp(left, _, right):
                for side in (left, right):
                    if _is_text(side):
                        discard(cx, [side])
                    else:
                        cx.call_library(strings.checked, cx.evaluate(side))


def _discard_surely(cx: Context, tree: ast.expr) -> None:
    """An exact answer must not lose even a rare error, so less may be dropped than in sampling."""
    match tree:
        case ast.JoinedStr(pieces):
            discard(cx, pieces)
        case ast.FormattedValue(shown, -1, ast.JoinedStr([ast.Constant(str(layout))])):
            for member in types.members(cx.evaluate(shown).type):
                if not _suits(member.cls, layout):
                    raise Unsupported("this format is not explored in compiled code", "")
        case ast.FormattedValue(shown, _, None):
            _discard_surely(cx, shown)
        case ast.BinOp(left, ast.Add(), right) if _is_surely_text(cx, tree):
            discard(cx, [left, right])
        case ast.Call(ast.Name() as name, [shown], []) if known(cx.evaluate(name)) in (str, repr):
            _discard_surely(cx, shown)
        case _:
            for typ in types.within(cx.evaluate(tree).type):
                cls = attributes.python_class(typ)
                if not isinstance(typ, types.Either) and cls not in _PLAIN:
                    raise Unsupported("printing an object is not explored in compiled code", "")


def _is_surely_text(cx: Context, tree: ast.expr) -> bool:
    """Whether an expression gives a string, going by what its names stand for."""
    match tree:
        case ast.BinOp(left, ast.Add(), right):
            return _is_surely_text(cx, left) and _is_surely_text(cx, right)
        case ast.Call(ast.Name() as name):
            return known(cx.evaluate(name)) in (str, repr)
    return _is_text(tree)


def _suits(cls: Any, layout: str) -> bool:
    """Whether every value of a type can be formatted so."""
    with suppress(ValueError):
        if cls in (bool, int, float, str) and not layout.endswith("c"):
            return format(cls(), layout) is not None
    return False


def _is_text(tree: ast.expr) -> bool:
    """Whether an expression does nothing but put values into words."""
    match tree:
        case ast.BinOp(left, ast.Add(), right):
            return _is_text(left) or _is_text(right)
        case (
            ast.Constant(str())
            | ast.JoinedStr()
            | ast.FormattedValue()
            | ast.Call(ast.Name("str" | "repr"), _, [])
            | ast.Call(ast.Attribute(ast.Constant(str()), "format" | "join"))
            | ast.BinOp(ast.Constant(str()), ast.Mod())
        ):
            return True
    return False
