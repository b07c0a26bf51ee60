"""Draws that no pass can see, and code that has no source."""

from fractions import Fraction

import pytest

import oddsmith as odds
from oddsmith.model.reading import read_model
from oddsmith.solver import transitions
from tests.solver.rig import agrees


class Die:
    def __init__(self, rng):
        self.rng = rng

    @property
    def top(self):
        return self.rng.randint(1, 6)


def test_a_draw_in_a_property_is_found_and_its_loop_still_merges():
    def model(rng):
        die, total = Die(rng), 0
        for _ in range(30):
            total += die.top
        return total

    assert odds.exact(model).mean() == pytest.approx(105)


def test_a_bare_except_does_not_hide_a_draw():
    def look(die):
        try:
            return die.top
        except:  # noqa: E722
            return 0

    agrees(lambda rng: look(Die(rng)))


def test_a_model_with_no_source_is_re_run():
    space = {}
    exec("def f(rng):\n n = 1\n while rng.randint(0, 1): n += 1\n return n", space)
    found = odds.exact(space["f"])
    assert found[3] == 1 / 8
    assert 0 < found.missing <= 1e-12


def test_the_rows_of_a_chain_leave_their_state_alone():
    def step(rng, state):
        state[0] += rng.randint(0, 1)
        return state

    with transitions(read_model(step, takes_state=True), fractions=True) as rows_of:
        for start in (0, 5):
            state = [start]
            (row,) = rows_of([state])
            assert row == {(start,): Fraction(1, 2), (start + 1,): Fraction(1, 2)}
            assert state == [start]


def test_rows_that_are_played_together_are_kept_apart():
    def step(rng, state):
        if state % 40 == 39:
            while rng.randint(0, 1):  # a tail, which has to be cut
                state += 1
            return state
        while (roll := rng.randint(1, 3)) == 3:
            pass
        return state // 4 + roll

    with transitions(read_model(step, takes_state=True)) as rows_of:
        rows = list(rows_of(range(120)))
    assert len(rows) == 120
    for state, row in enumerate(rows):
        if state % 40 == 39:
            assert row[state + 2] == pytest.approx(1 / 8)
        else:
            assert row == pytest.approx({state // 4 + 1: 0.5, state // 4 + 2: 0.5})
