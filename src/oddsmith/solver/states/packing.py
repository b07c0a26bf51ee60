"""Packs a game's variables, and the shared values that it changes, into one key."""

import sys
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from types import CellType, FunctionType, MethodType, SimpleNamespace
from typing import Any

from oddsmith.dist import Dist
from oddsmith.model.code.cells import ABSENT
from oddsmith.model.code.source import codes_in, is_users
from oddsmith.model.reading import Model
from oddsmith.solver.facts.plain_values import is_record, never_changes
from oddsmith.solver.facts.survey import Survey
from oddsmith.solver.paths.assumptions import Assumptions
from oddsmith.solver.paths.signals import NeedsReplay
from oddsmith.solver.states.by_type import way_for
from oddsmith.solver.states.freezing import Freezer, Memo, Way
from oddsmith.solver.states.shared import SharedValues
from oddsmith.solver.states.thawing import Frozen, Key, thaw, thaw_all


class Packer:
    """Values that were there before the game stand for themselves; all others are copied."""

    def __init__(self, model: Model, survey: Survey, assumptions: Assumptions) -> None:
        self.shared_values = shared_values = SharedValues(model, survey, assumptions)
        survey.reassigned |= shared_values.variables
        self._opens_objects = survey.opens_objects
        reach = model.reach
        shared = [
            value
            for value in reach.values
            if not shared_values.owns(value) and (survey.identity or not _is_value(value))
        ]
        shared += [cell.holder for cell in reach.cells if isinstance(cell.holder, CellType)]
        if survey.identity:
            shared += _tuples([*(cell.get() for cell in reach.cells), *reach.values], survey)
        self.freezer = Freezer(self._way_for, [ABSENT, *shared], identity=survey.identity)
        self.freezer.rebound |= survey.rebound
        self.freezer.unsteady_keys = survey.classes.unsteady_keys()
        self.pack: Callable[[Sequence[Any]], Key] = self.freezer.pack
        self.unpack: Callable[[Key], list[Any]] = _unpack
        if shared_values.carries:
            self.pack, self.unpack = self._pack_with_shared, self._unpack_with_shared

    def _way_for(self, kind: type) -> Way:
        if issubclass(kind, type):
            return lambda freezer, value, memo: freezer.share(self._lasting(value))
        way = way_for(self._lasting(kind))
        opened = kind.__dictoffset__ and (is_users(kind) or kind is SimpleNamespace)
        checked = opened and self._opens_objects and not is_record(kind)
        return partial(_unless_opened, way) if checked else way

    def _lasting(self, kind: type) -> type:
        """A class cannot be copied, so one that a game has made must have nothing to change."""
        if is_users(kind) and not self.freezer.is_shared(kind):
            if not is_record(kind) or any(map(_has_changing_default, vars(kind).values())):
                raise NeedsReplay(f"it makes the class {kind.__name__}, which cannot be copied")
            self.freezer.keep_as_it_is(vars(kind))
        return kind

    def _pack_with_shared(self, values: Sequence[Any]) -> Key:
        # The shared values come last in the key, but are frozen and put back first, since the
        # variables may hold iterators over them.
        shared, *forms = self.freezer.pack([self.shared_values.save(), *values])
        return *forms, shared

    def _unpack_with_shared(self, key: Key) -> list[Any]:
        objects: list[Any] = []
        self.shared_values.load(thaw(key[-1], objects))
        return thaw_all(key[:-1], objects)


def _holders(value: Any) -> int:
    return sys.getrefcount(value.__dict__)


def _unless_opened(way: Way, freezer: Freezer, value: Any, memo: Memo) -> Frozen:
    """A copy of an object has a new `__dict__`, so nothing else may hold the old one."""
    if _holders(value) > _holders(SimpleNamespace()):
        raise NeedsReplay("it holds an object's __dict__ across a draw")
    return way(freezer, value, memo)


def _has_changing_default(member: Any) -> bool:
    if isinstance(member, FunctionType):
        return not never_changes((member.__defaults__, *(member.__kwdefaults__ or {}).values()))
    return isinstance(member, list | set)


def _unpack(key: Key) -> list[Any]:
    return thaw_all(key, [])


def _tuples(values: list[Any], survey: Survey) -> list[Any]:
    """The tuples among some values, inside them and in the code."""
    values += [part.co_consts for code in survey.functions for part in codes_in(code)]
    found: dict[int, Any] = {}
    for value in values:
        if isinstance(value, tuple | list | dict) and id(value) not in found:
            found[id(value)] = value
            values += [*value, *(value.values() if isinstance(value, dict) else ())]
    return [value for value in found.values() if isinstance(value, tuple)]


def _is_value(value: Any) -> bool:
    """Whether an equal one would do as well."""
    return is_record(type(value)) or isinstance(value, Fraction | Dist | MethodType)
