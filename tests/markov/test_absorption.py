"""Absorption and the long run, against closed forms and a naive dense solver."""

import random
import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

from oddsmith.markov import absorb, advance, arrivals, components, long_run
from oddsmith.markov.edges import Edges
from oddsmith.markov.graph import Sparse
from oddsmith.markov.iteration import settle
from tests.markov.chains import (
    SHAPES,
    as_floats,
    close,
    from_conductances,
    grid,
    random_chain,
    ruin,
)


def naive_limit(rows):
    """A huge power of the lazy chain, which has the same long run and no period."""
    matrix = np.eye(len(rows))
    for state, row in enumerate(rows):
        for successor, p in row.items():
            matrix[state, successor] += p
    for _ in range(40):
        matrix /= matrix.sum(axis=1, keepdims=True)
        matrix = matrix @ matrix
    return matrix[0]


@pytest.mark.parametrize("size", [4000, pytest.param(100_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("shape", SHAPES)
def test_long_run_of_large_chains(shape, size):
    rows, expected = from_conductances(size, SHAPES[shape](random.Random(1), size))
    shares = long_run(rows, 0)
    np.testing.assert_allclose([shares[i] for i in range(size)], expected, rtol=1e-10)


@pytest.mark.parametrize("shape", ["mixed", "barbell", "two mixed halves"])
def test_iteration_is_not_fooled_by_a_bottleneck(shape):
    rows, expected = from_conductances(6000, SHAPES[shape](random.Random(1), 6000))
    moves = Edges.of(
        Sparse.of([{j: p for j, p in r.items() if j != i} for i, r in enumerate(rows)])
    )
    weights = settle(moves, 6000, sweeps=5000)
    np.testing.assert_allclose(weights / weights.sum(), expected, rtol=1e-11)


@pytest.mark.parametrize("shape", ["grid", "mixed"])
def test_the_mean_return_time_is_one_over_the_share(shape):
    rows, shares = from_conductances(2000, SHAPES[shape](random.Random(2), 2000))
    first_step, rows[0] = rows[0], {}
    fate = absorb(rows, first_step)
    assert 1 + fate.steps == close(1 / shares[0])
    assert fate.ends == close({0: 1})


@pytest.mark.parametrize("seed", range(120))
def test_random_chains_agree_with_a_matrix_power(seed):
    rng = random.Random(seed)
    size = rng.choice([1, 2, 5, 12, 40, 70])
    rows = random_chain(rng, size, rng.choice([1, 2, 3, 8]), rng.choice([0, 0.05, 0.3]))
    expected = naive_limit(as_floats(rows))
    exact = long_run(rows, 0, fractions=True)
    assert sum(exact.values()) == 1
    assert [float(exact.get(i, 0)) for i in range(size)] == pytest.approx(expected, abs=1e-12)
    assert long_run(as_floats(rows), 0) == close({i: float(p) for i, p in exact.items()})
    fate = absorb(rows, 0, fractions=True)
    assert fate.ends == {i: p for i, p in exact.items() if not rows[i]}
    assert fate.never_ends == 1 - sum(fate.ends.values())


def test_a_tiny_chance_keeps_its_digits():
    assert absorb(ruin(400, 0.25), 1).ends[400] == close(2 / (3.0**400 - 1))


def test_a_long_fair_walk_in_fractions():
    fate = absorb(ruin(3000, Fraction(1, 2)), 7, fractions=True)
    assert (fate.ends[3000], fate.steps) == (Fraction(7, 3000), 7 * 2993)


def test_a_loop_that_is_almost_never_left():
    rows = [{1: 1.0, 2: 1e-30}, {0: 1.0, 3: 3e-30}, {}, {}]
    assert absorb(rows, 0).ends == close({2: 0.25, 3: 0.75})


def test_a_well_too_deep_for_floats():
    rows = [{}, *ruin(2000, 0.75)[1:1000], {999: 0.5, 1001: 0.5}, *ruin(2000, 0.25)[1001:]]
    assert absorb(rows, 1000).ends == close({0: 0.5, 2000: 0.5})


def test_two_wells_with_a_barrier_too_high_for_floats():
    rows = [{1: 1.0}, *ruin(2000, 0.25)[1:1000], {999: 0.5, 1001: 0.5}]
    rows += [*ruin(2000, 0.75)[1001:2000], {1999: 1.0}]
    shares = long_run(rows, 0)
    assert (shares[0], shares[2000]) == close((1 / 6, 1 / 6))


@pytest.mark.skipif(np.finfo(np.longdouble).maxexp <= 1024, reason="long double is a double here")
def test_a_grid_with_a_drift_too_strong_for_floats():
    side, ratio = 45, 1e-5
    rows = [{} for _ in range(side * side)]
    for a, b, _ in grid(random.Random(0), side, side):
        rows[a][b], rows[b][a] = ratio / 4, 1 / 4
    shares = long_run(rows, 0)
    assert shares[10 * side + 10] == close(ratio**20 * (1 - ratio) ** 2)


def test_a_move_of_probability_zero_is_no_way_out():
    fate = absorb([{1: 1.0, 2: 0.0}, {0: 1.0}, {}], 0)
    assert (fate.ends, fate.never_ends) == ({}, 1)


def test_components_of_a_chain_deeper_than_the_stack():
    rows = [[i + 1] for i in range(5000)] + [[4000]]
    found = components(rows, [0])
    assert found == [[i] for i in range(4000)] + [list(range(4000, 5001))]


@pytest.mark.parametrize("steps", [0, 1, 7, 300])
def test_advance_in_floats_and_fractions(steps):
    rows = random_chain(random.Random(3), 60, 3, 0.03)
    exact = advance(rows, 0, steps, fractions=True)
    assert sum(exact.values()) == 1
    assert advance(as_floats(rows), 0, steps) == close({i: float(p) for i, p in exact.items()})


def test_advance_keeps_the_period_over_a_huge_number_of_steps():
    assert advance([{1: 1.0}, {2: 1.0}, {0: 1.0}], 0, 10**18) == {1: 1.0}


@pytest.mark.parametrize("p", [0.3, 1e-3, Fraction(1, 6)])
def test_arrivals_are_geometric(p):
    exact = isinstance(p, Fraction)
    times, left = arrivals([{0: 1 - p, 1: p}, {}], 0, tolerance=1e-12, fractions=exact)
    assert times[1:] == close([p * (1 - p) ** k for k in range(len(times) - 1)])
    assert 0 < left <= 1e-12


def test_small_chains_import_nothing_heavy():
    code = (
        "import sys; from oddsmith.markov import absorb;"
        "absorb([{1: .5, 2: .5}, {0: .5, 2: .5}, {}], 0);"
        "assert not {'numpy', 'scipy', 'flint'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize("size", [4, 9, 30])
def test_either_kind_of_fraction_gives_the_gamblers_ruin(size, monkeypatch):
    monkeypatch.setattr("oddsmith.markov.sparse._FEW_FRACTIONS", 0)
    rows = [{}, *({i - 1: Fraction(1, 2), i + 1: Fraction(1, 2)} for i in range(1, size)), {}]
    fate = absorb(rows, 1, fractions=True)
    assert (fate.ends[size], fate.steps) == (Fraction(1, size), size - 1)
    assert type(fate.ends[size]) is type(fate.steps) is type(fate.never_ends) is Fraction
