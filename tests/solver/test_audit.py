"""The audit catches planted faults, and the model is blamed only for its own errors."""

import random
from dataclasses import replace
from itertools import pairwise
from math import comb
from types import SimpleNamespace

import pytest

import oddsmith as odds
from oddsmith.model.reading import read_model
from oddsmith.solver import plain_play
from oddsmith.solver.audit import _LOOKS, _Events, audit
from oddsmith.solver.explore.games import Games, Odds
from oddsmith.solver.shortcuts import repeats
from oddsmith.solver.shortcuts.face_down.decks import LazyDeck


def coin(rng, p=0.5):
    return rng.random() < p


def d100(rng):
    return rng.randint(1, 100)


def best_of_three(rng):
    return max([rng.randint(1, 6) for _ in range(3)])


def best_of_forty(rng):
    rolls = [rng.randint(1, 100) for _ in range(40)]
    return max(rolls) > 98


def problem(model, chances, params=None, **losses):
    found = Odds(chances, losses.get("missing", 0), losses.get("never_ends", 0))
    return audit(read_model(model, params), found).problem


@pytest.mark.parametrize("seed", range(20))
def test_ten_points_are_caught_and_the_truth_passes(seed, monkeypatch):
    monkeypatch.setattr(plain_play, "_SEED", seed)
    p = random.Random(seed).uniform(0.11, 0.89)
    assert not problem(coin, {True: p, False: 1 - p}, {"p": p})
    for wrong in (p - 0.1, p + 0.1):
        assert "plain play gave" in problem(coin, {True: wrong, False: 1 - wrong}, {"p": p})


def test_ten_points_are_caught_when_spread_over_many_outcomes():
    tilted = {face: 0.012 if face <= 50 else 0.008 for face in range(1, 101)}
    assert "outcomes up to" in problem(d100, tilted)


@pytest.mark.parametrize("p", [0.02, 0.15, 0.5, 0.8])
def test_stopping_early_seldom_lets_ten_points_pass(p):
    pick, passed = random.Random(1), 0
    for _ in range(150):
        events, heads = _Events(Odds({False: 1 - p, True: p}, 0, 0)), 0
        for before, games in pairwise([0, *_LOOKS]):
            heads += sum(pick.random() < p + 0.1 for _ in range(games - before))
            outcomes = {False: games - heads, True: heads}
            events.count(play := SimpleNamespace(games=games, outcomes=outcomes, unfinished=0))
            if not events.are_in_doubt(games):
                break
        passed += not events.problem(play)
    assert passed <= 1


def test_an_impossible_outcome_fails_at_once():
    assert "100, which the solving found impossible" in problem(
        d100, dict.fromkeys(range(1, 100), 1 / 99)
    )


def test_games_that_never_end_are_no_alarm_but_do_not_hide_one():
    def stuck(rng):
        roll = rng.randint(1, 4)
        while roll == 1:
            pass
        return roll

    assert not problem(stuck, {2: 0.25, 3: 0.25, 4: 0.25}, never_ends=0.25)
    assert problem(stuck, {2: 0.7, 3: 0.025, 4: 0.025}, never_ends=0.25)


def test_the_games_are_those_that_meet_the_condition():
    def two_given_one(rng):
        sixes = sum(rng.randint(1, 6) == 6 for _ in range(2))
        rng.require(sixes)
        return sixes

    assert not problem(two_given_one, {1: 10 / 11, 2: 1 / 11})


@pytest.fixture
def faulty_repeats(monkeypatch):
    """Counted rolls are made to lose their last face."""
    real = repeats._by_features

    def loaded(chooser, die, n, features):
        return real(
            chooser, [(die[0][0] if d is die[-1] else d[0], d[1]) for d in die], n, features
        )

    monkeypatch.setattr(repeats, "_by_features", loaded)


def test_a_faulty_shortcut_is_noticed_and_done_without(faulty_repeats):
    assert 6 not in odds.exact(best_of_three, audit=False)
    found = odds.exact(best_of_three)
    assert found[6] == pytest.approx(91 / 216)
    assert "Solved again without shortcuts" in found.notes[0]


def test_too_large_without_shortcuts_is_refused_or_simulated(faulty_repeats):
    with pytest.raises(odds.TooLargeError, match="no exact answer can be trusted, since plain"):
        odds.exact(best_of_forty, max_states=20_000)
    found = odds.solve(best_of_forty, max_states=20_000, trials=2000, seed=1, workers=1)
    assert "plain play gave" in found.reason
    assert found[True] == pytest.approx(1 - 0.98**40, abs=0.05)


def test_an_answer_that_is_always_wrong_is_never_given(monkeypatch):
    real = Games.odds
    wrong = {True: 0.7, False: 0.3}
    monkeypatch.setattr(Games, "odds", lambda self: replace(real(self), outcomes=wrong))
    with pytest.raises(odds.ModelError, match="no exact answer can be trusted"):
        odds.exact(coin)


def test_a_step_of_a_chain_is_audited(faulty_repeats):
    chain = odds.Chain(lambda rng, state: max([rng.randint(1, 6) for _ in range(3)]), 0)
    with pytest.raises(odds.ModelError, match="no exact step from 0 can be trusted"):
        chain.after(1)


def test_the_engines_own_error_is_not_blamed_on_the_model(monkeypatch):
    def low_cards(rng):
        deck = [0, 0, 0, 1, 1, 1, 1]
        rng.shuffle(deck)
        return deck[:3].count(0)

    monkeypatch.setattr(LazyDeck, "count", lambda self, value: 1 / 0)
    found = odds.exact(low_cards, audit=False)
    assert found[1] == pytest.approx(3 * comb(4, 2) / comb(7, 3))


def test_an_error_too_rare_for_plain_play_is_still_the_models():
    def rare(rng):
        return 1 // (rng.randrange(1000) + rng.randrange(300))

    with pytest.raises(odds.ModelError, match="ZeroDivisionError"):
        odds.exact(rare)
