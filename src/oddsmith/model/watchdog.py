"""Stops a game that runs on and on, from a second thread, for both engines."""

import gc
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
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
    imports = _imports(sys._getframe())

    def watch() -> None:
        last, since = None, 0.0
        while not finished.wait(every):
            now = progress()
            if now is None or now != last:
                last, since = now, time.process_time()
            stop = alarm(time.process_time() - since)
            # Half of an import would outlast the game.
            if stop and _imports(_frame_of(watched)) <= imports:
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


def _imports(top: FrameType | None) -> int:
    """How many modules a stack is in the middle of importing."""
    return sum(frame.f_code.co_name == "_find_and_load" for frame, _ in traceback.walk_stack(top))


def _frame_of(thread: int) -> FrameType | None:
    """Python 3.11 can deadlock if it collects garbage while it lists the threads' frames."""
    collects = gc.isenabled()
    gc.disable()
    try:
        return sys._current_frames().get(thread)
    finally:
        if collects:
            gc.enable()


def _raise_in(thread: int, kind: type[BaseException]) -> None:
    import ctypes

    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(kind))
