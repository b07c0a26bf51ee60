"""Says where in the user's code a game went wrong."""

import traceback
from collections.abc import Iterable
from types import FrameType
from typing import TYPE_CHECKING

from oddsmith.errors import ModelError
from oddsmith.model.code.source import file_text, is_generated, is_users_file, place
from oddsmith.model.outcomes import BadOutcome
from oddsmith.model.rng.generator import Rng
from oddsmith.model.signals import Refusal

if TYPE_CHECKING:
    from oddsmith.model.reading import Model

_HOW_TO_DECIDE = (
    "Write rng.decide(options, seeing=(what, the, player, knows)). seeing=() shows nothing."
)
_NOT_NUMPY = (
    "rng has the methods of random.Random. For NumPy's, declare it as "
    "`rng: numpy.random.Generator`."
)


class CarriedState(ModelError):
    """One game changed something that the next would see. The message has its place already."""

    name = ""
    """The variable, if one is to blame."""


def explain(error: BaseException, model: "Model", hint: str = "") -> ModelError:
    """A `ModelError` that shows the user's line at which `error` was raised, then `hint`."""
    if isinstance(error, CarriedState):
        return error
    if isinstance(error, BadOutcome):
        return ModelError(f"{model.place}: in {model.name}(), {error}")
    if isinstance(error, Refusal):
        return ModelError(located(error, str(error), model.place))
    if isinstance(error, AttributeError) and isinstance(error.obj, Rng):
        hint = _NOT_NUMPY
    if isinstance(error, TypeError) and str(error).startswith(("decide()", "Rng.decide()")):
        hint = _HOW_TO_DECIDE
    message = located(error, headline(error), model.place)
    failure = ModelError(f"{message}\n{hint}" if hint else message)
    failure.__cause__ = error
    return failure


def headline(error: BaseException) -> str:
    """The kind of an error and its message."""
    return f"{type(error).__name__}: {error}" if str(error) else type(error).__name__


def located(error: BaseException, message: str, otherwise: str) -> str:
    """`message` after the user's last place in the traceback of `error`, and above its line."""
    frames = list(traceback.walk_tb(error.__traceback__))
    if found := _first_of_users(reversed(frames)):
        return at_line(*found, message)
    return f"{otherwise}: {message}"


def at_line(file: str, line: int, message: str) -> str:
    """`message` after a place in the code, and above the text of that line."""
    text = line_text(file, line)
    return f"{place(file, line)}: {message}" + (f"\n    {text}" if text else "")


def line_text(file: str, line: int) -> str:
    """One line of a file without its indentation, or "" if it cannot be had."""
    return "".join(file_text(file).split("\n")[line - 1 : line]).strip()


def _first_of_users(frames: Iterable[tuple[FrameType, int]]) -> tuple[str, int] | None:
    for frame, line in frames:
        file = frame.f_code.co_filename
        # The methods that dataclasses write for a class have no lines to show.
        if is_users_file(file) and not is_generated(frame.f_code):
            return file, line
    return None
