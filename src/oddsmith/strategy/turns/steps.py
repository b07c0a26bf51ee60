"""Numbers the statements that do not draw and the values that they meet, and runs them in Python.

A statement is a function of the variables that it names. That holds because no two variables ever
share a list: a statement that would make them is refused. A running total goes in as 0, so what
comes out is a reward.
"""

import ast
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import partial
from types import FunctionType
from typing import Any, NoReturn

from oddsmith.model.code.additions import with_guarded_terms
from oddsmith.model.code.source import with_tree
from oddsmith.model.code.syntax import arguments, assign, call, clone, placed
from oddsmith.model.outcomes import BadOutcome, as_outcome
from oddsmith.solver.facts.unit import Unit
from oddsmith.solver.lowering.jumps import has_jumps
from oddsmith.solver.paths.signals import NeedsReplay, flying
from oddsmith.solver.shortcuts import guards
from oddsmith.solver.states.freezing import Freezer
from oddsmith.solver.states.thawing import Key, thaw_all
from oddsmith.strategy.turns.loops import DECIDE, DO, RETURN, TEST
from oddsmith.strategy.turns.shape import Unfit, exposed

RESULT = "_o_result"


class Values:
    """Gives each distinct value a number."""

    def __init__(self, freezer: Freezer) -> None:
        self._freezer = freezer
        self._numbers: dict[Key, int] = {}
        self._keys: list[Key] = []

    def __getitem__(self, number: int) -> Any:
        return thaw_all(self._keys[number], [])[0]

    def number(self, value: Any) -> int:
        key = self._packed([value])
        if key not in self._numbers:
            try:
                as_outcome(value)
            except BadOutcome:
                raise Unfit(f"it keeps a {type(value).__name__} in a variable") from None
            self._numbers[key] = len(self._keys)
            self._keys.append(key)
        return self._numbers[key]

    def numbers(self, variables: Mapping[str, Any]) -> dict[str, int]:
        self._freezer.aliased.clear()
        self._packed(list(variables.values()))
        if self._freezer.aliased:
            raise Unfit("two of its variables share a list")
        return {word: self.number(value) for word, value in variables.items()}

    def may_change(self, number: int) -> bool:
        return type(self._keys[number][0]) is tuple

    def _packed(self, values: list[Any]) -> Key:
        try:
            return self._freezer.pack(values)
        except NeedsReplay as reason:
            flying.remove(reason)
            raise Unfit(str(reason)) from None


@dataclass(eq=False)
class Step:
    """A statement, a test, a `return` or the options of a decision."""

    kind: int
    run: Callable[..., dict[str, Any]] = dict
    """From the variables that it names to all its variables afterwards."""
    inputs: list[str] = field(default_factory=list)
    next: int = -1
    other: int = -1
    """Where a test that fails goes on."""
    keeps: Collection[str] = ()
    """The variables that it may not change."""


class Steps(list[Step]):
    """The steps of one model."""

    def __init__(self, unit: Unit, variables: Collection[str], totals: Collection[str]) -> None:
        self._unit, self._variables, self._totals = unit, variables, totals
        self.keeps: Collection[str] = ()

    def block(self, body: list[ast.stmt], after: int, loop: tuple[int, int] = (-1, -1)) -> int:
        """Add statements, and give the first. `loop` is where `break` and `continue` lead."""
        for node in reversed(body):
            match node:
                case ast.Break() | ast.Continue():
                    after = loop[isinstance(node, ast.Continue)]
                case ast.Return():
                    value = self._guarded(node).value
                    after = self.result(RETURN, value or placed(ast.Constant(None), node), -1)
                case ast.If(test, yes, no):
                    after = self._test(
                        test, self.block(yes, after, loop), self.block(no, after, loop)
                    )
                case _ if has_jumps(node):
                    raise Unfit("it returns from an inner loop")
                case _:
                    after = self._add(DO, self._guarded(node), after)
        return after

    def decision(self, options: ast.expr, after: int) -> int:
        return self.result(DECIDE, options, after)

    def result(self, kind: int, value: ast.expr, after: int, other: int = -1) -> int:
        return self._add(kind, assign(RESULT, value, value), after, other)

    def _guarded(self, node: ast.stmt) -> Any:
        copy = ast.Module([clone(node)], [])
        return with_guarded_terms(copy, self._totals, partial(call, "_o_summable")).body[0]

    def _test(self, test: ast.expr, yes: int, no: int) -> int:
        """Each part of an `and` or an `or` is a step, since it reads less than the whole."""
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                return self._test(operand, no, yes)
            case ast.BoolOp(op, [*first, last]):
                rest = self._test(last, yes, no)
                for part in reversed(first):
                    rest = self._test(
                        part, *((rest, no) if isinstance(op, ast.And) else (yes, rest))
                    )
                return rest
        return self.result(TEST, test, yes, no)

    def _add(self, kind: int, node: ast.stmt, after: int, other: int = -1) -> int:
        inputs = sorted(exposed([node]).intersection(self._variables))
        self.append(
            Step(kind, runner(self._unit, [node], inputs), inputs, after, other, self.keeps)
        )
        return len(self) - 1


def runner(unit: Unit, body: list[ast.stmt], inputs: list[str]) -> Callable[..., dict[str, Any]]:
    """A function that runs some of a model's statements, and gives their variables."""
    ending = placed(ast.Return(call("_o_locals")), body[-1])
    function = made(unit, [*body, ending], [*inputs, "_o_locals", "_o_summable"])
    function.__defaults__ = locals, summable
    return function


def summable(term: Any) -> Any:
    """`term`, if a running total can be counted apart from it."""
    return guards.summable(_unfit, term)


def _unfit() -> NoReturn:
    raise Unfit("a running total meets a value that may wrap it or round it away")


def made(unit: Unit, body: list[ast.stmt], parameters: list[str]) -> FunctionType:
    """A function of some of a model's statements, which keep their lines and their globals."""
    model = unit.function
    tree: Any = ast.parse(f"def {model.__name__.strip('<>')}(): pass")
    definition = tree.body[0]
    definition.args, definition.body = arguments(parameters), body
    definition.lineno = definition.end_lineno = model.__code__.co_firstlineno
    code = compile(ast.fix_missing_locations(tree), model.__code__.co_filename, "exec")
    inner = next(part for part in code.co_consts if hasattr(part, "co_code"))
    return FunctionType(with_tree(inner, definition), model.__globals__)
