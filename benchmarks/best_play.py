"""Best play beside Storm, each game in a fresh process, with building and compiling included.

    python benchmarks/best_play.py [--storm PYTHON] [--repeats N] [--large]

It needs stormpy, here or for the Python that --storm names. Storm runs with its default settings,
on a model of each game that was written by hand for it. --large also solves the reference games
that take longest, Yahtzee among them.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

from measuring import print_table, verdict

HERE = Path(__file__).parent
RACES = {
    "pig_solitaire": ({"target": 1500}, "min", "pig_solo", "G"),
    "red_black_counts": ({"each": 1000}, "max", "red_black", "N"),
}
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
result = stormpy.model_checking(model, formulas[0], only_initial_states=True)
value = result[model.initial_states[0]]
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
    results = {}
    for name, (params, goal, file, constant) in RACES.items():
        path, (size,) = str(HERE / "prism" / f"{file}.prism"), params.values()
        work = STORM.format(file=path, constant=f"{constant}={size}", goal=goal)
        storm = measured(options.storm, "import stormpy", work, options.repeats)
        results[f"{name}({size})"] = ours(name, params, goal, options.repeats), storm
    titles = ["Game", "Value", "Seconds", "MB", "Storm's value", "Seconds", "MB"]
    print_table(
        titles, [[name, *cells(own), *cells(storm)] for name, (own, storm) in results.items()]
    )
    for name, (own, storm) in results.items():
        assert abs(own[0] - storm[0]) < 1e-5 * own[0], f"the values of {name} differ"
        verdict(f"{name}, times as fast as Storm", storm[1] / own[1], at_least=2)
        verdict(f"{name}, share of Storm's memory", own[2] / storm[2], at_most=1)
    if options.large:
        print()
        print_table(titles[:4], [[name, *cells(ours(name, {}, "max"))] for name in LARGE])


if __name__ == "__main__":
    main()
