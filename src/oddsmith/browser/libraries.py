"""Tells the page of a library that it has yet to download, at the moment when one is imported."""

import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress


class _Needed(BaseException):
    """No `ImportError`, which the importing code might take for a final answer."""


class _Finder:
    def __init__(self, waiting: Collection[str]) -> None:
        self.waiting = waiting
        self.needed: list[str] = []

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name in self.waiting:
            self.needed.append(name)
            raise _Needed


@contextmanager
def stopping_at(waiting: Collection[str]) -> Iterator[list[str]]:
    """End the block when it imports one of the modules `waiting`, and list that module.

    Python cannot wait for a download, so the page fetches the module and asks again. The list
    counts even if the block ran on, since a bare `except:` may have caught the interruption.
    """
    sys.meta_path.insert(0, finder := _Finder(waiting))
    try:
        with suppress(_Needed):
            yield finder.needed
    finally:
        sys.meta_path.remove(finder)
