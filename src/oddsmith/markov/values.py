"""The expected total of the rewards that lie ahead of each state, pulled back from the ends."""

import math

import numpy as np

from oddsmith.markov import dense
from oddsmith.markov.edges import Edges
from oddsmith.markov.graph import Components, Sparse, find_components, is_open, nonzero
from oddsmith.markov.sparse import absorb_sparse
from oddsmith.markov.tiers import Tier, Vector


def expected(chain: Sparse, rewards: Vector) -> Vector:
    """Each state's reward plus the mean value of the next, or NaN if play may never end.

    >>> expected(Sparse([0, 2, 2], [0, 1], [0.75, 0.25]), [1, 10]).tolist()
    [14.0, 10.0]
    """
    chain, values = chain.as_arrays(), np.array(rewards, np.float64)
    parts = find_components(chain.starts, chain.targets, np.arange(chain.size, dtype=np.int32))
    tier, part = Tier.of(chain.targets), len(parts.bounds) - 1
    table = dense.Table.of(tier)
    while (part := tier.run(_back_through_components, chain, parts, table, values, part)) >= 0:
        members = np.sort(parts.members(part))
        values[members] = _pull_large(chain, members, values[members])
    return values


def _pull_large(chain: Sparse, members: Vector, rewards: Vector) -> Vector:
    """Pulling values through a component is pushing mass through the same, run backward in time."""
    if np.isnan(rewards).any():
        return math.nan
    size, moves = len(members), Edges.among(chain, members)
    weights = _visits(moves, np.ones(size))
    sources, targets, chances = moves.where(moves.targets < size)
    states = np.arange(size, dtype=np.int32)
    backward = Edges(  # numbered from the other end, so that sweeps still go with the moves
        size - 1 - np.concatenate([targets, states]),
        size - 1 - np.concatenate([sources, np.full_like(states, -1)]),
        np.concatenate([weights[sources] * chances / weights[targets], 1 / weights]),
    )
    gains, losses = (_visits(backward, (weights * r.clip(0))[::-1]) for r in (rewards, -rewards))
    return (gains - losses)[::-1] / weights


def _visits(moves: Edges, entering: Vector) -> Vector:
    if not entering.any():
        return entering
    chain = moves.where(moves.chances > 0).as_sparse(len(entering) + 1)
    return absorb_sparse(chain, nonzero(entering), every_visit=True).visits[:-1]


def _back_through_components(
    chain: Sparse, parts: Components, table: dense.Table, values: Vector, solved: int
) -> int:
    """Go on before component `solved`, to the next that is too large, or to -1.

    A component's rewards are first raised by what its ways out are worth.
    """
    for part in range(solved - 1, -1, -1):
        low, high = parts.bounds[part], parts.bounds[part + 1]
        size, state = high - low, parts.states[low]
        if chain.starts[state] == chain.starts[state + 1]:
            continue
        lost = 0.0 if is_open(chain, parts, low, high) else math.nan
        for place in range(low, high):
            state = parts.states[place]
            values[state] += lost
            for move in range(chain.starts[state], chain.starts[state + 1]):
                if parts.places[chain.targets[move]] >= high:
                    values[state] += chain.chances[move] * values[chain.targets[move]]
        if not lost and not _pull_small(chain, parts, table, values, low, size):
            return part
    return -1


def _pull_small(
    chain: Sparse, parts: Components, table: dense.Table, values: Vector, low: int, size: int
) -> bool:
    if size >= len(table.columns):
        return False
    dense.load(table, chain, parts, low, low + size)
    if not dense.remove(table, size + 1, size):
        return False
    for row in range(size):
        table.weights[row] = values[parts.states[low + size - 1 - row]]
    dense.pull(table, size)
    for row in range(size):
        values[parts.states[low + size - 1 - row]] = table.weights[row]
    return True
