"""Turns text into a user's file, so that tests can hold whole modules."""

import textwrap

import pytest

from oddsmith import exact, simulate
from oddsmith.script.function.loading import load_model


def write(folder, text, name="game.py"):
    path = folder / name
    path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def load(folder, text):
    """The function `game` of a file game.py with that text."""
    return load_model(f"{write(folder, text)}:game").function


def simulated(model, params=None):
    return simulate(model, params, trials=900, seed=1, engine="python")


in_both_engines = pytest.mark.parametrize("engine", [simulated, exact])


def counts(model, params=None, trials=300):
    return simulate(model, params, trials=trials, seed=1, engine="python").counts
