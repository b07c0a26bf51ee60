"""Prints that fail or act, and so cannot just be dropped."""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field
from fractions import Fraction


def flip(rng):
    return rng.randint(0, 1)


def a_print_that_changes_things(rng):
    xs = [1, 2, 3]
    print(xs.pop(flip(rng)))
    return tuple(xs)


PRIZES = {1: "cup", 2: "hat"}


def printing_raises(rng):
    n = rng.randint(1, 3)
    try:
        print(PRIZES[n])
    except KeyError:
        return "nothing"
    return "prize"


def printing_fills_a_defaultdict(rng):
    seen = defaultdict(int)
    for _ in range(2):
        n = flip(rng)
        print(seen[n])
    return len(seen)


class Spinner:
    def spin(self, rng):
        self.showing = rng.randint(1, 3)
        return self.showing

    def __str__(self):
        return f"Spinner at {self.showing}"


def printing_a_field_before_it_is_set(rng):
    spinner = Spinner()
    print(spinner)
    return spinner.spin(rng)


class Knight:
    def __init__(self):
        self.name = "knight"


class Orc:
    def __str__(self):
        return f"{self.name}"


def printing_a_field_that_only_another_class_sets(rng):
    _knight, orc = Knight(), Orc()
    if flip(rng):
        print(f"{orc} attacks")
    return 1


@dataclass
class Mage:
    hp: int
    mana: int = field(init=False)


def printing_a_dataclass_with_a_field_unset(rng):
    mage = Mage(rng.randint(1, 2))
    print(mage)
    return mage.hp


def printing_a_fraction_to_two_places(rng):
    total = 0
    total += Fraction(rng.randint(1, 3), 2)
    print(f"{total:.2f}")
    return total


def printing_a_variable_before_it_is_bound(rng):
    def roll():
        print(bonus)
        return rng.randint(1, 2)

    n = roll()
    bonus = 1
    return n


class Shoe:
    def __init__(self):
        self.cards = [10, 20, 30]

    @property
    def top(self):
        return self.cards.pop()


def printing_a_property_that_deals(rng):
    shoe = Shoe()
    print("Discarded:", shoe.top)
    return shoe.top + flip(rng)


def printing_a_count_of_turns(rng):
    turn = 0
    for _ in range(3):
        turn += rng.randint(1, 2)
        print(f"Turn {turn:2d}")
    return flip(rng)


class Mute:
    def __init__(self):
        self.word = "hush"

    def __str__(self):
        return None
        return f"{self.word}"


def printing_what_gives_no_text(rng):
    mute = Mute()
    print(mute)
    return flip(rng)


def printing_divides_by_zero(rng):
    wins = rng.randint(0, 2)
    print("games for each win:", 10 / wins)
    return wins


@dataclass
class Squire:
    hp: int

    def __init__(self):
        pass


def printing_a_dataclass_whose_init_sets_nothing(rng):
    squire, roll = Squire(), rng.randint(1, 3)
    print(squire)
    return roll


@dataclass
class Purse:
    coins: int


def printing_a_dataclass_with_a_field_deleted(rng):
    purse = Purse(1)
    if rng.randint(0, 1):
        del purse.coins
    print(purse)
    return 1


def printing_to_a_width_that_is_a_truth(rng):
    turn = 0
    width = True
    side = flip(rng)
    print("{:{}}".format(turn, width))
    return side


class Share:
    def __init__(self, ways):
        self.ways = ways

    def __str__(self):
        return str(6 // self.ways)

    def __format__(self, form):
        return "a share"

    def split(self, ways):
        self.ways = ways


def a_template_formats_and_does_not_call_str(rng):
    share = Share(flip(rng))
    try:
        print("got {}".format(share))  # noqa: UP032
    except ZeroDivisionError:
        return "failed"
    return "shown"


def a_print_shows_its_values_after_the_last_is_made(rng):
    share = Share(1)
    try:
        print(share, share.split(flip(rng)))
    except ZeroDivisionError:
        return "failed"
    return "shown"


def a_printed_template_shows_its_values_when_python_does(rng):
    first, second = Share(1), Share(1)
    try:
        print("%s %s" % (first, first.split(0)))  # noqa: UP031
        print("%d %s %s" % (1, second, second.split(flip(rng))))  # noqa: UP031
    except ZeroDivisionError:
        return "failed"
    return "shown"


class Draining(deque):
    def __iter__(self):
        while self:
            yield self.popleft()


def printing_a_deque_goes_through_it(rng):
    waiting = Draining([flip(rng)])
    print(waiting)
    return len(waiting)


@dataclass
class Ratio:
    value: int


class Inverse(Ratio):
    @property
    def value(self):
        return 6 // self.given

    @value.setter
    def value(self, given):
        self.given = given


def printing_a_field_that_is_a_property(rng):
    inverse = Inverse(flip(rng))
    print(inverse)
    return 1


class Speed:
    def __init__(self, time):
        self.time = time

    def __lt__(self, other):
        return 1 / self.time < 1 / other.time


def printing_a_counter_compares_its_values(rng):
    speeds = Counter(hare=Speed(flip(rng)), tortoise=Speed(1))
    print(speeds)
    return 1


class Weather:
    def __init__(self, level):
        self.level = level

    def __str__(self):
        return ["dry", "damp", "wet"][int(self.level * 4)]


def printing_looks_a_uniform_up(rng):
    print(Weather(rng.random()))
    return 1


class Heap:
    def __init__(self, cards):
        self.cards = cards

    def __str__(self):
        return {"[1": "ace", "[2": "two"}[str(self.cards)[:2]]


def printing_reads_the_text_of_a_deck(rng):
    cards = [1, 2, 3, 2, 1]
    rng.shuffle(cards)
    print(Heap(cards))
    return 1


class Unjoinable(str):
    def __radd__(self, other):
        raise ValueError


class Token:
    def __str__(self):
        return Unjoinable("token")


def printing_joins_a_subclass_of_str(rng):
    token = Token()
    print("a " + str(token))
    return flip(rng)


def printing_what_a_loop_over_rolls_has_left(rng):
    last, misses = 0, 0
    rolls = [rng.randint(1, 3) for _ in range(3)]
    for _ in range(2):
        print("last: %d" % last)  # noqa: UP031
        for roll in rolls:
            last = None if roll == 1 else roll
            misses += last is None
    return misses


class Padded:
    def __init__(self, width):
        self.width = width

    def __str__(self):
        return f"{'x':{self.width}}"


class Templated:
    def __init__(self, text):
        self.text = text

    def __str__(self):
        return str(self.text) % 3


class Nameless:
    def __repr__(self):
        return self.name


def printing_to_a_width_that_is_a_card(rng):
    print("{:{}}".format("x", rng.sample([-1, 1, 2, 3], 2)[0]))
    return 1


def printing_what_pads_itself_by_a_card(rng):
    print(Padded(rng.sample([-1, 1, 2, 3], 2)[0]))
    return 1


def printing_what_takes_a_card_for_a_template(rng):
    print(Templated(rng.sample(["a", "b %d", "c %d"], 2)[0]))
    return 1


def printing_a_card_that_was_passed(rng):
    deck = [1, 2, 3]
    rng.shuffle(deck)
    deck = [Nameless()] + [0] * 9 + deck
    card = deck[5]
    print(deck)
    return card
