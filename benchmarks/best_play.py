"""Best play beside Storm, each game in a fresh process, with building and compiling included.

    python benchmarks/best_play.py [--storm PYTHON] [--repeats N] [--large]

It needs stormpy, here or for the Python that --storm names. Storm is given a model of each game
that was written by hand for it. It runs with its default method, and with the one that was the
quickest for that game among those that prove their error. The clock starts after the first import,
and both sides have their bytecode cached, as they do once installed. --large also solves the
reference games that take longest, Yahtzee among them.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from measuring import print_table, verdict

HERE = Path(__file__).parent
RACES = {
    "pig_solitaire": ({"target": 1500}, "min", "pig_solo", "G", "TOPOLOGICAL"),
    "red_black_counts": ({"each": 1000}, "max", "red_black", "N", "OPTIMISTIC_VALUE_ITERATION"),
}
DEFAULT_METHOD = "TOPOLOGICAL"
LARGE = ("risk_battle", "pig", "farkle_turn", "blackjack_one_deck", "yahtzee")

MEASURED = """
import json, resource, time
{imports}
start = time.process_time()
{work}
megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
print(json.dumps([value, time.process_time() - start, megabytes]))
"""
STORM = """
program = stormpy.parse_prism_program({file!r})
program, _ = stormpy.instantiate_constants(program, {constant!r})
formulas = stormpy.parse_properties('R{goal}=? [F "done"]', program)
model = stormpy.build_model(program, formulas)
settings = stormpy.environments.sound()
settings.solver().min_max().method = stormpy.environments.MinMaxMethod.{method}
result = stormpy.model_checking(model, formulas[0], only_initial_states=True, environment=settings)
value = result.get_value(model.initial_states[0])
"""


def measured(python, imports, work, repeats=1):
    """The value, the least CPU time, and the peak memory."""
    command = [python, "-c", MEASURED.format(imports=imports, work=work)]
    runs = [subprocess.check_output(command, cwd=HERE.parent, text=True) for _ in range(repeats)]
    return min((json.loads(run.splitlines()[-1]) for run in runs), key=lambda run: run[1])


def ours(name, params, goal, repeats=1):
    imports = "from oddsmith import best\nfrom tests.models.choices import games"
    work = f"value = best(games.{name}, {params!r}, goal={goal!r}).value"
    return measured(sys.executable, imports, work, repeats)


def cells(run):
    return [f"{run[0]:.9f}", f"{run[1]:.2f}", f"{run[2]:,.0f}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--storm", default=sys.executable)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--large", action="store_true")
    options = parser.parse_args()
    cache = tempfile.TemporaryDirectory()
    os.environ.update(PYTHONDONTWRITEBYTECODE="", PYTHONPYCACHEPREFIX=cache.name)
    ours("pig_solitaire", {"target": 200}, "min")
    rows, verdicts = [], []
    for name, (params, goal, file, constant, quickest) in RACES.items():
        path, (size,) = str(HERE / "prism" / f"{file}.prism"), params.values()
        own = ours(name, params, goal, options.repeats)
        rows.append([f"{name}({size})", *cells(own)])
        for method in dict.fromkeys([DEFAULT_METHOD, quickest]):
            work = STORM.format(file=path, constant=f"{constant}={size}", goal=goal, method=method)
            storm = measured(options.storm, "import stormpy", work, options.repeats)
            assert abs(own[0] - storm[0]) < 1e-5 * own[0], f"the values of {name} differ"
            peer = f"Storm ({method.lower().replace('_', ' ')})"
            rows.append([peer, *cells(storm)])
            verdicts.append((name, peer, storm[1] / own[1], own[2] / storm[2]))
    titles = ["Game", "Value", "Seconds", "MB"]
    print_table(titles, rows)
    for name, peer, speed, memory in verdicts:
        verdict(f"{name}, times as fast as {peer}", speed, at_least=2)
        verdict(f"{name}, share of the memory of {peer}", memory, at_most=1)
    if options.large:
        print()
        print_table(titles, [[name, *cells(ours(name, {}, "max"))] for name in LARGE])


if __name__ == "__main__":
    main()
