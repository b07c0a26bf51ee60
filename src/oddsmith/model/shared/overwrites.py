"""Follows a function in the order that it runs, to see what it overwrites before reading it.

It goes into helpers, and works on the real objects. Whatever is not followed counts as reading
every name that it can lead to.
"""

import ast
import copy
import inspect
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from types import FunctionType, MethodType
from typing import Any, Literal

from oddsmith.model.code.cells import ABSENT, Cell
from oddsmith.model.code.mentions import names_in
from oddsmith.model.code.source import is_users, peek_source
from oddsmith.model.rng.recognition import draw_method, generator_kind
from oddsmith.model.shared.known_objects import RNG, Scope
from oddsmith.model.shared.reach import (
    ATOMS,
    OPERATION,
    Reach,
    is_array,
    mentions,
)
from oddsmith.model.shared.tallies import names_in_text

_EXITS = (ast.Return, ast.Break, ast.Continue)
_IN_ORDER = (ast.BinOp, ast.UnaryOp, ast.Subscript, ast.Attribute, ast.Tuple, ast.List)
_NO_OPERATION = (ast.Name, ast.Attribute, ast.Constant, ast.expr_context, ast.Global)
_DEEPEST = 6
_MOST_CALLS = 200
MOST_ITEMS = 64


@dataclass(frozen=True, eq=False)
class Scratch:
    """A harmless change: to `cell`, or else to the contents of `value`.

    A tally has neither, and covers whatever goes by its name.
    """

    name: str
    function: FunctionType
    kind: Literal["shuffled", "reset", "tally"]
    cell: Cell | None = None
    value: Any = None


class OverwriteFinder:
    """After `follow`, `found` has what is overwritten first."""

    def __init__(self, reach: Reach) -> None:
        self.reach = reach
        self.found: list[Scratch] = []
        self.read: set[str] = set()
        self.sized: set[str] = set()  # given to len() only, which a deck's order does not affect
        self.copied: set[str] = set()  # read with all their attributes
        self.ahead: list[Sequence[ast.AST]] = []  # the rest of each block that is under way
        self.running: list[ast.AST] = []
        self.calls = 0

    def follow(self, scope: Scope) -> None:
        self.calls += 1
        function = scope.function
        affordable = scope.depth <= _DEEPEST and self.calls <= _MOST_CALLS
        if affordable and not inspect.isgeneratorfunction(function):
            source = peek_source(function)
            self.block(source.tree.body if source else [], scope)
        self.read |= names_in(function)

    def block(self, body: Sequence[ast.stmt], scope: Scope) -> None:
        for number, statement in enumerate(body, 1):
            self.ahead.append(body[number:])
            self.running = [statement]
            self.statement(statement, scope)
            self.ahead.pop()
            if any(isinstance(node, _EXITS) for node in ast.walk(statement)):
                self.maybe(body[number:], scope)
                return

    def maybe(self, body: Sequence[ast.stmt], scope: Scope, *instead: ast.AST) -> None:
        """Follow code that may not run: it can vouch only for what nothing else will read."""
        before = set(self.read)
        for node in (*instead, *(node for rest in self.ahead for node in rest)):
            self.read |= _names(node)
        self.block(body, scope)
        self.read = before
        for statement in body:
            self.note(statement, scope)

    def statement(self, node: ast.stmt, scope: Scope) -> None:
        match node:
            case ast.Assign(targets, value):
                self.assign(targets, value, scope)
            case ast.AnnAssign(target, value=ast.expr() as value):
                self.assign([target], value, scope)
            case ast.Expr(value) | ast.Return(ast.expr() as value):
                self.expression(value, scope)
            case ast.AugAssign(target, value=value):
                self.note(target, scope)
                self.expression(value, scope)
                self.rebind(target, scope)
            case ast.If(test, body, otherwise):
                self.expression(test, scope)
                self.maybe(body, scope, *otherwise)
                self.maybe(otherwise, scope)
            case ast.While(test, body, []):
                self.expression(test, scope)
                (self.block if scope.value(test) is True else self.maybe)(body, scope)
                self.note(node, scope)
            case ast.For(orelse=[]):
                self.loop(node, scope)
                self.note(node, scope)
            case ast.Try(body) | ast.With(_, body):
                for item in getattr(node, "items", ()):
                    self.note(item, scope)
                # These cannot fail, so they run before any handler can.
                self.block(list(takewhile(_sets_a_constant, body)), scope)
                self.note(node, scope)
            case _:
                self.note(node, scope)

    def loop(self, node: ast.For, scope: Scope) -> None:
        items = scope.value(node.iter)
        match node.iter:
            case ast.Call(ast.Name("range"), [n]) if type(n := scope.value(n)) is int and n > 0:
                items = tuple(range(min(n, MOST_ITEMS)))
                self.note(node.iter.args[0], scope)
            case ast.Call(ast.Name("range"), [ast.Call(ast.Name("len"), [whole])]) if type(
                known := scope.value(whole)
            ) is list or (is_array(known) and known.ndim):
                items = tuple(range(min(len(known), MOST_ITEMS)))  # a new length is always refused
            case _ if type(items) is dict:
                items = tuple(items)  # its keys alone, a change to which is always refused
            case _:
                self.expression(node.iter, scope)
        self.note(node.target, scope)
        exits = any(isinstance(part, _EXITS) for part in ast.walk(node))
        if isinstance(items, list | tuple) and items and isinstance(node.target, ast.Name):
            # Only plain resets are worth following for more than the first item.
            resets = not exits and all(_is_simple(statement) for statement in node.body)
            for item in items[: MOST_ITEMS if resets else 1]:
                scope.known[node.target.id] = item
                self.block(node.body, scope)
        else:
            self.maybe(node.body, scope)

    def assign(self, targets: list[ast.expr], value: ast.expr, scope: Scope) -> None:
        known = scope.value(value)
        match targets:
            case [ast.Name(name)] if scope.is_local(name) and known is not ABSENT:
                self.hand_on(value, name, scope)
                scope.known[name] = known
                return
        self.expression(value, scope)
        for target in targets:
            for part in target.elts if isinstance(target, ast.Tuple) else [target]:
                self.store(part, scope)

    def hand_on(self, value: ast.expr, name: str, scope: Scope) -> None:
        """Give a known object another name. That reads the variable, but not what is inside."""
        known = scope.value(value)
        if type(known) not in ATOMS:
            self.reach.names[id(known)].append(name)
        if isinstance(value, ast.Subscript) or not (isinstance(known, list) or is_array(known)):
            self.note(value, scope)
        else:
            self.sized |= _names(value)

    def store(self, target: ast.expr, scope: Scope) -> None:
        match target:
            case ast.Subscript(whole, ast.Slice(None, None, None)):
                if self.overwrite(scope.value(whole), scope, "reset"):
                    return
        if cell := scope.cell(target):
            is_item = isinstance(target, ast.Subscript)
            names = self.reach.names.get(id(cell.holder), []) if is_item else [cell.key]
            if self.unread(names, self.read | self.sized) and not self.seen_unnamed(target, scope):
                self.found.append(Scratch(names[0], scope.function, "reset", cell=cell))
            self.rebind(target, scope)
        else:
            self.note(target, scope)

    def seen_unnamed(self, target: ast.expr, scope: Scope) -> bool:
        """Whether a place may have been read with its whole object, or through another view."""
        if not isinstance(target, ast.Attribute | ast.Subscript):
            return False
        owner, read = scope.value(target.value), self.read | self.sized
        if is_array(owner):
            overlap = sys.modules["numpy"].may_share_memory
            views = [each for each in self.reach.values if is_array(each) and overlap(each, owner)]
            return not all(self.unread(self.reach.names[id(each)], read) for each in views)
        return not self.copied.isdisjoint(self.reach.names.get(id(owner), []))

    def rebind(self, target: ast.expr, scope: Scope) -> None:
        if cell := scope.cell(target):
            scope.rebound.add(cell.identity)

    def expression(self, node: ast.expr, scope: Scope) -> None:
        if isinstance(node, ast.Call):
            self.call(node, scope)
            return
        one_comparison = isinstance(node, ast.Compare) and len(node.ops) == 1
        if isinstance(node, _IN_ORDER) or one_comparison:
            for part in ast.iter_child_nodes(node):
                if isinstance(part, ast.expr):
                    self.expression(part, scope)
        self.note(node, scope)

    def call(self, call: ast.Call, scope: Scope) -> None:
        called, values = scope.value(call.func), [scope.value(argument) for argument in call.args]
        method = draw_method(called)
        shuffles = method is not None and method[1] == "shuffle"
        if isinstance(call.func, ast.Attribute):
            owner = scope.value(call.func.value)
            shuffles |= call.func.attr == "shuffle" and bool(owner is RNG or generator_kind(owner))
            constant = all(isinstance(argument, ast.Constant) for argument in call.args)
            wipes = constant and call.func.attr in ("clear", "fill")
            if wipes and self.overwrite(owner, scope, "reset"):
                return
        if shuffles and len(values) == 1 and self.overwrite(values[0], scope, "shuffled"):
            return
        if called is len and len(values) == 1 and values[0] is not ABSENT:
            self.sized |= _names(call)
            return
        if isinstance(called, type) and _made_by_init(called):
            called = MethodType(inspect.getattr_static(called, "__init__"), ABSENT)
        known = [called.__self__] if isinstance(called, MethodType) else []
        function = called.__func__ if known else called
        spread = any(isinstance(argument, ast.Starred) for argument in call.args)
        if isinstance(function, FunctionType) and is_users(function) and not spread:
            self.enter(function, known, call, scope)
        else:
            for part in (call.func, *call.args):
                self.expression(part, scope)
        self.note(call, scope)

    def enter(self, function: FunctionType, known: list[Any], call: ast.Call, scope: Scope) -> None:
        names = function.__code__.co_varnames[: function.__code__.co_argcount]
        inner = dict(zip(names, known, strict=False))
        for number, argument in enumerate(call.args, len(known)):
            if number < len(names) and (value := scope.value(argument)) is not ABSENT:
                self.hand_on(argument, names[number], scope)
                inner[names[number]] = value
            else:
                self.expression(argument, scope)
        for keyword in call.keywords:
            self.note(keyword, scope)
        self.ahead.append(running := self.running)
        self.follow(Scope(function, inner, scope.rebound, scope.depth + 1))
        self.ahead.pop()
        self.running = running

    def overwrite(self, value: Any, scope: Scope, kind: Literal["shuffled", "reset"]) -> bool:
        """Record that the order or the contents of `value` are lost, if nothing has read them."""
        plain = isinstance(value, list | dict | set) and not is_users(type(value))
        names = self.reach.names.get(id(value), [])
        read = self.read if kind == "shuffled" else self.read | self.sized
        if (plain or is_array(value)) and self.unread(names, read):
            self.found.append(Scratch(names[0], scope.function, kind, value=value))
            return True
        return False

    def unread(self, names: list[str], read: set[str]) -> bool:
        return bool(names) and mentions(read, self.reach).isdisjoint(names)

    def note(self, node: ast.AST, scope: Scope) -> None:
        """Count every name in `node` as read."""
        self.read |= _names(node)
        for part in ast.walk(node):
            match part:
                case ast.Attribute(whole, "__dict__"):
                    self.copied |= _names(whole)
                case ast.Call(callee, [whole]) if any(
                    scope.value(callee) is reader for reader in (copy.copy, copy.deepcopy, vars)
                ):
                    self.copied |= _names(whole)
        scope.forget(node)


def _sets_a_constant(statement: ast.stmt) -> bool:
    sets = isinstance(statement, ast.Assign) and isinstance(statement.value, ast.Constant)
    return sets or isinstance(statement, ast.Pass)


def _is_simple(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Assign | ast.Expr)


def _made_by_init(kind: type) -> bool:
    return is_users(kind) and not any("__new__" in vars(base) for base in kind.__mro__[:-1])


def _names(node: ast.AST) -> set[str]:
    parts = [part for part in ast.walk(node) if isinstance(part, ast.Name | ast.Attribute)]
    names = {part.id if isinstance(part, ast.Name) else part.attr for part in parts}
    plain = all(isinstance(part, _NO_OPERATION) for part in ast.walk(node))
    return names if plain else names | {OPERATION} | names_in_text(node)
