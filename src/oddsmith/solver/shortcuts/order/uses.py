"""Questions about where a value is used in one function, which `demand` builds on."""

import ast
from typing import Any

from oddsmith.model.code import scopes
from oddsmith.model.code.cells import ABSENT
from oddsmith.model.code.syntax import SCOPES, blocks, parents_in, walk
from oddsmith.solver.facts.constants import known_value, numeric_variables
from oddsmith.solver.facts.purity import is_pure
from oddsmith.solver.facts.unit import Unit


class Uses:
    """One function's tree, with the parent of each node."""

    def __init__(self, unit: Unit, depth: int = 0) -> None:
        self.unit, self.depth = unit, depth
        self.top: Any = ast.Module(unit.body, [])
        self.parents = parents_in(self.top)
        self.guarded: dict[ast.AST, ast.For] | None = None
        """The amounts that must prove whole, with their loops; None if none can be checked."""

    def lifetime(
        self, variable: str, after: ast.stmt | None, *, sorts: bool = True
    ) -> list[ast.stmt]:
        """The statements that may see the order which a variable's value has after a statement."""
        owner = self.top if after is None else self.parents[after]
        guarded = any(isinstance(node, ast.Try | ast.With) for node in self.around(owner))
        if guarded or variable in self.unit.captured:
            return self.unit.body
        for block in blocks(owner):
            if after is None or after in block:
                rest = block[block.index(after) + 1 :] if after else block
                for at, statement in enumerate(rest):
                    if (sorts and _is_sorted(statement, variable)) or _is_replaced(
                        statement, variable
                    ):
                        if not _may_jump(rest[:at]):
                            return rest[: at + 1]
                        break
        return self.unit.body

    def _amounts(self, loop: ast.For) -> tuple[list[ast.expr], list[ast.expr]] | None:
        """The amounts and tests of a loop that only adds to totals that start as whole numbers."""
        totals, tests, amounts = set(), [], []
        waiting = list(loop.body)
        for statement in waiting:
            match statement:
                case ast.If(test, body, orelse):
                    tests.append(test)
                    waiting += body + orelse
                case ast.AugAssign(ast.Name(total), ast.Add() | ast.Sub(), value):
                    totals.add(total)
                    amounts.append(value)
                case ast.Pass() | ast.Continue():
                    pass
                case _:
                    return None
        inside, targets = set(walk([loop])), set(scopes.writes(loop.target))
        leaks = any(getattr(n, "id", "") in targets for n in self.parents if n not in inside)
        if leaks or loop.orelse or not targets <= self.unit.private:
            return None
        only_adds = (
            totals <= numeric_variables(self.unit) - scopes.reads(*tests, *amounts)
            and is_pure(self.unit, loop.target, *tests, *amounts)
            and all(self._is_whole_before(total, loop) for total in totals)
        )
        return (amounts, tests) if only_adds else None

    def _is_whole_before(self, total: str, loop: ast.For) -> bool:
        """Whether a variable that starts as a whole number has gained no other kind by a loop."""
        block = next(block for block in blocks(self.parents[loop]) if loop in block)
        earlier = [node for node in block[: block.index(loop)] if total in scopes.writes(node)]
        if earlier and isinstance(earlier[-1], ast.Assign):
            return True
        inside = set(walk([loop]))
        once = not any(isinstance(outer, ast.For | ast.While) for outer in self.around(loop)[1:])
        doubtful = [
            node
            for node in self.parents
            if isinstance(node, ast.AugAssign) and total in scopes.writes(node.target)
            if not (is_count(node) or (once and (node in inside or node.lineno > loop.lineno)))
        ]
        if not doubtful:
            return True
        # An earlier round of the loop may have gone through floats.
        if self.guarded is None or not (inside >= {*doubtful} and self.unit.may("order", loop)):
            return False
        self.guarded |= dict.fromkeys(doubtful, loop)
        return True

    def _is_roll(self, node: ast.expr) -> bool:
        """Whether this is a `randint`, or a variable that only one sets."""
        unit, word = self.unit, getattr(node, "id", "")
        if word in unit.private - unit.inner and unit.bindings[word] == 1:
            stores = [n for n in self.parents if isinstance(n, ast.Assign)]
            node = next((n.value for n in stores if getattr(n.targets[0], "id", "") == word), node)
        return unit.draw_word(node) in ("randint", "randrange", "integers")

    def _is_plain(self, node: ast.expr, seen: frozenset[str] = frozenset()) -> bool:
        """Whether an operand is one of Python's own collections, if it is a collection at all."""
        unit = self.unit
        match node:
            case ast.List() | ast.ListComp() | ast.Set() | ast.SetComp() | ast.Dict():
                return True
            case ast.BinOp(left, _, right):
                return self._is_plain(left, seen) and self._is_plain(right, seen)
            case ast.Subscript(owner, ast.Slice()):
                return self._is_plain(owner, seen)
            case ast.Name(word) if word in unit.private - unit.inner and unit.survey.overloads:
                values = [
                    statement.value
                    for statement in self.parents
                    if isinstance(statement, ast.Assign | ast.AugAssign)
                    for target in getattr(statement, "targets", None) or [statement.target]  # type: ignore[union-attr]
                    if getattr(target, "id", "") == word
                ]
                return word in seen or (
                    len(values) == unit.bindings[word]
                    and all(self._is_plain(value, seen | {word}) for value in values)
                )
        return (
            not unit.survey.overloads
            or unit.library_name(node) in ("list", "sorted", "set", "Counter")
            or unit.draw_word(node) in ("sample", "choices")
            or known_value(unit, node) is not ABSENT
        )

    def _takes_counts(self, call: ast.Call) -> bool:
        """Whether this is `most_common()[i][1]`."""
        match self.parents.get(self.parents[call]):
            case ast.Subscript(ast.Subscript(inner, ast.Constant()), ast.Constant(1)):
                return inner is call
        return False

    def _is_only_compared(self, node: ast.AST) -> bool:
        """Whether a value goes straight into a comparison, or into a variable that only does."""
        match self.parents[node]:
            case ast.Assign([ast.Name(word)]) if word in self.unit.private:
                uses = [self.parents[x] for x in self.parents if getattr(x, "id", "") == word]
                return all(x is self.parents[node] or type(x) is ast.Compare for x in uses)
        return type(self.parents[node]) is ast.Compare

    def around(self, node: Any) -> list[Any]:
        """A node, and those that it is in."""
        return [node, *self.around(self.parents[node])] if node in self.parents else []

    def _is_nested(self, node: Any) -> bool:
        return any(isinstance(outer, SCOPES) for outer in self.around(node))


def is_count(store: ast.AST) -> bool:
    """Whether this is `c[k] = 1`, `c[k] += 1`, `c[k] = c[k] + 1` or `c[k] = c.get(k, 0) + 1`."""
    match store:
        case ast.AugAssign(_, ast.Add() | ast.Sub(), amount) | ast.Assign(
            [_], ast.Constant() as amount
        ):
            return _is_whole_constant(amount)
        case ast.Assign([ast.Subscript(ast.Name(word))], ast.BinOp(old, ast.Add(), amount)):
            match old:
                case ast.Subscript(ast.Name(same)):
                    return same == word and _is_whole_constant(amount)
                case ast.Call(ast.Attribute(ast.Name(same), "get"), [_, first]):
                    return same == word and all(map(_is_whole_constant, (first, amount)))
    return False


def _is_whole_constant(node: ast.expr) -> bool:
    return isinstance(node, ast.Constant) and type(node.value) is int


def _is_sorted(statement: ast.stmt, variable: str) -> bool:
    match statement:
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(owner), "sort"), [], keywords)):
            return owner == variable and all(keyword.arg == "reverse" for keyword in keywords)
    return False


def _is_replaced(statement: ast.stmt, variable: str) -> bool:
    return isinstance(statement, ast.Assign) and getattr(statement.targets[0], "id", "") == variable


def _may_jump(statements: list[ast.stmt]) -> bool:
    return any(isinstance(node, (ast.Break, ast.Continue, *SCOPES)) for node in walk(statements))
