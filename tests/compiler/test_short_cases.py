"""The quick ways for short lists and small keys, on both sides of each of their limits."""

import pytest

from tests.compiler.snippets import model_of
from tests.compiler.tiers import agree

LISTS = """
    xs = [rng.randrange(12) for _ in range(rng.randrange(40))]
    after = [7, 7, 7]
    pairs = [(x, -x) for x in xs]
    x, i = rng.randrange(12), rng.randrange(-3, 20)
"""
KEYS = """
    top = rng.choice([4, 32, 33, 63, 64, 70])
    keys = [rng.randrange(top) - (top > 64) for _ in range(rng.choice([0, 3, 20, 200]))]
    k = rng.choice([-1, 0, 2, 31, 32, 62, 63])
"""


def plays_alike(start, *lines):
    agree(model_of(start + "".join(f"    {line}\n" for line in lines)), trials=600)


def test_searching_stops_at_the_end_of_a_list():
    plays_alike(
        LISTS,
        "del xs[rng.randrange(40):]",
        "return x in xs, x in tuple(xs), xs.index(x, i) if x in xs[i:] else -1",
    )


def test_copying_spoils_no_other_item_or_list():
    plays_alike(
        LISTS,
        "if x in xs: xs.remove(x); pairs.remove((x, -x))",
        "del xs[i:i + x]",
        "xs.extend(xs); pairs += pairs[i:]; xs.extend(range(x, i, -2)); xs += range(i)",
        "return xs, pairs, after, xs[:x] * 3, xs[:x] == xs[i:i + x]",
    )


def test_a_few_numbers_are_sorted():
    plays_alike(LISTS, "return sorted(xs), sorted(xs, reverse=x > 5), max(pairs, default=0)")


def test_a_list_whose_length_changes_through_another_name():
    plays_alike(
        LISTS,
        "fixed, grown, either = [1, 2], [3, 4], [5, 6] if x % 2 else [7]",
        "for other in (grown, xs): other.extend(range(x))",
        "return len(fixed), grown[-1], len(grown), either[-1], len(either)",
    )


def test_a_counter_of_small_keys_goes_on_to_take_others():
    plays_alike(
        KEYS,
        "held = Counter(keys); first = list(held.items())",
        "held[k] += 2; del held[3]; held.update([31, 3, 32, 0])",
        "return first, list(held.items()), k in held, list(held), list(held.values())",
    )


def test_a_set_of_small_keys_goes_on_to_take_others():
    plays_alike(
        KEYS,
        "seen = set(keys); seen.discard(k); copied = seen.copy(); seen.discard(keys[:1] == [1])",
        "if k == 0: copied.clear()",
        "was = k in seen, 2 in seen, 2.0 in seen, 34 in seen",
        "seen.add(k); copied.add(k + 32); copied.add(k); both = seen | {2.0, 'a'}",
        "return was, sorted(seen), sorted(copied), k in copied, len(both), k in both",
    )


def test_text_is_found_whatever_its_length_and_letters():
    plays_alike(
        "",
        "text = ''.join(rng.choices('aašš', k=rng.randrange(30)))",
        "i, j = rng.randrange(-3, 30), rng.randrange(12)",
        "return text.find(text[i:i + j]), text.find('aš' * j, i), text.count('aa'), 'ša' in text",
    )


@pytest.mark.parametrize(
    "items",
    [
        "[(r, s) for r in range(2, 15) if r != 9 for s in SUITS]",
        "[f'{r}{s}' for r in RANKS for s in 'cd']",
        "[r + n for r in RANKS]",
        "[[r] for r in RANKS]",
        "[r % 7 for r in range(5000)]",
        "[6 // r for r in range(n - 1, 3)]",
    ],
)
def test_each_game_has_its_own_pack(items):
    text = f"""
        SUITS, RANKS = "cdhs", [1, 2, 3]
        def game(rng):
            n = rng.randint(1, 2)
            pack = {items}
            pack.append(pack.pop(rng.randrange(len(pack))))
            return pack[:5], pack[-1]
    """
    agree(model_of(text), hands_back=None)


def test_a_set_that_is_never_added_to():
    agree(model_of("none = set()\nnone.clear()\nreturn len(none.copy()), rng.randrange(2) in none"))
