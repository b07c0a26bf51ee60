"""Explores the functions that decide, a cut at a time, with their callers as part of the state.

    cut ──segment──▶ decision ──an option, and the code after it──▶ cut
     │                                                              ▲
     └──segment──▶ call ──▶ the callee's cuts ──▶ return ───────────┘

A callee keeps its caller's site and variables in `KEPT`, so the two are frozen together.
"""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from types import CodeType, FunctionType
from typing import Any, TypeAlias

from oddsmith.model.outcomes import BadOutcome
from oddsmith.model.precision import LARGEST_TERM
from oddsmith.solver.choices.nodes import Arrival, Nodes
from oddsmith.solver.choices.pausing import Pause, PausingEngine
from oddsmith.solver.explore.calls import by_keyword
from oddsmith.solver.explore.program import Program
from oddsmith.solver.facts.reads import ORDER, Reads
from oddsmith.solver.facts.unit import KEPT, RESULT, Unit
from oddsmith.solver.lowering.segments.call_sites import MISSING, NEVER_ENDS, REJECTED, Site
from oddsmith.solver.lowering.segments.cuts import LOSSES, RESULTS, Point, Region, segment_from
from oddsmith.solver.lowering.segments.flow import Node
from oddsmith.solver.lowering.segments.writing import write_segment
from oddsmith.solver.paths.choices import as_number
from oddsmith.solver.paths.signals import Crash, NeedsReplay, Raised, Restart, flying
from oddsmith.solver.paths.weights import Weight
from oddsmith.solver.shortcuts.rewards import guard_totals, running_totals
from oddsmith.solver.states.thawing import Fixed, Key, thaw

Row: TypeAlias = dict[Arrival, Weight]
CUT_OFF, STARTS_AGAIN = -1, 0
"""Where a path goes that is too rare to follow, and one that fails a `require`."""


class Place(dict[Any, Arrival]):
    """The nodes at one place in the code, by their keys. Looking up a new key adds a node."""

    def __init__(self, frames: "Frames", expand: Callable[[Any], None], frame: Any = None) -> None:
        self.frames, self.expand, self.frame = frames, expand, frame
        self.totals: list[tuple[int, int]] = []
        """The slot and the sign of each running total."""
        self.names: tuple[str, ...] = ()
        self.line = 0

    def __missing__(self, key: Any) -> Arrival:
        for slot, sign in self.totals:
            if key[slot] != 0:
                rest = self[(*key[:slot], 0, *key[slot + 1 :])]
                node, reward = rest if type(rest) is tuple else (rest, 0)
                return node, reward + sign * self.frames.amount(key[slot])  # type: ignore[return-value]
        frames = self.frames
        number = self[key] = len(frames.keys)
        frames.keys.append(key)
        frames.places.append(self)
        return number


class Frame:
    """One function that decides, and the places in it."""

    def __init__(self, frames: "Frames", program: Program, totals: dict[str, int]) -> None:
        self.frames, self.program, self.totals = frames, program, totals
        self.to: list[Any] = [None] * (len(program.points) + 2)
        self.to[RESULTS], self.to[LOSSES] = frames.returns, _Losses(self)
        for point in program.points:
            point.region = point.region or Region(point.node, set(), None)  # for a row, not a sweep
            self.to[point.index] = self.place(partial(self._step, point), point.variables)
            self.to[point.index].line = point.node.line
        self._resumers: dict[Node, Callable[..., None]] = {}

    def place(self, expand: Callable[[Any], None], names: tuple[str, ...]) -> Place:
        """A new place, whose keys hold those variables."""
        place = Place(self.frames, expand, self)
        place.names = names
        place.totals = [(names.index(v), sign) for v, sign in self.totals.items() if v in names]
        return place

    def resume(self, site: Site, key: Key) -> Arrival:
        """Run on from a pause to the next cut. The key holds the answer and the live variables."""
        self.frames.running = self
        if (segment := self._resumers.get(site.node)) is None:
            start = Node("catch", 0, site.line, None, site.node.next)
            cuts, names = self.program._by_node, (site.node.code.target.id, *site.live)
            point = Point(-1, start, names, Region(start, set(), None))
            point.inside = segment_from(start, set(cuts))
            segment = self._resumers[site.node] = write_segment(self.program.unit, cuts, point)
        row: Row = {}
        segment(key, row, self.to)
        return self.frames.as_one(row)

    def _step(self, point: Point, key: Key) -> None:
        row: Row = {}
        segment, frames = self.program.segment(point), self.frames
        if point.replayed:
            lines, cut = self.program.unit.hidden_draw_lines, (LOSSES, MISSING)
            for (index, after), chance in frames.chooser.paths(partial(segment, key), cut, lines):
                arrival = self.to[index][after]
                row[arrival] = row.get(arrival, 0) + chance
        else:
            segment(key, row, self.to)
        frames.add_chance(row)


class _Losses(dict[Any, Arrival]):
    """Where the games go that a call gives no result for."""

    def __init__(self, frame: Frame) -> None:
        super().__init__({MISSING: CUT_OFF})
        self._frame = frame
        self._pauses: dict[tuple[Node, tuple[str, ...] | None], Place] = {}

    def __missing__(self, loss: Any) -> Arrival:
        frame, frames = self._frame, self._frame.frames
        if loss == REJECTED:
            frames.rejects = True
            return STARTS_AGAIN
        if loss == NEVER_ENDS:
            return frames.endless[None]
        assert type(loss) is Pause
        site, view = loss.site, loss.view
        where = site.node, None if view else loss.keywords
        if (place := self._pauses.get(where)) is None:
            how: Any = frames.decide if view else partial(frames.enter, loss.keywords)
            place = self._pauses[where] = frame.place(partial(how, frame, site), ("", *site.live))
            place.line = site.line
        return place[(*loss.key, frames.nodes.number_of(view)) if view else loss.key]


class Frames:
    """One attempt to explore a model. Node `n` is the key `keys[n]` at `places[n]`."""

    def __init__(self, engine: PausingEngine) -> None:
        self.engine, self.chooser, self.packer = engine, engine.chooser, engine.packer
        self.nodes = Nodes(self.chooser.numbers)
        self.keys: list[Any] = []
        self.places: list[Place] = []
        self.running: Frame | None = None
        self.rejects = self.was_cut = False
        self.returns = Place(self, self._return)
        self.endless = Place(self, lambda _: self.nodes.chance({self.endless[None]: self._one}))
        self._ends = Place(self, lambda key: self.nodes.end(key[1]))
        self._rows = Place(self, lambda row: self.add_chance(dict(row)))
        self._one = self.chooser.numbers.one
        self._frames: dict[tuple[CodeType, int, Reads | None], Frame] = {}
        self._callers: dict[Site, Frame] = {}
        self.finish: Callable[[], None] = lambda: None
        """Checks the shared values at the end of a game."""

    def start(self, function: FunctionType, args: list[Any], named: dict[str, Any]) -> None:
        """Add node 0."""
        frame = self._frame(function, None)
        key = self.packer.pack(frame.program.start(function, args, named, 0))
        entry = frame.to[frame.program.entry.index]
        Place(self, lambda _: self.nodes.chance({entry[key]: self._one}), frame)[None]

    def expand(self, count: int) -> None:
        """Work out the edges of the next nodes."""
        first = len(self.nodes.owners)
        for number in range(first, min(first + count, len(self.keys))):
            place = self.places[number]
            self.running = place.frame
            place.expand(self.keys[number])
            if flying:
                raise flying[0]

    def amount(self, form: Any) -> Any:
        """What a running total holds: no boolean, to which one of NumPy's would add by `or`."""
        value = thaw(form, [])
        if type(value) not in (int, float, Fraction) or not abs(value) <= LARGEST_TERM:
            reason = f"a running total holds a {type(value).__name__} that it cannot count apart"
            self.chooser.assumptions.shortcuts.bar(reason, "rewards")
            raise Restart
        return value

    def add_chance(self, row: Row) -> None:
        """Add a chance node, whose other edges take the share of any that was cut off."""
        if CUT_OFF in row or not all(row.values()):
            self.was_cut |= bool(row.pop(CUT_OFF, 0))
            total = sum(row.values())
            row = {arrival: chance / total for arrival, chance in row.items() if chance}
        self.nodes.chance(row or {self.endless[None]: self._one})

    def as_one(self, row: Row) -> Arrival:
        """A node that stands for a row."""
        if len(row) == 1 and CUT_OFF not in row:
            return next(iter(row))
        return self._rows[tuple(row.items())]

    def decide(self, frame: Frame, site: Site, key: Key) -> None:
        """Add a decision. Its key ends in the number of its view."""
        state, freeze = key[1:-1], self.packer.freezer.freeze
        options = thaw(key[0], [])
        arrivals: list[Arrival] = []
        for at, option in enumerate(options):
            if (first := options.index(option)) < at:
                arrivals.append(arrivals[first])
            elif type(key[0]) is Fixed and type(form := freeze(option, {})) is not tuple:
                arrivals.append(frame.resume(site, (form, *state)))
            else:
                own, *live = self.packer.unpack(key[:-1])
                arrivals.append(frame.resume(site, self.packer.pack((own[at], *live))))
        self.nodes.decision(key[-1], arrivals)

    def enter(self, keywords: tuple[str, ...], caller: Frame, site: Site, key: Key) -> None:
        """Add the step into a function that decides."""
        (function, *args), *live = self.packer.unpack(key)
        self._callers[site] = caller
        self.packer.freezer.share(site)
        frame = self.running = self._frame(function, site.reads)
        # A call whose result is only returned needs no way back, so a game may go round by calls.
        kept = live[0] if _is_last(site) else (site, *live)
        values = frame.program.start(function, *by_keyword(args, keywords), kept)
        entry = frame.to[frame.program.entry.index]
        self.nodes.chance({entry[self.packer.pack(values)]: self._one})

    def _return(self, key: Key) -> None:
        kept, value = self.packer.unpack(key)
        while kept and type(value) is Raised and not kept[0].node.handler:
            kept = kept[1]
        if not kept:
            row: Row = {}
            arrival: Arrival
            ending: Callable[[], Any] = partial(self._end, key)
            for arrival, chance in self.chooser.paths(ending, CUT_OFF):
                row[arrival] = row.get(arrival, 0) + chance
            return self.add_chance(row)
        site, *live = kept
        frame = self._callers[site]
        if type(value) is Raised:
            point = frame.program._by_node[site.node.handler]
            known = {**dict(zip(site.live, live, strict=True)), point.node.code: value.error}
            arrival = frame.to[point.index][self.packer.pack([known[v] for v in point.variables])]
        else:
            arrival = frame.resume(site, self.packer.pack((value, *live)))
        return self.nodes.chance({arrival: self._one})

    def _end(self, key: Key) -> Arrival:
        _, value = self.packer.unpack(key)
        if type(value) is Raised:
            raise Crash(self.engine.calls.again(value.error))
        try:
            outcome = as_number(value)
        except BadOutcome as error:
            raise Crash(error) from None
        self.finish()
        return self._ends[type(outcome), outcome]

    def _frame(self, function: FunctionType, reads: Reads | None) -> Frame:
        """`reads` is None for the model's own call."""
        code = function.__code__
        home = code, id(function.__globals__), reads
        if home not in self._frames:
            self.running = None
            failed, context = self.chooser.assumptions.failed[code], self.engine.calls._context
            tree = context.tree_of(function)
            if failed.needs_replay or tree is None:
                raise NeedsReplay(f"{function.__name__}() cannot be followed step by step")
            totals = {}
            if reads is None:
                totals = running_totals(Unit(function, tree.body, context, failed, ORDER))
            guards = [partial(guard_totals, totals)] if totals else []
            program = Program(function, context, failed, ORDER if reads is None else reads, guards)
            if program.resume:
                raise NeedsReplay("it decides in a generator")
            if totals:
                program.unit.took("rewards", tree)
            self._frames[home] = Frame(self, program, totals)
        return self._frames[home]


def _is_last(site: Site) -> bool:
    """Whether the caller does nothing with the result but return it."""
    after, result = site.node.next, site.node.code.target.id
    if site.node.handler or site.live != (KEPT,) or not after or after.kind != "do":
        return False
    returned = getattr(getattr(after.code, "value", None), "id", "")
    return returned == result and after.writes == {RESULT}
