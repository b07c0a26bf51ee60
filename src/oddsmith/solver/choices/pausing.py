"""The engine for a function that decides: it stops at each decision, and solves all other calls.

A call that leads to a decision has no table of results, since they hang on the choice. It is found
out by trying to solve it. From then on the caller pauses there, and the callee is entered.
"""

from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any, NoReturn

from oddsmith.model.code.source import is_users
from oddsmith.model.rng.decisions import Table, View, view_at
from oddsmith.model.rng.generator import Rng
from oddsmith.solver.explore import runtime
from oddsmith.solver.explore.calls import by_keyword
from oddsmith.solver.explore.engine import Answer, Engine, _unwrapped
from oddsmith.solver.lowering.segments.call_sites import MISSING, Site
from oddsmith.solver.paths.replay import _segment_line
from oddsmith.solver.paths.signals import HiddenDraw, NeedsReplay, Signal, flying
from oddsmith.solver.states.thawing import Key

_REPEATS = (runtime.repeat, runtime.repeat_now, runtime.repeat_sum)


class HiddenDecision(Signal):
    """Code that was taken to have a table of results came to a decision."""

    def __init__(self) -> None:
        super().__init__()
        self.line = _segment_line()


class Undecided(Table):
    """The strategy while a game is explored."""

    def choose(self, view: View) -> NoReturn:
        raise HiddenDecision


@dataclass(frozen=True, slots=True)
class Pause:
    """A game that waits at `site`. The key holds the request, and then the live variables."""

    site: Site
    key: Key
    view: View | None = None
    """At a decision, whose request is its options."""
    keywords: tuple[str, ...] = ()
    """At a call, whose request is the function and its arguments."""


class PausingEngine(Engine):
    """Gives a pause as one of the losses of a call, which a segment passes on as it is."""

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self._deciding: set[CodeType] = set()
        self._inside = False

    def call(
        self, site: Site, function: Any, args: tuple[Any, ...], live: tuple[Any, ...]
    ) -> Answer:
        if self._inside:
            return super().call(site, function, args, live)
        callee, given, keywords = _unwrapped(function, args, site.keywords)
        if getattr(callee, "__func__", None) is Rng.decide:
            return (), self._decisions(site, given, keywords, live), None, live
        if getattr(callee, "__code__", None) not in self._deciding:
            carries = self.shared_values.carries
            before = self.packer.pack((callee, given, *live)) if carries else None
            self._inside = True
            try:
                return super().call(site, function, args, live)
            except HiddenDecision:
                flying.clear()
                self._note_deciding(site, callee)
            finally:
                self._inside = False
            if before:  # the attempt has changed the shared values
                callee, given, *thawed = self.packer.unpack(before)
                live = tuple(thawed)
        pause: Any = Pause(site, self.packer.pack(((callee, *given), *live)), None, keywords)
        return (), [(pause, self.chooser.numbers.one)], None, live

    def _note_deciding(self, site: Site, callee: Any) -> None:
        if any(callee is how for how in _REPEATS):
            site.failed.withdraw("repeats", site.line)
        if type(callee) is not FunctionType or not is_users(callee):
            raise NeedsReplay(f"it decides inside a call of {getattr(callee, '__name__', callee)}")
        self._deciding.add(callee.__code__)

    def _decisions(
        self, site: Site, args: list[Any], keywords: tuple[str, ...], live: Any
    ) -> list[Any]:
        """The pause at a decision, or one for each way to turn up the cards that it shows."""

        def pause(args: list[Any], live: Any) -> Any:
            given, named = by_keyword(args, keywords)
            view = view_at(site.file, site.line, *decide(*given, **named))
            return Pause(site, self.packer.pack((view.options, *live)), view)

        lazy = any(hasattr(type(value), "__next__") for value in args)
        before = self.packer.pack((args, live)) if lazy else None
        try:
            return [(pause(args, live), self.chooser.numbers.one)]
        except HiddenDraw:
            flying.clear()
        key = before or self.packer.pack((args, live))
        return list(self.chooser.paths(lambda: pause(*self.packer.unpack(key)), MISSING))


def decide(options: Any, *, seeing: Any, player: Any = 0) -> tuple[Any, Any, Any]:
    """The arguments of `Rng.decide`, with its errors."""
    return options, seeing, player
