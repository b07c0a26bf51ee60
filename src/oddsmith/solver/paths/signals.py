"""Ways in which the engine leaves a game in progress.

None is an `Exception`, so a model's `except` lets it pass. A bare `except:` would not; so each
signal stays in `flying` until the engine has dealt with it, and the engine looks there too.
"""

from dataclasses import dataclass
from typing import Any

from oddsmith.errors import ModelError

flying: list["Signal"] = []


class OnlySimulable(ModelError):
    """A sound model that has no finite table of odds, such as one with continuous draws."""


class Signal(BaseException):
    """The base of the engine's signals."""

    def __init__(self, *args: object) -> None:
        super().__init__(*args)
        flying.append(self)


class HiddenDraw(Signal):
    """Code that was taken to be free of chance drew. `line` is in the function being solved."""

    def __init__(self, line: int | None) -> None:
        super().__init__()
        self.line, self.from_tray = line, False


class NeedsReplay(Signal):
    """A function, or a value that it holds across a draw, cannot be followed step by step."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)


class Retry(Signal):
    """A guess about the function being solved proved wrong, and has been withdrawn."""


class Restart(Signal):
    """A guess about the whole model proved wrong, and has been withdrawn."""


class Cut(Signal):
    """This path is too unlikely to follow further."""


class Overrun(Signal):
    """A budget was passed. Each function on the way out says which of its variables grew."""

    def __init__(self, reason: str = "") -> None:
        super().__init__(reason)
        self.suspects: list[tuple[int, str, int, str]] = []


class Inexact(Signal):
    """The model needs a continuous value."""


class Crash(Signal):
    """The model raised `error`, and nothing in it can catch that."""

    def __init__(self, error: BaseException) -> None:
        super().__init__()
        self.error = error


@dataclass
class Raised:
    """The result of a call that ended in an exception."""

    error: BaseException


@dataclass
class TailCall:
    """The result of a function whose last act is a recursive call, which is yet to be made."""

    function: Any
    args: tuple[Any, ...]
    keywords: tuple[str, ...]


class Unexplored(Exception):
    """Why compiled code leaves a game to the Python engine."""
