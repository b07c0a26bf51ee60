"""The engine that answers is chosen by counted work, and the other's failure costs no answer."""

import pytest

import oddsmith as odds
from oddsmith.model.reading import read_model
from oddsmith.solver import alternation, recording
from oddsmith.solver.attempts import Attempts
from oddsmith.solver.native import exploration
from oddsmith.solver.paths.budget import Budget
from oddsmith.solver.shortcuts.catalog import Shortcuts


def ruin(rng, coins=3, goal=10):
    while 0 < coins < goal:
        coins += rng.choice([-1, 1])
    return coins == goal


def ruin_by_recursion(rng, coins=3, goal=10):
    def step(luck=0):
        return luck if luck else step(rng.choice([-1, 1]))

    while 0 < coins < goal:
        coins += step()
    return coins == goal


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(alternation, "COMPILING", 200)


def solved(model, **options):
    with recording() as attempts:
        found = odds.exact(model, {"goal": 100}, **options)
    assert float(found[True]) == pytest.approx(0.03, rel=1e-12)
    return attempts[-1]


def test_a_small_game_is_not_compiled():
    assert not solved(ruin).was_taken("native")


@pytest.mark.usefixtures("impatient")
def test_a_game_that_outlasts_its_turn_is_compiled():
    record = solved(ruin)
    assert record.was_taken("native")
    assert record.states.most_common(1)[0][0][1] == ruin.__code__.co_firstlineno + 1


def test_a_game_that_counts_its_rounds_stays_longer_in_python(monkeypatch):
    def rounds(rng):
        coins, count = 3, 0
        while 0 < coins < 12:
            coins += rng.choice([-1, 1])
            count += 1
        return count

    budget = Budget()
    Attempts(read_model(rounds), False, 1e-12, budget, False).answer(Shortcuts(["native"]))
    monkeypatch.setattr(alternation, "COMPILING", budget.work // 6)
    monkeypatch.setattr(exploration.Exploration, "__init__", None)  # it must not be asked for
    assert odds.exact(rounds).mean() == pytest.approx(3 * 9)


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize(
    ("model", "options", "reason"),
    [
        (ruin, {"fractions": True}, "no fractions"),
        (ruin, {"shortcuts": False}, "switched off"),
        (ruin_by_recursion, {}, "recurs"),
    ],
)
def test_python_finishes_what_is_not_compiled(model, options, reason):
    assert reason in solved(model, **options).off["native"]


@pytest.mark.usefixtures("impatient")
def test_a_fault_of_the_compiler_costs_no_answer(monkeypatch):
    monkeypatch.setattr(exploration, "compile_step", lambda *given: {}["fault"])
    assert "compiler failed" in solved(ruin).off["native"]


@pytest.mark.usefixtures("impatient")
def test_the_users_limit_binds_both_engines():
    with pytest.raises(odds.TooLargeError, match="over 500 states; 'coins' takes"):
        odds.exact(ruin, {"goal": 10_000, "coins": 5000}, max_states=500)
