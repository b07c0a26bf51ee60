"""Solves a model until the answer stands: with fewer shortcuts each time that it does not.

    with shortcuts ──▶ without stand-ins ──▶ state merging alone ──▶ path by path ──▶ refuse

An answer that fails the audit moves on, and so does an error that plain play does not raise. The
model is blamed only for an error that plain play raises, or that outlasts the shortcuts.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cached_property

from oddsmith.dist import Dist, solved
from oddsmith.errors import OddsmithError, TooLargeError
from oddsmith.model.failures import explain, headline
from oddsmith.model.reading import Model
from oddsmith.solver.alternation import sooner
from oddsmith.solver.audit import Audit, audit, raised_in_play
from oddsmith.solver.explore.games import Games, Odds
from oddsmith.solver.explore.stopping import RAISED, Crashed
from oddsmith.solver.paths.budget import COMPILING, Budget
from oddsmith.solver.paths.signals import OnlySimulable
from oddsmith.solver.shortcuts.catalog import CONDITIONS, Shortcuts

QUICK_WORK = 8_000_000
"""A few seconds' worth."""
_STAND_INS = ("trays", "card_classes", "face_down")
_records: ContextVar[list[Shortcuts] | None] = ContextVar("records", default=None)


@contextmanager
def recording() -> Iterator[list[Shortcuts]]:
    """Collects the record of each attempt that is made inside the block."""
    records: list[Shortcuts] = []
    token = _records.set(records)
    try:
        yield records
    finally:
        _records.reset(token)


@dataclass
class Attempts:
    """One question."""

    model: Model
    fractions: bool
    tolerance: float
    budget: Budget
    audited: bool

    def answer(self, shortcuts: Shortcuts) -> Dist:
        """The first answer that stands."""
        doubt, crash = "", None
        notes: list[str] = []
        while True:
            try:
                odds = self._solve(shortcuts)
            except Crashed as crashed:
                crash, problem = crashed, self._unless_real(crashed, shortcuts)
            except (TooLargeError, OnlySimulable) as obstacle:
                if not doubt:
                    raise
                if crash and shortcuts.replay:
                    raise crash from crash.__cause__
                raise self._refusal(doubt, obstacle) from None
            else:
                states = self.budget.states
                crash, problem = None, self._audit(odds, shortcuts) if self.audited else ""
                if not problem:
                    return solved(
                        odds.outcomes,
                        missing=odds.missing,
                        never_ends=odds.never_ends,
                        notes=notes,
                        states=states,
                    )
                if not doubt:
                    notes = [f"Solved again without shortcuts, since with them {problem}."]
            doubt = doubt or problem
            if shortcuts.replay:
                raise self._refusal(problem, None)
            shortcuts = self._retreat(shortcuts, problem, crashed=crash is not None)

    def _solve(self, shortcuts: Shortcuts) -> Odds:
        if (records := _records.get()) is not None:
            records.append(shortcuts)
        model, tolerance, budget = self.model, self.tolerance, self.budget

        def in_python() -> Odds:
            with Games.solving(model, self.fractions, tolerance, budget, shortcuts) as games:
                return games.odds()

        def natively() -> Iterator[Odds | None]:
            from oddsmith.solver.native.odds import game_odds

            return game_odds(model, tolerance, budget, shortcuts)

        if self.fractions:
            shortcuts.bar("it has no fractions", "native")
        odds = sooner(in_python, natively, budget, shortcuts)
        return self._with_ways_out(odds, shortcuts) if odds.never_ends else odds

    def _with_ways_out(self, odds: Odds, shortcuts: Shortcuts) -> Odds:
        """A loop's way out may be too unlikely for a float. Fractions tell, if they are quick."""
        if self.fractions:
            return odds
        budget, same = Budget(None, None, COMPILING, 1), Shortcuts(shortcuts.off)
        with (
            suppress(OddsmithError),
            Games.solving(self.model, True, self.tolerance, budget, same) as games,
        ):
            finer = games.odds()
            if finer.never_ends + finer.missing < odds.never_ends * (1 - 1e-9):
                outcomes = {outcome: float(p) for outcome, p in finer.outcomes.items()}
                return Odds(outcomes, float(finer.missing), float(finer.never_ends))
        return odds

    @cached_property
    def _played(self) -> Audit:
        """Plain play has a fixed seed, so one search for an error serves every attempt."""
        return raised_in_play(self.model)

    def _unless_real(self, crash: Crashed, shortcuts: Shortcuts) -> str:
        """Raise the model's own error; else say what is in doubt."""
        played = self._played
        if played.error:
            raise explain(played.error, self.model, RAISED) from played.error
        if shortcuts.replay:
            raise crash
        assert crash.__cause__
        return (
            f"the solving met an error that {played.games:,} plain games did not "
            f"({headline(crash.__cause__)})"
        )

    def _audit(self, odds: Odds, shortcuts: Shortcuts) -> str:
        found = audit(self.model, odds, draws=self.budget.work)
        if found.error:
            raise explain(found.error, self.model, RAISED) from found.error
        shortcuts.audit = found.problem or f"the answer agrees with {found.games:,} plain games"
        return found.problem

    def _retreat(self, last: Shortcuts, problem: str, *, crashed: bool) -> Shortcuts:
        """The switches for the next attempt."""
        self.budget.start_again()
        fewer = Shortcuts()
        fewer.off = dict(last.off)
        stand_ins = [name for name in _STAND_INS if crashed and last.was_taken(name)]
        fewer.bar(problem, *(stand_ins[:1] or CONDITIONS))
        if fewer.off == last.off:
            fewer.replay = problem
            self.budget.max_work = min(self.budget.max_work, QUICK_WORK)
        return fewer

    def _refusal(self, doubt: str, obstacle: Exception | None) -> Exception:
        start = f"{self.model.place}: no exact answer can be trusted, since {doubt}"
        if obstacle is None:
            return OnlySimulable(f"{start}. Use simulate().")
        return type(obstacle)(
            f"{start}, and it cannot be solved without shortcuts. Use simulate()."
        )
