"""The audit's quick draws are fair, and run out."""

from collections import Counter
from itertools import product
from math import sqrt

import pytest

import oddsmith as odds
from oddsmith.solver.counted_rng import CountedRng, Unfinished

LOADED = odds.Dist({1: 1, 2: 3})
DRAWS = {
    "small die": (lambda rng: rng.randint(-1, 1), [-1, 0, 1]),
    "die that wastes bytes": (lambda rng: rng.randint(1, 200) <= 50, [True, False, False, False]),
    "die of a byte": (lambda rng: rng.randrange(256) // 128, [0, 1]),
    "large die": (lambda rng: rng.randint(0, 899) // 300, [0, 1, 2]),
    "huge die": (lambda rng: rng.randrange(2**70) % 2, [0, 1]),
    "steps": (lambda rng: rng.randrange(0, 6, 2), [0, 2, 4]),
    "choice": (lambda rng: rng.choice(["a", "b", "b"]), "abb"),
    "dist": (lambda rng: rng.draw(LOADED), [1, 2, 2, 2]),
    "pool": (
        lambda rng: tuple(rng.pool(2, 3, reverse=True)),
        [tuple((x, roll.count(x)) for x in (3, 2, 1)) for roll in product((1, 2, 3), repeat=2)],
    ),
    "loaded pool": (
        lambda rng: dict(rng.pool(2, LOADED))[1],
        [roll.count(1) for roll in product((1, 2, 2, 2), repeat=2)],
    ),
    "two hands": (
        lambda rng: next(rng.deal("aabc", 1, 2)),
        [("a", 1, 1)] * 2 + [("a", 1, 0), ("a", 0, 2)] + [("a", 0, 1)] * 2,
    ),
}


@pytest.mark.parametrize("name", DRAWS)
def test_a_draw_is_fair(name):
    (draw, alike), rng, games = DRAWS[name], CountedRng(1, 10**6), 10_000
    seen, ways = Counter(draw(rng) for _ in range(games)), Counter(alike)
    assert seen.keys() == ways.keys()
    for outcome, count in ways.items():
        assert seen[outcome] / games == pytest.approx(count / len(alike), abs=2 / sqrt(games))


@pytest.mark.parametrize("name", DRAWS)
def test_every_draw_counts(name):
    (draw, _), rng = DRAWS[name], CountedRng(1, 1000)
    with pytest.raises(Unfinished):
        [draw(rng) for _ in range(1001)]
    assert rng.ran_out
