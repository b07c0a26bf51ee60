"""Holds the exact engine against the path enumerator on COUNT different programs."""

import argparse
import sys
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

from tests.solver.generated.families import FAMILIES
from tests.solver.generated.shrinking import shrunk
from tests.solver.generated.trials import trials
from tests.solver.generated.verdict import FAULTS, NATIVE, RESULTS


def parsed(arguments):
    parser = argparse.ArgumentParser("python -m tests.solver.generated", description=__doc__)
    parser.add_argument("start", type=int, metavar="START", help="the first program's seed")
    parser.add_argument("count", type=int, metavar="COUNT")
    parser.add_argument("--family", action="append", choices=FAMILIES, help="only this family")
    parser.add_argument(
        "--show", type=int, default=3, metavar="N", help="shrink and print N faults a family (3)"
    )
    parser.add_argument(
        "--native", action="store_const", const=NATIVE, help="explore in machine code, or refuse"
    )
    parser.add_argument("--out", type=Path, help="a folder for every fault and refusal")
    return parser.parse_args(arguments)


def print_counts(rows):
    columns = (*RESULTS, "raising")
    print(f"{'family':12}", *(f"{column:>11}" for column in (*columns, "CPU ms each")))
    for family, row in (*sorted(rows.items()), ("all", sum(rows.values(), Counter()))):
        each = 1000 * row["seconds"] / max(1, sum(row[result] for result in RESULTS))
        print(f"{family:12}", *(f"{row[column]:11,}" for column in columns), f"{each:11.1f}")
    print("raising: of those, the programs that raise in plain Python on some path")


def main(arguments=None):
    options = parsed(arguments)
    numbers = range(options.start, options.start + options.count)
    rows, faults, clock = defaultdict(Counter), Counter(), time.process_time()
    with tempfile.TemporaryDirectory() as scratch:
        families = options.family or list(FAMILIES)
        for trial in trials(numbers, Path(scratch), families, options.native):
            spent = time.process_time() - clock
            raising = int(bool(trial.expected.errors))
            rows[trial.family].update({trial.result: 1, "raising": raising, "seconds": spent})
            if trial.result in FAULTS:
                faults[trial.family] += 1
                if faults[trial.family] <= options.show:
                    trial = shrunk(trial, Path(scratch))
                    print(trial.listing(), flush=True)
            if options.out and trial.result != "agrees":
                folder = options.out / trial.result.replace(" ", "_")
                folder.mkdir(parents=True, exist_ok=True)
                (folder / f"{trial.name}.py").write_text(trial.script(), encoding="utf-8")
            clock = time.process_time()
    print_counts(rows)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
