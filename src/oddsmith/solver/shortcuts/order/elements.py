"""Says what must hold of a collection's items for what is made of each to need no order.

Floats round by their order, objects can tie, and `any` may stop before an item that fails. Nothing
is inferred about variables. An expression of the item alone is tried on the actual items as the
game runs (`Through`). Any other must have one of a few forms, or else the order counts as read.
"""

import ast
from collections.abc import Iterable
from typing import Any

from oddsmith.model.code import scopes
from oddsmith.model.code.cells import ABSENT
from oddsmith.model.code.effects import Effect, known
from oddsmith.model.code.syntax import LOAD, arguments, clone, name, placed, walk
from oddsmith.solver.facts.constants import is_of_type, is_steady, known_value
from oddsmith.solver.facts.reads import FLAT, NOTHING, ORDER, PAIRWISE, Reads, Through, throughs
from oddsmith.solver.facts.unit import Unit

WHOLE_OPERATORS = (ast.Add, ast.Sub, ast.Mult, ast.FloorDiv, ast.Mod)
# The user's own versions of these may give anything.
_ANSWERING = frozenset(f"__{word}__" for word in ("lt", "le", "gt", "ge", "eq", "ne", "contains"))
_SUM = frozenset({"sum"})


def is_pair(target: ast.AST | None) -> bool:
    """Whether a loop's target is `key, count`."""
    match target:
        case ast.Tuple([key, ast.Name()]):
            return not isinstance(key, ast.Starred)
    return False


def _passes_on_a_truth(node: ast.expr) -> bool:
    """Whether the type of a value may come from a comparison that NumPy could answer."""
    match node:
        case ast.Compare(_, ops):
            return not all(isinstance(op, ast.In | ast.NotIn | ast.Is | ast.IsNot) for op in ops)
        case ast.BinOp(left, _, right) | ast.IfExp(_, left, right):
            return _passes_on_a_truth(left) or _passes_on_a_truth(right)
        case ast.Call(_, [_, _, *_] as parts):
            return any(map(_passes_on_a_truth, parts))
    return False


class Elements:
    """The pure expressions inside one `for`. Each answer is a set of conditions, or `ORDER`."""

    def __init__(self, unit: Unit, loop: ast.For | ast.comprehension, kind: str) -> None:
        self.unit, self.target, self.count = unit, loop.target, ""
        self.own = set(scopes.writes(loop.target))
        view = getattr(getattr(loop.iter, "func", None), "attr", "") if kind == "view" else ""
        match loop.target:
            case ast.Tuple([key, ast.Name(count)]) if view == "items" and is_pair(loop.target):
                self.target, self.count = key, count
        self.by_form = kind == "array" or view == "values"
        """Whether the items are not to be had for trying, as counts and NumPy's numbers are not."""
        self.answers_plainly = _ANSWERING.isdisjoint([*unit.survey.hooks, *unit.survey.stored])

    def plain(self, node: ast.expr, reads: Reads) -> Reads:
        """The conditions on which the values of `node`, read that much, need no order."""
        if self._is_item(node) or not reads:
            return reads
        large = "pairwise" in reads and not isinstance(node, ast.Compare)
        if tried := large and self._tried(node, reads):
            return tried
        if self._may_tie(node, reads):
            return self._tried(node, reads) or self._of_one_type(node, reads)
        if self._is_answer(node) and not throughs(reads):
            return NOTHING
        # Of alternatives, True may tie with 1. That shows in anything but a sum.
        untied = reads <= _SUM | FLAT | PAIRWISE or isinstance(node, ast.BinOp | ast.Subscript)
        by_form = self._whole(node) if untied and not throughs(reads) else ORDER
        return (by_form and (self._tried(node, reads) or by_form)) | (reads & PAIRWISE)

    def sure(self, tests: list[ast.expr]) -> Reads:
        """The conditions on which tests, each made if the last held, fail for all items or none."""
        whole = ast.BoolOp(ast.And(), [*map(clone, tests), ast.Constant(0)])
        if tried := self._tried(whole, NOTHING, sure=True):
            return tried
        match tests:
            case [ast.Compare(left, [op], [right])] if self.answers_plainly:
                alike = NOTHING if isinstance(op, ast.Eq | ast.NotEq) else FLAT
                return self._operand(left, alike) | self._operand(right, alike)
        return ORDER

    def _operand(self, node: ast.expr, alike: Reads) -> Reads:
        match node:
            case ast.Call(ast.Attribute(ast.Name(word), "count"), [item], []) if (
                word not in self.own and self._is_item(item) and self.unit.effects(node)
            ):
                return FLAT
        if self._is_item(node):
            return alike
        if isinstance(self.target, ast.Name) and (
            self._is_count(node) or self.own.isdisjoint(scopes.reads(node))
        ):
            return NOTHING
        return self._tried(node, alike, sure=True) or ORDER

    def _whole(self, node: ast.expr) -> Reads:
        """The conditions on which `node` gives whole numbers, or text."""
        unit = self.unit
        match node:
            case ast.BinOp(left, op, right) if isinstance(op, WHOLE_OPERATORS):
                return self._all_whole([left, right])
            case ast.IfExp(_, yes, no):
                return self._all_whole([yes, no])
            case ast.Call(_, [_, _, *_] as parts, []) if unit.library_name(node) in ("min", "max"):
                return self._all_whole(parts)
            case ast.Subscript(table, place) if not isinstance(place, ast.Slice):
                rows = known_value(unit, table)
                rows = list(rows.values()) if type(rows) is dict else rows
                if type(rows) in (list, tuple) and set(map(type, rows)) == {int}:
                    return NOTHING
        if self._is_item(node):
            return FLAT
        if self._is_answer(node) or is_of_type(unit, node, int):
            return NOTHING
        return self._tried(node, FLAT) or ORDER

    def _all_whole(self, nodes: Iterable[ast.expr]) -> Reads:
        return NOTHING.union(*map(self._whole, nodes))

    def _is_item(self, node: ast.expr) -> bool:
        return (
            isinstance(node, ast.Name) and node.id == getattr(self.target, "id", "") != self.count
        )

    def _is_count(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and node.id == self.count

    def _is_answer(self, node: ast.expr) -> bool:
        """Whether `node` gives only truths, only whole numbers or only text, whatever its parts."""
        asks = isinstance(node, ast.Compare) or Effect.WHOLE in self.unit.effects(node)
        return (asks and self.answers_plainly) or self._is_count(node)

    def _may_tie(self, node: ast.expr, reads: Reads) -> bool:
        """Whether it may show that a comparison gives both Python's truths and NumPy's."""
        shown = any(part[0] == "within" for part in reads if isinstance(part, tuple))
        shown |= bool(reads & {"max", "min", "bag", "members"})
        return shown and self.unit.survey.overloads and _passes_on_a_truth(node)

    def _of_one_type(self, node: ast.expr, reads: Reads) -> Reads:
        """The conditions on which a comparison meets the same two types for each item."""
        if not self._is_answer(node) or throughs(reads):
            return ORDER
        match node:
            case ast.Compare(left, [_], [right]):
                return self._steady_type(left) | self._steady_type(right)
        return ORDER

    def _steady_type(self, node: ast.expr) -> Reads:
        if isinstance(node, ast.BinOp) and isinstance(node.op, WHOLE_OPERATORS):
            return self._steady_type(node.left) | self._steady_type(node.right)
        if self._is_count(node) or self.own.isdisjoint(scopes.reads(node)):
            return NOTHING
        if self._is_item(node):
            return FLAT
        return NOTHING if Effect.WHOLE in self.unit.effects(node) else ORDER

    def _tried(self, node: ast.expr, reads: Reads, *, sure: bool = False) -> Reads:
        """The condition that tries `node` on the items; none if it hangs on more than the item."""
        unit, words = self.unit, scopes.reads(node)
        nested = any(throughs(inner.reads) for inner in throughs(reads))
        if self.by_form or nested or self.count in words:
            return NOTHING
        given = {word: self._constant(word) for word in sorted(words - self.own)}
        members = [part.attr for part in walk([node]) if isinstance(part, ast.Attribute)]
        if any(value is ABSENT for value in given.values()) or any(
            word.startswith("__") for word in members
        ):
            return NOTHING
        own = [
            word
            for word in members
            if word in unit.survey.defined or word in unit.survey.changed_attributes
        ]
        if own and not is_steady(unit, *own):
            return NOTHING
        clause = ast.comprehension(clone(self.target), ast.Tuple([name("_o_item")], LOAD), [], 0)
        made = ast.Lambda(arguments(["_o_item"]), ast.ListComp(clone(node), [clause]))
        tree = ast.fix_missing_locations(ast.Expression(placed(made, self.target)))
        code = compile(tree, unit.function.__code__.co_filename, "eval")
        source = unit.function.__code__, id(unit.function.__globals__), ast.dump(tree)
        return frozenset({Through(source, reads, sure, eval(code, given))})

    def _constant(self, word: str) -> Any:
        """What a name stands for, if nothing that it leads to can change during a game."""
        unit, node = self.unit, name(word)
        if (value := known_value(unit, node)) is not ABSENT:
            return value
        value = unit.value_of(node)
        return value if known(value) or is_steady(unit, word) else ABSENT
