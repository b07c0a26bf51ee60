"""Guarantees that the function's code means the same in any frame, and that closures can be frozen.

A variable that can change after a closure has captured it moves into a cell, which is an object
like any other: `x` becomes `x.cell_contents`. Other captured variables are copied into the closure.
"""

import __future__

import ast
import sys
from collections import Counter
from functools import partial
from itertools import pairwise
from types import CellType, FunctionType
from typing import Any

from oddsmith.model.code import scopes
from oddsmith.model.code.cells import ABSENT
from oddsmith.model.code.effects import Effect, effects_of
from oddsmith.model.code.source import look_up
from oddsmith.model.code.syntax import (
    COMPREHENSIONS,
    FUNCTIONS,
    SCOPES,
    arguments,
    assign,
    call,
    children,
    clone,
    name,
    placed,
    rewrite,
    walk,
)
from oddsmith.solver.facts.unit import ModelContext, Unit
from oddsmith.solver.paths.signals import NeedsReplay

_LAZY_HINTS = __future__.annotations.compiler_flag
_UNSUPPORTED = (ast.Await, ast.AsyncFor, ast.AsyncWith, ast.AsyncFunctionDef, ast.TryStar)


def check_captures(unit: Unit) -> None:
    """Check each read of a variable that some closure of this code has no value for."""
    code = unit.function.__code__
    alike = [function for function in unit.survey.reach.functions if function.__code__ is code]
    empty = {word for f in alike for word in code.co_freevars if look_up(f, word) is ABSENT}

    def change(node: Any) -> Any:
        if type(node) is ast.Name and node.id in empty and type(node.ctx) is ast.Load:
            return placed(call("_o_captured", node, ast.Constant(node.id)), node)
        if isinstance(node, ast.pattern) and scopes.reads(node) & empty:
            raise NeedsReplay("a pattern names a variable that may have no value")
        return rewrite(node, change)

    if empty:
        unit.body = rewrite(ast.Module(unit.body, []), change).body


def resolve_scopes(unit: Unit) -> None:
    """Spell out private names and `super()`, and box the variables that need it."""
    nodes = walk(unit.body)
    _spell_out(unit, nodes)
    passing = {
        keyword.value
        for node in nodes
        if type(node) is ast.Call and _sorts(unit, node)
        for keyword in node.keywords
        if keyword.arg == "key" and not any(isinstance(n, SCOPES) for n in walk([keyword])[2:])
        if scopes.reads(keyword).isdisjoint(scopes.writes(*node.keywords))
    }
    code, rebound = unit.function.__code__, unit.context.rebound
    free = {name for name in code.co_freevars if name in rebound or name == code.co_name}
    unit.boxed = set(free)
    if any(isinstance(node, SCOPES) and node not in passing for node in nodes):
        unit.boxed |= _needing_cells(unit, passing)
    elif not unit.boxed and not any(isinstance(node, ast.Delete | ast.Global) for node in nodes):
        return
    rebound |= unit.boxed
    boxing = _Boxing(unit, passing)
    body = rewrite(ast.Module(unit.body, []), partial(boxing.change, frozenset())).body
    unit.body = [
        *(
            assign(box, call("_o_cell", *[name(box)] * (box in unit.parameters)), body[0])
            for box in sorted(unit.boxed - free)
        ),
        *body,
    ]


def _sorts(unit: Unit, node: ast.Call) -> bool:
    """Whether a call has done with its `key` function by the time that it returns."""
    if getattr(node.func, "attr", "") == "sort" and unit.effects(node):
        return True
    return unit.library_name(node) in ("sorted", "min", "max", "nlargest", "nsmallest")


def _spell_out(unit: Unit, nodes: list[Any]) -> None:
    path = unit.function.__code__.co_qualname.split(".")
    owners = [a for a, b in pairwise(path) if "<locals>" not in (a, b)]
    own = set(walk(unit.body, (*SCOPES, *COMPREHENSIONS)))
    functions = {node.name for node in nodes if type(node) is ast.FunctionDef}
    given_an_object = {
        node.func
        for node in nodes
        if type(node) is ast.Call and node.args[:1] and type(node.args[0]) is not ast.Starred
    }
    for node in nodes:
        if isinstance(node, _UNSUPPORTED):
            raise NeedsReplay("it uses async or except*")
        if type(node) is ast.Attribute and getattr(node.value, "id", "") in functions:
            raise NeedsReplay("it uses a function as an object")
        if type(node) is ast.Call and not node.args:
            if unit.library_name(node) == "super" and node in own and "__class__" in unit.locals:
                node.args = [placed(name(n), node) for n in ("__class__", unit.parameters[0])]
            elif unit.library_name(node) == "super" and node in walk(unit.body, SCOPES):
                raise NeedsReplay("it calls super() inside a comprehension")
        if node not in given_an_object and effects_of(unit.value_of(node)) == Effect.REFLECTS:
            raise NeedsReplay("it looks at its own variables")
        if type(node) is ast.ExceptHandler and node.name and _is_read_elsewhere(node.name, nodes):
            raise NeedsReplay(f"'{node.name}' is read outside the handler that names it")
        field = "attr" if type(node) is ast.Attribute else "id"
        word = getattr(node, field, "")
        if owners and word.startswith("__") and not word.endswith("__"):
            if field == "id":
                raise NeedsReplay(f"it has the private name {word}")
            node.attr = f"_{owners[-1].lstrip('_')}{word}"


def _is_read_elsewhere(word: str, nodes: list[Any]) -> bool:
    """Python unbinds the name of an exception at the end of its handler."""
    inside = set(walk(n for n in nodes if type(n) is ast.ExceptHandler and n.name == word))
    return any(type(n) is ast.Name and n.id == word and n not in inside for n in nodes)


def _needing_cells(unit: Unit, passing: set[Any]) -> set[str]:
    written = Counter(scopes.writes(*unit.body))
    settled = {*unit.parameters, *unit.function.__code__.co_freevars} - written.keys()
    definitions: set[str] = set()
    boxed = set()
    for statement in unit.body:
        for scope in walk([statement], SCOPES):
            if isinstance(scope, SCOPES) and scope not in passing:
                captured = scopes.captures(scope) & unit.locals
                if isinstance(scope, ast.ClassDef):
                    _check_class(unit, scope, scope is statement, captured - definitions)
                else:
                    boxed |= (captured - settled) | (captured & unit.survey.rebound)
        kinds = ast.Assign | ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom
        if isinstance(statement, kinds):
            once = {word for word in scopes.writes(statement) if written[word] == 1}
            settled |= once - set(unit.parameters)
            if not isinstance(statement, ast.Assign | ast.FunctionDef):
                definitions |= once
    return boxed


def _check_class(unit: Unit, definition: ast.ClassDef, at_top: bool, captured: set[str]) -> None:
    """A class made inside a game is shared by all its branches, so it must never change."""
    fields = [
        value
        for member in definition.body
        if (value := getattr(member, "value", None)) and not isinstance(value, ast.Constant)
    ]
    changed = [
        node
        for node in walk(unit.body)
        if type(node) is ast.Attribute
        and type(node.ctx) is not ast.Load
        and not (type(node.value) is ast.Name and node.value.id not in (definition.name, "cls"))
    ]
    made = [getattr(getattr(value, "func", None), "id", "") for value in fields]
    if not at_top or captured - {"rng"} or changed or set(made) - {"field", "auto"}:
        raise NeedsReplay(f"it defines the class {definition.name}, which may differ by game")


class _Boxing:
    def __init__(self, unit: Unit, passing: set[Any]) -> None:
        self.unit, self.passing = unit, passing

    def change(self, hidden: frozenset[str], node: Any) -> Any:
        """`node` with its boxed variables opened; those in `hidden` belong to an inner scope."""
        boxed, again = self.unit.boxed - hidden, partial(self.change, hidden)
        match node:
            case ast.Name(identifier, context) if identifier in boxed:
                return self.opened(node, reads=type(context) is not ast.Store)
            case ast.AugAssign(ast.Name(identifier) as target) if identifier in boxed:
                node.target, node.value = self.opened(target, reads=True), again(node.value)
                return node
            case ast.Global() | ast.Nonlocal():
                return []
            case ast.Delete([ast.Name(identifier)]) if identifier in self.unit.locals - boxed:
                self.unit.deleted.add(identifier)
                return assign(
                    identifier, call("_o_second", name(identifier), name("_o_UNBOUND")), node
                )
            case ast.Lambda() if node not in self.passing:
                node.args = rewrite(node.args, again)
                return placed(call(self.closer(node, hidden), node), node)
            case ast.FunctionDef():
                return self.definition(node)
            case ast.ClassDef():
                return node
        if isinstance(node, (*COMPREHENSIONS, ast.Lambda)):
            return self.inner_scope(node, hidden)
        binds = ast.NamedExpr | ast.alias | ast.pattern | ast.Delete
        if isinstance(node, binds) and set(scopes.writes(node)) & (
            self.unit.locals if isinstance(node, ast.Delete) else boxed
        ):
            raise NeedsReplay("it binds or deletes a variable that a closure may hold")
        if isinstance(node, ast.ExceptHandler) and node.name in boxed:
            raise NeedsReplay("a closure holds a caught exception")
        return rewrite(node, again)

    def opened(self, node: ast.Name, *, reads: bool) -> ast.Attribute:
        """A boxed variable's value. An empty cell has an error of its own, which none may catch."""
        cell: ast.expr = name(node.id)
        if reads and self.unit.survey.handlers:
            cell = call("_o_filled", cell)
        return placed(ast.Attribute(cell, "cell_contents", node.ctx), node)

    def inner_scope(self, node: Any, hidden: frozenset[str]) -> Any:
        inside = partial(self.change, hidden | scopes.bound_by(node))
        if isinstance(node, ast.Lambda):
            rewrite(node.args, partial(self.change, hidden))
            node.body = inside(node.body)
            return node
        first = node.generators[0]
        source, first.iter = self.change(hidden, first.iter), ast.Constant(None)
        rewrite(node, inside)
        first.iter = source
        return node

    def definition(self, node: ast.FunctionDef) -> list[ast.stmt]:
        unit, again = self.unit, partial(self.change, frozenset())
        hints = [node.returns, *(getattr(n, "annotation", None) for n in children(node.args))]
        lazy = sys.version_info >= (3, 14) or unit.function.__code__.co_flags & _LAZY_HINTS
        evaluated: list[ast.stmt] = [
            placed(ast.Expr(again(hint)), node) for hint in hints if hint and not lazy
        ]
        decorators = {unit.temporary(): again(decorator) for decorator in node.decorator_list}
        evaluated[:0] = [assign(word, decorator, node) for word, decorator in decorators.items()]
        node.decorator_list, node.returns = [], None
        for argument in walk([node.args], (ast.expr,)):
            if isinstance(argument, ast.arg):
                argument.annotation = None
        node.args = rewrite(node.args, again)
        box, made = unit.temporary(), unit.temporary()
        value: ast.expr = call(self.closer(node, frozenset()), name(made))
        for decorator in reversed(decorators):
            value = call(name(decorator), value)
        steps = [node, assign(made, name(node.name), node)]
        if node.name in unit.boxed:
            steps = [assign(box, name(node.name), node), *steps, assign(node.name, name(box), node)]
        target = again(placed(ast.Name(node.name, ast.Store()), node))
        return [*evaluated, *steps, assign(target, value, node)]

    def closer(self, node: Any, hidden: frozenset[str]) -> ast.expr:
        assert isinstance(node, FUNCTIONS)
        tree = clone(node)
        if isinstance(tree, ast.Lambda):
            tree = definition([], [placed(ast.Return(tree.body), tree.body)], tree)
        own = frozenset(self.unit.locals - hidden)
        boxed = frozenset(self.unit.boxed - hidden)
        return self.unit.constant(partial(_close, self.unit.context, tree, own, boxed))


def definition(parameters: list[str], body: list[ast.stmt], like: Any) -> ast.FunctionDef:
    """A function with that body."""
    node = ast.parse("def element(): pass").body[0]  # has every field that this Python needs
    assert isinstance(node, ast.FunctionDef)
    node.args, node.body = placed(arguments(parameters), like), body
    return ast.copy_location(node, like)


def _close(
    context: ModelContext, tree: Any, own: frozenset[str], boxed: frozenset[str], made: FunctionType
) -> FunctionType:
    """`made`, cut loose from the frame of the segment that made it, which other games reuse."""
    code = made.__code__
    context.trees.setdefault(code, tree)
    cells = [
        cell.cell_contents
        if word in boxed
        else CellType(cell.cell_contents)
        if word in own
        else cell
        for word, cell in zip(code.co_freevars, made.__closure__ or (), strict=True)
    ]
    function = FunctionType(code, made.__globals__, None, made.__defaults__, tuple(cells))
    function.__kwdefaults__ = made.__kwdefaults__
    return function
