"""A chain that machine code explores has the answers that the Python engine finds."""

import runpy
from pathlib import Path
from typing import NamedTuple

import pytest

import oddsmith as odds
from oddsmith.chain import space, steps

EXAMPLE = Path(__file__).parents[2] / "examples/eurobusiness.py"


class Token(NamedTuple):
    place: int
    resting: bool


def ring(rng, place):
    return (place + rng.randint(1, 6) + rng.randint(1, 6)) % 41


def queue(rng, waiting):
    return waiting + 1 if rng.random() < 0.3 else max(0, waiting - 1)


def ruin(rng, purse):
    return purse if purse in (0, 9) else purse + rng.choice([-1, 1, 1])


def last_flips(rng, flips):
    return (flips + rng.choice("HT"))[-3:]


def urns(rng, counts):
    counts = list(counts)
    if counts[source := rng.randrange(3)]:
        counts[source] -= 1
        counts[rng.randrange(3)] += 1
    return counts


def token(rng, state):
    place = state.place if state.resting else (state.place + rng.randint(1, 3)) % 7
    return Token(place, place == 4 and not state.resting)


def equal_but_of_two_types(rng, level):
    return rng.random() < 0.5 if level == 2 else (level + rng.randint(0, 1)) % 3


CHAINS = [
    (ring, 0, 40),
    (queue, 0, 4),
    (ruin, 3, 9),
    (last_flips, "", "HHT"),
    (urns, (4, 0, 0), (0, 2, 2)),
    (token, Token(0, resting=False), Token(4, resting=True)),
    (equal_but_of_two_types, 0, 2),
    (runpy.run_path(str(EXAMPLE))["turn"], 1, 40),
]


@pytest.fixture
def compile_at_once(monkeypatch):
    """A function that turns it on, and gives the list of chains that machine code then finds."""
    found, chain = [], steps.NativeSteps.chain

    def turn_on():
        monkeypatch.setattr(space, "COMPILING", -1)
        monkeypatch.setattr(steps.NativeSteps, "chain", lambda s: found.append(s) or chain(s))
        return found

    return turn_on


def answers(step, start, goal):
    chain = odds.Chain(step, start)
    wait = chain.time_to(lambda state: state == goal)
    return [dict(chain.long_run()), dict(chain.after(7)), [wait.never_ends, wait.at_most(12)]]


@pytest.mark.parametrize(("step", "start", "goal"), CHAINS)
def test_both_engines_give_the_same_answers(step, start, goal, compile_at_once):
    expected = answers(step, start, goal)
    found = compile_at_once()
    assert answers(step, start, goal) == [pytest.approx(part, abs=1e-12) for part in expected]
    assert len(found) >= 3


def test_python_goes_on_where_machine_code_hands_a_step_back(compile_at_once):
    def doubling(rng, number):
        return 1 if number > 2**70 or rng.random() < 0.5 else 2 * number

    compile_at_once()
    assert odds.Chain(doubling, 1).long_run()[2**70] == pytest.approx(2**-71, rel=1e-9, abs=0)


def test_an_error_in_a_far_state_shows_its_line(compile_at_once):
    def falling(rng, height):
        return height - rng.randint(0, 1) + 0 // height

    compile_at_once()
    with pytest.raises(odds.ModelError, match="0 // height"):
        odds.Chain(falling, 30).long_run()
