"""The exact engine agrees with a naive path enumerator on generated programs."""

import re

import pytest

from tests.solver.generated.families import FAMILIES
from tests.solver.generated.trials import trials
from tests.solver.generated.verdict import FAULTS, NATIVE

# The engine may refuse some programs of these families, with a file and a line.
REFUSABLE = {"identity", "numpy_draws", "running", "thresholds"}


def passes(trial):
    needs_a_float = "looks at a value's type" in trial.reason  # beside a stored uniform number
    if trial.result == "refused" and (trial.family in REFUSABLE or needs_a_float):
        return re.match(r"program_\w+\.py:\d+", trial.reason)
    return trial.result == "agrees"


def compare(family, numbers, folder):
    failed = [trial for trial in trials(numbers, folder, [family]) if not passes(trial)]
    assert not failed, f"{len(failed)} of {len(numbers)} fail. The first:\n{failed[0].script()}"


@pytest.mark.parametrize("family", FAMILIES)
def test_a_slice_of_programs(family, tmp_path):
    compare(family, range(75), tmp_path)


def compare_natively(numbers, folder):
    """Machine code may refuse any program."""
    tried = list(trials(numbers, folder, only_way=NATIVE))
    failed = [trial for trial in tried if trial.result in FAULTS]
    assert not failed, failed[0].script()
    assert sum(trial.result == "agrees" for trial in tried) > len(tried) / 3


def test_a_slice_of_programs_in_machine_code(tmp_path):
    compare_natively(range(100), tmp_path)


@pytest.mark.slow
def test_many_programs_in_machine_code(tmp_path):
    compare_natively(range(100, 1100), tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("family", FAMILIES)
def test_many_programs(family, tmp_path):
    compare(family, range(75, 675), tmp_path)
