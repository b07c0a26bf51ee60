"""The exact engine: every way that a game can go, with games that reach equal states merged.

A game in progress is a place in the code and the variables that will still be read. `lowering`
cuts each function into segments, `states` freezes the variables between them, `explore` moves
probability through them, and `shortcuts` merges more where `facts` proves that safe. What cannot be
frozen is re-run path by path (`paths`). A game with many states goes to `native`, which explores it
in machine code. `audit` then holds the answer against plain play.
"""

from oddsmith.solver.attempts import recording
from oddsmith.solver.entry import exact, exact_within_budget, transitions
from oddsmith.solver.paths.signals import OnlySimulable

__all__ = ["OnlySimulable", "exact", "exact_within_budget", "recording", "transitions"]
