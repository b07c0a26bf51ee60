"""Tells a test that ends a run of trials, such as a wanted precision, from one that ends a game."""

import ast

from oddsmith.model.code import scopes
from oddsmith.model.code.syntax import walk
from oddsmith.script.source.additions import added, sums_in
from oddsmith.script.source.outline import CLOCKS, base_of, mentioned, stored_into
from oddsmith.script.source.statements import called_name

AVERAGES = ("mean", "fmean", "average")


def without_stops(body: list[ast.stmt], index: str) -> list[ast.stmt]:
    """The body without each `if ...: break` that looks only at all the rounds so far."""

    def stops(statement: ast.stmt) -> bool:
        match statement:
            case ast.If(test, [*shown, ast.Break()], []):
                plain = all(isinstance(s, ast.Expr) and not stored_into(s) for s in shown)
                return plain and is_about_all_rounds(test, body, index)
        return False

    return [statement for statement in body if not stops(statement)]


def is_about_all_rounds(test: ast.expr, body: list[ast.stmt], index: str) -> bool:
    """Whether a test goes by the clock or by a running average, and by nothing else of a round."""
    changed = {*scopes.writes(*body), *(base_of(t) for s in body for t in stored_into(s))}
    sums = sums_in(body) | {index}
    assigned: dict[str, list[ast.expr]] = {}
    for node in walk(body):
        if isinstance(node, ast.Assign) and not added(node):
            for name in scopes.writes(node):
                assigned.setdefault(name, []).append(node.value)
    parts, seen = [test], set[str]()
    for part in parts:
        for name in sorted(scopes.reads(part) & assigned.keys() - seen):
            seen.add(name)
            parts += assigned[name]
    calls = {called_name(n) for n in walk(parts) if isinstance(n, ast.Call)}
    plain = {"abs", "fabs", "len", "sum", "float", "round", "sqrt", "std", *AVERAGES, *CLOCKS}
    if not scopes.reads(*parts) & changed <= sums | seen or not calls <= plain:
        return False
    return bool(calls & {*CLOCKS, *AVERAGES}) or any(
        is_division(n) and mentioned(n.left) & sums and mentioned(n.right) & sums
        for n in walk(parts)
    )


def is_division(node: ast.AST) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div)


def counts_up(counter: ast.expr, body: list[ast.stmt]) -> bool:
    """Whether this is a count that some rounds add one to, or the length of a list of results."""
    match counter:
        case ast.Name(name) | ast.Call(ast.Name("len"), [ast.Name(name)]):
            steps = [n for n in walk(body) if (step := added(n)) and base_of(step[0]) == name]
            forms = (f"{name} += 1", f"{name} = {name} + 1")
            return name in sums_in(body) and all(
                (text := ast.unparse(n)) in forms or text.startswith(f"{name}.append(")
                for n in steps
            )
    return False
