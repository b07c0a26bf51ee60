"""Guarantees that an order which is never read does not keep games apart.

Draws and comprehensions are marked with what is read of them, collections that are built up in a
loop are kept in a standard order, and code that reads a lazy deck sees only what it needs.
"""

import ast
from typing import Any

from oddsmith.model.code import scopes
from oddsmith.model.code.syntax import (
    COMPREHENSIONS,
    LOAD,
    SCOPES,
    arguments,
    call,
    clone,
    mark,
    name,
    placed,
    rewrite,
    statements_in,
    walk,
)
from oddsmith.solver.facts.purity import is_pure, may_fail
from oddsmith.solver.facts.reads import Reads, reads_order
from oddsmith.solver.facts.unit import Unit
from oddsmith.solver.paths.signals import NeedsReplay
from oddsmith.solver.shortcuts.order.demand import Demand, Kind

_ONE_NUMBER = frozenset({"randrange", "draw", "shuffle", "uniform", "getrandbits"})
_MAKERS: dict[str, Kind] = {"list": "list", "set": "set"}
_MAKERS |= dict.fromkeys(("dict", "Counter", "defaultdict"), "mapping")
_AS_METHODS: dict[type, set[str]] = {ast.BitOr: {"add"}, ast.BitXor: {"add", "remove"}}
_LOOPS = (ast.For, ast.While)


def mark_reads(unit: Unit) -> None:
    """Set `reads` on the nodes that make collections by chance; add tidying and partial reads."""
    demand, lasting = Demand(unit), Demand(unit, lasting=True)
    demand.guarded = lasting.guarded = guarded = dict[Any, ast.For]()
    nodes = walk(unit.body, SCOPES)
    changes: dict[Any, Any] = {}
    if unit.hidden_draw_lines and unit.context.shortcuts.allows("partial_reads"):
        changes |= _partial_reads(unit, demand, nodes)
    for node in nodes:
        if isinstance(node, COMPREHENSIONS) and unit.draws(node):
            mark(node, reads=demand.of_comprehension(node))
        elif unit.is_draw(node) and _may_give_many(unit, node):
            node.reads, node.array_reads = demand.of(node), demand.of(node, "array")
            if isinstance(comparison := demand.parents[node], ast.Compare):
                mark(comparison, array_reads=demand.of(comparison, "array"))
        elif isinstance(node, ast.For):
            mark(node, fresh=_is_fresh(unit, node.iter))
        elif isinstance(node, ast.Assign):
            _check_set(unit, demand, node)
            changes |= _tidying(unit, lasting, node)
    for node, loop in guarded.items():
        node.value = placed(call("_o_whole", unit.withdrawal("order", loop), node.value), node)

    def change(node: Any) -> Any:
        rewrite(node, change)
        return changes.get(node, node)

    if changes:
        unit.body = rewrite(ast.Module(unit.body, []), change).body


def _may_give_many(unit: Unit, node: ast.Call) -> bool:
    word = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
    if word in unit.survey.defined:
        return True
    most = {"randint": 2, "choice": 1, "random": 0}.get(word, -1)
    return word not in _ONE_NUMBER and (len(node.args) > most or bool(node.keywords))


def _fresh_kind(unit: Unit, node: ast.expr) -> Kind | None:
    """What kind of collection an expression makes, if it is sure to be a new one."""
    match node:
        case ast.List() | ast.ListComp():
            return "list"
        case ast.BinOp(ast.List(), ast.Mult()) if "__rmul__" not in unit.survey.defined:
            return "list"
        case ast.Set() | ast.SetComp():
            return "set"
        case ast.Dict() | ast.DictComp():
            return "mapping"
    return _MAKERS.get(unit.library_name(node))


def _is_fresh(unit: Unit, node: ast.expr) -> bool:
    """Whether an expression, if it gives a list, gives one that nothing else refers to."""
    match node:
        case ast.Subscript(_, ast.Slice()) | ast.BinOp():
            return not unit.survey.overloads
        case ast.Call(ast.Attribute(_, "sample" | "choices" | "copy" as method)):
            return unit.survey.is_built_in(method)
    return _fresh_kind(unit, node) == "list" or unit.library_name(node) == "sorted"


def _check_set(unit: Unit, demand: Demand, start: ast.Assign) -> None:
    """The order of a set that loses and gains members hangs on a history that a copy lacks."""
    variable = getattr(start.targets[0], "id", None)
    if variable and any(
        isinstance(node, ast.Set | ast.SetComp) or unit.library_name(node) == "set"
        for node in walk([start.value])
    ):
        methods = {
            node.attr
            for node in demand.parents
            if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") == variable
        }
        for node in demand.parents:
            if isinstance(node, ast.AugAssign) and getattr(node.target, "id", "") == variable:
                methods |= _AS_METHODS.get(type(node.op), {"remove"})
        churns = methods & {"pop", "remove", "discard"} and methods & {"add", "update"}
        unseen = not churns or hasattr(start, "unordered")
        if not unseen and reads_order(demand.of_variable(variable, "set", start)):
            raise NeedsReplay(f"the order of the set '{variable}' is read while it changes")


def _tidying(unit: Unit, demand: Demand, start: ast.Assign) -> dict[Any, Any]:
    """Follow each change to a collection in a loop that draws with `tidy`, if that is unseen."""
    kind, target = _fresh_kind(unit, start.value), start.targets[0]
    if kind is None or len(start.targets) > 1 or not isinstance(target, ast.Name):
        return {}
    variable = target.id
    lifetime = statements_in(demand.lifetime(variable, start))
    loops = [node for node in lifetime if isinstance(node, _LOOPS)]
    growing = [node for node in statements_in(loops) if _grows(node, variable)]
    if not growing or variable in (*unit.parameters, *unit.function.__code__.co_freevars):
        return {}
    if variable in scopes.unnamed_writes(*lifetime):
        return {}
    reads = demand.of_variable(variable, kind, start, own=True)
    for node in walk(lifetime, SCOPES):
        if type(node) is ast.Name and node.id == variable and type(node.ctx) is ast.Store:
            binding = demand.parents[node]
            alone = isinstance(binding, ast.Assign) and len(binding.targets) == 1
            renewed = alone and _fresh_kind(unit, binding.value) == kind
            if not (renewed or isinstance(binding, ast.AugAssign)):
                return {}
            if renewed:
                reads |= demand.of_variable(variable, kind, binding, own=True)
    if reads_order(reads):
        return {}
    by_chance = set(statements_in(n for n in loops if unit.draws(n) or unit.has_hidden_draw(n)))
    for node in by_chance.intersection(growing):
        unit.took("order", node)
    return {
        node: [node, placed(ast.Expr(call("_o_tidy", name(variable), unit.constant(reads))), node)]
        for node in growing
        if node in by_chance
    }


def _grows(statement: ast.stmt, variable: str) -> bool:
    match statement:
        case (
            ast.Expr(
                ast.Call(ast.Attribute(ast.Name(owner), "append" | "add" | "extend" | "update"))
            )
            | ast.AugAssign(ast.Name(owner) | ast.Subscript(ast.Name(owner)))
            | ast.Assign([ast.Subscript(ast.Name(owner))])
        ):
            return owner == variable
    return False


def _partial_reads(unit: Unit, demand: Demand, nodes: list[Any]) -> dict[Any, Any]:
    changes = {}
    for node in nodes:
        if getattr(node, "lineno", 0) not in unit.hidden_draw_lines:
            continue
        if isinstance(node, ast.Call) and unit.library_name(node) and len(node.args) == 1:
            source = node.args[0]
            if _may_be_deck(unit, source) and unit.library_name(node) not in ("len", "bool"):
                changes[source] = _partial_read(unit, source, demand.of(source))
        elif isinstance(node, ast.ListComp | ast.SetComp | ast.GeneratorExp):
            clause, *others = node.generators
            if (
                others
                or not _may_be_deck(unit, clause.iter)
                or "mapped" not in demand.of(clause.iter)
            ):
                continue
            inside = [node.elt, *clause.ifs]
            # Trying the element on cards that are not in the hand must leave no trace.
            if unit.survey.lookups_have_effects and any(map(may_fail, inside)):
                continue
            if scopes.reads(clause.iter) & scopes.captures(node) & unit.locals:
                changes[clause.iter] = _partial_read(unit, clause.iter, demand.of(clause.iter))
            elif clause.iter not in changes and is_pure(unit, *inside):
                reads = demand.of_comprehension(node)
                changes[clause.iter] = _partial_read(unit, clause.iter, reads, _aspect(node))
                for part in (node, *walk([node.elt, *clause.ifs])):
                    mark(part, partly_read=True)  # free of draws, though its line is not
    return changes


def _may_be_deck(unit: Unit, node: ast.expr) -> bool:
    kinds = ast.Name | ast.Attribute | ast.Subscript | ast.BinOp
    if isinstance(node, ast.ListComp):
        return _is_by_chance(unit, node)
    return isinstance(node, kinds) or unit.is_draw(node)


def _is_by_chance(unit: Unit, node: ast.ListComp) -> bool:
    words = {getattr(part, "attr", None) or getattr(part, "id", "") for part in walk([node.elt])}
    return not words.isdisjoint(unit.survey.drawing)


def _aspect(comprehension: Any) -> ast.expr | None:
    """`lambda card: (element,) if conditions else ()`, unless that is the card itself."""
    one = clone(comprehension)
    clause = one.generators[0]
    if not clause.ifs and getattr(one.elt, "id", 0) == getattr(clause.target, "id", 1):
        return None
    clause.iter = placed(ast.Tuple([name("_o_card")], LOAD), one)
    listed = ast.ListComp(one.elt, [clause])
    return ast.Lambda(arguments(["_o_card"]), call("_o_tuple", listed))


def _partial_read(
    unit: Unit, source: ast.expr, reads: Reads, aspect: ast.expr | None = None
) -> Any:
    if "order" in reads:
        return source
    unit.took("partial_reads", source)
    extra = [unit.constant(reads), ast.Constant(source.lineno), *([aspect] if aspect else [])]
    return placed(call("_o_partial_read", source, *extra), source)
