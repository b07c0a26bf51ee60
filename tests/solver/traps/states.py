"""Games that look equal and must not be merged, or whose parts are aliases."""

import copy
import dataclasses
import functools
import heapq
import math
import operator
from collections import OrderedDict, defaultdict, deque, namedtuple
from dataclasses import dataclass, field, replace
from decimal import Decimal
from enum import IntEnum
from fractions import Fraction
from functools import partial

import numpy as np


class Face(IntEnum):
    ONE = 1


def flip(rng):
    return rng.randint(0, 1)


def equal_but_for_type(rng):
    x = rng.choice([1, 1.0, True, Face.ONE, Fraction(1), Decimal("1.0"), Decimal(1), np.int8(1)])
    return flip(rng), repr(x)


Point = namedtuple("Point", "x y")


def equal_tuples_but_for_type(rng):
    x = rng.choice([(0, 1), Point(0, 1), (False, 1), (0.0, 1), (-0.0, 1)])
    return flip(rng), repr(x)


def equal_ranges(rng):
    x = rng.choice([range(0), range(2, 2), range(0, 3, 2), range(0, 4, 2)])
    return flip(rng), x.stop


@dataclass(unsafe_hash=True)
class Token:
    rank: int
    owner: str = field(compare=False, default="")


def equal_objects_with_a_hidden_field(rng):
    token = rng.choice([Token(1, "a"), Token(1, "b")])
    return flip(rng), token.owner


def a_tuple_keeps_its_identity(rng):
    first, second = (flip(rng), 1), (flip(rng), 1)
    chosen = rng.choice([first, second])
    return flip(rng), chosen is first


def not_a_number_is_found_by_identity(rng):
    nan = float("nan")
    xs = [nan if flip(rng) else float("nan")]
    return flip(rng), nan in xs


def deques_with_other_bounds(rng):
    queue = deque([1], maxlen=rng.choice([1, 2]))
    queue.append(flip(rng))
    return len(queue)


def defaultdicts_with_other_factories(rng):
    d = defaultdict(rng.choice([int, float]))
    return flip(rng), repr(d[0])


def reading_a_defaultdict_changes_it(rng):
    def look(d):
        return d[flip(rng)]

    d = defaultdict(int)
    look(d)
    look(d)
    return len(d)


def an_ordered_dict_moved(rng):
    d = OrderedDict(a=1, b=2)
    if flip(rng):
        d.move_to_end("a")
    return flip(rng), next(iter(d))


class Slotted:
    __slots__ = ("hp", "mark")


def slots_set_or_not(rng):
    unit = Slotted()
    unit.hp = flip(rng)
    if flip(rng):
        unit.mark = None
    return flip(rng), unit.hp, hasattr(unit, "mark")


class Stack(list):
    label = "none"


def a_list_with_an_attribute(rng):
    stack = Stack([1])
    if flip(rng):
        stack.label = "mine"
    return flip(rng), stack.label


def a_view_of_an_array(rng):
    board = np.zeros(3, dtype=int)
    part = board[:2] if flip(rng) else board[:2].copy()
    part[flip(rng)] = 1
    return tuple(board.tolist())


def a_view_of_a_dict(rng):
    d = {}
    keys = d.keys()
    d[flip(rng)] = 1
    d[flip(rng)] = 1
    return len(keys)


def a_bound_method_is_an_alias(rng):
    xs = []
    add = xs.append
    add(flip(rng))
    add(flip(rng))
    return tuple(xs)


def a_partial_is_an_alias(rng):
    xs = [0]
    put = functools.partial(operator.setitem, xs, 0)
    put(flip(rng))
    return flip(rng), xs[0]


def a_list_inside_itself(rng):
    xs = [flip(rng)]
    xs.append(xs if flip(rng) else xs[:])
    xs[0] += flip(rng)
    return xs[1][0]


def a_default_argument_is_kept(rng):
    def roll(history=[]):  # noqa: B006
        history.append(flip(rng))
        return sum(history)

    roll()
    return roll()


def a_function_has_an_attribute(rng):
    def roll():
        roll.total += flip(rng)
        return roll.total

    roll.total = 0
    roll()
    return roll()


def a_local_class_counts(rng):
    class Counted:
        made = 0

        def __init__(self):
            Counted.made += flip(rng)

    Counted()
    Counted()
    return Counted.made


def a_heap_changed_by_a_library(rng):
    def push(heap):
        heapq.heappush(heap, rng.randint(0, 2))

    heap = []
    push(heap)
    push(heap)
    return heap[0]


def copies_shallow_and_deep(rng):
    grid = [[0]]
    other = rng.choice([copy.copy, copy.deepcopy])(grid)
    other[0][0] += flip(rng)
    return grid[0][0]


def a_dead_list_is_an_alias(rng):
    kept = []
    log = kept if flip(rng) else []
    log.append(flip(rng))
    return len(kept)


def a_counter_that_comes_to_steer(rng):
    turns = 0
    while flip(rng):
        turns += 1
        if turns == 4:
            break
    return turns


def a_frozen_copy_each_turn(rng):
    token = Token(0, "a")
    for _ in range(3):
        token = replace(token, owner=rng.choice("ab") + token.owner[0])
    return token.owner


@dataclasses.dataclass
class Tile:
    number: int

    def turn(self):
        self.number += 1


def an_attribute_read_only_by_name(rng):
    tile = Tile(0)
    tile.last = rng.randint(0, 1)
    tile.number += rng.randint(0, 1)
    return getattr(tile, "la" + "st"), tile == Tile(0)


def an_attribute_read_only_by_equality(rng):
    @dataclasses.dataclass
    class Piece:
        square: int = 0

    first, second = Piece(), Piece()
    first.square = rng.randint(0, 1)
    second.square = rng.randint(0, 1)
    return first == second


def an_attribute_read_only_by_a_format(rng):
    tile = Tile(0)
    tile.spin = rng.randint(0, 1)
    return rng.randint(0, 1), "{0.spin}".format(tile)  # noqa: UP030, UP032


class Island:
    pass


def objects_are_known_by_address(rng):
    islands, visited = [Island() for _ in range(3)], set()
    for _ in range(3):
        visited.add(id(rng.choice(islands)))
    return len(visited)


def objects_are_known_by_their_default_repr(rng):
    islands, visited = [Island() for _ in range(3)], set()
    for _ in range(3):
        visited.add(repr(rng.choice(islands)))
    return len(visited)


def a_deque_is_rotated_while_iterated(rng):
    queue = deque([1, 2, 3])
    for _ in queue:
        if rng.randint(0, 1):
            queue.rotate()
    return queue[0]


def an_ordered_dict_is_reordered_while_iterated(rng):
    seats = OrderedDict(north=1, east=2, south=3)
    for seat in seats:
        if seat == "north":
            seats.move_to_end("east")
        roll = rng.randint(1, 2)
    return roll


def an_array_stays_read_only(rng):
    board = np.zeros(2, int)
    board.flags.writeable = False
    roll = rng.randint(1, 3)
    board[0] = roll
    return roll


def a_list_shrinks_behind_its_loop(rng):
    hand = [5, 1]
    for card in hand:
        if card == 1:
            hand.remove(card)
            hand.append(rng.randint(1, 3))
    return hand[-1]


def a_list_shrinks_behind_a_backward_loop(rng):
    seats, rounds = [1, 2, 3, 4], 0
    for _ in reversed(seats):
        del seats[-2:]
        rounds += rng.randint(1, 2)
    return rounds


def a_partial_is_changed_in_a_later_branch(rng):
    die = partial(lambda sides: rng.randint(1, sides), sides=2)
    if rng.randint(0, 1):
        die.keywords["sides"] = 3
    return die()


def the_largest_beside_not_a_number(rng):
    return repr(max(rng.choices([1.0, 2.0, float("nan")], k=2)))


def a_sort_meets_not_a_number(rng):
    times = [rng.randint(1, 3) for _ in range(2)]
    times.append(math.nan)
    times.append(2)
    times.sort()
    return str(times)


def an_array_keeps_an_odd_layout(rng):
    cube = np.arange(8).reshape(2, 2, 2).transpose(1, 0, 2) + 0
    place = rng.randint(0, 1) + rng.randint(0, 1)
    return int(cube.ravel("K")[place])


def an_array_shares_the_memory_of_a_bytearray(rng):
    raw = bytearray(2)
    counts = np.frombuffer(raw, np.uint8)
    for _ in range(2):
        counts[rng.randint(0, 1)] += 1
    return tuple(raw)


@dataclass(frozen=True)
class Unmatched:
    rank: int

    def __eq__(self, other):
        return self.rank != 0 and self.rank == other.rank


class UnmatchedPair(namedtuple("UnmatchedPair", "rank suit")):
    __slots__ = ()

    def __eq__(self, other):
        return self.rank != 0 and self.rank == other.rank


def a_search_finds_a_joker_only_by_identity(rng):
    hands = [[Unmatched(0), Unmatched(0)], [UnmatchedPair(0, "s"), UnmatchedPair(0, "s")]]
    roll = rng.randint(1, 2) + rng.randint(1, 2)
    return roll, *(hand.count(hand[0]) for hand in hands)


@dataclass(frozen=True)
class Stamped:
    number: int


def a_frozen_object_is_made_again(rng):
    token, again = Stamped(0), rng.randint(0, 1)
    if again:
        token.__init__(4)
    return rng.randint(0, 1), again, token.number


class FaceUp(tuple):
    __slots__ = ()


class FaceDown(tuple):
    __slots__ = ()


def a_tuple_is_given_another_class(rng):
    card, turned = FaceUp((1,)), rng.randint(0, 1)
    if turned:
        card.__class__ = FaceDown
    return rng.randint(0, 1), turned, isinstance(card, FaceDown)


class SortedHand(list):
    def append(self, card):
        super().append(card)
        self.sort()

    def draw_to_the_end(self, rng):
        super().append(rng.randint(1, 3))


def a_method_of_a_built_in_base_waits_for_a_draw(rng):
    hand = SortedHand([2])
    hand.draw_to_the_end(rng)
    return hand[0]


class TeamMember:
    def __init__(self, team):
        self.team = team
        team.add(self)


def a_member_holds_the_set_that_it_is_in(rng):
    team = set()
    TeamMember(team)
    roll = rng.randint(1, 3)
    return roll + sum(1 for member in team if member.team)


def _logged(function):
    @functools.wraps(function)
    def wrapper():
        return function()

    return wrapper


def a_wrapper_keeps_the_text_of_its_function(rng):
    hand = [1]

    def top():
        """The top card."""
        return hand[0]

    wrapped = _logged(top)
    roll = rng.randint(0, 1)
    return roll, getattr(wrapped, "__doc__", "")
