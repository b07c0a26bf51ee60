import pytest

import oddsmith as odds
from tests.compiler.snippets import model_of, returning
from tests.compiler.tiers import agree


@pytest.mark.parametrize(
    "draws",
    [
        [
            "rng.randrange(2, 30, 7), rng.randrange(9, n, -1)",
            "rng.getrandbits(40)",
            "rng.randint(0, 10**15)",
        ],
        [
            "rng.choice(range(3, 9))",
            "rng.choice('abc')",
            "rng.choice((1, 'a', None))",
            "rng.choice({0: 'x', 1: 'y'})",
        ],
        [
            "rng.choices('abc', [1, 0, 2.5], k=n)",
            "rng.choices('abc', cum_weights=[1, 3, 4])",
            "rng.choices(range(30), range(30))",
        ],
        [
            "rng.sample(range(10**9), n)",
            "rng.sample('abcde', n)",
            "rng.sample('ab', counts=[3, 4], k=n)",
        ],
        [
            "rng.gauss(1, 2), rng.expovariate(n)",
            "rng.triangular(0, 9, n)",
            "rng.lognormvariate(0, 1)",
        ],
        [
            "rng.betavariate(0.5, n)",
            "rng.paretovariate(2), rng.weibullvariate(1, n)",
            "rng.vonmisesvariate(0, n)",
        ],
        [
            "rng.binomialvariate(n * 30, 0.3)",
            "random.Random().randint(1, 6)",
            "random.uniform(n, 9)",
        ],
        [
            "list(rng.pool(n, 6))",
            "list(rng.pool(n, 4, reverse=True))",
            "list(rng.pool(5, {'b': 1, 'a': 2}))",
        ],
        ["list(rng.deal('aabbbccccd', n, 2))", "list(rng.deal({2: 4, 1: 9}, n, reverse=True))"],
        [
            "np.random.randint(1, 7), np.random.randint(6, size=n)",
            "np.random.rand(), np.random.randn(n)",
        ],
        [
            "np.random.choice(['a', 'b'], p=[0.3, 0.7])",
            "np.random.choice([1, 2.5], n)",
            "np.random.choice(5, n, replace=False)",
        ],
        [
            "np.random.choice(4, n, replace=False, p=[0.1, 0.2, 0.3, 0.4])",
            "np.random.permutation(n)",
        ],
        [
            "np.random.poisson(n * 12), np.random.geometric(0.2)",
            "np.random.hypergeometric(5, 9, n)",
        ],
        ["np.random.default_rng().integers(1, n, endpoint=True)", "np.random.exponential(2, n)"],
    ],
    ids=lambda draws: draws[0],
)
def test_draws_match_the_interpreters(draws):
    agree(returning("n = rng.randint(1, 4)", draws), trials=400)


@pytest.mark.parametrize(
    "expressions",
    [
        [
            "a + 1, 2 * a - a, a // 2, a / 4",
            "a > 3, (a > 1) + (a > 4), ~(a == 6) & (a != 1)",
            "a**2",
        ],
        [
            "a.sum(), a.max(), a.mean(), a.argmax()",
            "(a == 6).sum(), (a > 1).all()",
            "x.sum(), np.mean(x)",
        ],
        [
            "a[a > 3]",
            "a[1:], a[-1], a[[0, 1]]",
            "np.sort(a)[::-1][:2]",
            "6 in a, a.tolist(), a.size",
        ],
        [
            "np.unique(a, return_counts=True)",
            "np.bincount(a)",
            "np.cumsum(a), np.diff(a)",
            "np.median(a), np.median(x), np.dot(a, a)",
            "np.count_nonzero(a > 2)",
        ],
        [
            "np.where(a > 3, a, 0.5)",
            "np.where(a > 3)[0]",
            "np.maximum(a, 3)",
            "np.exp(x[0]), np.sqrt(x)",
        ],
        [
            "np.sign(a - 3), np.clip(a, 2, 4)",
            "np.append(a, 0.5), np.delete(a, 1)",
            "np.setdiff1d(range(8), a)",
            "np.append(np.array([]), a), np.concatenate([a, x[:2]])",
        ],
        [
            "np.repeat(a, 2), np.tile(a, 2), np.roll(a, 1)",
            "np.random.multinomial(9, [0.2, 0.3, 0.5])",
        ],
        ["(a[0] > 2) + (a[1] > 2)", "(a[0] > 2) is True", "isinstance(a[0], int)", "sum(a > 2)"],
    ],
    ids=lambda expressions: expressions[0],
)
def test_arrays_have_numpys_meaning(expressions):
    setup = (
        "a = np.random.randint(1, 7, rng.randint(2, 5))\nx = np.random.random(rng.randint(1, 40))"
    )
    agree(returning(setup, expressions), trials=400)


def test_a_slice_of_an_array_is_a_view():
    game = model_of("""
        CHANCES = np.array([[0.5, 0.5], [0.1, 0.9]])
        def game():
            deck = np.arange(6)
            top = deck[:3]
            np.random.shuffle(deck)
            top += 10
            deck[deck > 12] = 1.9
            row = np.random.choice(2, p=CHANCES[deck[0] % 2])
            return deck, top, CHANCES[row, 1]
    """)
    agree(game)


def test_arrays_of_two_dimensions():
    game = model_of("""
        dice, board = np.random.randint(1, 7, size=(2, 3)), np.zeros((3, 3), dtype=int)
        board[rng.randrange(3), 1] += 2
        board[0][2] = board[1] = 5
        mixed = np.array([[1, 2.5], [rng.randrange(3), 4]])
        sums = dice.sum(axis=1), np.max(dice, axis=0), (dice > 3).sum()
        return board, sums, dice[:, 0], mixed * 2
    """)
    agree(game)


def test_a_reshaped_array_shares_its_items():
    text = """
        cells = np.arange(12)
        grid = np.reshape(cells, (rng.choice([2, 3, -1]), rng.choice([4, 6])))
        grid[1, 2], cells[0] = rng.randint(1, 6), 7
        return cells, grid, cells.reshape(-1), cells.reshape(6, -1).shape
    """
    assert "raised ValueError" in agree(model_of(text), hands_back=True).counts


def test_functions_go_along_the_rows_of_an_array():
    text = """
        dice = np.random.randint(1, 7, size=(2, 3))
        return np.abs(np.diff(dice)), np.mean(np.diff(dice) <= 0), dice.T, dice.reshape(3, 2)
    """
    agree(model_of(text))


def test_distributions_are_drawn_from():
    game = model_of("""
        import oddsmith as odds
        COIN = odds.Dist({"tails": Fraction(1, 3), "heads": Fraction(2, 3)})
        def game(rng, damage):
            total = rng.draw(damage) + rng.draw(odds.dice("10d6"))
            return total, rng.draw(COIN), list(rng.pool(3, COIN))
    """)
    agree(game, {"damage": odds.dice("2d6+3")})


def test_rejected_games_are_counted_apart():
    tally = agree(model_of("roll = rng.randint(1, 6)\nrng.require(roll > 2)\nreturn roll"))
    assert tally.rejected > 0 and min(tally.counts) == 3


@pytest.mark.parametrize(
    "draw",
    [
        "rng.randint(1, n)",
        "rng.choice([1][:n])",
        "rng.choices('ab', [n - 1, 1])",
        "rng.sample([1], 2 - min(n, 1))",
    ],
)
def test_bad_arguments_raise_as_in_the_interpreter(draw):
    agree(model_of(f"n = rng.randrange(20)\nreturn {draw}"), hands_back=True)


@pytest.mark.parametrize("generator", ["np.random", "np.random.default_rng()"])
@pytest.mark.parametrize(
    "calls",
    [
        ["uniform(x, y)", "normal(i, y)", "gamma(x, y)", "beta(x, y)", "poisson(y, (i, j))"],
        ["binomial(x, y)", "hypergeometric(i, x, j)", "multinomial(i, [x, y])"],
        ["choice(i, j, x > 0)", "choice(2, p=[0.5, 0.5 + x * 1e-7])", "random(x > 0)"],
    ],
    ids=lambda calls: calls[0],
)
def test_numpy_judges_doubtful_arguments(generator, calls):
    setup = """
        i, j = rng.randint(-1, 3), rng.randint(-1, 3)
        x, y = rng.choices([0.0, -0.0, 0.5, 1.0, 2.5, -0.5, math.inf], k=2)
    """
    draws = [f"{generator}.{call}" for call in calls]
    agree(returning(setup, draws), trials=1000, hands_back=True)


def test_the_dtype_decides_the_type_of_one_integer():
    draws = [
        "np.random.randint(3, dtype=np.int64)",
        "np.random.default_rng().integers(3, dtype=int)",
        "np.random.default_rng().integers(3)",
    ]
    agree(returning("", [f"isinstance({draw}, int)" for draw in draws]))
