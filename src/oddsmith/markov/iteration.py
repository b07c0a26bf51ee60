"""Stationary weights of a well-mixed chain, by running it until it forgets where it started.

A small change from one sweep to the next proves nothing, as a stiff chain changes slowly while far
from its answer. So two unrelated starts are run, and must come to agree on every state.
"""

import math
from collections.abc import Callable
from hashlib import shake_128

import numpy as np

from oddsmith.markov import fronts
from oddsmith.markov.edges import Edges
from oddsmith.markov.graph import find_components
from oddsmith.markov.tiers import Tier, Vector
from oddsmith.progress import announce

_AGREEMENT = 1e-13
_ROUND = 20  # sweeps between two looks
_STAY = 0.2  # staying put now and then stops a periodic chain from cycling
_WEAK = 1e-2  # a move this much less likely than its state's likeliest may join two clusters
_MOST_CLUSTERS = 500
_BANDS = 100
_PATIENCE = 600  # sweeps before the rate so far is taken as a forecast


def settle(moves: Edges, size: int, sweeps: int) -> Vector | None:
    """The weights, or None as soon as it is clear that `sweeps` will not be enough."""
    sources, targets, chances = moves
    exits = np.zeros(size, chances.dtype)
    np.add.at(exits, sources, chances)
    if not exits.all():
        raise FloatingPointError
    jumps = Edges(sources, targets, chances / exits[sources])
    clusters = _weakly_joined(jumps, size)
    settled, first, second = _run(jumps, clusters, sweeps)
    if not settled:
        # The runs now differ only across bottlenecks, so their ratio tells the sides apart.
        ratio = np.log(first / second)
        band = ((ratio - ratio.min()) / np.ptp(ratio) * _BANDS).astype(np.intp)
        clusters = np.unique(clusters * (_BANDS + 1) + band, return_inverse=True)[1]
        if clusters.max() < 2 * _MOST_CLUSTERS:
            settled, first, second = _run(jumps, clusters, sweeps)
    return (first + second) / exits if settled else None


def _run(jumps: Edges, clusters: Vector, sweeps: int) -> tuple[bool, Vector, Vector]:
    """Whether two runs came to agree, and the flow through each state in both."""
    chances, size = jumps.chances, len(clusters)
    forward = jumps._replace(chances=chances * (1 - _STAY)).stepper(size, 2 * _PATIENCE)
    rebalance = _rebalancer(jumps, clusters)
    runs = list(_noise(2 * size).reshape(2, size).astype(chances.dtype))
    gaps: list[float] = []
    for done in range(_ROUND, sweeps + 1, _ROUND):
        announce("sweeps", done)
        for which, flow in enumerate(runs):
            flow = rebalance(flow)
            for _ in range(_ROUND):
                flow = forward(flow) + _STAY * flow
            runs[which] = flow / flow.sum()
            if not runs[which].min() > np.finfo(flow.dtype).tiny * 1e28:
                raise FloatingPointError
        gaps.append(float(np.max(np.abs(runs[0] - runs[1]) / (runs[0] + runs[1]))))
        if gaps[-1] < _AGREEMENT:
            break
        if done >= min(sweeps / 10, _PATIENCE) and len(gaps) > 2:
            half = len(gaps) // 2
            fall = math.log(gaps[-1 - half] / gaps[-1]) / (half * _ROUND)
            if fall * (sweeps - done) < math.log(gaps[-1] / _AGREEMENT):
                break
    return gaps[-1] < _AGREEMENT, runs[0], runs[1]


def _noise(count: int) -> Vector:
    """Patternless numbers from 0.1 to 1.1. Not from numpy.random, which a model may have in use."""
    digits = np.frombuffer(shake_128(b"").digest(4 * count), "<u4")
    return np.asarray(0.1 + digits / 2.0**32)


def _weakly_joined(jumps: Edges, size: int) -> Vector:
    """Each state's cluster: a class that only rare moves leave, with the states nearest to it."""
    sources, targets, chances = jumps
    likeliest = np.zeros(size, chances.dtype)
    np.maximum.at(likeliest, sources, chances)
    strong = jumps.where(chances >= _WEAK * likeliest[sources])
    parts = find_components(*strong.as_sparse(size)[:2], np.arange(size))
    labels = np.repeat(np.arange(len(parts.bounds) - 1), np.diff(parts.bounds))[parts.places]
    is_open = np.zeros(len(parts.bounds) - 1, bool)
    is_open[labels[strong.sources[labels[strong.sources] != labels[strong.targets]]]] = True
    if not 1 < len(is_open) - is_open.sum() <= _MOST_CLUSTERS:
        return np.zeros(size, np.intp)
    labels[is_open[labels]] = -1
    inward, queue = strong.reversed().as_sparse(size), np.argsort(labels < 0, kind="stable")
    known = int((labels >= 0).sum())
    Tier.of(targets).run(_label_nearest, inward.starts, inward.targets, labels, queue, known)
    return np.unique(labels, return_inverse=True)[1]


def _label_nearest(
    starts: Vector, sources: Vector, labels: Vector, queue: Vector, end: int
) -> None:
    """Hand labels back along the moves, from the first `end` states in the queue. A routine."""
    for head in range(len(queue)):
        state = queue[head]
        for move in range(starts[state], starts[state + 1]):
            if labels[sources[move]] < 0:
                labels[sources[move]], queue[end], end = labels[state], sources[move], end + 1


def _rebalancer(jumps: Edges, clusters: Vector) -> Callable[[Vector], Vector]:
    """A step that shares the flow out between clusters, which sweeps would take for ever to do.

    It is the aggregation step of Koury, McAllister and Stewart: the clusters form a small chain of
    their own, which is solved directly.
    """
    count = clusters.max() + 1
    if count == 1:
        return lambda flow: flow
    crossing = clusters[jumps[0]] != clusters[jumps[1]]
    sources, targets, chances = (part[crossing] for part in jumps)
    pairs, pair = np.unique(clusters[sources] * count + clusters[targets], return_inverse=True)

    def rebalance(flow: Vector) -> Vector:
        between = np.zeros(len(pairs), flow.dtype)
        np.add.at(between, pair, flow[sources] * chances)
        factors = fronts.dense_weights(Edges(pairs // count, pairs % count, between), count)
        balanced: Vector = flow * (factors / factors.max())[clusters]
        return balanced

    return rebalance
