"""Freezes values, so that two forms are equal only if Python could not tell the values apart.

Types (1, True and 1.0), aliases, the order of a dict and the position of an iterator all count.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from typing import Any, Protocol, TypeAlias

from oddsmith.solver.paths.signals import NeedsReplay
from oddsmith.solver.states import thawing
from oddsmith.solver.states.thawing import PLAIN, Fixed, Frozen, Key

Memo: TypeAlias = dict[int, tuple[int, Any]]
"""The mutable values met so far, by `id`: each one's number, and itself so that the id stays."""
Way: TypeAlias = Callable[["Freezer", Any, Memo], Frozen]
# A long tuple that equals an earlier one is remembered too, as it is costly to freeze again.
_LONG, _MOST_TWINS = 32, 1000


class Divisible(Protocol):
    """A value that a caller and its callee may each hold some numbered parts of."""

    def lend(self, parts: frozenset[int]) -> None:
        """Note that the caller holds these parts while a call runs."""

    def give_back(self) -> None:
        """Note that the call has ended."""


class Freezer:
    """Makes frozen forms. `way_for` says how to freeze a type that it has not met."""

    def __init__(
        self,
        way_for: Callable[[type], Way],
        shared: Iterable[Any] = (),
        *,
        identity: bool = False,
    ) -> None:
        self.identity = identity
        """Whether the model uses `is`, so that equal tuples are not interchangeable."""
        self.rebound: set[str] = set()
        """The names of variables that may change after a closure has captured them."""
        self.aliased: set[int] = set()
        """The numbers of the values that were met a second time."""
        self.parts_met: dict[int, set[int]] = {}
        """For each `Divisible` that was met a second time, the parts of it that were."""
        self.swaps: dict[int, Any] = {}
        """Lists that are to be frozen as some other value, by `id`."""
        self.last_met: dict[int, tuple[Memo, Any]] = {}
        """For the form of each local function, the last one to have it, and in which state."""
        self.unsteady_keys: frozenset[type] = frozenset()
        """The classes whose instances would not be found again in a copy of a set or a dict."""
        self.on_new_type: Callable[[type], object] = id
        self._way_for = way_for
        self._ways: dict[type, Way] = {tuple: _tuple, list: _list, dict: _dict, set: _set}
        self._by_id = {id(value): Fixed(value) for value in (True, False, *shared)}
        self._settings: list[tuple[Mapping[str, Any], dict[str, Any]]] = []
        self._passing = self._settings[:]
        self._twins: list[Any] = []
        self._by_content: dict[Hashable, Fixed] = {}

    def freeze(self, value: Any, memo: Memo) -> Frozen:
        """The frozen form of `value`, which may be an alias of something in `memo`."""
        kind = type(value)
        if kind in PLAIN:
            return value
        place = id(value)
        if place in self._by_id:
            return self._by_id[place]
        if place in memo:
            number = memo[place][0]
            self.aliased.add(number)
            return thawing.recall, number
        try:
            way = self._ways[kind]
        except KeyError:
            way = self._ways[kind] = self._way_for(kind)
            self.on_new_type(kind)
        return way(self, value, memo)

    def items(self, values: Iterable[Any], memo: Memo) -> Key:
        """The frozen forms of several values."""
        forms = []
        for value in values:
            forms.append(value if type(value) in PLAIN else self.freeze(value, memo))
        return tuple(forms)

    def keys(self, values: Collection[Any], memo: Memo) -> Key:
        """The same for the members of a set, or the keys of a dict."""
        if self.unsteady_keys:
            self.check_keys(values)
        return self.items(values, memo)

    def check_keys(self, values: Iterable[Any]) -> None:
        """Raise unless these can be hashed again, unseen and with the same result."""
        for value in values:
            if type(value) in self.unsteady_keys:
                raise NeedsReplay(
                    f"it has a {type(value).__name__} as a key, whose hash may change"
                )
            if isinstance(value, tuple | frozenset):
                self.check_keys(value)

    def pack(self, values: Sequence[Any]) -> Key:
        """The key of a state."""
        try:
            return self.items(values, {})
        except RecursionError:
            raise NeedsReplay("its values are nested too deeply") from None

    def share(self, value: Any) -> Fixed:
        """Make `value` stand for itself from now on."""
        return self._by_id.setdefault(id(value), Fixed(value))

    def keep_as_it_is(self, settings: Mapping[str, Any], *, lasting: bool = True) -> None:
        """Note the attributes of a function or class that is frozen as if it could not change.

        One that is not `lasting` has an equal stand for it, and so lives only until the next cut.
        """
        (self._settings if lasting else self._passing).append((settings, dict(settings)))
        if len(self._passing) > 2 * _MOST_TWINS:
            self.check_unchanged()
            del self._passing[:_MOST_TWINS]

    def check_unchanged(self) -> None:
        """Raise if one of those has changed, which would be lost or be seen by other games."""
        if any(now != then for now, then in (*self._settings, *self._passing)):
            raise NeedsReplay("it changes a function or a class that it has made")

    def is_shared(self, value: Any) -> bool:
        """Whether `value` stands for itself."""
        return id(value) in self._by_id

    def intern(self, content: Any, value: Any) -> Fixed:
        """The one `Fixed` for immutable values with that content."""
        fixed = self._by_content.get(content)
        if fixed is None:
            fixed = self._by_content[content] = self.share(value)
        elif type(value) is tuple and len(value) > _LONG and len(self._twins) < _MOST_TWINS:
            self._twins.append(value)  # so that its id is not given to another
            self._by_id[id(value)] = fixed
        return fixed

    def record(
        self, value: Any, base: type, places: tuple[Any, ...], parts: Key, memo: Memo
    ) -> Frozen:
        """The form of an immutable value with those parts."""
        form = thawing.record, type(value), base, places, parts
        if self.identity and (parts or type(value) is not tuple):
            return numbered(value, form, memo)
        return form if tuple in map(type, parts) else self.intern(form, value)


def number(value: Any, memo: Memo) -> None:
    """Give a mutable value the next number, before its parts are frozen."""
    memo[id(value)] = len(memo), value


def numbered(value: Any, form: Frozen, memo: Memo) -> Frozen:
    """Give a value the next number, after its parts were frozen."""
    if id(value) in memo:
        raise NeedsReplay(f"it holds a {type(value).__name__} that is one of its own parts")
    number(value, memo)
    return thawing.numbered, form


def members(values: Iterable[Any]) -> list[Any]:
    """The members of a set in its order; but strings, whose order is by chance, sorted."""
    listed = list(values)
    if listed and type(listed[0]) is str and len(set(map(type, listed))) == 1:
        listed.sort()
    return listed


def _tuple(freezer: Freezer, value: tuple[Any, ...], memo: Memo) -> Frozen:
    parts = value if PLAIN.issuperset(map(type, value)) else freezer.items(value, memo)
    return freezer.record(value, tuple, (), parts, memo)


def _list(freezer: Freezer, value: list[Any], memo: Memo) -> Frozen:
    if freezer.swaps and id(value) in freezer.swaps:
        return freezer.freeze(freezer.swaps[id(value)], memo)
    memo[id(value)] = len(memo), value
    if PLAIN.issuperset(map(type, value)):
        return thawing.flat_list, tuple(value)
    return thawing.nested_list, freezer.items(value, memo)


def _dict(freezer: Freezer, value: dict[Any, Any], memo: Memo) -> Frozen:
    memo[id(value)] = len(memo), value
    return thawing.plain_dict, freezer.keys(value, memo), freezer.items(value.values(), memo)


def _set(freezer: Freezer, value: set[Any], memo: Memo) -> Frozen:
    memo[id(value)] = len(memo), value
    return thawing.plain_set, freezer.keys(members(value), memo)
