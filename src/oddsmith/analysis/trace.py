"""`trace`: one game, draw by draw, to check the rules by."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from oddsmith.analysis.recording import Draw, Recorder
from oddsmith.model.capture.binding import capture
from oddsmith.model.failures import explain, located
from oddsmith.model.outcomes import as_outcome
from oddsmith.model.reading import Model, read_model
from oddsmith.model.rng.decisions import Strategy
from oddsmith.model.rng.stream import DRAW_LIMIT, EndlessGame, State, StreamRng
from oddsmith.model.signals import Rejected
from oddsmith.sampler.options import checked_seed, whole_number
from oddsmith.sampler.replay import stream_before
from oddsmith.sampler.watchdog import stopping_stuck_games

_KEPT_AT_EACH_END = 250


@dataclass(frozen=True, repr=False)
class Trace:
    """One game. Print it to read it."""

    name: str
    seed: int
    game: int
    draws: tuple[Draw, ...]
    """Of a very long game, only the first and the last few hundred."""
    outcome: Any = None
    error: str | None = None
    """Why there is no outcome: the game raised, failed a `require`, or did not end."""
    printed: str = ""
    """What the game printed after its last draw."""

    def __repr__(self) -> str:
        from oddsmith.report.trace import trace_text

        return trace_text(self)

    def _repr_html_(self) -> str:
        from oddsmith.report.trace import trace_html

        return trace_html(self)


def trace(
    model: Callable[..., Any],
    params: Mapping[str, Any] | None = None,
    *,
    strategy: Strategy | None = None,
    seed: int | None = None,
    game: int = 1,
) -> Trace:
    """Play one game, and record each draw with its line and the variables that have changed.

    It is game number `game` of the run that `simulate` makes with the same seed. So the game in
    which a model raised can be watched again; its trace ends with the error.

    >>> def two_dice(rng):
    ...     return rng.randint(1, 6) + rng.randint(1, 6)
    >>> throw = trace(two_dice, seed=1)
    >>> sum(int(draw.result) for draw in throw.draws) == throw.outcome
    True
    """
    seed, game = checked_seed(seed), whole_number("game", game, 1)
    read = read_model(model, params, strategy=strategy)
    stream = stream_before(read, seed, game - 1)
    recorder = Recorder(lambda number: number <= 2 * _KEPT_AT_EACH_END)
    outcome, error = _play(read, stream, recorder)
    if (length := recorder.count) > 2 * _KEPT_AT_EACH_END:
        recorder = Recorder(lambda number: min(number - 1, length - number) < _KEPT_AT_EACH_END)
        outcome, error = _play(read, stream, recorder)
    return Trace(read.name, seed, game, tuple(recorder.draws()), outcome, error, recorder.output())


def _play(model: Model, stream: State, recorder: Recorder) -> tuple[Any, str | None]:
    rng = StreamRng(0)
    rng.state, rng._samples = stream, True
    with capture(model, rng, recorder), stopping_stuck_games(lambda: recorder.count):
        try:
            return as_outcome(model.play(recorder.watched(rng))), None
        except Rejected as stop:
            return None, located(
                stop, "require() failed, so this game does not count.", model.place
            )
        except EndlessGame as stop:
            return None, located(stop, f"stopped after {DRAW_LIMIT:,} draws.", model.place)
        except (Exception, SystemExit) as error:
            return None, str(explain(error, model))
