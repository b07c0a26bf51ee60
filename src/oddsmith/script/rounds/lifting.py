"""Lifts the body of a trial loop into a model, at the moment when the script gets to the loop.

    for _ in range(100_000):              def round():
        if roll() == 6:                       wins = 0
            wins += 1             ->          if roll() == 6:
                                                  wins += 1
                                              return (wins,)

What the body assigns is the round's own. If the engine then finds that a round sees what the last
one left, that value becomes the state of a chain, and the function becomes its step.
"""

import ast
import re
import reprlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

from oddsmith.errors import ModelError
from oddsmith.model.code import scopes
from oddsmith.model.code.source import peek_source
from oddsmith.model.code.syntax import clone, placed, walk
from oddsmith.model.failures import CarriedState, at_line
from oddsmith.model.outcomes import BadOutcome, as_outcome
from oddsmith.model.shared.reach import ATOMS, Reach, has_attributes, is_random, reach_of
from oddsmith.script.rounds.asides import without, without_asides, without_figures
from oddsmith.script.rounds.indexes import (
    keep_ends_of_paths,
    number_nothing,
    plain_records,
    take_slots,
)
from oddsmith.script.rounds.refusals import (
    NoTrials,
    refuse_exits,
    refuse_one_long_game,
    refuse_slip,
)
from oddsmith.script.rounds.tallies import (
    Tally,
    only_added_to,
    places_of,
    reads_keys,
    shared_by,
    sums_in,
    tally_at,
)
from oddsmith.script.rounds.unknown import Unknown
from oddsmith.script.source.additions import unread_entries
from oddsmith.script.source.loops import OUTCOME, Loop, exits
from oddsmith.script.source.outline import CLOCKS, Outline, mentioned
from oddsmith.script.source.writing import compiled, mangled, parsed

# Python gives the name of a local variable that has no value only in its message.
_UNBOUND = re.compile(r"(?:cannot access (?:local|free) variable|NameError: name) '(\w+)'")


@dataclass(frozen=True)
class Round:
    """One round as a model. It returns a tuple with a reading of each tally.

    With `carried`, it is the step of a chain whose state is that tuple and then those values.
    """

    function: Callable[..., Any]
    tallies: list[Tally]
    carried: list[str] = field(default_factory=list)
    start: Any = None


class Lifting:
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
        self._unset: set[str] = set()
        self._carried: dict[str, Any] = {}
        self._helpers: dict[ast.FunctionDef, set[str]] = {}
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

    def reach(self) -> Reach:
        """All that a round can get at."""
        # Of a class or a module, only the members that some function names are followed.
        named = "".join(f"x.{n.attr}, " for n in walk(self._body) if isinstance(n, ast.Attribute))
        root = eval(compile(f"lambda x: ({named})", "<round>", "eval"), {})
        reach = reach_of(root, self.values)
        reach.values = [value for value in reach.values if value is not root]
        return reach

    def draws(self) -> bool:
        return bool(self._outline.draws_in([*self._body, *self._helpers])) or any(
            is_random(value) and callable(value) for value in self.reach().values
        )

    def round(self) -> Round:
        """The model, with all that is so far known to be carried."""
        before = [f"{t.place} = {t.empty}" for t in self.tallies if t.empty]
        before += [f"{name} = None; del {name}" for name in sorted(self._unset - {*self._carried})]
        readings = [tally.reading for tally in self.tallies]
        start: list[Any] = [None] * len(readings)
        for at, (name, value) in enumerate(self._carried.items(), len(readings)):
            thaw = type(value).__name__ if type(value) in (list, set) else ""
            before.append(f"{name} = {thaw}(_state[{at}])")
            readings.append(
                f"tuple({name})" if thaw == "list" else f"frozenset({name})" if thaw else name
            )
            start.append(as_outcome(value))
        body = self._body
        if exits(body, ast.Continue):
            once = self._written("for _once in range(1): pass")[0]
            assert isinstance(once, ast.For)
            once.body, body = body, [once]
        after = self._written(f"return ({''.join(f'{text}, ' for text in readings)})")
        statements = [*self._written("\n".join(before)), *body, *after]
        constants = {name: value for t in self.tallies for name, value in t.constants.items()}
        function = self._function(statements, "_state" if self._carried else "", constants)
        return Round(function, self.tallies, [*self._carried], tuple(start))

    def carry(self, error: ModelError) -> bool:
        """Carry the value that a round was found to take from the last. False if there is none."""
        changed = error.name if isinstance(error, CarriedState) else ""
        unbound = _UNBOUND.search(str(error))
        name, known = changed or (unbound[1] if unbound else ""), self._known()
        if not name:
            return False
        if name == self.loop.index:
            raise self._reads_index()
        written = {*scopes.writes(*self._body)}.union(*self._helpers.values())
        places = places_of(name, self.values) if changed else []
        if changed and not places and name in written and name not in {*known, *self._unset}:
            self._unset.add(name)  # it has no value yet, so perhaps each round gives it one
            return True
        if name in known or name in self._unset:
            places.append((name, known.get(name)))
        places = [(at, _before_loop(value)) for at, value in places if at not in self._carried]
        if not places:
            return False
        if not all(_can_be_state(value) for _, value in places):
            problem = (
                f"'{name}' goes on from round to round, so the rounds are not separate trials. If "
                "each is a game of its own, make it anew inside the loop. If the whole loop is one "
                "game, put it in a function that returns the outcome."
            )
            raise ModelError(at_line(self._outline.file, self.loop.line, problem))
        refuse_slip(name, [*self._body, *self._helpers], self._outline.file)
        self._carried.update(places)
        return True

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
        functions = {}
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
                if mentioned(source.tree) & {*CLOCKS, *self._outline.displays, "open", "write"}:
                    self._swap_for(function, tree)
            if owner and owner in code.co_qualname:
                self._cells.update(zip(code.co_freevars, function.__closure__ or (), strict=True))
                shared.update(code.co_freevars)
            self._helpers[tree] = shared & mentioned(tree)
            functions[tree] = function
        if OUTCOME in mentioned(*self._body):  # only what the function returns is asked for
            idle = {(s.lineno, s.col_offset) for s in unread_entries([*self._helpers])}
            for tree, function in functions.items() if idle else ():
                tree.body = without(tree.body, lambda s: (s.lineno, s.col_offset) in idle)
                self._swap_for(function, tree)

    def _swap(self, function: FunctionType, code: CodeType) -> None:
        self._swapped.append((function, function.__code__))
        function.__code__ = code

    def _swap_for(self, function: FunctionType, tree: ast.FunctionDef) -> None:
        if not function.__code__.co_freevars and not any(
            n.startswith("__") for n in mentioned(tree)
        ):
            self._swap(function, compiled(tree, [], self._outline.file))

    def _find_tallies(self) -> None:
        loop, helpers = self.loop, self._helpers
        refuse_exits(loop, self._body, self._outline.file)
        number_nothing(self._body, loop.index, list(helpers))
        own_index = {loop.index} - set(scopes.writes(*self._body))
        self._body, self.figures = without_figures(
            self._body, own_index | sums_in(self._body).difference(*helpers.values()), self._outline
        )
        known: dict[str, Any] = self._known() | (
            {loop.gathers: 0 if self._sums_up() else []} if loop.gathers else {}
        )
        self.tallies = take_slots(self._body, loop.index, lambda e: eval(ast.unparse(e), known))
        if own_index & scopes.reads(*self._body).union(*helpers.values()):
            raise self._reads_index()
        ends = keep_ends_of_paths(self._body)
        for key, use in only_added_to(self._body, helpers).items():
            if key.startswith("."):
                places = places_of(key[1:], self.values)
            else:
                places = [(key, known[key])] if key in known else []
                if (
                    places
                    and type(known[key]) is not dict
                    and reads_keys(key, [*self._body, *helpers])
                ):
                    continue
            for name, value in places:
                if tally := tally_at(name, value, use, len(self.tallies)):
                    self.tallies.append(replace(tally, ends=name in ends))
        names = self.reach().names
        # A tally that the round can get at by another name may be read after all.
        self.tallies = [
            t for t in self.tallies if not _is_aliased(known.get(t.place), t.place, names)
        ]
        lines = {
            getattr(n, "id", None) or getattr(n, "attr", ""): n.lineno
            for n in reversed(walk([*self._body, *helpers]))
            if isinstance(n, ast.Name | ast.Attribute)
        }
        self.tallies.sort(key=lambda tally: lines.get(tally.place.rpartition(".")[2], 0))
        if not self.tallies:
            kept = f" '{min(self.figures)}' is a running figure." if self.figures else ""
            raise self._no_trials(
                loop.line,
                f"this loop keeps no tally of its rounds, such as `wins += 1`, that is not "
                f"also read in it.{kept}",
            )

    def refuse_one_long_game(self) -> None:
        names, figures = {tally.name for tally in self.tallies}, [*self.figures.values()]
        refuse_one_long_game(self.loop, self._body, names, figures, self._outline)

    def _written(self, text: str) -> list[ast.stmt]:
        return parsed(text, self.loop.node)

    def _sums_up(self) -> bool:
        return any(isinstance(node, ast.AugAssign) for node in walk(self.loop.body))

    def _reads_index(self) -> NoTrials:
        index = self.loop.index
        lines = [
            n.lineno for n in walk([*self._body, *self._helpers]) if getattr(n, "id", "") == index
        ]
        return self._no_trials(
            min(lines, key=lambda line: (line < self.loop.line, line), default=self.loop.line),
            f"this reads '{index}', which counts the rounds of the loop of line {self.loop.line}, "
            "so they are not alike. Put one whole game in a function that returns its outcome.",
        )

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


def _before_loop(value: Any) -> Any:
    if isinstance(value, Unknown) and value.was is None:
        raise value.error
    return value.was if isinstance(value, Unknown) else value


def _can_be_state(value: Any) -> bool:
    items = value if type(value) in (list, set) else [value]
    try:
        return all(
            type(as_outcome(item)) is type(item) or not hasattr(item, "__len__") for item in items
        )
    except BadOutcome:
        return False


def _is_aliased(value: Any, name: str, names: Mapping[int, list[str]]) -> bool:
    return isinstance(value, list | dict | set) and bool(set(names.get(id(value), ())) - {name})
