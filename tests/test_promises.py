"""Pins what programs may rely on: public names, signatures, flags, JSON keys and links.

`promises.json` lists them. Taking one out, or changing it, breaks somebody's program. To promise
something new, run `python -m tests.test_promises`, which adds to the list and removes nothing.
"""

import dataclasses
import inspect
import io
import json
import re
import shlex
from contextlib import chdir, redirect_stdout
from itertools import dropwhile
from pathlib import Path

import pytest
import typer

import oddsmith
from oddsmith.cli import app

ROOT = Path(__file__).parent.parent
PROMISES = Path(__file__).with_name("promises.json")
QUESTIONS = [
    "run examples/volley.py:volley --fractions",
    "run examples/risk.py:battle",
    "run examples/de_mere.py",
    "run examples/risk.py:battle --explain",
    "run examples/volley.py:volley --trials 1000 --seed 1",
    "run examples/darts.py:best_dart --trials 2000 --seed 1",
    "run examples/duel.py:duel --check --trials 1000 --seed 1",
    "run examples/volley.py:volley --versus shots=3",
    "run examples/volley.py:volley --sweep shots=1..2 --target 0.3",
    "run examples/volley.py:volley --stat p90",
    "run examples/volley.py:volley --sweep shots=1..2 --sweep save=4..5 --target max",
    "run examples/volley.py:volley --search shots=1..9 --target 1",
    "run examples/volley.py:volley --vary shots",
    "run examples/volley.py:volley --case shots=1 --case shots=2 --case shots=3",
    "run examples/volley.py:volley --sweep shots=1..2 --chart at-least",
    "run examples/duel.py:duel --trace --seed 1",
    "best examples/pig.py:alone --goal min --set target=9",
    "best examples/pig.py:alone --goal min --set target=9 --advise 0,5",
    "best examples/pig.py:alone --set target=30 --goal min --grade hold_at_20",
    "best examples/pig.py:alone --goal min --sweep target=8..9 --grade hold_at_20",
    "dice 2d6",
    "dice 2d6 d12",
    "dice Nd6 --sweep N=1..2",
    "dice 2d{hit,crit}",
    "deal lands=17 spells=23 --want lands>=2",
    "board eurobusiness --trials 10000 --seed 1",
    "board monopoly --after 1",
    "board eurobusiness --value",
    "board chutes-and-ladders --players 2",
    "board monopoly --play --trials 10 --rounds 5 --seed 1",
    "board eurobusiness --position examples/eurobusiness-game.toml --trials 100 --rounds 9 "
    "--seed 1 --trade 'London for Vienna'",
    "old-maid --players 2",
    "old-maid --players 2 --trials 500 --seed 1",
    "match A=0,2,8,4 B=1,3,1,0 --best-of 7",
    "match A=0,2 B=1,3 --score 1-0 --minute 20 --handicap -0.25 --total 5.25",
    "league predict examples/league.csv --home Oakford --away Pinemouth --score 1-0 --minute 60"
    " --total 2.25",
    "league ratings examples/league.csv",
    "league predict examples/league.csv",
    "league season examples/league.csv --trials 200 --seed 1",
    "league season examples/league.csv --competition examples/play_offs.toml --trials 200 --seed 1",
    "league backtest examples/league.csv --from 2024-07-01",
    "league predict examples/league.csv --home Oakford --away Pinemouth",
    "league predict examples/league.csv --home Oakford --away Pinemouth --best-of 3",
    "wait 5 10 --waited 2",
    "wait --gtfs examples/gtfs --stop Market --direction 0 --day Sunday",
]


def signature(function):
    """The parameters with their kinds and defaults; annotations are no promise."""
    found = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for p in found.parameters.values() if p.name[0] != "_"]
    return str(found.replace(parameters=bare, return_annotation=found.empty))


def extends(new, old):
    """Whether `new` is the signature `old` with more keyword-only parameters that have defaults."""
    if "(" not in old or new.partition("(")[0] != old.partition("(")[0]:
        return False
    was, now = (text.partition("(")[2][:-1].split(", ") for text in (old, new))
    was, now = ([part for part in parts if part] for parts in (was, now))
    named = list(dropwhile(lambda part: not part.startswith("*"), now))
    added = [part for part in named if part not in was and (part == "*" or "=" in part)]
    return [part for part in now if part not in added] == was


def test_only_optional_keywords_extend_a_signature():
    assert extends("f(a, *, b=1, c=2)", "f(a, *, c=2)")
    assert extends("f(a, *, b=1)", "f(a)")
    assert extends("f(*a, b=1)", "f(*a)")
    assert not extends("f(a, b=1)", "f(a)")
    assert not extends("f(a, *, b)", "f(a)")
    assert not extends("f(a, *, c=3)", "f(a, *, c=2)")


def described(path, value):
    if inspect.ismodule(value):
        for name in value.__all__:
            yield from described(f"{path}.{name}", getattr(value, name))
    elif inspect.isclass(value):
        made_by_users = path in ("oddsmith.Chain", "oddsmith.Dist", "oddsmith.sports.League")
        yield path + (signature(value) if made_by_users else "")
        ours = [base for base in value.__mro__ if base.__module__.startswith("oddsmith")]
        names = {name for base in ours for name in vars(base)}
        names |= (
            {f.name for f in dataclasses.fields(value)}
            if dataclasses.is_dataclass(value)
            else set()
        )
        for name in sorted(name for name in names if not name.startswith("_")):
            member = getattr(value, name, None)
            is_method = inspect.isfunction(member) or inspect.ismethod(member)
            yield f"{path}.{name}" + (signature(member) if is_method else "")
    else:
        yield path + signature(value)


def names():
    league = oddsmith.sports.League(ROOT / "examples" / "league.csv")
    cup = league.season(competition=ROOT / "examples" / "play_offs.toml", trials=100).competition
    results = {
        "Board": oddsmith.boards.load("eurobusiness"),
        "Label": oddsmith.boards.load("eurobusiness").fields[1],
        "Ratings": league.ratings(),
        "Forecast": league.predict("Oakford", "Pinemouth"),
        "Bet": league.predict("Oakford", "Pinemouth").total(2.25),
        "Series": league.series("Oakford", "Pinemouth"),
        "Season": league.season(trials=100, seed=1),
        "Cup": cup,
        "Run": cup.runs["Oakford"],
        "Tie": cup.ties[0],
        "Backtest": oddsmith.sports.backtest(ROOT / "examples" / "league.csv"),
        "Continuous": oddsmith.waiting.from_gaps([5, 10]).wait,
        "Check": oddsmith.check(lambda rng: rng.randint(1, 2), trials=100, seed=1),
        "Sweep": oddsmith.sweep(lambda rng, n: n, {"n": [1]}),
        "Search": oddsmith.search(lambda rng, n: n, {"n": [1]}, "max"),
        "Sensitivity": (ranked := oddsmith.sensitivity(lambda rng, n=1: n)),
        "Effect": ranked.effects[0],
        "Best": (play := oddsmith.best(lambda rng: rng.decide([1, 2], seeing=()))),
        "Advice": play.advise(),
        "StrategyTable": play.table(),
        "Grade": (grade := play.grade(lambda options: 1)),
        "Mistake": grade.mistakes[0],
        "Trace": oddsmith.trace(lambda rng: rng.randint(1, 2), seed=1),
        "Figure": oddsmith.simulate(lambda rng: 1, trials=100, seed=1)[1],
    }
    yield from described("oddsmith", oddsmith)
    for name, result in results.items():
        yield from described(name, type(result))
        yield from (
            f"{name}.{key}" for key in getattr(result, "__dict__", ()) if not key.startswith("_")
        )


def flags(command=None, path="oddsmith"):
    command = command or typer.main.get_command(app.build())
    for parameter in command.params:
        yield from (f"{path} {flag}" for flag in parameter.opts if flag.startswith("-"))
    for name, inner in getattr(command, "commands", {}).items():
        yield from flags(inner, f"{path} {name}")


def link_fields():
    """The version of the site's links, and what each page's link may hold."""
    format = json.loads((ROOT / "web" / "src" / "link-format.json").read_text(encoding="utf-8"))
    for page, fields in format["pages"].items():
        yield from (f"#{format['version']}/{page} {field}" for field in fields)


def paths(value, path=""):
    if isinstance(value, dict):
        for key, inner in value.items():
            yield f"{path}.{key}"
            yield from paths(inner, f"{path}.{key}")
    elif isinstance(value, list):
        for inner in value:
            yield from paths(inner, f"{path}[]")


def keys(question):
    with chdir(ROOT), redirect_stdout(io.StringIO()) as printed:
        assert app.main([*shlex.split(question), "--format", "json"]) == 0
    return paths(json.loads(printed.getvalue()))


def offered(topic):
    return {"names": names, "flags": flags, "links": link_fields}.get(topic, lambda: keys(topic))()


@pytest.mark.parametrize("topic", ["names", "flags", "links", *QUESTIONS])
def test_what_is_offered_is_what_was_promised(topic):
    promised = set(json.loads(PROMISES.read_text(encoding="utf-8"))[topic])
    now = set(offered(topic))
    broken = [old for old in promised - now if not any(extends(new, old) for new in now)]
    assert sorted(broken) == [], "a promise is broken"
    assert sorted(now - promised) == [], "make these private, or promise them"


def test_the_api_page_names_every_export():
    page = set(re.findall(r"\w+", (ROOT / "docs" / "api.md").read_text(encoding="utf-8")))
    topics = [getattr(oddsmith, name) for name in oddsmith.__all__]
    inner = [name for topic in topics if inspect.ismodule(topic) for name in topic.__all__]
    assert {*oddsmith.__all__, *inner} - page == set()


if __name__ == "__main__":
    old = json.loads(PROMISES.read_text(encoding="utf-8")) if PROMISES.exists() else {}
    new = {
        t: sorted({*old.get(t, ()), *offered(t)}) for t in ["names", "flags", "links", *QUESTIONS]
    }
    PROMISES.write_text(json.dumps(old | new, indent=1) + "\n", encoding="utf-8")
