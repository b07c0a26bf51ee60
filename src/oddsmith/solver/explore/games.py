"""Solves whole games, starting again whenever a guess fails or too much probability is missing."""

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

from oddsmith.dist import Probability
from oddsmith.errors import ModelError, OddsmithError
from oddsmith.model.capture.binding import Watch, capture
from oddsmith.model.outcomes import as_outcome
from oddsmith.model.reading import Model
from oddsmith.solver.explore.calls import by_keyword
from oddsmith.solver.explore.engine import Engine, Restore
from oddsmith.solver.explore.generator import BranchingRng
from oddsmith.solver.explore.program import Program
from oddsmith.solver.explore.running import Run
from oddsmith.solver.explore.stopping import Advice, explained
from oddsmith.solver.facts.copying import needs_replay
from oddsmith.solver.facts.plain_values import seen_by_identity
from oddsmith.solver.facts.survey import Survey
from oddsmith.solver.lowering.segments.call_sites import MISSING, NEVER_ENDS, REJECTED, Site
from oddsmith.solver.paths.assumptions import Assumptions, FailedAssumptions
from oddsmith.solver.paths.budget import Budget
from oddsmith.solver.paths.options import TAIL
from oddsmith.solver.paths.replay import Chooser
from oddsmith.solver.paths.signals import (
    Crash,
    Inexact,
    NeedsReplay,
    OnlySimulable,
    Overrun,
    Raised,
    Restart,
    Signal,
    flying,
)
from oddsmith.solver.paths.weights import SMALLEST, Floats, Fractions, Weight
from oddsmith.solver.shortcuts.catalog import CONDITIONS, Shortcuts
from oddsmith.solver.shortcuts.face_down.shuffling import same_cards
from oddsmith.solver.states.addresses import DefaultReprs
from oddsmith.solver.states.thawing import thaw

# Several loops may each cut a tail, so each is allowed only a part of the tolerance at first.
_SHARE = 1 / 16
_STATE = object()


@dataclass(frozen=True)
class Odds:
    """The probabilities of a game's outcomes, given that it was not rejected."""

    outcomes: dict[Hashable, Probability]
    missing: Probability
    never_ends: Probability


class Games:
    """A model inside `capture`, ready to be solved from its start or from any state."""

    advice = Advice()

    def __init__(
        self,
        model: Model,
        rng: BranchingRng,
        watch: Watch,
        numbers: Floats,
        tolerance: float,
        budget: Budget,
        shortcuts: Shortcuts,
    ) -> None:
        self._model, self._rng, self._watch = model, rng, watch
        self._numbers, self._tolerance, self._budget = numbers, tolerance, budget
        self._in_fractions = numbers.exact
        self._survey = survey = Survey(model)
        self._assumptions = Assumptions(tolerance * _SHARE, shortcuts=shortcuts)
        if survey.unwatched:
            raise OnlySimulable(
                f"{model.place}: {survey.unwatched}. Use simulate(), or make it inside the model."
            )
        if survey.unusual:
            shortcuts.bar(survey.unusual, *CONDITIONS)
        if survey.needs_lists:
            shortcuts.bar(survey.needs_lists, "face_down", "partial_reads", "card_classes")
        if reason := shortcuts.off.get("face_down"):
            shortcuts.bar(reason, "trays")
        if survey.needs_cards:
            shortcuts.bar(survey.needs_cards, "card_classes")
        shortcuts.replay = shortcuts.replay or needs_replay(survey)
        self.reprs = DefaultReprs(self._read_address)
        self._stepper: Program | None = None
        self._values: list[Any] = []
        self._begin()

    @classmethod
    @contextmanager
    def solving(
        cls, model: Model, fractions: bool, tolerance: float, budget: Budget, shortcuts: Shortcuts
    ) -> Iterator[Self]:
        """Capture the model's randomness, and put everything back afterwards."""
        rng, numbers = BranchingRng(), Fractions() if fractions else Floats()
        with capture(model, rng) as watch:
            try:
                with budget.enforced():
                    games = cls(model, rng, watch, numbers, tolerance, budget, shortcuts)
                    with closing(games.reprs), seen_by_identity(games._survey.identity):
                        yield games
            except (Overrun, Inexact, Crash) as signal:
                error = explained(signal, model, watch, budget, cls.advice)
                raise error from getattr(signal, "error", None)
            finally:
                budget.in_model = False
                flying.clear()

    def odds(self, *state: Any) -> Odds:
        """The odds of one game, or of one step from `state`."""
        self._budget.in_model = True
        try:
            return self._refined(state)
        except (Overrun, Inexact, Crash) as signal:
            raise self._explained(signal) from getattr(signal, "error", None)
        finally:
            self._budget.in_model = False
            flying.clear()
            self._engine.shared_values.load(self._engine.shared_values.start)

    def quick_rows(self, states: Sequence[Any]) -> list[dict[Hashable, Any]] | None:
        """The outcomes of a step from each state, if all are like the last and nothing is unusual.

        The steps are played together, each with its number in place of what a caller would keep.
        """
        engine, model = self._engine, self._model
        program = engine.calls.compiled(model.function)
        if (
            program is None
            or engine.shared_values.carries
            or self._in_fractions != self._numbers.exact
        ):
            return None
        if program.unit.checked or self._assumptions.shortcuts.replay:
            return None
        if program is not self._stepper:
            args, keywords = self._arguments((_STATE,))
            self._values = program.start(model.function, *by_keyword(list(args), keywords), 0)
            self._stepper = program
        self._budget.in_model = True
        try:
            pack, (_, *values) = engine.packer.pack, self._values
            keys = [
                pack([number, *[state if value is _STATE else value for value in values]])
                for number, state in enumerate(states)
            ]
            run = Run(program, engine.chooser, engine.shared_values.inspect)
            results, losses = run.finish(*keys)
            if losses:
                return None
            rows: list[dict[Hashable, Any]] = [{} for _ in states]
            for (number, form), weight in results.items():
                if type(form) is tuple:
                    return None
                row, after = rows[number], form if type(form) is int else as_outcome(thaw(form, []))
                row[after] = row[after] + weight if after in row else weight
        except Overrun as signal:
            flying.clear()
            raise self._explained(signal) from None
        except (Signal, ModelError):
            self._begin()  # the full way then meets the same thing, and deals with it
            return None
        finally:
            self._budget.in_model = False
        if self._in_fractions:
            public = self._numbers.public
            return [{after: public(p) for after, p in row.items()} for row in rows]
        return rows

    def _explained(self, signal: BaseException) -> OddsmithError:
        return explained(signal, self._model, self._watch, self._budget, self.advice)

    def _begin(self) -> None:
        flying.clear()
        self._watch.snapshot.restore()
        if self._assumptions.needs_fractions:
            self._numbers = Fractions(literal=True)
        chooser = Chooser(self._numbers, self._assumptions, self._budget)
        self._assumptions.shortcuts.start_again()
        self._engine = Engine(self._model, self._survey, self._rng, chooser)
        self._engine.freezer.on_new_type = self.reprs.watch
        self._site = Site(None, FailedAssumptions(), (), guarded=False)

    def _read_address(self, value: object) -> None:
        shortcuts = self._assumptions.shortcuts
        if self._budget.in_model and not (
            shortcuts.replay or self._engine.freezer.is_shared(value)
        ):
            shortcuts.replay = (
                f"it shows the address of a {type(value).__name__}, which has no repr"
            )
            raise Restart

    def _refined(self, state: tuple[Any, ...]) -> Odds:
        assumptions, before = self._assumptions, math.inf
        while True:
            try:
                outcomes, losses = self._attempt(state)
            except Restart:
                self._begin()
                continue
            missing, endless = losses.get(MISSING, 0), losses.get(NEVER_ENDS, 0)
            counted = sum(outcomes.values()) + endless
            if REJECTED in losses and not self._numbers.exact and counted + missing < SMALLEST:
                self._numbers = Fractions(literal=True)  # too rare for a float, if not impossible
            elif not counted + missing:
                raise ModelError(
                    f"{self._model.place}: no game of {self._model.name}() meets what it requires. "
                    "Check the conditions given to require()."
                )
            elif (share := float(missing / (counted + missing))) <= self._tolerance:
                return self._scaled(outcomes, missing, endless, REJECTED in losses)
            elif (
                self._engine.summaries.too_deep
                and assumptions.depth < self._engine.summaries.python_depth
            ):
                assumptions.depth = min(3 * assumptions.depth, self._engine.summaries.python_depth)
            elif float(missing) < before / 2 and assumptions.tolerance > SMALLEST:
                before = float(missing)
                factor = self._tolerance / share * _SHARE if counted else assumptions.tolerance
                assumptions.tolerance = max(SMALLEST, assumptions.tolerance * factor)
            elif share < 1e-6 and not self._engine.summaries.too_deep:
                # The rest was missing from a Dist that the model draws from.
                return self._scaled(outcomes, missing, endless, REJECTED in losses)
            else:
                raise Overrun(
                    f"a share of {share:.2g} of the games recurse or go on too long to follow"
                )
            self._begin()

    def _scaled(
        self, outcomes: dict[Any, Weight], missing: Weight, endless: Weight, rejects: bool
    ) -> Odds:
        numbers = self._numbers
        total = sum(outcomes.values()) + missing + endless if rejects else numbers.one

        def share(weight: Weight) -> Any:
            value = numbers.public(weight / total)
            return value if self._in_fractions else min(float(value), 1.0)

        shares = {outcome: p for outcome, weight in outcomes.items() if (p := share(weight))}
        return Odds(shares, share(missing), share(endless))

    def _attempt(self, state: tuple[Any, ...]) -> tuple[dict[Hashable, Weight], dict[str, Weight]]:
        engine = self._engine
        engine.shared_values.load(engine.shared_values.start)
        args, keywords = self._arguments(state)
        self._site.keywords = keywords
        shortcuts, function = self._assumptions.shortcuts, self._model.function
        if shortcuts.replay:
            self._site.keywords, args = (), ()
            whole = engine.freezer.share(lambda: as_outcome(self._model.play(self._rng, *state)))
            function = whole.value
        try:
            branches, lost, restore, _ = engine.call(self._site, function, args, ())
            engine.freezer.check_unchanged()
            if not shortcuts.replay:
                engine.shared_values.check_caches()
        except NeedsReplay as obstacle:
            if shortcuts.replay:
                raise Overrun(f"its outcomes cannot be told apart: {obstacle}") from None
            shortcuts.replay = str(obstacle)
            raise Restart from None
        outcomes: dict[Hashable, Weight] = {}
        losses = dict(lost)
        for branch, weight in branches:
            for outcome, chance in self._outcomes(branch, restore):
                if outcome is TAIL:
                    losses[MISSING] = losses.get(MISSING, 0) + weight * chance
                else:
                    outcomes[outcome] = outcomes.get(outcome, 0) + weight * chance
        return outcomes, losses

    def _outcomes(self, branch: Any, restore: Restore | None) -> Iterable[tuple[Hashable, Weight]]:
        """What one result of the model counts as; several things, if it holds face-down cards."""
        engine = self._engine

        def finish() -> Hashable:
            value = restore(branch)[0] if restore else branch
            if type(value) is Raised:
                raise Crash(value.error)
            try:
                outcome = as_outcome(value)
            except ModelError as error:
                raise Crash(error) from None
            if engine.shared_values.carries:
                engine.shared_values.put_decks_back(
                    partial(same_cards, engine.chooser, engine.freezer)
                )
                self._watch.snapshot.check()
            return outcome

        return engine.chooser.paths(finish, TAIL) if restore else [(finish(), self._numbers.one)]

    def _arguments(self, state: tuple[Any, ...]) -> tuple[tuple[Any, ...], tuple[str, ...]]:
        args, named = self._model.call_arguments(self._rng, *state)
        return (*args, *named.values()), tuple(named)
