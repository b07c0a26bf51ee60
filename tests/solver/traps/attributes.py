"""Attributes that seem never to be read, or whose setting can fail."""

import operator
from collections import Counter, defaultdict
from dataclasses import dataclass
from types import SimpleNamespace

from numpy import array


@dataclass(slots=True)
class SlottedDie:
    sides: int

    def roll(self, rng):
        self.face = rng.randint(1, self.sides)
        return self.face


def an_attribute_has_no_slot(rng):
    return SlottedDie(4).roll(rng)


class Foul(Exception):
    def call(self, rng):
        self.args = (rng.randint(1, 2),)
        return self.args


def an_attribute_read_only_by_a_builtin_base(rng):
    foul = Foul()
    foul.call(rng)
    return str(foul)


class Archer:
    def __init__(self):
        self.points = 0

    def shoot(self, rng):
        ring = rng.randint(1, 3)
        self.points += ring


BY_POINTS = operator.attrgetter("points")


def an_attribute_read_only_by_a_getter(rng):
    archers = [Archer(), Archer()]
    for archer in archers:
        archer.shoot(rng)
    return archers.index(max(archers, key=BY_POINTS))


def an_attribute_read_only_by_format_map(rng):
    archer = Archer()
    archer.shoot(rng)
    return "{who.points}".format_map({"who": archer})


def flip(rng):
    return rng.randint(0, 1)


def an_attribute_never_read(rng):
    archer = Archer()
    archer.shoot(rng)
    return flip(rng)


class Angler:
    def __init__(self, **kit):
        for name, item in kit.items():
            setattr(self, name, item)

    def cast(self, rng):
        self.net.append(rng.randint(1, 3))


def an_attribute_set_by_name_is_an_alias(rng):
    catch = []
    Angler(net=catch).cast(rng)
    return sum(catch)


class Boat(SimpleNamespace):
    def cast(self, rng):
        self.hold.append(rng.randint(1, 3))


def an_attribute_of_a_namespace_is_an_alias(rng):
    catch = []
    Boat(hold=catch).cast(rng)
    return sum(catch)


def an_attribute_added_to_and_read_by_name(rng):
    archer = Archer()
    archer.shoot(rng)
    return getattr(archer, "poi" + "nts")


@dataclass
class Pawn:
    square: int = 0

    def advance(self, rng):
        self.square += rng.randint(0, 1)


def an_attribute_added_to_and_read_by_equality(rng):
    first, second = Pawn(), Pawn()
    first.advance(rng)
    second.advance(rng)
    return first == second


class CountedDie:
    __slots__ = ()
    rolls = 0

    def roll(self, rng):
        self.rolls += 1
        return rng.randint(1, 3)


def a_count_on_the_class_cannot_be_stored(rng):
    return CountedDie().roll(rng)


def two_attributes_are_given_one_list(rng):
    first, second = Angler(), Angler()
    first.net = second.basket = []
    first.cast(rng)
    return sum(second.basket)


class Spinner:
    def __init__(self):
        self._Spinner__spins = 0

    def spin(self, rng):
        self._Spinner__spins += 1
        return rng.randint(1, 2)

    def count(self):
        return self.__spins


def a_private_attribute_is_spelled_in_two_ways(rng):
    spinner = Spinner()
    spinner.spin(rng)
    return spinner.count()


class Charm:
    def __enter__(self):
        self.bonus = 9

    def __exit__(self, *error):
        pass

    def use(self, rng):
        self.bonus = rng.randint(1, 3)
        with self:
            bonus = self.bonus
        return bonus  # noqa: RET504


def an_attribute_is_set_again_by_a_with(rng):
    return Charm().use(rng)


class Cup:
    def shakes(self):
        for shake in range(2):
            self.face = 0
            yield shake

    def roll(self, rng):
        shakes = self.shakes()
        self.face = rng.randint(1, 3)
        for _ in shakes:
            pass
        return self.face


def an_attribute_is_set_again_by_a_generator(rng):
    return Cup().roll(rng)


class LoadedDie:
    def load(self):
        self.top = 6

    def roll(self, rng):
        seen = defaultdict(self.load)
        self.top = rng.randint(1, 2)
        seen[0]
        return self.top


def a_factory_sets_the_last_roll(rng):
    return LoadedDie().roll(rng)


ON_THE_TABLE = []


class Nudge(Exception):
    def __init__(self):
        ON_THE_TABLE[0].top = 6


class NudgedDie:
    def roll(self, rng):
        self.top = rng.randint(1, 2)
        try:
            raise Nudge
        except Nudge:
            return self.top


def an_exception_sets_the_last_roll(rng):
    ON_THE_TABLE.append(die := NudgedDie())
    top = die.roll(rng)
    ON_THE_TABLE.pop()
    return top


class SwappedDie:
    def roll(self, rng, other):
        other.top = 6
        self.top = rng.randint(1, 2)
        match other:
            case self:
                return self.top


def a_pattern_names_another_self(rng):
    return SwappedDie().roll(rng, SwappedDie())


class Scorer:
    def __init__(self):
        self.baskets = 0

    def shoot(self, rng):
        if rng.randint(0, 1):
            self.baskets += 1


SCORE_LINE, FILL = "{0.baskets}".format, str.format


def an_attribute_is_read_by_a_kept_template(rng):
    scorer = Scorer()
    scorer.shoot(rng)
    return SCORE_LINE(scorer)


def an_attribute_is_read_by_format_under_another_name(rng):
    scorer = Scorer()
    scorer.shoot(rng)
    return FILL("{0.baskets}", scorer)


class Scribe:
    def take_over(self, rng, lines):
        self.write = lines.append
        writer = self.write
        return rng.randint(1, 2), writer


def print_reads_an_attribute_of_its_file(rng):
    scribe, lines = Scribe(), []
    roll, _ = scribe.take_over(rng, lines)
    print(roll, file=scribe)
    return "".join(lines)


class Purse(Counter):
    def fill(self, rng):
        self.most_common = rng.choice([{"a": 1}, {"b": 2}]).items
        return self.most_common


def a_base_class_reads_an_attribute(rng):
    purse = Purse(gold=1)
    purse.fill(rng)
    return repr(purse)


class _Counting:
    def __init__(self):
        self.last = 0
        self.need = 1

    def roll(self, rng):
        pips = 0
        self.last = rng.randint(1, 3)
        lucky = self.last == 3
        pips += self.last
        return self.last + lucky

    def shoot(self, rolls):
        self.need = 3
        hits = 0 * self.need
        for roll in rolls:
            if roll >= self.need:
                hits += 1
        return hits


def a_last_roll_is_read_after_an_unread_total(rng):
    return _Counting().roll(rng)


def a_target_is_read_in_a_loop_over_rolls(rng):
    return _Counting().shoot([rng.randint(1, 3) for _ in range(3)])


class LateLog:
    def deal(self, deck, rng):
        try:
            self.dealt.append(deck.pop(rng.randrange(2)))
        except AttributeError:
            self.dealt = []

    def score(self, rng):
        if rng.randint(0, 1):
            prize = 1
        try:
            self.winnings += prize
        except AttributeError:
            return "no winnings"
        except NameError:
            return "no prize"


def a_log_is_missed_before_its_item_is_made(rng):
    deck = [1, 2]
    LateLog().deal(deck, rng)
    return len(deck)


def a_count_is_missed_before_its_amount(rng):
    return LateLog().score(rng)


class Wallet:
    def __init__(self):
        self.coins = 0
        self.entries = [0]

    def earn(self, rng):
        if rng.randint(0, 1):
            self.coins += 1
            self.entries.append(1)


class Fee:
    def __radd__(self, coins):
        if coins:
            raise ValueError
        return coins


def an_amount_reads_the_count_that_it_is_added_to(rng):
    wallet, fee = Wallet(), Fee()
    wallet.earn(rng)
    try:
        wallet.coins += fee
    except ValueError:
        return "refused"
    return "paid"


def an_array_reads_the_length_of_a_log(rng):
    wallet, bonus = Wallet(), array([1, 2, 3])
    wallet.earn(rng)
    try:
        wallet.entries += bonus
    except ValueError:
        return "too long"
    return "added"
