"""Variables: where each one lives, and reading and writing it by name."""

from __future__ import annotations

import ast
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from types import FunctionType
from typing import Any

from oddsmith.compiler.build import constants, flow
from oddsmith.compiler.build.context import Context
from oddsmith.compiler.build.variables import Comprehension, Function, Scope, scope_of
from oddsmith.compiler.layout.types import NEVER, Slot, Type
from oddsmith.compiler.layout.values import UNKNOWN, Value, known
from oddsmith.compiler.refusals import Unsupported
from oddsmith.model.code.source import resolve


@dataclass(frozen=True)
class Routine:
    """Some code, and the real function that it is written in, which has its globals."""

    tree: Function | Comprehension
    home: FunctionType
    is_users: bool


class Variable:
    """A variable with storage, whose type is the join of all that is ever put in it."""

    def __init__(self, cx: Context, name: str, slot: Slot, *, unsure: bool = False) -> None:
        self._name, self._slot = name, slot
        self._cells: list[str] = []
        self._is_set = cx.code.cell() if unsure else None
        if self._is_set:
            cx.code.set(self._is_set, 0)

    def read(self, cx: Context) -> Value:
        code, typ, unset = cx.code, self._slot.type, f"{self._name!r} has no value"
        if typ == NEVER:
            cx.give_up(unset)
        if self._is_set:
            cx.give_up_if(code.op(f"icmp eq i64 {code.get(self._is_set)}, 0"), unset)
        return Value(typ, tuple(code.get(self._cell(cx, part)) for part in range(typ.width)))

    def write(self, cx: Context, value: Value) -> None:
        if value.type == NEVER:
            return
        for part, word in enumerate(cx.convert(value, self._slot.widen(value.type)).words):
            cx.code.set(self._cell(cx, part), word)
        if self._is_set:
            cx.code.set(self._is_set, 1)

    def unbind(self, cx: Context) -> None:
        assert self._is_set
        cx.code.set(self._is_set, 0)

    def _cell(self, cx: Context, part: int) -> str:
        if part == len(self._cells):
            self._cells.append(cx.code.cell())
        return self._cells[part]


@dataclass(eq=False)
class Frame:
    """One call of a function or comprehension, as it is inlined."""

    routine: Routine
    caller: Frame | None
    parent: Frame | None = None
    """The frame around it, whose variables it can see."""
    values: dict[str, Value] = field(default_factory=dict)
    """The direct variables, and those that a closure copied."""
    variables: dict[str, Variable] = field(default_factory=dict)
    loops: list[tuple[flow.Merge, flow.Merge]] = field(default_factory=list)
    """Where `continue` and `break` go."""
    lost: set[str] = field(default_factory=set)
    """The variables whose assignments were refused, in a survey."""
    signature: list[Type] | None = None
    """The types of the arguments."""
    returns: flow.Merge | None = None
    consumer: Callable[[Value], object] | None = None
    """Writes what is done with each value that a generator yields."""

    @property
    def scope(self) -> Scope:
        return scope_of(self.routine.tree)

    def callers(self) -> list[Frame]:
        return [self, *(self.caller.callers() if self.caller else ())]

    def owner(self, name: str) -> Frame | None:
        """The frame that has a variable, unless that is a global."""
        if name in self.values or name in self.variables or name in self.scope.names:
            return self
        return self.parent.owner(name) if self.parent and name not in self.scope.globals else None

    def open(self, cx: Context) -> None:
        scope = self.scope
        for name in sorted(scope.names - scope.direct):
            slot = cx.findings.inference.slot((cx.path, id(self.routine.tree), name))
            self.variables[name] = Variable(cx, name, slot, unsure=name in scope.unsure)


def visit(cx: Context, node: ast.expr | ast.stmt, handlers: dict[type, Any]) -> Any:
    """Lower one node, keeping track of the site and of the user's line."""
    outer = cx.node, cx.place
    cx.node = node
    if cx.frame.routine.is_users:
        cx.place = (cx.frame.routine.home.__code__.co_filename, node.lineno)
    try:
        if type(node) not in handlers:
            words = ast.unparse(node).partition("\n")[0]
            raise Unsupported(f"`{words[:50]}` does not compile", "Write it with plain statements")
        return handlers[type(node)](cx, node)
    except Unsupported as refusal:
        refusal.place = refusal.place or cx.place
        raise
    finally:
        cx.node, cx.place = outer


def read_name(cx: Context, name: str) -> Value:
    if owner := cx.frame.owner(name):
        if cx.survey and name in owner.lost:
            cx.survey.losses += 1
            return Value(NEVER)
        if name in owner.variables:
            return owner.variables[name].read(cx)
        if name not in owner.values:
            cx.give_up(f"{name!r} has no value")
        return owner.values[name]
    if variable := _game_global(cx, name):
        return variable.read(cx)
    try:
        return constants.constant(cx, resolve(cx.frame.routine.home, name))
    except NameError:
        cx.give_up(f"{name!r} is not defined")


def known_value(cx: Context, name: str) -> Any:
    """The object that a name is sure to have here, or UNKNOWN."""
    if owner := cx.frame.owner(name):
        return known(owner.values[name]) if name in owner.values else UNKNOWN
    with suppress(NameError):
        if not _game_global(cx, name):
            return known(constants.constant(cx, resolve(cx.frame.routine.home, name)))
    return UNKNOWN


def write_name(cx: Context, name: str, value: Value) -> None:
    owner = cx.frame.owner(name)
    cx.counts.effects += owner is not cx.frame
    if owner and cx.survey and owner.routine.is_users:
        (owner.lost.add if value.type == NEVER else owner.lost.discard)(name)
    if owner and name in owner.variables:
        owner.variables[name].write(cx, value)
    elif owner:
        owner.values[name] = value
    elif variable := _game_global(cx, name):
        variable.write(cx, value)
    else:
        raise Unsupported(
            f"assigning to {name!r}, which outlives the game, does not compile",
            "Make it a local variable",
        )


def _game_global(cx: Context, name: str) -> Variable | None:
    home = cx.frame.routine.home
    variable = cx.copies.globals.get((id(home.__globals__), name))
    if variable is None or name in home.__code__.co_freevars:
        return None
    return cx.in_main(variable)
