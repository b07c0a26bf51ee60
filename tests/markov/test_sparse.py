"""Chains in arrays, compiled and not, against fractions and closed forms."""

import random
import subprocess
import sys

import numpy as np
import pytest

from oddsmith.markov import absorb, passing, tiers
from oddsmith.markov.graph import Sparse, find_components
from oddsmith.markov.multigrid import visits_by_levels
from oddsmith.markov.sparse import absorb_sparse
from oddsmith.markov.values import expected
from tests.markov.chains import SHAPES, as_floats, close, from_conductances, random_chain, ruin


@pytest.fixture(params=["compiled", "plain"])
def tier(request, monkeypatch):
    monkeypatch.setattr(tiers, "WORTH_COMPILING", 0 if request.param == "compiled" else np.inf)


@pytest.fixture
def compiled(monkeypatch):
    monkeypatch.setattr(tiers, "WORTH_COMPILING", 0)


def arrays(rows):
    return Sparse.of(as_floats(rows)).as_arrays()


def with_each_move_halved(chain):
    return Sparse(2 * chain.starts, chain.targets.repeat(2), chain.chances.repeat(2) / 2)


def dense(mapping, size):
    return np.array([float(mapping.get(state, 0)) for state in range(size)])


def small_chain(seed):
    rng = random.Random(seed)
    size, moves = rng.choice([1, 2, 5, 12, 40, 70]), rng.choice([1, 2, 3, 8])
    return random_chain(rng, size, moves, rng.choice([0, 0.05, 0.3]))


def test_random_chains_agree_with_fractions(tier):
    for seed in range(150):
        rows = small_chain(seed)
        exact = absorb(rows, 0, fractions=True)
        fate = absorb_sparse(with_each_move_halved(arrays(rows)))
        assert fate.mass == close(dense(exact.ends, len(rows)))
        assert fate.visits == close(dense(exact.visits, len(rows)))
        assert fate.never_ends == close(float(exact.never_ends))


def test_values_are_the_rewards_of_all_visits(tier):
    for seed in range(60):
        rows = small_chain(seed)
        rewards = np.random.default_rng(seed).normal(size=len(rows))
        values = expected(with_each_move_halved(arrays(rows)), rewards)
        for state in range(0, len(rows), 9):
            fate = absorb(rows, state, fractions=True)
            total = dense(fate.visits | fate.ends, len(rows)) @ rewards
            assert values[state] == pytest.approx(np.nan if fate.traps else total, nan_ok=True)


def test_components_hold_the_states_that_reach_each_other(tier):
    for seed in range(60):
        rows = small_chain(seed)
        reach = np.eye(len(rows)) + [dense(row, len(rows)) for row in rows]
        reach = np.linalg.matrix_power(reach, 80) > 0
        parts = find_components(*arrays(rows)[:2], [0])
        assert ((parts.places >= 0) == reach[0]).all()
        for part in range(len(parts.bounds) - 1):
            first = parts.members(part)[0]
            assert sorted(parts.members(part)) == list(
                np.flatnonzero(reach[first] & reach[:, first])
            )
            assert parts.places[reach[first]].min() == parts.bounds[part]


@pytest.mark.parametrize("size", [4000, pytest.param(100_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("shape", SHAPES)
def test_visits_before_a_return_are_in_proportion_to_the_long_run(compiled, shape, size):
    rows, shares = from_conductances(size, SHAPES[shape](random.Random(1), size))
    first_step, rows[0] = rows[0], {}
    fate = absorb_sparse(arrays(rows), first_step, every_visit=True)
    np.testing.assert_allclose(fate.visits[1:], shares[1:] / shares[0], rtol=1e-10)
    assert fate.mass[0] == close(1)


@pytest.mark.parametrize("leak", [0.3, 0.01, 1e-4, 1e-9, 1e-40])
def test_a_well_mixed_chain_with_a_leak(compiled, leak):
    """Started in its long run, it stays there, and each state leaks to an end of its own."""
    size = 3000
    rows, shares = from_conductances(size, SHAPES["mixed"](random.Random(1), size))
    rows = [
        {j: p * (1 - leak) for j, p in r.items()} | {size + i: leak} for i, r in enumerate(rows)
    ]
    fate = absorb_sparse(arrays(rows + [{}] * size), dict(enumerate(shares)))
    np.testing.assert_allclose(fate.mass[size:], shares, rtol=1e-12)


def test_sweeps_are_not_fooled_by_a_rare_way_into_a_long_stay(compiled):
    size = 1000
    rows, _ = from_conductances(size, SHAPES["mixed"](random.Random(1), size))
    end, stay = size, size + 1
    rows = [{j: p / 2 for j, p in row.items()} | {end: 0.5, stay: 1e-40} for row in rows]
    rows += [{}, {stay + 1: 1.0}, {stay: 1.0, 0: 1e-60}]
    assert absorb_sparse(arrays(rows), every_visit=True).visits.sum() == close(4e20)


def test_a_game_that_soon_ends_is_swept_and_never_planned(compiled, monkeypatch):
    monkeypatch.delattr(passing, "dissect")
    rows = as_floats(random_chain(random.Random(1), 1500, 6, 0.03))
    chain = arrays(rows)
    matrix = np.array([dense(row, len(rows)) for row in rows])
    flow = np.linalg.solve(np.eye(len(rows)) - matrix.T, np.eye(len(rows))[0])
    fate = absorb_sparse(chain)
    assert fate.mass + fate.visits == pytest.approx(flow, rel=1e-11, abs=1e-17)


def three_gamblers(*coins, name=lambda broke: broke.index(0)):
    """Each round one takes a coin from both others. Ends with the same name are one state."""
    numbers, rows, states = {coins: 0}, [], [coins]
    for state in states:
        rows.append({})
        for winner in range(3) if isinstance(state, tuple) else ():
            after = tuple(n + (2 if i == winner else -1) for i, n in enumerate(state))
            key = after if all(after) else str(name(after))
            if key not in numbers:
                numbers[key] = len(states)
                states.append(key)
            rows[-1][numbers[key]] = rows[-1].get(numbers[key], 0) + 1 / 3
    return arrays(rows)


def test_a_wide_grid_is_solved_by_levels_and_never_planned(compiled, monkeypatch):
    chain = three_gamblers(40, 50, 61)
    removed = absorb_sparse(chain, every_visit=True)
    assert removed.visits.sum() == close(40 * 50 * 61 / (40 + 50 + 61 - 2))
    monkeypatch.setattr(passing, "_WORTH_LEVELS", 0)
    monkeypatch.delattr(passing, "dissect")
    assert absorb_sparse(chain).mass == close(removed.mass)


def test_levels_serve_a_grid_whose_ends_lie_a_step_beyond_it(compiled, monkeypatch):
    grid = three_gamblers(40, 50, 61)
    rows = [dict(grid.row(state)) or {grid.size: 1.0} for state in range(grid.size)]
    monkeypatch.setattr(passing, "_WORTH_LEVELS", 0)
    monkeypatch.delattr(passing, "dissect")
    assert absorb_sparse(arrays([*rows, {}])).mass[-1] == close(1)


def test_each_of_many_ways_out_of_a_grid_keeps_its_digits(compiled, monkeypatch):
    monkeypatch.setattr(passing, "_WORTH_LEVELS", 0)
    for coins in (30, 30, 30), (1, 1, 130):
        chain = three_gamblers(*coins, name=tuple)
        assert absorb_sparse(chain).mass == close(absorb_sparse(chain, every_visit=True).mass)


@pytest.mark.parametrize("last", [{}, {4002: 1.0}], ids=["end", "trap"])
def test_a_rare_end_beyond_a_grid_keeps_its_digits(compiled, monkeypatch, last):
    monkeypatch.setattr(passing, "_WORTH_LEVELS", 0)
    size = 4000
    rows, _ = from_conductances(size, SHAPES["grid"](random.Random(1), size))
    rows = [{j: p * 0.98 for j, p in row.items()} | {size: 0.02} for row in rows]
    rows[-1] = {size + 1: 1.0}
    rows += [{}, {size + 2: 1.0}, last]
    monkeypatch.setattr(passing, "_BEFORE_LEVELS", 0)
    fate, removed = absorb_sparse(arrays(rows)), absorb(rows, 0)
    rare = removed.never_ends + removed.ends.get(size + 2, 0)
    assert 0 < rare < 1e-12
    assert fate.mass[-1] + fate.never_ends == close(rare)


@pytest.mark.parametrize("shape", SHAPES)
def test_levels_give_a_right_answer_or_none(compiled, shape):
    size = 4000
    rows, _ = from_conductances(size, SHAPES[shape](random.Random(1), size))
    rows[-2:] = {}, {}
    chain, members = arrays(rows), np.arange(size - 2, dtype=np.int32)
    found = visits_by_levels(chain, members, np.eye(1, size - 2)[0], lambda work: None)
    if found is None:
        assert shape not in ("grid", "cube")
    else:
        ends = [found[0] @ [row.get(end, 0) for row in rows[:-2]] for end in (size - 2, size - 1)]
        assert ends == close(list(absorb_sparse(chain, every_visit=True).mass[-2:]))


@pytest.mark.parametrize("size", [100, 400])
def test_a_tiny_chance_keeps_its_digits(tier, size):
    assert absorb_sparse(arrays(ruin(size, 0.25)), 1).mass[size] == close(2 / (3.0**size - 1))


def test_far_states_may_underflow(compiled):
    assert absorb_sparse(arrays(ruin(30_000, 0.25)), 29_999).mass[30_000] == close(1 / 3)


@pytest.mark.parametrize(("half", "up"), [(1000, 0.25), (20, 1e-30)])
def test_a_well_too_deep_for_floats(tier, half, up):
    rows = [
        {},
        *({i - 1: up, i + 1: 1 - up} for i in range(1, half)),
        {half - 1: 0.5, half + 1: 0.5},
    ]
    rows += ruin(2 * half, up)[half + 1 :]
    assert absorb_sparse(arrays(rows), half).mass[[0, -1]] == close([0.5, 0.5])


def test_values_on_a_long_fair_walk(tier):
    size = 2000
    steps = expected(arrays(ruin(size, 0.5)), [0, *[1] * (size - 1), -7])
    assert steps == close([i * (size - i) - 7 * i / size for i in range(size + 1)], rel=1e-10)


def test_a_few_thousand_states_need_neither_llvmlite_nor_scipy():
    code = """
import random, sys
sys.modules["llvmlite"] = sys.modules["scipy"] = None
from oddsmith.markov import advance, long_run
from tests.markov.chains import SHAPES, close, from_conductances
for shape in "grid", "two mixed halves":
    rows, shares = from_conductances(2500, SHAPES[shape](random.Random(1), 2500))
    assert long_run(rows, 0) == close(dict(enumerate(shares)))
    assert sum(advance(rows, 0, 50).values()) == close(1)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
