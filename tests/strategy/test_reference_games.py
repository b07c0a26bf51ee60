import json
from fractions import Fraction
from pathlib import Path

import pytest

import oddsmith as odds
from tests.models.choices import games, parlour, styles, traps

ANSWERS = json.loads(Path(games.__file__).with_name("answers.json").read_text())
QUICK = [
    "reroll_die",
    "red_black",
    "monty_hall",
    "pig_solitaire",
    "shut_the_box",
    "bold_play",
    "big_wheel",
]
SLOW = ["pig", "blackjack_one_deck", "farkle_turn", "risk_battle"]


@pytest.mark.parametrize("name", [*QUICK, *(pytest.param(n, marks=pytest.mark.slow) for n in SLOW)])
def test_the_value_is_right_and_the_strategy_gets_it(name):
    game, answer = getattr(games, name), ANSWERS[name]
    play = odds.best(game, goal=answer["goal"])
    assert play.value == pytest.approx(answer["value"], abs=1e-9)
    trials = 200_000 if name in SLOW else 500
    mean = odds.simulate(game, strategy=play.strategy, trials=trials, seed=1, workers=1).mean()
    assert abs(mean - play.value) < 4 * mean.error


@pytest.mark.parametrize("name", ["reroll_die", "red_black", "monty_hall", "bold_play"])
def test_fractions(name):
    play = odds.best(getattr(games, name), fractions=True)
    assert play.value == Fraction(ANSWERS[name]["fraction"]) == play.dist.mean()


@pytest.mark.parametrize(
    ("game", "goal", "value"), styles.GAMES + parlour.GAMES, ids=lambda x: getattr(x, "__name__", x)
)
def test_other_styles(game, goal, value):
    assert odds.best(game, goal=goal).value == pytest.approx(value(), abs=1e-11)


@pytest.mark.parametrize(
    ("game", "value"),
    [
        (traps.monty_forgetful, Fraction(2, 3)),
        (traps.forgot_the_die, Fraction(7, 2)),
        (traps.peeked, Fraction(1, 3)),
        (traps.options_leak, 1),
        (traps.pay_to_leave, -2),
        (traps.long_shot, 1),
        (traps.beat_par, Fraction(29, 72)),
    ],
)
def test_traps_with_a_value(game, value):
    assert odds.best(game, fractions=True).value == value
    assert odds.best(game).value == pytest.approx(value, abs=1e-12)


@pytest.mark.parametrize(
    ("game", "words"),
    [
        (traps.which_coin, r"remembers(.|\n)*History 1.*best is 3.\n.*History 2.*best is 1"),
        (traps.tiger, "no end.*'lead'"),
        (traps.matching_pennies, "bluffing"),
        (traps.kuhn_poker, "bluffing"),
        (traps.standoff, "never_ends="),
        (traps.money_pump, "unbounded"),
    ],
)
def test_traps_that_are_refused(game, words):
    with pytest.raises(odds.OddsmithError, match=rf"traps.py:\d+: .*{words}"):
        odds.best(game)


def test_endless_play_may_be_given_a_value():
    play = odds.best(traps.standoff, never_ends=0.5)
    assert (play.value, play.dist.never_ends) == (0.5, 1)


def test_what_was_hidden_is_named_and_priced():
    play = odds.best(traps.forgot_the_die, fractions=True)
    assert (play.hidden, play.value_if_seen) == (("die",), Fraction(17, 4))
    assert "die" in play.notes[0] and "4.25" in play.notes[0]
    assert odds.best(games.reroll_die).hidden == ()
