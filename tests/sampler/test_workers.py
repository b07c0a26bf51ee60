import json
import multiprocessing
import os
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, ThreadPoolExecutor

import pytest

from oddsmith import InputError, ModelError, OddsmithError, simulate
from oddsmith.progress import listening
from oddsmith.sampler import Interrupted, walk
from oddsmith.sampler.parallel import executors, scheduler
from tests.model.scripts import load, write
from tests.models import with_modules, with_rng

GAME = """
    import enum, functools, random
    from dataclasses import dataclass
    from worker_dice import d6

    DECK = [1, 2, 3]

    class Side(enum.Enum):
        LOW, HIGH = 1, 2

    @dataclass(frozen=True)
    class Result:
        side: Side
        card: int

    @functools.cache
    def half(n):
        return 0 if n < 2 else 1 + half(n - 2)

    def game(limit=3):
        random.shuffle(DECK)
        import worker_dice
        total = half(d6() + worker_dice.d6())
        return Result(Side.LOW if total <= limit else Side.HIGH, DECK[0] // (limit > 0))
    """


@pytest.fixture
def vanished(tmp_path, monkeypatch):
    """A model in two files that no longer exist, so no worker can have them."""
    monkeypatch.delitem(sys.modules, "worker_dice", raising=False)
    write(tmp_path, "from random import randint\ndef d6(): return randint(1, 6)", "worker_dice.py")
    game = load(tmp_path, GAME)
    for file in tmp_path.glob("*.py"):
        file.unlink()
    return game


@pytest.fixture(scope="module")
def processes():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        yield pool


@pytest.fixture(scope="module")
def client():
    distributed = pytest.importorskip("distributed")
    where = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **where) as cluster,
        executors.cluster(cluster.scheduler_address) as client,
    ):
        yield client


def alone(model, trials, **options):
    return simulate(model, trials=trials, seed=1, workers=1, engine="python", **options)


@pytest.mark.parametrize("engine", ["python", "compiled"])
def test_two_workers_give_the_counts_of_one(engine):
    shared = simulate(with_rng.craps_pass_line, trials=9000, seed=1, workers=2, engine=engine)
    assert (shared.engine, shared.notes) == (engine, ())
    assert shared.counts == alone(with_rng.craps_pass_line, 9000).counts


def test_local_workers_serve_the_next_run_too():
    ids = [set(simulate(lambda: os.getpid(), trials=9000, workers=2)) for _ in range(3)]
    assert len(set.union(*ids) - {os.getpid()}) in (1, 2)


def test_workers_need_no_files_and_return_the_users_own_classes(vanished, processes):
    before = dict(vars(vanished.__globals__["Result"]))
    shared = simulate(vanished, trials=3000, seed=1, executor=processes)
    assert (shared.counts, shared.notes) == (alone(vanished, 3000).counts, ())
    assert {type(outcome) for outcome in shared} == {vanished.__globals__["Result"]}
    assert before.items() <= vars(vanished.__globals__["Result"]).items()


def test_an_error_on_a_worker_has_its_line_and_its_game(tmp_path, processes):
    game = load(tmp_path, "def game(rng):\n    return 1 // rng.randint(0, 2000)")
    messages = set()
    for executor in (None, processes):
        with pytest.raises(ModelError, match=r"^game.py:2: ZeroDiv.*\n    return 1") as caught:
            simulate(game, seed=1, executor=executor, engine="python")
        messages.add(str(caught.value))
    assert len(messages) == 1


def test_rules_that_differ_on_a_worker_get_a_note(processes):
    (note,) = simulate(lambda: os.getpid(), trials=600, executor=processes).notes
    assert "different games on a worker" in note


def test_floats_and_chains_are_the_same_on_workers(processes):
    def wait(rng):
        return rng.random()

    shared = simulate(wait, trials=90_000, seed=1, executor=processes, engine="python")
    assert shared.counts == alone(wait, 90_000).counts
    step = lambda rng, x: (x + rng.randint(1, 6)) % 9  # noqa: E731
    here, there = (walk(step, 0, trials=3000, seed=1, executor=e) for e in (None, processes))
    assert here._batches == there._batches


def test_threads_can_share_a_model_that_uses_the_random_module():
    with ThreadPoolExecutor(3) as threads:
        shared = simulate(with_modules.archery_lead, trials=3000, seed=1, executor=threads)
    assert shared.counts == alone(with_modules.archery_lead, 3000).counts


def test_a_long_interpreted_run_uses_every_core_unasked(monkeypatch):
    started = []
    monkeypatch.setattr(scheduler, "_PROCESSES", 0)
    monkeypatch.setattr(scheduler, "usable_cores", lambda: 3)
    monkeypatch.setattr(
        scheduler,
        "local_pool",
        lambda n, threads: started.append(n) or executors.local_pool(n, threads=True),
    )
    assert simulate(with_rng.two_dice, trials=2000, engine="python").trials == 2000
    assert started == [3]


class Counting:
    """An executor that runs a task only when its result is asked for."""

    def __init__(self, last, error):
        self.submitted = self.finished = self.most_waiting = 0
        self.last, self.error = last, error

    def submit(self, function, *arguments):
        def result():
            if self.finished == self.last:
                raise self.error
            self.finished += 1
            return function(*arguments)

        self.submitted += 1
        self.most_waiting = max(self.most_waiting, self.submitted - self.finished)
        future = Future()
        future.result = result
        return future


def test_tasks_are_submitted_in_bounded_batches():
    executor = Counting(3, KeyboardInterrupt)
    with pytest.raises(Interrupted):
        simulate(with_rng.two_dice, trials=10**12, executor=executor, workers=2, engine="python")
    assert executor.most_waiting <= 6


def test_a_broken_executor_loses_nothing():
    executor = Counting(1, BrokenExecutor("gone"))
    estimate = simulate(with_rng.two_dice, trials=5000, seed=1, executor=executor)
    assert estimate.counts == alone(with_rng.two_dice, 5000).counts
    assert "the workers failed" in estimate.notes[0]


def test_a_model_that_cannot_be_pickled(processes):
    lock = threading.Lock()
    model = lambda rng: lock.locked() + rng.randint(1, 2)  # noqa: E731
    assert "cannot be sent" in simulate(model, trials=600, workers=2).notes[0]
    with pytest.raises(OddsmithError, match="cannot be sent"):
        simulate(model, trials=600, executor=processes)


def test_a_dask_cluster_gives_the_same_counts(vanished, client):
    shared = simulate(vanished, trials=3000, seed=1, executor=client)
    assert shared.counts == alone(vanished, 3000).counts
    native = simulate(with_rng.two_dice, trials=9000, seed=1, executor=client, engine="compiled")
    assert (native.engine, native.counts) == ("compiled", alone(with_rng.two_dice, 9000).counts)


def test_the_command_line_reaches_a_scheduler(client, cli):
    options = ["--trials", 2000, "--seed", 1, "--engine", "python", "--format", "json"]
    words = ["run", f"{with_rng.__file__}:two_dice", *options]
    assert cli(*words, "--scheduler", client.scheduler.address).json == cli(*words).json


def test_a_dask_worker_killed_in_the_middle_of_a_run_changes_no_count(client, monkeypatch):
    monkeypatch.setattr(scheduler, "_TASK_SECONDS", 0.01)
    victims = list(client.run(os.getpid).values())[:1]

    def kill(unit, done, total):
        if done > total / 5 and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    model = with_modules.six_in_four_throws
    with listening(kill):
        shared = simulate(model, trials=60_000, seed=1, executor=client, engine="python")
    assert not victims
    assert (shared.counts, shared.notes) == (alone(model, 60_000).counts, ())


def test_a_scheduler_that_does_not_answer(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(executors, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(InputError, match="dask scheduler"), executors.cluster(address):
            pass


@pytest.mark.parametrize("workers", [1, 2])
def test_ctrl_c_on_the_command_line_prints_a_partial_estimate(tmp_path, workers):
    text = """
        import os, re, signal
        def game(rng):
            if rng.random() < 0.0000002 and not os.path.exists(__file__ + ".pressed"):
                open(__file__ + ".pressed", "w").close()
                os.killpg(os.getpgrp(), signal.SIGINT)
            return bool(re.match("a", rng.choice("ab")))
        """
    command = [sys.executable, "-m", "oddsmith", "run", f"{write(tmp_path, text)}:game"]
    # This seed presses after nearly three million games, long after the first have been counted.
    options = f"--trials 1000000000000 --seed 2 --workers {workers} --format json".split()
    ran = subprocess.run(
        [*command, *options], capture_output=True, text=True, timeout=100, start_new_session=True
    )
    assert "Traceback" not in ran.stderr
    assert json.loads(ran.stdout)["partial"] is True
