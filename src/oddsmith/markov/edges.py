"""A chain as a list of its moves, which is the form that whole-array operations take."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from oddsmith.markov.graph import Sparse
from oddsmith.markov.tiers import Tier, Vector


class Edges(NamedTuple):
    """Each move's state, the state that it leads to, and its chance: int32, int32 and a float."""

    sources: Vector
    targets: Vector
    chances: Vector

    @classmethod
    def of(cls, chain: Sparse, states: Vector | None = None) -> "Edges":
        """All moves, or those of some states. A source is then an index in `states`."""
        starts, targets, chances = chain.as_arrays()
        counts = np.diff(starts) if states is None else starts[states + 1] - starts[states]
        sources = np.repeat(np.arange(len(counts), dtype=np.int32), counts)
        if states is None:
            return cls(sources, targets, chances)
        moves = np.repeat(starts[states + 1] - np.cumsum(counts), counts) + np.arange(len(sources))
        return cls(sources, targets[moves], chances[moves])

    @classmethod
    def among(cls, chain: Sparse, states: Vector) -> "Edges":
        """The moves of some states, numbered afresh. All other states are `len(states)`."""
        moves, size = cls.of(chain, states), len(states)
        numbers = np.zeros(chain.size, np.int32)  # of which only the parts in use take memory
        numbers[states] = np.arange(-size, 0)
        return moves._replace(targets=numbers[moves.targets] + np.int32(size))

    def where(self, kept: Vector) -> "Edges":
        """The moves that a mask keeps."""
        return Edges(*(vector[kept] for vector in self))

    def reversed(self) -> "Edges":
        """Each move turned round."""
        return Edges(self.targets, self.sources, self.chances)

    def as_sparse(self, size: int) -> Sparse:
        """The same moves, row by row."""
        starts, order = grouped(self.sources, size)
        return Sparse(starts, self.targets[order], self.chances[order])

    def stepper(self, size: int, steps: float) -> Callable[[Vector], Vector]:
        """A function that takes the mass on each state one step on, for about `steps` uses."""
        tier = Tier.of(self.chances, worth=steps / 2000)

        def step(mass: Vector) -> Vector:
            following = np.zeros_like(mass)
            np.add.at(following, self.targets, mass[self.sources] * self.chances)
            return following

        if not tier.native:
            return step
        inward = self.reversed().as_sparse(size)

        def compiled_step(mass: Vector) -> Vector:
            following = np.empty(size)
            tier.run(_gather, inward, mass, following)
            return following

        return compiled_step


def grouped(keys: Vector, size: int) -> tuple[Vector, Vector]:
    """Where each key's run begins, in the order that sorts the keys; and that order."""
    order = keys.astype(np.int64) << 32  # sorting numbers is many times faster than argsort
    order |= np.arange(len(keys), dtype=np.int32)
    order.sort()
    starts = np.zeros(size + 1, np.int64)
    np.cumsum(np.bincount(keys, minlength=size), out=starts[1:])
    return starts, order.astype(np.int32)


def _gather(inward: Sparse, mass: Vector, following: Vector) -> None:
    for state in range(len(following)):
        total = 0.0
        for move in range(inward.starts[state], inward.starts[state + 1]):
            total += mass[inward.targets[move]] * inward.chances[move]
        following[state] = total
