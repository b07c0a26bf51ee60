"""The exact engine on games with many states: its answers, its memory and its speed.

Each figure is the first call of `exact` in a new process, so loading the engine, compiling and the
audit are all in it. The peer is the first release, which explored only in Python; it is taken
from the git history, and the games are scaled until it needs about a minute.

    python benchmarks/large_games.py [answers] [release] [growth]
"""

import json
import os
import subprocess
import sys
import tarfile
import tempfile
from io import BytesIO
from pathlib import Path

from measuring import print_table, verdict

ROOT = Path(__file__).parent.parent
MODELS = ROOT / "tests" / "models"
FIRST_RELEASE = "d3b036d"
SCALED = {  # a name in capitals is one of the module's constants
    "goose": {"HOME": 30},
    "risk_inline": {"attackers": 210, "defenders": 238},
    "three_gamblers": {"a": 430, "b": 570, "c": 720},
    "long_fight": {"hero_hp": 150, "troll_hp": 142},
}
ARMIES = (1400, 4480)

_CHILD = """
import json, resource, sys, time
import large, oddsmith

name, settings = sys.argv[1], json.loads(sys.argv[2])
vars(large).update({key: settings.pop(key) for key in list(settings) if key.isupper()})
start = time.process_time()
try:
    found = oddsmith.exact(getattr(large, name), settings, max_states=10**8)
except oddsmith.TooLargeError:
    found = {}
seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
odds = {repr(outcome): p for outcome, p in found.items()}
megabytes = peak / (2**20 if sys.platform == "darwin" else 2**10)
print(json.dumps([odds, found.states if odds else 0, seconds, megabytes]))
"""


def solved(name, settings, source=ROOT / "src"):
    """The odds (none, if it gave up), the states, the CPU seconds and the peak megabytes."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (source, MODELS)))}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    environment["OPENBLAS_NUM_THREADS"] = "1"  # a thread that waits would count as CPU time
    command = [sys.executable, "-c", _CHILD, name, json.dumps(settings)]
    return json.loads(subprocess.check_output(command, env=environment))


def error(found, expected):
    return max((abs(found.get(outcome, 0) - p) for outcome, p in expected.items()), default=0)


def answers():
    rows = []
    for name, reference in json.loads((MODELS / "large.json").read_text()).items():
        odds, states, seconds, peak = solved(name, {})
        assert error(odds, reference["p"]) < 1e-9, name
        rows.append((f"`{name}`", f"{states:,}", f"{seconds:.2f}", round(peak)))
    print_table(("Game", "States", "CPU s", "Peak MB"), rows)
    verdict("the most memory, in MB", max(row[-1] for row in rows), at_most=1024)


def release():
    archive = subprocess.check_output(["git", "archive", FIRST_RELEASE, "src"], cwd=ROOT)
    rows, ratios = [], []
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
        for name, settings in SCALED.items():
            expected, _, before, _ = solved(name, settings, Path(folder) / "src")
            runs = [solved(name, settings) for _ in range(3)]
            assert runs[0][0], name
            assert error(runs[0][0], expected) < 1e-9, name
            now = max(seconds for _, _, seconds, _ in runs)
            ratios.append(before / now)
            size = ", ".join(f"{key}={value}" for key, value in settings.items())
            took, over = (
                (f"{before:.1f}", "") if expected else (f"gives up at {before:.1f}", "over ")
            )
            rows.append((f"`{name}`", size, took, f"{now:.2f}", f"{over}{ratios[-1]:.0f}"))
    print_table(("Game", "Size", "First release, s", "Slowest of three, s", "Times as fast"), rows)
    verdict("the least lead over the first release", min(ratios), at_least=25)


def growth():
    runs = [solved("risk_inline", {"attackers": n, "defenders": n})[1:] for n in ARMIES]
    rows = [
        (f"`risk_inline`, {n:,} a side", f"{states:,}", f"{seconds:.1f}", round(peak))
        for n, (states, seconds, peak) in zip(ARMIES, runs, strict=True)
    ]
    print_table(("Game", "States", "CPU s", "Peak MB"), rows)
    (few, quick, _), (many, slow, peak) = runs
    verdict("MB for 10 million states", peak, at_most=2048)
    verdict("the time for ten times the states", slow / quick * 10 * few / many, at_most=12)


if __name__ == "__main__":
    for part in (answers, release, growth):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            part()
