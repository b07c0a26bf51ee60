"""The values that outlive a game: watched for changes, and carried in its state if they change.

The engine interleaves many games, so a module-level list that one of them changed would be seen
by the others. Shared values are therefore compared with copies as the games go. One that differs
joins the `SharedValues`, whose contents are frozen with every state, and the solving starts again.
"""

import copy
import gc
from collections.abc import Callable
from itertools import chain
from operator import is_
from typing import Any

from oddsmith.model.code.cells import ABSENT
from oddsmith.model.code.mentions import uses
from oddsmith.model.reading import Model
from oddsmith.model.shared.carried import carried
from oddsmith.model.shared.contents import CONTAINERS, contents_of, holds, refill
from oddsmith.model.shared.reach import ATOMS, has_attributes, is_array
from oddsmith.solver.facts.plain_values import never_changes
from oddsmith.solver.facts.survey import Survey
from oddsmith.solver.paths.assumptions import Assumptions
from oddsmith.solver.paths.signals import NeedsReplay, Restart

# Comparing this many items costs about as much as one branch; larger tables are looked at less.
_ITEMS_A_GLANCE = 1000


class SharedValues:
    """The shared variables and containers that a model's games change."""

    def __init__(self, model: Model, survey: Survey, assumptions: Assumptions) -> None:
        self._model, self._assumptions = model, assumptions
        reach = model.reach
        tallies = {scratch.name for scratch in model.scratch if scratch.kind == "tally"}
        # A shuffled list is copied into the game, so that it can be swapped for a lazy deck.
        self._decks = {
            id(scratch.value): scratch.value
            for scratch in model.scratch
            if scratch.kind == "shuffled"
            and type(scratch.value) is list
            and id(scratch.value) not in reach.pinned
        }
        stored = {
            use.name
            for function in reach.functions
            for use in uses(function.__code__)
            if use.rebinds and "FAST" not in use.operation
        }
        cells = {cell.identity: cell for cell in reach.cells}
        reset = {scratch.cell.identity: scratch.cell for scratch in model.scratch if scratch.cell}
        containers = [
            value
            for value in reach.values
            if (isinstance(value, CONTAINERS) or is_array(value))
            and id(value) not in self._decks
            and not tallies.issuperset(reach.names[id(value)])
        ]
        by_string = survey.assigns_unnamed
        if stored or by_string:
            containers += [space for space in reach.namespaces if isinstance(space, dict)]
        self._cells = [
            cell
            for identity, cell in (cells | reset).items()
            if identity in reset or identity in assumptions.changed or id(cell.get()) in self._decks
        ]
        self._containers = [
            value
            for value in containers
            if id(value) in assumptions.changed or self._has_deck(value)
        ]
        carrying = {*map(id, self._containers), *(cell.identity for cell in self._cells)}
        others = [value for value in containers if id(value) not in carrying]
        self._now = [value for value in others if not is_array(value)]
        self._then = [contents_of(value) for value in self._now]
        self._probes: list[tuple[object, Callable[[], Any], Any]] = [
            (id(value), value.tobytes, value.tobytes()) for value in others if is_array(value)
        ]
        self._probes += [
            (identity, cell.get, cell.get())
            for identity, cell in cells.items()
            if (cell.key in stored or by_string)
            and cell.key not in tallies
            and not carrying & {identity, id(cell.holder)}
        ]
        size = sum(map(len, self._now)) + sum(value.size for value in others if is_array(value))
        self._patience = self._countdown = size // _ITEMS_A_GLANCE
        self._looks_the_same = (_by_equality if self._patience else _by_identity)(self._now)
        self._homes = [(cell, cell.get()) for cell in self._cells if id(cell.get()) in self._decks]
        self._deck_places = [(value, _entries(value)) for value in self._containers]
        self.variables = frozenset(str(cell.key) for cell in self._cells)
        """The names of the variables and attributes that are carried."""
        self.carries = bool(self._cells or self._containers)
        self.watches = bool(self._now or self._probes)
        self.start = self.save()

    def owns(self, value: Any) -> bool:
        """Whether each game has its own copy of `value`."""
        return id(value) in self._decks

    def save(self) -> list[Any]:
        """The present contents of all that is carried."""
        return [*(cell.get() for cell in self._cells), *map(contents_of, self._containers)]

    def load(self, saved: list[Any]) -> None:
        """Put saved contents back in their places."""
        for cell, value in zip(self._cells, saved, strict=False):
            cell.set(value)
        for container, contents in zip(self._containers, saved[len(self._cells) :], strict=True):
            refill(container, contents)

    def check_sometimes(self) -> None:
        """Like `inspect`, but less often where the shared values are large."""
        if self._countdown:
            self._countdown -= 1
        else:
            self._countdown = self._patience
            self.inspect()

    def inspect(self) -> None:
        """Start again if a shared value that is not carried has changed."""
        changed: list[object] = []
        if not self._looks_the_same():
            pairs = zip(self._now, self._then, strict=True)
            changed += [id(now) for now, then in pairs if not holds(now, then)]
        for identity, read, before in self._probes:
            if (now := read()) is not before and (type(now) is not bytes or now != before):
                changed.append(identity)
        if changed:
            self._assumptions.changed.update(changed)
            raise Restart

    def check_caches(self) -> None:
        """Raise if a `functools` cache holds an object that is copied at each cut."""
        reach = self._model.reach
        for cache in (value for value in reach.values if hasattr(type(value), "cache_info")):
            held = [part for part in gc.get_referents(cache) if part is not vars(cache)]
            seen = set(reach.names)
            for part in held:
                if type(part) in ATOMS or id(part) in seen:
                    continue
                seen.add(id(part))
                if has_attributes(part) and not never_changes(part):
                    raise NeedsReplay(
                        f"the cache of {cache.__name__}() holds an object of a game's"
                    )
                if isinstance(part, tuple | list | dict | set | frozenset):
                    held += [*part, *(part.values() if isinstance(part, dict) else ())]

    def put_decks_back(self, same_cards: Callable[[Any, Any], bool]) -> None:
        """At the end of a game, refuse a shared deck that has not kept its cards."""
        for cell, deck in self._homes:
            if (now := cell.get()) is ABSENT or not same_cards(now, deck):
                raise carried(self._model, self._model.reach.names[id(deck)])
            cell.set(deck)
        for container, entries in self._deck_places:
            if id(container) not in self._assumptions.changed and len(container) == len(entries):
                for place, deck in entries:
                    if id(deck) in self._decks:
                        if not same_cards(container[place], deck):
                            raise carried(self._model, self._model.reach.names[id(deck)])
                        container[place] = deck

    def _has_deck(self, value: Any) -> bool:
        return bool(self._decks) and any(id(item) in self._decks for _, item in _entries(value))


def _by_identity(tables: list[Any]) -> Callable[[], bool]:
    """A quick test that small tables hold the very items that they do now, in the same order."""
    views = [*tables, *(table.values() for table in tables if isinstance(table, dict))]
    items, sizes = list(chain.from_iterable(views)), list(map(len, tables))
    return lambda: (
        list(map(len, tables)) == sizes and all(map(is_, chain.from_iterable(views), items))
    )


def _by_equality(tables: list[Any]) -> Callable[[], bool]:
    """A quicker one for large tables. It goes by `==`, which takes 1.0 for 1."""
    copies = list(map(copy.copy, tables))

    def test() -> bool:
        try:
            return tables == copies
        except ValueError:  # an array, which has no one truth value, took another's place
            return False

    return test


def _entries(value: Any) -> list[tuple[Any, Any]]:
    if isinstance(value, dict):
        return list(value.items())
    return list(enumerate(value)) if isinstance(value, list) else []
