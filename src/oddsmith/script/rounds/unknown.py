"""Stands for a value of a script that was not worked out, and keeps the reason."""

from typing import Any, NoReturn

from oddsmith.errors import OddsmithError


class Unavailable(BaseException):
    """An `Unknown` was used. The script's own `except Exception` must not hide that."""

    def __init__(self, unknown: "Unknown") -> None:
        self.unknown = unknown


class Unknown:
    """It can be handed on and shown, sums with it are unknown too, and any other use raises.

    `error` is what the user is told if a game needs it. `was` is its value before a trial loop.
    """

    __slots__ = ("error", "was")

    def __init__(self, error: OddsmithError, was: Any = None) -> None:
        self.error, self.was = error, was

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise Unavailable(self)

    def __getattr__(self, name: str) -> NoReturn:
        raise AttributeError(name) if name.startswith("_") else Unavailable(self)

    def __repr__(self) -> str:
        return "?"

    def __format__(self, spec: str) -> str:
        return "?"

    def _spread(self, *args: Any) -> "Unknown":
        return Unknown(self.error)

    __hash__ = object.__hash__
    __bool__ = __eq__ = __ne__ = __call__ = __index__ = __iter__ = __len__ = _refuse
    __lt__ = __le__ = __gt__ = __ge__ = __float__ = _refuse
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __pow__ = __rpow__ = _spread
    __truediv__ = __rtruediv__ = __floordiv__ = __rfloordiv__ = __mod__ = _spread
    __getitem__ = __neg__ = __abs__ = __round__ = _spread


class Unshown(Unknown):
    """Stands for a plotting library or a figure: it takes any call, whose arguments still run."""

    __slots__ = ()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self
