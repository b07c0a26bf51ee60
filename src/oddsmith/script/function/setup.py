"""Tells a script's set-up from its own run: the loop of trials and what follows it."""

import ast
import builtins
from collections.abc import Container, Iterable
from functools import cached_property
from pathlib import Path

from oddsmith.script.source.statements import (
    DEFINITIONS,
    IMPORTS,
    always_runs,
    called_name,
    declared_global,
    free_names,
    is_draw,
    is_main_guard,
    names_read,
    names_stored,
    read_when_run,
    roots,
)

_LOOPS = (ast.For, ast.While, ast.comprehension)
_PLOTTING = ("matplotlib", "pylab", "seaborn", "plotly")
# Calls that leave their arguments as they are.
_READERS = frozenset(
    [
        "print",
        "len",
        "sum",
        "min",
        "max",
        "sorted",
        "range",
        "round",
        "abs",
        "int",
        "float",
        "str",
        "list",
        "tuple",
        "set",
        "dict",
        "enumerate",
        "zip",
        "format",
        "repr",
        "any",
        "all",
        "Counter",
        "mean",
        "std",
        "choice",
        "choices",
        "sample",
        "plot",
        "hist",
        "bar",
        "items",
        "values",
    ]
)


class Script:
    """A file's top-level statements, as seen from one of its functions.

    >>> text = "def f(): return N\\nfor _ in range(10**9): print(f())\\nprint('done')\\nN = 3"
    >>> sorted(s.lineno for s in Script(ast.parse(text), "f", Path()).optional)
    [2, 3]
    """

    def __init__(self, module: ast.Module, function: str, folder: Path) -> None:
        self._module = module
        self.function = function
        self._definitions = {n.name: n for n in module.body if isinstance(n, DEFINITIONS)}
        self._functions: dict[str, list[ast.AST]] = {}  # methods too, which may share a name
        for part in ast.walk(module):
            if isinstance(part, ast.FunctionDef):
                self._functions.setdefault(part.name, []).append(part)
        model = self._definitions.get(function)
        self._in_games = self._called_from(model) if model else set()
        self._local: set[str] = set()  # names imported from the user's other files
        self._plotting: set[str] = set()
        self._libraries = set(dir(builtins)) - names_stored(module)
        for node in module.body:
            if isinstance(node, IMPORTS):
                for alias in node.names:
                    top = (getattr(node, "module", None) or alias.name).partition(".")[0]
                    beside = (folder / top).is_dir() or (folder / f"{top}.py").is_file()
                    name = (alias.asname or alias.name).partition(".")[0]
                    (self._local if beside else self._libraries).add(name)
                    if top in _PLOTTING:
                        self._plotting.add(name)

    @cached_property
    def optional(self) -> set[ast.stmt]:
        """In a script with a run of its own, the statements that seem not to affect the model."""
        body = [statement for statement in self._module.body if not is_main_guard(statement)]
        others = set(body) - self._needed()
        return others if any(map(self.is_run, others)) else set()

    def set_by(self, statements: list[ast.stmt]) -> set[str]:
        """The model's globals that these statements assign."""
        assigned: set[str] = set()
        for statement in statements:
            assigned |= names_stored(statement)
            for name in self._called_from(statement) - self._in_games - {self.function}:
                assigned = assigned.union(*map(declared_global, self._functions.get(name, ())))
        return assigned & self.used

    @cached_property
    def used(self) -> set[str]:
        """The globals that the model and its helpers mention."""
        return self._reached([self.function])

    def helpers_in(self, statement: ast.stmt) -> set[str]:
        """The model's own functions and methods that a statement may call."""
        return self._called_from(statement) & self._in_games & self._functions.keys()

    def may_be_either(self, statement: ast.stmt) -> bool:
        """Whether a statement looks like a run of trials, and yet never calls the model."""
        if isinstance(statement, DEFINITIONS) or is_main_guard(statement) or self.plays(statement):
            return False
        if statement in self.optional and self.is_run(statement):
            return True
        return bool(self.helpers_in(statement)) and self._loops(statement)

    def draws_a_picture(self, statement: ast.stmt) -> bool:
        """Whether a statement may open a window, and wait for it to be closed."""
        plots = self._reached(names_read(statement)) & self._plotting
        return bool(plots) or ("show" in self._called_from(statement) - self._functions.keys())

    def plays(self, statement: ast.stmt) -> bool:
        """Whether running a statement may call the model."""
        if isinstance(statement, DEFINITIONS) or is_main_guard(statement):
            return False
        calls = any(isinstance(part, ast.Call) for part in ast.walk(statement))
        return calls and self.function in self._reached(names_read(statement))

    def is_run(self, statement: ast.stmt) -> bool:
        """Whether a statement plays games, draws or prints in a loop, or deals with the user."""
        called = self._called_from(statement)
        works = any(map(is_draw, called)) or ("print" in called and called & self._functions.keys())
        repeats = self._loops(statement) and bool(works)
        return self.plays(statement) or repeats or bool(called & {"show", "input", "exit"})

    def _called_from(self, node: ast.AST) -> set[str]:
        """The names of the functions and methods that `node` may lead to, the user's or not."""
        found: set[str] = set()
        waiting = [node]
        while waiting:
            calls = [part for part in ast.walk(waiting.pop()) if isinstance(part, ast.Call)]
            for name in set(map(called_name, calls)) - found:
                found.add(name)
                waiting += self._functions.get(name, ())
        return found

    def _loops(self, statement: ast.stmt) -> bool:
        """Whether a statement repeats anything, loops inside a game aside."""
        outside = self._called_from(statement) - self._in_games
        parts = [statement, *(part for name in outside for part in self._functions.get(name, ()))]
        return any(isinstance(node, _LOOPS) for part in parts for node in ast.walk(part))

    def _needed(self) -> set[ast.stmt]:
        needed: set[ast.stmt] = set()
        wanted = self._reached([self.function])
        changes = {statement: self.changed_by(statement) for statement in self._module.body}
        while True:
            while aliases := self._aliases(wanted) - wanted:
                wanted |= aliases
            found = {
                statement
                for statement, changed in changes.items()
                if changed & wanted or always_runs(statement)
            }
            if found == needed:
                return needed
            for statement in found - needed:
                wanted |= self._reached(read_when_run(statement))
            needed = found

    def _aliases(self, names: set[str]) -> set[str]:
        """The variables that are given the object of one of `names`, or a part of it."""
        return {
            alias
            for node in self._module.body
            if isinstance(node, ast.Assign) and roots(node.value) & names
            for alias in names_stored(node)
        }

    def _reached(self, names: Iterable[str], stops: Container[str] = ()) -> set[str]:
        """`names`, and the globals of the functions and classes among them."""
        found, waiting = set(), set(names)
        while waiting:
            name = waiting.pop()
            found.add(name)
            if name in self._definitions and name not in stops:
                waiting |= free_names(self._definitions[name]) - found
        return found

    def changed_by(self, statement: ast.stmt) -> set[str]:
        """The globals that a statement may rebind or alter, apart from what games themselves do."""
        if isinstance(statement, DEFINITIONS + IMPORTS) or is_main_guard(statement):
            return set()
        games = {self.function}
        if self._loops(statement):  # the model may be a thin wrapper of what the script repeats
            games |= {name for name in self._in_games if is_draw(name) or self._draws(name)}
        changed = names_stored(statement) | self._altered(statement, games)
        for name in self._reached(names_read(statement), games) & self._definitions.keys():
            definition = self._definitions[name]
            for part in definition.body if isinstance(definition, ast.ClassDef) else [definition]:
                if getattr(part, "name", "") not in games:
                    altered = self._altered(part, games)
                    changed |= declared_global(part) | altered & free_names(part)
                    changed |= {name} if "cls" in altered else set()
        return changed | self._local if changed & self._local else changed

    def _draws(self, name: str) -> bool:
        parts = self._functions.get(name, ())
        return any(is_draw(called) for part in parts for called in self._called_from(part))

    def _altered(self, node: ast.AST, games: Container[str] = ()) -> set[str]:
        """The names whose objects are stored into, have a method called, or are handed on."""
        targets: list[ast.expr] = []
        for part in ast.walk(node):
            if isinstance(part, ast.Attribute | ast.Subscript):
                targets += [] if isinstance(part.ctx, ast.Load) else [part]
            elif isinstance(part, ast.AugAssign) and isinstance(part.value, ast.List):
                targets.append(part.target)
            elif isinstance(part, ast.For) and self._stores_into(part):
                targets.append(part.iter)
            elif isinstance(part, ast.Call) and self._may_alter(called_name(part), games):
                handed = [part.func, *part.args, *(keyword.value for keyword in part.keywords)]
                targets += [x for x in handed if getattr(x, "id", "") not in self._definitions]
        return {root for target in targets for root in roots(target)} - self._libraries

    def _may_alter(self, called: str, games: Container[str]) -> bool:
        plays = called in games or self.function in self._reached([called])
        return not plays and called not in _READERS

    def _stores_into(self, loop: ast.For) -> bool:
        """Whether a loop alters the items that it runs over."""
        return any(self._altered(inner) & names_stored(loop.target) for inner in loop.body)
