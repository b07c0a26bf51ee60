import pytest

import oddsmith as odds
from oddsmith.analysis.haste import is_hurried
from oddsmith.analysis.sweep import over_grid


def attempts(values, fits, fits_briefly=lambda n: False):
    """The settings that got a full attempt, and those that ended up exact."""
    full = []
    estimate = odds.solve(lambda rng: rng.getrandbits(64) % 2, trials=10, seed=1)

    def answer(setting):
        n = setting["n"]
        if not is_hurried.get():
            full.append(n)
        found = fits_briefly(n) if is_hurried.get() else fits(n)
        return odds.Dist({n: 1}) if found else estimate

    results = over_grid(answer, {"n": values})
    return full, [n for n in values if isinstance(results[n], odds.Dist)]


def test_settings_beyond_one_that_is_too_large_are_tried_briefly():
    assert attempts(range(1, 10), lambda n: n < 3) == ([1, 2, 3, 9], [1, 2])


@pytest.mark.parametrize("fits_briefly", [lambda n: False, lambda n: n < 3])
def test_the_order_of_the_settings_loses_no_exact_answer(fits_briefly):
    full, solved = attempts(range(9, 0, -1), lambda n: n < 5, fits_briefly)
    assert solved == [4, 3, 2, 1]
    assert not {6, 7, 8} & set(full)


def test_names_have_no_neighbours():
    assert attempts(list("abcd"), lambda n: n == "c") == (list("abcd"), ["c"])
