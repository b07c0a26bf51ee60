"""Where mass leaves a large component that mixes slowly, in time and memory in step with its size.

Sweeps smooth the mass that waits, but hardly move it across a wide grid. So neighbours are merged,
again and again, into ever smaller chains, and each chain's visits correct the one before it
(aggregation multigrid with Notay's K-cycle). This subtracts, and nothing says that it must settle.
Its answer is taken only with a proof: whatever the visits, the mass that they fail to account for
can be added up, and no end's mass can be wrong by more than that doubt.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.compiler.routines import compiled, prepared
from oddsmith.markov.edges import Edges
from oddsmith.markov.fronts import block_visits
from oddsmith.markov.graph import MOST_DOUBT, Sparse
from oddsmith.markov.tiers import Charge, Tier, Vector
from oddsmith.progress import announce

_EPSILON = 2.0**-52
_RAREST = 1e-4  # an end; for less, rounding alone would leave too much doubt
_COMMON = 0.02  # what an end beyond other components is hoped to get
_ROUND = 8  # cycles between two looks
_MOST_CYCLES = 300
_DEAREST = 12  # moves in a cycle, for each in the chain
_SMALLEST = 100  # states in a chain that is solved at once


class _Vectors(NamedTuple):
    """The last item of each, like the last state of the chain, stands for all that is outside."""

    chain: Sparse
    leaving: Vector
    groups: Vector
    """Each state's state on the next level."""
    rest: Vector
    """The mass that `visits` has yet to account for."""
    visits: Vector
    waiting: Vector
    """The same two within a cycle."""
    gained: Vector
    step: Vector
    """The latest change to `visits`, and the mass that it accounts for."""
    effect: Vector


@np.errstate(all="ignore")
def visits_by_levels(
    chain: Sparse, members: Vector, entering: Vector, charge: Charge
) -> tuple[Vector, float] | None:
    """Rough visits, and the most by which they misplace the mass that leaves. None if too slow."""
    size = len(members)
    numbers = np.full(chain.size, size, np.int32)
    numbers[members] = np.arange(size)
    inside = _merged(chain, numbers, size)
    scale = _shape(inside)
    inside.chances[:] *= np.repeat(scale, np.diff(inside.starts))
    if (level := _levels(inside, _DEAREST * len(inside.targets))) is None:
        return None
    leaks = np.add.reduceat((inside.targets == size) * inside.chances, inside.starts[:-1]) / scale
    (border,) = leaks.nonzero()
    moves = Edges.of(chain, members[border])
    moves = moves.where(chain.starts[moves.targets] == chain.starts[moves.targets + 1])
    ends = np.unique(moves.targets, return_inverse=True)[1]
    own, visits, rest, lefts = level.vectors, np.zeros(size), np.append(entering, 0), []
    gross = np.zeros(size)
    for done in range(_ROUND, _MOST_CYCLES + 1, _ROUND):
        announce("sweeps", done)
        charge(_ROUND * len(inside.targets) // 25)
        own.rest[:] = rest
        level.solve(_ROUND)
        compiled(_account)(inside, own.visits, rest, np.zeros(size + 1))
        visits += own.visits[:-1] * scale
        gross += np.abs(own.visits[:-1]) * scale
        lefts.append(left := np.abs(rest[:-1]).sum())
        arrived = np.bincount(ends, visits[border[moves.sources]] * moves.chances)
        rarest = np.append(arrived, _COMMON).min()
        if left < 100 * _RAREST and rarest < _RAREST:
            return None
        # Every way out must get some mass, so that an end that is in doubt shows.
        positive = visits.clip(1e-100)
        # Rounding is as harmless as that of the chances themselves, unless visits have cancelled.
        rounding = _EPSILON * ((gross - 10 * positive).clip(0).sum() + sum(lefts))
        doubt = left + ((positive - visits) * leaks).sum() + rounding
        if doubt < MOST_DOUBT * rarest / 2:
            return positive, doubt
        if len(lefts) > 2 and not left < lefts[-3] / 10:
            return None
    return None


class _Level:
    """A chain, and the smaller ones that correct it. Only the ratios of its chances matter."""

    def __init__(self, chain: Sparse, groups: Vector, smaller: "_Level | None") -> None:
        size, leaving = chain.size, np.add.reduceat(chain.chances, chain.starts[:-1])
        self.vectors = own = _Vectors(chain, leaving, groups, *np.zeros((6, size + 1)))
        self._next = smaller
        if smaller:
            self._down = prepared(_down, own, smaller.vectors.rest)
            self._up = prepared(_up, own, smaller.vectors.visits)
        else:
            matrix = np.zeros((size, size + 1))
            matrix[Edges.of(chain)[:2]] = chain.chances
            self._inverse = block_visits(matrix[:, :-1], matrix[:, -1], Tier(True, native=False))

    def solve(self, cycles: int) -> None:
        """Find about the visits that `rest` makes."""
        if not self._next:
            self.vectors.visits[:-1] = self.vectors.rest[:-1] @ self._inverse
            return
        self.vectors.visits[:] = self.vectors.effect[:] = 0
        for _ in range(cycles):
            self._down()
            self._next.solve(2)
            self._up()


def _levels(chain: Sparse, room: float) -> _Level | None:
    """Each level pairs the pairs of the one before. None if a cycle would take too many moves."""
    groups, smaller = np.arange(chain.size + 1, dtype=np.int32), chain
    if len(chain.targets) > room:
        return None
    if chain.size <= _SMALLEST:
        return _Level(chain, groups, None)
    for _ in range(2):
        pairs = np.full(smaller.size + 1, -1, np.int32)
        count = compiled(_pair)(smaller, pairs)
        smaller, groups = _merged(smaller, pairs, count), pairs[groups]
    rest = _levels(smaller, (room - len(chain.targets)) / 2)
    return rest and _Level(chain, groups, rest)


def _merged(chain: Sparse, groups: Vector, count: int) -> Sparse:
    """The chain between groups of states. Group `count` is outside."""
    room = len(chain.targets)
    merged = Sparse(np.zeros(count + 1, np.int64), np.empty(room, np.int32), np.empty(room))
    lists = (np.full(size, -1, np.int32) for size in (count + 1, chain.size, count + 1))
    moves = compiled(_merge)(chain, groups, merged, *lists)
    return Sparse(merged.starts, merged.targets[:moves], merged.chances[:moves])


def _shape(chain: Sparse) -> Vector:
    """Roughly how the visits of neighbours compare, which is how a group shares its own out."""
    leaving, shape = np.add.reduceat(chain.chances, chain.starts[:-1]), np.ones(chain.size)
    for _ in range(6):
        change = np.zeros(chain.size + 1)
        compiled(_account)(chain, shape, change, np.zeros(chain.size + 1))
        shape += 0.7 * change[:-1] / leaving
    return shape


def _pair(chain: Sparse, groups: Vector) -> int:
    """Put each state with the single one that it most often moves to. Returns the count."""
    size, count = len(groups) - 1, 0
    for state in range(size):
        if groups[state] >= 0:
            continue
        best, partner = 0.0, state
        for move in range(chain.starts[state], chain.starts[state + 1]):
            other = chain.targets[move]
            worth = chain.chances[move] * (1.0 if groups[other] < 0 else 0.1)
            if other < size and worth > 1.01 * best:
                best, partner = worth, other
        if groups[partner] < 0:
            groups[partner], count = count, count + 1
        groups[state] = groups[partner]
    groups[size] = count
    return count


def _merge(
    chain: Sparse, groups: Vector, merged: Sparse, firsts: Vector, nexts: Vector, slots: Vector
) -> int:
    for state in range(len(nexts)):
        nexts[state], firsts[groups[state]] = firsts[groups[state]], state
    filled = 0
    for group in range(len(firsts) - 1):
        state = firsts[group]
        while state >= 0:
            for move in range(chain.starts[state], chain.starts[state + 1]):
                other = groups[chain.targets[move]]
                if slots[other] >= merged.starts[group]:
                    merged.chances[slots[other]] += chain.chances[move]
                elif other != group:
                    merged.targets[filled], merged.chances[filled] = other, chain.chances[move]
                    slots[other], filled = filled, filled + 1
            state = nexts[state]
        merged.starts[group + 1] = filled
    return filled


def _down(own: _Vectors, smaller_rest: Vector) -> None:
    """Begin a cycle: sweep, and hand what still waits to the next level."""
    for state in range(len(own.leaving)):
        own.waiting[state], own.gained[state] = own.rest[state], 0.0
    for state in range(len(own.leaving)):
        _visit(own, state, own.waiting[state] / own.leaving[state])
    for group in range(len(smaller_rest)):
        smaller_rest[group] = 0.0
    for state in range(len(own.leaving)):
        smaller_rest[own.groups[state]] += own.waiting[state]


def _up(own: _Vectors, smaller_visits: Vector) -> None:
    """End a cycle, and blend it with the last step, so that the rest is at right angles to both."""
    size, rest, waiting, step, effect = (
        len(own.leaving),
        own.rest,
        own.waiting,
        own.step,
        own.effect,
    )
    for state in range(size):
        _visit(own, state, smaller_visits[own.groups[state]])
    for state in range(size - 1, -1, -1):
        _visit(own, state, waiting[state] / own.leaving[state])
    old = shared = mirrored = new = useful = 0.0
    for state in range(size):
        gained, moved = own.gained[state], rest[state] - waiting[state]
        old, shared = old + step[state] * effect[state], shared + step[state] * moved
        mirrored, new = mirrored + gained * effect[state], new + gained * moved
        useful += gained * rest[state]
    overlap = shared / old if old else 0.0
    length = useful / (new - overlap * mirrored) if new != overlap * mirrored else 0.0
    for state in range(size):
        step[state] = own.gained[state] - overlap * step[state]
        effect[state] = rest[state] - waiting[state] - overlap * effect[state]
        own.visits[state] += length * step[state]
        rest[state] -= length * effect[state]


def _visit(own: _Vectors, state: int, visits: float) -> None:
    targets, chances, waiting = own.chain.targets, own.chain.chances, own.waiting
    own.gained[state] += visits
    waiting[state] -= visits * own.leaving[state]
    for move in range(own.chain.starts[state], own.chain.starts[state + 1]):
        waiting[targets[move]] += visits * chances[move]


def _account(chain: Sparse, visits: Vector, rest: Vector, lost: Vector) -> None:
    """Move the mass that the visits move, so that none is made or lost by rounding."""
    for state in range(len(chain.starts) - 1):
        for move in range(chain.starts[state], chain.starts[state + 1]):
            _add(rest, lost, state, -visits[state] * chain.chances[move])
            _add(rest, lost, chain.targets[move], visits[state] * chain.chances[move])
    for state in range(len(rest)):
        rest[state] += lost[state]


def _add(sums: Vector, lost: Vector, at: int, term: float) -> None:
    """Knuth's two-sum."""
    before = sums[at]
    after = sums[at] = before + term
    lost[at] += (before - (after - (after - before))) + (term - (after - before))
