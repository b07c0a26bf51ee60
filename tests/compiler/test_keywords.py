import pytest

from tests.compiler.snippets import model_of
from tests.compiler.tiers import agree

RULES = """
TABLE = {"club": {"sides": 6}, "axe": {"bonus": 2, "sides": 8, "name": "axe"}}
def roll(rng, sides, bonus=0, *, name="fist"):
    return rng.randint(1, sides) + bonus, name
def merged(rng, **settings):
    return roll(rng, **{**TABLE["axe"], **settings})
def changed(rng, **settings):
    extra = settings.pop("extra", 0)
    settings.setdefault("sides", 4)
    settings["bonus"] = extra
    return roll(rng, **settings), list(settings), list(settings.values())
def names(**settings):
    return [name for name in settings]
@dataclass
class Weapon:
    sides: int
    bonus: int = 0
    name: str = ""
    def hit(self, sides=1, bonus=0, name=""):
        return self.sides * sides + bonus
Pair = namedtuple("Pair", "sides bonus name", defaults=(1, None))
def game(rng):
    n, settings = rng.randint(1, 6), TABLE[rng.choice(["club", "axe"])]
    return """


@pytest.mark.parametrize(
    "call",
    [
        "roll(rng, **settings), roll(rng, n, **dict(bonus=n), name='x'), merged(rng, sides=n)",
        "changed(rng, extra=n), changed(rng, sides=n), changed(rng), names(b=1, a=n)",
        "Weapon(**settings).hit(**settings), Pair(**settings)",
    ],
)
def test_settings_are_spread_as_the_game_runs(call):
    agree(model_of(RULES + call))


@pytest.mark.parametrize(
    "call",
    [
        "roll(rng, bonus=1, **settings)",
        "roll(rng, n, **(settings if n > 3 else {}))",
        "roll(rng, **(settings if n > 3 else {'bonus': n}))",
        "roll(rng, **{'sides': n, 'bonus' if n > 3 else 'malus': n})",
    ],
)
def test_settings_that_do_not_fit_raise_as_in_python(call):
    assert "raised TypeError" in agree(model_of(RULES + call), hands_back=True).counts
