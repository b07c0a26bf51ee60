from collections import Counter, OrderedDict, defaultdict, deque
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, cycle

import numpy as np
import pytest

import oddsmith as odds
from oddsmith.solver.paths.signals import NeedsReplay, flying
from oddsmith.solver.states.by_type import way_for
from oddsmith.solver.states.freezing import Freezer
from oddsmith.solver.states.thawing import thaw_all


@dataclass(slots=True)
class Pawn:
    at: int


def copy_of(*values):
    return thaw_all(Freezer(way_for).pack(values), [])


def test_values_that_python_can_tell_apart_have_different_keys():
    one = [1]
    values = [1, True, 1.0, Fraction(1), np.int64(1), 0.0, -0.0, (1,), (True,), [1], deque([1])]
    values += [{"a": 1, "b": 2}, {"b": 2, "a": 1}, Counter(a=1, b=2), [one, one], [[1], [1]]]
    freezer = Freezer(way_for)
    for a, b in combinations(values, 2):
        assert freezer.pack([a]) != freezer.pack([b]), (a, b)


@pytest.mark.parametrize(
    "make",
    [
        lambda: [Pawn(1), {"x": {1, 9, 17}}],
        lambda: OrderedDict(a=deque([1], 3)),
        lambda: defaultdict(list, a=[2.5]),
        lambda: (Counter("abba"), frozenset("xy"), bytearray(b"z")),
    ],
)
def test_a_copy_is_equal_and_has_the_same_key(make):
    freezer = Freezer(way_for)
    (copy,) = thaw_all(freezer.pack([make()]), [])
    assert (copy, type(copy)) == (make(), type(make()))
    assert freezer.pack([copy]) == freezer.pack([make()])


def test_aliases_cycles_and_views_survive():
    ring, board = [], np.zeros((2, 2))
    ring.append(ring)
    ring, same, board, row = copy_of(ring, ring, board, board[1])
    row[0] = 7
    assert ring[0] is ring is same
    assert board[1, 0] == 7


def test_iterators_go_on_from_where_they_were_and_still_see_their_source():
    scores, turns = {"a": 1, "b": 2}, cycle("xyz")
    values = iter(scores.values())
    next(values), next(turns)
    scores, values, turns = copy_of(scores, values, turns)
    scores["b"] = 5
    assert (next(values), next(turns)) == (5, "y")


def test_what_cannot_be_seen_whole_is_not_guessed_at():
    with pytest.raises(NeedsReplay):
        copy_of(n for n in range(3))
    flying.clear()


@pytest.mark.skipif(not hasattr(np.dtypes, "StringDType"), reason="needs NumPy 2")
def test_an_array_of_text_stays_one_across_a_draw():
    def label(rng):
        names = np.array(["a", "b"], dtype="T")
        names[rng.randint(0, 1)] = 5
        return names[rng.randint(0, 1)]

    assert dict(odds.exact(label, audit=False)) == {"5": 0.5, "a": 0.25, "b": 0.25}
