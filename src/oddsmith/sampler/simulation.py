"""`simulate`: many independent games, counted."""

from collections.abc import Callable, Mapping
from typing import Any

from oddsmith.dist import Estimate
from oddsmith.errors import ModelError
from oddsmith.model.code.mentions import first_use
from oddsmith.model.failures import at_line
from oddsmith.model.reading import Model, read_model
from oddsmith.model.rng.decisions import Strategy
from oddsmith.model.rng.stream import DRAW_LIMIT
from oddsmith.sampler.counting import Count, History
from oddsmith.sampler.interrupts import Interrupted
from oddsmith.sampler.options import checked_options
from oddsmith.sampler.parallel.scheduler import Scheduler, scheduler_for
from oddsmith.sampler.plans import Games
from oddsmith.sampler.precision import PILOT_SEED, need

_FIRST_PILOT = 256
_HOPELESS = 2**24


def simulate(
    model: Callable[..., Any],
    params: Mapping[str, Any] | None = None,
    *,
    strategy: Strategy | None = None,
    trials: int | None = None,
    precision: float | None = None,
    seed: int | None = None,
    workers: int | None = None,
    executor: Any = None,
    engine: str = "auto",
) -> Estimate:
    """Play a model many times, and estimate the chance of each outcome.

    It plays `trials` games (100,000 by default), or enough that each outcome's 95% interval reaches
    at most `precision` either way. A long run is compiled if it can be, and uses every core unless
    `workers` says how many; `executor` is a `concurrent.futures.Executor` or a Dask `Client` to use
    instead. `engine` may be "compiled" or "python". A `seed` gives the same counts in every case.
    `strategy` makes the choices of `rng.decide`.

    >>> six = simulate(lambda rng: rng.randint(1, 6) == 6, precision=0.01, seed=1)[True]
    >>> low, high = six.confidence()
    >>> low < 1 / 6 < high, high - low <= 0.02
    (True, True)
    """
    options = checked_options(trials, precision, seed, workers, executor, engine)
    with scheduler_for(read_model(model, params, strategy=strategy), options) as scheduler:
        run = _Run(scheduler, options.seed)
        try:
            if options.precision is None:
                run.play(options.trials)
            else:
                run.reach(options.precision)
        except KeyboardInterrupt:
            if not run.counted:
                raise
            raise Interrupted(run.estimate(partial=True)) from None
    return run.estimate()


class _Run:
    def __init__(self, scheduler: Scheduler, seed: int) -> None:
        self._scheduler = scheduler
        self._seed = seed
        self._count = Count()
        self._history = History()

    @property
    def counted(self) -> int:
        return self._count.played - self._count.rejected

    def play(self, trials: int) -> None:
        self._count, self._history = Count(), History()
        self._scheduler.play(Games(self._seed, trials), self._take)
        if not self.counted:
            raise _never_met(self._scheduler.model, trials)

    def reach(self, precision: float) -> None:
        stage = 0
        while not self.counted or need(self._count, precision).worth_refining(self._count.played):
            if not self.counted and self._count.played >= _HOPELESS:
                raise _never_met(self._scheduler.model, self._count.played)
            stage += 1
            pilot = Games(self._seed + stage * PILOT_SEED, self._count.played or _FIRST_PILOT)
            self._scheduler.play(pilot, self._take, "pilot trials")
        self.play(need(self._count, precision).safe)
        while (short := need(self._count, precision)).likely > self._count.played:
            self.play(short.safe)  # the pilot misled, as it does in a few runs in 100,000

    def estimate(self, *, partial: bool = False) -> Estimate:
        count = self._count
        table, spread = count.table()
        notes = list(self._scheduler.notes_on(count))
        if count.rejected:
            notes.append(f"{self.counted:,} of {count.played:,} games met require(), and count.")
        if count.unfinished:
            notes.append(
                f"{count.unfinished:,} of {self.counted:,} games had not ended after "
                f"{DRAW_LIMIT:,} draws and were stopped. They count as trials, with no outcome."
            )
        return Estimate(
            table,
            seed=self._seed,
            engine="compiled" if count.compiled else "python",
            unfinished=count.unfinished,
            partial=partial,
            notes=tuple(notes),
            _history=tuple(self._history.ending_with(count)),
            _spread=spread,
        )

    def _take(self, counts: list[Count]) -> None:
        for count in counts:
            self._count.add(count)
            self._count.pack()
            self._history.note(self._count)


def _never_met(model: Model, games: int) -> ModelError:
    message = (
        f"none of {games:,} games met require(). Check the condition; "
        "if it is only very rare, use exact() or more trials."
    )
    where = first_use(model.reach.functions, "require")
    return ModelError(at_line(*where, message) if where else f"{model.place}: {message}")
