"""Holds the exact engine against the oracle on one program."""

import hashlib
import importlib.util
import io
import warnings
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import dataclass, field
from unittest import mock

import oddsmith as odds
from oddsmith.dist import solved as dist_of
from oddsmith.model.outcomes import as_outcome
from oddsmith.model.reading import read_model
from oddsmith.solver.explore import builtin_draws
from oddsmith.solver.native.odds import game_odds
from oddsmith.solver.paths.budget import Budget
from oddsmith.solver.paths.signals import Overrun, Unexplored
from oddsmith.solver.shortcuts import bulk, tallies
from oddsmith.solver.shortcuts.catalog import Shortcuts
from oddsmith.solver.shortcuts.face_down import piles, rolls
from oddsmith.solver.shortcuts.trays import filling, tables, tray
from tests.solver.oracle import NEVER, RAISED, endings, every_path
from tests.solver.oracle_numpy import NumpyReplay

FAULTS = ("wrong", "false error")
RESULTS = ("agrees", "refused", *FAULTS)

# The engine keeps some shortcuts for models too large for the oracle. These force them on.
_LARGE = [
    (builtin_draws, {"_FEW_ORDERS": 0, "_FEW_HANDS": 0}),
    (rolls, {"_FEW_ORDERS": 0, "_FEW_ROLLS": 0}),
    (piles, {"_FEW_HANDS": 0}),
    (bulk, {"_FEW_GAMES": 1, "_WORTH_IT": 0}),
    (tallies, {"_FEWEST_FOR_ARRAYS": 0}),
]
IN_TRAYS = "large, in trays"
NATIVE = "native"
WAYS = {
    "floats": [],
    "fractions": [],
    "large": _LARGE,
    "large, in classes": [*_LARGE, (builtin_draws, {"_FEWEST_FOR_CLASSES": 0})],
    IN_TRAYS: [
        *_LARGE,
        (filling, {"_FEW_LISTS": 0}),
        (tray, {"_FEW_BEST": 0}),
        (tables, {"_FEW_CASES": 1}),
    ],
}


@dataclass(frozen=True)
class Expected:
    """The odds of each outcome, and the names of the errors that some games raise."""

    odds: dict
    errors: set = field(default_factory=set)


@contextmanager
def quietly():
    with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
        yield


def expected_of(program, limit=1000):
    """What the oracle makes of a program. Raises TooManyPaths."""
    names, errors = {}, set()

    def play(rng):
        names.update(random=rng, np=NumpyReplay(rng))
        result = names["model"](*[rng][: names["model"].__code__.co_argcount])
        return result if program.returns_text else as_outcome(result)

    def moves(state):
        if state[0] != "playing":
            return None
        return every_path(lambda rng: names["turn"](rng, *state[1:]), limit, errors=errors)

    with quietly():
        exec(program.one_turn or program.source, names)
        if program.one_turn:
            return Expected(endings(moves, names["START"]), errors)
        return Expected(every_path(play, limit, cuts=program.cuts, errors=errors), errors)


@contextmanager
def loaded(source, folder):
    """The function `model`, imported from a real file as a user's would be."""
    path = folder / f"program_{hashlib.sha256(source.encode()).hexdigest()[:16]}.py"
    path.write_text(source)
    module = importlib.util.module_from_spec(importlib.util.spec_from_file_location("game", path))
    with quietly():
        exec(compile(source, path, "exec"), vars(module))
    try:
        yield module.model
    finally:
        path.unlink()


def natively(model, params=None, work=None):
    """The answer from machine code, which the engine would keep for a larger game."""
    try:
        with quietly():
            slices = game_odds(
                read_model(model, params), 1e-12, Budget(None, 20, work), Shortcuts()
            )
            found = next(filter(None, slices))
    except (Unexplored, Overrun) as why:
        raise odds.TooLargeError(str(why)) from None
    return dist_of(found.outcomes, missing=found.missing, never_ends=found.never_ends)


def solved(model, way):
    """The engine's answer, in one of the `WAYS`."""
    if way == NATIVE:
        return natively(model)
    with quietly(), ExitStack() as patches:
        for module, values in WAYS[way]:
            patches.enter_context(mock.patch.multiple(module, **values))
        return odds.exact(model, fractions=way == "fractions", timeout=20, audit=False)


def judge(model, expected, way):
    """Gives one of the `RESULTS`, and the reason."""
    try:
        dist = solved(model, way)
    except odds.OddsmithError as error:
        return _judge_error(error, expected)
    except Exception as error:
        return "false error", f"crash: {error!r}"
    if not expected.odds or expected.odds.get(RAISED, 0) > dist.missing:
        return "wrong", f"lost error: Python gives {sorted(expected.errors) or 'no game'}"
    if dist.missing > 1e-12:
        return "wrong", f"odds: {dist.missing} is missing"
    found = dict(dist) | ({NEVER: dist.never_ends} if dist.never_ends else {})
    if way == NATIVE:  # the oracle has its own copy of each class
        named = {repr(outcome): outcome for outcome in expected.odds}
        found = {named.get(repr(outcome), outcome): p for outcome, p in found.items()}
    for outcome in {**found, **expected.odds}:
        p, q = found.get(outcome, 0), expected.odds.get(outcome, 0)
        rounding = 0 if way == "fractions" and q > 1e-9 else min(1e-11, q * 1e-6)
        if abs(p - q) > dist.missing + rounding or (p and not q):
            return "wrong", f"odds: {outcome!r} has {float(p)}, and should have {float(q)}"
    return "agrees", ""


def _judge_error(error, expected):
    """An error with a cause says that the model raised it. Any other is a refusal."""
    if isinstance(error, odds.ModelError):
        if not expected.odds or type(error.__cause__).__name__ in expected.errors:
            return "agrees", str(error)
        if isinstance(error.__cause__, Exception):
            return "false error", f"{type(error.__cause__).__name__}: {error}"
    return "refused", str(error)
