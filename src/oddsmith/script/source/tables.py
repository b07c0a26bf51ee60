"""Lets a loop that goes through a table of earlier draws make each row for itself."""

import ast
import re
from typing import Any

from oddsmith.model.code import scopes
from oddsmith.model.code.syntax import SCOPES, blocks, clone, placed, rewrite, walk
from oddsmith.script.source.additions import added
from oddsmith.script.source.outline import Outline, base_of, mentioned
from oddsmith.script.source.statements import roots

_LEAVES = (ast.Break, ast.Continue, ast.Return, ast.Yield)


def with_rows_drawn(
    loop: ast.For, above: list[ast.AST], scope: ast.AST, outline: Outline
) -> tuple[list[ast.stmt], ast.expr] | None:
    """The body after those of the loops that fill its tables, and the range that they go over.

    The tables must have no other use than to be gone through, and nothing may alter their rows.
    """
    index = ast.unparse(loop.target)
    before = _statements_before(loop, above)
    fills = {s: rows for s in before if isinstance(s, ast.For) and (rows := _rows(s, outline))}
    fills = {s: rows for s, rows in fills.items() if rows.keys() & mentioned(loop)}
    tables = [name for rows in fills.values() for name in rows]
    ranges = {ast.unparse(fill.iter) for fill in fills}
    if len(ranges) != 1 or len(tables) > len({*tables}) or not any(map(added, walk(loop.body))):
        return None
    by_row = ast.unparse(loop.iter) in tables
    by_index = ast.unparse(loop.iter) in {*ranges, *(f"range(len({name}))" for name in tables)}
    reads = [n for n in walk(loop.body) if getattr(n, "id", "") in tables]
    items = [n for n in walk(loop.body) if isinstance(n, ast.Subscript) and n.value in reads]
    alike = len(items) == len(reads) and all(ast.unparse(n.slice) == index for n in items)
    if not (by_row and not reads) and not (by_index and alike):
        return None
    if index in scopes.writes(*loop.body) or not _only_gone_through(fills, scope, outline):
        return None
    body: list[ast.stmt] = []
    for fill, rows in fills.items():
        at = before.index(fill)
        own = set(scopes.writes(*fill.body))
        needs = mentioned(*outline.reached(fill)) - own - {ast.unparse(fill.target)}
        changed = set[str]().union(*map(outline.changes, before[at + 1 :]))
        starts = [s for s in before[:at] if mentioned(s) & rows.keys()]
        empty = all(re.fullmatch(r"[\w, ]+ = [][{}(), ]+", ast.unparse(s)) for s in starts)
        if not empty or not rows.keys() <= mentioned(*starts) or needs & changed:
            return None
        if own & mentioned(*outline.reached(loop)) or outline.changes(fill) & needs - {*rows}:
            return None
        made = {statement: (name, row) for name, (statement, row) in rows.items()}
        body += [_assigned(*made[s], s) if s in made else clone(s) for s in fill.body]
    if by_row:
        row = ast.Name(f"{ast.unparse(loop.iter)}_row", ast.Load())
        body.append(placed(ast.Assign([clone(loop.target)], row), loop))

    def change(node: Any) -> Any:
        if isinstance(node, ast.Subscript) and getattr(node.value, "id", "") in tables:
            return placed(ast.Name(f"{base_of(node)}_row", ast.Load()), node)
        return rewrite(node, change)

    return [*body, *(change(clone(s)) for s in loop.body)], next(iter(fills)).iter


def _assigned(table: str, row: ast.expr, like: ast.stmt) -> ast.stmt:
    return placed(ast.Assign([ast.Name(f"{table}_row", ast.Store())], clone(row)), like)


def _statements_before(loop: ast.For, above: list[ast.AST]) -> list[ast.stmt]:
    """Those of the outermost block of its scope, up to the one that holds it, inclusive."""
    start = max(at for at, n in enumerate(above) if not at or isinstance(n, SCOPES))
    chain = [*above[start:], loop]
    while isinstance(chain[1], ast.If) and any(chain[2] in block for block in blocks(chain[1])):
        chain.pop(0)
    body: list[ast.stmt] = getattr(chain[0], "body", [])
    return next((body[: at + 1] for at, s in enumerate(body) if s is chain[1]), [])


def _rows(fill: ast.For, outline: Outline) -> dict[str, tuple[ast.stmt, ast.expr]]:
    """By table, the statement that adds one row to it in every round, and the row."""
    index = ast.unparse(fill.target)
    found: dict[str, tuple[ast.stmt, ast.expr]] = {}
    match fill.iter:
        case ast.Call(ast.Name("range"), [_] | [ast.Constant(0), _]) if outline.draws(fill):
            pass
        case _:
            return {}
    for statement in fill.body:
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [row])):
                found[name] = statement, row
            case ast.Assign([ast.Subscript(ast.Name(name), ast.Name(key))], row) if key == index:
                found[name] = statement, row
    found = {name: x for name, x in found.items() if name not in scopes.writes(*fill.body)}
    storing = [statement for statement, _ in found.values()]
    rest = [*(s for s in fill.body if s not in storing), *(row for _, row in found.values())]
    last = storing and set(fill.body[-len(storing) :]) == set(storing)
    fresh = all(scopes.reads(row) <= _fresh(fill, row) for _, row in found.values())
    leaves = any(isinstance(n, _LEAVES) for n in walk(fill.body))
    return found if last and fresh and not leaves and not mentioned(*rest) & {index, *found} else {}


def _fresh(fill: ast.For, row: ast.expr) -> set[str]:
    """What a row may be made of: not the variables that the rounds add to without a reset."""
    set_anew = scopes.writes(*(s for s in fill.body if isinstance(s, ast.Assign)))
    return scopes.reads(row) - ({*scopes.writes(*fill.body)} - {*set_anew})


def _only_gone_through(fills: dict[ast.For, Any], scope: ast.AST, outline: Outline) -> bool:
    tables = {name for rows in fills.values() for name in rows}
    nodes = walk([scope])
    plain = set(walk(fills))
    for node in nodes:
        match node:
            case ast.For(target, ast.Name(name) as table) if name in tables:
                renamed = [roots(n.value) for n in walk(node.body) if isinstance(n, ast.Assign)]
                if mentioned(target) & set[str]().union(*map(outline.changes, node.body), *renamed):
                    return False
                plain.add(table)
            case ast.Assign(_, ast.Subscript(ast.Name(name))) if name in tables:
                return False  # the row could be altered under its new name
            case ast.Subscript(table, ast.Name(), ast.Load()) | ast.Call(ast.Name("len"), [table]):
                plain.add(table)
    reads = [n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]
    return all(n in plain for n in reads if n.id in tables)
