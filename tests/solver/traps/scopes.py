"""Variables that are reached in a roundabout way, and jumps that are overruled."""

import itertools


def _bump():
    global turn
    turn += 1


def a_helper_moves_the_counter_of_a_loop(rng):
    global turn
    turn = 0
    for turn in itertools.count():
        if turn >= 3 or rng.random() < 0.5:
            return turn
        _bump()


def printing_a_global_before_it_is_set(rng):
    global unset
    if rng.random() < 0.5:
        unset = 1
        del unset
        print(unset)
    return 1


def the_variables_are_listed_under_another_name(rng):
    look = locals
    roll = rng.randint(1, 2)
    rng.randint(1, 2)
    return look().get("roll")


def a_variable_has_a_name_of_the_engines(rng):
    _o_w = rng.randint(1, 2)
    return _o_w + rng.randint(1, 2)


def a_generator_expression_is_left_for_the_outer_function(rng):
    rolls = None

    def deal():
        nonlocal rolls
        rolls = (rng.randint(1, 2) for _ in range(2))
        return sum(rolls)

    return deal(), rolls is None


def a_finally_cancels_a_return(rng):
    for _ in range(2):
        try:
            return 0
        finally:
            continue
    return rng.randint(1, 2)


def a_finally_returns_nothing(rng):
    roll = rng.randint(1, 2)
    try:
        return roll
    finally:
        return None


def a_finally_raises_its_own_error_again(rng):
    try:
        try:
            raise KeyError(1)
        except KeyError:
            rng.randint(0, 1)
            try:
                raise ValueError(2)
            finally:
                raise
    except KeyError:
        return "key"
    except ValueError:
        return "value"


def a_captured_variable_has_no_value(rng):
    f = lambda: x
    try:
        if rng.randint(0, 1):
            x = 1
        return x
    except ValueError:
        return "value"
    except NameError as e:
        return type(e).__name__


def a_decorator_comes_before_the_defaults(rng):
    log = []

    def deco(n):
        log.append(n)
        return lambda f: f

    @deco(1)
    def g(x=log.append(2)):
        return rng.randint(0, 1)

    return tuple(log), g()


def _roller(blessed):
    if blessed:
        bonus = 1

    def roll(rng):
        return rng.randint(1, 2), bonus is None

    return roll


_BLESSED, _PLAIN = _roller(True), _roller(False)


def a_closure_has_no_value_for_a_variable(rng):
    return _BLESSED(rng), _PLAIN(rng)
