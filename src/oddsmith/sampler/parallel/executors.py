"""The places where tasks run: local threads, local processes, or the user's executor."""

import atexit
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from oddsmith.errors import InputError, OddsmithError

_CONNECT_SECONDS = 10
# Processes wait this long for another run, so that a sweep starts them once.
_IDLE_SECONDS = 30
_idle: dict[int, Any] = {}
atexit.register(_idle.clear)  # freed any later, a pool prints an error from loky's clean-up


@dataclass
class Pool:
    """Something that takes tasks, and how many it can run at once."""

    submit: Callable[..., Any]
    size: Callable[[], int]
    cancels: bool = True
    failed: bool = False


@cache
def usable_cores() -> int:
    """The cores that a run may take without being asked to."""
    if multiprocessing.current_process().daemon:  # somebody's worker already
        return 1
    if sys.platform == "emscripten":  # a browser starts no threads or processes
        return 1
    import loky

    return int(loky.cpu_count())


@contextmanager
def local_pool(workers: int, *, threads: bool) -> Iterator[Pool]:
    """Threads, for native code, which releases the GIL; or processes, for the interpreter."""
    if threads:
        with ThreadPoolExecutor(workers, "oddsmith") as pool:
            yield Pool(pool.submit, lambda: workers)
        return
    processes = _idle.pop(workers, None) or _new_processes(workers)
    # Killing its workers makes loky fail every task, which raises for one that is cancelled.
    shared = Pool(processes.submit, lambda: workers, cancels=False)
    try:
        yield shared
    except BaseException:
        shared.failed = True
        raise
    finally:
        if shared.failed or _idle.setdefault(workers, processes) is not processes:
            processes.shutdown(kill_workers=True)


def _new_processes(workers: int) -> Any:
    import loky

    single = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
    # Ctrl-C reaches the whole process group, and it is for this process to answer.
    ignoring = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
    return loky.ProcessPoolExecutor(workers, timeout=_IDLE_SECONDS, env=single, **ignoring)


def users_pool(executor: Any, workers: int | None) -> Pool:
    """A `concurrent.futures.Executor` or a Dask `Client`, which stays open afterwards."""
    if hasattr(executor, "nthreads"):
        submit = partial(executor.submit, pure=False)
        return Pool(submit, lambda: workers or max(1, sum(executor.nthreads().values())))
    size = workers or getattr(executor, "_max_workers", None) or os.cpu_count() or 1
    return Pool(executor.submit, lambda: size)


@contextmanager
def cluster(address: str) -> Iterator[Any]:
    """A client of the Dask scheduler at `address`, to pass as `executor`."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError("A cluster needs Dask: pip install 'oddsmith[cluster]'.") from None
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answered at {address}. Start one with `dask scheduler`, and give "
            "the address that it prints."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError:
            raise OddsmithError(
                f"The scheduler at {address} has no workers. Start one: dask worker {address}"
            ) from None
        yield client
