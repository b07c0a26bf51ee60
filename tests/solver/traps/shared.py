"""Values that outlive a game, and that a game changes or knows by identity."""

ROWS = ([0], [0])


def flip(rng):
    return rng.randint(0, 1)


def constants_keep_their_identity(rng):
    row = rng.choice(ROWS)
    return flip(rng), row is ROWS[0]


NOTHING = object()


def a_sentinel_keeps_its_identity(rng):
    mine = object()
    x = rng.choice([NOTHING, mine, object()])
    return flip(rng), x is NOTHING, x is mine


BOARD = [0] * 5000


def a_large_shared_table_is_marked_and_wiped(rng):
    here = flip(rng)
    BOARD[here] = 1
    found = BOARD[flip(rng)]
    BOARD[here] = 0
    return found


PATH = []


def a_shared_stack_is_pushed_and_popped(rng):
    PATH.append(flip(rng))
    PATH.append(flip(rng))
    total = sum(PATH)
    del PATH[-2:]
    return total


class Hero:
    hp = 3


HERO = Hero()


def a_shared_object_is_reset_first(rng):
    HERO.hp = 3
    for _ in range(2):
        HERO.hp -= flip(rng)
    return HERO.hp


SEATS = {"a": 1, "b": 1}


def a_shared_dict_is_put_in_another_order(rng):
    moved = rng.choice("ab")
    SEATS[moved] = SEATS.pop(moved)
    n = rng.randint(1, 2)
    first = next(iter(SEATS))
    SEATS["b"] = SEATS.pop("b")
    return first, n


STAKES = [1]


def a_shared_number_changes_only_its_type(rng):
    if rng.randint(1, 2) == 1:
        STAKES[0] = 1.0
    n = rng.randint(1, 2)
    shown = str(STAKES[0])
    STAKES[0] = 1
    return shown, n


class Rules:
    START = (0, 0)


def identity_with_a_class_constant(rng):
    at = Rules.START if flip(rng) else tuple([0, 0])  # noqa: C409
    return flip(rng), at is Rules.START


QUEUE = dict.fromkeys(range(70), 0)


def a_large_shared_dict_is_put_in_another_order(rng):
    if flip(rng):
        QUEUE[0] = QUEUE.pop(0)
    n = rng.randint(1, 2)
    first = next(iter(QUEUE))
    for place in range(70):
        QUEUE[place] = QUEUE.pop(place)
    return first, n


WILD = ALSO_WILD = {1}
PRICES = ([0, 1, 2],)


def a_table_changes_for_a_moment_under_another_name(rng):
    hand = rng.sample(range(5), 2)
    ALSO_WILD.add(2)
    wild = len(set(hand) & WILD)
    ALSO_WILD.discard(2)
    return wild


def a_row_of_a_tuple_changes_for_a_moment(rng):
    hand = rng.choices([0, 1, 2], k=4)
    PRICES[0][:] = 0.1, 0.2, 0.7
    total = sum(PRICES[0][x] for x in hand)
    PRICES[0][:] = 0, 1, 2
    return total


class _Rules:
    rate = 1


def _at_the_rate(x):
    return x * _Rules.rate


def a_rule_changes_for_a_moment_by_its_name(rng):
    word = "rate"
    hand = rng.choices([1, 2, 7], k=4)
    setattr(_Rules, word, 0.1)
    total = sum(_at_the_rate(x) for x in hand)
    setattr(_Rules, word, 1)
    return total
