"""Times 22 dice and card questions in oddsmith and in icepool.

Needs Python 3.12 or later and icepool. Each timing is CPU time in a fresh process, after both
libraries and all that they load on demand have been imported. Everything else counts, including
analysing a model and the audit. Two processes run at a time.

Each ratio is the lowest of several runs. What takes icepool over three seconds is timed only in
the first, which keeps the whole to a few minutes.
"""

import argparse
import gc
import importlib
import json
import os
import pkgutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from measuring import geometric_mean, print_table, verdict

QUESTIONS = json.loads((Path(__file__).parent.parent / "tests/reference/dice.json").read_text())
TARGETS = {"floats": 15, "fractions": 4}
NOTICED, LONG = 0.1, 3  # seconds


def import_everything():
    for name in ("numpy.random", "flint", "lark", "psutil"):
        importlib.import_module(name)
    for part in ("dist", "markov", "model", "solver", "chain", "notation"):
        package = importlib.import_module(f"oddsmith.{part}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            importlib.import_module(module.name)


def answer_here(side, name):
    if side == "icepool":
        ask, arguments = getattr(importlib.import_module("dice_icepool"), name), ()
    else:
        import_everything()
        ask = getattr(importlib.import_module("dice_questions"), name)
        arguments = (side == "fractions",)
    gc.collect()  # or the imports may leave a full collection to fall inside the timing
    start = time.process_time()
    answer = ask(*arguments)
    print(json.dumps([time.process_time() - start, float(answer)]))


def seconds(side, name):
    command = [sys.executable, __file__, "--one", side, name]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}
    printed = subprocess.run(command, stdout=subprocess.PIPE, env=environment, check=True)
    taken, answer = json.loads(printed.stdout)
    if abs(answer / QUESTIONS[name]["answer"] - 1) > 1e-10:
        sys.exit(f"{side} gave {answer} for {name}, not {QUESTIONS[name]['answer']}.")
    return taken


def timed(name, runs):
    """Each side's seconds in each run."""
    times = {side: [] for side in ("icepool", *TARGETS)}
    for _ in range(runs):
        for side, taken in times.items():
            is_long = side == "icepool" and taken and taken[0] > LONG
            taken.append(taken[0] if is_long else seconds(side, name))
    return times


def gains(times, side):
    """How many times faster that side was in each run."""
    return [theirs / ours for theirs, ours in zip(times["icepool"], times[side], strict=True)]


def row(name, times):
    cells = {side: f"{1000 * median(taken):,.1f}" for side, taken in times.items()}
    ours = [cell for side in TARGETS for cell in (cells[side], f"{min(gains(times, side)):,.2f}")]
    return [name, cells["icepool"], *ours]


def main(names, runs):
    with ThreadPoolExecutor(2) as pair:
        timings = list(pair.map(lambda name: timed(name, runs), names))
    titles = ["Question", "icepool, ms", "Floats, ms", "Faster by", "Fractions, ms", "Faster by"]
    print_table(titles, map(row, names, timings))
    print(f"Times are medians, and ratios the lowest, of {runs} runs.\n")
    for side, target in TARGETS.items():
        by_run = zip(*(gains(times, side) for times in timings), strict=True)
        means = list(map(geometric_mean, by_run))
        print(f"- In {side}, each run's geometric mean:", ", ".join(f"{x:,.2f}" for x in means))
        verdict(f"In {side}, the lowest", min(means), at_least=target)
        if slow := [min(gains(t, side)) for t in timings if median(t["icepool"]) > NOTICED]:
            verdict(f"In {side}, worst where icepool takes over {NOTICED} s", min(slow), at_least=1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="QUESTION", help="time only these")
    parser.add_argument("--runs", type=int, default=3, help="how many runs (3)")
    parser.add_argument("--one", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in QUESTIONS]:
        parser.error(f"there is no question {unknown[0]}. Choose from {', '.join(QUESTIONS)}.")
    if options.one:
        answer_here(*options.one)
    else:
        main(options.names or list(QUESTIONS), max(1, options.runs))
