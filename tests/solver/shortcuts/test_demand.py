import ast
from collections import Counter

import pytest

from oddsmith.model.code.syntax import walk
from oddsmith.solver.facts import reads
from oddsmith.solver.shortcuts.order.demand import Demand
from tests.solver.rig import after, agrees

ALL = range(1, 5)


def pairs(hand):
    return sum(n == 2 for n in Counter(hand).values())


def sorted_first(rng):
    hand = rng.choices(ALL, k=3)
    hand.sort()
    return hand[0]


CASES = [
    (lambda rng: len(rng.choices(ALL, k=3)), reads.NOTHING),
    (lambda rng: sum(rng.choices(ALL, k=3)), {"sum"}),
    (lambda rng: rng.choices(ALL, k=3).count(4), {("count", 4)}),
    (lambda rng: len(set(rng.choices(ALL, k=3))), reads.DISTINCT),
    (lambda rng: pairs(rng.choices(ALL, k=3)), reads.SHAPE),
    (lambda rng: sorted(rng.choices(ALL, k=3))[1], reads.BAG),
    (lambda rng: sum(d > 2 for d in rng.choices(ALL, k=3)), reads.MAPPED),
    (
        lambda rng: len({1, 2} & set(rng.choices(ALL, k=3))),
        {("within", frozenset({1, 2}), frozenset())},
    ),
    (lambda rng: rng.choices(ALL, k=3)[1], reads.ORDER),
    (lambda rng: Counter(rng.choices(ALL, k=3)).most_common(1)[0][0], reads.ORDER),
    (lambda rng: max(rng.choices(ALL, k=3), key=lambda d: d % 2), reads.ORDER),
    (sorted_first, reads.BAG),
]


@pytest.mark.parametrize(("model", "expected"), CASES)
def test_what_is_read_of_some_dice(model, expected):
    unit = after(model)
    (roll,) = (n for n in walk(unit.body) if isinstance(n, ast.Call) and unit.is_draw(n))
    assert Demand(unit).of(roll) == expected
    agrees(model)
