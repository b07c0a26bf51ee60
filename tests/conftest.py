"""Fixtures that several packages' tests share."""

import io
import json
import signal
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import pytest

from oddsmith.cli import main

ROOT = Path(__file__).parent.parent


@dataclass(frozen=True)
class Ran:
    exit_code: int
    stdout: str
    stderr: str

    @property
    def json(self):
        assert self.exit_code == 0, self.stderr
        return json.loads(self.stdout)


@pytest.fixture
def cli():
    """Run the command line in this process: `cli("dice", "3d6").stdout`."""

    def run(*arguments):
        with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            code = main([str(argument) for argument in arguments])
        return Ran(code, out.getvalue(), err.getvalue())

    return run


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real results files, which belong to other people and are not in the project."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the real results files in ../shared/data")
    return folder


@pytest.fixture(autouse=True, scope="session")
def _ctrl_c_is_heard():
    """A shell starts a background job deaf to Ctrl-C, and the tests that press it would hang."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _work_alone_decides(monkeypatch):
    """A stall of the machine must not turn an exact answer into an estimate."""
    monkeypatch.setattr("oddsmith.solver.entry.SPARE_SECONDS", 20.0)
