"""Many games as columns: a column for each variable, and a row for each game."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any, TypeAlias

import numpy as np

from oddsmith.solver.states.thawing import Frozen, Key

LARGEST = 2**31 - 1
"""So that no single operation can overflow 64 bits."""


class NotPlain(Exception):
    """Columns cannot be sure of doing what Python would."""


@dataclass(frozen=True)
class Same:
    """A variable that is no small whole number, and has this frozen form in every game."""

    form: Frozen


Column: TypeAlias = Any
"""An int64 or bool array, or one such number that stands for every row."""
Columns: TypeAlias = dict[str, Any]
"""A `Column` or a `Same` for each variable."""


@dataclass(slots=True)
class Games:
    variables: Columns
    weights: Any

    def __len__(self) -> int:
        return len(self.weights)

    def only(self, words: Iterable[str]) -> "Games":
        return Games({word: self.variables[word] for word in words}, self.weights)

    def rows(self, chosen: Any) -> "Games":
        """The games at these row numbers."""
        variables = {
            word: column.take(chosen) if varies(column) else column
            for word, column in self.variables.items()
        }
        return Games(variables, self.weights.take(chosen))

    def split(self, holds: Column) -> tuple["Games", "Games"]:
        """The games where `holds` is true, and the others."""
        count = np.count_nonzero(holds) * (1 if varies(holds) else len(self))
        if count in (0, len(self)):
            none = Games({}, ())
            return (self, none) if count else (none, self)
        return self.rows(holds.nonzero()[0]), self.rows((~holds).nonzero()[0])

    def keys(self, words: Sequence[str], truths: Sequence[Frozen]) -> Iterator[Key]:
        """Each game's key. `truths` are the frozen forms of False and True."""

        def forms(column: Column | Same) -> Iterable[Frozen]:
            if isinstance(column, Same):
                return repeat(column.form, len(self))
            values: list[int] = _filled(column, len(self)).tolist()
            return map(truths.__getitem__, values) if column.dtype == bool else values

        return zip(*(forms(self.variables[word]) for word in words), strict=True)


def from_keys(
    batch: Mapping[Key, Any],
    words: Sequence[str],
    truths: Sequence[Frozen],
    as_column: Callable[[list[Any]], Any],
) -> list[Games]:
    """The games in columns, a set of them for each combination of types and other values."""

    def kind(form: Frozen) -> Any:
        if type(form) is int and abs(form) <= LARGEST:
            return int
        if type(form) is tuple:  # something mutable, whose form depends on the other variables
            raise NotPlain
        return bool if form in truths else Same(form)

    groups = defaultdict(list)
    for key in batch:
        if len(key) != len(words):  # the game also carries shared values that it has changed
            raise NotPlain
        groups[tuple(map(kind, key))].append(key)
    found = []
    for kinds, keys in groups.items():
        variables: Columns = {}
        for word, sort, forms in zip(words, kinds, zip(*keys, strict=True), strict=True):
            if sort is bool:
                variables[word] = np.array([form is truths[1] for form in forms])
            else:
                variables[word] = np.array(forms, np.int64) if sort is int else sort
        found.append(Games(variables, as_column([batch[key] for key in keys])))
    return found


def alike(parts: Iterable[Games]) -> list[list[Games]]:
    """Sets of games, grouped so that each variable has one type within a group."""
    listed = list(filter(len, parts))
    if len(listed) == 1:
        return [listed]
    groups = defaultdict(list)
    for games in listed:
        kinds = [(word, getattr(c, "dtype", c)) for word, c in games.variables.items()]
        groups[frozenset(kinds)].append(games)
    return list(groups.values())


def stacked(parts: Sequence[Games]) -> Games:
    """One set of games, from sets that are alike."""
    if len(parts) == 1:
        return parts[0]
    variables = {
        word: column
        if isinstance(column, Same)
        else np.concatenate([_filled(part.variables[word], len(part)) for part in parts])
        for word, column in parts[0].variables.items()
    }
    return Games(variables, np.concatenate([part.weights for part in parts]))


def varies(column: Column | Same) -> bool:
    """Whether a column has a value for each row."""
    return type(column) is np.ndarray and column.ndim > 0


def _filled(column: Column, rows: int) -> Any:
    return column if varies(column) else column.repeat(rows)
