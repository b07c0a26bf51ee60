"""What a script finds around it while its set-up runs: its arguments, and no terminal."""

import io
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from oddsmith.script.function.limited_run import writing_nothing

_outputs: list[io.TextIOWrapper] = []


class Asked(BaseException):
    """The script wants an answer. A loop that asks again after any error must not catch this."""


class _NoAnswers(io.StringIO):
    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        raise Asked


def _without_numba() -> ModuleType:
    """Numba's functions draw from a generator of their own, so they are left as plain Python."""

    def jit(*given: Any, **options: Any) -> Any:
        return given[0] if given and isinstance(given[0], FunctionType) else jit

    module = ModuleType("numba")
    vars(module).update(jit=jit, njit=jit, prange=range)
    return module


def _put_back(name: str, module: ModuleType | None) -> None:
    del sys.modules[name]
    sys.modules.update({name: module} if module else {})


class Surroundings(ExitStack):
    """Inside the block, what is printed or written to files goes nowhere."""

    def __init__(self, path: Path, arguments: Sequence[str]) -> None:
        super().__init__()
        self._argv = [str(path), *arguments]
        self._output = io.TextIOWrapper(io.BytesIO(), "utf-8", "replace")
        _outputs.append(self._output)  # a logging handler may hold it, so it must stay open

    def __enter__(self) -> "Surroundings":
        for name, value in (("argv", self._argv), ("stdin", _NoAnswers())):
            self.callback(setattr, sys, name, getattr(sys, name))
            setattr(sys, name, value)
        self.callback(_put_back, "numba", sys.modules.get("numba"))
        sys.modules["numba"] = _without_numba()
        self.enter_context(redirect_stdout(self._output))
        self.enter_context(redirect_stderr(self._output))
        self.enter_context(warnings.catch_warnings(action="ignore"))
        self.enter_context(writing_nothing())
        return self

    @contextmanager
    def lifted(self) -> Iterator[None]:
        """Have the real ones back for a while."""
        self.close()
        try:
            yield
        finally:
            self.__enter__()
