"""Times a stretch of play, for the decisions on compiling and on workers."""

import time
from collections.abc import Callable

thread_time: Callable[[], float] = getattr(time, "thread_time", time.perf_counter)
"""A browser has one thread, and no clock for it."""


def stopwatch() -> Callable[[], float]:
    """A function that gives the seconds for which this thread has worked since now.

    A busy machine does not inflate CPU time, but on Windows it ticks only every 16 ms. So the wall
    clock stands in before the first tick, and is a bound after it.
    """
    wall, cpu = time.perf_counter(), thread_time()

    def seconds() -> float:
        worked, passed = thread_time() - cpu, time.perf_counter() - wall
        return min(worked or passed, passed)

    return seconds
