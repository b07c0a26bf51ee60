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

    def repeated(self, start: int, stop: int, times: Any) -> "Games":
        """The games from `start` to `stop`, each as many `times` as is given for it."""
        variables = {
            word: column[start:stop].repeat(times) if varies(column) else column
            for word, column in self.variables.items()
        }
        return Games(variables, self.weights[start:stop].repeat(times))

    def filled(self, word: str) -> Any:
        """A variable's value in each game."""
        column = self.variables[word]
        return column if varies(column) else column.repeat(len(self))

    def split(self, holds: Column) -> tuple["Games", "Games"]:
        """The games where `holds` is true, and the others."""
        count = np.count_nonzero(holds) * (1 if varies(holds) else len(self))
        if count in (0, len(self)):
            none = Games({}, ())
            return (self, none) if count else (none, self)
        return self.rows(holds.nonzero()[0]), self.rows((~holds).nonzero()[0])

    def keys(self, words: Sequence[str], truths: Sequence[Frozen]) -> Iterator[Key]:
        """Each game's key. `truths` are the frozen forms of False and True."""

        def forms(word: str) -> Iterable[Frozen]:
            if isinstance(column := self.variables[word], Same):
                return repeat(column.form, len(self))
            values: list[int] = self.filled(word).tolist()
            return map(truths.__getitem__, values) if column.dtype == bool else values

        return zip(*map(forms, words), strict=True)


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
                variables[word] = of_numbers(forms) if sort is int else sort
        found.append(Games(variables, as_column([batch[key] for key in keys])))
    return found


def of_numbers(values: Sequence[int]) -> Column:
    """A column of whole numbers, which is one number if they are all the same."""
    return np.array(values, np.int64) if len(set(values)) > 1 else np.int64(values[0])


def distinct(column: Any) -> tuple[list[int], Callable[[Any], Any]]:
    """The values of a column that lie close together, in order, and what finds places in those."""
    least = np.minimum.reduce(column)
    used = np.bincount(column - least).astype(bool)
    places = used.cumsum() - 1
    return (used.nonzero()[0] + least).tolist(), lambda values: places.take(values - least)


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
    variables = dict(parts[0].variables)
    for word, first in variables.items():
        columns = [part.variables[word] for part in parts]
        if any(map(varies, columns)) or any(column != first for column in columns):
            variables[word] = np.concatenate([part.filled(word) for part in parts])
    return Games(variables, np.concatenate([part.weights for part in parts]))


def varies(column: Column | Same) -> bool:
    """Whether a column has a value for each row."""
    return type(column) is np.ndarray and column.ndim > 0
