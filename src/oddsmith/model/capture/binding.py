"""Points all of a model's randomness at one `Rng` for a while, then puts everything back.

Two things are rebound. Library names (`numpy.random.choice`) get a patch. The user's own
references (`from random import randint`, a module-level generator) get the `Rng`'s methods
themselves, which cost nothing extra to call.
"""

import random
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from types import BuiltinFunctionType, ModuleType
from typing import Any

from oddsmith.model.capture.patches import Capture, Onlooker, patch_of, patches
from oddsmith.model.code.cells import Cell
from oddsmith.model.failures import explain
from oddsmith.model.reading import Model
from oddsmith.model.rng.arguments import RANGES_TAKE_FLOATS
from oddsmith.model.rng.generator import Rng
from oddsmith.model.rng.recognition import NUMPY_MAKERS, RANDOM_METHODS, draw_method, generator_kind
from oddsmith.model.shared.carried import Snapshot
from oddsmith.model.shared.foreign import RealGenerators, hidden_generator_error
from oddsmith.model.shared.reach import is_random
from oddsmith.model.signals import Refusal

# Modules are shared by all threads, so only one at a time may play in the interpreter.
ONE_AT_A_TIME = threading.RLock()


class Watch:
    """Checks that the games played so far left nothing behind and drew from nowhere else."""

    def __init__(self, model: Model, current: Capture) -> None:
        self._model = model
        self._capture = current
        self._generators = RealGenerators()
        self.snapshot = Snapshot(model)

    def check(self) -> None:
        """Raise a `ModelError` if they did."""
        if Refusal.latest:
            raise explain(Refusal.latest, self._model)
        if not self._capture.disturbed and self._generators.moved():
            self._generators.restore()
            raise hidden_generator_error(self._model.reach, self._model.place)
        self.snapshot.check()


@contextmanager
def capture(model: Model, rng: Rng, onlooker: Onlooker | None = None) -> Iterator[Watch]:
    """Inside the block the model draws from `rng`, and what it prints is dropped."""
    with ONE_AT_A_TIME, ExitStack() as undo:
        current, outer = Capture(rng, onlooker), Capture.current
        for cell, patch in () if outer else patches():
            _rebind(cell, patch, undo)
        _rebind(Cell(Capture, "current"), current, undo)
        _rebind(Cell(Refusal, "latest"), None, undo)
        rng._strategies = model.strategies
        rng._takes_floats = RANGES_TAKE_FLOATS or model.takes_rng
        _rebind_users_generators(model, current, undo)
        watch = Watch(model, current)
        undo.callback(watch.snapshot.restore)
        try:
            yield watch
        except Refusal as refusal:
            raise explain(refusal, model) from None
        except Exception:
            watch.check()  # carried state, such as a deck that ran out, is the likelier cause
            raise
        watch.check()


def _rebind(cell: Cell, value: Any, undo: ExitStack) -> None:
    undo.callback(cell.set, cell.get())
    cell.set(value)


def _rebind_users_generators(model: Model, current: Capture, undo: ExitStack) -> None:
    keeps_class = {"isinstance", "Random"} <= model.reach.mentioned  # which no stand-in has
    for cell in model.reach.cells:
        value = cell.get()
        if keeps_class and type(value) is random.Random:
            continue
        if is_random(value):
            _rebind(cell, _substitute(value, current), undo)
        elif isinstance(value, BuiltinFunctionType) and (patch := patch_of(value)):
            _rebind(cell, patch, undo)
    # A subclass has methods of its own, and a library object may hold one: so change it in place.
    for value in model.reach.values:
        if _is_subclassed(value) or (keeps_class and type(value) is random.Random):
            for name, method in current.adopt(value).items():
                _rebind(Cell(vars(value), name), method, undo)


def _substitute(value: Any, current: Capture) -> Any:
    if not is_random(value) or _is_subclassed(value):
        return value
    if isinstance(value, tuple):
        return tuple.__new__(type(value), [_substitute(item, current) for item in value])
    if isinstance(value, partial):
        keywords = {name: _substitute(item, current) for name, item in value.keywords.items()}
        return partial(*_substitute((value.func, *value.args), current), **keywords)
    if isinstance(value, staticmethod):
        return staticmethod(_substitute(value.__func__, current))
    if method := draw_method(value):
        kind, name = method
        if name in NUMPY_MAKERS:
            import numpy.random

            return getattr(numpy.random, name)
        return value if name == "Random" else current.method(kind, name)
    if isinstance(value, ModuleType):
        return _random_module(current) if value.__name__ == "random" else value
    return current.stand_ins[generator_kind(value) or "random"]


def _is_subclassed(value: object) -> bool:
    subclass = isinstance(value, random.Random) and type(value) is not random.Random
    return subclass and not isinstance(value, random.SystemRandom)


def _random_module(current: Capture) -> ModuleType:
    module = ModuleType("random")
    methods = {name: current.method("random", name) for name in RANDOM_METHODS}
    vars(module).update(vars(random), **methods)
    return module
