"""Rewrites a model for compiled code, which has no stand-ins, so that it can deal from a deck.

    rng.shuffle(deck)            stack(deck)
    hand.append(deck.pop())  ->  hand.append(take(deck)); tidy(hand)

A shuffled list that is only dealt from is as good as a sorted one from which any card is taken.
"""

import ast
from dataclasses import replace
from types import FunctionType
from typing import Any

from oddsmith.compiler.library import decks
from oddsmith.model.code.cells import ABSENT
from oddsmith.model.code.source import with_tree
from oddsmith.model.code.syntax import blocks, call, name, placed, rewrite, statements_in, walk
from oddsmith.model.reading import Model
from oddsmith.model.rng.recognition import generator_kind
from oddsmith.solver.facts.reads import NOTHING, reads_order, throughs
from oddsmith.solver.facts.unit import Unit
from oddsmith.solver.shortcuts.order.demand import Demand


def with_sorted_decks(model: Model, unit: Unit, tree: ast.FunctionDef) -> Model | None:
    """The model for compiled code alone, if it has such a deck. `tree` holds the unit's body."""
    demand, changes = Demand(unit, lasting=True), dict[Any, Any]()
    lists = {word: uses for word in sorted(unit.private) if (uses := _uses(demand, word))}
    for word, uses in lists.items():
        changes |= _dealing(demand, word, uses)
    if not changes or unit.survey.sees_variables or not unit.context.shortcuts.allows("face_down"):
        return None
    for word, uses in lists.items():
        changes |= _tidying(demand, word, uses)

    def change(node: Any) -> Any:
        rewrite(node, change)
        return changes.get(node, node)

    tree.body, old = rewrite(ast.Module(unit.body, []), change).body, model.function
    code = with_tree(old.__code__, tree)
    new = FunctionType(code, old.__globals__, old.__name__, old.__defaults__, old.__closure__)
    new.__kwdefaults__ = old.__kwdefaults__
    return replace(model, function=new)


def _uses(demand: Demand, variable: str) -> list[ast.Name]:
    """Each mention of a variable that only ever holds lists of its own making."""
    found = [node for node in walk(demand.unit.body) if getattr(node, "id", "") == variable]
    stores = [demand.parents[node] for node in found if not isinstance(node.ctx, ast.Load)]
    fresh = all(
        isinstance(store, ast.Assign)
        and len(store.targets) == 1
        and _is_new(demand.unit, store.value)
        for store in stores
    )
    is_plain = variable not in demand.unit.inner and demand.unit.bindings[variable] == len(stores)
    return found if fresh and is_plain else []


def _is_new(unit: Unit, node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return not unit.survey.overloads and _is_new(unit, node.left)
    return isinstance(node, ast.List | ast.ListComp) or unit.library_name(node) in (
        "list",
        "sorted",
    )


def _dealing(demand: Demand, variable: str, uses: list[ast.Name]) -> dict[Any, Any]:
    """The changes for a list that is shuffled as soon as it is made, and then only dealt from."""
    unit, parents, changes = demand.unit, demand.parents, dict[Any, Any]()
    for node in uses:
        match parent := parents[node]:
            case ast.Assign() if node is not parent.value:
                block = next(block for block in blocks(parents[parent]) if parent in block)
                match block[block.index(parent) + 1 :]:
                    case [ast.Expr(ast.Call(_, [ast.Name(word)], []) as first), *_] if (
                        word == variable and unit.draw_word(first) == "shuffle"
                    ):
                        continue
                return {}
            case ast.Call(callee, [_], []) if unit.draw_word(parent) == "shuffle":
                if not _is_generators(unit, callee):  # it is dropped, with any error that it has
                    return {}
                changes[parent] = _calling(decks.stack, variable, parent)
            case ast.Attribute(_, "pop") if _takes_an_end(parents[parent], parent):
                changes[parents[parent]] = _calling(decks.take, variable, parent)
            case ast.If() | ast.While() | ast.UnaryOp(ast.Not()):
                pass
            case ast.BoolOp() if isinstance(parents[parent], ast.If | ast.While):
                pass
            case _ if unit.library_name(parent) != "len":
                return {}
    return changes


def _is_generators(unit: Unit, method: ast.expr) -> bool:
    """Whether what is named for a draw is sure to be found, and on a generator."""
    match method:
        case ast.Attribute(ast.Name("rng")) if "rng" in unit.parameters:
            return "rng" in unit.unshared - unit.inner - unit.bindings.keys()
        case ast.Attribute(owner) if generator_kind(unit.value_of(owner)):
            return True
    return unit.value_of(method) is not ABSENT


def _takes_an_end(node: Any, method: ast.Attribute) -> bool:
    is_call = isinstance(node, ast.Call) and node.func is method and not node.keywords
    return is_call and [*map(ast.unparse, node.args)] in ([], ["0"], ["-1"])


def _tidying(demand: Demand, variable: str, uses: list[ast.Name]) -> dict[Any, Any]:
    """A sort after each `append` from which no read of the order can be reached."""
    changes, passed = {}, set[ast.AST]()
    for top in demand.unit.body:
        reads = NOTHING.union(
            *(
                demand.of(node)
                for node in uses
                if isinstance(node.ctx, ast.Load)
                and not (node in passed and isinstance(demand.parents[node], ast.Subscript))
            )
        )
        for node in () if reads_order(reads) or throughs(reads) else statements_in([top]):
            match node:
                case ast.Expr(ast.Call(ast.Attribute(ast.Name(word), "append"))) if (
                    word == variable
                ):
                    changes[node] = [node, placed(ast.Expr(_calling(decks.tidy, word, node)), node)]
        passed.update(walk([top], (ast.GeneratorExp,)))  # which may run at any later time
    return changes


def _calling(function: Any, variable: str, like: ast.AST) -> ast.Call:
    return placed(call(ast.Constant(function), name(variable)), like)
