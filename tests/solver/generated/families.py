"""Builds whole programs from the grammars. Every decision is `pick(n)`, a number below n."""

import re
import textwrap
from dataclasses import dataclass, replace
from functools import partial

from tests.solver.generated import (
    arithmetic,
    attributes,
    calls,
    cards,
    effects,
    floats,
    hands,
    identity,
    labels,
    libraries,
    loops,
    mixtures,
    names,
    numpy_draws,
    operands,
    pipelines,
    pools,
    records,
    running,
    statements,
    thresholds,
)
from tests.solver.generated.grammar import Grower, mentions
from tests.solver.oracle import QUARTERS

_MODULES = (
    "array bisect builtins contextlib copy dataclasses functools heapq io itertools json logging "
    "math operator pickle random statistics struct sys types weakref"
)
_MEMBERS = {
    "collections": "Counter defaultdict deque namedtuple",
    "dataclasses": "dataclass field",
    "decimal": "Decimal",
    "enum": "IntEnum",
    "fractions": "Fraction",
    "oddsmith": "Dist",
}
IMPORTS = {name: f"import {name}" for name in _MODULES.split()} | {"np": "import numpy as np"}
IMPORTS |= {n: f"from {home} import {n}" for home in _MEMBERS for n in _MEMBERS[home].split()}

HANDLERS = [
    "try:\n{}\nexcept Exception as error:\n    return type(error).__name__",
    "try:\n{}\nexcept Exception:\n    return 'void'",
    "try:\n{}\nexcept (TypeError, AttributeError, ValueError):\n    return 'void'",
    "try:\n{}\nexcept (LookupError, ArithmeticError):\n    return 'void'",
    "try:\n{}\nfinally:\n    pass",
    "with contextlib.suppress(Exception):\n{}\nreturn 'void'",
    "try:\n{}\nexcept:\n    return 'void'",
]


@dataclass(frozen=True)
class Program:
    """`source` defines `model`, which the engine and the oracle both play."""

    source: str
    cuts: tuple = QUARTERS
    """All that `random()` is compared with."""
    one_turn: str = ""
    """For a loop with no bound, what the oracle plays in its place."""
    returns_text: bool = True

    def for_compiling(self):
        """The program with its results as they are, since `repr` does not compile."""
        source = self.source.replace("return repr(", "return (")
        return self if self.one_turn else replace(self, source=source, returns_text=False)


def some(pick, themes, count):
    return [themes[i] for i in sorted({pick(len(themes)) for _ in range(count)})]


def guarded(pick, body):
    """One body in three gets a `try` round all of it, or round its last statements."""
    if pick(3):
        return body
    # A bare `except` would catch the end of a game that `require` throws out.
    handler = HANDLERS[pick(len(HANDLERS) - ("require" in body))]
    starts = [found.start() for found in re.finditer(r"(?m)^(?!el(se|if)|except|finally)\w", body)]
    at = starts[pick(len(starts))] if pick(2) else 0
    return body[:at] + handler.format(textwrap.indent(body[at:], "    "))


def restyled(pick, source):
    """Half of the programs that could, draw from the `random` module."""
    if re.search(r"\brng = (np|random)", source):
        return source.replace("def model(rng)", "def model()")
    if re.search(r"rng\.(require|draw|pool|deal)|\brng =|= rng$", source, re.M) or not pick(2):
        return source
    source = re.sub(r"\brng, |, rng\b(?!\.)|(?<=\()rng(?=\))", "", source)
    return re.sub(r"\brng\b", "random", source)


def finished(grower, text, library):
    return grower.module(restyled(grower.pick, grower.module(text, library)), IMPORTS)


def statement_program(pick):
    """Mutation, aliases, helpers, closures, classes, early exits and exceptions."""
    grammar = statements
    themes = [grammar.CORE, *some(pick, grammar.THEMES, 3)]
    text = ""
    if pick(2):
        grower = Grower(pick, *themes, draws=2)
        body = grower.fill("$block\nreturn $int", depth=1)
        text = grower.function("helper", ["rng", "a", "xs"], body, grammar.STARTS) + "\n"
        themes.append(grammar.CALLS)
    grower = Grower(pick, *themes, draws=4)
    body = grower.fill("$statement\n" * (1 + pick(3)) + "$drawing\n" + "$statement\n" * pick(4))
    used = [name for name in grammar.STARTS if mentions(body, name) and name in grammar.SHOWN]
    shown = [grammar.SHOWN[name] for name in used if pick(4) != 3]
    body += f"return repr(({', '.join(shown)},))" if shown else grower.fill("return $int")
    text += grower.function("model", ["rng"], guarded(pick, body), grammar.STARTS)
    return Program(finished(grower, text, grammar.LIBRARY))


def game_program(grammar, bases, pick):
    """One `$game`, below its `$preamble`, from a theme of each base and one of the grammar."""
    grammars = [*bases, grammar]
    themes = [theme for each in grammars for theme in some(pick, each.THEMES, 1)]
    grower = Grower(pick, *themes)
    starts = {name: start for each in grammars for name, start in each.STARTS.items()}
    library = {name: text for each in grammars for name, text in each.LIBRARY.items()}
    text = grower.grow("preamble") + "\n" if "preamble" in grower.rules else ""
    text += grower.function("model", ["rng"], guarded(pick, grower.grow("game")), starts)
    cuts = (0, *map(eval, grower.rules["cut"]), 1) if "cut" in grower.rules else QUARTERS
    return Program(finished(grower, text, library), tuple(sorted(set(cuts))))


def loop_program(pick):
    """A loop with no bound, and one turn of it for the oracle to chain."""
    grower = Grower(pick, loops.RULES, draws=3)
    start, going = grower.fill(loops.START), grower.grow("going")
    turn = textwrap.indent(grower.fill("$move\n" + "$statement\n" * pick(3) + "$exit"), " " * 8)
    parts = {"start": start, "going": going, "turn": turn, "result": grower.grow("result")}
    source = finished(grower, loops.WHOLE.format(**parts), loops.LIBRARY)
    return Program(source, one_turn=grower.module(loops.ONE_TURN.format(**parts), loops.LIBRARY))


def _games(bases, *grammars):
    return {g.__name__.rpartition(".")[2]: partial(game_program, g, bases) for g in grammars}


FAMILIES = {
    "statements": statement_program,
    "loops": loop_program,
    **_games([], cards, arithmetic, numpy_draws, thresholds, records, labels, attributes, calls),
    **_games([], pools, pipelines, mixtures),
    **_games([hands], operands, libraries, names, effects, running, identity, floats),
}
