"""Notices state that one game leaves for the next, and puts the user's values back."""

import gc
import io
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import starmap
from types import CellType, FunctionType
from typing import TYPE_CHECKING, Any

from oddsmith.errors import ModelError
from oddsmith.model.code.cells import ABSENT, Cell
from oddsmith.model.code.changes import changed_names, first_change, result_change
from oddsmith.model.code.mentions import first_use, names_in, uses
from oddsmith.model.failures import CarriedState, at_line
from oddsmith.model.shared.contents import (
    CONTAINERS,
    all_same,
    contents_of,
    holds,
    refill,
    same,
    size_of,
)
from oddsmith.model.shared.lookups import only_looks_up
from oddsmith.model.shared.reach import OPERATION, is_array, is_random, mentions

if TYPE_CHECKING:
    from oddsmith.model.reading import Model

_SMALL = 1_000
_FIX = (
    "Reset it before each game reads it, or make it, or a copy of it, inside the model; "
    "for a game with no end, use Chain."
)


def refuse_carried_state(model: "Model") -> None:
    """Raise for the state that the code alone shows to be carried from game to game."""
    reach = model.reach
    harmless = {scratch.name for scratch in model.scratch}
    for function in reach.functions:
        for use in uses(function.__code__):
            in_closure = (
                use.operation.endswith("_DEREF") and use.name in function.__code__.co_freevars
            )
            if use.rebinds and (use.is_global or in_closure) and use.name not in harmless:
                where = function.__code__.co_filename, use.line
                raise _naming(use.name, CarriedState(at_line(*where, _carried(use.name))))
    for value in reach.values:
        name = reach.names[id(value)][0]
        if name not in reach.mentioned or isinstance(value, CONTAINERS):
            continue
        if isinstance(value, Iterator) and not isinstance(value, io.IOBase):
            raise carried(model, [name])
        if hasattr(type(value), "cache_info") and _draws(
            getattr(value, "__wrapped__", None), model
        ):
            problem = f"{name}() draws and is cached, so later games would reuse its first result."
            raise _at_use(model, [name], f"{problem} Remove the cache.")

        if hasattr(type(value), "cache_info") and (at := result_change(reach.functions, name)):
            raise ModelError(at_line(*at, _changed_result(name)))


def carried(model: "Model", names: list[str]) -> ModelError:
    """The refusal of a change to the value that goes by `names`."""
    return _naming(names[0], _at_use(model, names, _carried(names[0])))


def keeper(model: "Model", deck: Any) -> Callable[[], None]:
    """A function that unshuffles a shared deck after a game, which must have kept its cards."""
    names = model.reach.names[id(deck)]
    if is_array(deck):
        cards = deck.copy()

        def fingerprint() -> object:
            return sorted(deck.tolist(), key=repr if deck.dtype == object else None)
    else:
        cards = list(deck)

        def fingerprint() -> object:
            return len(deck), sum(map(id, deck))

    expected = fingerprint()

    def put_back() -> None:
        intact = fingerprint() == expected
        deck[:] = cards
        if not intact:
            raise carried(model, names)

    return put_back


class Snapshot:
    """The contents, at one moment, of everything that a model can reach."""

    def __init__(self, model: "Model") -> None:
        self._model = model
        reach = model.reach
        self._cells = [(cell, cell.get()) for cell in reach.cells]
        self._reset = [(s.cell, s.cell.get()) for s in model.scratch if s.cell]
        self._namespaces = [(space, dict(_members(space))) for space in reach.namespaces]
        self._containers = [
            (value, contents_of(value))
            for value in reach.values
            if isinstance(value, CONTAINERS) or is_array(value)
        ]
        self._caches = [value for value in reach.values if hasattr(type(value), "cache_info")]
        self._cached: dict[int, tuple[Any, Any]] = {}
        self._hidden: dict[int, bool] = {}

    def guarded(self, play: Callable[..., Any]) -> Callable[..., Any]:
        """`play`, with a look after every game at the small values that its code may change.

        A free spin that one game leaves and the next uses up is gone before any later check.
        """
        model = self._model
        names = changed_names(model.reach.functions) - {s.name for s in model.scratch}
        overwritten = {id(scratch.value) for scratch in model.scratch}
        cells = [
            (cell, before)
            for cell, before in self._cells
            # Assigning to a dataclass's field changes the instance, and not the class's default.
            if cell.key in names
            and cell.key not in getattr(cell.holder, "__dataclass_fields__", ())
        ]
        containers = [
            (value, saved)
            for value, saved in self._containers
            if names.intersection(model.reach.names[id(value)]) and id(value) not in overwritten
        ]
        if not 0 < len(cells) + sum(size_of(saved) + 1 for _, saved in containers) <= _SMALL:
            return play

        def checked(*state: Any) -> Any:
            outcome = play(*state)
            if not (
                all(cell.get() is was for cell, was in cells) and all(starmap(holds, containers))
            ):
                self.check()
            return outcome

        return checked

    def check(self) -> None:
        """Raise if anything has changed that a later game could see. Call it between games."""
        model = self._model
        tallies = {scratch.name for scratch in model.scratch if scratch.kind == "tally"}
        overwritten = {id(scratch.value) for scratch in model.scratch}
        for cell, before in self._reset:
            cell.set(before)
        for cell, _ in self._changed_cells():
            if cell.key not in tallies and not self._is_cache(cell):
                raise carried(model, [str(cell.key)])
        for value, contents in self._changed_containers():
            names = model.reach.names[id(value)]
            harmless = id(value) in overwritten or tallies.issuperset(names)
            if not (harmless or (_only_looked_up(value, contents) and self._hides_keys(value))):
                raise carried(model, names)
        for cache in self._caches:
            for value in _results(cache):
                if not holds(*self._cached.setdefault(id(value), (value, contents_of(value)))):
                    cache.cache_clear()
                    raise _at_use(model, [cache.__name__], _changed_result(cache.__name__))

    def changes(self) -> tuple[list[Cell], list[Any]]:
        """The variables that have been rebound, and the containers that have other contents."""
        containers = [
            entry[0] for entry in self._changed_containers() if not _only_looked_up(*entry)
        ]
        return [cell for cell, _ in self._changed_cells() if not self._is_cache(cell)], containers

    def changed(self) -> set[str]:
        """The names that the changed values go by."""
        cells, containers = self.changes()
        names = self._model.reach.names
        return {str(cell.key) for cell in cells}.union(*(names[id(each)] for each in containers))

    def restore(self, only: set[str] | None = None) -> None:
        """Undo every change, or those to the values with these names."""
        for value, contents in list(self._changed_containers()):
            if only is None or only.intersection(self._model.reach.names[id(value)]):
                refill(value, contents)
        for cell, before in [*self._changed_cells(), *self._reset]:
            if only is None or cell.key in only:
                cell.set(before)

    def _hides_keys(self, table: Any) -> bool:
        if id(table) not in self._hidden:
            self._hidden[id(table)] = only_looks_up(self._model.reach, table)
        return self._hidden[id(table)]

    def _changed_cells(self) -> Iterator[tuple[Cell, Any]]:
        for cell, before in self._cells:
            if not same(cell.get(), before):
                yield cell, before
        for space, saved in self._namespaces:
            for name, value in list(_members(space).items()):
                bookkeeping = name.startswith("_") and name.endswith("_")
                if not bookkeeping and not same(value, saved.get(name, ABSENT)):
                    yield Cell(space, name), saved.get(name, ABSENT)

    def _changed_containers(self) -> Iterator[tuple[Any, Any]]:
        return (entry for entry in self._containers if not holds(*entry))

    def _is_cache(self, cell: Cell) -> bool:
        """Whether the cell keeps the value of a `cached_property` that does not draw."""
        return not isinstance(cell.holder, CellType) and any(
            value.attrname == cell.key and not _draws(value.func, self._model)
            for value in self._model.reach.values
            if isinstance(value, cached_property)
        )


def _results(cache: Any) -> list[Any]:
    """The containers that a `functools` cache holds, which only the garbage collector can list."""
    held = gc.get_referents(cache)
    tables = [value for value in held if type(value) is dict and value is not vars(cache)]
    stored = [result for table in tables for result in table.values()]
    loose = [value for value in held if type(value) is not dict]
    return [value for value in (*stored, *loose) if isinstance(value, CONTAINERS)]


def _members(space: Any) -> Any:
    return vars(space) if isinstance(space, type) else space


def _only_looked_up(value: Any, saved: Any) -> bool:
    """Whether a `defaultdict` has gained nothing but the defaults of keys that were read."""
    if not isinstance(value, defaultdict) or not value.default_factory:
        return False
    keys, items, old = list(value), list(value.values()), len(saved) // 2
    defaults = all(item == value.default_factory() for item in items[old:])
    return defaults and all_same(keys[:old] + items[:old], saved)


def _draws(function: Any, model: "Model") -> bool:
    if not isinstance(function, FunctionType):
        return False
    reach = model.reach
    sources = {
        name for value in reach.values if is_random(value) for name in reach.names[id(value)]
    }
    return bool(mentions({OPERATION, *names_in(function)}, reach) & {"rng", "random", *sources})


def _changed_result(name: str) -> str:
    problem = f"a change to what {name}() has cached may be seen by the next game."
    return f"{problem} Copy it, or remove the cache."


def _carried(name: str) -> str:
    return f"'{name}' is changed by one game and may be seen by the next. {_FIX}"


def _naming(name: str, error: CarriedState) -> CarriedState:
    error.name = name
    return error


def _at_use(model: "Model", names: list[str], message: str) -> CarriedState:
    functions = model.reach.functions
    for find in (first_change, first_use):
        for name in names:
            if where := find(functions, name):
                return CarriedState(at_line(*where, message))
    return CarriedState(f"{model.place}: {message}")
