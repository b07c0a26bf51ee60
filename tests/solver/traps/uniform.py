"""Continuous draws that are passed about before they are compared."""

from fractions import Fraction

import numpy as np


def flip(rng):
    return rng.randint(0, 1)


def a_uniform_through_a_helper(rng):
    def low(u):
        return u < 0.5 and flip(rng) < 2

    u = rng.random()
    return low(u), u < 0.25, low(u)


def a_uniform_from_a_helper(rng):
    def twice():
        u = rng.random()
        return u, u

    first, second = twice()
    return first < 0.5, second < 0.75


def a_uniform_in_a_loop(rng):
    u, hits = rng.random(), 0
    for cut in (0.75, 0.25, 0.5):
        hits += u < cut
        hits += flip(rng)
    return hits


def a_uniform_is_a_float(rng):
    u = rng.random()
    return type(u) is float, isinstance(u, float), u < 0.5


def a_uniform_against_not_a_number(rng):
    u = rng.random()
    return u < float("nan"), u >= float("nan")


def a_tiny_chance_of_ending(rng):
    while rng.random() < 1 - 1e-15:
        pass
    return "ended"


def a_uniform_less_an_unsigned_number(rng):
    u = rng.random()
    return u - np.uint8(1) < -0.5


def a_uniform_times_a_numpy_float_gives_numpy_truths(rng):
    u = rng.random() * np.float64(1)
    return int((u < 0.5) + (u < 0.75))


class LowerHalf:
    def __eq__(self, number):
        return number < 0.5


def a_uniform_leaves_equality_to_the_other_side(rng):
    return rng.random() == LowerHalf()


def a_uniform_underflows(rng):
    return rng.random() * 1e-323 > 0


def a_numpy_bonus_of_nothing_leaves_a_uniform_as_it_was(rng):
    base = rng.uniform(8, 16)
    total = base + np.array([0, 2])[flip(rng)]
    return bool(total > base), bool(total == base), bool(base >= total)


def a_uniform_that_has_met_numpy_gives_numpys_types(rng):
    plain = rng.random()
    u = plain * np.float64(4)
    return repr([u == u, u != u, u <= u, plain < u, plain // np.float64(0.5), round(u // 2), u * 0])


def a_uniform_that_has_met_numpy_is_rounded(rng):
    return repr(round(rng.random() * np.float64(2), 0))


def a_uniform_is_divided_by_zero(rng):
    try:
        return rng.random() // flip(rng)
    except ZeroDivisionError as error:
        return str(error)


def the_uniforms_of_an_array_give_numpys_truths():
    u = np.random.random(2)
    pick = np.random.randint(2)
    plain = u.tolist()
    return int((u[0] < 0.5) + (u[pick] < 0.25)), (plain[0] < 0.5) + (plain[1] < 0.5)


def an_array_of_uniforms_holds_floats():
    u = np.random.random((1, 2)) * 4
    return repr([u.dtype, np.floor(u).tolist(), u[:, 0].astype(int), (u * 0).reshape(2)])


def an_array_of_uniforms_is_compared_with_one():
    u = np.random.random(1)
    return repr([u[0] <= u, u[0] > u, u[0] > np.array([np.nan]), np.array([0.25, 0.5]) > 1 - u])


def a_uniform_is_looked_up_among_edges(rng):
    return int(np.searchsorted(np.cumsum([0.25, 0.25, 0.5]), rng.random()))


def an_array_of_uniforms_is_changed():
    u = np.random.random(2)
    u[0] = 1
    return str(u[0])


def uniforms_are_put_into_an_array(rng):
    u = np.array([rng.random(), rng.random()])
    return int((u[0] < 0.5) + (u[1] < 0.5))


def a_list_of_uniforms_is_made_an_array(rng):
    return repr(np.asarray([rng.random(), 0.25]) < 0.5)


def an_array_of_uniforms_is_rearranged():
    u = np.random.random((2, 1))
    return repr([u.T < 0.5, np.ravel(u.copy()) < 0.5, np.array(u).flatten() < 0.5])


def an_array_of_uniforms_is_rounded_and_clipped():
    u = np.random.random(1) * 4 - 2
    return repr([np.ceil(u), np.sign(u), abs(u) > 1, np.clip(u, -1, 0) == 0])


def a_uniform_goes_through_numpys_functions(rng):
    u, edges = rng.random(), np.array([0.25, 0.5])
    places = [np.digitize(u, edges), edges.searchsorted(u), np.argmax([u, 0.75])]
    return repr([*places, np.floor(u * 4), np.maximum(u, 0.5) > 0.5])


def a_numpy_uniform_has_numpys_attributes():
    return hasattr(np.random.random(1)[0], "item")


def a_numpy_uniform_is_compared_with_a_list():
    return int(np.sum(np.random.random(1)[0] < [0.25, 0.75]))


def a_numpy_uniform_is_unequal_to_each_of_a_list():
    return int(np.sum(np.random.random(1)[0] != [2, 3]))


def a_numpy_uniform_meets_a_fraction_and_text():
    u, half = np.random.random(1)[0], Fraction(1, 2)
    return repr(
        [u < half, u * half < 0.25, u // half, u * Fraction(0), u / 2 < 0.25, u in (None, "a")]
    )


def numpys_add_makes_a_uniform_numpys(rng):
    return repr(np.add(rng.random(), 1) < 1.5)


def an_infinity_among_uniforms_is_made_whole():
    u = np.maximum(np.random.random(2), [np.inf, 0])
    try:
        return int(u.astype(int)[1])
    except (OverflowError, RuntimeWarning) as error:
        return int(isinstance(error, OverflowError))


def a_uniform_is_below_what_no_float_holds(rng):
    u = rng.random()
    return u < 10**400, u < -(10**400), u < 0.5


def a_numpy_uniform_is_indexed_but_not_iterated():
    u, errors = np.random.random(1)[0], []
    for read in (lambda: u[0], lambda: list(u)):
        try:
            read()
        except (IndexError, TypeError) as error:
            errors.append(isinstance(error, IndexError))
    return repr([u[()] < 0.5, u[None] < 0.25, errors])


def a_numpy_uniform_stays_a_scalar():
    u = np.random.random(1)[0]
    return isinstance(np.squeeze(u), np.ndarray), isinstance(np.copy(u), np.ndarray)


def a_uniform_is_on_one_side_of_zero(rng):
    degrees = rng.uniform(-0.9, 0.3)
    if degrees < 0:
        return "snow"
    if degrees >= 0:
        return "rain"
    return "neither"


def a_uniform_is_used_up_by_a_table(rng):
    left = rng.random() * 0.92
    for prize, width in enumerate((0.69, 0.23)):
        left -= width
        if left <= 0:
            return prize
    return "nothing"


def a_long_decimal_is_near_a_shorter_fraction(rng):
    all_five = 0.46**5
    return rng.choices([True, False], [all_five, 1 - all_five])[0]
