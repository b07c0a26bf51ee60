"""Iterators whose collection changes, or that live longer than they seem to."""

from collections import Counter, deque
from itertools import groupby


def _grow(table, rng):
    if rng.random() < 0.5:
        table[len(table)] = 0


def a_helper_grows_a_dict_under_a_loop(rng):
    table = {0: 0, 1: 0}
    for key in table:
        _grow(table, rng)
    return len(table)


def _shrink(cards, rng):
    if rng.random() < 0.5:
        cards.clear()


def a_helper_empties_a_list_under_a_loop(rng):
    cards, n = [1, 2], 0
    for card in cards:
        n += 1
        if n == 1:
            _shrink(cards, rng)
            cards += [7, 8]
    return n


QUEUE = []


def a_loop_goes_through_a_shared_list_of_any_length(rng):
    QUEUE.clear()
    QUEUE.extend(range(rng.choice([4, 1])))
    total = 0
    for item in QUEUE:
        total += item * rng.randint(0, 1)
    return total


def _rows(size):
    for row in range(size):
        yield (row for _ in range(1))


def a_generator_yields_expressions_that_bind_late(rng):
    rows = _rows(rng.randint(1, 2))
    return sum(map(sum, list(rows)))


def an_iterator_is_made_under_another_name(rng):
    make = iter
    marks = make([1, 2, 3])
    return sum(card in marks for card in rng.sample([1, 2, 3], 3))


def an_iterator_is_handed_back_by_a_library(rng):
    marks = {}.get(0, iter([1, 2, 3]))
    return sum(card in marks for card in rng.sample([1, 2, 3], 3))


def a_deque_is_turned_and_turned_back(rng):
    seats = deque([1, 2])
    other = seats
    total = 0
    for seat in seats:
        total += rng.randint(0, 1)
        other.rotate(1)
        other.rotate(-1)
    return total


def a_method_that_makes_iterators_has_another_name(rng):
    make = Counter([1, 2]).elements
    marks = make()
    return sum(card in marks for card in rng.sample([1, 2], 2))


def an_iterator_comes_out_of_another(rng):
    _, marks = next(groupby([1, 2], bool))
    return sum(card in marks for card in rng.sample([1, 2], 2))


def a_loop_draws_inside_a_group(rng):
    total = 0
    for _, group in groupby("aaabb"):
        next(group)
        total += rng.randint(1, 2)
    return total


class _SortedWhenRead(list):
    def __iter__(self):
        self.sort()
        return super().__iter__()


def a_list_sorts_itself_only_as_a_loop_begins(rng):
    queue, total = _SortedWhenRead([2, 1, 3]), 0
    for item in queue:
        queue[0] += 2 * rng.randint(0, 1)
        total = 10 * total + item
    return total


class _Row:
    def __init__(self):
        self.cards = [1, 2, 3]

    def __len__(self):
        return len(self.cards)

    def __getitem__(self, at):
        return self.cards[at]


def a_sequence_shrinks_under_a_backward_loop(rng):
    row, total = _Row(), 0
    for card in reversed(row):
        total = 4 * total + card
        if rng.randint(0, 1) and len(row) > 1:
            del row.cards[1:]
    return total
