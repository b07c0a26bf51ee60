"""Corners of Python's meaning, each of which is kept, handed back or refused."""

import logging

import pytest

from oddsmith.compiler import NotCompilable, compile_model
from oddsmith.model.reading import read_model
from tests.compiler.snippets import model_of, returning
from tests.compiler.tiers import agree

THROW = """
class Throw:
    def __init__(self, sign, number): self.sign, self.number = sign, number
    def __lt__(self, other): return {}
def game(rng):
    throws = [Throw(rng.randrange(3), i) for i in range({})]
    return [each.number for each in {}]
"""
CIRCLE = "(other.sign - self.sign) % 3 == 1"

HAND = """
from random import randint
def roll(): return randint(1, 6)
class Hand:
    def __init__(self): self.cards = [3, 1, 2]
    @property
    def top(self): return self.cards.pop()
    def __repr__(self): {}
def game():
    hand = Hand()
    print({})
    return hand.cards, random.randint(1, 6)
"""

VIEW = """
DECK = np.arange(4)
TOP = DECK[:2]{}
def game():
    np.random.shuffle(DECK)
    return TOP[0], DECK[0]
"""


def refuses(text, advice):
    with pytest.raises(NotCompilable, match=advice):
        compile_model(read_model(model_of(text)))


def test_an_array_with_a_view_is_not_copied_for_each_game():
    refuses(VIEW.format(""), "made outside the game")
    agree(model_of(VIEW.format(".copy()")))


@pytest.mark.parametrize(
    ("less", "ordered"),
    [
        (CIRCLE, "sorted(throws, reverse=rng.random() < 0.5)"),
        (CIRCLE, "sorted(throws, key=lambda throw: (throw.number % 2, throw))"),
        ("random.random() < 0.4", "sorted(throws)"),
    ],
)
def test_a_sort_by_an_objects_own_method_is_handed_back(less, ordered):
    agree(model_of(THROW.format(less, "rng.choice([0, 1])", ordered)))
    tally = agree(model_of(THROW.format(less, "rng.choice([2, 3, 8])", ordered)), hands_back=True)
    assert tally.handed_back == 200
    assert "sort with a key" in tally.why


def test_nlargest_by_an_objects_own_method_is_refused():
    refuses(THROW.format(CIRCLE, 5, "heapq.nlargest(2, throws)"), "Use sorted")


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ("return str(random.randint(1, 6))", "hand"),
        ("return str(roll())", "f'{[hand]}'"),
        ("return str(self.top)", "'%s' % hand"),
        ("cards = self.cards; cards.sort(); return ''", "str(hand)"),
        ("self.cards = []; return ''", "{1: hand}"),
    ],
)
def test_printing_that_would_change_the_game_is_refused(body, shown):
    refuses(HAND.format(body, shown), "draws or changes something")


def test_other_printing_compiles_and_keeps_its_draws():
    body = "words = []; words.append(f'{self.cards[0] / 3:.2f}'); return ' '.join(words)"
    agree(model_of(HAND.format(body, "hand, f'{1:{roll()}}', *(roll() for _ in 'ab')")))


@pytest.mark.parametrize(
    "text",
    [
        "for x in queue:\n    if rare: queue.rotate(1)",
        "for x in queue:\n    if rare: queue.append(queue.pop())",
        "for x in reversed(queue):\n    if rare: queue.rotate(1)",
        "for x in zip(range(3), table, queue):\n    if rare: table[5] = 1",
        "keys = (k for k in table)\nif rare: table[5] = 1\nlist(keys)",
        "pairs = enumerate(table.items())\nif rare: table[5] = 1\nlist(pairs)",
        "items = (x for x in seen)\nif rare: seen.add(5)\nsum(items)",
        "e = 5\ntry:\n    if rare: raise KeyError\nexcept KeyError as e: pass\nrare = e",
    ],
)
def test_what_python_raises_is_raised(text):
    setup = "queue, table, seen = deque([1, 2, 3]), {1: 1, 2: 2}, {1}\nrare = rng.random() < 0.1"
    tally = agree(model_of(f"{setup}\n{text}\nreturn rare"), hands_back=True)
    assert tally.handed_back == sum(n for key, n in tally.counts.items() if "raised" in str(key))


def test_changes_that_python_allows_stay_compiled():
    agree(
        model_of("""
            queue, table = deque([1, 2, 3], maxlen=3), {1: 1}
            queue.append(rng.randrange(9))
            for i, x in enumerate(queue): queue[i] = x + 1
            values = (v for v in table.values())
            table[1] = rng.randrange(3)
            try: table[rng.randrange(2)]
            except KeyError as e: pass
            e = sum(values)
            return list(queue), queue.maxlen, e
        """)
    )


def test_an_intersection_keeps_the_items_that_python_keeps():
    setup = "n = rng.choice([1, 5])\nboth = {1.0, 5.0}\nboth &= {n}"
    sets = [
        "{float(n)} & {n}",
        "{float(n)} & {n, 7}",
        "{1.0, 5.0} & {n}",
        "{float(n)}.intersection([n, 7])",
        "both",
    ]
    agree(returning(setup, [f"isinstance(({each}).pop(), float)" for each in sets]))


@pytest.mark.parametrize("test", ["type(x) is str", "x.__class__ is str", "isinstance(x, np.str_)"])
def test_numpys_strings_are_not_taken_for_pythons(test):
    refuses(f"x = np.random.choice(['a', 'b'])\nreturn {test}", "NumPy's strings")


ARRAYS = """\
n = rng.randint(1, 3)
a, words, grid = np.array([1, 2, 3]), np.array(["1", "2", "3"]), np.array([[1, 2], [3, n]])"""


def test_an_array_is_filled_with_the_very_value():
    filled = ["~np.full(2, a[1] > n)", "math.copysign(1, np.full(2, -0.0 * n)[0])"]
    agree(returning(ARRAYS, filled))


@pytest.mark.parametrize("test", ["grid[0] in [grid[0]]", "list(grid) == list(grid)"])
def test_a_row_is_not_found_by_its_identity(test):
    assert set(agree(model_of(f"{ARRAYS}\nreturn {test}"), hands_back=True).counts) == {
        "raised ValueError"
    }


@pytest.mark.parametrize(
    ("expression", "why"),
    [
        ("np.where(a > n, '1', '0')", "on strings"),
        ("np.maximum(words, '2')", "on strings"),
        ("words * n", "on strings"),
        ("words.sum()", "on strings"),
        ("words.cumsum()", "on strings"),
        ("words.max()", "on strings"),
        ("np.abs(n > 1)", "of a boolean"),
        ("np.sqrt(a > n)", "of a boolean"),
        ("(a > n) ** 2", "of a boolean"),
        ("np.zeros(n > 1)", "a boolean as a size"),
        ("grid.sum(axis=n > 1)", "or an axis"),
        ("np.clip(a, None, None)", "no bound"),
        ("math.trunc(a[0])", "trunc"),
        ("grid[0] is grid[0]", "`is` on"),
        ("a[0] != 'a'", "comparing"),
        ("a[0] > Fraction(1, 2)", "comparing"),
    ],
)
def test_what_numpy_does_in_its_own_way_does_not_compile(expression, why):
    refuses(f"{ARRAYS}\nreturn {expression}", why)


def test_other_questions_about_strings_compile():
    agree(model_of("return isinstance(np.random.choice(['a', 'b']), str)"))
    agree(model_of("return type(rng.choice(['a', 1])) is str"))


def test_an_array_drops_the_nul_that_ends_a_string():
    model = model_of(r"return len(np.array([rng.choice(['ab', 'a\0'])])[0])")
    assert set(agree(model, hands_back=True).counts) == {1, 2}


def test_a_gamma_of_no_shape_or_no_scale_is_zero():
    text = "a, b = rng.randint(-1, 1), rng.randint(-1, 1)\nreturn a, b, np.random.gamma(a, b) > 0"
    counts = agree(model_of(text), hands_back=True).counts
    zeros = {(0, 0, False), (0, 1, False), (1, 0, False)}
    assert set(counts) == {*zeros, (1, 1, True), "raised ValueError"}


CARDS = """
class Card:
    def __init__(self, n): self.n = n
    def __hash__(self): return hash({})
    def __eq__(self, other): return hash(self) == hash(other)
def game(rng): return Card(rng.randint(-3, 6)) in {{Card(-2), Card(1)}}
"""


def test_the_hash_of_a_whole_number_is_pythons():
    agree(model_of(CARDS.format("self.n")), hands_back=True)  # -1 has the hash of -2


def test_another_hash_is_not_shown_to_the_model():
    refuses(CARDS.format("(self.n, 'clubs')"), "anything but a whole number")


def test_logging_that_is_already_set_up(monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [logging.NullHandler()])
    text = "import logging\nlogging.basicConfig(level=rng.random(){})\nreturn rng.randint(1, 6)"
    agree(model_of(text.format("")))
    refuses(text.format(", force=True"), "basicConfig")
