"""Answers one request from the page."""

import io
import json
import math
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import chdir, contextmanager, redirect_stderr, redirect_stdout, suppress
from contextvars import copy_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from oddsmith.browser import replies
from oddsmith.browser.inputs import inputs_for
from oddsmith.browser.libraries import stopping_at
from oddsmith.cli.app import complaint, run
from oddsmith.cli.output import KEPT, Kept
from oddsmith.errors import OddsmithError, TooLargeError
from oddsmith.progress import Listener, listening

Reply = dict[str, Any]

_BETWEEN_UPDATES = 0.1  # seconds


def respond(request: str, send: Callable[[str], object]) -> None:
    """Take a request as JSON, and `send` the replies as JSON.

    The request has the `arguments` of a command, its `files` by name, and the modules that are
    `waiting` to be downloaded. The replies are of the types "inputs" and "progress", and then one
    of "answer", "failure" and "needs".
    """
    asked = json.loads(request)

    def tell(reply: Reply) -> None:
        send(json.dumps(_finite(reply)))

    with (
        stopping_at(asked["waiting"]) as needed,
        _folder_with(asked["files"]),
        listening(_progress(tell)),
    ):
        with suppress(OddsmithError):  # the command will say what is wrong
            if inputs := inputs_for(asked["arguments"]):
                tell({"type": "inputs", **inputs})
        last = copy_context().run(_reply, asked["arguments"], asked["files"])
    tell({"type": "needs", "module": needed[0]} if needed else last)


def _reply(arguments: Sequence[str], files: Mapping[str, str]) -> Reply:
    KEPT.set(kept := Kept())
    printed = io.StringIO()
    try:
        with suppress(SystemExit), redirect_stdout(printed), redirect_stderr(printed):
            run(arguments)
        if kept.report:
            return replies.answer(kept)
        return replies.failure(printed.getvalue().rpartition("Error: ")[2].strip(), files)
    except ModuleNotFoundError as error:
        message = f"This needs {error.name}, which this site does not have."
        return replies.failure(message, files, too_large=True)
    except Exception as error:
        message = complaint(error)
        # The limits on dice and cards are the same everywhere, so no command would do better.
        is_large = isinstance(error, TooLargeError) and arguments[0] in ("run", "best")
        lacks = isinstance(error, MemoryError) or "No module named" in message
        return replies.failure(message, files, too_large=is_large or lacks)


@contextmanager
def _folder_with(files: Mapping[str, str]) -> Iterator[None]:
    """Work in a new folder, so that nothing that is known of an earlier model applies to this."""
    path = list(sys.path)
    with TemporaryDirectory() as folder, chdir(folder):
        for name, text in files.items():
            Path(name).write_text(text, "utf-8", "replace")
        try:
            yield
        finally:
            sys.path[:] = path
            for name in files:
                sys.modules.pop(Path(name).stem, None)


def _progress(tell: Callable[[Reply], None]) -> Listener:
    due = 0.0

    def listener(unit: str, done: int, total: int | None) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _BETWEEN_UPDATES
            tell({"type": "progress", "unit": unit, "done": done, "total": total})

    return listener


def _finite(value: Any) -> Any:
    """`value` with null for each number that JSON cannot hold."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value
