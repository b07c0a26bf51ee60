"""Recognises a call or a comprehension that draws for many trials at once."""

import ast
from typing import Any

from oddsmith.model.code import scopes
from oddsmith.model.code.syntax import SCOPES, clone, placed, rewrite, walk
from oddsmith.script.source.outline import Outline, base_of, mentioned, stored_into
from oddsmith.script.source.statements import called_name

_BY_POSITION = (
    "random random_sample standard_normal standard_cauchy standard_exponential",
    "choice poisson exponential geometric pareto weibull chisquare standard_t rayleigh zipf",
    "randint integers uniform normal binomial multinomial beta gamma lognormal laplace logistic "
    "negative_binomial gumbel",
    "triangular hypergeometric",
)
SIZE_AT = {name: at for at, names in enumerate(_BY_POSITION) for name in names.split()}
"""For NumPy's draws, how many parameters come before `size`."""
BY_LENGTHS = ("rand", "randn")
"""These take each length as an argument of its own."""


def lengths_of(call: ast.Call) -> list[ast.expr]:
    """The shape that one of NumPy's draws is asked for, as it is written.

    >>> [ast.unparse(n) for n in lengths_of(ast.parse("randint(1, 7, (N, 3))").body[0].value)]
    ['N', '3']
    """
    name = called_name(call)
    if name in BY_LENGTHS:
        return call.args
    given = [k.value for k in call.keywords if k.arg == "size"] + call.args[SIZE_AT.get(name, 9) :]
    if name not in SIZE_AT or not given:
        return []
    return given[0].elts if isinstance(given[0], ast.Tuple | ast.List) else given[:1]


def sized_draws(outline: Outline) -> list[ast.Call]:
    """The calls that may draw a NumPy array."""
    return [c for c in outline.draws_in([outline.module]) if lengths_of(c)]


def split_batch(batch: ast.expr, scope: ast.AST) -> tuple[ast.expr, ast.expr] | None:
    """How many items a batch of separate draws has, and an expression that draws one."""
    match one := clone(batch):
        case ast.ListComp(
            item, [ast.comprehension(index, ast.Call(ast.Name("range")) as all_, [])]
        ):
            n = placed(ast.Call(ast.Name("len", ast.Load()), [all_], []), batch)
            return None if mentioned(index) & mentioned(item) else (n, item)
        case ast.Call(keywords=keywords) if called_name(one) == "choices":
            one.keywords = [k for k in keywords if k.arg != "k"]
            first = placed(ast.Subscript(one, ast.Constant(0), ast.Load()), batch)
            return next(((k.value, first) for k in keywords if k.arg == "k"), None)
        case ast.Call(_, args, keywords) if lengths := lengths_of(one):
            name, (count, *rest) = called_name(one), lengths
            extra = args[SIZE_AT.get(name, 0) + 1 :][name == "choice" and len(args) > 2 :]
            replaces = [*(k.value for k in keywords if k.arg == "replace")]
            replaces += args[2:3] if name == "choice" else []
            if any(ast.unparse(r) != "True" for r in replaces) or _may_be_a_shape(count, scope):
                return None
            if name in BY_LENGTHS:
                one.args = rest
            elif extra or name == "multinomial":
                return None
            else:
                one.args = args[: SIZE_AT[name]]
                one.keywords = [k for k in keywords if k.arg != "size"]
                size = placed(ast.keyword("size", ast.Tuple(rest, ast.Load())), batch)
                one.keywords += [size] if rest else []
            return count, one
    return None


def _may_be_a_shape(size: ast.expr, scope: ast.AST) -> bool:
    assigned = [n for n in walk([scope]) if isinstance(n, ast.Assign)]
    values = [size, *(n.value for n in assigned if ast.unparse(n.targets[0]) in mentioned(size))]
    return any(isinstance(v, ast.Tuple | ast.List) or "shape" in mentioned(v) for v in values)


def drawn_in_rounds(
    loop: ast.For, index: str, scope: ast.AST, outline: Outline
) -> tuple[list[ast.stmt], ast.expr | None]:
    """The body, drawing for itself each item that it took from a batch; and a batch's length.

    After `xs = np.random.rand(N)`, both `for x in xs` and `xs[i]` take one item a round.
    """
    body = [clone(statement) for statement in loop.body]
    first, count = drawn_for(loop.target, loop.iter, loop, scope, outline)
    if {base_of(items) for _, items in _pairs(loop.target, loop.iter)} & mentioned(*body):
        first, count = [], None
    body = [*first, *body]
    nodes = walk(body)
    own = [n for n in nodes if isinstance(n, ast.Subscript) and ast.unparse(n.slice) == index]
    for name in sorted({base_of(n) for n in own}) if index not in scopes.writes(*body) else ():
        items_read = [n for n in own if ast.unparse(n.value) == name]
        only = len(items_read) == sum(getattr(n, "id", "") == name for n in nodes)
        if only and items_read and (split := _split(items_read[0].value, loop, scope, outline)):

            def change(node: Any, old: list[Any] = items_read, new: str = f"{name}_{index}") -> Any:
                if node in old:
                    return placed(ast.Name(new, ast.Load()), node)
                return rewrite(node, change)

            draw = ast.Assign([ast.Name(f"{name}_{index}", ast.Store())], split[1])
            body = [placed(draw, loop), *map(change, body)]
    return (body if len(body) > len(loop.body) else loop.body), count


def drawn_for(
    target: ast.expr, items: ast.expr, loop: ast.stmt, scope: ast.AST, outline: Outline
) -> tuple[list[ast.stmt], ast.expr | None]:
    """Statements that draw what `for target in items` takes from batches, and how many it takes."""
    draws: list[ast.stmt] = []
    count = None
    for part, batch in _pairs(target, items):
        if not (split := _split(batch, loop, scope, outline)):
            return [], None
        count = split[0]
        draws.append(placed(ast.Assign([clone(part)], split[1]), loop))
    return draws, count


def _pairs(target: ast.expr, items: ast.expr) -> list[tuple[ast.expr, ast.expr]]:
    match target, items:
        case ast.Tuple([_, item]), ast.Call(ast.Name("enumerate"), [inner, *_]):
            return _pairs(item, inner)
        case ast.Tuple(parts), ast.Call(ast.Name("zip"), lists) if len(parts) == len(lists):
            apart = len({*map(ast.unparse, lists)}) == len(lists)
            return list(zip(parts, lists, strict=True)) if apart else [(target, items)]
    return [(target, items)]


def _split(
    items: ast.expr, loop: ast.stmt, scope: ast.AST, outline: Outline
) -> tuple[ast.expr, ast.expr] | None:
    """The same as `split_batch`, also for a variable that has held a batch untouched."""
    since = loop.lineno
    if isinstance(items, ast.Name):
        name, block = items.id, next(b for b in _blocks_in(scope) if loop in b)
        before = [s for s in block[: block.index(loop)] if name in mentioned(s)]
        made = [s for s in before if name in scopes.writes(s)]
        if not made or not isinstance(last := made[-1], ast.Assign):
            return None
        value, later = last.value, [*before[before.index(last) + 1 :], loop]
        filling = _as_comprehension(later[0], name)
        if filling and ast.unparse(value) == "[]" and only_gone_through(items, scope):
            value, later = filling, later[1:]
        if ast.unparse(last.targets[0]) != name or any(name in outline.changes(s) for s in later):
            return None
        items, since = value, last.lineno + 1
    if not outline.draws(items) or not (split := split_batch(items, scope)):
        return None
    between = [
        n
        for n in walk(getattr(scope, "body", ()), SCOPES)
        if isinstance(n, ast.stmt) and since <= n.lineno <= (loop.end_lineno or 0)
    ]
    changed = {*scopes.writes(*between), *(base_of(t) for s in between for t in stored_into(s))}
    return None if scopes.reads(split[1]) & changed - outline.libraries else split


def _as_comprehension(statement: ast.stmt, name: str) -> ast.expr | None:
    """The list that a loop makes, if it does nothing but append to this one."""
    match statement:
        case ast.For(
            index, items, [ast.Expr(ast.Call(ast.Attribute(whole, "append"), [item]))], []
        ):
            if ast.unparse(whole) == name and name not in mentioned(item):
                clause = ast.comprehension(index, items, [], 0)
                return ast.copy_location(ast.ListComp(item, [clause]), statement)
    return None


def only_gone_through(items: ast.expr, scope: ast.AST) -> bool:
    """Whether the script does nothing with these lists but fill them, count them and loop."""
    nodes = walk([scope])
    loops = [n for n in nodes if isinstance(n, ast.For | ast.comprehension)]
    plain = {batch for n in loops for _, batch in _pairs(n.target, n.iter)}
    for call in (n for n in nodes if isinstance(n, ast.Call)):
        if called_name(call) in ("len", "append"):
            plain.add(getattr(call.func, "value", None) or call.args[0])
    lists = {n.id for n in walk([items]) if isinstance(n, ast.Name)} - {"zip", "enumerate"}
    reads = [n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)]
    return all(n in plain for n in reads if n.id in lists)


def _blocks_in(scope: ast.AST) -> list[list[Any]]:
    fields = (value for node in walk([scope]) for _, value in ast.iter_fields(node))
    return [value for value in fields if isinstance(value, list)]
