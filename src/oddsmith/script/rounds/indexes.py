"""Rewrites the harmless uses of a trial loop's index, so that any which is left is a true one."""

import ast
from collections.abc import Callable
from itertools import takewhile
from typing import Any

from oddsmith.model.code import scopes
from oddsmith.model.code.syntax import clone, placed, rewrite, walk
from oddsmith.model.shared.reach import is_array
from oddsmith.script.rounds.asides import without
from oddsmith.script.rounds.tallies import Tally, arguments_in
from oddsmith.script.rounds.unknown import Unavailable
from oddsmith.script.source.additions import added, holder
from oddsmith.script.source.outline import base_of
from oddsmith.script.source.statements import called_name

_SEEDS = ("Random", "default_rng", "RandomState")


def plain_records(body: list[ast.stmt], index: str) -> list[ast.stmt]:
    """A copy in which records have no round numbers, and `np.append` is a list's `append`."""
    steps = [n for n in walk(body) if (step := added(n)) and ast.unparse(step[0]) == index]
    mentions = {n for n in walk(body) if getattr(n, "id", "") == index} - set(walk(steps))
    # `i += 1` does nothing in a `for`, unless the round goes on to read it.
    if steps and mentions <= set(walk(takewhile(lambda s: {*steps}.isdisjoint(walk([s])), body))):
        idle = set(map(ast.unparse, steps))
        body = without(body, lambda statement: ast.unparse(statement) in idle)
    own = index not in scopes.writes(*body)

    def change(node: Any) -> Any:
        match node:
            case ast.Assign(
                [ast.Name(name)], ast.Call(ast.Attribute(_, "append"), [ast.Name(old), item])
            ):
                if name == old:
                    method = ast.Attribute(ast.Name(name, ast.Load()), "append", ast.Load())
                    return change(placed(ast.Expr(ast.Call(method, [item], [])), node))
            case ast.Expr(ast.Call(_, seeds) as call) if called_name(call) == "seed":
                if not seeds or (own and index in scopes.reads(*seeds)):
                    return ast.copy_location(ast.Pass(), node)
            case ast.Expr(ast.Call(ast.Attribute(_, "append"), [record]) as call) if own:
                if isinstance(record, ast.Tuple | ast.List):
                    kept = [part for part in record.elts if not _is_numbering(part, index)]
                    if kept and len(kept) < len(record.elts):
                        record.elts = kept
                        call.args = kept if len(kept) == 1 else [record]
                elif isinstance(record, ast.Dict):
                    pairs = zip(record.keys, record.values, strict=True)
                    rest = [(k, v) for k, v in pairs if not _is_numbering(v, index)]
                    record.keys, record.values = [k for k, _ in rest], [v for _, v in rest]
        return rewrite(node, change)

    return [change(clone(statement)) for statement in body]


def keep_ends_of_paths(body: list[ast.stmt]) -> set[str]:
    """Make `paths.append(path)` keep the last item, where `path` follows a value as it moves."""
    nodes = walk(body)
    moving = {
        n.target.id
        for n in nodes
        if isinstance(n, ast.AugAssign) and isinstance(n.target, ast.Name)
    }
    moving.update(
        *(scopes.reads(n) & {*scopes.writes(n)} for n in nodes if isinstance(n, ast.Assign))
    )
    appends = [
        n for n in nodes if isinstance(n, ast.Call) and called_name(n) == "append" and n.args
    ]
    looped = set(walk(n for n in nodes if isinstance(n, ast.For | ast.While)))
    lasts = {ast.unparse(n) for n in looped if isinstance(n, ast.Subscript)}
    paths = {
        name
        for call in appends
        if call in looped and (name := base_of(call)) in scopes.writes(*body)
        if ast.unparse(call.args[0]) in moving or f"{name}[-1]" in lasts
    }
    found = set()
    for call in appends:
        name = base_of(call)
        alone = sum(getattr(node, "id", "") == name for node in nodes) == 1
        if alone and call not in looped and ast.unparse(call.args[0]) in paths:
            last = ast.Subscript(call.args[0], ast.Constant(-1), ast.Load())
            call.args = [placed(last, call)]
            found.add(name)
    return found


def number_nothing(body: list[ast.stmt], index: str, helpers: list[ast.FunctionDef]) -> None:
    """Take the round's number from each helper that only shows it, or only seeds with it."""
    idle: dict[ast.AST, int | None] = {}
    for argument, helper, parameter in arguments_in(body, helpers):
        numbers = [n for n in walk([argument]) if getattr(n, "id", "") == index]
        nodes = walk(helper.body)
        calls = [n for n in nodes if isinstance(n, ast.Call) and called_name(n) in _SEEDS]
        reads = {n for n in nodes if getattr(n, "id", "") == parameter}
        if not numbers or any(isinstance(n, ast.Call | ast.NamedExpr) for n in walk([argument])):
            continue
        if not reads:
            idle |= dict.fromkeys(numbers, 1)
        elif reads <= {seed for call in calls for seed in call.args} and _differs(argument, index):
            idle[argument] = None

    def change(node: Any) -> Any:
        return placed(ast.Constant(idle[node]), node) if node in idle else rewrite(node, change)

    body[:] = map(change, body)


def take_slots(
    body: list[ast.stmt], index: str, value_of: Callable[[ast.expr], Any]
) -> list[Tally]:
    """Turn `results[i]` into a variable, where a round has nothing to do with the other items."""
    if index in scopes.writes(*body):
        return []
    nodes = walk(body)
    slots: dict[str, list[ast.Subscript]] = {}
    for node in nodes:
        if isinstance(node, ast.Subscript) and any(
            _is_numbering(key, index) for key in _keys(node)
        ):
            slots.setdefault(ast.unparse(node.value), []).append(node)
    stores = [n for n in nodes if isinstance(n, ast.Subscript) and isinstance(n.ctx, ast.Store)]
    filled = {ast.unparse(holder(node)[0]) for node in stores}
    tallies: list[Tally] = []
    new = {}
    for name, items in slots.items():
        everywhere = [
            n for n in nodes if type(n) is type(items[0].value) and ast.unparse(n) == name
        ]
        forms = {
            (at, ast.unparse(key))
            for n in items
            for at, key in enumerate(_keys(n))
            if index in scopes.reads(key)
        }
        if name not in filled or len(everywhere) > len(items) or len(forms) > 1:
            continue
        try:
            table = value_of(items[0].value)
        except (Exception, Unavailable):
            table = None
        keys = [item.slice for item in items]
        moves = (scopes.reads(*keys) & {*scopes.writes(*body)}) or len({*map(ast.dump, keys)}) > 1
        if (whole := isinstance(table, dict)) and moves:
            continue
        variable = f"_slot{len(tallies)}"
        for item in items:
            rest = [key for key in _keys(item) if not whole and index not in scopes.reads(key)]
            key = rest[0] if len(rest) == 1 else ast.Tuple(rest, ast.Load())
            row = ast.Subscript(ast.Name(variable, ast.Load()), key, item.ctx)
            new[item] = placed(row if rest else ast.Name(variable, item.ctx), item)
        tallies.append(_slot(name, variable, table, axis=forms.pop()[0]))

    def change(node: Any) -> Any:
        return rewrite(new.get(node, node), change)

    body[:] = map(change, body)
    return tallies


def _slot(name: str, variable: str, table: Any, axis: int) -> Tally:
    """It starts as the table's items do. If they differ, the round must set it before it reads."""
    blank = f"{variable}_blank"
    if is_array(table) and table.size:
        cast = {"i": "int", "u": "int", "b": "bool"}.get(table.dtype.kind, "")
        first = table.take(0, axis)
        if table.ndim > 1:
            return Tally(name, variable, f"{blank}.copy()", variable, constants={blank: first})
        same = bool((table == first).all())
        return Tally(name, variable, repr(table.item(0)) * same, f"{cast}({variable})")
    if isinstance(table, list) and table and table.count(table[0]) == len(table):
        empty = f"{blank}.copy()" if hasattr(table[0], "copy") else blank
        return Tally(name, variable, empty, variable, constants={blank: table[0]})
    return Tally(name, variable, "", variable)


def _keys(item: ast.Subscript) -> list[ast.expr]:
    return item.slice.elts if isinstance(item.slice, ast.Tuple) else [item.slice]


def _differs(node: ast.expr, index: str) -> bool:
    """Whether it is another number in every round: the index, or that with something added."""
    match node:
        case ast.BinOp(left, ast.Add(), right):
            with_index = [side for side in (left, right) if index in scopes.reads(side)]
            return len(with_index) == 1 and _differs(with_index[0], index)
    return _is_numbering(node, index)


def _is_numbering(node: ast.expr, index: str) -> bool:
    match node:
        case ast.Name(name) | ast.BinOp(ast.Name(name), ast.Add() | ast.Sub(), ast.Constant()):
            return name == index
    return False
