"""`strategy=` in each engine."""

import pickle
from fractions import Fraction

import pytest

import oddsmith as odds
from tests.models.choices import games, styles


def keep_fours(options, die, left):
    return "keep" if die >= 4 else "reroll"


def last(options, *seeing):
    return options[-1]


def by_hand(options, up, roll):
    return options[0] if up == frozenset({1, 2, 3, 4, 5}) else max(options, key=max)


def by_record(options, record):
    return 0 if record in (((0, 0), (0, 0)), ((0, 1), (0, 0))) else 1


def test_every_question_takes_a_strategy():
    game = games.reroll_die
    assert odds.exact(game, strategy=keep_fours, fractions=True).mean() == Fraction(37, 8)
    assert odds.solve(game, strategy=keep_fours).mean() == pytest.approx(37 / 8)
    assert odds.check(game, strategy=keep_fours, trials=2000, seed=1).agrees
    swept = odds.sweep(game, {"rolls": [1, 2]}, strategy=keep_fours)
    assert [result.mean() for result in swept.values()] == pytest.approx([3.5, 4.25])
    assert odds.trace(game, strategy=last, seed=1).draws[1].result == "'reroll'"


@pytest.mark.parametrize("ask", [odds.exact, odds.simulate, odds.solve, odds.check])
def test_a_decision_needs_a_strategy(ask):
    with pytest.raises(odds.ModelError, match=r"games.py:\d+: .*strategy=.*best"):
        ask(games.reroll_die)


@pytest.mark.parametrize("ask", [odds.exact, odds.simulate])
def test_a_choice_must_be_on_offer(ask):
    with pytest.raises(odds.ModelError, match=r"games.py:\d+: .*'fold', which is not on offer"):
        ask(games.reroll_die, strategy=lambda options, die, left: "fold")


def test_each_player_may_have_a_strategy():
    small = {"attackers": 2, "defenders": 1}
    found = odds.exact(games.risk_battle, small, strategy=[last, last], fractions=True)
    assert found[True] == Fraction(125, 216) + Fraction(91, 216) * Fraction(15, 36)
    with pytest.raises(odds.ModelError, match="player 1 has no strategy"):
        odds.exact(games.risk_battle, small, strategy=[last])


@pytest.mark.parametrize(
    ("game", "params", "strategy"),
    [
        (games.reroll_die, {}, keep_fours),
        (games.shut_the_box, {"tiles": 5}, by_hand),
        (styles.two_machines, {}, by_record),
        (games.shut_the_box, {"tiles": 5}, None),
        (games.risk_battle, {"attackers": 4, "defenders": 3}, None),
        (games.monty_hall, {}, None),
        (styles.troll, {}, None),
    ],
)
def test_compiled_code_follows_a_strategy_draw_for_draw(game, params, strategy):
    strategy = strategy or odds.best(game, params).strategy
    compiled, plain = (
        odds.simulate(
            game, params, strategy=strategy, trials=1500, seed=2, engine=engine, workers=1
        )
        for engine in ("compiled", "python")
    )
    assert compiled.engine == "compiled"
    assert dict(compiled) == dict(plain)


def test_the_best_strategy_goes_to_workers_and_into_files():
    strategy = odds.best(games.reroll_die).strategy
    assert pickle.loads(pickle.dumps(strategy))(["keep", "reroll"], 4, 2) == "reroll"
    options = {"strategy": strategy, "trials": 20_000, "seed": 3, "engine": "python"}
    one, two = (odds.simulate(games.reroll_die, workers=n, **options) for n in (1, 2))
    assert dict(one) == dict(two)


def test_the_best_strategy_knows_only_its_own_game():
    strategy = odds.best(games.reroll_die).strategy
    with pytest.raises(odds.ModelError, match="never comes up"):
        odds.exact(games.reroll_die, {"rolls": 4}, strategy=strategy)
