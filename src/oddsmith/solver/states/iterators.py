"""Iterators that freeze better than Python's own, and the state of those from `itertools`."""

import copy
import gc
import itertools
import operator
import sys
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import suppress
from typing import Any

from oddsmith.model.shared.contents import all_same
from oddsmith.solver.paths.signals import NeedsReplay
from oddsmith.solver.states import thawing
from oddsmith.solver.states.freezing import Freezer, Memo, numbered
from oddsmith.solver.states.thawing import Frozen

_LISTED = ("combinations", "combinations_with_replacement", "permutations", "product")
_MOST_LISTED = 10_000
POSITION_HIDDEN = frozenset((*_LISTED, "islice") if sys.version_info >= (3, 14) else ())
"""The iterators that nothing can freeze. A `for` loop that makes one goes through `freezable`."""


class Remaining:
    """Goes through items that nothing else can see, and forgets those that it has passed."""

    def __init__(self, items: Iterable[Any]) -> None:
        self.rest = tuple(items)

    def __iter__(self) -> "Remaining":
        return self

    def __length_hint__(self) -> int:
        return len(self.rest)

    def __next__(self) -> Any:
        if not self.rest:
            raise StopIteration
        item, self.rest = self.rest[0], self.rest[1:]
        return item

    def _frozen_form(self, freezer: Freezer, memo: Memo) -> Frozen:
        parts = freezer.items(self.rest, memo)
        return numbered(self, (_thaw_remaining, parts), memo)


class SetIterator(Remaining):
    """Goes through the rest of a set, and objects as Python does if the set has changed."""

    def __init__(self, owner: Sized, size: int, rest: Iterable[Any]) -> None:
        super().__init__(rest)
        self.owner, self.size = owner, size

    def __next__(self) -> Any:
        if len(self.owner) != self.size:
            raise RuntimeError("Set changed size during iteration")
        return super().__next__()

    def _frozen_form(self, freezer: Freezer, memo: Memo) -> Frozen:
        parts = freezer.items((self.owner, self.size, self.rest), memo)
        return numbered(self, (thawing.called, SetIterator, parts, None), memo)


def _thaw_remaining(form: Frozen, objects: thawing.Objects) -> Remaining:
    return Remaining(thawing.thaw_all(form[1], objects))


def freezable(maker: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
    """`maker(*args)` for a loop that alone will see it: the same items, if need be from a tuple."""
    made = maker(*args, **keywords)
    if maker is itertools.islice and len(args) == 2 and type(args[1]) is int:
        source = gc.get_referents(made)[-1]
        return map(operator.itemgetter(1), zip(range(args[1]), source, strict=False))
    if any(maker is getattr(itertools, name) for name in _LISTED):
        # These have read all of their input already, so running ahead cannot be seen.
        items = tuple(itertools.islice(made, _MOST_LISTED))
        return iter(items) if len(items) < _MOST_LISTED else itertools.chain(items, made)
    return made


def reduced(iterator: Any) -> Any:
    """What `__reduce__` gives for an iterator from `itertools`, or a `TypeError`.

    Python 3.14 took that method away, but the garbage collector still lists what an iterator holds.
    The order of that list is not promised, so it is read only in the version that was checked.
    """
    if sys.version_info[:2] != (3, 14):
        if type(iterator) is itertools.groupby:
            held = gc.get_referents(iterator)[sys.version_info >= (3, 12) :]
            if len(held) == 3:  # inside a group, where `__reduce__` leaves out the group's key
                return _inside_a_group, tuple(held)
        with warnings.catch_warnings(action="ignore"):  # deprecated from Python 3.12
            return iterator.__reduce__()
    kind, *held = gc.get_referents(iterator)
    match kind.__name__, held:
        case "cycle", [source, seen]:
            return _first_lap, (source, *seen)
        case "cycle", [seen]:  # a whole lap shows where it is, and leaves it there
            return _later_lap, tuple(itertools.islice(iterator, len(seen)))
        case "count", [_]:
            return kind, (int(repr(iterator)[len("count(") : -1]),)
        case "count", [value, step]:
            return kind, (value, step)
        case "repeat", [item]:
            left = operator.length_hint(iterator, -1)
            return kind, (item,) if left < 0 else (item, left)
        case "chain", []:
            return kind, ()
        case "chain", [sources, *active] if type(sources) is type(iter(())):
            return kind, (*active, *copy.copy(sources))
        case (("starmap" | "filterfalse"), [source, function]):
            return kind, (function, source)
        case "compress", [source, selectors]:
            return kind, (source, selectors)
    raise TypeError(f"the position of {kind.__name__} cannot be seen")


def _inside_a_group(source: Iterator[Any], key: Any, current: Any) -> Iterator[Any]:
    made: Any = itertools.groupby(source, key)
    with warnings.catch_warnings(action="ignore"):  # deprecated from Python 3.12
        made.__setstate__((current, None, current))
    next(itertools._grouper(made, current))  # type: ignore[attr-defined]
    return made  # type: ignore[no-any-return]


def _first_lap(source: Iterator[Any], *seen: Any) -> Iterator[Any]:
    made = itertools.cycle(source)
    gc.get_referents(made)[-1].extend(seen)
    return made


def _later_lap(*items: Any) -> Iterator[Any]:
    made = itertools.cycle(items)
    deque(itertools.islice(made, 2 * len(items)), 0)
    return made


class Unchanging:
    """Goes through a deque or an ordered dict, for as long as that is not changed."""

    def __init__(self, source: Any, items: list[Any], at: int = 0) -> None:
        self.source, self.items, self.at = source, items, at
        self._watcher = iter(source)  # it raises after a change, even one that was undone

    def __iter__(self) -> "Unchanging":
        return self

    def __next__(self) -> Any:
        self._check()
        if self.at == len(self.items):
            raise StopIteration
        self.at += 1
        return self.items[self.at - 1]

    def _check(self) -> None:
        with suppress(RuntimeError):
            next(self._watcher, None)
            self._watcher = iter(self.source)
            if all_same(list(self.source), self.items):
                return
        raise NeedsReplay("it changes a collection while a loop goes through it")

    def _frozen_form(self, freezer: Freezer, memo: Memo) -> Frozen:
        self._check()
        parts = freezer.items((self.source, self.items, self.at), memo)
        return numbered(self, (thawing.called, Unchanging, parts, None), memo)
