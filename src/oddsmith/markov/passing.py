"""The visits to one large component of a compiled chain: by sweeps if they end soon, or removal.

A sweep takes the states in turn, and moves on all the mass that waits at each. Each sweep is the
same linear map with no negative entry. So if one gives every state between `low` and `high` times
the visits that the one before gave, all later sweeps do too, and the visits still to come lie
between two geometric series. Sweeps stop when those agree for every state. That is a true bound
on each relative error, and a stiff chain cannot pass it by changing slowly.
"""

import math
from typing import NamedTuple

import numpy as np

from oddsmith.compiler.routines import compiled
from oddsmith.markov import arrays
from oddsmith.markov.dissection import dissect
from oddsmith.markov.edges import Edges
from oddsmith.markov.graph import Components, Sparse
from oddsmith.markov.tiers import Tier, Vector
from oddsmith.progress import announce

_ERROR = 1e-13
_ROUND = 8  # sweeps between two looks
_BEFORE_PLANNING = 400  # sweeps, which take about as long as the removal of a grid
_MOST_PLANNED = 4e7  # moves
_ROUNDING = 1e-15  # of a ratio
_LEAST = 1e-290  # visits; fewer may have lost digits


class _Sweeps(NamedTuple):
    members: Vector
    waiting: Vector
    """For each state of the whole chain. The rest are for each member."""
    leaving: Vector
    latest: Vector
    visits: Vector


class Passage:
    """The mass that waits in a component with a way out, on its way through."""

    def __init__(self, chain: Sparse, parts: Components, part: int, mass: Vector) -> None:
        # In the order of their numbers, the states' moves are read straight through memory.
        self.members = members = np.sort(parts.members(part))
        self.moves = int((chain.starts[members + 1] - chain.starts[members]).sum())
        self._chain, self._parts, self._part = chain, parts, part
        self._total = mass[members].sum()
        self._entering = mass[members] / self._total

    def visits(self, every_visit: bool) -> Vector:
        """Raises FloatingPointError if floats cannot span them, or else TooLargeError."""
        size, tier = len(self.members) + 1, Tier(on_arrays=True, native=True)
        if self.moves > _MOST_PLANNED:
            if (visits := self._swept(_BEFORE_PLANNING * 10)) is None:
                raise arrays.too_dense(size - 1)
        elif (visits := self._swept(_BEFORE_PLANNING)) is None:
            moves = self._closed_up()
            plan = dissect(moves, size, tier)
            sweeps = arrays.sweeps_worth(plan, self.moves)
            if sweeps < 2 * _BEFORE_PLANNING or (visits := self._swept(sweeps)) is None:
                weights = arrays.planned_weights(moves, size, plan, tier, every_state=every_visit)
                visits = weights[:-1] / weights[-1]
        return visits * self._total

    def _swept(self, most: int) -> Vector | None:
        """The visits, or None as soon as it is clear that `most` sweeps will not be enough."""
        chain, members = self._chain, self.members
        run = _Sweeps(members, np.zeros(chain.size), *np.zeros((3, len(members))))
        run.waiting[members] = self._entering
        history = []
        for done in range(_ROUND, most + 1, _ROUND):
            announce("sweeps", done)
            compiled(_sweep)(chain, run, _ROUND - 1)
            before = run.latest.copy()
            compiled(_sweep)(chain, run, 1)
            left, error = run.waiting[members].sum(), math.inf
            if not _LEAST < left < math.inf:
                break
            if before.min() > _LEAST:
                ratios = np.divide(run.latest, before, out=before)
                low, high = ratios.min() - _ROUNDING, ratios.max() + _ROUNDING
                if high < 1:
                    least, greatest = low / (1 - low), high / (1 - high)
                    error = (greatest - least) * (run.latest / run.visits).max()
                    if error < _ERROR:
                        return run.visits + run.latest * ((least + greatest) / 2)
            history.append((left, error))
            if done >= most / 16 and len(history) > 2:
                half = len(history) // 2
                rounds = min(map(_rounds_to_go, history[-1 - half], history[-1])) * half
                if done + rounds * _ROUND > 2 * most:
                    break
        return None

    def _closed_up(self) -> Edges:
        """The moves, with a last state that takes all that leaves and sends it in again."""
        outside, places = len(self.members), self._parts.places
        sources, targets, chances = Edges.of(self._chain, self.members)
        low, high = self._parts.bounds[self._part : self._part + 2]
        numbers = np.full(outside + 1, outside, np.int32)
        numbers[places[self.members] - low] = np.arange(outside)
        targets = numbers[np.minimum(places[targets], high) - low]
        entries, onward = np.flatnonzero(self._entering).astype(np.int32), sources != targets
        return Edges(
            np.concatenate([sources[onward], np.full_like(entries, outside)]),
            np.concatenate([targets[onward], entries]),
            np.concatenate([chances[onward], self._entering[entries]]),
        )


def _rounds_to_go(before: float, now: float) -> float:
    """How many more such falls bring a measure of what is left below the error allowed."""
    if not now < before < math.inf:
        return math.inf
    return math.log(now / _ERROR) / (math.log(before) - math.log(now) or _ERROR)


def _sweep(chain: Sparse, run: _Sweeps, count: int) -> None:
    starts, targets, chances, waiting = chain.starts, chain.targets, chain.chances, run.waiting
    for _ in range(count):
        for member in range(len(run.members)):
            state = run.members[member]
            if not run.leaving[member]:
                for move in range(starts[state], starts[state + 1]):
                    if targets[move] != state:
                        run.leaving[member] += chances[move]
            visits = run.latest[member] = waiting[state] / run.leaving[member]
            run.visits[member] += visits
            for move in range(starts[state], starts[state + 1]):
                waiting[targets[move]] += visits * chances[move]
            waiting[state] = 0.0
