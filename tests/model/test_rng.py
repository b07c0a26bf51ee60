import math
import random
from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from scipy import stats

from oddsmith import Dist, Rng, exact, simulate
from oddsmith.model.signals import Rejected


class Plain(Rng):
    """The base class's own algorithms, on the two primitives."""

    def __init__(self):
        source = random.Random(1)
        self.random, self._below = source.random, source.randrange


def fits(draw, chances, n=6000):
    seen = Counter(draw() for _ in range(n))
    assert seen.keys() <= chances.keys()
    total = sum(chances.values())
    expected = [n * chance / total for chance in chances.values()]
    return stats.chisquare([seen[x] for x in chances], expected).pvalue > 0.001


def test_it_has_every_method_of_random():
    public = {name for name in dir(random.Random) if name.islower() and name[0] != "_"}
    assert public <= set(dir(Rng))


@pytest.mark.parametrize(
    ("draw", "chances"),
    [
        (lambda r: r.randint(-1, 1), dict.fromkeys([-1, 0, 1], 1)),
        (lambda r: r.randrange(10, 0, -4), dict.fromkeys([10, 6, 2], 1)),
        (lambda r: r.getrandbits(2), dict.fromkeys(range(4), 1)),
        (lambda r: r.choices("abc", [1, 0, 3])[0], {"a": 1, "c": 3}),
        (lambda r: r.choices("abc", cum_weights=[1, 3, 3])[0], {"a": 1, "b": 2}),
        (lambda r: tuple(r.sample(range(4), 3)), dict.fromkeys(permutations(range(4), 3), 1)),
        (lambda r: "".join(r.sample("ab", 2, counts=[2, 1])), {"aa": 1, "ab": 1, "ba": 1}),
        (
            lambda r: (x := [0, 1, 2], r.shuffle(x)) and tuple(x),
            dict.fromkeys(permutations(range(3)), 1),
        ),
        (lambda r: r.draw(Dist({"x": 1, "y": 4})), {"x": 1, "y": 4}),
        (lambda r: dict(r.pool(3, 2))[1], {0: 1, 1: 3, 2: 3, 3: 1}),
        (lambda r: dict(r.pool(2, Dist({0: 2, 1: 1})))[1], {0: 4, 1: 4, 2: 1}),
        (lambda r: next(r.deal("aabb", 1, 2))[1:], {(1, 1): 2, (1, 0): 1, (0, 1): 2, (0, 2): 1}),
    ],
)
def test_discrete_draws_have_their_distribution(draw, chances):
    rng = Plain()
    assert fits(lambda: draw(rng), chances)


@pytest.mark.parametrize(
    ("method", "arguments", "law"),
    [
        ("uniform", (2, 5), stats.uniform(2, 3)),
        ("gauss", (1, 2), stats.norm(1, 2)),
        ("lognormvariate", (0, 0.5), stats.lognorm(0.5)),
        ("expovariate", (4,), stats.expon(scale=0.25)),
        ("gammavariate", (0.4, 2), stats.gamma(0.4, scale=2)),
        ("gammavariate", (7, 1), stats.gamma(7)),
        ("betavariate", (2, 0.7), stats.beta(2, 0.7)),
        ("triangular", (0, 4, 1), stats.triang(0.25, 0, 4)),
        ("paretovariate", (3,), stats.pareto(3)),
        ("weibullvariate", (2, 1.5), stats.weibull_min(1.5, scale=2)),
        ("vonmisesvariate", (math.pi, 2), stats.vonmises(2, math.pi)),
    ],
)
def test_continuous_draws_have_their_distribution(method, arguments, law):
    draw = getattr(Plain(), method)
    assert stats.kstest([draw(*arguments) for _ in range(5000)], law.cdf).pvalue > 0.001


@pytest.mark.parametrize(
    ("method", "arguments", "law"),
    [
        ("binomialvariate", (10, 0.3), stats.binom(10, 0.3)),
        ("binomialvariate", (60, 0.9), stats.binom(60, 0.9)),
        ("binomialvariate", (10**6, 0.4), stats.binom(10**6, 0.4)),
        ("_poisson", (2.5,), stats.poisson(2.5)),
        ("_poisson", (400,), stats.poisson(400)),
        ("_geometric", (0.2,), stats.geom(0.2)),
        ("_hypergeometric", (7, 13, 9), stats.hypergeom(20, 7, 9)),
    ],
)
def test_counts_have_their_distribution(method, arguments, law):
    rng = Plain()
    drawn = [getattr(rng, method)(*arguments) for _ in range(10_000)]
    smeared = law.cdf(drawn) - law.pmf(drawn) * [rng.random() for _ in drawn]
    assert stats.kstest(smeared, "uniform").pvalue > 0.001


def test_certain_binomials():
    rng = Plain()
    assert [rng.binomialvariate(500, p) for p in (0, 1)] == [0, 500]


def test_a_deal_lists_every_card_in_order_and_leaves_the_deck():
    deck = {"b": 2, "c": 0, "a": 3}
    rows = list(Plain().deal(deck, 2, 3, reverse=True))
    assert [row[0] for row in rows] == ["c", "b", "a"]
    assert [sum(row[hand] for row in rows) for hand in (1, 2)] == [2, 3]
    assert deck == {"b": 2, "c": 0, "a": 3}
    assert [card for card, _ in Plain().deal([2, "x", 1], 1)] == [2, "x", 1]


def test_a_huge_range_is_sampled_without_a_copy():
    assert len(set(Plain().sample(range(10**15), 5))) == 5


@pytest.mark.parametrize(
    ("draw", "error", "words"),
    [
        (lambda r: r.choice([]), IndexError, "empty"),
        (lambda r: r.randint(3, 2), ValueError, "empty"),
        (lambda r: r.randrange(0), ValueError, "empty"),
        (lambda r: r.randint(1, 2.5), ValueError, "whole"),
        (lambda r: r.choices("ab", [2, -1]), ValueError, "negative"),
        (lambda r: r.choices("ab", [0, 0]), ValueError, "all zero"),
        (lambda r: r.choices("ab", [1, math.nan]), ValueError, "finite"),
        (lambda r: r.choices("ab", [1]), ValueError, "1 weights for 2"),
        (lambda r: r.sample("ab", 3), ValueError, "3 of 2"),
        (lambda r: r.sample({1, 2}, 1), TypeError, "sorted"),
        (lambda r: r.deal("ab", 2, 1), ValueError, "3 cards from a deck of 2"),
        (lambda r: r.pool(-1, 6), ValueError, "negative"),
        (lambda r: r.pool(2, 0), ValueError, "one side"),
        (lambda r: r.draw("2d6"), TypeError, "Dist"),
        (lambda r: r.binomialvariate(3, 1.5), ValueError, "0 to 1"),
        (lambda r: r.require(False), Rejected, None),
    ],
)
def test_bad_arguments(draw, error, words):
    with pytest.raises(error, match=words):
        draw(Plain())


def test_a_weight_that_rounding_took_below_zero_is_none():
    found = exact(lambda rng: rng.choices("abc", [0.9, 0.1, 1 - 0.9 - 0.1])[0])
    assert dict(found) == pytest.approx({"a": 0.9, "b": 0.1})


def test_a_mask_of_numpys_adds_up_as_in_python():
    mask = np.array([True, False, True])
    assert set(random.Random(1).choices("abc", mask, k=50)) == {"a"}

    def first(rng):
        return rng.choices("abc", mask)[0]

    assert dict(exact(first)) == {"a": 1}
    assert list(simulate(first, trials=100, seed=1, engine="compiled")) == ["a"]
