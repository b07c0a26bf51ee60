"""Whatever the library takes, it treats as Python or NumPy does: values, types, aliases, errors."""

from collections import Counter

import pytest

from oddsmith.compiler import NotCompilable
from tests.compiler.calls import forms, verdict
from tests.compiler.snippets import model_of
from tests.compiler.tiers import agree


def test_a_slice_of_the_calls():
    assert Counter(map(verdict, range(0, len(forms()), 10)))["agrees"] >= 25


@pytest.mark.slow
def test_every_form_of_call():
    assert Counter(map(verdict, range(2 * len(forms()))))["agrees"] >= 500


@pytest.mark.parametrize(
    "call",
    [
        *("np.zeros(n, None) / 2 + 0.5", "np.ones(n, None) + 0.5", "np.arange(n).astype(None)"),
        *("math.copysign(1, np.maximum(n / 2, -0.0))", "math.copysign(1, np.minimum(n, -0.0))"),
        *("defaultdict(int)[n]", "defaultdict(lambda: 2)[n]", "functools.partial(abs, n)()"),
        *("defaultdict(functools.partial(abs, 1))[n]", "defaultdict([n].copy)[0]"),
        "len(defaultdict(operator.itemgetter(0)))",
    ],
)
def test_a_corner_that_compiles(call):
    agree(model_of(f"n = rng.randrange(3)\nreturn {call}"), hands_back=None)


@pytest.mark.parametrize(
    "call",
    [
        *("enumerate(n)", "(item for item in n)", "itertools.count('a')", "defaultdict(n)"),
        *("functools.partial(n)", "operator.attrgetter(n)", "heapq.heappop(deque([n]))"),
        *("min(n, 1, default=0)", "max(n, 1, key=operator.sub)", "'a'.strip([n])"),
        *("round(Counter([n]), 1)", "math.log(2, None)", "list(itertools.repeat(n, None))"),
        "np.array(['a', 'b'])[n % 2] * np.int64(2)",
    ],
)
def test_an_error_is_not_lost(call):
    try:
        counts = agree(model_of(f"n = rng.randrange(3)\n{call}\nreturn n"), hands_back=True).counts
    except NotCompilable:
        return
    assert all(outcome.startswith("raised") for outcome in counts)
