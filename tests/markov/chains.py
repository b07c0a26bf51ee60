"""Chains of many shapes, whose answers are known."""

import math
from fractions import Fraction

import numpy as np
import pytest


def close(expected, rel=1e-11):
    return pytest.approx(expected, rel=rel, abs=0)


def random_chain(rng, size, moves, absorbing):
    rows = []
    for _ in range(size):
        targets = [] if rng.random() < absorbing else rng.sample(range(size), min(moves, size))
        weights = [rng.randint(1, 5) for _ in targets]
        rows.append({t: Fraction(w, sum(weights)) for t, w in zip(targets, weights, strict=True)})
    return rows


def as_floats(rows):
    return [{state: float(p) for state, p in row.items()} for row in rows]


def ruin(size, up):
    return [{}, *({i - 1: 1 - up, i + 1: up} for i in range(1, size)), {}]


def from_conductances(size, links):
    """A walk on a weighted graph, and its long run: each state's share of all the weight."""
    rows = [{} for _ in range(size)]
    for a, b, weight in links:
        rows[a][b] = rows[a].get(b, 0) + weight
        rows[b][a] = rows[b].get(a, 0) + weight
    totals = [sum(row.values()) for row in rows]
    rows = [{j: w / total for j, w in row.items()} for row, total in zip(rows, totals, strict=True)]
    return rows, np.array(totals) / math.fsum(totals)


def grid(rng, *sides):
    cells = np.arange(math.prod(sides)).reshape(sides)
    for axis in range(len(sides)):
        lines = np.moveaxis(cells, axis, 0)
        for a, b in zip(lines[:-1].ravel().tolist(), lines[1:].ravel().tolist(), strict=True):
            yield a, b, rng.uniform(1, 3)


def mixed(rng, states):
    for a, b in zip(states, [*states[1:], states[0]], strict=True):
        yield a, b, 1.0
        yield a, rng.choice(states), rng.uniform(1, 3)
        yield a, rng.choice(states), rng.uniform(1, 3)


SHAPES = {
    "ring": lambda rng, n: [(i, (i + 1) % n, rng.uniform(1, 3)) for i in range(n)],
    "wide ring": lambda rng, n: [
        (i, (i + k) % n, rng.uniform(1, 3)) for i in range(n) for k in range(1, 7)
    ],
    "grid": lambda rng, n: grid(rng, 100 if n < 20_000 else 250, n // (100 if n < 20_000 else 250)),
    "cube": lambda rng, n: grid(rng, *((20, 20, n // 400) if n < 20_000 else (50, 50, n // 2500))),
    "stiff grid": lambda rng, n: [
        (a, b, 10 ** rng.uniform(-30, 0)) for a, b, _ in grid(rng, 100, n // 100)
    ],
    "grid with a hub": lambda rng, n: [
        *grid(rng, 100, n // 100),
        *((0, i, 1e-6) for i in range(1, n, 3)),
    ],
    "tree": lambda rng, n: [(i, rng.randrange(i), 1.0) for i in range(1, n)],
    "mixed": lambda rng, n: mixed(rng, range(n)),
    "barbell": lambda rng, n: [
        *mixed(rng, range(n // 2)),
        *mixed(rng, range(n // 2, n)),
        (0, n - 1, 1.0),
    ],
    "lollipop": lambda rng, n: [
        *mixed(rng, range(n // 2)),
        *((i, i - k, 1.0) for i in range(n // 2, n) for k in (1, 2, 3)),
    ],
    "two mixed halves": lambda rng, n: [
        *mixed(rng, range(n // 3)),
        *((a, b, 7 * w) for a, b, w in mixed(rng, range(n // 3, n))),
        (0, n - 1, 1e-20),
    ],
}
