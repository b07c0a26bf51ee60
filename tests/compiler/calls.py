"""Calls every entry of the compiler's library on operands of many kinds, in both tiers.

The forms are read from the registry, so a new entry is tried without being listed here. Run
`python -m tests.compiler.calls START COUNT [TEXT]` for more, on the forms that contain TEXT.
"""

import inspect
import random
import sys
import warnings
from collections import Counter, deque
from contextlib import suppress
from functools import cache
from unittest import mock

import numpy as np

from oddsmith.compiler import NotCompilable
from oddsmith.compiler.library.registry import METHODS, REPLACEMENTS
from tests.compiler.snippets import model_of, module_of
from tests.compiler.tiers import agree

NUMBERS = [
    *("n", "n", "n - 2", "0", "1", "2", "-1", "n > 1", "True", "n / 2", "1.5 - n", "2.0", "-0.0"),
    *("np.arange(4)[n]", "np.arange(4)[n] - 2", "np.arange(4)[n] / 2", "np.arange(4)[n] > 1"),
    *("2**53 + n", "2**62 + n", "n or 0.5", "n or None", "None", "math.inf"),
]
TEXTS = ["'ab'", "'0123'[n]", "['', 'a', ' a b', 'A1'][n]", "np.array(['a', 'bc'])[n % 2]"]
ARRAYS = [
    *("np.array([2, n, 1])", "np.array([n - 2, 0, 3])", "np.array([0.5, n, -1.5])", "np.arange(n)"),
    *("np.array([2, n, 1]) > 1", "np.array([n])", "np.array(['a', '12'[n % 2], 'bc'])"),
    *("np.array([[1, n, 0], [2, 1, 1]])", "np.array([[0.5, n], [2, 1]])", "np.array([[n], [1]])"),
    *("np.array([[1, n, 0], [2, 1, 1]]) > 1", "np.array([2**62, n, 2**62])"),
]
CONTAINERS = [
    *("[2, n, 1]", "[1, n, 1.0]", "[n > 1, True, False]", "[0.5, n / 2, -0.0]", "[1] * n", "[n]"),
    *("[True, n, 1]", "['b', 'abc'[n % 3]]", "[(1, n), (0, 2)]", "[[1, n, 0], [2, 1, 1]]", "()"),
    *("(n, 1)", "(2, n, 0.5)", "(n,)", "range(n)", "range(3, n - 2, -1)", "{1, n}", "{2.0, n / 2}"),
    *("frozenset([n, 2])", "{1: n, n: 2}", "{'a': n, 'b': 0.5}", "Counter([1, n, 1])"),
    *("Counter({1: n - 2, 2: 1})", "defaultdict(int, {1: n})", "deque([1, n, 2])"),
    *("deque([1, n], 2)", "{1: n, n: 2}.keys()", "{1: n, 2: 2}.values()", "iter([2, n, 1])"),
    "list(np.array([2, n, 1]))",
]
FUNCTIONS = ["abs", "int", "float", "bool", "operator.sub", "lambda *all: -all[0]"]
KINDS = [NUMBERS, NUMBERS, NUMBERS, ARRAYS, ARRAYS, CONTAINERS, CONTAINERS, TEXTS, FUNCTIONS]

_MODULES = (
    "copy",
    "statistics",
    "heapq",
    "bisect",
    "functools",
    "itertools",
    "operator",
    "math",
    "np",
)
_SIGNS = ("+", "-", "*", "/", "//", "%", "**", "&", "|", "^", "<<", ">>")
_TESTS = ("==", "!=", "<", ">=", "in", "and", "if n > 1 else")
_OPERATORS = [
    *(f"r = x {sign} y" for sign in (*_SIGNS, *_TESTS)),
    *(f"r = x; r {sign}= y" for sign in _SIGNS),
    *("r = -x", "r = +x", "r = ~x", "r = not x", "r = x[y]", "r = x[y:z]", "r = x[::y]"),
    *("r = x[y, z]", "r = x[:, y]", "r = x[y] = z", "r = x[y:] = z", "r = x[::2] = y"),
    *("r = x; x[y] += z", "r = x; del x[y]", "r = x; del x[y:z]", "r, *_ = x", "r = [*x, y]"),
    *("r = f'{x}'", "r = f'{x:>4}'", "r = '%s %d' % (x, y)", "r = {x: 1, y: 2}", "r = {x, y}"),
]
_BUILT_IN = "abs int float bool str len min max round range list tuple set dict pow divmod"
_WIDE = {np.dtype(kind) for kind in (int, float, bool)}


@cache
def names():
    return vars(module_of(""))


def _calls(spelling, ours, first=0):
    """The ways to call something, with the operands from `first` on."""
    free = "xyz"[first:]
    ways = [list(free[:count]) for count in range(1 - first, len(free) + 1)]
    if inspect.isfunction(ours):
        parts = inspect.signature(ours).parameters
        if not any(part.kind is part.VAR_POSITIONAL for part in parts.values()):
            most = sum(part.kind < part.VAR_POSITIONAL for part in parts.values())
            ways = [way for way in ways if first + len(way) <= most]
        for word, part in parts.items():
            if part.default is not part.empty:
                ways += [[*free[:count], f"{word}=z"] for count in range(1 - first, len(free))]
    return [f"r = {spelling}({', '.join(way)})" for way in ways]


@cache
def forms():
    """Statements that make `r` of the operands `x`, `y` and `z`."""
    spaces = {f"{module}.": vars(names()[module]) for module in _MODULES}
    spaces[""] = names()["__builtins__"] | {
        w: names()[w] for w in ("Counter", "defaultdict", "deque")
    }
    found = [*_OPERATORS, *(form for word in _BUILT_IN.split() for form in _calls(word, None))]
    left = dict(REPLACEMENTS)
    for prefix, space in reversed(spaces.items()):
        for word, value in list(space.items()):
            if id(value) in left and not word.startswith("_"):
                found += _calls(prefix + word, left.pop(id(value)))
    for kind, ours in METHODS.items():
        for word in () if kind.__module__.startswith("oddsmith") else dir(ours):
            if hasattr(kind, word) and not word.startswith("_"):
                found += [f"r = x.{word}", *_calls(f"x.{word}", getattr(ours, word), 1)]
    found += ["r = x.T", "r = x.flatten()"]
    found += [f"r = x.{word}(axis=y)" for word in ("sum", "mean", "min", "any", "argmax")]
    harmless = [form for form in found if not any(w in form for w in ("print", "input", "hash"))]
    return sorted(set(harmless))


def probe(name, value):
    """Lines that list the value of a variable, with its types at every depth."""
    if value is None:
        return [f"kinds.append(int({name} is None))"]
    if isinstance(value, str):
        return [f"texts.append({name})"]
    if isinstance(value, int | float | np.generic):
        kinds = ("bool", "int", "float", "np.generic")
        code = " + ".join(f"{2**i} * isinstance({name}, {kind})" for i, kind in enumerate(kinds))
        return [
            f"kinds.append({code} + 16 * int(math.copysign(1, {name})))",
            f"values.append({name})",
        ]
    item, lines = f"{name}_", []
    if isinstance(value, tuple) and len(set(map(type, value))) > 1:
        for place, part in enumerate(value):
            lines += [f"{item}{place} = {name}[{place}]", *probe(f"{item}{place}", part)]
        return [*lines, f"kinds.append(len({name}))"]
    kinds = ("list", "tuple", "np.ndarray", "set", "dict", "Counter")
    code = " + ".join(f"{2**i} * isinstance({name}, {kind})" for i, kind in enumerate(kinds))
    if isinstance(value, dict):
        name, value = f"{name}.items()", value.items()
    elif isinstance(value, set | frozenset):
        name = f"sorted({name})"
    inner = probe(item, next(iter(value), 0))
    return [f"kinds.append({code})", f"for {item} in {name}:", *(f"    {line}" for line in inner)]


def _change(value):
    """A line that changes `r`, and so any operand of which it is a view or an alias."""
    if isinstance(value, np.ndarray) and value.ndim > 1:
        return "r[0][0] = not r[0][0]"
    if isinstance(value, np.ndarray):
        return "r[0] = not r[0]"
    return "r.clear()" if isinstance(value, list | deque | dict | set) else "pass"


def _is_narrow(value):
    dtype = getattr(value, "dtype", None)
    return isinstance(dtype, np.dtype) and dtype not in _WIDE and dtype.kind != "U"


@cache
def _code(line):
    return compile(line, "", "exec")


def _runs(lines, numbers=(3, 2, 1, 0)):
    """The variables after some lines, for each `n` for which they do not raise."""
    found = []
    for n in numbers:
        space = names() | {"n": n}
        try:
            for line in lines:
                exec(_code(line), space)
        except Exception:
            continue
        found.append(space)
    return found


def _lines(form, rng):
    used = [word for word in "xyz" if word in _code(form).co_names]
    operands = [rng.choice(rng.choice(KINDS)) for _ in used]
    endless = ("*", "<<", "np.", "math.", "itertools", "pow", "round", "range", "zfill", "heapq")
    if any("2**" in operand for operand in operands) and any(word in form for word in endless):
        is_safe = form in ("r = x * y", "r = x; r *= y") and not {*operands} & {*CONTAINERS, *TEXTS}
        operands = [o if is_safe else o.replace("2**", "2 + 0 * ") for o in operands]
    return [*(f"{word} = {operand}" for word, operand in zip(used, operands, strict=True)), form]


def program(seed, among=""):
    """The text of a model, and whether NumPy gives it a type that compiled code lacks."""
    rng, chosen = random.Random(seed), [form for form in forms() if among in form]
    form, may_raise = chosen[seed % len(chosen)], rng.random() < 0.25
    while not _runs(lines := _lines(form, rng), [rng.randrange(4)]):
        if may_raise:
            return "\n".join(["n = rng.randrange(4)", *lines, "return n"]), False
        if rng.random() < 0.004:  # this form may take no operands at all
            form = rng.choice(chosen)
    runs = _runs(lines)
    if hasattr(runs[0]["r"], "__next__"):
        lines.append("r = list(itertools.islice(r, 7))")
        runs = _runs(lines) or [{"r": []}]
    for word in "rxyz":
        value = runs[0].get(word, len)
        if not callable(value) and not hasattr(value, "__next__"):
            with suppress(TypeError):
                lines += [*probe(word, value), *[_change(value)] * (word == "r" and seed % 3 == 0)]
    start = ["n, kinds, values, texts = rng.randrange(4), [0], [0], ['']"]
    text = "\n".join([*start, *lines, "return n, kinds, values, texts"])
    return text, len(runs) == 4 and all(_is_narrow(run["r"]) for run in runs)


def verdict(seed, among=""):
    """Gives "agrees", "handed back" or "refused", and fails if the tiers differ."""
    first_only = mock.patch("oddsmith.compiler.with_all_obstacles", lambda *parts: parts[-1])
    with warnings.catch_warnings(action="ignore"), first_only:
        text, is_narrow = program(seed, among)
        try:
            tally = agree(model_of(text), trials=24, hands_back=None)
            assert tally.handed_back == 24 or not is_narrow, "NumPy gives a narrow type"
        except NotCompilable:
            return "refused"
        except Exception as error:
            error.add_note(f"Seed {seed}:\n{text}")
            raise
    return "handed back" if tally.handed_back == 24 else "agrees"


if __name__ == "__main__":
    start, count, *among = sys.argv[1:]
    counts = Counter()
    for seed in range(int(start), int(start) + int(count)):
        try:
            counts[verdict(seed, *among)] += 1
        except Exception as error:
            counts["wrong"] += 1
            print(repr(error), *getattr(error, "__notes__", ()), "", sep="\n", flush=True)
    print(dict(counts))
    sys.exit(bool(counts["wrong"]))
