"""The state of one pass over a model, which every builder is given as `cx`."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar

from oddsmith.compiler.layout.constants import Constants, Roots
from oddsmith.compiler.layout.types import Heap, Inference, Slot, Type
from oddsmith.compiler.layout.values import Value, fixed
from oddsmith.compiler.llvm.code import Code
from oddsmith.compiler.llvm.module import Module
from oddsmith.compiler.refusals import Unreachable, Unsupported
from oddsmith.model.code.source import place

if TYPE_CHECKING:
    from oddsmith.compiler.build.exceptions import Handler
    from oddsmith.compiler.build.frames import Frame, Variable
    from oddsmith.compiler.llvm.cuts import Cut

Place = tuple[str, int]
T = TypeVar("T")


@dataclass
class Findings:
    """What the passes so far have learnt."""

    inference: Inference
    constants: Constants
    paths: dict[tuple[int, object], int] = field(default_factory=dict)
    outlined: set[int] = field(default_factory=set)
    """The functions that are called and not inlined, by the ids of their trees."""
    memo: dict[object, Any] = field(default_factory=dict)
    """Trees and folded results, which must be the same objects in every pass."""
    strategies: tuple[Any, ...] = ()


@dataclass(frozen=True)
class Dispatcher:
    """The builders that all the others need. Reaching them here keeps imports one-way."""

    evaluate: Callable[[Context, ast.expr], Value]
    test: Callable[[Context, ast.expr], Value]
    run: Callable[[Context, list[ast.stmt]], None]
    call: Callable[[Context, Value, list[Value], dict[str, Value]], Value]
    convert: Callable[[Context, Value, Type], Value]


@dataclass
class Counts:
    """What this pass has written. Compare a count before and after, to learn about some code."""

    effects: int = 0
    """Draws, and changes to objects."""
    real_calls: int = 0
    """Calls of the user's functions that were not inlined."""
    inlined: Counter[int] = field(default_factory=Counter)
    """The instructions spent on inlining each function, by the id of its tree."""


@dataclass
class GameCopies:
    """Each game's own copies of the shared values that it changes."""

    objects: dict[int, Value] = field(default_factory=dict)
    """By the id of the original."""
    globals: dict[tuple[int, str], Variable] = field(default_factory=dict)
    """By the id of the module's globals, and the name."""


@dataclass
class Survey:
    """What a pass that reads on past refusals has met. See `syntax.obstacles`."""

    losses: int = 0
    """How often a value was wanted that a refused statement should have given."""
    lost_attributes: set[str] = field(default_factory=set)
    statements: Counter[Frame] = field(default_factory=Counter)
    """How many each frame has begun."""
    judged: set[Unsupported] = field(default_factory=set)
    """The refusals that are known not to follow from an earlier one."""


class Context:
    """Where one pass has got to, and the way to the parts that hold what it has written."""

    def __init__(
        self, dispatcher: Dispatcher, findings: Findings, code: Code, place: Place
    ) -> None:
        self._dispatcher, self._main = dispatcher, code
        self.findings = findings
        self.module, self.roots = Module(), Roots()
        self.counts, self.copies = Counts(), GameCopies()
        self.refusals: list[Unsupported] = []
        self.unread: dict[Type, Place] = {}
        """The generators whose code is yet to be written, and where each was made."""
        self.survey: Survey | None = None

        self.code = code
        """The LLVM function that is being written."""
        self.frame: Frame
        self.node: object = None
        self.place = place
        """The user's line."""
        self.path = 0
        """Stands for the chain of calls and branches on types that led here."""
        self.loops = 0
        """How many loops are open."""
        self.handlers: tuple[Handler, ...] = ()
        """The `except` clauses in force, innermost first."""
        self.cuts: list[Cut] | None = None
        """Where a game stops, if it is to be explored and not sampled."""

    def evaluate(self, node: ast.expr) -> Value:
        return self._dispatcher.evaluate(self, node)

    def test(self, node: ast.expr) -> Value:
        """The truth of an expression."""
        return self._dispatcher.test(self, node)

    def run(self, body: list[ast.stmt]) -> None:
        self._dispatcher.run(self, body)

    def call(
        self, callee: Value, args: list[Value], kwargs: dict[str, Value] | None = None
    ) -> Value:
        return self._dispatcher.call(self, callee, args, kwargs or {})

    def call_library(self, function: Callable[..., Any], *args: Value) -> Value:
        return self._dispatcher.call(self, fixed(function), list(args), {})

    def convert(self, value: Value, typ: Type) -> Value:
        """The same value in the words of a type that includes its own."""
        return self._dispatcher.convert(self, value, typ)

    @property
    def site(self) -> tuple[int, int]:
        """What types are inferred under: one node of the tree, as reached by one path."""
        return self.path, id(self.node)

    def slot(self, name: object) -> Slot:
        return self.findings.inference.slot((self.site, name))

    def heap(self, cls: type) -> Heap:
        return self.findings.inference.heap(self.site, cls)

    @contextmanager
    def within(self, token: object) -> Iterator[None]:
        """Keep what is inferred in here apart from what is inferred under other tokens."""
        outer, paths = self.path, self.findings.paths
        self.path = paths.setdefault((outer, (id(self.node), token)), len(paths) + 1)
        try:
            yield
        finally:
            self.path = outer

    def position(self) -> tuple[Frame, int, object, Place]:
        return self.frame, self.path, self.node, self.place

    @contextmanager
    def back_at(self, position: tuple[Frame, int, object, Place]) -> Iterator[None]:
        outer = self.position()
        self.frame, self.path, self.node, self.place = position
        try:
            yield
        finally:
            self.frame, self.path, self.node, self.place = outer

    @contextmanager
    def handling(self, handlers: tuple[Handler, ...]) -> Iterator[None]:
        outer, self.handlers = self.handlers, handlers
        try:
            yield
        finally:
            self.handlers = outer

    def attempt(self, write: Callable[[], object]) -> bool:
        """Write one way through the code, and say whether control comes out of it."""
        try:
            write()
        except Unreachable:
            return False
        except Unsupported as refusal:
            refusal.place = refusal.place or self.place
            self.refusals.append(refusal)
            if not self.code.block.closed:
                self.code.jump(self.code.stop(self._status(f"{refusal.what}. {refusal.fix}")))
            return False
        return True

    def _status(self, why: str) -> int:
        return self.module.status_for(f"{place(*self.place)}: {why}")

    def give_up(self, why: str) -> NoReturn:
        """Hand the trial back to the interpreter."""
        self.code.jump(self.code.stop(self._status(why)))
        raise Unreachable

    def give_up_if(self, bit: str, why: str) -> None:
        if bit == "true":
            self.give_up(why)
        if bit != "false":
            self.code.leave_if(bit, self.code.stop(self._status(why)))

    @property
    def is_in_main(self) -> bool:
        return self.code is self._main

    def in_main(self, per_game: T) -> T:
        """Something that each game keeps in the main function's own variables."""
        if not self.is_in_main:
            raise Unsupported(
                "a recursive function that uses a changing global does not compile",
                "Pass the value as an argument",
            )
        return per_game
