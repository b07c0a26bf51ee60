"""Lets a study say that a setting is likely to be too large, so that `solve` tries only briefly."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from oddsmith.dist import Dist, Estimate

is_hurried: ContextVar[bool] = ContextVar("is_hurried", default=False)


@contextmanager
def hurrying(hurried: bool) -> Iterator[None]:
    """Say whether the exact attempts inside the block are to be brief."""
    token = is_hurried.set(hurried)
    try:
        yield
    finally:
        is_hurried.reset(token)


def was_given_up(result: Dist | Estimate | None) -> bool:
    """Whether an exact answer was tried for, and not found."""
    return isinstance(result, Estimate) and bool(result.reason)
