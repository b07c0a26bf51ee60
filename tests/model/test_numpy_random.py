from collections import Counter

import numpy as np
import pytest
from scipy import stats

import oddsmith as odds
from oddsmith.model.outcomes import as_outcome
from oddsmith.model.rng.numpy_random import LegacyNumpy, NumpyGenerator
from oddsmith.model.rng.stream import StreamRng
from tests.compiler.snippets import model_of

SHARED = [
    "random()",
    "random((2, 3))",
    "uniform(1, [2, 9])",
    "normal(3, 2, size=2)",
    "exponential(3)",
    "gamma(2, 3, 2)",
    "beta(2, 5)",
    "binomial(5, 0.3)",
    "binomial([1, 9], 0.5, size=(3, 2))",
    "poisson(3.5, 2)",
    "geometric(0.3)",
    "hypergeometric(4, 6, 5)",
    "multinomial(6, [0.2, 0.3, 0.5])",
    "multinomial(2, [0.5, 0.5], size=3)",
    "choice(5)",
    "choice([1, 5, 9], p=[0.1, 0.2, 0.7])",
    "choice(range(6), (2, 2), replace=False)",
    "choice(4, 2, False, [0.1, 0.2, 0.3, 0.4])",
    "choice([0.5, 2], 300)",
    "permutation(4)",
    "permutation([[1, 2], [3, 4], [5, 6]])",
    "permutation(200)",
    "negative_binomial(3, 0.4)",
    "dirichlet([1, 2])",
    "binomial(2.5, 0.5)",
    "multinomial(2.0, [0.5, 0.5])",
    "hypergeometric(4.0, 6.0, 3)",
    "uniform(np.uint8(3), np.uint8(5), ())",
    "choice(np.array([1, 2], 'int8'))",
    "choice(3, [2])",
]
LEGACY = [
    "randint(5)",
    "randint(2, 9, 3)",
    "randint(1, 7, 500)",
    "randint(1, 4, dtype=np.uint8)",
    "randint(2, dtype=bool)",
    "randint(1.9, 4.9)",
    "randint([1, 5], 7)",
    "uniform(3, 1)",
    "rand(2, 2)",
    "randn()",
    "rand()",
]
MODERN = [
    "integers(5)",
    "integers(1, [3, 9], endpoint=True)",
    "integers(1, 7, 400, dtype='int8')",
    "integers(1, 7, 2, 'int8')",
    "integers(5, dtype=int)",
    "integers(250, np.uint8(255), endpoint=True)",
    "random(dtype=np.float32)",
    "random(out=np.zeros(2))",
    "standard_normal(2, np.float32)",
    "multinomial([1, 2], [0.5, 0.5])",
    "multivariate_hypergeometric([3, 2, 4], 4)",
    "choice(3, 2, replace=False, shuffle=False)",
    "choice([[1, 2], [3, 4]], axis=1)",
    "choice([[1, 2], [3, 4], [5, 6]], (2, 2))",
    "permuted([[1, 2, 3], [4, 5, 6]], axis=1)",
]


@pytest.mark.parametrize(
    ("legacy", "call"),
    [*((True, call) for call in SHARED + LEGACY), *((False, call) for call in SHARED + MODERN)],
)
def test_a_stand_in_gives_what_numpy_gives(legacy, call):
    rng = StreamRng(1)
    rng._samples = True
    ours = (LegacyNumpy if legacy else NumpyGenerator)(rng)
    real = (np.random.RandomState if legacy else np.random.default_rng)(1)
    draw = eval(f"lambda generator: generator.{call}")
    found, expected = ([draw(generator) for _ in range(400)] for generator in (ours, real))
    assert type(found[0]) is type(expected[0])
    found, expected = np.array(found), np.array(expected)
    assert (found.shape, found.dtype) == (expected.shape, expected.dtype)
    last = [drawn.reshape(400, -1)[:, -1] for drawn in (found, expected)]
    assert stats.ks_2samp(*last, method="asymp").pvalue > 1e-4


def test_shuffling_rows_loses_none():
    rows = np.arange(12).reshape(6, 2)
    NumpyGenerator(StreamRng(1)).shuffle(rows)
    assert rows.tolist() != sorted(rows.tolist()) == np.arange(12).reshape(6, 2).tolist()


BAD = [
    "choice([])",
    "choice(2, p=[0.5, 0.6])",
    "choice(2, p=[0.5, 0.5000001])",
    "choice(2, p=[1.5, -0.5])",
    "choice(2, 3, False)",
    "choice(2, 2, False, [1, 0])",
    "choice({1, 2})",
    "random(-1)",
    "random(2.0)",
    "normal(0, -1)",
    "poisson(-1)",
    "binomial([1, 2], 0.5, 3)",
    "permutation('abc')",
    "shuffle((1, 2, 3))",
]
BAD_LEGACY = [
    "choice([(1, 2), (3, 4)])",
    "choice(3, shuffle=False)",
    "randint(300, dtype=np.uint8)",
    "randint(2**64)",
    "hypergeometric(2, 2, 0)",
    "multinomial([1, 2], [0.5, 0.5])",
    "integers(3)",
]
BAD_MODERN = ["integers(3, 3)", "integers(3, dtype=float)", "uniform(3, 1)", "randint(3)"]


@pytest.mark.parametrize(
    ("legacy", "call"),
    [*((True, call) for call in BAD + BAD_LEGACY), *((False, call) for call in BAD + BAD_MODERN)],
)
def test_a_stand_in_raises_what_numpy_raises(legacy, call):
    draw = eval(f"lambda generator: generator.{call}")
    with pytest.raises((TypeError, ValueError, AttributeError, IndexError)) as expected:
        draw((np.random.RandomState if legacy else np.random.default_rng)(1))
    with pytest.raises(expected.type):
        draw((LegacyNumpy if legacy else NumpyGenerator)(StreamRng(1)))


@pytest.mark.parametrize(
    "outcome",
    [
        "np.random.multinomial(2.0, [0.5, 0.5])",
        "np.random.hypergeometric(4.0, 6.0, 3)",
        "np.random.randint(1, 4, dtype=np.uint8) - np.random.randint(1, 4, dtype=np.uint8) > 0",
        "(np.random.randint(1, 4, 2, np.uint8) * 100).max()",
        "np.random.choice(3, 2, False, [0.1, 0.3, 0.6])",
        "G.multinomial([1, 2], [0.5, 0.5])",
        "G.choice(3, 2, replace=False, shuffle=False)[0]",
        "G.choice(5, 3, replace=False, shuffle=False)",
        "G.choice([[1, 2, 3], [4, 5, 6]], 2, replace=False, axis=1).sum()",
        "G.integers(1, [2, 3], endpoint=True)",
        "G.multivariate_hypergeometric([3, 2, 1], 3)",
        "G.permuted([[1, 2], [3, 4]], axis=0)",
        "G.uniform([0, 1], 2) < 1.5",
    ],
)
@pytest.mark.filterwarnings("ignore:overflow")
def test_exact_odds_are_those_of_numpy(outcome):
    game = model_of(f"G = np.random.default_rng(1)\ndef game():\n    return {outcome}")
    before = np.random.get_state()
    np.random.seed(1)
    seen = Counter(as_outcome(game()) for _ in range(3000))
    np.random.set_state(before)
    found = odds.exact(game)
    assert seen.keys() == set(found)
    expected = [3000 * found[value] for value in seen]
    assert stats.chisquare(list(seen.values()), expected).pvalue > 1e-4


def test_a_draw_that_is_left_to_numpy_is_simulated():
    game = model_of("def game():\n    return np.random.negative_binomial(1, 0.25) == 0")
    found = odds.solve(game, trials=1000, seed=1)
    assert "negative_binomial() can only be simulated" in found.reason
    assert found[True] == pytest.approx(0.25, abs=0.05)


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        ("random(2)", "random(2.0)"),
        ("normal(0, 0.0)", "normal(0, -0.0)"),
        ("choice(2, p=np.full(2, 0.5))", "choice(2, p=np.full((1, 2), 0.5))"),
    ],
)
def test_a_call_is_not_taken_for_an_equal_one(good, bad):
    names = {"np": np, "generator": NumpyGenerator(StreamRng(1))}
    eval(f"generator.{good}", names)
    with pytest.raises((TypeError, ValueError)):
        eval(f"generator.{bad}", names)


@pytest.mark.parametrize("answer", [odds.exact, odds.simulate])
def test_numpys_error_is_put_on_the_models_line(answer):
    game = model_of("def game():\n    return np.random.choice([(1, 2), (3, 4)])")
    with pytest.raises(odds.ModelError, match=r"^snippet_\d+.py:2: ValueError: a must be 1-dim"):
        answer(game)


def test_a_last_chance_of_zero_is_never_drawn():
    def prize():
        return "abc"[np.random.multinomial(1, [0.7, 0.2, 0.1, 0]).argmax()]

    assert dict(odds.exact(prize, audit=False)) == pytest.approx({"a": 0.7, "b": 0.2, "c": 0.1})


def test_a_permutation_is_laid_out_as_numpy_does():
    def marked():
        board = np.random.permutation(np.zeros((2, 3), int).T)
        board.ravel()[0] = 1
        return board.sum()

    assert dict(odds.exact(marked, audit=False)) == pytest.approx({marked(): 1})


def test_a_drawn_array_can_be_resized():
    def padded():
        dice = np.random.randint(1, 3, 2)
        dice.resize(3, refcheck=False)
        return dice.sum()

    assert dict(odds.exact(padded, audit=False)) == {2: 0.25, 3: 0.5, 4: 0.25}
