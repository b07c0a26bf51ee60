"""Finds the statements of a script that its trial loops may depend on."""

import ast
from collections.abc import Collection

from oddsmith.model.code import scopes
from oddsmith.model.code.syntax import SCOPES, blocks, statements_in, walk
from oddsmith.script.rounds.asides import is_aside
from oddsmith.script.source.loops import Loop, exits
from oddsmith.script.source.outline import Outline, base_of, mentioned, stored_into
from oddsmith.script.source.statements import (
    DEFINITIONS,
    IMPORTS,
    called_name,
    declared_global,
    read_when_run,
    roots,
)

_ALWAYS = {"seed", "setrecursionlimit", "chdir"}


class Needs:
    """`needed` has the statements to run, of the top level and of functions that lead to a loop.

    The nodes in `wanted` are to be got to as the loops are.
    """

    def __init__(self, outline: Outline, loops: list[Loop], wanted: Collection[ast.AST]) -> None:
        self._outline, self._loops = outline, {loop.node for loop in loops}
        self._goals = {*self._loops, *wanted}
        self._leading: dict[ast.AST, bool] = {}
        self.needed = self._find_needed()

    def leads(self, node: ast.AST) -> bool:
        """Whether running `node` may get to one of the loops."""
        if node not in self._leading:
            parts = walk(self._outline.reached(node))
            self._leading[node] = not self._goals.isdisjoint(parts)
        return self._leading[node]

    def opens(self, statement: ast.stmt) -> bool:
        """Whether the statements inside this one are run or left out one by one."""
        inside = [inner for block in blocks(statement) for inner in block]
        tests = [statement.test] if isinstance(statement, ast.While) else []
        return is_guard(statement) or any(
            self.leads(part) for part in (*inside, *tests) if not isinstance(part, SCOPES)
        )

    def reads(self, node: ast.AST) -> set[str]:
        first, *functions = self._outline.reached(node)
        names = scopes.reads(first).union(
            *map(scopes.reads, functions), *map(declared_global, functions)
        )
        return names - self._outline.displays

    def _units(self, body: list[ast.stmt]) -> list[ast.stmt]:
        """The statements that are run or left out whole."""
        found = []
        for statement in body:
            if isinstance(statement, DEFINITIONS):
                found += self._units(statement.body) if self.leads(statement) else []
            else:
                found.append(statement)
                if self.opens(statement):
                    found += [unit for block in blocks(statement) for unit in self._units(block)]
        return found

    def _find_needed(self) -> set[ast.stmt]:
        outline, module = self._outline, self._outline.module
        units = [
            unit
            for unit in self._units(module.body)
            if self.leads(unit) or not is_aside(unit, outline)
        ]
        wanted = set[str]()
        for node in walk([module]):
            if isinstance(node, DEFINITIONS):
                wanted |= read_when_run(node)
                if isinstance(node, ast.FunctionDef) and self.leads(node):
                    wanted |= {argument.arg for argument in node.args.args}
        changes = {unit: outline.changes(unit) for unit in units}
        needed: set[ast.stmt] = set()
        while True:
            before = len(needed), len(wanted)
            for unit in units:
                if changes[unit] & wanted & outline.displays and not isinstance(unit, IMPORTS):
                    continue
                if unit not in needed and (
                    changes[unit] & wanted or self.leads(unit) or self._always(unit)
                ):
                    needed.add(unit)
                    opened = self.opens(unit) and unit not in self._loops
                    for part in header_of(unit) if opened else [unit]:
                        wanted |= self.reads(part)
                if isinstance(unit, ast.Assign) and self._may_share(unit.value, wanted):
                    wanted.update(scopes.writes(unit))
                if isinstance(unit, ast.For) and roots(unit.iter) & wanted and stored_into(unit):
                    wanted.update(scopes.writes(unit.target))
                    changes[unit] |= {base_of(target) for target in stored_into(unit)}
            if (len(needed), len(wanted)) == before:
                return needed

    def _may_share(self, value: ast.expr, wanted: set[str]) -> bool:
        """Whether an expression may give a part of something that is wanted."""
        returns = [n for n in walk(self._outline.reached(value)[1:]) if isinstance(n, ast.Return)]
        given = [n.value for n in returns if n.value and not self.leads(value)]
        picked = (
            value.args if isinstance(value, ast.Call) and called_name(value) == "choice" else []
        )
        return any(roots(part) & wanted for part in (value, *given, *picked))

    def _always(self, statement: ast.stmt) -> bool:
        outline = self._outline
        if isinstance(statement, IMPORTS):
            names = set(scopes.writes(statement))
            source = getattr(statement, "module", "") or ""
            return not names <= outline.displays or ("*" in names and "pylab" in source)
        if exits([statement], ast.Break, ast.Continue, ast.Return):
            return True
        inside = statements_in([statement])
        if any(isinstance(part, (*DEFINITIONS, *IMPORTS)) for part in inside):
            return True
        calls = {called_name(n) for n in walk([statement]) if isinstance(n, ast.Call)}
        names = mentioned(statement)
        plain = isinstance(statement, ast.Expr) and bool(
            calls & _ALWAYS or {"sys", "path"} <= names
        )
        own = {base_of(target) for target in stored_into(statement)} & outline.own_imports
        return plain or bool(own or calls & {"globals", "exec"})


def is_guard(statement: ast.stmt) -> bool:
    match statement:
        case ast.If(ast.Compare(left, [ast.Eq()], [right])):
            return {ast.unparse(left), ast.unparse(right)} == {"__name__", "'__main__'"}
    return False


def header_of(statement: ast.stmt) -> list[ast.AST]:
    fields = [value for _, value in ast.iter_fields(statement) if isinstance(value, ast.expr)]
    return [*fields, *getattr(statement, "items", ())]
