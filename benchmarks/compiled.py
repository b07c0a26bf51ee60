"""The sampler's two tiers on one core, against a plain CPython loop and against C.

The CPython loop only calls the model with a `random.Random`; the tiers also count the outcomes.
Compile time is given apart. The C programs, in c/, need gcc.
"""

import json
import random
import runpy
import subprocess
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path

from measuring import best_time, geometric_mean, print_table, verdict

import oddsmith as odds
from oddsmith.compiler import NotCompilable, compile_model
from oddsmith.model.reading import read_model
from oddsmith.model.rng.stream import StreamRng

HERE = Path(__file__).parent
MODELS = HERE.parent / "tests" / "models"
SECONDS = 0.08  # for one timing
ROUNDS = 5
FALLBACK_SECONDS = 1.0  # the plain loop's time for the trials that a fallback is timed on


def each_time(*runners):
    """The seconds for one trial of each `run(trials)`. They take turns, so they share any noise."""
    sizes = []
    for run in runners:
        trials = 200
        while (seconds := seconds_of(run, trials)) < SECONDS / 4:
            trials *= 4
        sizes.append(int(trials * SECONDS / seconds))
    rounds = [
        [seconds_of(run, n) / n for run, n in zip(runners, sizes, strict=True)]
        for _ in range(ROUNDS)
    ]
    return [min(times) for times in zip(*rounds, strict=True)]


def seconds_of(run, trials):
    return run(trials)[0] if isinstance(run, InC) else best_time(partial(run, trials), 1)


def plain_loop(function, trials):
    rng = random.Random(1)
    for _ in range(trials):
        function(rng)


def timed_compile(model, **start):
    began = time.process_time()
    try:
        kernel = compile_model(model, **start)
    except NotCompilable:
        kernel = None
    return kernel, time.process_time() - began


class InC:
    """A program of c/, which times itself and counts outcomes on the stream of seed 1."""

    def __init__(self, name, folder):
        self.program = Path(folder) / name
        subprocess.run(["gcc", "-O3", HERE / "c" / f"{name}.c", "-o", self.program], check=True)

    def __call__(self, trials):
        command = [self.program, *map(str, (trials, *StreamRng(1).state))]
        seconds, *counts = subprocess.check_output(command).split()
        return float(seconds), Counter(dict(enumerate(map(int, counts))))


def nanoseconds(seconds):
    return f"{seconds * 1e9:,.1f}" if seconds < 1e-7 else f"{seconds * 1e9:,.0f}"


def against_c():
    turn = runpy.run_path(str(HERE.parent / "examples" / "eurobusiness.py"))["turn"]
    hand = runpy.run_path(str(MODELS / "with_modules.py"))["unpaired_cards"]
    walker, walker_time = timed_compile(read_model(turn, takes_state=True), start=1)
    dealer, dealer_time = timed_compile(read_model(hand))

    def turns(trials):
        rng, field = random.Random(1), 1
        for _ in range(trials):
            field = turn(rng, field)

    def hands(trials):
        for _ in range(trials):
            hand()

    def walk(trials):
        return walker.walk(StreamRng(1), trials, 1, None).counts

    def deal(trials):
        return dealer.play(StreamRng(1), trials, None).counts

    rows, ratios = [], []
    for name, loop, run, compiling in (
        ("eurobusiness", turns, walk, walker_time),
        ("unpaired_cards", hands, deal, dealer_time),
    ):
        with tempfile.TemporaryDirectory() as folder:
            in_c = InC(name, folder)
            assert in_c(100_000)[1] == Counter(run(100_000)), "C must play the very same games"
            python, ours, c = each_time(loop, run, in_c)
        ratios.append((python / ours, ours / c))
        figures = (f"{python / ours:.0f}", f"{ours / c:.2f}", f"{compiling:.2f}")
        rows.append((name, *map(nanoseconds, (python, ours, c)), *figures))
    titles = ("CPython, ns", "compiled, ns", "C, ns", "times CPython", "time over C", "compile, s")
    print_table(("model", *titles), rows)
    return ratios


def fallback_ratio(function, trials):
    """A whole `simulate` in the interpreter, start-up included, over the plain loop."""
    ours = partial(odds.simulate, function, trials=trials, seed=1, workers=1, engine="python")
    plain = partial(plain_loop, function, trials)
    times = [(best_time(ours, 1), best_time(plain, 1)) for _ in range(2)]
    return min(pair[0] for pair in times) / min(pair[1] for pair in times)


def reference_models():
    functions = runpy.run_path(str(MODELS / "with_rng.py"))
    rows, speedups, fallbacks, compiled = [], [], [], 0
    for name in json.loads((MODELS / "answers.json").read_text()):
        if (function := functions.get(name)) is None:
            continue
        kernel, compiling = timed_compile(read_model(function))

        def play(trials, kernel=kernel):
            kernel.play(StreamRng(1), trials, None)

        python, *ours = each_time(partial(plain_loop, function), *([play] if kernel else []))
        fallback = fallback_ratio(function, int(FALLBACK_SECONDS / python))
        ours = ours[0] if kernel else python * fallback
        compiled += kernel is not None
        speedups.append(python / ours)
        fallbacks.append(fallback)
        figures = (f"{python / ours:.0f}", f"{compiling:.2f}", f"{fallback:.2f}")
        rows.append((name, nanoseconds(python), nanoseconds(ours), *figures))
    titles = ("CPython, ns", "oddsmith, ns", "times CPython", "compile, s", "fallback over CPython")
    print_table(("model", *titles), rows)
    return compiled, speedups, fallbacks


if __name__ == "__main__":
    turn_ratios, hand_ratios = against_c()
    compiled, speedups, fallbacks = reference_models()
    verdict("a Eurobusiness turn, time over C", turn_ratios[1], at_most=1.3)
    verdict("a Eurobusiness turn, times CPython", turn_ratios[0], at_least=80)
    verdict("unpaired_cards, time over C", hand_ratios[1], at_most=2)
    verdict("unpaired_cards, times CPython", hand_ratios[0], at_least=50)
    verdict(f"models that compile, of {len(speedups)}", compiled, at_least=15)
    verdict("geometric mean, times CPython", geometric_mean(speedups), at_least=80)
    verdict("the slowest fallback, time over CPython", max(fallbacks), at_most=1.2)
