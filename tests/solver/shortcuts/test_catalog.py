"""Each shortcut is taken where it should be, and the answer is the same without it."""

import json
import random
from contextlib import suppress
from pathlib import Path

import pytest

import oddsmith as odds
from oddsmith.model.reading import read_model
from oddsmith.solver import recording
from oddsmith.solver.attempts import Attempts
from oddsmith.solver.paths.budget import Budget
from oddsmith.solver.shortcuts.catalog import CONDITIONS, Shortcuts
from tests.corpus import CASES
from tests.models import with_modules, with_rng

REFERENCES = json.loads((Path(with_rng.__file__).parent / "answers.json").read_text())
CORPUS = {name: model for name, (model, _) in CASES.items()} | {
    name: getattr(with_rng, name, None) or getattr(with_modules, name) for name in REFERENCES
}


def solved(model, off=(), work=1_000_000, audited=False):
    """The answer with those shortcuts off, and the names of those that were taken."""
    with recording() as attempts:
        budget = Budget(max_work=work)
        found = Attempts(read_model(model), False, 1e-12, budget, audited).answer(Shortcuts(off))
    assert len(attempts) == 1, attempts[0].audit
    return found, {name for name, _, _ in attempts[0].taken}


def same(a, b):
    return all(abs(a.get(x, 0) - b.get(x, 0)) < 1e-10 for x in {*a, *b})


def prints(rng):
    turn = 0
    while rng.randint(1, 3) > 1:
        turn += 1
        print(f"Turn {turn:2d}")
    return "done"


def unread(rng):
    log = []
    for _ in range(4):
        log.append(rng.randint(1, 3))
    return rng.randint(1, 2)


def turns(rng):
    turn = 0
    while rng.randint(1, 3) > 1:
        turn += 1
    return turn % 2


class Counted:
    def __init__(self):
        self.throws = 0

    def roll(self, rng):
        self.throws += 1
        return rng.randint(1, 3)


def attributes(rng):
    die = Counted()
    return die.roll(rng) + die.roll(rng)


def labels(rng):
    seen = set()
    for _ in range(4):
        seen.add(rng.randrange(5))
    return len(seen)


def suffixes(rng):
    flips = ""
    for _ in range(8):
        flips += rng.choice("HT")
    return flips.endswith("HHT")


def order(rng):
    hand = []
    for _ in range(4):
        hand.append(rng.randint(1, 4))
    return sorted(hand)[1]


def repeats(rng):
    return max([rng.randint(1, 4) for _ in range(4)])


def folds(rng):
    return sum([rng.randint(1, sides) for sides in (4, 6, 8)])


def face_down(rng):
    deck = list(range(6))
    rng.shuffle(deck)
    return deck[0] + deck[1]


def trays(rng):
    rolls = [rng.randint(1, 3) for _ in range(6)]
    again = [rng.randint(1, 3) if roll == 1 else roll for roll in rolls]
    return again.count(3), again[0]


def partial_reads(rng):
    hand = rng.sample([(rank, suit) for rank in range(5) for suit in "ab"], 3)
    return len({rank for rank, _ in hand[:3]})


def card_classes(rng):
    first, second, third = rng.sample([(rank, suit) for rank in range(5) for suit in "ab"], 3)
    return (first[1] == "a") + (second[1] == "a") + (third[1] == "b")


def tallies(rng):
    rolls = 1
    while rng.randint(1, 2) > 1:
        rolls += 1
    return rolls


def bulk(rng):
    best = total = 0
    for face, count in rng.pool(20, 8):
        best, total = max(best, count), total + face * count
    return best, total


@pytest.mark.parametrize("name", sorted(CONDITIONS.keys() - {"rewards", "native"}))
def test_a_shortcut_is_counted_and_can_be_switched_off(name):
    model = globals()[name]
    found, taken = solved(model, work=10**7)
    without, others = solved(model, [name], work=10**7)
    assert name in taken - others
    assert same(found, without)


def test_shortcuts_false_takes_none():
    with recording() as attempts:
        found = odds.exact(labels, shortcuts=False)
    assert not attempts[0].taken
    assert found.states > odds.exact(labels).states
    assert odds.solve(labels, shortcuts=False, audit=False)[4] == pytest.approx(120 / 625)


def compare_each_off(name, work):
    """Gives how many other ways the model was solved, of those that fit the budget."""
    compared = 0
    with suppress(odds.TooLargeError, odds.solver.OnlySimulable):
        found, taken = solved(CORPUS[name], work=work, audited=True)
        for off in [*([one] for one in sorted(taken)), *[CONDITIONS] * bool(taken)]:
            with suppress(odds.TooLargeError):
                assert same(found, solved(CORPUS[name], off, work)[0]), (name, off)
                compared += 1
    return compared


def test_all_on_equals_each_one_off_on_a_slice_of_the_corpus():
    names = random.Random(1).sample(sorted(CORPUS), 50)
    assert sum(compare_each_off(name, 100_000) for name in names) >= 15


@pytest.mark.slow
def test_all_on_equals_each_one_off_and_the_audit_is_quiet_on_the_whole_corpus():
    compared = sum(compare_each_off(name, 2_000_000) for name in sorted(CORPUS))
    assert compared >= 100  # many models take no shortcut, or are too large without it


def test_the_manual_states_each_condition():
    page = (Path(__file__).parents[3] / "docs" / "internals.md").read_text(encoding="utf-8")
    assert all(f"| `{name}` | {condition} |" in page for name, condition in CONDITIONS.items())
