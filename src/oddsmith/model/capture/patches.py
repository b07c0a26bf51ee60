"""Points library functions at the game that is being played, for the playing thread alone.

Each patch calls the original when no game is on, from another thread (a Dask worker's own,
say), or during an import. So one that a module happens to keep hold of stays harmless.
"""

import builtins
import importlib
import logging
import os
import random
import sys
import threading
import time
from collections.abc import Callable
from functools import cache, partial
from types import FrameType
from typing import Any, NoReturn, Protocol, TextIO

from oddsmith import progress
from oddsmith.model.code.cells import Cell
from oddsmith.model.code.source import is_users_file
from oddsmith.model.rng.generator import Rng
from oddsmith.model.rng.recognition import NUMPY_MAKERS, RANDOM_METHODS, Kind, stand_in
from oddsmith.model.shared.foreign import GLOBAL_RANDOM, uncaptured
from oddsmith.model.signals import Refusal, reseeding

_CLOCKS = ("time", "perf_counter", "monotonic", "process_time")
_ASIDE = ("<frozen importlib._bootstrap>", progress.__file__)


class Onlooker(Protocol):
    """Someone who follows a game: a trace."""

    def watched(self, generator: Any) -> Any:
        """What the game is to draw from in place of `generator`."""

    def printed(self, text: str) -> None:
        """Take what the game printed."""


class Capture:
    """The game now being played: its thread, its generator, and where its prints go."""

    current: "Capture | None" = None

    def __init__(self, rng: Rng, onlooker: Onlooker | None) -> None:
        kinds: tuple[Kind, ...] = ("random", "numpy", "generator")
        self.stand_ins = {kind: stand_in(kind, rng) for kind in kinds}
        if onlooker:
            self.stand_ins = {kind: onlooker.watched(self.stand_ins[kind]) for kind in kinds}
        self.onlooker = onlooker
        self.thread = threading.get_ident()
        self.disturbed = False  # whether something other than the game has used a real generator
        self._asides = _asides(sys._getframe())

    def is_playing(self, caller: FrameType) -> bool:
        """Whether a call from that frame is part of the game."""
        if threading.get_ident() != self.thread:
            return False
        code = caller.f_code
        if code.co_name != "<module>" and is_users_file(code.co_filename):
            return True
        return _asides(caller) <= self._asides

    def method(self, kind: Kind, name: str) -> Any:
        """What stands in for a library's method."""
        return getattr(self.stand_ins[kind], name)

    def adopt(self, generator: random.Random) -> dict[str, Any]:
        """The attributes that make a real `Random` draw from the game's generator."""
        kind = type(generator)
        names = (*RANDOM_METHODS, "_randbelow")
        own = {name for name in names if getattr(kind, name) is not getattr(random.Random, name)}
        # Python's methods are written on these. Left as they are, they reach the subclass's own.
        if own & {"random", "getrandbits", "_randbelow"}:
            own.update(set(names) - {"random", "getrandbits", "seed", "getstate", "setstate"})
        found = {name: self.method("random", name) for name in RANDOM_METHODS if name not in own}
        if "randrange" in own:
            found.pop("randint", None)
        if own and "_randbelow" not in own:  # for `super().randrange()`, with no rejected bits
            found["_randbelow"] = self.method("random", "randrange")
        return found


def patches() -> list[tuple[Cell, Any]]:
    """Each library name to rebind while games are played, with its patch."""
    if "numpy" in sys.modules:
        importlib.import_module("numpy.random")  # or NumPy would load it in the middle of a game
    found = [*_standard(), *(_numpy() if "numpy.random" in sys.modules else ())]
    for name in ("stdout", "stderr"):
        found.append((Cell(vars(sys), name), _Muffled(getattr(sys, name))))
    return found


def patch_of(value: object) -> Any:
    """The patch of a clock or the like that a model has imported by name, or None."""
    return _by_original().get(id(value))


@cache
def _by_original() -> dict[int, Any]:
    return {id(patch.patched_from): patch for _, patch in _standard()}


@cache
def _standard() -> list[tuple[Cell, Any]]:
    entropy = partial(_refuse, uncaptured("the system's randomness (secrets, os.urandom, uuid)"))
    sources = (Cell(vars(os), "urandom"), Cell(vars(random), "_urandom"))
    found = [(cell, _patched(cell.get(), entropy)) for cell in sources]
    found += [(Cell(vars(random), name), _draw(random, "random", name)) for name in RANDOM_METHODS]
    # Libraries that did `from random import choice` reach the global generator through these.
    for name in ("random", "getrandbits"):
        found.append((Cell(vars(GLOBAL_RANDOM), name), _draw(GLOBAL_RANDOM, "random", name)))
        found.append((Cell(random.Random, name), _inherited(name)))
    found.append((Cell(random.Random, "__init__"), _patched(random.Random.__init__, _new_random)))
    clock = partial(_refuse, uncaptured("the clock"))
    asking = partial(_refuse, "a model cannot ask for input(). Make the choice a parameter.")
    found.append((Cell(logging.Logger, "handle"), _patched(logging.Logger.handle, _skip)))
    direct: list[tuple[dict[str, Any], str, Callable[..., Any]]] = [
        (vars(time), name + unit, clock) for name in _CLOCKS for unit in ("", "_ns")
    ]
    direct += [(vars(time), "sleep", _skip), (vars(builtins), "input", asking)]
    return found + [
        (Cell(space, name), _if_direct(space[name], act)) for space, name, act in direct
    ]


@cache
def _numpy() -> list[tuple[Cell, Any]]:
    module = sys.modules["numpy.random"]
    space = vars(module)
    found = []
    for name in space["__all__"]:
        original = space[name]
        if name in NUMPY_MAKERS:
            found.append((Cell(space, name), _Maker(name, (), {"patched_from": original})))
        elif not isinstance(original, type):
            found.append((Cell(space, name), _draw(module, "numpy", name)))
    return found


def _patched(original: Any, action: Callable[..., Any]) -> Any:
    def patch(*args: Any, **kwargs: Any) -> Any:
        current = Capture.current
        if current and current.is_playing(sys._getframe(1)):
            return action(current, *args, **kwargs)
        return original(*args, **kwargs)

    return _named(patch, original)


def _if_direct(original: Any, action: Callable[..., Any]) -> Any:
    """A patch of the user's own calls only: logging, for one, may read the clock."""

    def patch(*args: Any, **kwargs: Any) -> Any:
        current, caller = Capture.current, sys._getframe(1)
        if current and is_users_file(caller.f_code.co_filename) and current.is_playing(caller):
            return action(current)
        return original(*args, **kwargs)

    return _named(patch, original)


def _inherited(name: str) -> Any:
    """A patch for `super().random()`, which would go to a generator that is not followed."""
    original = getattr(random.Random, name)

    def patch(generator: random.Random, *args: Any) -> Any:
        current, caller = Capture.current, sys._getframe(1)
        if current and is_users_file(caller.f_code.co_filename) and current.is_playing(caller):
            return current.method("random", name)(*args)
        return original(generator, *args)

    return _named(patch, original)


def _named(patch: Any, original: Any) -> Any:
    patch.patched_from = original
    patch.__name__ = original.__name__
    return patch


def _draw(owner: object, kind: Kind, name: str) -> Any:
    original = getattr(owner, name)

    def patch(*args: Any, **kwargs: Any) -> Any:
        if current := Capture.current:
            if current.is_playing(sys._getframe(1)):
                return getattr(current.stand_ins[kind], name)(*args, **kwargs)
            current.disturbed = True
        return original(*args, **kwargs)

    return _named(patch, original)


def _refuse(message: str, current: Capture, *args: Any) -> NoReturn:
    raise Refusal(message)


def _skip(current: Capture, *args: Any) -> None:
    """A pause for effect would only make the user wait, and a log would flood the screen."""


def _new_random(current: Capture, generator: random.Random, x: object = None) -> None:
    if x is not None:
        raise reseeding(f"Random({x!r})")
    if not isinstance(generator, random.SystemRandom):
        vars(generator).update(current.adopt(generator))


def _new_numpy(name: str, current: Capture, /, seed: object = None, **named: object) -> Any:
    seed = named.get("bit_generator", seed)
    if seed is not None and not any(seed is known for known in current.stand_ins.values()):
        raise reseeding(f"{name}({seed!r})")
    return current.stand_ins["numpy" if name == "RandomState" else "generator"]


def _asides(frame: FrameType | None) -> int:
    """How many frames of a stack belong to imports and to progress reports."""
    count = 0
    while frame:
        count += frame.f_code.co_filename in _ASIDE
        frame = frame.f_back
    return count


class _Maker(type):
    """Makes a stand-in when a game calls it, and still answers `isinstance` for the real class."""

    patched_from: Any

    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        current, caller = Capture.current, sys._getframe(1)
        # The sampler's own stream is a real generator.
        module = caller.f_globals.get("__name__", "")
        exempt = module.startswith(("oddsmith.sampler.", "oddsmith.model.rng.stream", "numpy."))
        if current and not exempt and current.is_playing(caller):
            return _new_numpy(cls.__name__, current, *args, **kwargs)
        return cls.patched_from(*args, **kwargs)

    def __instancecheck__(cls, value: object) -> bool:
        current = Capture.current
        kind: Kind = "numpy" if cls.__name__ == "RandomState" else "generator"
        is_stand_in = current is not None and value is current.stand_ins[kind]
        return is_stand_in or isinstance(value, cls.patched_from)

    def __getattr__(cls, name: str) -> Any:
        return getattr(cls.patched_from, name)


class _Muffled:
    """A stream that drops what the game writes to it."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        current = Capture.current
        if current is None or not current.is_playing(sys._getframe(1)):
            return self._stream.write(text)
        if current.onlooker:
            current.onlooker.printed(text)
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
