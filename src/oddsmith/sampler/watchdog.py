"""Stops an interpreted game that neither draws nor ends, which the limit on draws cannot see."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from oddsmith.model.signals import Refusal
from oddsmith.model.watchdog import watchdog

PATIENCE = 20.0
"""The CPU seconds that one game may spend between two draws."""


class _Stuck(Refusal):
    def __str__(self) -> str:
        return (
            f"a game ran for {PATIENCE:g} seconds without drawing or ending, and was stopped "
            "here. Check that this loop can end; do long set-up outside the model."
        )


def stopping_stuck_games(position: Callable[[], object]) -> AbstractContextManager[bool]:
    """Raise a `Refusal` in this thread if `position()` stays the same, and not None, too long."""
    return watchdog(position, lambda idle: _Stuck if idle > PATIENCE else None, PATIENCE / 20)
