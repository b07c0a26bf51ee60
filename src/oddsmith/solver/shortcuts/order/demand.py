"""Works out how much of a collection is read, by following it to everything that uses it.

Any use that is not known here reads everything, so the answer errs only towards more work.
"""

import ast
import operator
from types import FunctionType
from typing import Any, Literal, TypeAlias

from oddsmith.model.code.syntax import children, walk
from oddsmith.solver.facts.constants import is_of_type, known_value
from oddsmith.solver.facts.plain_values import interchangeable
from oddsmith.solver.facts.purity import is_pure, may_fail, operators_act
from oddsmith.solver.facts.reads import (
    BAG,
    DISTINCT,
    FLAT,
    GROWN,
    MAPPED,
    MEMBERS,
    NOTHING,
    ORDER,
    PAIRWISE,
    SHAPE,
    Reads,
    conditions,
    only_shape,
    reads_order,
    throughs,
    typed,
    within,
)
from oddsmith.solver.facts.unit import Unit
from oddsmith.solver.shortcuts.order.elements import WHOLE_OPERATORS, Elements, is_pair
from oddsmith.solver.shortcuts.order.uses import Uses, is_count
from oddsmith.solver.shortcuts.prints import goes_nowhere, text_acts, text_is_sure

Kind: TypeAlias = Literal["list", "array", "set", "mapping", "view"]

_STATISTICS = {"sum": "sum", "max": "max", "min": "min", "any": "members", "all": "members"}
_SYMMETRIC = frozenset(
    {
        "mean", "median", "numpy.mean", "numpy.median", "numpy.bincount", "numpy.count_nonzero",
    }
)  # fmt: skip
_OPTIONS = {"sorted": "reverse", "max": "default", "min": "default"}
_GROWING = frozenset({"append", "add", "extend", "update"})
_SHRINKING = frozenset({"remove", "discard", "clear"})
_OPERATORS = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}
_OPERATORS |= {ast.Eq: operator.eq, ast.NotEq: operator.ne}
_PICKING = frozenset({"choice", "choices", "sample"})
_ENDS = frozenset({"max", "min"})
_SUM = frozenset({"sum"})
_DEEPEST = 4


class Demand(Uses):
    """What is read of the values in one function."""

    def __init__(
        self, unit: Unit, depth: int = 0, *, lasting: bool = False, by_place: bool = False
    ) -> None:
        super().__init__(unit, depth)
        self.lasting = lasting
        """Whether the collection will be reordered later too, so that a sort settles nothing."""
        self.by_place = by_place
        """Whether a list's places are in use, so that any change to it reads its order."""
        self._following: dict[tuple[str, Kind, Any], tuple[int, Reads]] = {}
        """The values being followed, each with the mappings that led to it and its reads so far."""
        self._met_again: set[tuple[str, Kind, Any]] = set()
        self._mappings = 0

    def of(self, node: Any, kind: Kind = "list") -> Reads:
        """What is read of the items of the collection that `node` gives."""
        parent = self.parents[node]
        if not self.unit.context.shortcuts.allows("order"):
            return ORDER
        if hasattr(node, "read_as"):  # the code that reads it has moved into a function
            return ORDER if self.by_place else node.read_as[kind]
        match parent:
            case ast.Expr():
                return NOTHING
            case ast.UnaryOp(ast.Not()) if kind != "array":
                return NOTHING
            case ast.If() | ast.While() | ast.IfExp() if parent.test is node and kind != "array":
                return NOTHING
            case ast.BoolOp() | ast.IfExp() if kind != "array":
                return self.of(parent, kind)
            case ast.Return() if kind == "list" and not self._is_nested(parent):
                self.unit.returned_matters = True
                return self.unit.returned
            case ast.Assign([ast.Name(variable)]):
                return self.of_variable(variable, kind, parent)
            case ast.Call(args=[first, *_]) if node in parent.args:
                return self._as_argument(parent, node, first is node, kind)
            case ast.Attribute(_, method):
                return self._as_owner(parent, method, kind)
            case ast.comprehension() if parent.iter is node:
                return self._iterated(self._by_comprehension(parent, kind), kind)
            case ast.For() if parent.iter is node:
                return self._iterated(self._by_loop(parent, kind), kind)
        return self._as_operand(parent, node, kind)

    def of_variable(
        self, variable: str, kind: Kind, after: ast.stmt | None, *, own: bool = False
    ) -> Reads:
        """What is read of the value that a variable has after a statement, or at the start."""
        unit = self.unit
        if variable not in unit.locals - set(unit.function.__code__.co_freevars):
            return ORDER
        if (after and self._is_nested(after)) or not unit.context.shortcuts.allows("order"):
            return ORDER
        if unit.survey.sees_variables:
            return ORDER
        if (key := (variable, kind, after)) in self._following:
            # A loop that maps a list again and again makes items that were never tried.
            mappings, so_far = self._following[key]
            self._met_again.add(key)
            return so_far if mappings == self._mappings else ORDER
        found, before = NOTHING, None
        while before is None or (key in self._met_again and found != before):
            self._met_again.discard(key)
            self._following[key] = self._mappings, (before := found)
            found |= self._of_mentions(variable, kind, after, own=own)
        del self._following[key]
        return found

    def _of_mentions(self, variable: str, kind: Kind, after: Any, *, own: bool) -> Reads:
        found = NOTHING
        for node in walk(self.lifetime(variable, after, sorts=own or not self.lasting)):
            if type(node) is ast.Name and node.id == variable:
                if type(node.ctx) is ast.Load:
                    found |= self.of(node, kind)
                elif isinstance(update := self.parents[node], ast.AugAssign):
                    joins = isinstance(update.op, ast.Add | ast.BitOr) and kind in ("list", "set")
                    found |= GROWN if joins and self._is_plain(update.value) else ORDER
        if kind == "mapping" and "grown" in found and found - GROWN - BAG - DISTINCT:
            return ORDER  # an update may have put a float among its values
        return found

    def _as_argument(self, call: ast.Call, node: Any, first: bool, kind: Kind) -> Reads:
        word = self.unit.library_name(call)
        options = {keyword.arg for keyword in call.keywords}
        if word == "print":
            if not goes_nowhere(self.unit, call) or text_acts(self.unit):
                return ORDER
            return NOTHING if text_is_sure(self.unit) else BAG
        if word == "len" or (word == "bool" and kind != "array"):
            return DISTINCT if word == "len" and kind in ("set", "mapping") else NOTHING
        if word in ("nlargest", "nsmallest") and not (first or options) and len(call.args) == 2:
            return self._iterated(BAG | _ENDS, kind)
        if word and len(call.args) == 1 and options <= {_OPTIONS.get(word, "")}:
            if word == "Counter" and kind == "mapping":
                return self.of(call, kind)
            return self._iterated(self._by_function(call, word, kind), kind)
        if getattr(call.func, "attr", "") == "intersection" and self.unit.effects(call):
            return self._intersected(call, call.func.value)  # type: ignore[attr-defined]
        if (drawn := self.unit.draw_word(call)) in _PICKING:
            plain = options <= {"k"} and len(call.args) <= 1 + (drawn == "sample")
            return BAG if first and plain and kind == "list" else ORDER
        return self._by_helper(call, node, kind)

    def _by_function(self, call: ast.Call, word: str, kind: Kind) -> Reads:
        listed = kind in ("list", "array") and not isinstance(call.args[0], ast.GeneratorExp)
        if word.startswith("numpy.") and not listed:
            return ORDER  # NumPy takes anything but a sequence for a single object
        pairwise = PAIRWISE if word in ("numpy.sum", "numpy.mean") else NOTHING
        if (statistic := word.removeprefix("numpy.")) in _STATISTICS:
            return pairwise | {_STATISTICS[statistic]}
        if word in _SYMMETRIC or (word == "numpy.sort" and kind == "array"):
            return pairwise | BAG | self._sorting()
        match word:
            case "sorted":
                reads = self.of(call)
                return (BAG if reads_order(reads) or conditions(reads) else reads) | self._sorting()
            case "list" | "tuple":
                return self.of(call)
            case "numpy.array" if kind == "list":
                reads = self.of(call, "array")
                return ORDER if "bag" in reads else reads | FLAT | PAIRWISE  # they may be rows
            case "set" | "frozenset":
                return _of_set(self.of(call, "set"))
            case "numpy.unique":
                counted = self.unit.library_name(self.parents[call]) == "len"
                return (DISTINCT if counted else MEMBERS) | FLAT
            case "Counter":
                return self.of(call, "mapping")
        return ORDER

    def _by_helper(self, call: ast.Call, node: Any, kind: Kind) -> Reads:
        function = self.unit.value_of(call.func)
        spread = any(isinstance(argument, ast.Starred) for argument in call.args)
        if not isinstance(function, FunctionType) or spread or self.depth >= _DEEPEST:
            return ORDER
        at, helper = call.args.index(node), self.unit.other(function)
        if helper is None or at >= function.__code__.co_argcount or helper.resumable:
            return ORDER
        inner = Demand(helper, self.depth + 1, lasting=self.lasting, by_place=self.by_place)
        return inner.of_variable(helper.parameters[at], kind, None)

    def _as_owner(self, attribute: ast.Attribute, method: str, kind: Kind) -> Reads:
        call = self.parents[attribute]
        if self.by_place and kind == "list" and method != "count":
            return ORDER
        if not (isinstance(call, ast.Call) and call.func is attribute):
            return BAG if method in ("count", "get") else ORDER
        match kind, method, call.args:
            case "list", "count", [ast.Constant(value)]:
                return frozenset({("count", value)})
            case ("list", "count", _) | ("mapping", "get", _):
                return ORDER if self._has_own_equality() else BAG
            case "list" | "array", "sort", [] if all(k.arg == "reverse" for k in call.keywords):
                return BAG | self._sorting()
            case "array", _, [] if method in _STATISTICS and not call.keywords:
                return frozenset({_STATISTICS[method]})
            case "array", "tolist", []:
                return self.of(call)
            case _, "copy", []:
                return self.of(call, kind)
            case "mapping", "values", []:
                reads = self.of(call, "view")
                return ORDER if reads_order(reads) or throughs(reads) else SHAPE
            case "mapping", "keys", []:
                return _blind(self.of(call, "view"))
            case "mapping", "items", []:
                reads = self.of(call, "view")
                # Only a loop that takes the pairs apart has its conditions be on the keys.
                apart = is_pair(getattr(self.parents[call], "target", None))
                return _blind(reads) if apart or not conditions(reads) else ORDER
            case "mapping", "most_common", _ if self._takes_counts(call):
                return SHAPE
            case "set", "intersection", [other]:
                return self._intersected(call, other)
            case "array", "mean", []:
                return _SUM | PAIRWISE
            case "set", "issubset" | "issuperset" | "isdisjoint", _:
                return MEMBERS
        if method == "remove" and "__eq__" in self.unit.survey.defined:
            return ORDER  # it takes the first that is equal, and several unlike ones may be
        if method in _GROWING and kind in ("list", "set", "mapping"):
            return BAG if method == "append" and all(map(self._is_roll, call.args)) else GROWN
        return BAG if method in _SHRINKING and kind != "array" else ORDER

    def _as_operand(self, parent: Any, node: Any, kind: Kind) -> Reads:
        match kind, parent:
            case _, ast.Compare(item, [ast.In() | ast.NotIn()], [container]) if container is node:
                if self._has_own_equality() or (
                    kind == "array" and not is_of_type(self.unit, item, int, float)
                ):
                    return ORDER
                return BAG if kind == "mapping" else MEMBERS
            case "set", ast.AugAssign(ast.Name(variable) as target, ast.BitOr()):
                own = variable in self.unit.private and self._is_plain(target)
                return _of_joined_set(self.of_variable(variable, kind, parent)) if own else ORDER
            case "set", ast.Compare() if not self._has_own_equality():
                return MEMBERS
            case "mapping", ast.Subscript(owner, _, context) if owner is node:
                stored = isinstance(context, ast.Store)  # its values must stay whole numbers
                return ORDER if stored and not is_count(self.parents[parent]) else BAG
            case "list", ast.BinOp(left, ast.Add(), right) if self._is_plain(
                right if left is node else left
            ):
                reads = self.of(parent)
                # After a float, even whole numbers add up differently in another order.
                behind = right is node and (reads & (_SUM | _ENDS | MAPPED) or conditions(reads))
                return (
                    MAPPED | ORDER if behind and not reads_order(reads) else _blind(reads) | GROWN
                )
            case "set", ast.BinOp(left, _, right) if not self._is_plain(
                right if left is node else left
            ):
                return ORDER
            case "set", ast.BinOp(left, ast.BitAnd(), right):
                return self._intersected(parent, right if left is node else left)
            case "set", ast.BinOp():
                return _of_joined_set(self.of(parent, kind))
            case "array", ast.Compare(left, [op], [right]) if left is node:
                reads, bound = self.of(parent, kind), known_value(self.unit, right)
                if reads_order(reads) or throughs(reads) or type(op) not in _OPERATORS:
                    return ORDER
                if type(bound) in (int, float, str):
                    return frozenset({("passes", _OPERATORS[type(op)], bound)})
                return BAG if is_of_type(self.unit, right, int, float) else ORDER
            case "array", ast.BinOp(left, op, right) if left is node:
                reads = self.of(parent, kind)
                if reads and all(isinstance(part, tuple) for part in reads):  # it is only compared
                    return BAG if is_of_type(self.unit, right, int, float) else ORDER
                whole = isinstance(op, WHOLE_OPERATORS) and not throughs(reads)
                return (
                    _blind(reads) | FLAT if whole and is_of_type(self.unit, right, int) else ORDER
                )
        return ORDER

    def _sorting(self) -> Reads:
        """A sort that fails says which two items it met first, and leaves the rest half done."""
        return _ENDS if self.unit.survey.handlers else NOTHING

    def _has_own_equality(self) -> bool:
        """Whether a search may run the user's code, which could fail for some items alone."""
        return bool(self.unit.survey.hooks.get("__eq__")) or operators_act(self.unit)

    def _intersected(self, result: ast.expr, other: ast.expr) -> Reads:
        reads = self.of(result, "set")
        if reads_order(_of_joined_set(reads)):
            return ORDER
        wanted = known_value(self.unit, other)
        if (
            isinstance(wanted, set | frozenset | list | tuple | range)
            and interchangeable(wanted)
            and not {float, bool} & set(map(type, wanted))
        ):
            blind = only_shape(reads) or self._is_only_compared(result)
            seen = frozenset(() if blind else map(typed, wanted))
            return frozenset({("within", frozenset(wanted), seen)})
        return MEMBERS

    def _iterated(self, reads: Reads, kind: Kind) -> Reads:
        """The reads of a collection whose keys or members are read that much."""
        if kind == "set" and only_shape(reads):
            return DISTINCT | conditions(reads)
        if kind == "array" and throughs(reads):
            return ORDER  # they would be tried on Python's numbers, and not on NumPy's
        return _blind(reads) if kind in ("set", "mapping") else reads

    def _by_loop(self, loop: ast.For, kind: Kind) -> Reads:
        found = self._amounts(loop)
        if not found or not self._leaves_no_trace([*found[0], *found[1]]):
            return ORDER
        elements = Elements(self.unit, loop, kind)
        needs = NOTHING.union(*(elements.plain(amount, _SUM | FLAT) for amount in found[0]))
        return ORDER if reads_order(needs) else MAPPED | conditions(needs)

    def _leaves_no_trace(self, parts: list[Any]) -> bool:
        """Which error comes first, and what has been looked up by then, does hang on the order."""
        survey = self.unit.survey
        return not (survey.handlers or (survey.lookups_have_effects and any(map(may_fail, parts))))

    def _by_comprehension(self, clause: ast.comprehension, kind: Kind) -> Reads:
        whole = self.parents[clause]
        parts = [part for part in children(whole) if part is not clause]
        inside = [*parts, *clause.ifs]
        if whole.generators[0] is not clause or not is_pure(self.unit, clause.target, *inside):
            return ORDER
        if isinstance(whole, ast.DictComp):
            return ORDER
        if isinstance(whole, ast.GeneratorExp) and not self.unit.library_name(self.parents[whole]):
            return ORDER
        maps = getattr(getattr(whole, "elt", None), "id", 0) != getattr(clause.target, "id", 1)
        self._mappings += maps
        reads = self.of_comprehension(whole)
        self._mappings -= maps
        if reads_order(reads):
            return ORDER
        # Where the order stays, a face-down deck can still check what is made of each card.
        if whole.generators[1:] or not self._leaves_no_trace(inside):
            return MAPPED | ORDER
        elements = Elements(self.unit, clause, kind)
        stops = self.unit.library_name(self.parents[whole]) in ("any", "all")
        if stops and isinstance(whole, ast.GeneratorExp):
            needs = elements.sure([*clause.ifs, whole.elt])
        else:
            needs = elements.plain(whole.elt, reads)
        if reads_order(needs):
            return MAPPED | ORDER
        return MAPPED | conditions(needs) | (needs & _ENDS)

    def of_comprehension(self, node: Any) -> Reads:
        """What is read of the elements that a comprehension makes."""
        if isinstance(node, ast.DictComp):
            return ORDER
        return _of_set(self.of(node, "set")) if isinstance(node, ast.SetComp) else self.of(node)


def _blind(reads: Reads) -> Reads:
    """The reads of some items, given those of a collection that they are part of."""
    kept = conditions(reads) | (reads & (_SUM | _ENDS | MAPPED | GROWN))
    return ORDER if reads_order(reads) else BAG | kept


def _of_set(reads: Reads) -> Reads:
    """The reads of some items, given the reads of the set that is made of them."""
    if reads_order(reads):
        return ORDER
    if reads and within(reads) is not None:
        return reads
    if "grown" in reads and reads_order(_of_joined_set(reads)):
        return ORDER
    return (DISTINCT if only_shape(reads) else MEMBERS) | conditions(reads)


def _of_joined_set(reads: Reads) -> Reads:
    """The same for a set with other members too, which may be floats and land anywhere."""
    return ORDER if reads_order(reads) or "sum" in reads or conditions(reads) else MEMBERS
