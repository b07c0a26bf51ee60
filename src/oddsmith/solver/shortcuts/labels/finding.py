"""Guarantees that games which differ only in which of some equal chances came up are merged.

In the birthday problem, or in collecting coupons, a collection is filled by one fair draw and is
asked only whether it has that draw, and how large it is. Its labels can be changed at will, so
after each draw they are made the first ones: 365 days need 23 states, and not 10^36.
"""

import ast
from typing import Any

from oddsmith.model.code import scopes
from oddsmith.model.code.cells import ABSENT
from oddsmith.model.code.syntax import LOAD, SCOPES, blocks, call, clone, name, placed, walk
from oddsmith.solver.facts.constants import known_value
from oddsmith.solver.facts.reads import NOTHING, ORDER, SHAPE, only_shape, reads_order, throughs
from oddsmith.solver.facts.unit import Unit
from oddsmith.solver.shortcuts.order.demand import Demand, Kind
from oddsmith.solver.shortcuts.order.uses import is_count

_EMPTY: dict[str, Kind] = {"set": "set", "list": "list", "dict": "mapping", "Counter": "mapping"}
_BY_LABEL = {
    "set": ("add", "discard", "update"),
    "list": ("append", "count", "extend"),
    "mapping": ("get", "update"),
}


def merge_labels(unit: Unit) -> None:
    """End each block that draws such a label with a call that renames the labels."""
    starts = [n for n in walk(unit.body, (ast.expr, *SCOPES)) if isinstance(n, ast.Assign)]
    found = [(s, kind) for s in starts if (kind := _kind(unit, s)) and unit.may("labels", s)]
    if found and not any(isinstance(node, SCOPES) for node in walk(unit.body)):
        for start, kind in found:
            _merge(unit, Demand(unit, lasting=True), start, kind)


def _kind(unit: Unit, start: ast.Assign) -> Any:
    """What an assignment makes, if that has no labels yet. In "bins" the labels are the places."""
    if len(start.targets) > 1 or not isinstance(start.targets[0], ast.Name):
        return None
    match start.value:
        case ast.List([]):
            return "list"
        case ast.Dict([]):
            return "mapping"
        case ast.BinOp(ast.List([ast.Constant(int())]), ast.Mult()):
            return "bins"
        case ast.Call(_, [maker], []) if (
            unit.library_name(start.value) == "defaultdict" and unit.value_of(maker) is int
        ):
            return "mapping"
        case ast.Call(_, [], []):
            return _EMPTY.get(unit.library_name(start.value))
    return None


def _merge(unit: Unit, demand: Demand, start: Any, kind: Any) -> None:
    variable, written = start.targets[0].id, scopes.writes(*unit.body)
    given = (*unit.parameters, *unit.function.__code__.co_freevars, *unit.globals)
    if written.count(variable) > 1 or variable in given:
        return
    labels, reads = [], NOTHING
    for node in demand.parents:
        if type(node) is ast.Name and node.id == variable and node is not start.targets[0]:
            if label := _label_in(demand, node, kind):
                merged = getattr(demand.parents[node], "attr", "") == "update"
                if merged and kind == "mapping" and unit.library_name(start.value) != "Counter":
                    return  # a dict takes pairs
                labels.append(label)
                asked = kind == "mapping" or getattr(demand.parents[node], "attr", "") == "count"
                reads |= SHAPE if asked else NOTHING
            elif kind == "bins" and isinstance(demand.parents[node], ast.Attribute):
                reads |= NOTHING if demand.parents[node].attr == "count" else ORDER
            else:
                reads |= demand.of(node, "list" if kind == "bins" else kind)
    counted = not throughs(reads) if kind == "bins" else only_shape(reads) and "flat" not in reads
    if reads_order(reads) or not counted:
        return
    source = _source(demand, labels, written)
    population = source and _population(unit, source, written)
    if population and _only_counts(demand, labels):
        block = _block_of(demand, source)
        inside = set(walk(block))
        if inside.issuperset(labels) and start not in inside and _stays(demand, labels, block):
            how = [ast.Constant(kind == "bins"), ast.Constant("shape" in reads)]
            step = call("_o_relabel", name(variable), population, *how)
            block.append(placed(ast.Expr(step), block[-1]))
            unit.took("labels", start)


def _label_in(demand: Demand, node: ast.Name, kind: str) -> ast.expr | None:
    """The label that a mention of the collection adds or asks about."""
    match parent := demand.parents[node]:
        case ast.Compare(label, [ast.In() | ast.NotIn()], [right]) if right is node:
            return None if kind == "bins" else label
        case ast.Subscript(owner, label) if owner is node and kind in ("bins", "mapping"):
            return None if isinstance(parent.ctx, ast.Del) else label
        case ast.Attribute(_, method) if method in _BY_LABEL.get(kind, ()):
            match demand.parents[parent]:
                case ast.Call(callee, [label, ast.Constant()], []) if method == "get":
                    return label if callee is parent else None
                case ast.Call(callee, [label], []) if callee is parent:
                    several = getattr(getattr(label, "func", 0), "attr", "") in (
                        "sample",
                        "choices",
                    )
                    return label if several == (method in ("update", "extend")) else None
    return None


def _source(demand: Demand, labels: list[Any], written: list[str]) -> ast.Call | None:
    """The one draw that gives all the labels, if nothing else sees what it gives."""
    if len(labels) == 1 and isinstance(labels[0], ast.Call):
        return labels[0]
    words = {getattr(label, "id", None) for label in labels}
    if len(words) != 1 or written.count(word := words.pop() or "") != 1:
        return None
    others = [n for n in demand.parents if getattr(n, "id", "") == word and n not in labels]
    match [demand.parents[node] for node in others]:
        case [ast.Assign([_], ast.Call() as draw)] if word in demand.unit.private:
            return None if getattr(draw.func, "attr", "") in ("sample", "choices") else draw
    return None


def _population(unit: Unit, draw: ast.Call, written: list[str]) -> ast.expr | None:
    """What a fair draw picks from, if that is the same all through the function."""
    word = unit.draw_word(draw)
    options = {keyword.arg for keyword in draw.keywords}
    if options - ({"k"} if word in ("sample", "choices") else set()) or not (word and draw.args):
        return None
    several = getattr(draw.func, "attr", "") in ("sample", "choices")
    owners = [part for part in walk([draw.func]) if not isinstance(part, ast.Attribute)]
    if several != (word in ("sample", "choices")) or len(walk([draw.func])) > 3:
        return None
    parts = walk(draw.args)
    if not all(_is_steady(unit, part, written) for part in (*owners, *parts)):
        return None
    if unit.value_of(draw.func) is ABSENT and not isinstance(
        getattr(draw.func, "value", 0), ast.Name
    ):
        return None
    callees = {part.func for part in parts if isinstance(part, ast.Call)}
    given: list[ast.expr] = [
        clone(part)
        for part in parts
        if isinstance(part, ast.Name) and part not in callees and known_value(unit, part) is ABSENT
    ]
    listed = [ast.Tuple(items, LOAD) for items in (list(map(clone, draw.args)), given)]
    return call("_o_population", ast.Constant(word), clone(draw.func), *listed)


def _is_steady(unit: Unit, node: Any, written: list[str]) -> bool:
    if isinstance(node, ast.Name) and node.id in unit.inner:
        return False
    if isinstance(node, ast.Name) and node.id in unit.locals:
        once = written.count(node.id) + (node.id in unit.parameters) <= 1
        at_top = node.id not in written or any(
            isinstance(statement, ast.Assign) and node.id in scopes.writes(*statement.targets)
            for statement in unit.body
        )
        return once and at_top and node.id not in unit.survey.rebound
    if isinstance(node, ast.Name):
        return node.id not in unit.survey.reassigned
    if isinstance(node, ast.Call):
        return unit.library_name(node) in ("range", "len")
    return isinstance(node, ast.Constant | ast.BinOp | ast.UnaryOp | ast.List | ast.Tuple)


def _only_counts(demand: Demand, labels: list[Any]) -> bool:
    """Whether all that is stored under a label is a count, or else one and the same mark."""
    places = [demand.parents[label] for label in labels]
    stores = [demand.parents[at] for at in places if isinstance(getattr(at, "ctx", 0), ast.Store)]
    match stores:
        case [ast.Assign([_], ast.Constant(True))]:
            return True
    return all(map(is_count, stores))


def _block_of(demand: Demand, node: Any) -> list[ast.stmt]:
    while not isinstance(node, ast.stmt):
        node = demand.parents[node]
    owner = demand.parents[node]
    return next((block for block in blocks(owner) if node in block), [])


def _stays(demand: Demand, labels: list[Any], block: list[ast.stmt]) -> bool:
    """Whether a label is drawn before it is used, so that none is carried past the block's end."""
    word = getattr(labels[0], "id", "")
    for statement in block if word else ():
        if word in scopes.writes(statement) or word in scopes.reads(statement):
            return word not in scopes.reads(statement)
    return bool(block)
