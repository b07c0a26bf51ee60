"""Statements of a script with the variables and functions around them, ready to be a model."""

import ast
import reprlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

from oddsmith.errors import ModelError
from oddsmith.model.code import scopes
from oddsmith.model.code.source import peek_source
from oddsmith.model.code.syntax import clone, placed, statements_in, walk
from oddsmith.model.failures import at_line
from oddsmith.model.shared.reach import ATOMS, Reach, has_attributes, is_random, reach_of
from oddsmith.script.rounds.asides import without, without_asides
from oddsmith.script.rounds.indexes import (
    plain_records,
)
from oddsmith.script.rounds.refusals import (
    NoTrials,
)
from oddsmith.script.rounds.tallies import (
    Tally,
    shared_by,
)
from oddsmith.script.rounds.unknown import Unavailable, Unknown
from oddsmith.script.source.additions import unread_entries
from oddsmith.script.source.loops import OUTCOME, Loop
from oddsmith.script.source.outline import CLOCKS, Outline, mentioned
from oddsmith.script.source.writing import closed_over, compiled, mangled, parsed


@dataclass(frozen=True)
class Round:
    """One round as a model. It returns a tuple with a reading of each tally.

    With `carried`, it is the step of a chain whose state is that tuple and then those values.
    """

    function: Callable[..., Any]
    tallies: list[Tally]
    carried: list[str] = field(default_factory=list)
    start: Any = None


class Lifted(ABC):
    """A loop's body, with the variables around it as they now stand."""

    def __init__(
        self,
        loop: Loop,
        outline: Outline,
        space: dict[str, Any],
        local: Mapping[str, Any],
        originals: Mapping[CodeType, CodeType],
        qualname: str,
    ) -> None:
        self.loop, self._outline, self._space, self._originals = loop, outline, space, originals
        own = shared_by(loop.owner) if loop.owner else set()
        declared = scopes.declared(loop.owner.body, ast.Global) if loop.owner else set()
        self._not_global = (scopes.bound_by(loop.owner) - declared if loop.owner else set()) | set(
            local
        )
        self._local = {k: v for k, v in local.items() if k not in declared & own}
        self._cells: dict[str, CellType] = {}
        self._helpers: dict[ast.FunctionDef, set[str]] = {}
        self._functions: dict[ast.FunctionDef, FunctionType] = {}
        self._swapped: list[tuple[FunctionType, CodeType]] = []
        body = without_asides(plain_records(loop.body, loop.index), outline)
        body = without(body, lambda statement: isinstance(statement, ast.Global | ast.Nonlocal))
        self._body = mangled(body, qualname)
        self.tallies: list[Tally] = []
        self.figures: dict[str, ast.stmt] = {}
        """The running figures that are left out."""

    @contextmanager
    def prepared(self) -> Iterator[None]:
        """Find the tallies, or raise `NoTrials`. Inside the block, helpers are as a round needs."""
        try:
            self._find_helpers()
            self._find_tallies()
            yield
        finally:
            for function, code in reversed(self._swapped):
                function.__code__ = code

    @property
    def values(self) -> dict[str, Any]:
        """The variables that a round takes from the script, tallies aside."""
        names = scopes.reads(*self._body).union(*self._helpers.values())
        names -= {*scopes.writes(*self._body), *(tally.place for tally in self.tallies)}
        known = self._known()
        return {name: known[name] for name in sorted(names) if name in known}

    @property
    def attributes(self) -> set[str]:
        """The names of the attributes that a round mentions."""
        return {n.attr for n in walk([*self._body, *self._helpers]) if isinstance(n, ast.Attribute)}

    def inputs(self) -> dict[str, str]:
        """Those of its variables and their attributes that can be shown, as short text."""
        found: dict[str, str] = {}
        for name, value in self.values.items():
            if has_attributes(value) and hasattr(value, "__dict__"):
                own = {k: x for k, x in vars(value).items() if k in self.attributes or k == "name"}
                found |= {
                    f"{name}.{k}": reprlib.repr(x) for k, x in own.items() if type(x) in ATOMS
                }
            elif not isinstance(value, ModuleType | Unknown):
                plain = value.item() if getattr(value, "shape", None) == () else value
                found[name] = getattr(value, "__name__", None) or reprlib.repr(plain)
        return found

    @property
    def set_attributes(self) -> list[str]:
        """Those that it assigns."""
        nodes = walk([*self._body, *self._helpers])
        stores = [n for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)]
        return sorted({n.attr for n in stores})

    def reach(self, values: dict[str, Any] | None = None) -> Reach:
        """All that a round can get at, from its variables or from these."""
        # Of a class or a module, only the members that some function names are followed.
        named = "".join(f"x.{n.attr}, " for n in walk(self._body) if isinstance(n, ast.Attribute))
        root = eval(compile(f"lambda x: ({named})", "<round>", "eval"), {})
        try:
            reach = reach_of(root, self.values if values is None else values)
        except Unavailable as error:  # an item of a list
            raise error.unknown.error from None
        reach.values = [value for value in reach.values if value is not root]
        return reach

    def draws(self) -> bool:
        return bool(self._outline.draws_in([*self._body, *self._helpers])) or any(
            is_random(value) and callable(value) for value in self.reach().values
        )

    @abstractmethod
    def round(self) -> Round:
        """The model."""

    def carry(self, error: ModelError) -> bool:
        """Allow for the value that an engine has refused, and say whether that could be done."""
        return False

    @abstractmethod
    def _find_tallies(self) -> None: ...

    def _known(self) -> dict[str, Any]:
        return {k: v for k, v in self._space.items() if k not in self._not_global} | self._local

    def _find_helpers(self) -> None:
        for function in self.reach().functions:
            code = self._originals.get(function.__code__, function.__code__)
            if code.co_freevars != function.__code__.co_freevars:
                problem = (
                    "this function cannot be called from a trial loop. Move it to the top level."
                )
                raise self._no_trials(code.co_firstlineno, problem)
            self._swap(function, code)
        owner = f"{self.loop.owner.name}.<locals>." if self.loop.owner else None
        for function in self.reach().functions:
            if not (source := peek_source(function)):
                continue
            tree, code = clone(source.tree), function.__code__
            shared = shared_by(tree) - set(code.co_freevars) - self._not_global
            if function.__globals__ is not self._space:
                shared, tree.body = set(), mangled(tree.body, code.co_qualname)
            else:
                tree.body = mangled(without_asides(tree.body, self._outline), code.co_qualname)
                if mentioned(source.tree) & {*CLOCKS, *self._outline.displays, "open", "write"} or (
                    mentioned(source.tree) != mentioned(tree) and "__" in ast.unparse(tree)
                ):
                    self._swap_for(function, tree)
            if owner and owner in code.co_qualname:
                self._cells.update(zip(code.co_freevars, function.__closure__ or (), strict=True))
                shared.update(code.co_freevars)
            self._helpers[tree] = shared & mentioned(tree)
            self._functions[tree] = function
        if OUTCOME in mentioned(*self._body):  # only what the function returns is asked for
            idle = {(s.lineno, s.col_offset) for s in unread_entries([*self._helpers])}
            self._drop(lambda statement: (statement.lineno, statement.col_offset) in idle)

    def _drop(self, drops: Callable[[ast.stmt], bool]) -> None:
        """Take these statements out of the body, and out of the script's functions."""
        self._body = without(self._body, drops)
        for tree, function in self._functions.items():
            if function.__globals__ is self._space and any(map(drops, statements_in(tree.body))):
                tree.body = without(tree.body, drops)
                self._swap_for(function, tree)

    def _swap(self, function: FunctionType, code: CodeType) -> None:
        self._swapped.append((function, function.__code__))
        function.__code__ = code

    def _swap_for(self, function: FunctionType, tree: ast.FunctionDef) -> None:
        if not function.__code__.co_freevars and not any(
            n.startswith("__") for n in mentioned(tree)
        ):
            self._swap(function, compiled(tree, [], self._outline.file))

    def _written(self, text: str) -> list[ast.stmt]:
        return parsed(text, self.loop.node)

    def _no_trials(self, line: int, problem: str) -> NoTrials:
        return NoTrials(at_line(self._outline.file, line, problem))

    def _function(
        self, body: list[ast.stmt], parameter: str, constants: dict[str, Any]
    ) -> FunctionType:
        written = set(scopes.writes(*body))
        shared = written & set().union(*self._helpers.values())
        declarations = [
            f"{'nonlocal' if n in self._cells else 'global'} {n}" for n in sorted(shared)
        ]
        tree = self._written(f"def one_round({parameter}): pass")[0]
        assert isinstance(tree, ast.FunctionDef)
        tree.body = [*self._written("\n".join(declarations)), *body]
        cells = {name: CellType() for name in self._not_global}
        cells |= {name: CellType(value) for name, value in (self._local | constants).items()}
        cells |= self._cells
        code = compiled(placed(tree, self.loop.node), sorted(cells), self._outline.file)
        closure = tuple(cells[name] for name in code.co_freevars)
        return FunctionType(code, self._space, tree.name, None, closure)


def first_rounds(one: Round, count: int) -> Callable[[], Any]:
    """A model that takes so many steps of a chain, and returns the state that they end in."""
    code = one.function.__code__
    text = f"def rounds():\n _s = start\n for _ in range({count}): _s = step(_s)\n return _s"
    line = ast.Pass(lineno=code.co_firstlineno, col_offset=0)
    line.end_lineno, line.end_col_offset = line.lineno, 0
    return closed_over(
        parsed(text, line)[0],
        {"step": one.function, "start": one.start},
        code.co_filename,
        one.function.__globals__,
    )
