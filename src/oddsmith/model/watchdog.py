"""Stops a game that runs on and on, from a second thread, for both engines."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import TypeAlias

Alarm: TypeAlias = Callable[[float], type[BaseException] | None]
"""From the CPU seconds without progress, to the exception that is to stop the game, if any."""


@contextmanager
def watchdog(progress: Callable[[], object], alarm: Alarm, every: float) -> Iterator[bool]:
    """Ask `alarm` every so many seconds, and raise its answer in this thread.

    There is progress while `progress()` changes or is None. Gives whether it is watching, which
    it cannot where no thread may start, as in a browser.
    """
    finished, turn, watched = threading.Event(), threading.Lock(), threading.get_ident()

    def watch() -> None:
        last, since = None, 0.0
        while not finished.wait(every):
            now = progress()
            if now is None or now != last:
                last, since = now, time.process_time()
            if stop := alarm(time.process_time() - since):
                with turn:
                    if not finished.is_set():
                        _raise_in(watched, stop)
                finished.wait(1)  # and again, should a bare `except:` have caught it

    thread = threading.Thread(target=watch, name="oddsmith watchdog", daemon=True)
    with suppress(RuntimeError):
        thread.start()
    try:
        yield thread.is_alive()
    finally:
        with turn:
            finished.set()


def _raise_in(thread: int, kind: type[BaseException]) -> None:
    import ctypes

    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(kind))
