"""Reads a loop as trials where the script has no others, though it does not look like them."""

import ast
from dataclasses import replace
from typing import Any

from oddsmith.model.code import scopes
from oddsmith.model.code.syntax import SCOPES, clone, placed, rewrite, walk
from oddsmith.script.source.additions import added
from oddsmith.script.source.loops import Loop
from oddsmith.script.source.outline import Outline, base_of, mentioned, stored_into
from oddsmith.script.source.statements import called_name

_PRINTED = "printed"


def lone_loop(outline: Outline, loops: list[Loop]) -> Loop | None:
    """The loop with every draw, if its rounds only print, or count what is then only printed."""
    draws = set(outline.draws_in([outline.module]))
    for loop in loops:
        if draws <= set(outline.draws_in(outline.reached(loop.node))):
            steps = [step for node in walk(loop.body) if (step := added(node))]
            if not steps:
                return _printing(loop, outline)
            counts = all(ast.unparse(amount) == "1" for _, amount in steps)
            names = {base_of(target) for target, _ in steps}
            counts = counts or _only_counted(names, loop, outline)
            shown = _only_printed(names, loop, outline)
            return replace(loop, averaged=True) if counts and shown else None
    return None


def _only_counted(names: set[str], loop: Loop, outline: Outline) -> bool:
    """Whether these are lists of results, of which the script only asks how often each occurs."""
    nodes = walk([loop.owner or outline.module])
    calls = [n for n in nodes if isinstance(n, ast.Call)]
    counted = {getattr(c.func, "value", None) for c in calls if called_name(c) == "count"}
    counted |= {a for c in calls if called_name(c) in ("Counter", "len") for a in c.args}
    after = loop.node.end_lineno or loop.line
    uses = {n for n in nodes if isinstance(n, ast.Name) and n.id in names and n.lineno > after}
    return bool(uses) and uses <= counted


def _only_printed(names: set[str], loop: Loop, outline: Outline) -> bool:
    after = loop.node.end_lineno or loop.line
    later = [n for n in walk([loop.owner or outline.module]) if getattr(n, "lineno", 0) > after]
    shown = set(walk(n for n in later if isinstance(n, ast.Call) and called_name(n) == "print"))
    shown -= set(walk(n for n in later if isinstance(n, ast.Compare | ast.IfExp)))
    return all(n in shown for n in later if isinstance(n, ast.Name) and n.id in names)


def _printing(loop: Loop, outline: Outline) -> Loop | None:
    """The loop with an append for each print: of the values that vary, or of a branch's text."""
    own = {*scopes.writes(*loop.body)} - {loop.index}
    if any(map(stored_into, loop.body)) or _PRINTED in mentioned(outline.module):
        return None

    def parts(shown: ast.expr) -> list[ast.expr]:
        match shown:
            case (
                ast.JoinedStr(inner)
                | ast.Call(ast.Attribute(ast.Constant(), "format") | ast.Name("str"), inner)
                | ast.BinOp(ast.Constant(str()), ast.Mod(), ast.Tuple(inner))
            ):
                return [part for each in inner for part in parts(each)]
            case ast.FormattedValue(value):
                return parts(value)
            case ast.BinOp(left, ast.Add() | ast.Mod(), right) if _has_text(shown):
                return parts(left) + parts(right)
        return [shown]

    def change(node: Any, branched: bool = False) -> Any:
        match node:
            case ast.Expr(ast.Call(_, args) as call) if called_name(call) in ("print", "write"):
                shown = [part for each in args for part in parts(each)]
                items = [x for x in shown if mentioned(x) & own or outline.draws(x)]
                if not items and branched:
                    text = "".join(str(x.value) for x in shown if isinstance(x, ast.Constant))
                    items = [ast.Constant(text.strip())]
                item = items[0] if len(items) == 1 else ast.Tuple(items, ast.Load())
                append = ast.Attribute(ast.Name(_PRINTED, ast.Load()), "append", ast.Load())
                return placed(ast.Expr(ast.Call(append, [item], [])), node) if items else node
        inside = branched or isinstance(node, ast.If | ast.Match)
        return node if isinstance(node, SCOPES) else rewrite(node, lambda n: change(n, inside))

    body = [change(clone(statement)) for statement in loop.body]
    prints = _PRINTED in mentioned(*body)
    return replace(loop, body=body, gathers=_PRINTED, averaged=True) if prints else None


def _has_text(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return _has_text(node.left) or _has_text(node.right)
    return isinstance(node, ast.JoinedStr) or isinstance(getattr(node, "value", 0), str)
