"""Explores a model's choices, starting again whenever a guess about its code fails."""

import ast
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from types import FunctionType
from typing import Any

from oddsmith.errors import ModelError, TooLargeError
from oddsmith.model.code.mentions import first_use
from oddsmith.model.code.source import read_source
from oddsmith.model.failures import at_line
from oddsmith.model.reading import Model
from oddsmith.model.rng.decisions import View
from oddsmith.solver.alternation import sooner
from oddsmith.solver.choices.frames import Frames
from oddsmith.solver.choices.histories import Histories
from oddsmith.solver.choices.pausing import HiddenDecision, PausingEngine, Undecided
from oddsmith.solver.explore.games import Games
from oddsmith.solver.explore.stopping import Advice
from oddsmith.solver.facts.reads import ORDER
from oddsmith.solver.facts.survey import Survey
from oddsmith.solver.facts.unit import KEPT, ModelContext, Unit
from oddsmith.solver.paths.assumptions import FailedAssumptions
from oddsmith.solver.paths.budget import MOST_STATES, Budget
from oddsmith.solver.paths.choices import CHANCE, ChoiceGraph
from oddsmith.solver.paths.replay import Chooser
from oddsmith.solver.paths.signals import (
    Crash,
    HiddenDraw,
    NeedsReplay,
    Overrun,
    Restart,
    Retry,
    flying,
)
from oddsmith.solver.shortcuts.catalog import Shortcuts
from oddsmith.solver.shortcuts.face_down.shuffling import same_cards
from oddsmith.solver.shortcuts.rewards import running_totals
from oddsmith.solver.states.thawing import thaw_all

_TOLERANCE = 1e-16
_BATCH = 256
_FIRST_TURN = 60_000  # units of work, which is some thousands of states
# A game that needs this many steps to reach some state most likely has states without end.
_DEEPEST = 20_000
_SAMPLE = 50_000
_RAISED = "Some draws and choices lead to this line, and best play tries them all."
_CUT_NOTE = "A draw that has no largest value was followed until less than 1e-16 of it was left."


def explore(model: Model, fractions: bool, budget: Budget, shortcuts: Shortcuts) -> ChoiceGraph:
    """Every state of the game, under all the choices."""
    shortcuts.bar("a loop over the rolls may hold a decision", "trays")
    if "require" in model.reach.mentioned:
        shortcuts.bar("a game that fails require() starts again", "rewards", "native")
    if fractions:
        shortcuts.bar("it has no fractions", "native")

    @cache
    def rewritten() -> tuple[Model, dict[str, int]]:
        from oddsmith.solver.native.decks import with_sorted_decks

        if not (found := unit_of(model, shortcuts)):
            return model, {}
        totals = running_totals(found[0])
        return with_sorted_decks(model, *found) or model, totals

    def natively() -> Iterator[ChoiceGraph | None]:
        from oddsmith.solver.native.choices import choice_graph

        return choice_graph(*rewritten(), budget, shortcuts)

    def matched() -> tuple[str, ...]:
        deals = shortcuts.was_taken("face_down") and rewritten()[0] is not model
        return "tallies", *("face_down", "card_classes", "order") * deals

    def in_python() -> ChoiceGraph:
        with _Choices.solving(model, fractions, _TOLERANCE, budget, shortcuts) as choices:
            return choices.graph()

    return sooner(in_python, natively, budget, shortcuts, turn=_FIRST_TURN, matched=matched)


def unit_of(model: Model, shortcuts: Shortcuts) -> tuple[Unit, ast.FunctionDef] | None:
    """The model's own function as it was written, and its tree."""
    if not (source := read_source(model.function)):
        return None
    context = ModelContext(Survey(model), _tree_of, {}, set(), {}, shortcuts)
    return Unit(model.function, source.tree.body, context, FailedAssumptions(), ORDER), source.tree


def _tree_of(function: FunctionType) -> ast.FunctionDef | None:
    source = read_source(function)
    return source.tree if source else None


def sampled_decisions(model: Model, most: int) -> list[tuple[View, Mapping[str, Any]]]:
    """The view and the variables at each decision among a game's first states."""
    found: list[tuple[View, Mapping[str, Any]]] = []
    with (
        suppress(TooLargeError),
        _Choices.solving(model, False, _TOLERANCE, Budget(most), Shortcuts()) as choices,
    ):
        try:
            choices.graph()
        finally:
            found += choices.decisions()
    return found


class _Choices(Games):
    advice = Advice("simulate() with a strategy", _RAISED)
    _frames: Frames | None = None

    def _begin(self) -> None:
        flying.clear()
        self._watch.snapshot.restore()
        chooser = Chooser(self._numbers, self._assumptions, self._budget)
        self._assumptions.shortcuts.start_again()
        self._budget.states = 0
        self._engine = self._pausing = PausingEngine(self._model, self._survey, self._rng, chooser)
        self._engine.freezer.on_new_type = self.reprs.watch
        self._engine.calls.guards = self._survey.handlers
        self._rng._strategies = Undecided(), Undecided()

    def decisions(self) -> Iterator[tuple[View, Mapping[str, Any]]]:
        """The view and the variables at each decision so far."""
        frames = self._frames
        for node, view in enumerate(frames.nodes.views if frames else ()):
            if frames and view >= 0:
                yield frames.nodes.shown[view], _variables(frames, node)

    def graph(self) -> ChoiceGraph:
        self._budget.in_model = True
        shortcuts = self._assumptions.shortcuts
        while not shortcuts.replay:
            frames = self._frames = Frames(self._pausing)
            try:
                return self._by_frames(frames)
            except (HiddenDraw, HiddenDecision) as hidden:
                function = frames.running.program.unit.function if frames.running else None
                failed = function and self._assumptions.failed[function.__code__]
                if not failed or hidden.line is None or hidden.line in failed.drawing:
                    shortcuts.replay = "it draws or decides where no such call is written"
                else:
                    failed.drawing.add(hidden.line)
            except NeedsReplay as obstacle:
                shortcuts.replay = str(obstacle)
            except (Retry, Restart):
                pass
            except Overrun as overrun:
                _accuse(frames, overrun)
                raise
            finally:
                self._engine.shared_values.load(self._engine.shared_values.start)
            self._begin()
        histories = Histories(self._engine.chooser, shortcuts.replay)
        self._rng._strategies = histories, histories
        histories.explore(partial(self._model.play, self._rng))
        return self._checked(histories.nodes.graph(lambda node: {}), histories.rejects)

    def _by_frames(self, frames: Frames) -> ChoiceGraph:
        engine, budget = self._engine, self._budget
        engine.shared_values.load(engine.shared_values.start)
        if engine.shared_values.carries:
            frames.finish = self._check_shared
        frames.start(self._model.function, *self._model.call_arguments(self._rng))
        done, level_ends, depth = 0, 1, 0
        while done < len(frames.keys):
            count = min(_BATCH, level_ends - done)
            try:
                frames.expand(count)
            except Exception as error:  # a call whose arguments do not fit
                raise Crash(error) from None
            done += count
            budget.spend(count, 4 * count, len(frames.keys) - done)
            if done == level_ends:
                level_ends, depth = len(frames.keys), depth + 1
                if depth > _DEEPEST and budget.max_states == MOST_STATES:
                    self._assumptions.shortcuts.bar("its states have no end", "native")
                    raise Overrun("the game's states seem to have no end (max_states= looks on)")
        engine.shared_values.inspect()
        engine.freezer.check_unchanged()
        if engine.summaries.too_deep:
            raise Overrun("a function that draws recurses too deeply to follow")
        graph = frames.nodes.graph(partial(_variables, frames), *[_CUT_NOTE] * frames.was_cut)
        return self._checked(graph, frames.rejects)

    def _check_shared(self) -> None:
        engine = self._engine
        engine.shared_values.put_decks_back(partial(same_cards, engine.chooser, engine.freezer))
        self._watch.snapshot.check()

    def _checked(self, graph: ChoiceGraph, rejects: bool) -> ChoiceGraph:
        """A game that fails a `require` starts again, which no player may be able to cause."""
        if not rejects:
            return graph
        starts, targets = graph.starts.tolist(), graph.targets.tolist()
        waiting = (graph.owners < CHANCE).nonzero()[0].tolist()
        seen = set(waiting)
        for node in waiting:
            after = set(targets[starts[node] : starts[node + 1]])
            if 0 in after:
                where = first_use(self._model.reach.functions, "require") or ("", 0)
                message = (
                    "require() fails after a decision, so a player could choose which games "
                    "count. Put it before the first decision."
                )
                raise ModelError(at_line(*where, message))
            waiting += after - seen
            seen |= after
        return replace(graph, notes=(*graph.notes, "Only games that meet require() count."))


def _variables(frames: Frames, node: int) -> Mapping[str, Any]:
    """The frozen value of each variable at a decision, those of its callers included."""
    place, freeze = frames.places[node], frames.packer.freezer.freeze
    values = thaw_all(frames.keys[node][: len(place.names)], [])[1:]
    names, program, found = place.names[1:], place.frame.program, dict[str, Any]()
    while True:
        for name, value in zip(names, values, strict=True):
            if name != KEPT:
                found.setdefault(program.describe(name).strip("'"), freeze(value, {}))
        if not values[0]:
            return found
        site, *values = values[0]
        names, program = site.live, frames._callers[site].program


def _accuse(frames: Frames, overrun: Overrun) -> None:
    """Add the variable that has taken the most values, and where."""
    for place in {id(place): place for place in frames.places[-_SAMPLE:]}.values():
        keys = list(place)[-_SAMPLE:]
        for slot, name in enumerate(place.names):
            if name not in ("", KEPT):
                count, program = len({key[slot] for key in keys}), place.frame.program
                overrun.suspects.append((count, program.describe(name), place.line, program.file))
