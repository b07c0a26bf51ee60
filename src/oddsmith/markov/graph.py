"""The shape of a chain: its moves, and which states can reach each other."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, chain, pairwise
from typing import Any, NamedTuple, TypeAlias

from oddsmith.markov.tiers import WORTH_COMPILING, Tier, Vector

# A float or a Fraction, and inside `balance` a Decimal or an fmpq too; one type in any one chain.
Number: TypeAlias = Any
Rows: TypeAlias = Sequence[Mapping[int, Number]]
Start: TypeAlias = int | Mapping[int, Number]

MOST_DOUBT = 1e-11
"""The share of any end's mass that a method which subtracts may leave unproved."""


class Sparse(NamedTuple):
    """A chain as three vectors: the moves of state `i` lie from `starts[i]` to `starts[i + 1]`.

    As arrays they are int64, int32 and float64. No chance is 0. A row may name a target twice.
    """

    starts: Vector
    targets: Vector
    chances: Vector

    @classmethod
    def of(cls, rows: "Rows | Sparse", *, fractions: bool = False) -> "Sparse":
        """The same chain, in arrays if it is large and not in fractions."""
        if not isinstance(rows, Sparse):
            # A probability that underflowed to 0 is not a way out of a state.
            kept = [r if all(r.values()) else {j: p for j, p in r.items() if p} for r in rows]
            rows = cls(*_flattened(kept), list(chain.from_iterable(r.values() for r in kept)))
        return rows if fractions or len(rows.targets) < 4 * WORTH_COMPILING else rows.as_arrays()

    @property
    def size(self) -> int:
        """The number of states."""
        return len(self.starts) - 1

    def as_arrays(self) -> "Sparse":
        """The same chain in arrays, copied only if it is in lists."""
        import numpy as np

        if not isinstance(self.starts, list):
            return self
        return Sparse(*map(np.array, self, (np.int64, np.int32, np.float64)))

    def width(self, state: int) -> int:
        """How many moves a state has."""
        return int(self.starts[state + 1] - self.starts[state])

    def moves_of(self, states: Vector) -> int:
        """How many moves some states have, in a chain in arrays."""
        return int((self.starts[states + 1] - self.starts[states]).sum())

    def row(self, state: int) -> Iterable[tuple[int, Number]]:
        """The target and chance of each of a state's moves."""
        own = slice(self.starts[state], self.starts[state + 1])
        return zip(as_list(self.targets[own]), as_list(self.chances[own]), strict=True)


class Components(NamedTuple):
    """Strongly connected components, each before those that it leads to.

    Component `c` is `states[bounds[c] : bounds[c + 1]]`. `places` has each state's index in
    `states`, or -1 if it was not reached.
    """

    states: Vector
    bounds: Vector
    places: Vector

    def members(self, part: int) -> Vector:
        """The states of one component."""
        return self.states[self.bounds[part] : self.bounds[part + 1]]


def as_list(vector: Vector) -> list[Any]:
    """The items as Python's own numbers."""
    return vector if isinstance(vector, list) else list(vector.data)


def nonzero(vector: Vector) -> dict[int, Number]:
    """The items that are not 0, by their index."""
    if isinstance(vector, list):
        return {index: item for index, item in enumerate(vector) if item}
    (indices,) = vector.nonzero()
    return dict(zip(indices.tolist(), vector[indices].tolist(), strict=True))


def starting_mass(start: Start, fractions: bool) -> dict[int, Number]:
    """The probability on each state before the first step."""
    number = Fraction if fractions else float
    if not isinstance(start, Mapping):
        return {start: number(1)}
    return {state: number(mass) for state, mass in start.items() if mass}


def components(rows: Sequence[Collection[int]], roots: Iterable[int]) -> list[list[int]]:
    """The strongly connected components that `roots` reach, each before those it leads to.

    >>> components([[1], [2], [1, 3], []], [0])
    [[0], [1, 2], [3]]
    """
    states, bounds, _ = find_components(*_flattened(rows), list(roots))
    return [states[low:high] for low, high in pairwise(bounds)]


def find_components(starts: Vector, targets: Vector, roots: Vector) -> Components:
    """The components that `roots` reach, in a graph laid out like a `Sparse`."""
    size, tier = len(starts) - 1, Tier.of(targets)
    found = Components(
        *(tier.full(n, v, "int32") for n, v in ((size, 0), (size + 1, 0), (size, -1)))
    )
    path = _Path(*(tier.full(size, 0, dtype) for dtype in ("int32", "int32", "int64")))
    from_states = tier.full(len(roots), 0, "int32")
    from_states[:] = roots
    count = tier.run(_search, starts, targets, from_states, found, path)
    return found._replace(bounds=found.bounds[size - count :])


def is_open(chain: Sparse, parts: Components, low: int, high: int) -> bool:
    """Whether any move leaves the component at these places. A routine."""
    for place in range(low, high):
        state = parts.states[place]
        for move in range(chain.starts[state], chain.starts[state + 1]):
            if parts.places[chain.targets[move]] >= high:
                return True
    return False


def _flattened(rows: Sequence[Collection[int]]) -> tuple[list[int], list[int]]:
    return list(accumulate(map(len, rows), initial=0)), list(chain.from_iterable(rows))


class _Path(NamedTuple):
    """For each level of the search: its state, that state's index among the waiting, its move."""

    states: Vector
    entries: Vector
    moves: Vector


def _search(starts: Vector, targets: Vector, roots: Vector, found: Components, path: _Path) -> int:
    """Tarjan's algorithm with a stack of its own. Returns the number of components.

    States wait at the front of `found.states`, and finished ones fill it from the back. Until a
    state is finished, its place is the least index among the waiting that it is known to reach.
    """
    states, bounds, places = found.states, found.bounds, found.places
    size = finished = len(states)
    bounds[size] = size
    count = 0
    for root in range(len(roots)):
        state = roots[root]
        if places[state] >= 0:
            continue
        states[0], places[state] = state, 0
        waiting, level, entry, move = 1, 0, 0, starts[state]
        while level >= 0:
            least, end = places[state], starts[state + 1]
            while move < end:
                reach = places[targets[move]]
                if reach < least:
                    if reach < 0:
                        break
                    least = reach
                move += 1
            places[state] = least
            if move < end:
                path.states[level], path.entries[level], path.moves[level] = state, entry, move
                state, entry = targets[move], waiting
                states[entry], places[state] = state, entry
                waiting, level, move = waiting + 1, level + 1, starts[state]
                continue
            if least == entry:
                while waiting > entry:
                    waiting, finished = waiting - 1, finished - 1
                    states[finished] = states[waiting]
                    places[states[finished]] = finished
                count += 1
                bounds[size - count] = finished
            level -= 1
            if level >= 0:
                state, entry, move = path.states[level], path.entries[level], path.moves[level]
    return count
