"""Guarantees that games which differ only in which of some equal chances came up are merged.

In the birthday problem, or in collecting coupons, a collection is filled by one fair draw and is
asked only whether it has that draw, and how large it is. Its labels can be changed at will, so
they are made the first ones: 365 days need 23 states, and not 10^36. And a draw need only tell
whether it is new.
"""

import ast
from typing import Any

from oddsmith.model.code import scopes
from oddsmith.model.code.syntax import (
    SCOPES,
    assign,
    blocks,
    call,
    clone,
    mark,
    name,
    placed,
    rewrite,
    walk,
)
from oddsmith.solver.facts.constants import is_bound
from oddsmith.solver.facts.reads import NOTHING, ORDER, SHAPE, only_shape, reads_order, throughs
from oddsmith.solver.facts.unit import Unit
from oddsmith.solver.shortcuts.labels.drawing import (
    SEVERAL,
    is_always_alike,
    population_of,
    without_walruses,
)
from oddsmith.solver.shortcuts.order.demand import Demand, Kind
from oddsmith.solver.shortcuts.order.uses import is_count

_EMPTY: dict[str, Kind] = {"set": "set", "list": "list", "dict": "mapping", "Counter": "mapping"}
_BY_LABEL = {
    "set": ("add", "discard", "update"),
    "list": ("append", "count", "extend"),
    "mapping": ("get", "update"),
}


def merge_labels(unit: Unit) -> None:
    """Rename the labels before each such draw, and at the end of the block that uses it."""
    starts = [n for n in walk(unit.body, (ast.expr, *SCOPES)) if isinstance(n, ast.Assign)]
    found = [(s, kind) for s in starts if (kind := _kind(unit, s)) and unit.may("labels", s)]
    if found and not any(isinstance(node, SCOPES) for node in walk(unit.body)):
        unit.body = without_walruses(unit, ast.Module(unit.body, [])).body
        for start, kind in found:
            _merge(unit, Demand(unit, lasting=True, by_place=kind == "bins"), start, kind)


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
    variable = start.targets[0].id
    given = (*unit.parameters, *unit.function.__code__.co_freevars, *unit.globals)
    joins = sum(_joined(node, variable, kind) is not None for node in demand.parents)
    if scopes.writes(*unit.body).count(variable) > 1 + joins or variable in given:
        return
    again = any(isinstance(node, ast.For | ast.While) for node in demand.around(start))
    if kind == "bins" and again and not is_always_alike(unit, start.value):
        return  # a label of these bins could be used on fewer
    fills_in = unit.library_name(start.value) in ("Counter", "defaultdict")
    if kind == "mapping" and not fills_in and unit.survey.reads_errors:
        return  # a KeyError has the label in it
    labels, reads, sorts = [], NOTHING, False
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
                parent = demand.parents[node]
                sized = unit.library_name(parent) == "len" or isinstance(parent, ast.Attribute)
                sorts |= unit.survey.sorts and (not sized or getattr(parent, "attr", "") == "copy")
    counted = not throughs(reads) if kind == "bins" else only_shape(reads) and "flat" not in reads
    if reads_order(reads) or not counted:
        return
    if not (labels and _only_counts(demand, labels)):
        return

    def step(function: str, population: ast.expr) -> ast.expr:
        how = map(ast.Constant, (kind == "bins", "shape" in reads, sorts))
        return call(function, name(variable), clone(population), *how)

    sources = _sources(demand, labels)
    populations = [_population(demand, source, start) for source in sources]
    if len({each and ast.dump(each) for each in populations}) != 1 or not populations[0]:
        return
    if unit.survey.handlers and not all(_adds_no_error(demand, x, variable) for x in sources):
        return
    mark(start, unordered=True)  # later passes cannot see through the calls that go in here
    population, first = populations[0], sources[0]
    block = first.body if type(first) is ast.For else _block_of(demand, first)
    inside = set(walk(block))
    if len(sources) == 1 and inside.issuperset(labels) and start not in inside:
        if type(first) is ast.For:
            outer, saved = _block_of(demand, first), unit.temporary()
            outer.insert(outer.index(first), assign(saved, population, first))
            population = name(saved)
        if type(first) is ast.For or _stays(demand, labels, block):
            block.append(placed(ast.Expr(step("_o_relabel", population)), block[-1]))
            unit.took("labels", start)
    if not any(isinstance(node, ast.Try | ast.With) for node in demand.parents):
        for source in sources:
            if _draw_by_class(demand, source, variable, step("_o_classes", population)):
                unit.took("labels", start)


def _adds_no_error(demand: Demand, source: Any, variable: str) -> bool:
    """Whether naming the collection and the population beside a draw fails only as Python would.

    The collection must exist, and the draw be what its statement does first and for certain.
    """
    statement = source
    if type(source) is ast.Call:
        statement = demand.parents[demand.parents[source]]
        if not isinstance(statement, ast.Expr | ast.Assign | ast.AugAssign):
            return False
    return is_bound(demand.unit, mention := name(variable), {**demand.parents, mention: statement})


def _draw_by_class(demand: Demand, source: Any, variable: str, classes: ast.expr) -> bool:
    """Have a draw of one label give only one of each class, where `classes` finds them."""
    unit, parents = demand.unit, demand.parents
    draw = source.value if type(source) is ast.Assign else source
    if type(draw) is not ast.Call or getattr(draw.func, "attr", "") in SEVERAL:
        return False
    holder = parents[draw]
    statement = holder if isinstance(holder, ast.stmt) else parents[holder]
    if not isinstance(statement, ast.Assign | ast.AugAssign | ast.Expr):
        return False
    if not is_bound(unit, mention := name(variable), {**parents, mention: statement}):
        return False
    saved, block = unit.temporary(), _block_of(demand, statement)
    block.insert(block.index(statement), assign(saved, classes, statement))
    mark(one := call("_o_one_of", name(saved)), drawn=True)
    either = placed(ast.IfExp(name(saved), one, draw), draw)
    rewrite(holder, lambda part: either if part is draw else part)
    return True


def _sources(demand: Demand, labels: list[Any]) -> list[Any]:
    """The draw that is the only label, or else all that sets the one variable for labels."""
    if len(labels) == 1 and isinstance(labels[0], ast.Call):
        return labels
    word = getattr(labels[0], "id", "")
    if word not in demand.unit.private or any(getattr(x, "id", "") != word for x in labels):
        return []
    others = [n for n in demand.parents if getattr(n, "id", "") == word and n not in labels]
    stored = all(type(node.ctx) is ast.Store for node in others)
    alone = stored and len(others) == demand.unit.bindings[word] and word not in demand.unit.inner
    return [demand.parents[node] for node in others] if alone else []


def _population(demand: Demand, source: Any, start: ast.stmt) -> ast.expr | None:
    match source:
        case ast.Call():
            return population_of(demand.unit, source, demand.parents)
        case ast.Assign([_], ast.Call() as draw) if getattr(draw.func, "attr", "") not in SEVERAL:
            return population_of(demand.unit, draw, demand.parents)
        case ast.For(_, ast.Name() as items):
            block = _block_of(demand, source)
            return call("_o_faces", clone(items)) if start in block[: block.index(source)] else None
    return None


def _label_in(demand: Demand, node: ast.Name, kind: str) -> ast.expr | None:
    """The label that a mention of the collection adds or asks about."""
    match parent := demand.parents[node]:
        case ast.AugAssign(target) if target is node:
            return _joined(parent, node.id, kind)
        case ast.Compare(label, [ast.In() | ast.NotIn()], [right]) if right is node:
            return None if kind == "bins" else label
        case ast.Subscript(owner, label) if owner is node and kind in ("bins", "mapping"):
            return None if isinstance(parent.ctx, ast.Del) else label
        case ast.Attribute(_, method) if method in _BY_LABEL.get(kind, ()):
            match demand.parents[parent]:
                case ast.Call(callee, [label, ast.Constant()], []) if method == "get":
                    return label if callee is parent else None
                case ast.Call(callee, [label], []) if callee is parent:
                    several = getattr(getattr(label, "func", 0), "attr", "") in SEVERAL
                    return label if several == (method in ("update", "extend")) else None
    return None


def _joined(node: Any, variable: str, kind: str) -> ast.expr | None:
    """The label in `seen += [day]` or `seen |= {day}`."""
    match kind, node:
        case ("list", ast.AugAssign(ast.Name(word), ast.Add(), ast.List([label]))) | (
            "set",
            ast.AugAssign(ast.Name(word), ast.BitOr(), ast.Set([label])),
        ) if word == variable:
            return None if getattr(getattr(label, "func", 0), "attr", "") in SEVERAL else label
    return None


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
