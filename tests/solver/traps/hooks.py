"""Code of the user's that runs where no call is written."""

import functools
from dataclasses import dataclass
from typing import NamedTuple


class Picky:
    def __eq__(self, other):
        return 1 // (other - 3) < 0

    def __contains__(self, other):
        return 1 // (other - 3) < 0


def a_search_meets_an_equality_that_fails(rng):
    return Picky() in rng.sample([1, 2, 3], 3)


class Sieve:
    def __contains__(self, other):
        return 1 // (other - 3) < 0


def any_meets_a_membership_that_fails(rng):
    sieve = Sieve()
    return any(card in sieve for card in rng.sample([1, 2, 3], 3))


class Stack:
    def __init__(self):
        self.cards = [1, 2]

    def __or__(self, other):
        return self.cards


def an_operator_hands_out_its_own_list(rng):
    stack, n = Stack(), 0
    for card in stack | 0:
        n += 1
        if n < 3 and rng.random() < 0.5:
            stack.cards.append(card)
    return n


class Counted:
    def __init__(self):
        self.asked = 0

    def __hash__(self):
        self.asked += 1
        return 1


def a_key_counts_its_hashings(rng):
    key = Counted()
    table = {key: 1}
    roll = rng.randint(0, 1)
    return key.asked + roll + len(table)


class Eager:
    def __init__(self, rng):
        return rng.randint(1, 2)


def an_initialiser_returns_a_value(rng):
    return Eager(rng)


class Cup:
    @staticmethod
    def __call__(*given):
        return len(given) + given[-1].randint(0, 1)


def a_static_call_gets_no_self(rng):
    cup = Cup()
    return cup(rng)


class Dial:
    def __init__(self):
        self.n = 0

    @property
    def turned(self):
        self.n += 1
        return self.n


def a_template_reads_a_property_that_acts(rng):
    dial = Dial()
    return sum(card * int(f"{dial.turned}") > 3 for card in rng.sample([1, 2, 3], 3)), dial.turned


def _turned(dial):
    match dial:
        case Dial(turned=n):
            return n


def a_pattern_reads_a_property_that_acts(rng):
    dial = Dial()
    return sum(card * _turned(dial) > 3 for card in rng.sample([1, 2, 3], 3)), dial.turned


def _plus(self, other, scale):
    return other * scale + self.n


class Digit(NamedTuple):
    n: int
    __radd__ = functools.partialmethod(_plus, scale=10)


def an_operator_is_no_plain_function(rng):
    return sum(rng.sample([Digit(1), Digit(2)], 2))


class Pot:
    def __init__(self):
        self.n = 0

    def __radd__(self, other):
        return self

    def __iadd__(self, card):
        self.n = self.n * 2 + card
        return self


def _stir(pot, card):
    total = 0
    total += pot
    total += card
    return card


def a_total_turns_into_an_object_that_changes(rng):
    pot = Pot()
    hits = sum(_stir(pot, card) > 1 for card in rng.sample([1, 2, 3], 3))
    return hits, pot.n


LOG = []


@dataclass(frozen=True)
class Coin:
    n: int

    def __radd__(self, other):
        LOG.append(0)
        return other + self.n


def a_sum_acts_only_after_the_list_is_made(rng):
    LOG.clear()
    return sum([Coin(len(LOG) + rng.randint(0, 1)) for i in (1, 2)])


class Ruler:
    def __init__(self):
        self.asked = 0

    def __len__(self):
        self.asked += 1
        return 1


def the_span_of_a_record_is_asked_once(rng):
    ruler = Ruler()
    flips = ""
    for _ in range(3):
        flips += rng.choice("HT")
    return flips[-len(ruler) :], _asked(ruler)


def _asked(ruler):
    return ruler.asked


class Meta(type):
    def __contains__(cls, card):
        cls.seen.append(card)
        return True


class Club(metaclass=Meta):
    seen = []


def a_metaclass_acts(rng):
    Club.seen.clear()
    hits = sum(card in Club for card in rng.sample([1, 2, 3], 3))
    return hits, Club.seen[0]


class Loud(Exception):
    def __init__(self):
        self.shown = 0

    def __str__(self):
        self.shown += 1
        return "x"


def an_exception_counts_its_showings(rng):
    try:
        rng.randint(0, 1)
        raise Loud()
    except Loud as e:
        return e.shown


class Popping(list):
    __bool__ = list.pop


def a_truth_test_is_a_method_of_list(rng):
    flags = Popping([True, False, True, False])
    rolls = [rng.randint(1, 3) for _ in range(3)]
    return sum(roll for roll in rolls if flags), len(flags)


def _last_word(words):
    return words.pop()


def _new_speech():
    class Speech(list):
        __repr__ = _last_word

    return Speech(["a", "b"])


def a_game_gives_a_class_its_text(rng):
    speech = _new_speech()
    print(speech)
    return len(speech) + rng.randint(1, 2)


def printing_what_a_game_left_no_text(rng):
    mute = type("Mute", (), {"__repr__": None, "size": 1})()
    print(mute)
    return rng.randint(1, 2)
