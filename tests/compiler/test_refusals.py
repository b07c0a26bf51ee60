import pickle

import pytest

from oddsmith.compiler import NotCompilable, compile_model
from oddsmith.model.reading import read_model
from tests.compiler.snippets import model_of


def refusal_of(text):
    with pytest.raises(NotCompilable) as caught:
        compile_model(read_model(model_of(text)))
    return caught.value


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("return list({1, 9, n})", "Use sorted() on the set"),
        ("for x in {1, n}: return x", "Use sorted() on the set"),
        ("return max({1, n}, key=abs)", "Use sorted() on the set"),
        ("return sum(rng.randint(0, x) for x in {1, n})", "Use sorted() on the set"),
        ("return sum(x / 3 for x in {1, 9, n})", "Use sorted() on the set"),
        ("a, b = {0, n}", "Use sorted() on the set"),
        ("return Fraction(n, 3)", "Fraction() does not compile"),
        ("return f'{n:>3}'", "Return the values themselves"),
        ("return str(n / 2)", "Return the value itself"),
        ("return [(x for x in range(n))]", "Wrap the generator in list()"),
        ("return [f() for f in [lambda: i for i in range(n)]]", "pass the variables as arguments"),
        ("return np.zeros((n, n, n)).sum()", "Use lists of lists"),
        ("return np.random.random(500).sum()", "one value at a time"),
        ("with open('x') as file: pass", "`with open('x') as file:` does not compile"),
        ("print('rolled ' + n)", "Use str() on it"),
        ("return sum(rng.randint(0, x) for x in (y for y in {1, n}))", "Use sorted() on the set"),
        ("return [k for k, _ in itertools.groupby('ab', lambda _: rng.random())]", "keys first"),
        ("return ({1: n} | defaultdict(int))[2]", "`|` between a dict and a defaultdict"),
        ("return n + 'a'", "`+` between an int and a str"),
    ],
)
def test_a_refusal_names_the_line_and_the_fix(line, advice):
    refusal = refusal_of(f"n = rng.randint(1, 6)\n{line}")
    assert refusal.line == 3
    assert advice in str(refusal)


def test_the_line_is_in_the_helper_at_fault():
    refusal = refusal_of("""
        def label(n):
            return hex(n)
        def game(rng):
            return sorted(rng.sample(range(9), 2), key=label)
    """)
    assert str(refusal).split(":")[1:] == [
        "2",
        " hex() does not compile. Write it out in plain Python, or call it outside the model.",
    ]
    assert str(pickle.loads(pickle.dumps(refusal))) == str(refusal)


def test_an_outcome_that_cannot_be_counted_is_refused():
    assert "Return a number, a string or a tuple" in str(refusal_of("return lambda: n"))


@pytest.mark.parametrize(
    "text",
    [
        """
        class Move(enum.IntEnum):
            ROCK, PAPER, SCISSORS = range(3)
            def __gt__(self, other): return (self - other) % 3 == 1
        def game(rng): return rng.choice(list(Move)) > Move.SCISSORS
        """,
        """
        class Card:
            def __init__(self, suit): self.suit = suit
            def __lt__(self, other): return False
        def game(rng): return max({Card(rng.random()), Card(0)}).suit
        """,
        """
        @functools.cache
        def ways(n): return 1 if n < 2 else ways(n - 1) + ways(n - 2)
        def game(rng): return ways(rng.randrange(80))
        """,
    ],
    ids=["operators of an IntEnum", "ties in a set", "recursion that needs its cache"],
)
def test_what_would_go_wrong_unseen_is_refused(text):
    assert refusal_of(text).line > 1


def test_a_model_without_source_is_refused():
    with pytest.raises(NotCompilable, match="cannot be read"):
        compile_model(read_model(eval("lambda rng: rng.random()")))


def test_tuples_that_nest_without_end_are_refused():
    assert "nested" in str(
        refusal_of("t = ()\nwhile rng.random() < 0.5: t = (t, 1)\nreturn len(t)")
    )


def lines_of(refusal):
    return [refusal.line, *(other.line for other in refusal.others)]


def test_every_obstacle_is_named_at_once():
    refusal = refusal_of("""
        def label(n):
            return oct(n)
        def game(rng):
            n = hex(rng.randint(1, 6))
            for face in {1, rng.randint(1, 6)}:
                if face > 3:
                    break
                share = Fraction(face, 3)
            with open("log") as file:
                shown = label(n)
            return "abc".swapcase() + rng.choice(["a", "b"]).swapcase()
    """)
    assert lines_of(refusal) == [4, 2, 5, 8, 9, 11]
    assert str(refusal).splitlines()[1].startswith("Also snippet_")
    assert str(pickle.loads(pickle.dumps(refusal))) == str(refusal)


def test_what_only_follows_from_an_obstacle_is_not_named():
    refusal = refusal_of("""
        class Card:
            def __init__(self, n):
                self.name = hex(n)
        def longer(text):
            return text + "!"
        def game(rng, show=False):
            card, n = Card(rng.randint(1, 6)), 3
            n = card.name
            names = [n] * len(n)
            if show:
                oct(3)
            return longer(n) + names[0].upper()
    """)
    assert lines_of(refusal) == [3]
